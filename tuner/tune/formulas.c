#include "tuner/tune/formulas.h"

#include <stdlib.h>

#include "expr/stages.h"
#include "measure/shim.h"
#include "runtime/table/kernel_store.h"
#include "support/list.h"
#include "support/memory.h"
#include "tuner/compile/cache.h"
#include "tuner/formulas/check.h"
#include "tuner/formulas/search.h"

#define USUAL_EFFORT 2.0
#define USUAL_SECONDS 4.0 /* for one formula; with less in the budget, races get shorter */

typedef struct {
    const formula *formula;
    elt_expr *expr;
    uint64_t key;
    usage usage; /* with that of formulas that differ only in their spelling */
    double ns;   /* roughly the time that the program spends in it */
} item;

typedef struct {
    const tune_request *request;
    char *store;
    item *items;
    size_t count, finished, up_to_date, tuned;
    double log_gain, interpreted_ns, tuned_ns;
    exit_code code;
} session;

/* ---- What to do ---- */

static item *item_with_key(session *s, uint64_t key) {
    item *it = s->items;
    while (it < s->items + s->count && it->key != key)
        it++;
    return it;
}

static bool is_selected(const tune_request *request, const formula *f) {
    bool has_dtype = !request->cells.some_dtypes || !request->workload;
    FOR_EACH (const elt_variable, v, f->variables, f->variable_count)
        has_dtype |= v->kind == ELT_VARIABLE_ARRAY && request->cells.dtypes[v->dtype];
    return has_dtype && (!request->one_tier || f->tier == request->tier);
}

static void add_item(session *s, const formula *f, elt_expr *expr) {
    s->items = make_room(s->items, s->count, sizeof *s->items);
    s->items[s->count] = (item){0};
    item *it = item_with_key(s, elt_formula_key(expr));
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        it->usage.calls[i] += f->usage.calls[i];
        it->usage.elements[i] += f->usage.elements[i];
    }
    if (it->expr)
        elt_expr_free(expr);
    else
        s->items[s->count++] = (item){f, expr, elt_formula_key(expr), it->usage, 0};
}

static bool has_arithmetic(const elt_expr *e) {
    bool found = false;
    for (int at = e->uniform_steps; at < e->step_count; at++)
        found |= e->steps[at].kind != STEP_CAST && e->steps[at].kind != STEP_SPREAD;
    return found;
}

/* Of a formula with reductions, the items are the programs before and after those. */
static void add_items(session *s, const formula *f) {
    elt_expr *expr;
    if (formula_compile(f, &expr) != ELT_OK) {
        SCOPED char *title = formula_title(f);
        cli_error(s->request->workload ? "warning: passing over %s: %s" : "%s: %s", title,
                  elt_last_error());
        s->code = s->request->workload ? s->code : EXIT_USAGE;
        return;
    }
    if (!expr->stages) {
        add_item(s, f, expr);
        return;
    }
    elt_value *v;
    for (int i = 0; (v = elt_value_at(expr->stages, i)); i++)
        if (v->program && has_arithmetic(v->program)) {
            add_item(s, f, v->program);
            v->program = NULL;
        }
    elt_expr_free(expr);
}

static void estimate(void *job) {
    item *it = job;
    it->ns = interpreted_ns(it->expr, &it->usage);
}

static int costliest_first(const void *left, const void *right) {
    const item *a = left, *b = right;
    return a->ns != b->ns ? (a->ns < b->ns) - (a->ns > b->ns) : (int)(a->formula - b->formula);
}

/* ---- One formula ---- */

typedef struct {
    const char *library;
    formula_search search;
} examination_job;

static void check_and_race(void *argument) {
    examination_job *job = argument;
    const elt_formula_variant *variants = library_load(job->library);
    check_variants(job->search.loops->expr, variants);
    search_formula(&job->search, variants);
}

static isolation_end examine_loops(session *s, const char *title, formula_search *search) {
    const formula_loops *l = search->loops;
    const isolation_limits limits = s->request->limits;
    SCOPED char *library;
    isolation_end end = loops_link(l, l->ways, l->way_count, title, limits.deadline, &library);
    if (end != ISOLATION_DONE)
        return end;
    examination_job job = {library, *search};
    isolation_failure failure;
    end = isolate(check_and_race, &job, sizeof job, limits, &failure);
    if (end == ISOLATION_FAILED)
        cli_error("%s stays interpreted%s: %s", title,
                  failure.culprit ? ", as a loop that was compiled for it is wrong" : "",
                  failure.reason);
    if (end == ISOLATION_FAILED && failure.culprit)
        s->code = EXIT_FINDING;
    *search = job.search;
    return end;
}

/* The library links the very objects that were checked. */
static isolation_end publish(const session *s, const item *it, const char *title,
                             const formula_search *found) {
    SCOPED char *library;
    isolation_end end =
        loops_link(found->loops, found->bands, found->band_count, title, INFINITY, &library);
    if (end == ISOLATION_DONE && !kernel_store_publish(s->store, it->key, library))
        end = ISOLATION_FAILED;
    return end;
}

static void note_result(session *s, const char *title, const formula_search *found) {
    s->tuned++;
    s->log_gain += log(found->gain);
    s->interpreted_ns += found->interpreted_ns;
    s->tuned_ns += found->tuned_ns;
    fprintf(stderr, "[%zu/%zu] %s: %.2fx with ", s->finished + 1, s->count, title,
            found->tuned_ns > 0 ? found->interpreted_ns / found->tuned_ns : found->gain);
    FOR_EACH (const way, band, found->bands, found->band_count) {
        char name[WAY_NAME_SIZE];
        way_name(found->loops, *band, name);
        if (band->from > 0)
            fprintf(stderr, ", from %zu ", band->from);
        fputs(name, stderr);
    }
    fputc('\n', stderr);
}

static double effort_for_next(const session *s) {
    const double seconds = (s->request->limits.deadline - shim_now()) * 1e-9;
    return USUAL_EFFORT * fmin(1, seconds / USUAL_SECONDS / (double)(s->count - s->finished));
}

static isolation_end tune_loops(session *s, const item *it, const char *title, formula_loops *l) {
    formula_search search = {l, &it->usage, s->request->backend.largest_bytes,
                             .effort = effort_for_next(s)};
    isolation_end end = loops_compile(l, title, s->request->limits.deadline);
    if (end == ISOLATION_DONE)
        end = examine_loops(s, title, &search);
    if (end == ISOLATION_DONE)
        end = publish(s, it, title, &search);
    if (end == ISOLATION_DONE)
        note_result(s, title, &search);
    if (end == ISOLATION_FAILED && s->code == EXIT_FINE)
        s->code = EXIT_USAGE;
    return end;
}

/* False if time ran out, or a signal came. */
static bool tune_next(session *s) {
    const item *it = &s->items[s->finished];
    SCOPED char *title = formula_title(it->formula);
    formula_loops loops = loops_plan(it->expr);
    bool goes_on = true;
    if (it->expr->compiled && !s->request->fresh)
        s->up_to_date++;
    else if (loops.cut_count == 0)
        fprintf(stderr, "[%zu/%zu] %s stays interpreted: none of its steps has vector math.\n",
                s->finished + 1, s->count, title);
    else
        goes_on = tune_loops(s, it, title, &loops) != ISOLATION_STOPPED;
    s->finished += goes_on;
    loops_release(&loops);
    return goes_on;
}

/* ---- The whole run ---- */

static void conclude(const session *s, double seconds) {
    if (s->up_to_date > 0)
        printf("Formulas already in the kernel store: %zu. Add --fresh to measure them again.\n",
               s->up_to_date);
    if (s->finished < s->count)
        printf("%s with %zu of %zu formulas still to do. Run it again to go on.\n",
               isolation_caught_signal() ? "Interrupted" : "The budget ran out",
               s->count - s->finished, s->count);
    if (s->tuned == 0)
        return;
    printf("Tuned %zu formula%s in %.1f s, and wrote to %s\n", s->tuned, s->tuned == 1 ? "" : "s",
           seconds, s->store);
    if (s->tuned_ns > 0)
        printf("Measured gain on the workload's formulas: %.2fx, from %.4g ms interpreted to %.4g "
               "ms, on one thread.\n",
               s->interpreted_ns / s->tuned_ns, s->interpreted_ns * 1e-6, s->tuned_ns * 1e-6);
    else
        printf("Measured gain over the interpreter: %.2fx (geometric mean of all sizes).\n",
               exp(s->log_gain / (double)s->tuned));
}

static void run_session(session *s) {
    const double start = shim_now();
    if (!formula_compiler()) {
        puts("No C compiler was found, so formulas stay interpreted: install gcc or clang, or set "
             "CC.");
        return;
    }
    if (!(s->store = kernel_store_open(s->request->output))) {
        char folder[PATH_MAX];
        const bool is_off = !elt_store_for_table(s->request->output, folder);
        s->code = is_off && s->request->workload ? EXIT_FINE : EXIT_USAGE;
        return;
    }
    FOR_EACH (item, it, s->items, s->request->workload ? s->count : 0)
        isolate(estimate, it, sizeof *it, s->request->limits, NULL);
    qsort(s->items, s->count, sizeof *s->items, costliest_first);
    while (s->finished < s->count && tune_next(s))
        continue;
    conclude(s, (shim_now() - start) * 1e-9);
    if (s->finished == 0 && s->code == EXIT_FINE)
        s->code = EXIT_INCONCLUSIVE;
}

exit_code tune_formulas(const tune_request *request, const formula *formulas, size_t count) {
    session s = {.request = request};
    for (size_t i = 0; i < count; i++)
        if (is_selected(request, &formulas[i]))
            add_items(&s, &formulas[i]);
    if (s.count > 0 && s.code == EXIT_FINE)
        run_session(&s);
    for (size_t i = 0; i < s.count; i++)
        elt_expr_free(s.items[i].expr);
    free(s.items);
    free(s.store);
    return s.code;
}
