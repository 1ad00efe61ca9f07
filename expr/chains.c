#include "expr/chains.h"

#include "runtime/base/settings.h"
#include "runtime/dispatch/dispatch.h"

#define X(chain) extern const elt_chain_def chain;
#include "variants/chains.inc"
#undef X

static const elt_chain_def *chain_for(elt_dtype dtype) {
    static const elt_chain_def *const all[] = {
#define X(chain) &chain,
#include "variants/chains.inc"
#undef X
        NULL};
    const elt_chain_def *widest = NULL;
    for (const elt_chain_def *const *c = all; *c; c++)
        if ((*c)->dtype == dtype && elt_isa_includes(elt_get_settings()->widest_isa, (*c)->isa) &&
            (!widest || (*c)->isa > widest->isa))
            widest = *c;
    return widest;
}

#define CODE(OP, ...) [ELT_OP_##OP] = ELT_LINK_##OP,
static const uint8_t codes[ELT_MAX_OPS] = {CODE(WHERE, ) ELT_UNARY_LINKS(CODE)
                                               ELT_BINARY_LINKS(CODE)};

/* ---- Choosing ---- */

static bool is_logic(elt_op op) { return elt_op_entry(op)->traits & ELT_TRAIT_BOOL_ONLY; }

/* Only logic works on masks. A plugin's variant is run, though it must give the same bits. */
static bool is_linkable(const elt_node *node, elt_tier tier) {
    elt_band band;
    return node->kind == NODE_CALL && !node->is_uniform && codes[node->op] &&
           (node->kernel_dtype != ELT_BOOL || is_logic(node->op)) &&
           elt_find_band(&elt_cpu, node->op, node->kernel_dtype, tier, 1, &band) == ELT_OK &&
           band.variant->plugin == 0;
}

/* Only chains of one dtype can pass masks to each other. Returns whether any was dropped. */
static bool drop_mismatches(const elt_graph *graph, const bool *live,
                            const elt_chain_def **chains) {
    bool dropped = false;
    for (int user = graph->end - 1; user > 0; user--) {
        for (int i = 0; i < ELT_MAX_INPUTS && live[user]; i++) {
            const int used = graph->nodes[user].arguments[i];
            if (graph->nodes[used].dtype == ELT_BOOL && chains[used] != chains[user]) {
                chains[used] = chains[user] = NULL;
                dropped = true;
            }
        }
    }
    return dropped;
}

void elt_choose_chains(const elt_graph *graph, const bool *live, elt_tier tier,
                       const elt_chain_def **chains) {
    for (int i = 1; i < graph->end; i++) {
        const elt_node *node = &graph->nodes[i];
        if (live[i] && is_linkable(node, tier))
            chains[i] = node->kernel_dtype == ELT_BOOL ? chains[node->arguments[0]]
                                                       : chain_for(node->kernel_dtype);
    }
    for (int i = 0; i < graph->result_count; i++)
        if (graph->nodes[graph->results[i]].dtype == ELT_BOOL)
            chains[graph->results[i]] = NULL;
    while (drop_mismatches(graph, live, chains)) {
    }
}

/* ---- Writing ---- */

/* Which input goes through the accumulator. */
static int leading_input(const elt_graph *graph, const elt_node *node, int held) {
    for (int i = 0; i < ELT_MAX_INPUTS; i++)
        if (held && node->arguments[i] == held)
            return i;
    return graph->nodes[node->arguments[0]].is_uniform;
}

elt_link *elt_write_links(const elt_graph *graph, const elt_node *node, const uint16_t *places,
                          int held, elt_link *to) {
    const int lead = leading_input(graph, node, held), other = lead == 0;
    if (node->arguments[lead] != held)
        *to++ = (elt_link){ELT_LINK_LOAD, {places[lead]}};
    *to = (elt_link){codes[node->op] + lead * (node->op == ELT_OP_WHERE ? 1 : ELT_LINK_SWAPPED),
                     {places[other], places[lead == 2 ? 1 : 2]}};
    const int operand = node->arguments[other];
    if (node->op == ELT_OP_MULTIPLY && operand == node->arguments[lead]) /* spares the loads */
        to->code = ELT_LINK_SQUARE;
    if (operand && node->op != ELT_OP_WHERE && graph->nodes[operand].is_uniform)
        to->code += ELT_LINK_SCALAR;
    return to + 1;
}

/* ---- Joining ---- */

static bool is_op(elt_link link, int code) { return link.code >= code && link.code < code + 4; }

/* For a link that adds to the product in the accumulator: the first code of MULTIPLY_OP, or 0. */
static int sum_code(elt_link link) {
    if (!is_op(link, ELT_LINK_SUBTRACT))
        return is_op(link, ELT_LINK_ADD) ? ELT_LINK_MULTIPLY_ADD : 0;
    return (link.code - ELT_LINK_SUBTRACT) & ELT_LINK_SWAPPED ? ELT_LINK_MULTIPLY_SUBTRACT
                                                              : ELT_LINK_MULTIPLY_SUBTRACT_SWAPPED;
}

static int scalar_bit(elt_link link) { return (link.code - ELT_LINK_ADD) & ELT_LINK_SCALAR; }

/* Store t, load x, multiply by y, add t. */
static bool is_side_product(const elt_link *l) {
    return l[0].code == ELT_LINK_STORE && l[1].code == ELT_LINK_LOAD &&
           l[1].operands[0] != l[0].operands[0] &&
           (l[2].code == ELT_LINK_SQUARE || is_op(l[2], ELT_LINK_MULTIPLY)) && sum_code(l[3]) &&
           l[3].operands[0] == l[0].operands[0];
}

elt_link *elt_join_links(elt_link *first, const elt_link *end, const bool *is_brief) {
    enum { TO_PRODUCT = ELT_LINK_ADD_PRODUCT - ELT_LINK_MULTIPLY_ADD };
    elt_link *to = first;
    for (const elt_link *l = first; l < end; to++) {
        if (is_brief[l - first] && is_side_product(l)) {
            const bool squares = l[2].code == ELT_LINK_SQUARE;
            *to = (elt_link){sum_code(l[3]) + TO_PRODUCT + (squares ? 0 : scalar_bit(l[2])),
                             {l[1].operands[0], l[squares ? 1 : 2].operands[0]}};
            l += 4;
        } else if (is_op(l[0], ELT_LINK_MULTIPLY) && sum_code(l[1])) {
            *to = (elt_link){sum_code(l[1]) + scalar_bit(l[0]) +
                                 scalar_bit(l[1]) * ELT_LINK_FIRST_SCALAR,
                             {l[1].operands[0], l[0].operands[0]}};
            l += 2;
        } else {
            *to = *l++;
        }
    }
    return to;
}
