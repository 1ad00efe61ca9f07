/* Races what serves against the default and the table's other winners, at the measured shapes and
 * at random ones around them. */
#include "cli/kernel/commands.h"
#include "cli/kernel/subject.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/random.h"

#define AUDIT_EFFORT 10.0
/* At a measured shape these are findings. Elsewhere the tuner has promised only right results. */
#define MOST_REGRET 0.5
#define LEAST_GAIN 0.9

typedef struct {
    subject *subject;
    entrant rivals[MAX_ENTRANTS]; /* the default comes first */
    size_t count, cases, findings;
} kernel_audit;

/* Each size lies between a half and one and a half of a measured one. */
static elt_shape shape_near(const elt_shape *measured, random_source *random) {
    elt_shape shape = {0};
    for (size_t i = 0; i < elt_shape_rank(measured); i++)
        shape.size[i] = (size_t)ceil((double)measured->size[i] * random_between(random, 0.5, 1.5));
    return shape;
}

static void judge(kernel_audit *a, const elt_shape *shape, const entrant *rivals,
                  const entrant *served, bool is_measured) {
    SCOPED char *setting = subject_setting_text(a->subject, served->setting);
    double best = served->ns;
    FOR_EACH (const entrant, e, rivals, a->count)
        best = e->verdict.passed ? fmin(best, e->ns) : best;
    const double gain = rivals->ns / served->ns, regret = served->ns / best - 1;
    const bool is_slow = is_measured && (gain < LEAST_GAIN || regret > MOST_REGRET);
    if (served->verdict.passed)
        printf("%-20s %-8s %7.2fx %6.1f%%  %s%s\n", name_shape(shape).text,
               is_measured ? "yes" : "no", gain, 100 * regret, setting,
               is_slow ? "  (too slow)" : "");
    else
        cli_error("%s serves, and fails: %s", setting, served->verdict.failure);
    a->cases++;
    a->findings += is_slow || !served->verdict.passed;
}

static isolation_end audit_shape(kernel_audit *a, const elt_shape *shape) {
    testbed *t = &a->subject->testbed;
    elt_variant_account account;
    const size_t served =
        enter_setting(a->rivals, &a->count, subject_serving(a->subject, shape, &account));
    const bool is_measured = elt_same_shape(&account.measured, shape);
    if (is_measured && !account.is_from_table) {
        cli_error("at %s, %s:\n%s", name_shape(shape).text, account.why, account.notes.text);
        a->findings++;
    }
    isolation_end end = build_entrants(&t->builder, a->rivals, a->count, t->limits.deadline);
    entrant rivals[MAX_ENTRANTS];
    memcpy(rivals, a->rivals, sizeof rivals);
    end = end ? end : testbed_check(t, shape, PLACED_BY_MALLOC, rivals, a->count);
    end = end ? end : testbed_race(t, shape, AUDIT_EFFORT, rivals, a->count);
    if (end == ISOLATION_DONE && served != SIZE_MAX)
        judge(a, shape, rivals, &rivals[served], is_measured);
    return end == ISOLATION_FAILED && !is_measured ? ISOLATION_DONE
                                                   : end; /* not a shape that it takes */
}

static exit_code run_audit(subject *s, size_t random_shapes, uint64_t seed) {
    SCOPED kernel_audit *a = allocate(1, sizeof *a);
    a->subject = s;
    enter_setting(a->rivals, &a->count, s->kernel.default_setting);
    setting_id setting;
    for (size_t i = 0; i < s->entry->row_count; i++)
        if (description_setting(&s->kernel, s->entry->rows[i].variant, &setting))
            enter_setting(a->rivals, &a->count, setting);
    printf("%-20s %-8s %8s %7s  %s\n", "shape", "measured", "gain", "regret", "variant");
    random_source random = {seed};
    isolation_end end = ISOLATION_DONE;
    for (size_t i = 0; end == ISOLATION_DONE && i < s->shapes.count + random_shapes; i++) {
        const elt_shape *known = &s->shapes.at[i % s->shapes.count];
        const elt_shape shape = i < s->shapes.count ? *known : shape_near(known, &random);
        end = audit_shape(a, &shape);
    }
    printf("\nCases: %zu. Findings: %zu.\n", a->cases, a->findings);
    if (a->findings > 0)
        puts("Run 'elemtune tune --kernel' again, with --fresh if the machine has changed or was "
             "busy.");
    return a->findings > 0 ? EXIT_FINDING : end ? testbed_give_up(&s->testbed, end) : EXIT_FINE;
}

exit_code audit_kernel(const char *path, const char *table, size_t random_shapes, uint64_t seed,
                       isolation_limits limits) {
    subject *s = subject_open(path, table);
    exit_code code = !s ? EXIT_USAGE : s->entry ? subject_start(s, limits) : EXIT_INCONCLUSIVE;
    if (s && !s->entry)
        cli_error("nothing was audited: no table has an entry for this very code of %s",
                  s->kernel.name);
    code = code ? code : run_audit(s, random_shapes, seed);
    subject_close(s);
    return code;
}
