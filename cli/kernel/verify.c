/* Checks the default, what the table names, and a sample of the other settings: on every shape, in
 * every placement, and at awkward shapes. */
#include "cli/kernel/commands.h"
#include "cli/kernel/subject.h"
#include "support/list.h"
#include "support/random.h"

enum { USUAL_SETTINGS = 64 };

typedef struct {
    entrant entrant;
    bool serves, serves_elsewhere; /* at a measured shape; and at others */
    verdict awkward;
} examinee;

typedef struct {
    examinee *at;
    size_t count;
} examinees;

static examinee *include(examinees *list, setting_id setting) {
    FOR_EACH (examinee, e, list->at, list->count)
        if (e->entrant.setting == setting)
            return e;
    list->at = make_room(list->at, list->count, sizeof *list->at);
    list->at[list->count] = (examinee){.entrant = entrant_for(setting)};
    return &list->at[list->count++];
}

static bool matches(const subject *s, setting_id setting, const char *wanted) {
    SCOPED char *text = wanted ? subject_setting_text(s, setting) : NULL;
    return !wanted || strcasestr(text, wanted);
}

static examinees choose_settings(subject *s, const char *wanted, size_t most) {
    examinees list = {0};
    include(&list, s->kernel.default_setting)->serves = true;
    for (size_t i = 0; s->entry && i < s->entry->row_count; i++) {
        setting_id setting;
        if (description_setting(&s->kernel, s->entry->rows[i].variant, &setting) &&
            matches(s, setting, wanted)) {
            examinee *e = include(&list, setting);
            e->serves = true;
            e->serves_elsewhere |= s->entry->rows[i].is_general;
        }
    }
    const knob_space *space = &s->kernel.space;
    SCOPED size_t *order = allocate(space->count, sizeof *order);
    for (size_t i = 0; i < space->count; i++)
        order[i] = i;
    if (space->count > most)
        random_shuffle(&(random_source){1}, order, space->count);
    for (size_t i = 0; i < space->count && list.count < most; i++)
        if (matches(s, space->settings[order[i]], wanted))
            include(&list, space->settings[order[i]]);
    return list;
}

static isolation_end check_group(subject *s, examinee *group, size_t count) {
    testbed *t = &s->testbed;
    entrant entrants[MAX_ENTRANTS];
    for (size_t i = 0; i < count; i++)
        entrants[i] = group[i].entrant;
    isolation_end end = build_entrants(&t->builder, entrants, count, INFINITY);
    for (size_t shape = 0; end == ISOLATION_DONE && shape < s->shapes.count; shape++)
        end = testbed_check_thoroughly(t, &s->shapes.at[shape], entrants, count);
    for (size_t i = 0; i < count; i++)
        group[i].entrant = entrants[i];
    for (size_t shape = 0; end == ISOLATION_DONE && shape < s->shapes.count; shape++)
        end = testbed_check_awkward(t, &s->shapes.at[shape], entrants, count);
    for (size_t i = 0; i < count; i++)
        group[i].awkward = entrants[i].verdict;
    return end;
}

/* One that does not compile can do no harm, and nor can one that is kept from awkward shapes. */
static bool is_wrong(const examinee *e) {
    return (!e->entrant.verdict.passed && (e->entrant.key || e->serves)) ||
           (!e->awkward.passed && e->serves_elsewhere);
}

static exit_code print_verdicts(const subject *s, examinees list, bool as_json) {
    json_auto_t *all = json_array();
    size_t wrong = 0;
    FOR_EACH (examinee, e, list.at, list.count) {
        SCOPED char *setting = subject_setting_text(s, e->entrant.setting);
        const char *failure = make_plain(e->awkward.failure);
        const char *outcome = is_wrong(e)          ? "WRONG"
                              : !e->entrant.key    ? "unbuilt"
                              : !e->awkward.passed ? "narrow"
                                                   : "ok";
        wrong += is_wrong(e);
        json_array_append_new(all, json_pack("{ss ss sb sb sb so}", "kernel", s->kernel.name,
                                             "variant", setting, "serves", e->serves, "passed",
                                             e->entrant.verdict.passed && !is_wrong(e), "general",
                                             e->awkward.passed, "failure",
                                             text_or_null(*failure ? failure : NULL)));
        if (!as_json)
            printf("%-7s %c %s%s%s\n", outcome, e->serves ? '*' : ' ', setting,
                   *failure ? ": " : "", failure);
    }
    if (as_json)
        put_json(stdout, json_incref(all));
    else
        printf("\nSettings checked: %zu of %zu. Wrong: %zu.\nA * marks those that serve. A narrow "
               "one is right at the "
               "measured shapes, and serves no others.\n",
               list.count, s->kernel.space.count, wrong);
    return wrong ? EXIT_FINDING : EXIT_FINE;
}

exit_code verify_kernel(const char *path, const char *table, const char *variant, size_t trials,
                        double patience, bool as_json) {
    subject *s = subject_open(path, table);
    exit_code code = s ? subject_start(s, (isolation_limits){INFINITY, patience}) : EXIT_USAGE;
    const examinees list =
        code ? (examinees){0} : choose_settings(s, variant, trials ? trials : USUAL_SETTINGS);
    if (list.count == 1 && !matches(s, s->kernel.default_setting, variant))
        code = cli_error("no setting of %s contains '%s'", s->kernel.name, variant);
    for (size_t first = 0; !code && first < list.count; first += MAX_ENTRANTS) {
        const size_t left = list.count - first;
        const isolation_end end =
            check_group(s, list.at + first, left < MAX_ENTRANTS ? left : MAX_ENTRANTS);
        code = end ? testbed_give_up(&s->testbed, end) : EXIT_FINE;
        isolation_renew_child();
    }
    code = code ? code : print_verdicts(s, list, as_json);
    free(list.at);
    subject_close(s);
    return code;
}
