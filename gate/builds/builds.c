#include "gate/builds/builds.h"

#include <stdlib.h>

#include "gate/builds/accuracy.h"
#include "gate/builds/crash.h"
#include "gate/builds/timing.h"
#include "measure/shim.h"
#include "runtime/api/start.h"
#include "support/memory.h"

static elt_explanation explain_any_call(const library *lib) {
    elt_call call = ELT_CALL_INIT;
    call.op = ELT_OP_NONE + 1;
    call.in[0].dtype = call.in[1].dtype = call.out.dtype = ELT_F32;
    return library_explain(lib, call, 1);
}

/* Left alone, each build might find a table of its own. Both get the first that this command has,
 * as a table that is named stands alone. */
static bool open_with_one_table(const build builds[2], library libs[2], comparison *c) {
    const char *table, *notes;
    elt_describe_table(ELT_OP_NONE, &table, &notes);
    setenv("ELEMTUNE_TABLE", table ? table : "none", 1);
    unsetenv("ELEMTUNE_RECORD");
    comparison_note(c, format_text("Table on both sides: %s", table ? table : "none"));
    for (int side = BASE; side <= HEAD; side++) {
        if (!library_open(&builds[side], &libs[side]))
            return false;
        const elt_explanation theirs = explain_any_call(&libs[side]);
        if (!theirs.variant) { /* or else each of its ops would seem to be missing */
            cli_error(
                "%s refuses this command's calls, as a release with another elt_call does: %s",
                builds[side].path, libs[side].last_error());
            return false;
        }
        if (table && !theirs.table) {
            cli_error(
                "%s refuses the table %s; set ELEMTUNE_TABLE=none to compare the defaults\n%s",
                builds[side].path, table, theirs.notes ? theirs.notes : "");
            return false;
        }
    }
    return true;
}

static char *describe_row(const build_row *row, const reading *r) {
    if (r->control_differs)
        return describe_control(r);
    if (row->pin)
        return format_text("n=%zu%s", row->n, row->used ? "; dispatched to at other sizes" : "");
    return row->formula ? NULL : format_text("%s", row->variant);
}

static void add_timed(const build_row *row, const reading *r, comparison *c) {
    outcome kind = outcome_of(r->judged);
    if (!row->used && outcome_gate(kind) != GATE_PASSED)
        kind = kind == OUTCOME_SLOWER ? OUTCOME_UNUSED_SLOWER : OUTCOME_SAME;
    finding *f = comparison_add(c, kind, format_text("%s", row->name), describe_row(row, r));
    finding_set_time(f, r->base_ns, r->head, r->visible);
}

bool compare_builds(const build_options *options, comparison *c) {
    const double deadline = shim_now() + options->budget_seconds * 1e9;
    library libs[2];
    if (!open_with_one_table(options->builds, libs, c))
        return false;
    row_list list = find_rows(libs, &options->chosen, c);
    if (list.count + c->finding_count == 0) {
        cli_error("neither build has a selected op for a selected dtype; see 'elemtune list'");
        return false;
    }
    calibrate_rows(libs, list);
    compare_accuracy(libs, list, options->ulp_slack, c);
    SCOPED reading *readings = allocate(list.count, sizeof *readings);
    const bool ok = time_rows(options->builds, list, c->threshold, deadline, readings);
    crash_context("reporting");
    for (size_t i = 0; ok && i < list.count; i++)
        add_timed(&list.rows[i], &readings[i], c);
    note_rounds(readings, list.count, c);
    row_list_free(&list);
    return ok;
}
