#include "gate/results/machines.h"

#include <math.h>
#include <stdlib.h>

#include "support/json.h"
#include "support/list.h"
#include "support/memory.h"

typedef struct {
    const char *key;
    bool in_fingerprint; /* which only elemtune's own files have */
} field;

static const field identity[] = {{"num_cpus", false}, {"caches", false}, {"arch", true},
                                 {"cpu", true},       {"name", true},    {"isa", true}};
enum { IDENTITY_COUNT = sizeof identity / sizeof *identity };

/* A hosted runner has a new name in every run, and the clock is read as it happens to be. */
static const field host = {"host_name", false}, clock_rate = {"mhz_per_cpu", false};

static const json_t *value_of(const json_t *context, field f) {
    return json_object_get(f.in_fingerprint ? json_object_get(context, "fingerprint") : context,
                           f.key);
}

static bool differs(const json_t *base, const json_t *head, field f) {
    const json_t *a = value_of(base, f), *b = value_of(head, f);
    return a && b && !json_equal(a, b);
}

bool is_same_machine(const json_t *a, const json_t *b) {
    FOR_EACH (const field, f, identity, IDENTITY_COUNT)
        if (differs(a, b, *f))
            return false;
    return true;
}

static char *describe_values(const json_t *a, const json_t *b) {
    if (json_is_number(a) && json_is_number(b))
        return format_text(": %g against %g", json_number_value(a), json_number_value(b));
    if (json_is_string(a) && json_is_string(b))
        return format_text(": %s against %s", json_string_value(a), json_string_value(b));
    return format_text("%s", "");
}

static void note_field(const json_t *base, const json_t *head, field f, comparison *c) {
    if (!differs(base, head, f))
        return;
    char *values = describe_values(value_of(base, f), value_of(head, f));
    comparison_note(c, format_text("The %s differ in %s%s%s.",
                                   c->incomparable ? "machines" : "runs, on one kind of machine,",
                                   f.in_fingerprint ? "fingerprint." : "", f.key, values));
    free(values);
}

void note_machines(const json_t *base, const json_t *head, comparison *c) {
    c->incomparable |= !is_same_machine(base, head);
    FOR_EACH (const field, f, identity, IDENTITY_COUNT)
        note_field(base, head, *f, c);
    note_field(base, head, host, c);
    const double mhz = json_number_at(base, clock_rate.key);
    if (fabs(json_number_at(head, clock_rate.key) - mhz) > 0.01 * mhz)
        note_field(base, head, clock_rate, c);
    if (c->incomparable)
        comparison_note(c, format_text("Measure both on one machine, or pass --same-machine."));
}

static char *append(char *text, char *more) {
    char *joined = format_text("%s%s%s", text, *text && *more ? ", " : "", more);
    free(text);
    free(more);
    return joined;
}

char *describe_machine(const json_t *context) {
    const json_t *fingerprint = json_object_get(context, "fingerprint");
    const json_t *caches = json_object_get(context, "caches");
    const double cpus = json_number_at(context, "num_cpus");
    char *text = append(format_text("%s", json_text_at(fingerprint, "name")),
                        format_text("%s", json_text_at(fingerprint, "isa")));
    if (cpus > 0)
        text = append(text, format_text("%g CPUs", cpus));
    for (size_t i = 0; i < json_array_size(caches); i++) {
        const json_t *cache = json_array_get(caches, i);
        if (json_number_at(cache, "level") > 1 || i + 1 == json_array_size(caches))
            text =
                append(text, format_text("%.3g MiB of L%g", json_number_at(cache, "size") / 0x1p20,
                                         json_number_at(cache, "level")));
    }
    return *text ? text : append(text, format_text("not described"));
}
