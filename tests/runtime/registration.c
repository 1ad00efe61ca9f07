/* Plugins that are linked in: what is refused, what is inherited and what is replaced. */
#include <math.h>

#include "runtime/arrays/dlpack_types.h"
#include "tests/runtime/marks.h"
#include "tests/runtime/support.h"
#include "variants/narrow.h"

/* "e5m2" is the top byte of an f16. These cut instead of rounding, which the tests allow for. */
static void widen_e5m2(size_t n, const void *from, void *to) {
    for (size_t i = 0; i < n; i++)
        ((float *)to)[i] = f16_to_float((elt_f16)(((const uint8_t *)from)[i] << 8));
}

static void narrow_e5m2(size_t n, const void *from, void *to) {
    for (size_t i = 0; i < n; i++)
        ((uint8_t *)to)[i] = (uint8_t)(round_to_f16(((const float *)from)[i]) >> 8);
}

static const elt_dtype_def e5m2 = {sizeof e5m2, "e5m2", 1,     1,       ELT_KIND_REAL, 0,
                                   3,           -14,    57344, ELT_F32, widen_e5m2,    narrow_e5m2};

/* What the next plugin adds. It ignores failures, which must refuse it all the same. */
static elt_dtype_def next_dtype;
static elt_op_def next_op;
static elt_variant_def next_variant;
static elt_status next_status;

static elt_status add_next(elt_host *host) {
    host->add_dtype(host, &next_dtype, NULL);
    host->add_op(host, &next_op, NULL);
    host->add_variant(host, &next_variant);
    return next_status;
}

static elt_plugin next_plugin;

static void prepare_good_plugin(void) {
    next_plugin = (elt_plugin){ELT_PLUGIN_VERSION, "next", add_next};
    next_dtype = e5m2;
    next_op = op_named("fresh");
    next_variant = variant_of(ELT_OP_SIN, "rival", "rival", 0, mark_3);
    next_status = ELT_OK;
}

static void is_refused(const char *reason) {
    assert_fails(elt_register_plugin(&next_plugin), ELT_ERROR_PLUGIN, reason);
    assert_int_equal(elt_dtype_end(), ELT_U64 + 1);
    assert_int_equal(elt_op_named("fresh"), ELT_OP_NONE);
    assert_null(elt_variant_named(ELT_OP_SIN, ELT_F32, "rival"));
    prepare_good_plugin();
}

static void a_faulty_plugin_leaves_no_trace(void **state) {
    (void)state;
    prepare_good_plugin();
    next_plugin.version = 99;
    is_refused("built for plugin interface 99");
    next_plugin.name = "Builtins";
    is_refused("another of that name");
    next_plugin.init = NULL;
    is_refused("init is needed");
    next_status = ELT_ERROR_MEMORY;
    is_refused("its init returned");
    next_dtype.name = "F32";
    is_refused("dtype 'F32' is already registered");
    next_dtype.bytes = 3;
    is_refused("dtype 'e5m2': bytes");
    next_dtype.compute = 77;
    is_refused("compute must be");
    next_dtype.size = 8;
    is_refused("elt_dtype_def.size");
    next_op.name = "sin"; /* which a refused plugin does not keep */
    next_status = ELT_ERROR_MEMORY;
    is_refused("its init returned");
    assert_int_equal(elt_op_named("sin"), ELT_OP_SIN);
    next_op.name = "<b>";
    is_refused("name must be");
    next_op.reference = NULL;
    is_refused("reference is needed");
    next_variant.name = "scalar";
    is_refused("sin on f32 already has a variant 'scalar'");
    next_variant.op = 120;
    is_refused("its op is not registered");
    next_variant.kernel = NULL;
    is_refused("kernel is needed");
}

static void a_new_dtype_inherits_ops_fill_and_casts(void **state) {
    (void)state;
    prepare_good_plugin();
    assert_ok(elt_register_plugin(&next_plugin));
    assert_ok(elt_register_plugin(&next_plugin));
    elt_dtype dtype;
    assert_ok(elt_find_dtype("e5m2", &dtype));

    uint8_t x[] = {0x3c, 0x40, 0x7c}, y[3]; /* 1, 2, infinity */
    elt_call call = make_call(ELT_OP_EXP2, 3, dtype, x, dtype, y);
    assert_ok(elt_apply(&call));
    assert_memory_equal(y, "\x40\x44\x7c", 3);
    call.op = ELT_OP_NAN_TO_NUM;
    assert_ok(elt_apply(&call));
    assert_memory_equal(y, "\x3c\x40\x7b", 3);
    call.op = ELT_OP_FILL;
    call.params = &x[1];
    assert_ok(elt_apply(&call));
    assert_memory_equal(y, "\x40\x40\x40", 3);

    elt_c128 wide[3];
    call = make_call(ELT_OP_IMAG_BACKWARD, 3, dtype, x, ELT_C128, wide);
    assert_ok(elt_apply(&call));
    assert_memory_equal(wide, ((elt_c128[]){{0, 1}, {0, 2}, {0, INFINITY}}), sizeof wide);

    assert_ok(elt_register_plugin(&marks)); /* an op that comes later is inherited too */
    call = make_call(elt_op_named("mark"), 3, dtype, x, dtype, y);
    assert_ok(elt_apply(&call));
    assert_memory_equal(y, "\x40\x40\x40", 3);
}

static elt_status add_replacement(elt_host *host) {
    const elt_variant_def def = variant_of(ELT_OP_SIN, "new", "new", ELT_VARIANT_REPLACES, mark_4);
    return host->add_variant(host, &def);
}

static void only_a_replacement_takes_the_default(void **state) {
    (void)state;
    float x = 0, y;
    assert_non_null(elt_variant_named(ELT_OP_SIN, ELT_F32, "rival"));
    assert_ok(elt_sin_f32(1, &x, &y));
    assert_true(y == 0);

    static const elt_plugin replacement = {ELT_PLUGIN_VERSION, "replacement", add_replacement};
    assert_ok(load_text(table_with(ROW("sin", "f32", "scalar"))));
    assert_ok(elt_register_plugin(&replacement));
    assert_ok(elt_sin_f32(1, &x, &y));
    assert_true(y == 4);
    assert_contains(explain(ELT_OP_SIN, ELT_F32, 1).notes, "was replaced");
}

static elt_status add_next_dtype(elt_host *host) {
    return host->add_dtype(host, &next_dtype, NULL);
}

static elt_dtype added_pair(const char *name, elt_dtype part) {
    static elt_plugin plugins[2], *plugin = plugins;
    *plugin = (elt_plugin){ELT_PLUGIN_VERSION, name, add_next_dtype};
    next_dtype = *elt_dtype_info(part);
    next_dtype.name = name;
    next_dtype.bytes *= 2;
    next_dtype.kind = ELT_KIND_COMPLEX;
    next_dtype.part = part;
    next_dtype.compute = ELT_C64;
    assert_ok(elt_register_plugin(plugin++));
    elt_dtype dtype;
    assert_ok(elt_find_dtype(name, &dtype));
    return dtype;
}

static void dlpack_knows_a_dtype_by_its_parts(void **state) {
    (void)state;
    const DLDataType complex32 = {kDLComplex, 32, 1};
    added_pair("c32", ELT_BF16);
    assert_int_equal(elt_dtype_of(complex32), ELT_DTYPE_NONE);
    const elt_dtype halves = added_pair("halves", ELT_F16);
    assert_int_equal(elt_dtype_of(complex32), halves);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_faulty_plugin_leaves_no_trace),
                                       cmocka_unit_test(a_new_dtype_inherits_ops_fill_and_casts),
                                       cmocka_unit_test(only_a_replacement_takes_the_default),
                                       cmocka_unit_test(dlpack_knows_a_dtype_by_its_parts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
