/* Helpers for the tests of the runtime. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "runtime/arrays/kernel.h"
#include "runtime/base/settings.h"
#include "runtime/registry/code.h"
#include "runtime/registry/rules.h"
#include "runtime/registry/signature.h"
#include "tests/test.h"

#define assert_ok(call)                                  \
    do {                                                 \
        if ((call) != ELT_OK)                            \
            fail_msg("%s: %s", #call, elt_last_error()); \
    } while (0)

#define assert_contains(text, part)                  \
    do {                                             \
        if (!strstr(text, part))                     \
            fail_msg("'%s' lacks '%s'", text, part); \
    } while (0)

#define assert_fails(call, status, message)         \
    do {                                            \
        assert_int_equal(call, status);             \
        assert_contains(elt_last_error(), message); \
    } while (0)

/* A contiguous call; a binary op gets `in` twice. */
static inline elt_call make_call(elt_op op, size_t n, elt_dtype in_dtype, const void *in,
                                 elt_dtype out_dtype, void *out) {
    elt_call call = ELT_CALL_INIT;
    call.op = op;
    call.n = n;
    call.in[0] = call.in[1] = (elt_input){in, in_dtype, 1};
    call.out = (elt_output){out, out_dtype, 1};
    return call;
}

/* A contiguous call of any op on that dtype. `in` is every input and the value of fill. The outputs
 * lie `gap` bytes apart. False if the op does not take the dtype. */
static inline bool make_any_call(elt_op op, elt_dtype dtype, size_t n, const void *in, void *out,
                                 size_t gap, elt_call *call) {
    elt_dtype result;
    if (elt_result_dtype(op, dtype, &result) != ELT_OK)
        return false;
    const elt_signature s = elt_signature_of(op, dtype);
    const elt_arrays x = {
        {in, in, in}, {out, out ? (char *)out + gap : NULL}, s.inputs ? NULL : in, 0};
    *call = elt_call_on(op, &s, n, &x);
    call->out.dtype = call->second_out.dtype = result; /* integers may be promoted */
    return true;
}

static inline elt_explanation explain_tier(elt_op op, elt_dtype dtype, size_t n, elt_tier tier) {
    elt_call call = ELT_CALL_INIT;
    assert_true(make_any_call(op, dtype, n, NULL, NULL, 0, &call));
    call.tier = tier;
    elt_explanation explanation = {.size = sizeof explanation};
    assert_ok(elt_explain(&call, &explanation));
    return explanation;
}

static inline elt_explanation explain(elt_op op, elt_dtype dtype, size_t n) {
    return explain_tier(op, dtype, n, ELT_TIER_ACCURATE);
}

#define ROW(op, dtype, variant)                \
    "{\"op\": \"" op "\", \"dtype\": \"" dtype \
    "\", \"bands\": [{\"from\": 0, \"variant\": \"" variant "\"}]}"

/* A table for this machine with these entries. It lasts until the thread's next call. */
static inline char *table_with(const char *entries) {
    static _Thread_local char text[4096];
    const elt_fingerprint *f = &elt_get_settings()->fingerprint;
    snprintf(
        text, sizeof text,
        "{\"format\": \"elemtune-table\", \"version\": 1,\n"
        "\"fingerprint\": {\"arch\": \"%s\", \"cpu\": \"%s\", \"name\": \"%s\", \"isa\": \"%s\"},\n"
        "\"entries\": [%s]}",
        f->arch, f->cpu, f->name, f->isa, entries);
    return text;
}

/* A table with one entry on f32, as if the tuner had checked that variant's code. */
static inline char *checked_table(elt_op op, const char *variant, const char *entry) {
    char text[1024];
    snprintf(text, sizeof text, "{\"code\": \"%016llx\", %s",
             (unsigned long long)elt_variant_code(elt_variant_named(op, ELT_F32, variant)),
             entry + 1);
    return table_with(text);
}

static inline elt_status load_text(const char *text) {
    return elt_load_table_memory(text, strlen(text));
}
