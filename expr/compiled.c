#include "expr/compiled.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/arrays/tiles.h"
#include "runtime/base/hash.h"
#include "runtime/base/lock.h"
#include "runtime/base/settings.h"
#include "runtime/dispatch/policy.h"
#include "runtime/table/kernel_store.h"

enum {
    TYPICAL_BLOCK = 1024,    /* elements */
    ALIGN_FROM_BYTES = 2048, /* on shorter outputs, split stores cost less than a head */
    LONGEST_CROWD = 4096     /* elements that are settled at once while rare lanes keep coming */
};

/* ---- Finding ---- */

static int input_index(const elt_expr *e, int place) {
    int i = 0;
    while (e->input_places[i] && e->input_places[i] != place)
        i++;
    return i;
}

elt_address elt_address_of(const elt_expr *e, int place) {
    if (place >= elt_cell_place(e, 0))
        return (elt_address){ELT_AMONG_OTHERS, place - elt_cell_place(e, 0)};
    if (place >= elt_tensor_place(e->outputs))
        return (elt_address){ELT_AMONG_INPUTS, input_index(e, place)};
    return (elt_address){place ? ELT_AMONG_OUTPUTS : ELT_NOWHERE, place - elt_tensor_place(0)};
}

static uint64_t hash_place(uint64_t hash, const elt_expr *e, int place) {
    const elt_address address = elt_address_of(e, place);
    return elt_hash_bytes(hash, &address, sizeof address);
}

static uint64_t hash_value(uint64_t hash, const elt_expr *e, int index, int place) {
    const elt_node *node = &e->graph.nodes[index];
    const uint64_t facts[] = {node->kind,         node->dtype,       node->op,
                              node->kernel_dtype, node->constant[0], node->constant[1]};
    return index ? hash_place(elt_hash_bytes(hash, facts, sizeof facts), e, place) : hash + 1;
}

static uint64_t hash_algorithm(uint64_t hash, const elt_variant *v) {
    if (!v || v->plugin)
        return elt_hash_word(hash, v != NULL);
    return elt_hash_bytes(elt_hash_word(hash, v->def.op), v->def.algorithm,
                          strlen(v->def.algorithm));
}

/* The build defines FORMULA_REVISION, as a hash of the math and of what writes it out. */
uint64_t elt_formula_key(const elt_expr *e) {
    uint64_t hash = elt_hash_word(FORMULA_REVISION, elt_get_settings()->widest_isa);
    hash = elt_hash_word(elt_hash_word(hash, e->uniform_steps), e->cell_count);
    for (const elt_spread *s = e->spreads; s < e->spreads + e->spread_count; s++)
        hash = hash_place(hash_place(hash, e, s->cell), e, s->slot);
    for (int at = e->uniform_steps; at < e->step_count; at++) {
        const elt_step *step = &e->steps[at];
        const elt_binding b = e->first_bindings[at];
        hash = hash_algorithm(hash_algorithm(elt_hash_word(hash, step->length), b.first), b.second);
        for (int k = 0; k < ELT_MAX_OUTPUTS; k++)
            hash = hash_value(hash, e, step->nodes[k], step->out[k]);
        for (int k = 0; k < ELT_MAX_INPUTS; k++)
            hash = hash_value(hash, e, e->graph.nodes[step->nodes[0]].arguments[k], step->in[k]);
    }
    return hash;
}

const elt_formula_variant *elt_stored_variants(const elt_expr *e, elt_notes *notes) {
    elt_lock();
    const char *table = elt_tables_in_use()->count ? elt_tables_in_use()->at[0].path : NULL;
    elt_unlock();
    return elt_load_stored(elt_formula_key(e), ELT_FORMULA_VARIANTS, table, notes);
}

bool elt_find_compiled(elt_expr *e) {
    for (const elt_step *step = e->steps; step < e->steps + e->step_count; step++)
        for (const uint16_t *place = step->in; place < step->in + ELT_MAX_INPUTS; place++)
            if (*place >= elt_tensor_place(e->outputs) && *place < elt_cell_place(e, 0))
                e->input_places[input_index(e, *place)] = *place;
    e->first_bindings = calloc(e->step_count, sizeof *e->first_bindings);
    if (e->first_bindings && elt_bind_steps(e, TYPICAL_BLOCK, e->first_bindings) == ELT_OK)
        e->compiled = elt_stored_variants(e, &(elt_notes){0});
    return e->first_bindings;
}

/* ---- Choosing ---- */

static bool give_same_bits(const elt_variant *a, const elt_variant *b) {
    return a == b || (a && b && a->plugin == b->plugin && a->def.op == b->def.op &&
                      (a->plugin || strcmp(a->def.algorithm, b->def.algorithm) == 0));
}

int elt_changed_step(const elt_expr *e, const elt_binding *bindings) {
    for (int at = e->uniform_steps; at < e->step_count; at++)
        if (!give_same_bits(bindings[at].first, e->first_bindings[at].first) ||
            !give_same_bits(bindings[at].second, e->first_bindings[at].second))
            return at;
    return -1;
}

const elt_formula_variant *elt_compiled_variant(const elt_expr *e, const elt_binding *bindings,
                                                size_t n) {
    const elt_formula_variant *v = e->compiled;
    while (v && v[1].name && v[1].from <= n)
        v++;
    return v && v->parts && elt_changed_step(e, bindings) < 0 ? v : NULL;
}

/* ---- Running ---- */

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

typedef struct {
    elt_part_call call;
    const elt_expr *e;
    char *const *places;
} part_call;

static elt_params params_of(const elt_part_call *call, int at) {
    const part_call *c = (const part_call *)call;
    elt_params_copy copy = {0};
    elt_step_params(c->e, at, c->places, &copy);
    return copy.named;
}

/* The elements before the first output's next cache line. */
static size_t head_of(const elt_expr *e, char *const *places, size_t n) {
    const size_t bytes = elt_dtype_entry(e->operands[0].dtype)->bytes;
    return n * bytes < ALIGN_FROM_BYTES
               ? 0
               : -(uintptr_t)places[elt_tensor_place(0)] % ELT_LINE_BYTES / bytes;
}

void elt_run_part(const elt_expr *e, const elt_part *part, char *const *places, size_t n,
                  bool prefetches, uint32_t streamed) {
    size_t at = head_of(e, places, n);
    char *inputs[ELT_EXPR_MAX_VARIABLES];
    for (int i = 0; i < e->tensors - e->outputs; i++)
        inputs[i] = places[e->input_places[i]];
    const part_call c = {{places + elt_tensor_place(0), inputs, places + elt_cell_place(e, 0),
                          prefetches, elt_aligned_outputs(e, places, at, streamed), params_of},
                         e,
                         places};
    if (at > 0)
        part->settling(&c.call, 0, at);
    for (size_t crowd = 0; at < n;) {
        const size_t stop = part->quick(&c.call, at, n);
        crowd = stop > at || !crowd ? part->unroll * *part->lanes : least(2 * crowd, LONGEST_CROWD);
        at = stop < n ? part->settling(&c.call, stop, least(stop + crowd, n)) : n;
    }
}
