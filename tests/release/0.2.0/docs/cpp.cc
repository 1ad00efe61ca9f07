#include <elemtune.hpp>

#include <iostream>
#include <vector>

int main() try {
    const std::vector<float> x{-1, 0, 2};
    std::vector<float> y(3);
    elemtune::sin(x, y);
    elemtune::leaky_relu(y, y, 0.2, ELT_TIER_FAST);

    std::vector<elemtune::bf16> narrow(3);
    elemtune::cast(x, narrow);
    elemtune::gelu(narrow, narrow);
    std::cout << narrow[2] << '\n'; // 1.95312

    const elemtune::expression density(
        "exp(-0.5 * (x / sigma)**2)",
        {{"x", ELT_F32, ELT_VARIABLE_ARRAY}, {"sigma", ELT_F64, ELT_VARIABLE_NUMBER}});
    density({x, 0.5}, {y});
} catch (const elemtune::error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
