/* Gives each value of the ordered steps its place, and joins linked steps into chains. */
#include <stdlib.h>
#include <string.h>

#include "expr/chains.h"
#include "expr/program.h"
#include "runtime/registry/registry.h"

enum { KERNEL_WORK = 8 }; /* a transcendental op, in copies of its output */

typedef struct {
    int reads; /* that are still to come */
    uint16_t place, spread;
} home;

typedef struct {
    elt_expr *e;
    home *homes;
    uint16_t *free_slots; /* the latest to be freed, and so the likeliest in cache, is last */
    int free_count;
    elt_link *next_link;
    bool *is_brief; /* for each link; see elt_join_links */
} placer;

static const elt_node *node_of(const placer *p, int index) { return &p->e->graph.nodes[index]; }

/* A mask is as wide as its chain's numbers. */
static size_t bytes_of(const placer *p, const elt_step *step, int index) {
    return elt_dtype_entry(step->chain ? step->chain->dtype : node_of(p, index)->dtype)->bytes;
}

/* ---- Fixed places ---- */

static int cells_of(const elt_node *node) {
    return node->dtype == ELT_NUMBER ? (int)((sizeof(elt_number) - 1) / sizeof(elt_c128)) + 1 : 1;
}

static void give_cell(placer *p, int index) {
    elt_expr *e = p->e;
    if (!index || !node_of(p, index)->is_uniform || p->homes[index].place)
        return;
    if (node_of(p, index)->kind == NODE_CONSTANT)
        elt_copy_constant(&e->graph, node_of(p, index), &e->cells[e->cell_count]);
    p->homes[index].place = elt_cell_place(e, e->cell_count);
    e->cell_count += cells_of(node_of(p, index));
}

static void note_step(placer *p, int at) {
    elt_expr *e = p->e;
    const elt_step *step = &e->steps[at];
    for (int k = 0; k < ELT_MAX_ARGUMENTS; k++) {
        const int index = node_of(p, step->nodes[0])->arguments[k];
        const elt_node *input = node_of(p, index);
        p->homes[index].reads++;
        give_cell(p, index);
        if (input->kind == NODE_INPUT && !input->is_uniform) {
            p->homes[index].place = elt_tensor_place(e->outputs + input->variable);
            e->operands[e->outputs + input->variable].step = at;
        }
    }
    e->kernel_steps +=
        at >= e->uniform_steps && (step->kind == STEP_KERNEL || step->kind == STEP_SIN_AND_COS);
    for (int k = 0; k < ELT_MAX_OUTPUTS && step->nodes[k]; k++) {
        const size_t bytes = bytes_of(p, step, step->nodes[k]);
        give_cell(p, step->nodes[k]);
        if (at >= e->uniform_steps) {
            e->widest = bytes > e->widest ? bytes : e->widest;
            e->work +=
                bytes * (step->kind == STEP_LINKED || step->kind == STEP_CAST ? 1 : KERNEL_WORK);
        }
    }
}

/* ---- Slots ---- */

static uint16_t new_slot(placer *p) { return elt_slot_place(p->e, p->e->slot_count++); }

static bool takes_cell(const placer *p, const elt_step *step) {
    const elt_node *node = node_of(p, step->nodes[0]);
    return node->is_uniform || step->kind == STEP_SPREAD ||
           (step->kind == STEP_LINKED && node->op != ELT_OP_WHERE);
}

static uint16_t input_place(placer *p, const elt_step *step, int k) {
    const int index = node_of(p, step->nodes[0])->arguments[k];
    const elt_node *input = node_of(p, index);
    home *h = &p->homes[index];
    if (!index || !input->is_uniform || k >= ELT_MAX_INPUTS || takes_cell(p, step))
        return h->place;
    if (!h->spread) {
        const uint32_t bytes = elt_dtype_entry(input->dtype)->bytes;
        h->spread = new_slot(p);
        p->e->spreads[p->e->spread_count++] = (elt_spread){h->place, h->spread, bytes};
        p->e->widest = bytes > p->e->widest ? bytes : p->e->widest;
    }
    return h->spread;
}

static void free_if_unread(placer *p, int index) {
    if (p->homes[index].reads == 0 && p->homes[index].place >= elt_slot_place(p->e, 0))
        p->free_slots[p->free_count++] = p->homes[index].place;
}

static void finish_reading(placer *p, const elt_node *node) {
    for (int k = 0; k < ELT_MAX_ARGUMENTS; k++) {
        p->homes[node->arguments[k]].reads--;
        free_if_unread(p, node->arguments[k]);
    }
}

static bool may_overwrite_inputs(const placer *p, const elt_step *step) {
    const elt_node *node = node_of(p, step->nodes[0]);
    bool may = step->kind == STEP_KERNEL || step->kind == STEP_LINKED;
    for (int k = 0; k < ELT_MAX_INPUTS && node->arguments[k]; k++)
        for (int out = 0; out < ELT_MAX_OUTPUTS && step->nodes[out]; out++)
            may &= bytes_of(p, step, node->arguments[k]) == bytes_of(p, step, step->nodes[out]);
    return may;
}

/* ---- Steps ---- */

static bool continues_chain(const elt_expr *e, int at) {
    return at > 0 && at < e->step_count && e->steps[at].chain &&
           e->steps[at].chain == e->steps[at - 1].chain;
}

static bool stays_in_accumulator(const placer *p, int at) {
    const int index = p->e->steps[at].nodes[0];
    if (!continues_chain(p->e, at + 1) || p->homes[index].reads != 1)
        return false;
    const int *next = node_of(p, p->e->steps[at + 1].nodes[0])->arguments;
    return next[0] == index || next[1] == index || next[2] == index;
}

static void place_outputs(placer *p, int at) {
    elt_expr *e = p->e;
    elt_step *step = &e->steps[at];
    for (int k = 0; k < ELT_MAX_OUTPUTS && step->nodes[k]; k++) {
        home *h = &p->homes[step->nodes[k]];
        if (!h->place && !stays_in_accumulator(p, at))
            h->place = p->free_count ? p->free_slots[--p->free_count] : new_slot(p);
        step->out[k] = h->place;
        if (h->place && h->place < elt_tensor_place(e->outputs))
            e->operands[h->place - elt_tensor_place(0)].step = at - !may_overwrite_inputs(p, step);
    }
}

static void place_step(placer *p, int at) {
    elt_step *step = &p->e->steps[at];
    const elt_node *node = node_of(p, step->nodes[0]);
    for (int k = 0; k < ELT_MAX_ARGUMENTS; k++)
        step->in[k] = input_place(p, step, k);
    if (node->kind == NODE_INPUT)
        step->in[0] = elt_tensor_place(p->e->outputs + node->variable);
    const bool in_place = may_overwrite_inputs(p, step);
    if (in_place)
        finish_reading(p, node);
    place_outputs(p, at);
    if (!in_place)
        finish_reading(p, node);
    for (int k = 0; k < ELT_MAX_OUTPUTS; k++)
        free_if_unread(p, step->nodes[k]);
}

static void link_step(placer *p, int at, int head) {
    elt_expr *e = p->e;
    const elt_step *step = &e->steps[at];
    p->next_link = elt_write_links(&e->graph, node_of(p, step->nodes[0]), step->in,
                                   head == at ? 0 : step[-1].nodes[0], p->next_link);
    if (step->out[0]) {
        p->is_brief[p->next_link - e->links] =
            p->homes[step->nodes[0]].reads == 1 && step->out[0] >= elt_slot_place(e, 0);
        *p->next_link++ = (elt_link){ELT_LINK_STORE, {step->out[0]}};
    }
    if (continues_chain(e, at + 1))
        return;
    *p->next_link++ = (elt_link){ELT_LINK_END, {0}};
    const int first = e->steps[head].first_link;
    const size_t count = (size_t)(p->next_link - e->links - first);
    p->next_link = elt_join_links(e->links + first, p->next_link, p->is_brief + first);
    memset(p->is_brief + first, false, count);
    e->is_one_chain = head == e->uniform_steps && at + 1 == e->step_count;
}

static void place_all(placer *p) {
    elt_expr *e = p->e;
    for (int i = 0; i < e->outputs; i++)
        p->homes[e->graph.results[i]].place = elt_tensor_place(i);
    for (int at = 0; at < e->step_count; at++)
        note_step(p, at);
    for (int i = 0; i < e->outputs; i++)
        e->read_outputs |= (uint32_t)(p->homes[e->graph.results[i]].reads > 0) << i;
    for (int at = 0, head = 0; at < e->step_count; at++) {
        place_step(p, at);
        head = continues_chain(e, at) ? head : at;
        e->steps[head].length++;
        e->steps[at].first_link = (int)(p->next_link - e->links);
        if (e->steps[at].chain)
            link_step(p, at, head);
    }
}

bool elt_place_steps(elt_expr *e) {
    enum { MOST_LINKS_OF_STEP = 4 };
    const size_t count = e->graph.end;
    const size_t links = count * MOST_LINKS_OF_STEP;
    e->links = malloc(links * sizeof *e->links);
    e->spreads = malloc(count * sizeof *e->spreads);
    size_t cells = 1;
    for (size_t i = 1; i < count; i++)
        cells += cells_of(&e->graph.nodes[i]);
    e->cells = calloc(cells, sizeof *e->cells);
    placer p = {e, calloc(count, sizeof *p.homes), malloc(count * sizeof *p.free_slots),
                .next_link = e->links, calloc(links, sizeof *p.is_brief)};
    const bool has_memory =
        e->links && e->spreads && e->cells && p.homes && p.free_slots && p.is_brief;
    if (has_memory)
        place_all(&p);
    free(p.is_brief);
    free(p.homes);
    free(p.free_slots);
    return has_memory;
}
