/* Puts a graph's nodes in the order of running. Each comes right after the last of its inputs, so
 * that few values wait in memory, and cheap ops follow each other in long chains. */
#include <stdlib.h>

#include "expr/chains.h"
#include "expr/program.h"

typedef struct {
    int depth;   /* of its inputs' tree, in which a kernel outweighs any number of links */
    int partner; /* the cos of a sin's argument, or the reverse */
    int caller;  /* the node that waits for it */
    bool is_done;
} note;

typedef struct {
    elt_expr *e;
    const elt_node *nodes;
    bool *live;
    const elt_chain_def **chains;
    note *notes;
} orderer;

static void mark_live(orderer *o) {
    const elt_graph *graph = &o->e->graph;
    for (int i = 0; i < graph->result_count; i++)
        o->live[graph->results[i]] = true;
    for (int i = graph->end - 1; i > 0; i--)
        for (int k = 0; k < ELT_MAX_ARGUMENTS && o->live[i]; k++)
            o->live[o->nodes[i].arguments[k]] = true;
}

static void find_partner(orderer *o, int sine) {
    const int angle = o->nodes[sine].arguments[0];
    for (int i = angle + 1; i < o->e->graph.end; i++) {
        if (o->live[i] && o->nodes[i].op == ELT_OP_COS && o->nodes[i].arguments[0] == angle &&
            o->nodes[i].dtype == o->nodes[sine].dtype) {
            o->notes[sine].partner = i;
            o->notes[i].partner = sine;
        }
    }
}

static void take_notes(orderer *o) {
    for (int i = 1; i < o->e->graph.end; i++) {
        const elt_node *node = &o->nodes[i];
        if (!o->live[i] || node->is_uniform || node->kind == NODE_INPUT)
            continue;
        int deepest = 0;
        for (int k = 0; k < ELT_MAX_INPUTS; k++)
            if (o->notes[node->arguments[k]].depth > deepest)
                deepest = o->notes[node->arguments[k]].depth;
        o->notes[i].depth = deepest + (o->chains[i] ? 1 : ELT_EXPR_MAX_TERMS);
        if (node->op == ELT_OP_SIN && (node->dtype == ELT_F32 || node->dtype == ELT_F64))
            find_partner(o, i);
    }
}

static elt_step step_for(const orderer *o, int index) {
    const elt_node *node = &o->nodes[index];
    const int partner = o->notes[index].partner;
    if (node->kind == NODE_NUMBER || node->kind == NODE_INTEGERS)
        return (elt_step){STEP_EXACT, .nodes = {index}};
    if (node->kind != NODE_CALL) /* a uniform input is copied to its cell */
        return (elt_step){node->kind == NODE_SPREAD ? STEP_SPREAD : STEP_CAST, .nodes = {index}};
    if (partner && node->op == ELT_OP_SIN)
        return (elt_step){STEP_SIN_AND_COS, .nodes = {index, partner}};
    if (partner)
        return (elt_step){STEP_SIN_AND_COS, .nodes = {partner, index}};
    const bool has_second = index + 1 < o->e->graph.end && node[1].kind == NODE_SECOND;
    return (elt_step){o->chains[index] ? STEP_LINKED : STEP_KERNEL,
                      .nodes = {index, has_second ? index + 1 : 0}, .chain = o->chains[index]};
}

static void add_step(orderer *o, int index) {
    const elt_node *node = &o->nodes[index];
    const bool needs_step =
        node->kind == NODE_INPUT ? node->is_uniform : node->kind != NODE_CONSTANT;
    if (needs_step && !o->notes[index].is_done) {
        const elt_step step = o->e->steps[o->e->step_count++] = step_for(o, index);
        o->notes[step.nodes[0]].is_done = o->notes[step.nodes[1]].is_done = true;
    }
    o->notes[index].is_done = true;
}

/* The deepest goes first, so that the last one is cheap and ends in the accumulator. */
static int next_input(const orderer *o, int index) {
    int next = 0;
    for (int k = 0; k < ELT_MAX_INPUTS; k++) {
        const int input = o->nodes[index].arguments[k];
        if (!o->notes[input].is_done && (!next || o->notes[input].depth > o->notes[next].depth))
            next = input;
    }
    return next;
}

/* Depth first, but without recursion: a sum may have a thousand terms. */
static void add_steps_for(orderer *o, int result) {
    o->notes[result].caller = 0;
    for (int index = result; index;) {
        const int input = next_input(o, index);
        if (input)
            o->notes[input].caller = index;
        else
            add_step(o, index);
        index = input ? input : o->notes[index].caller;
    }
}

bool elt_order_steps(elt_expr *e) {
    const int count = e->graph.end;
    orderer o = {e, e->graph.nodes, calloc(count, sizeof *o.live),
                 calloc(count, sizeof(const elt_chain_def *)), calloc(count, sizeof *o.notes)};
    e->steps = malloc(count * sizeof *e->steps);
    const bool has_memory = o.live && o.chains && o.notes && e->steps;
    if (has_memory) {
        mark_live(&o);
        elt_choose_chains(&e->graph, o.live, e->tier, o.chains);
        take_notes(&o);
        for (int i = 0; i < count; i++)
            if (o.live[i] && o.nodes[i].is_uniform)
                add_step(&o, i);
        e->uniform_steps = e->step_count;
        for (int i = 0; i < e->outputs; i++)
            add_steps_for(&o, e->graph.results[i]);
    }
    free(o.live);
    free(o.chains);
    free(o.notes);
    return has_memory;
}
