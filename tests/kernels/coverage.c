/* What the registry must hold for each built-in op and float dtype, whether or not it runs here. */
#include <string.h>

#include "runtime/base/cpu.h"
#include "runtime/registry/rules.h"
#include "tests/kernels/support.h"

#define FOR_EACH_FLOAT_CELL(op, dtype)                              \
    for (elt_dtype dtype = 1; elt_is_builtin_dtype(dtype); dtype++) \
        for (elt_op op = 1; elt_is_builtin_op(op) && elt_is_float(elt_dtype_info(dtype)); op++)

static bool is_ours(const elt_variant *v) { return v->plugin == 0 || v->def.isa == ELT_ISA_CUDA; }

static bool is_portable(const elt_variant *v) {
    return is_ours(v) && v->def.flags & ELT_VARIANT_PORTABLE;
}

/* A bit for each ISA that has a variant with these flags. */
static unsigned isas_of(elt_op op, elt_dtype dtype, uint32_t flags) {
    unsigned isas = 0;
    ELT_FOR_EACH_VARIANT(v, op, dtype) {
        if (is_ours(v) && (v->def.flags & flags) == flags)
            isas |= 1U << v->def.isa;
    }
    return isas;
}

static void every_op_has_a_scalar_variant_on_its_dtypes(void **state) {
    (void)state;
    FOR_EACH_FLOAT_CELL(op, dtype) {
        const bool excluded = elt_op_info(op)->traits & ELT_TRAIT_BOOL_ONLY ||
                              (elt_op_info(op)->traits & ELT_TRAIT_REAL_ONLY &&
                               elt_dtype_info(dtype)->kind == ELT_KIND_COMPLEX);
        assert_int_equal(isas_of(op, dtype, 0) >> ELT_ISA_SCALAR & 1, !excluded);
    }
}

static void every_isa_has_a_portable_variant_in_every_cell(void **state) {
    (void)state;
    unsigned built = 0; /* by the build's own word, as the registry could have lost a whole ISA */
    for (elt_isa isa = ELT_ISA_SCALAR + 1; isa <= ELT_ISA_CUDA; isa++)
        built |= (unsigned)(strstr(BUILT_ISAS, elt_isa_name(isa)) != NULL) << isa;
    FOR_EACH_FLOAT_CELL(op, dtype) {
        const elt_variant *scalar = elt_first_variant(op, dtype);
        const unsigned lacking = built & ~isas_of(op, dtype, ELT_VARIANT_PORTABLE);
        for (elt_isa isa = ELT_ISA_SCALAR + 1; isa <= ELT_ISA_CUDA; isa++)
            if (scalar && is_chosen(op, dtype) && lacking >> isa & 1)
                complain(scalar, "the cell has no portable variant for %s", elt_isa_name(isa));
    }
    assert_no_complaints();
}

static void check_one_portable_algorithm(elt_op op, elt_dtype dtype) {
    const elt_variant *first = elt_first_variant(op, dtype);
    while (first && !is_portable(first))
        first = first->next;
    for (const elt_variant *v = first; v; v = v->next) {
        if (is_ours(v) && is_portable(v) != (strcmp(v->def.algorithm, first->def.algorithm) == 0))
            complain(v, "exactly the variants of '%s' should be portable", first->def.algorithm);
        if (is_portable(v) && v->def.flags & ELT_VARIANT_FAST)
            complain(v, "a portable variant must be accurate");
    }
}

static void no_cell_has_two_portable_algorithms(void **state) {
    (void)state;
    FOR_EACH_FLOAT_CELL(op, dtype) check_one_portable_algorithm(op, dtype);
    assert_no_complaints();
}

static bool has_flag(const elt_variant *v, uint32_t flag) { return v->def.flags & flag; }

static void flags_agree_with_names(void **state) {
    (void)state;
    FOR_EACH_FLOAT_CELL(op, dtype) {
        ELT_FOR_EACH_VARIANT(v, op, dtype) {
            const char *name = v->def.name;
            const bool moves_bits = strstr(name, "-bits-") && !elt_op_info(op)->param_names[0];
            if (v->is_lane_kernel &&
                (has_flag(v, ELT_VARIANT_STREAMS) != (strstr(name, "-stream") != NULL) ||
                 has_flag(v, ELT_VARIANT_LOOKS_UP) != (strstr(name, "-lookup-") != NULL) ||
                 has_flag(v, ELT_VARIANT_MOVES_BITS) != moves_bits))
                complain(v, "its flags, %#x, do not say what its name does", v->def.flags);
        }
    }
    assert_no_complaints();
}

TEST_GROUP(coverage, cmocka_unit_test(flags_agree_with_names),
           cmocka_unit_test(every_op_has_a_scalar_variant_on_its_dtypes),
           cmocka_unit_test(every_isa_has_a_portable_variant_in_every_cell),
           cmocka_unit_test(no_cell_has_two_portable_algorithms))
