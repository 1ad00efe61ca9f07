/* Times what serves each shape beside the default. */
#include "cli/kernel/commands.h"
#include "cli/kernel/subject.h"
#include "measure/machine/load.h"
#include "measure/results.h"
#include "measure/stats.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

static bool take_shapes(subject *s, const size_t *sizes, size_t count) {
    const size_t rank = s->kernel.sizes.count;
    if (count % rank != 0) {
        cli_error("--size needs the %zu sizes of a shape of %s", rank, s->kernel.name);
        return false;
    }
    s->shapes = count > 0 ? (shape_list){0} : s->shapes;
    for (size_t first = 0; first < count; first += rank) {
        elt_shape shape = {0};
        memcpy(shape.size, sizes + first, rank * sizeof *sizes);
        shapes_add(&s->shapes, shape);
    }
    return true;
}

static exit_code bench_shape(subject *s, const elt_shape *shape, size_t rounds, bool prints,
                             json_t *results) {
    testbed *t = &s->testbed;
    elt_variant_account account;
    entrant pair[] = {t->builder.by_default, entrant_for(subject_serving(s, shape, &account))};
    SCOPED double *ns = allocate(2 * rounds, sizeof *ns);
    isolation_end end = build_entrants(&t->builder, pair, 2, INFINITY);
    end = end ? end : testbed_check(t, shape, PLACED_BY_MALLOC, pair, 2);
    end = end ? end : testbed_sample(t, shape, rounds, pair, 2, ns);
    if (end != ISOLATION_DONE)
        return testbed_give_up(t, end);
    for (size_t i = 0; i < 2; i++) {
        SCOPED char *setting = subject_setting_text(s, pair[i].setting);
        if (!pair[i].verdict.passed) {
            cli_error("%s: %s fails: %s", s->kernel.name, setting, pair[i].verdict.failure);
            return EXIT_FINDING;
        }
        SCOPED char *name = format_text("%s/%s/%s", s->kernel.name, name_shape(shape).text,
                                        i ? "served" : "default");
        const json_t *rows = json_object_get(results, "benchmarks");
        const size_t first = json_array_size(rows);
        results_add(results, name, 1,
                    (throughput){(size_t)fmin(shape_volume(shape), ELT_LARGEST_SIZE), 0},
                    ns + i * rounds, rounds);
        for (size_t row = first; row < json_array_size(rows); row++) {
            json_object_set_new(json_array_get(rows, row), "label", json_string(setting));
            json_object_del(json_array_get(rows, row), "bytes_per_second");
        }
        const gain_estimate e = estimate_gain(ns, ns + rounds, rounds);
        SCOPED char *interval = format_text("(%.2f to %.2f)", e.low, e.high);
        if (prints && i == 1)
            printf("%-20s %12.3f %12.3f %7.2fx %-16s %s\n", name_shape(shape).text,
                   stats_median(ns, rounds) * 1e-3, stats_median(ns + rounds, rounds) * 1e-3,
                   e.gain, interval, setting);
    }
    return EXIT_FINE;
}

exit_code bench_kernel(const char *path, const size_t *sizes, size_t size_count, size_t repetitions,
                       bool as_json, const char *output) {
    if (repetitions > MAX_SAMPLES)
        return cli_error("--repetitions may be at most %d for a kernel", MAX_SAMPLES);
    subject *s = subject_open(path, NULL);
    exit_code code =
        s && take_shapes(s, sizes, size_count) && (!output || file_check_writable(output))
            ? subject_start(s, (isolation_limits){INFINITY, 0})
            : EXIT_USAGE;
    json_auto_t *results = results_new();
    const load_reading load = load_read();
    if (!code && !as_json)
        printf("%-20s %12s %12s %8s %-16s %s\n", "shape", "default, us", "served, us", "gain",
               "(95% interval)", "variant");
    for (size_t i = 0; !code && i < s->shapes.count; i++)
        code = bench_shape(s, &s->shapes.at[i], repetitions, !as_json, results);
    subject_close(s);
    load_warn_if_busy(load, "trust only the ratios");
    if (!code && as_json)
        json_write_lines(results, stdout);
    return code ? code : !output || file_replace(output, NULL, results) ? EXIT_FINE : EXIT_USAGE;
}
