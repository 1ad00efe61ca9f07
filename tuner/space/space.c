#include "tuner/space/space.h"

#include <inttypes.h>
#include <stdlib.h>

#include "support/memory.h"
#include "support/random.h"
#include "tuner/space/constraint.h"

static char *describe_fault(const knob_list *knobs, setting_id setting, const constraint *c,
                            constraint_fault fault) {
    char *values = setting_text(knobs, setting);
    char *message = format_text("the constraint \"%s\", at column %zu: %s, with %s", c->text,
                                fault.column, fault.cause, values);
    free(values);
    return message;
}

static char *list_settings(knob_space *space, const constraint *constraints, size_t count) {
    const setting_id end = knobs_settings(&space->knobs);
    space->settings = allocate(end, sizeof *space->settings);
    for (setting_id setting = 0; setting < end;) {
        const constraint *broken = NULL, *faulty = NULL;
        constraint_fault first_fault = {0};
        for (size_t i = 0; i < count && !broken; i++) {
            constraint_fault fault = {0};
            if (!constraint_holds(&constraints[i], setting, &fault) && !fault.cause)
                broken = &constraints[i];
            if (fault.cause && !faulty) {
                faulty = &constraints[i];
                first_fault = fault;
            }
        }
        if (broken)
            setting += broken->stride - setting % broken->stride;
        else if (faulty)
            return describe_fault(&space->knobs, setting, faulty, first_fault);
        else
            space->settings[space->count++] = setting++;
    }
    return space->count ? NULL : format_text("no setting of the knobs meets all constraints");
}

char *space_build(knob_space *space, const char *const *constraints, size_t count) {
    const setting_id settings = knobs_settings(&space->knobs);
    if (settings > SPACE_MAX_SETTINGS)
        return format_text("the knobs have %" PRIu64 " settings before any constraint, and the "
                           "limit is %d: list fewer values",
                           settings, SPACE_MAX_SETTINGS);
    constraint *parsed = allocate(count, sizeof *parsed);
    char *error = NULL;
    for (size_t i = 0; i < count && !error; i++)
        error = constraint_parse(&parsed[i], &space->knobs, constraints[i]);
    if (!error)
        error = list_settings(space, parsed, count);
    for (size_t i = 0; i < count; i++)
        constraint_release(&parsed[i]);
    free(parsed);
    return error;
}

void space_release(knob_space *space) {
    knobs_release(&space->knobs);
    free(space->settings);
    *space = (knob_space){0};
}

size_t space_find(const knob_space *space, setting_id setting) {
    const setting_id *found =
        bsearch(&setting, space->settings, space->count, sizeof setting, setting_compare);
    return found ? (size_t)(found - space->settings) : SIZE_MAX;
}

void space_keep_shard(knob_space *space, size_t shard, size_t shards) {
    size_t kept = 0;
    for (size_t i = 0; i < space->count; i++)
        if (random_below(&(random_source){space->settings[i]}, shards) == shard)
            space->settings[kept++] = space->settings[i];
    space->count = kept;
}
