#include "expr/promotion.h"

#include "runtime/api/check.h"
#include "runtime/arrays/cast.h"
#include "runtime/arrays/operands.h"
#include "runtime/base/error.h"
#include "runtime/registry/rules.h"

static bool is_float(elt_dtype dtype) { return dtype && elt_is_float(elt_dtype_entry(dtype)); }
static bool is_complex(elt_dtype dtype) { return elt_dtype_entry(dtype)->kind == ELT_KIND_COMPLEX; }
static bool is_condition(elt_op op, uint32_t i) {
    return elt_op_entry(op)->in[i].dtype == ELT_AS_BOOL;
}

/* ---- Two dtypes ---- */

static elt_dtype narrowest_for(elt_dtype a, elt_dtype b) {
    static const elt_dtype all[] = {ELT_I16, ELT_I32, ELT_I64, ELT_F32, ELT_F64, ELT_C64, ELT_C128};
    if (elt_casts_safely(b, a))
        return a;
    if (elt_casts_safely(a, b))
        return b;
    const elt_dtype *both = all;
    while (!elt_casts_safely(a, *both) || !elt_casts_safely(b, *both))
        both++;
    return *both;
}

static elt_dtype float_for(elt_promotion rules, elt_dtype integer) {
    if (rules.library == ELT_AS_IN_PYTORCH)
        return rules.default_float;
    return narrowest_for(rules.library == ELT_AS_IN_NUMPY ? ELT_F16 : ELT_F32, integer);
}

/* Of two that are equally strong. If only one is a float, it is the first. */
static elt_dtype joined(elt_promotion rules, elt_dtype a, elt_dtype b) {
    if (!a || is_float(a) == is_float(b))
        return a ? narrowest_for(a, b) : b;
    if (rules.library == ELT_AS_IN_PYTORCH)
        return a;
    return narrowest_for(a, rules.library == ELT_AS_IN_C ? float_for(rules, b) : b);
}

/* The weak one counts only if it is of a higher kind: bool, integer, real, complex. */
static elt_dtype outranking(elt_dtype strong, elt_dtype weak) {
    if (!strong || !weak)
        return strong ? strong : weak;
    if (is_float(strong))
        return is_complex(weak) && !is_complex(strong) ? narrowest_for(strong, ELT_C64) : strong;
    return is_float(weak) || strong == ELT_BOOL ? weak : strong;
}

/* ---- An op's inputs ---- */

/* To NumPy a scalar is as strong as an array. To PyTorch a 0-d tensor lies between. */
static int weakness(elt_promotion rules, elt_variable_kind kind) {
    return kind == ELT_VARIABLE_SCALAR && rules.library != ELT_AS_IN_PYTORCH ? 0 : (int)kind;
}

bool elt_is_weaker(elt_promotion rules, elt_variable_kind a, elt_variable_kind b) {
    return weakness(rules, a) > weakness(rules, b);
}

static elt_dtype counted_dtype(elt_promotion rules, elt_type x) {
    if (x.kind != ELT_VARIABLE_NUMBER || !is_float(x.dtype))
        return x.dtype;
    return is_complex(x.dtype) ? narrowest_for(rules.default_float, ELT_C64) : rules.default_float;
}

/* Floats go first, so that i8, u8 and f16 make f16, though the two integers make i16. */
static elt_dtype promoted(elt_promotion rules, elt_op op, const elt_type *in) {
    elt_dtype by_weakness[3] = {ELT_DTYPE_NONE};
    for (int floats = 1; floats >= 0; floats--) {
        for (uint32_t i = 0; i < elt_op_entry(op)->inputs; i++) {
            elt_dtype *so_far = &by_weakness[weakness(rules, in[i].kind)];
            if (!is_condition(op, i) && is_float(in[i].dtype) == floats)
                *so_far = joined(rules, *so_far, counted_dtype(rules, in[i]));
        }
    }
    return outranking(by_weakness[0], outranking(by_weakness[1], by_weakness[2]));
}

/* Where a library departs from its own rule on integers, or else ELT_DTYPE_NONE. */
static elt_dtype exception_for(elt_promotion rules, elt_op op, elt_dtype integer) {
    if (rules.library == ELT_AS_IN_PYTORCH)
        return op == ELT_OP_RECIPROCAL                  ? rules.default_float
               : op == ELT_OP_RELU || op == ELT_OP_RINT ? integer
                                                        : ELT_DTYPE_NONE;
    if (rules.library == ELT_AS_IN_C)
        return ELT_DTYPE_NONE;
    if (op == ELT_OP_CONJ && integer == ELT_BOOL)
        return ELT_I8;
    const bool is_double = op == ELT_OP_DIVIDE || op == ELT_OP_SINC ||
                           (op == ELT_OP_ANGLE && integer == ELT_BOOL) || integer == ELT_I64;
    const uint32_t stays = ELT_TRAIT_KEEPS_INTEGERS | ELT_TRAIT_REFUSES_INTEGERS;
    return is_double && elt_is_builtin_op(op) && !(elt_op_entry(op)->traits & stays)
               ? ELT_F64
               : ELT_DTYPE_NONE;
}

elt_dtype elt_common_dtype(elt_promotion rules, elt_op op, const elt_type *in) {
    const elt_op_def *def = elt_op_entry(op);
    const elt_dtype common = promoted(rules, op, in);
    if (is_float(common))
        return common;
    const elt_dtype exception = exception_for(rules, op, common);
    if (exception || def->traits & (ELT_TRAIT_KEEPS_INTEGERS | ELT_TRAIT_REFUSES_INTEGERS))
        return exception ? exception : common;

    elt_dtype floats = ELT_DTYPE_NONE;
    for (uint32_t i = 0; i < def->inputs; i++)
        if (!is_condition(op, i) && in[i].kind != ELT_VARIABLE_NUMBER)
            floats = joined(rules, floats, float_for(rules, in[i].dtype));
    floats = floats ? floats : rules.default_float;
    return elt_first_variant(op, floats) ? floats : ELT_F32; /* a plugin's op may have no other */
}

/* The generic call with the numbers in `work`, and the arrays too if they are `converted`. */
static elt_call call_on(elt_op op, const elt_type *in, elt_dtype work, bool converted) {
    elt_call call = {.op = op, .out.dtype = ELT_F32};
    for (uint32_t i = 0; i < elt_op_entry(op)->inputs; i++) {
        const bool changes = converted || in[i].kind == ELT_VARIABLE_NUMBER;
        elt_input_of(&call, i)->dtype = changes && !is_condition(op, i) ? work : in[i].dtype;
    }
    return call;
}

elt_status elt_check_types(elt_op op, const elt_type *in, elt_dtype common) {
    const elt_call call = call_on(op, in, common, true);
    elt_dtype found;
    const elt_status status = elt_find_kernel_dtype(&call, &found);
    if (status != ELT_OK || found == common)
        return status;
    return elt_fail(ELT_ERROR_UNSUPPORTED,
                    "%s of integers would be an integer, and elemtune does no integer arithmetic: "
                    "convert the input to a float dtype",
                    elt_op_entry(op)->name);
}

/* ---- Single calls ---- */

static bool has_array(elt_op op, const elt_type *in, bool of_floats) {
    for (uint32_t i = 0; i < elt_op_entry(op)->inputs; i++)
        if (!is_condition(op, i) && in[i].kind != ELT_VARIABLE_NUMBER &&
            is_float(in[i].dtype) == of_floats)
            return true;
    return false;
}

/* Integers and numbers have no precision of their own, so they take that of a wider output. */
static elt_dtype widened_for(elt_dtype out, elt_op op, const elt_type *in, elt_dtype common) {
    if (!is_float(out) || !is_float(common) ||
        (has_array(op, in, true) && !has_array(op, in, false)))
        return common;
    const elt_dtype wider =
        narrowest_for(common, is_complex(out) ? elt_dtype_entry(out)->part : out);
    return elt_op_entry(op)->out[0] != ELT_AS_BOOL && elt_first_variant(op, wider) ? wider : common;
}

/* An output may be narrower than a result that only integers made so wide. */
static bool may_round_to(elt_dtype out, elt_op op, const elt_type *in, uint32_t index) {
    const elt_promotion narrowly = {ELT_AS_IN_PYTORCH, ELT_F32};
    const elt_dtype least = elt_common_dtype(narrowly, op, in);
    return has_array(op, in, false) && is_float(least) &&
           elt_casts_safely(elt_signature_of(op, least).out[index], out);
}

/* PyTorch multiplies and divides 16-bit tensors by a number in f32, so a loss scale may exceed
 * their range. Its other ops round the number first. */
static bool keeps_number_wide(elt_promotion rules, elt_op op, const elt_type *in,
                              elt_dtype common) {
    if (rules.library != ELT_AS_IN_PYTORCH || (op != ELT_OP_MULTIPLY && op != ELT_OP_DIVIDE))
        return false;
    const elt_type *weaker = &in[in[1].kind > in[0].kind];
    return in[0].kind != in[1].kind && weaker->dtype != common && elt_dtype_entry(common)->compute;
}

static elt_status plan_cast(const elt_type *in, elt_dtype out, elt_call_plan *plan) {
    *plan = (elt_call_plan){in->dtype, {out}, true, true};
    const elt_call call = {.op = ELT_OP_CAST, .in[0].dtype = in->dtype, .out.dtype = out};
    return elt_check_call(&call, &(elt_dtype){0});
}

elt_status elt_plan_call(elt_promotion rules, elt_op op, const elt_type *in, const elt_dtype *out,
                         elt_call_plan *plan) {
    const elt_op_def *def = elt_op_entry(op);
    if (op == ELT_OP_CAST)
        return plan_cast(in, out[0], plan);
    const elt_dtype common = widened_for(out[0], op, in, elt_common_dtype(rules, op, in));
    const elt_status status = elt_check_types(op, in, common);
    if (status != ELT_OK)
        return status;
    plan->work = keeps_number_wide(rules, op, in, common) ? ELT_F32 : common;
    plan->fills_outputs = true;
    for (uint32_t i = 0; i < def->outputs; i++) {
        const elt_dtype result = elt_signature_of(op, common).out[i];
        plan->results[i] = out[i] ? out[i] : result;
        plan->fills_outputs &=
            elt_casts_safely(elt_signature_of(op, plan->work).out[i], plan->results[i]);
        if (!elt_casts_safely(result, plan->results[i]) && !may_round_to(out[i], op, in, i))
            return elt_fail(ELT_ERROR_CAST, "%s on %s gives %s, which does not cast safely to %s",
                            def->name, elt_dtype_entry(common)->name, elt_dtype_entry(result)->name,
                            elt_dtype_entry(out[i])->name);
    }
    elt_call call = call_on(op, in, plan->work, false);
    call.out.dtype = plan->fills_outputs ? plan->results[0] : plan->work;
    elt_dtype found;
    plan->takes_arrays = elt_find_kernel_dtype(&call, &found) == ELT_OK && found == plan->work;
    return ELT_OK;
}
