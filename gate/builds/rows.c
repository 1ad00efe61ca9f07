#include "gate/builds/rows.h"

#include <stdlib.h>
#include <string.h>

#include "gate/builds/crash.h"
#include "gate/builds/formulas.h"
#include "runtime/registry/rules.h"
#include "support/list.h"

enum { ANY_SIZE = 0 };

typedef struct {
    const library *libs;
    comparison *findings;
    row_list list;

    /* The cell in hand. */
    const char *op, *dtype;
    cell ours, theirs[2];
    size_t first_row;
} row_finder;

static bool is_same(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

static const char *variant_at(const row_finder *s, int side, size_t index) {
    const char *name;
    const cell c = s->theirs[side];
    return s->libs[side].variant_name(c.op, c.dtype, index, &name) == ELT_OK ? name : NULL;
}

static bool has_variant(const row_finder *s, int side, const char *name) {
    const char *other;
    for (size_t i = 0; (other = variant_at(s, side, i)); i++)
        if (is_same(other, name))
            return true;
    return false;
}

static const char *winner(const row_finder *s, int side, elt_tier tier, size_t n) {
    elt_call call;
    const library *lib = &s->libs[side];
    return library_aim(lib, s->ours, tier, NULL, &call) ? library_explain(lib, call, n).variant
                                                        : NULL;
}

void row_list_add(row_list *list, build_row row) {
    list->rows = make_room(list->rows, list->count, sizeof row);
    list->rows[list->count++] = row;
}

static void add_row(row_finder *s, build_row row) {
    row.cell = s->ours;
    row_list_add(&s->list, row);
}

static char *dispatched_name(const row_finder *s, elt_tier tier, size_t n) {
    const bool usual = tier == ELT_TIER_ACCURATE;
    return format_text("%s %s n=%zu%s%s", s->op, s->dtype, n, usual ? "" : " ",
                       usual ? "" : elt_tier_name(tier));
}

static bool has_row(const row_finder *s, const char *base, const char *head, size_t n) {
    for (size_t i = s->first_row; i < s->list.count; i++) {
        const build_row *row = &s->list.rows[i];
        if ((n == ANY_SIZE || row->n == n) && is_same(row->was, base) &&
            is_same(row->variant, head))
            return true;
    }
    return false;
}

static void add_dispatched(row_finder *s, elt_tier tier, size_t n, const char *base,
                           const char *head) {
    add_row(s, (build_row){.tier = tier,
                           .variant = head,
                           .was = base,
                           .used = true,
                           .n = n,
                           .name = dispatched_name(s, tier, n)});
}

static void note_new_winner(row_finder *s, elt_tier tier, size_t n, const char *base,
                            const char *head) {
    comparison_add(s->findings, OUTCOME_WINNER_CHANGED, dispatched_name(s, tier, n),
                   format_text("%s, was %s%s", head, base,
                               n > LARGEST_TIMED_SIZE ? "; too long an array to time" : ""));
}

/* A later tier gets a row only where it has winners of its own. */
static void add_standard_size(row_finder *s, elt_tier tier, size_t n) {
    const char *base = winner(s, BASE, tier, n), *head = winner(s, HEAD, tier, n);
    if (!base || !head || has_row(s, base, head, n))
        return;
    add_dispatched(s, tier, n, base, head);
    if (!is_same(base, head))
        note_new_winner(s, tier, n, base, head);
}

/* Elsewhere, only a change of winner gets a row, at the first size that shows it. */
static void add_other_sizes(row_finder *s, elt_tier tier) {
    const char *last_base = NULL, *last_head = NULL;
    for (size_t n = 1; n <= UINT32_MAX; n *= 2) {
        const char *base = winner(s, BASE, tier, n), *head = winner(s, HEAD, tier, n);
        if (!base || !head || is_same(base, head) || has_row(s, base, head, ANY_SIZE) ||
            (is_same(base, last_base) && is_same(head, last_head)))
            continue;
        last_base = base, last_head = head;
        if (tier != ELT_TIER_ACCURATE && is_same(base, winner(s, BASE, ELT_TIER_ACCURATE, n)) &&
            is_same(head, winner(s, HEAD, ELT_TIER_ACCURATE, n)))
            continue;
        note_new_winner(s, tier, n, base, head);
        if (n <= LARGEST_TIMED_SIZE)
            add_dispatched(s, tier, n, base, head);
    }
}

/* In the strictest tier that it serves on both sides. */
static void add_pinned(row_finder *s, const char *variant) {
    for (elt_tier tier = ELT_TIER_ACCURATE; tier <= ELT_TIER_FAST; tier++) {
        elt_call call;
        if (library_aim(&s->libs[BASE], s->ours, tier, variant, &call) &&
            library_aim(&s->libs[HEAD], s->ours, tier, variant, &call)) {
            add_row(s, (build_row){.tier = tier,
                                   .pin = variant,
                                   .variant = variant,
                                   .n = IN_CACHE_SIZE,
                                   .name = format_text("%s %s %s", s->op, s->dtype, variant)});
            return;
        }
    }
}

static void mark_used(row_finder *s) {
    for (elt_tier tier = 0; (int)tier < ELT_TIER_COUNT; tier++) {
        elt_call call;
        if (!library_aim(&s->libs[HEAD], s->ours, tier, NULL, &call))
            continue;
        for (size_t n = 1; n <= UINT32_MAX; n += 1 + n / 4) {
            const char *variant = library_explain(&s->libs[HEAD], call, n).variant;
            for (size_t i = s->first_row; i < s->list.count; i++)
                s->list.rows[i].used |= is_same(variant, s->list.rows[i].variant);
        }
    }
}

static outcome only_on(int side) { return side == BASE ? OUTCOME_REMOVED : OUTCOME_ADDED; }

static void add_variants(row_finder *s) {
    for (int side = BASE; side <= HEAD; side++) {
        const char *variant;
        for (size_t i = 0; (variant = variant_at(s, side, i)); i++) {
            if (!has_variant(s, !side, variant))
                comparison_add(s->findings, only_on(side),
                               format_text("%s %s %s", s->op, s->dtype, variant), NULL);
            else if (side == HEAD && !has_row(s, variant, variant, IN_CACHE_SIZE))
                add_pinned(s, variant);
        }
    }
    mark_used(s);
}

/* Values cannot slow an exact op down, and layouts cost the same in every op, so abs stands for
 * all. */
static void add_awkward_inputs(row_finder *s) {
    const elt_dtype_def *dtype = elt_dtype_info(s->ours.dtype);
    const bool feels_values =
        elt_is_float(dtype) && elt_max_ulp(s->ours.op, ELT_C128, ELT_TIER_ACCURATE) > 0.5;
    const bool shows_layouts =
        s->ours.op == ELT_OP_ABS && elt_is_native(dtype) && dtype->kind == ELT_KIND_REAL;
    for (input_case c = USUAL_INPUTS + 1; c < INPUT_CASES; c++) {
        const size_t n = is_layout(c) ? LAYOUT_ELEMENTS : IN_CACHE_SIZE;
        const char *head = winner(s, HEAD, ELT_TIER_ACCURATE, n);
        if ((is_layout(c) ? shows_layouts : feels_values) && head &&
            winner(s, BASE, ELT_TIER_ACCURATE, n))
            add_row(s, (build_row){
                           .variant = head,
                           .used = true,
                           .inputs = c,
                           .n = n,
                           .name = format_text("%s %s %s", s->op, s->dtype, input_case_name(c))});
    }
}

static void add_shared_cell(row_finder *s) {
    if (!s->ours.op || !s->ours.dtype) {
        comparison_add(s->findings, OUTCOME_SKIPPED, format_text("%s %s", s->op, s->dtype),
                       format_text("this command does not know it; use HEAD's"));
        return;
    }
    s->first_row = s->list.count;
    add_standard_size(s, ELT_TIER_ACCURATE, SMALL_SIZE);
    for (elt_tier tier = 0; (int)tier < ELT_TIER_COUNT; tier++) {
        add_standard_size(s, tier, IN_CACHE_SIZE);
        add_other_sizes(s, tier);
    }
    add_variants(s);
    add_awkward_inputs(s);
}

bool is_chosen(const selection *chosen, cell c) {
    return (!chosen->some_ops || chosen->ops[c.op]) &&
           (!chosen->some_dtypes || chosen->dtypes[c.dtype]);
}

/* A cell that both sides have is taken up when HEAD's turn comes. */
static void add_cell(row_finder *s, int side, const selection *chosen) {
    s->ours = (cell){elt_op_named(s->op), elt_dtype_named(s->dtype)};
    if (!is_chosen(chosen, s->ours) ||
        !library_find(&s->libs[side], s->op, s->dtype, &s->theirs[side]))
        return;
    crash_context("listing %s %s", s->op, s->dtype);
    if (!library_find(&s->libs[!side], s->op, s->dtype, &s->theirs[!side]))
        comparison_add(s->findings, only_on(side), format_text("%s %s", s->op, s->dtype), NULL);
    else if (side == HEAD)
        add_shared_cell(s);
}

/* Formulas come first, as later rows leave ops pinned. */
row_list find_rows(const library libs[2], const selection *chosen, comparison *c) {
    row_finder s = {.libs = libs, .findings = c};
    add_formula_rows(libs, chosen, &s.list);
    for (int side = BASE; side <= HEAD; side++)
        for (elt_dtype dtype = 1; libs[side].dtype_name(dtype, &s.dtype) == ELT_OK; dtype++)
            for (elt_op op = 1; libs[side].op_name(op, &s.op) == ELT_OK; op++)
                add_cell(&s, side, chosen);
    return s.list;
}

void row_list_free(row_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->rows[i].name);
    free(list->rows);
    *list = (row_list){0};
}

void row_give_up(const build_row *row, const library *lib) {
    _Exit(cli_error("%s cannot run %s: %s", lib->path, row->name, lib->last_error()));
}

elt_call row_aim(const build_row *row, const library *lib) {
    elt_call call;
    crash_context("%s ran %s", lib->path, row->name);
    if (!library_aim(lib, row->cell, row->tier, row->pin, &call))
        row_give_up(row, lib);
    return call;
}

void row_apply(const build_row *row, const library *lib, const elt_call *call) {
    if (lib->apply(call) != ELT_OK)
        row_give_up(row, lib);
}
