#include "gate/programs/programs.h"

#include "gate/programs/turns.h"
#include "measure/shim.h"
#include "support/memory.h"

static void add_readings(const result_pair *pairs, const reading *readings, size_t count,
                         comparison *c) {
    for (size_t i = 0; i < count; i++) {
        const reading *r = &readings[i];
        if (r->processes)
            finding_set_time(report_timed(pairs[i], r->judged, describe_control(r), c), r->base_ns,
                             r->head, r->visible);
    }
    note_stages(readings, count, c);
}

/* A first run finds the names. A list of them on standard output could not be told from whatever
 * else a program prints there. */
bool compare_programs(const program_options *o, comparison *c) {
    const double deadline = shim_now() + o->budget_seconds * 1e9;
    const run_plan all = {NULL, 1, -1};
    result_file base = {0}, head = {0};
    bool ok = program_run(&o->base, all, &base) && program_run(&o->head, all, &head);
    if (ok) {
        size_t count;
        SCOPED result_pair *pairs = match_results(&base, &head, o->filter, &count, c);
        SCOPED reading *readings = allocate(count, sizeof *readings);
        ok = time_in_turns(&o->base, &o->head, pairs, count, deadline, readings, c);
        if (ok)
            add_readings(pairs, readings, count, c);
    }
    result_file_free(&base);
    result_file_free(&head);
    return ok;
}
