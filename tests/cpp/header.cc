/* elemtune.hpp, used as a program would. */
#include <elemtune.hpp>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>

using elemtune::bf16;
using elemtune::f16;
using c64 = std::complex<float>;
using c128 = std::complex<double>;
using std::vector;

static void expect_at(int line, bool holds) {
    if (!holds) {
        std::fprintf(stderr, "the check on line %d failed\n", line);
        std::exit(1);
    }
}
#define EXPECT(...) expect_at(__LINE__, __VA_ARGS__)

template <class Call> static bool throws(elt_status status, std::string_view words, Call call) {
    try {
        call();
    } catch (const elemtune::error &error) {
        return error.status() == status && std::string_view(error.what()).find(words) != words.npos;
    }
    return false;
}

/* A callable that takes just what the op's overloads take. */
#define OVERLOADS(name) \
    [](auto &&...given) -> decltype(elemtune::name(given...)) { elemtune::name(given...); }

template <class... Arguments, class Op> static constexpr bool takes(Op) {
    return std::is_invocable_v<Op, Arguments &...>;
}

static void mistakes_do_not_compile() {
    using floats = vector<float>;
    static_assert(takes<const floats, floats>(OVERLOADS(sin)));
    static_assert(!takes<floats, const floats>(OVERLOADS(sin)));
    static_assert(!takes<floats, vector<double>>(OVERLOADS(sin)));
    static_assert(!takes<vector<f16>, vector<bf16>>(OVERLOADS(sin)));
    static_assert(!takes<vector<elt_f16>, vector<elt_f16>>(OVERLOADS(sin)));
    static_assert(!takes<vector<c64>, vector<c64>>(OVERLOADS(erf)));
    static_assert(!takes<floats, floats>(OVERLOADS(logical_not)));
    static_assert(!takes<double, vector<f16>>(OVERLOADS(fill)));
    static_assert(takes<floats, floats, double, elt_tier>(OVERLOADS(elu)));
    static_assert(!takes<floats, floats, elt_tier>(OVERLOADS(elu)));
    static_assert(sizeof(f16) == 2 && std::is_trivial_v<f16> && !std::is_convertible_v<int, f16>);
    static_assert(sizeof(bf16) == 2 && std::is_trivial_v<bf16> &&
                  !std::is_convertible_v<f16, bf16>);
}

static void sixteen_bits_hold_numbers() {
    EXPECT(f16(1.5).bits == 0x3e00 && bf16(1.5).bits == 0x3fc0 && bf16(f16(-2)) == -2);
    EXPECT(f16(1 + 0x1p-11 + 0x1p-40) == 1 + 0x1p-10f); // a float on the way would make it a tie
    std::array<f16, 2> y{};
    elemtune::fill(f16(1.5), y);
    EXPECT(y[0] == 1.5f && y[1] == 1.5f);
    elt_f16 bits;
    EXPECT(elt_fill_f16(1, y[0], &bits) == ELT_OK && bits == y[0].bits);
}

template <class T, class C> static void has_the_bits_of(elt_status typed(size_t, const C *, C *)) {
    const T x[] = {T(0.5), T(-3), T(100)};
    T ours[3], theirs[3];
    elemtune::sin(x, ours);
    elemtune::check(typed(3, reinterpret_cast<const C *>(x), reinterpret_cast<C *>(theirs)));
    EXPECT(std::equal(ours, ours + 3, theirs));
}

static void each_element_type_reaches_its_kernel() {
    has_the_bits_of<bf16>(elt_sin_bf16);
    has_the_bits_of<f16>(elt_sin_f16);
    has_the_bits_of<float>(elt_sin_f32);
    has_the_bits_of<double>(elt_sin_f64);
    has_the_bits_of<c64>(elt_sin_c64);
    has_the_bits_of<c128>(elt_sin_c128);
}

static void each_form_keeps_its_order() {
    const vector<double> a{-2, 3}, b{1, 2}, zeros(2);
    vector<double> y(2), z(2);
    vector<uint8_t> mask(2);
    vector<c128> lifted(2);
    elemtune::subtract(a, b, y);
    EXPECT(y == vector{-3., 1.});
    elemtune::clip(a, zeros, b, y);
    EXPECT(y == vector{0., 2.});
    elemtune::sincos(zeros, y, z, ELT_TIER_FAST);
    EXPECT(y == zeros && z == vector{1., 1.});
    elemtune::less(a, b, mask);
    elemtune::logical_not(mask, mask);
    elemtune::where(mask, a, b, y);
    EXPECT(y == vector{1., 3.});
    elemtune::imag_backward(a, lifted);
    elemtune::abs(lifted, y);
    EXPECT(lifted[0] == c128(0, -2) && y == vector{2., 3.});
    elemtune::fill(7, std::span(y).last(1));
    EXPECT(y == vector{2., 7.});
}

static void params_have_defaults() {
    const vector<float> x{-100, NAN, INFINITY, -INFINITY};
    vector<float> y(4);
    elemtune::leaky_relu(x, y);
    EXPECT(y[0] == -1);
    elemtune::leaky_relu(x, y, 0.5);
    EXPECT(y[0] == -50);
    elemtune::elu_backward(vector{1.f}, vector{0.f}, std::span(y).first(1), 3, ELT_TIER_FAST);
    EXPECT(y[0] == 3);
    elemtune::nan_to_num(x, y, {1, 2.5});
    EXPECT(y == vector{-100.f, 1.f, 2.5f, -FLT_MAX});
}

static void casts_take_any_pair() {
    const double x[] = {0.1, 1e9};
    vector<f16> y(2);
    elemtune::cast(x, y);
    EXPECT(y[0].bits == f16(0.1).bits && std::isinf(y[1]));
    elemtune::cast(vector<uint8_t>{1, 200}, y);
    EXPECT(y[0] == 1 && y[1] == 200);
    vector<c64> z(2);
    EXPECT(throws(ELT_ERROR_CAST, "c64", [&] { elemtune::cast(y, std::span(z)); }));
}

static void reductions_take_rows() {
    const vector<float> x{1, 2, 3, -4, 0, 4}, bias{10, 20, 30};
    vector<float> sums(2), y(6);
    elemtune::sum(3, x, sums);
    EXPECT(sums == vector{6.f, 0.f});
    elemtune::layer_norm(3, x, {}, bias, y, {16.0 / 3});
    EXPECT(y[3] == 9 && y[5] == 31);
    vector<c64> z{{1, 2}, {3, 4}}, product(1);
    elemtune::dot(2, z, z, product);
    EXPECT(product[0] == c64(-10, 28));
    const elemtune::expression spread("max(x) - min(x)", {{"x", ELT_F32, ELT_VARIABLE_ARRAY}});
    spread({x}, {std::span(y).first(1)});
    EXPECT(y[0] == 8);
    const elt_status bad = ELT_ERROR_ARGUMENT;
    EXPECT(throws(bad, "has 2 elements and needs 3", [&] { elemtune::max(2, x, sums); }));
    EXPECT(throws(bad, "has 6 elements and needs 4", [&] { elemtune::softmax(4, x, y); }));
    EXPECT(throws(bad, "has 3 elements and needs 2", [&] { elemtune::rms_norm(2, x, bias, y); }));
}

static void errors_are_thrown() {
    vector<float> x(3, 1), y(2, 5), none;
    const std::span all(x);
    EXPECT(throws(ELT_ERROR_ARGUMENT, "lengths differ: 3 and 2", [&] { elemtune::exp(x, y); }));
    EXPECT(throws(ELT_ERROR_ARGUMENT, "lengths differ: 0 and 2", [&] { elemtune::exp(none, y); }));
    EXPECT(
        throws(ELT_ERROR_OVERLAP, "overlaps", [&] { elemtune::exp(all.first(2), all.last(2)); }));
    EXPECT(throws(ELT_ERROR_ARGUMENT, "tier", [&] { elemtune::exp(y, y, elt_tier(3)); }));
    EXPECT(throws(ELT_ERROR_TABLE, "missing", [] { elemtune::check(elt_load_table("missing")); }));
    EXPECT(y == vector{5.f, 5.f});
    elemtune::exp(none, none);
}

static void expressions_own_their_program() {
    elemtune::expression first("k * x + y, x < y", {{"x", ELT_F32, ELT_VARIABLE_ARRAY},
                                                    {"y", ELT_F32, ELT_VARIABLE_ARRAY},
                                                    {"k", ELT_F64, ELT_VARIABLE_NUMBER}});
    const elemtune::expression f = std::move(first);
    const vector<float> x{1, 2};
    vector<float> y{10, 0}, three(3);
    vector<uint8_t> less(2);
    f({x, y, 3.0}, {y, less});
    EXPECT(y == vector{13.f, 6.f} && less == vector<uint8_t>{1, 0});
    f({x, 1.f, 2.0}, {std::span(y), less});
    EXPECT(y == vector{3.f, 5.f});
    elt_dtype dtype = ELT_DTYPE_NONE;
    EXPECT(elt_expr_result_dtype(f.get(), 1, &dtype) == ELT_OK && dtype == ELT_BOOL);

    const elt_status bad = ELT_ERROR_ARGUMENT;
    EXPECT(throws(bad, "lengths differ", [&] { f({x, three, 3.0}, {y, less}); }));
    EXPECT(throws(bad, "lengths differ", [&] { f({x, x, 3.0}, {three, less}); }));
    EXPECT(throws(bad, "index 2 was compiled as one", [&] {
        f({x, x, vector{1., 2.}}, {y, less});
    }));
    EXPECT(throws(bad, "compiled as f64", [&] { f({x, x, 3.f}, {y, less}); }));
    EXPECT(throws(bad, "not 4 and 1", [&] { f({x, x, 3.0, x}, {y}); }));
    EXPECT(throws(bad, "column", [] { return elemtune::expression("1 +", {}); }));
}

int main() try {
    mistakes_do_not_compile();
    sixteen_bits_hold_numbers();
    each_element_type_reaches_its_kernel();
    each_form_keeps_its_order();
    params_have_defaults();
    casts_take_any_pair();
    reductions_take_rows();
    errors_are_thrown();
    expressions_own_their_program();
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
