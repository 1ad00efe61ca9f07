#include "cli/kernel/subject.h"

#include "support/memory.h"
#include "tuner/store/layers.h"

subject *subject_open(const char *path, const char *table) {
    subject *s = allocate(1, sizeof *s);
    const bool is_loaded = !table || elt_load_table(table) == ELT_OK;
    if (!is_loaded)
        cli_error("%s", elt_last_error());
    if (!is_loaded || !description_open(path, &s->kernel) || !layers_read(NULL, &s->tables)) {
        subject_close(s);
        return NULL;
    }
    s->device = kernel_device(&s->kernel);
    s->entry = find_kernel_entry(&s->tables, &s->kernel, s->device, &s->layer);
    const shape_list tuned = kernel_entry_shapes(s->entry, &s->kernel);
    s->shapes = s->kernel.shapes;
    for (size_t i = 0; i < tuned.count; i++)
        shapes_add(&s->shapes, tuned.at[i]);
    return s;
}

void subject_close(subject *s) {
    if (!s)
        return;
    testbed_close(&s->testbed);
    elt_layers_free(&s->tables);
    description_release(&s->kernel);
    free(s);
}

exit_code subject_start(subject *s, isolation_limits limits) {
    if (s->shapes.count == 0)
        return cli_error("%s: \"shapes\": there are none, here or in a table",
                         s->kernel.document.path);
    const exit_code code = testbed_open(&s->testbed, &s->kernel, limits);
    return code ? code : testbed_try_default(&s->testbed, &s->shapes, s->costs);
}

setting_id subject_serving(const subject *s, const elt_shape *shape, elt_variant_account *account) {
    const kernel_description *k = &s->kernel;
    const elt_tunable as_in_program = {k->name,   k->code, (uint32_t)k->sizes.count,
                                       k->device, NULL,    NULL};
    elt_explain_variant(&as_in_program, s->device, shape, account);
    setting_id setting;
    return account->variant && description_setting(k, account->variant, &setting)
               ? setting
               : k->default_setting;
}

size_t enter_setting(entrant *entrants, size_t *count, setting_id setting) {
    size_t i = 0;
    while (i < *count && entrants[i].setting != setting)
        i++;
    if (i == *count && i < MAX_ENTRANTS)
        entrants[(*count)++] = entrant_for(setting);
    return i < MAX_ENTRANTS ? i : SIZE_MAX;
}

char *subject_setting_text(const subject *s, setting_id setting) {
    return make_plain(setting_text(&s->kernel.space.knobs, setting));
}
