#include "tuner/report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/html.h"
#include "support/json.h"
#include "support/list.h"
#include "support/memory.h"
#include "tuner/report/card.h"
#include "tuner/store/measurements.h"

enum { MAX_OVERVIEW_SIDE = 256 }; /* its rows or columns: it grows with their product */

typedef struct {
    FILE *page;
    card *cards;
    size_t count;
} report;

static json_t *cells_by_label(const json_t *measurements) {
    json_t *cells = json_object(), *item;
    size_t i;
    json_array_foreach(json_object_get(measurements, "cells"), i, item) {
        json_object_set(cells, json_text_at(item, "label"), item);
    }
    return cells;
}

static void find_measurements(card *c, const elt_table *table, const json_t *cells,
                              const json_t *rows) {
    const elt_table_entry *e = c->entry;
    char *label = format_text("%s/%s/%s/%s", e->op, e->dtype, e->device, e->tier);
    char *ceiling = format_text("ceiling/%s", e->device);
    const json_t *found = json_object_get(cells, label);
    c->had_other_code = found && !measurements_led_to(found, table, e);
    c->cell = c->had_other_code ? NULL : found;
    c->rows = c->had_other_code ? NULL : json_object_get(rows, label);
    c->served = served_bands_of(table, e, c->cell);
    c->ceiling_rows = json_object_get(rows, ceiling);
    free(label);
    free(ceiling);
}

static bool is_selected(const elt_table_entry *e, const selection *wanted) {
    return (!wanted->some_ops || wanted->ops[elt_op_named(e->op)]) &&
           (!wanted->some_dtypes || wanted->dtypes[elt_dtype_named(e->dtype)]);
}

/* Dtypes go in the registry's order, and those that it lacks first. */
static int compare_groups(const elt_table_entry *a, const elt_table_entry *b) {
    int order = strcasecmp(a->device, b->device);
    order = order ? order : strcasecmp(a->tier, b->tier);
    order = order ? order : elt_dtype_named(a->dtype) - elt_dtype_named(b->dtype);
    return order ? order : strcasecmp(a->dtype, b->dtype);
}

static int compare_entries(const elt_table_entry *a, const elt_table_entry *b) {
    const int order = compare_groups(a, b);
    return order ? order : strcasecmp(a->op, b->op);
}

static int compare_cards(const void *left, const void *right) {
    const card *a = left, *b = right;
    const int order = compare_entries(a->entry, b->entry);
    return order ? order : (a->layer > b->layer) - (a->layer < b->layer);
}

/* Sorts the cards, and drops those that an earlier table hides. */
static void settle_cards(report *r) {
    qsort(r->cards, r->count, sizeof *r->cards, compare_cards);
    size_t kept = 0;
    FOR_EACH (const card, c, r->cards, r->count)
        if (kept == 0 || c->layer == r->cards[kept - 1].layer ||
            compare_entries(c->entry, r->cards[kept - 1].entry) != 0)
            r->cards[kept++] = *c;
    r->count = kept;
}

static size_t group_end(const report *r, size_t first) {
    size_t end = first + 1;
    while (end < r->count && compare_groups(r->cards[first].entry, r->cards[end].entry) == 0)
        end++;
    return end;
}

static void write_group_name(FILE *page, const elt_table_entry *e) {
    put_xml(page, e->dtype);
    if (strcasecmp(e->tier, "accurate") != 0)
        html(page, ", %s tier", e->tier);
    if (strcasecmp(e->device, "cpu") != 0)
        html(page, " on %s", e->device);
}

static void write_gain(const report *r) {
    size_t known = 0, kept_default = 0;
    double log_sum = 0, best = 0;
    const elt_table_entry *best_at = NULL;
    FOR_EACH (const card, c, r->cards, r->count) {
        const headline h = card_headline(c);
        kept_default += c->served.keeps_default && !c->served.fault;
        known += h.gain > 0;
        log_sum += h.gain > 0 ? log(h.gain) : 0;
        if (h.best_gain > best && !c->served.keeps_default) {
            best = h.best_gain;
            best_at = c->entry;
        }
    }
    fputs("<p class=lead>", r->page);
    if (best_at) {
        fprintf(r->page,
                "Tuning gained %.2f&times; over the defaults, in the geometric mean of all "
                "lengths, and up to %.2f&times;",
                exp(log_sum / (double)known), best);
        html(r->page, " on %s %s. ", best_at->op, best_at->dtype);
    }
    fprintf(r->page, "Nothing beat the default in %zu of %zu entries.", kept_default, r->count);
    if (known < r->count)
        fprintf(r->page, " For %zu, the gain is not known.", r->count - known);
    fputs("</p>\n", r->page);
}

static void write_machine(const report *r, const elt_table *table, const json_t *context) {
    const elt_fingerprint *f = &table->fingerprint;
    const json_t *parts = json_object_get(table->json, "machine");
    html(r->page, "<p>%s, %s, %s.", f->cpu, f->arch, f->isa);
    if (parts)
        fprintf(r->page, " Cores: %g. Kinds of core: %g. NUMA nodes: %g. Last cache: %g MiB.",
                json_number_at(parts, "cores"), json_number_at(parts, "core_kinds"),
                json_number_at(parts, "numa_nodes"),
                json_number_at(parts, "cache_bytes") * 0x1p-20);
    const curve copy = curve_of(r->cards->ceiling_rows, "memcpy");
    if (copy.count > 0)
        fprintf(r->page, " memcpy: up to %.0f GB/s, and %.1f GB/s on the largest arrays.",
                curve_peak(&copy), copy.points[copy.count - 1].speed);
    if (context)
        html(r->page, " Measured by elemtune %s, last at %s.",
             json_text_at(context, "elemtune_version"), json_text_at(context, "date"));
    fputs(
        "</p>\n<p>Speeds are for one thread, and count bytes read and written. The dashed line is "
        "memcpy. The strip under a chart shows the chosen bands and their threads, which a call "
        "uses only if its program allows them. Errors are the "
        "largest in the tuner's sample.</p>\n",
        r->page);
}

static void write_headline(const report *r, size_t index) {
    const headline h = card_headline(&r->cards[index]);
    fprintf(r->page, "<td><a href=#e%zu>", index);
    const served_bands *served = &r->cards[index].served;
    if (served->fault || served->keeps_default)
        fputs(served->fault ? "passed over" : "default", r->page);
    else
        fprintf(r->page, h.gain > 0 ? "%.2f&times;" : "tuned", h.gain);
    if (h.ns > 0)
        fprintf(r->page, " <small>%.3f</small>", h.ns);
    fputs("</a>", r->page);
}

static void write_overview_row(const report *r, const char *op) {
    html(r->page, "\n<tr><td>%s", op);
    for (size_t first = 0, end; first < r->count; first = end) {
        size_t at = first;
        for (end = group_end(r, first); at < end && strcmp(r->cards[at].entry->op, op) != 0;)
            at++;
        if (at < end)
            write_headline(r, at);
        else
            fputs("<td>", r->page);
    }
}

/* In the order of the alphabet; NULL after the last. */
static const char *next_op(const report *r, const char *after) {
    const char *next = NULL;
    FOR_EACH (const card, c, r->cards, r->count)
        if (strcmp(c->entry->op, after) > 0 && (!next || strcmp(c->entry->op, next) < 0))
            next = c->entry->op;
    return next;
}

static bool overview_fits(const report *r) {
    size_t rows = 0, columns = 0;
    for (const char *op = next_op(r, ""); op && rows <= MAX_OVERVIEW_SIDE; op = next_op(r, op))
        rows++;
    for (size_t first = 0; first < r->count; first = group_end(r, first))
        columns++;
    return rows <= MAX_OVERVIEW_SIDE && columns <= MAX_OVERVIEW_SIDE;
}

static void write_overview(const report *r) {
    if (!overview_fits(r)) {
        fprintf(r->page,
                "<p>The overview is left out, as it would have over %d rows or columns.</p>\n",
                MAX_OVERVIEW_SIDE);
        return;
    }
    fputs("<h2>Gain over the default <small>and ns per element in cache</small></h2>\n"
          "<div class=card><table><tr><th>op",
          r->page);
    for (size_t first = 0; first < r->count; first = group_end(r, first)) {
        fputs("<th>", r->page);
        write_group_name(r->page, r->cards[first].entry);
    }
    for (const char *op = next_op(r, ""); op; op = next_op(r, op))
        write_overview_row(r, op);
    fputs("\n</table></div>\n", r->page);
}

static void write_groups(const report *r) {
    for (size_t i = 0; i < r->count;) {
        fputs("<h2>", r->page);
        write_group_name(r->page, r->cards[i].entry);
        fputs("</h2>\n<div class=cards>\n", r->page);
        for (const size_t end = group_end(r, i); i < end; i++)
            card_write(r->page, &r->cards[i], i);
        fputs("</div>\n", r->page);
    }
}

static char *write_page(report *r, const elt_table *table, const json_t *measurements) {
    char *text = NULL;
    size_t length;
    if (!(r->page = open_memstream(&text, &length)))
        exit(cli_error("out of memory"));
    fprintf(r->page,
            "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
            "<style>\n%s</style>\n",
            html_style);
    html(r->page, "<title>elemtune on %s</title>\n", table->fingerprint.name);
    html(r->page, "<h1>elemtune on %s</h1>\n", table->fingerprint.name);
    write_gain(r);
    write_machine(r, table, json_object_get(measurements, "context"));
    write_overview(r);
    write_groups(r);
    fputs("</html>\n", r->page);
    if (ferror(r->page) | fclose(r->page))
        exit(cli_error("out of memory"));
    return text;
}

char *report_page(const elt_layers *tables, json_t *const measurements[], const selection *wanted) {
    json_t *cells[ELT_MAX_LAYERS], *rows[ELT_MAX_LAYERS];
    size_t entries = 0;
    for (size_t t = 0; t < tables->count; t++)
        entries += tables->at[t].table.entry_count;
    report r = {.cards = allocate(entries, sizeof *r.cards)};
    for (size_t t = 0; t < tables->count; t++) {
        const elt_table *table = &tables->at[t].table;
        cells[t] = cells_by_label(measurements[t]);
        rows[t] = rows_by_label(measurements[t]);
        for (size_t i = 0; i < table->entry_count; i++) {
            if (!is_selected(&table->entries[i], wanted))
                continue;
            r.cards[r.count] = (card){.entry = &table->entries[i],
                                      .layer = t,
                                      .table = tables->count > 1 ? tables->at[t].path : NULL};
            find_measurements(&r.cards[r.count++], table, cells[t], rows[t]);
        }
    }
    settle_cards(&r);
    char *text = r.count > 0 ? write_page(&r, &tables->at[0].table, measurements[0]) : NULL;
    free(r.cards);
    for (size_t t = 0; t < tables->count; t++) {
        json_decref(rows[t]);
        json_decref(cells[t]);
    }
    return text;
}
