/* elemtune for C++20: each op as a function on spans, with errors as exceptions. For example:
 *
 *     void sin(span<const float> x, span<float> y, elt_tier tier = ELT_TIER_ACCURATE);
 *     void abs(span<const complex<double>> x, span<double> y, elt_tier tier = ...);
 *     void leaky_relu(span<const bf16> x, span<bf16> y, {slope} = {}, elt_tier tier = ...);
 *
 * The arguments are those of the typed calls in elemtune.h, less the length. What is in the
 * namespace `detail` may change with any release. */
#ifndef ELEMTUNE_HPP
#define ELEMTUNE_HPP

#if __cplusplus < 202002L
#error "elemtune.hpp needs C++20; elemtune.h works from C++11 on"
#endif

#include <complex>
#include <concepts>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "elemtune/expr.h"
#include "elemtune/float16.h"
#include "elemtune/plugin.h"

namespace elemtune {

class error : public std::runtime_error {
  public:
    error(elt_status status, const std::string &why) : std::runtime_error(why), status_(status) {}
    elt_status status() const noexcept { return status_; }

  private:
    elt_status status_;
};

/* Throws if a function of the C API failed, as in check(elt_load_table(path)). */
inline void check(elt_status status) {
    if (status != ELT_OK)
        throw error(status, elt_last_error());
}

/* ---- The 16-bit floats: made from a number by rounding once, and read as a float ---- */

struct f16 {
    elt_f16 bits;

    f16() = default;
    explicit f16(double x) noexcept : bits(elt_f16_from_double(x)) {}
    operator float() const noexcept { return elt_f16_to_float(bits); }
};

struct bf16 {
    elt_bf16 bits;

    bf16() = default;
    explicit bf16(double x) noexcept : bits(elt_bf16_from_double(x)) {}
    operator float() const noexcept { return elt_bf16_to_float(bits); }
};

/* Each element type, with its dtype, its real part and the complex type that holds it. */
#define ELT_HPP_ELEMENTS(X, ...)                                                 \
    X(bf16, ELT_BF16, bf16, std::complex<float>, __VA_ARGS__)                    \
    X(f16, ELT_F16, f16, std::complex<float>, __VA_ARGS__)                       \
    X(float, ELT_F32, float, std::complex<float>, __VA_ARGS__)                   \
    X(double, ELT_F64, double, std::complex<double>, __VA_ARGS__)                \
    X(std::complex<float>, ELT_C64, float, std::complex<float>, __VA_ARGS__)     \
    X(std::complex<double>, ELT_C128, double, std::complex<double>, __VA_ARGS__) \
    X(uint8_t, ELT_BOOL, uint8_t, uint8_t, __VA_ARGS__)

namespace detail {

template <class T> struct element;

/* The members are named after the rules of ELT_OPERANDS_*. */
#define ELT_HPP_ELEMENT(type, id, real, complex, ...) \
    template <> struct element<type> {                \
        static constexpr elt_dtype dtype = id;        \
        using as_CALL = type;                         \
        using as_REAL = real;                         \
        using as_COMPLEX = complex;                   \
        using as_BOOL = uint8_t;                      \
    };
ELT_HPP_ELEMENTS(ELT_HPP_ELEMENT, )

template <class T> constexpr elt_dtype dtype_of = element<std::remove_const_t<T>>::dtype;

template <class T>
concept is_element = requires {
    element<std::remove_const_t<T>>::dtype;
};

/* Whether an op with these traits has an overload for this dtype. */
constexpr bool takes(unsigned traits, elt_dtype dtype) {
    const bool is_complex = dtype == ELT_C64 || dtype == ELT_C128;
    return !(traits & ELT_TRAIT_CHANGES_DTYPE) && !(is_complex && (traits & ELT_TRAIT_REAL_ONLY)) &&
           (dtype == ELT_BOOL) == ((traits & ELT_TRAIT_BOOL_ONLY) != 0);
}

/* An op's params, of which the caller gives the first few. */
template <elt_op op> struct c_params;

#define ELT_HPP_NOTHING(...)
#define ELT_HPP_C_PARAMS(ID, NAME, name, ...)                  \
    template <> struct c_params<ELT_OP_##ID> {                 \
        elt_##name##_params fields = ELT_##NAME##_PARAMS_INIT; \
    };
ELT_OP_DETAILS(ELT_HPP_NOTHING, ELT_HPP_C_PARAMS, ELT_HPP_NOTHING)

/* An enum is no number here, so that a tier in the place of the params is an error. */
template <class T>
concept is_number = std::is_arithmetic_v<T>;

template <elt_op op> struct params : c_params<op> {
    static constexpr size_t start = offsetof(elt_params, values);

    params() = default;

    template <is_number... Numbers>
    requires(start + sizeof...(Numbers) * sizeof(double) <= sizeof(c_params<op>))
        params(Numbers... given) {
        const double values[] = {static_cast<double>(given)...};
        std::memcpy(reinterpret_cast<char *>(&this->fields) + start, values, sizeof values);
    }
};

/* The length that all arrays of a call share. */
class length {
  public:
    void add(size_t size) {
        if (is_known_ && size != n_)
            throw error(ELT_ERROR_ARGUMENT, "the arrays' lengths differ: " + std::to_string(n_) +
                                                " and " + std::to_string(size));
        n_ = size;
        is_known_ = true;
    }
    size_t get() const { return n_; }

  private:
    size_t n_ = 0;
    bool is_known_ = false;
};

class call {
  public:
    call(elt_op op, elt_tier tier) {
        call_.op = op;
        call_.tier = tier;
    }
    template <class T> void read(int index, std::span<T> x, elt_dtype dtype = dtype_of<T>) {
        (index < 2 ? call_.in[index] : call_.third_in) = elt_input{x.data(), dtype, 1};
        length_.add(x.size());
    }
    template <class T> void write(int index, std::span<T> y) {
        (index == 0 ? call_.out : call_.second_out) = elt_output{y.data(), dtype_of<T>, 1};
        length_.add(y.size());
    }
    void set_params(const void *given) { call_.params = given; }
    void run() {
        call_.n = length_.get();
        check(elt_apply(&call_));
    }

  private:
    elt_call call_ = ELT_CALL_INIT;
    length length_;
};

/* The span that a container is, whatever its length. */
template <class Array> auto span_of(Array &array) {
    return std::span(std::data(array), std::size(array));
}

template <class Array>
concept is_array =
    is_element<std::remove_pointer_t<decltype(std::data(std::declval<Array &>()))>> &&
    requires(Array &array) {
    std::size(array);
};

} // namespace detail

/* ---- The ops ----
 *
 * T is never deduced, so whatever converts to a span may be passed. The overloads are templates
 * only so that those which an op lacks can be switched off. */

#define ELT_HPP_IN(index, name, RULE) std::span<const typename detail::element<T>::as_##RULE> name,
#define ELT_HPP_OUT(index, name, RULE) std::span<typename detail::element<T>::as_##RULE> name,
#define ELT_HPP_PARAMS() const std::type_identity_t<detail::params<op>> &params = {},
#define ELT_HPP_VALUE() std::type_identity_t<T> value,

#define ELT_HPP_READ(index, name, RULE) call.read(index, name);
#define ELT_HPP_WRITE(index, name, RULE) call.write(index, name);
#define ELT_HPP_SET_PARAMS() call.set_params(&params.fields);
#define ELT_HPP_SET_VALUE() call.set_params(&value);

/* clang-format off */
#define ELT_HPP_OVERLOAD(type, dtype, real, complex, id, name, OPERANDS, traits)            \
    template <std::same_as<type> T = type, elt_op op = id>                                  \
    requires(detail::takes(traits, detail::dtype_of<T>))                                    \
    void name(OPERANDS(ELT_HPP_IN, ELT_HPP_OUT, ELT_HPP_PARAMS, ELT_HPP_VALUE)              \
              elt_tier tier = ELT_TIER_ACCURATE) {                                          \
        detail::call call(op, tier);                                                        \
        OPERANDS(ELT_HPP_READ, ELT_HPP_WRITE, ELT_HPP_SET_PARAMS, ELT_HPP_SET_VALUE)        \
        call.run();                                                                         \
    }
/* clang-format on */
#define ELT_HPP_OP(ID, name, form, traits, ...) \
    ELT_HPP_ELEMENTS(ELT_HPP_OVERLOAD, ELT_OP_##ID, name, ELT_OPERANDS_##form, ELT_TRAIT_##traits)
ELT_OPS(ELT_HPP_OP)

/* Rounds once to y's element type: real to real, or complex to complex. A uint8_t is a number here,
 * which gives a mask's 0 and 1 too. */
template <detail::is_array From, detail::is_array To> void cast(const From &x, To &&y) {
    detail::call call(ELT_OP_CAST, ELT_TIER_ACCURATE);
    const auto from = detail::span_of(x);
    const elt_dtype dtype = detail::dtype_of<typename decltype(from)::element_type>;
    call.read(0, from, dtype == ELT_BOOL ? elt_dtype{ELT_U8} : dtype);
    call.write(0, detail::span_of(y));
    call.run();
}

/* ---- Reductions: name(n, inputs, output) on dense rows of n elements ---- */

namespace detail {

/* Checks the lengths of a reduction's arrays, the output last, and gives the number of rows. */
inline size_t count_rows(unsigned traits, size_t n, std::initializer_list<size_t> sizes) {
    const bool is_total = (traits & ELT_TRAIT_ONE_RESULT) != 0;
    const size_t *first = sizes.begin(), *last = sizes.end() - 1;
    const size_t rows = n > 0 ? *first / n : is_total ? *last : 0;
    for (const size_t *size = first; size <= last; size++) {
        const bool is_weight = (traits & ELT_TRAIT_TAKES_WEIGHTS) && size > first && size < last;
        const size_t wanted = is_weight ? n : size == last && is_total ? rows : rows * n;
        if (*size != wanted && !(is_weight && *size == 0))
            throw error(ELT_ERROR_ARGUMENT, "for rows of " + std::to_string(n) + ", an array has " +
                                                std::to_string(*size) + " elements and needs " +
                                                std::to_string(wanted));
    }
    return rows;
}

} // namespace detail

#define ELT_HPP_ROWS_IN(index, name, RULE) , std::span<const std::type_identity_t<T>> name
#define ELT_HPP_ROWS_OUT(index, name, RULE) , std::span<std::type_identity_t<T>> name
#define ELT_HPP_ROWS_PARAMS() , const std::type_identity_t<detail::params<op>> &params = {}
#define ELT_HPP_SIZE(index, name, RULE) name.size(),
#define ELT_HPP_PASS_IN(index, name, RULE) \
    , name.empty() ? nullptr : reinterpret_cast<const C *>(name.data())
#define ELT_HPP_PASS_OUT(index, name, RULE) , reinterpret_cast<C *>(name.data())
#define ELT_HPP_PASS_PARAMS() , &params.fields

/* clang-format off */
#define ELT_HPP_ON_ROWS(type, c_type, function, id, name, OPERANDS, traits)                     \
    template <std::same_as<type> T = type, elt_op op = id, class C = c_type>                    \
    requires(detail::takes(traits, detail::dtype_of<T>))                                        \
    void name(size_t n OPERANDS(ELT_HPP_ROWS_IN, ELT_HPP_ROWS_OUT, ELT_HPP_ROWS_PARAMS, )) {    \
        const size_t rows =                                                                     \
            detail::count_rows(traits, n, {OPERANDS(ELT_HPP_SIZE, ELT_HPP_SIZE, ELT_HPP_NOTHING, )}); \
        check(function(rows, n OPERANDS(ELT_HPP_PASS_IN, ELT_HPP_PASS_OUT, ELT_HPP_PASS_PARAMS, ))); \
    }
#define ELT_HPP_REDUCTION_OF(name, ...)                                                         \
    ELT_HPP_ON_ROWS(bf16, elt_bf16, elt_##name##_bf16, __VA_ARGS__)                             \
    ELT_HPP_ON_ROWS(f16, elt_f16, elt_##name##_f16, __VA_ARGS__)                                \
    ELT_HPP_ON_ROWS(float, float, elt_##name##_f32, __VA_ARGS__)                                \
    ELT_HPP_ON_ROWS(double, double, elt_##name##_f64, __VA_ARGS__)                              \
    ELT_HPP_ON_ROWS(std::complex<float>, elt_c64, elt_##name##_c64, __VA_ARGS__)                \
    ELT_HPP_ON_ROWS(std::complex<double>, elt_c128, elt_##name##_c128, __VA_ARGS__)
/* clang-format on */
#define ELT_HPP_REDUCTION(ID, name, form, traits, ...) \
    ELT_HPP_REDUCTION_OF(name, ELT_OP_##ID, name, ELT_OPERANDS_##form, ELT_TRAIT_##traits)
ELT_REDUCTIONS(ELT_HPP_REDUCTION)

/* ---- Formulas ---- */

namespace detail {

/* An array, or one element that stands for all. */
struct input {
    template <is_array Array>
    input(const Array &x)
        : array{std::data(x), dtype_of<typename decltype(span_of(x))::element_type>, 1},
          size(std::size(x)) {}
    template <is_element T> input(const T &x) : array{&x, dtype_of<T>, 0}, size(1) {}

    elt_input array;
    size_t size;
};

struct output {
    template <is_array Array>
    output(Array &&y) // NOLINT(bugprone-forwarding-reference-overload): an output is no array
        : array{std::data(y), dtype_of<typename decltype(span_of(y))::element_type>, 1},
          size(std::size(y)) {}

    elt_output array;
    size_t size;
};

} // namespace detail

/* A compiled formula of elemtune/expr.h. It can be moved, and run from many threads at once. */
class expression {
  public:
    expression(const std::string &text, const std::vector<elt_variable> &variables,
               elt_tier tier = ELT_TIER_ACCURATE) {
        elt_expr *compiled = nullptr;
        check(elt_expr_compile(text.c_str(), variables.data(), variables.size(), tier, &compiled));
        compiled_.reset(compiled);
        for (const elt_variable &variable : variables)
            kinds_.push_back(variable.kind);
    }

    /* As in density({x, sigma}, {y}): the variables in their order, and then the results. */
    void operator()(std::initializer_list<detail::input> inputs,
                    std::initializer_list<detail::output> outputs) const {
        detail::length length;
        std::vector<elt_input> in;
        std::vector<elt_output> out;
        for (const detail::input &x : inputs) {
            if (x.array.stride != 0) {
                if (in.size() < kinds_.size() && kinds_[in.size()] != ELT_VARIABLE_ARRAY)
                    throw error(ELT_ERROR_ARGUMENT,
                                "the variable at index " + std::to_string(in.size()) +
                                    " was compiled as one element, but is an array");
                length.add(x.size);
            }
            in.push_back(x.array);
        }
        for (const detail::output &y : outputs) {
            size_t of_two = 2; // which a total makes one
            if (elt_expr_result_length(get(), 2, out.size(), &of_two) != ELT_OK || of_two == 2)
                length.add(y.size);
            else if (y.size != 1)
                throw error(ELT_ERROR_ARGUMENT, "a total needs an output of one element");
            out.push_back(y.array);
        }
        check(elt_expr_run(get(), length.get(), in.data(), in.size(), out.data(), out.size(), 0));
    }

    /* For the rest of elemtune/expr.h. It stays owned by this object. */
    const elt_expr *get() const noexcept { return compiled_.get(); }

  private:
    struct deleter {
        void operator()(elt_expr *compiled) const noexcept { elt_expr_free(compiled); }
    };
    std::unique_ptr<elt_expr, deleter> compiled_;
    std::vector<elt_variable_kind> kinds_;
};

} // namespace elemtune

#undef ELT_HPP_ELEMENTS
#undef ELT_HPP_ELEMENT
#undef ELT_HPP_NOTHING
#undef ELT_HPP_C_PARAMS
#undef ELT_HPP_IN
#undef ELT_HPP_OUT
#undef ELT_HPP_PARAMS
#undef ELT_HPP_VALUE
#undef ELT_HPP_READ
#undef ELT_HPP_WRITE
#undef ELT_HPP_SET_PARAMS
#undef ELT_HPP_SET_VALUE
#undef ELT_HPP_OVERLOAD
#undef ELT_HPP_OP
#undef ELT_HPP_ROWS_IN
#undef ELT_HPP_ROWS_OUT
#undef ELT_HPP_ROWS_PARAMS
#undef ELT_HPP_SIZE
#undef ELT_HPP_PASS_IN
#undef ELT_HPP_PASS_OUT
#undef ELT_HPP_PASS_PARAMS
#undef ELT_HPP_ON_ROWS
#undef ELT_HPP_REDUCTION_OF
#undef ELT_HPP_REDUCTION

#endif
