/* The account of what a call would do. */
#include "runtime/api/explain.h"

#include <stdio.h>

#include "runtime/api/check.h"
#include "runtime/api/choice.h"
#include "runtime/api/start.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/base/lock.h"
#include "runtime/base/sized.h"
#include "runtime/registry/rules.h"

static const char *default_rule(const elt_variant *v) {
    if (elt_is_swept(v))
        return "the sweep's DEFAULT, which serves unchecked";
    if (v->inherited)
        return "the kernel that the dtype inherits";
    return v->plugin ? "the plugin's own choice, which serves unchecked"
                     : "the widest ISA's loop for this length";
}

static const char *why_not_tuned(const elt_choice *c, const elt_plan *plan) {
    const elt_variant_def *def = &plan->bands[0].variant->def;
    if (plan->keeps_default)
        return "tuning found nothing faster";
    if (elt_tables_in_use()->count == 0)
        return "no table is in use";
    return elt_has_unusable_row(&c->target->venue, def->op, def->dtype, c->tier)
               ? "the table's row was passed over"
               : "no table has a row for this";
}

static const char *why_it_serves(const elt_choice *c, const elt_plan *plan) {
    if (plan->source == ELT_FROM_PIN)
        return "the program has pinned it";
    if (plan->source == ELT_FROM_TABLE && !plan->keeps_default)
        return "the table names it for this length";
    char text[160];
    snprintf(text, sizeof text, "%s, and the default is %s", why_not_tuned(c, plan),
             default_rule(elt_band_for(plan, c->n)->variant));
    return elt_intern(text);
}

/* The plans in force keep only what calls need, so this makes the whole plan again. */
static void describe(const elt_choice *c, elt_op op, elt_dtype dtype, elt_explanation *e,
                     const char **why) {
    static const char *const sources[] = {
        [ELT_FROM_DEFAULT] = "default", [ELT_FROM_TABLE] = "table", [ELT_FROM_PIN] = "pin"};
    elt_plan plan;
    elt_lock();
    elt_choose_plan(&c->target->venue, op, dtype, c->tier, &plan);
    elt_describe_table(op, &e->table, &e->notes);
    if (why)
        *why = why_it_serves(c, &plan);
    elt_unlock();
    const elt_band *band = elt_band_for(&plan, c->n);
    e->variant = band->variant->def.name;
    e->source = sources[plan.source];
    e->table = plan.table ? plan.table : e->table;
    e->runner_up = band->runner_up ? band->runner_up->def.name : NULL;
    e->margin = band->margin_permille / 1000.0;
    e->threads = c->threads;
}

elt_status elt_explain_why(const elt_call *call, elt_explanation *explanation, const char **why) {
    if (!explanation)
        return elt_fail(ELT_ERROR_ARGUMENT, "explanation is a null pointer");
    ELT_IN_DEFAULT_MODE();
    elt_call whole;
    elt_dtype dtype;
    elt_choice c;
    elt_status status = ELT_CHECK_SIZE(elt_explanation, explanation);
    if (status == ELT_OK)
        status = elt_read_call(call, &whole);
    if (status == ELT_OK)
        status = elt_check_call(&whole, &dtype);
    if (status != ELT_OK)
        return status;
    elt_row row;
    status = elt_choose(&whole, dtype, elt_lay_out_call(&whole, &row), &c);
    if (status != ELT_OK)
        return status;
    describe(&c, whole.op, dtype, explanation, why);
    return ELT_OK;
}

elt_status elt_explain(const elt_call *call, elt_explanation *explanation) {
    return elt_explain_why(call, explanation, NULL);
}
