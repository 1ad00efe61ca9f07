/* The account of what a call would do. */
#include "runtime/api/check.h"
#include "runtime/api/choice.h"
#include "runtime/api/start.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/base/lock.h"
#include "runtime/base/sized.h"

/* The plans in force keep only what calls need, so this makes the whole plan again. */
static void describe(const elt_choice *c, elt_op op, elt_dtype dtype, elt_explanation *e) {
    static const char *const sources[] = {
        [ELT_FROM_DEFAULT] = "default", [ELT_FROM_TABLE] = "table", [ELT_FROM_PIN] = "pin"};
    elt_plan plan;
    elt_lock();
    elt_choose_plan(&c->target->venue, op, dtype, c->tier, &plan);
    elt_describe_table(&e->table, &e->notes);
    elt_unlock();
    const elt_band *band = elt_band_for(&plan, c->n);
    e->variant = band->variant->def.name;
    e->source = sources[plan.source];
    e->table = plan.table ? plan.table : e->table;
    e->runner_up = band->runner_up ? band->runner_up->def.name : NULL;
    e->margin = band->margin_permille / 1000.0;
    e->threads = c->threads;
}

elt_status elt_explain(const elt_call *call, elt_explanation *explanation) {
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
    if (status == ELT_OK)
        status = elt_choose(&whole, dtype, &c);
    if (status != ELT_OK)
        return status;
    describe(&c, whole.op, dtype, explanation);
    return ELT_OK;
}
