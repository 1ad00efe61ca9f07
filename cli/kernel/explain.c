#include "cli/kernel/commands.h"
#include "cli/kernel/subject.h"
#include "runtime/api/start.h"
#include "support/memory.h"

/* A size may be 0 here, as it may in a program. */
static bool parse_shape(const kernel_description *k, const char *text, elt_shape *shape) {
    SCOPED char *copy = format_text("%s", text);
    size_t count = 0;
    for (char *rest = copy, *size; (size = strsep(&rest, ",")); count++)
        if (count < k->sizes.count && strcmp(size, "0") != 0 &&
            !parse_count(k->sizes.at[count], size, &shape->size[count]))
            return false;
    if (count != k->sizes.count)
        cli_error("a shape of %s has %zu sizes, with commas between them; '%s' has %zu", k->name,
                  k->sizes.count, text, count);
    return count == k->sizes.count;
}

static void add_lines(json_t *lines, const char *text) {
    for (const char *at = text; *(at += strspn(at, "\n")); at += strcspn(at, "\n")) {
        SCOPED char *line = format_text("%.*s", (int)strcspn(at, "\n"), at);
        json_array_append_new(lines, text_or_null(line));
    }
}

static json_t *account_json(const subject *s, const elt_shape *shape) {
    elt_variant_account account;
    SCOPED char *variant =
        setting_text(&s->kernel.space.knobs, subject_serving(s, shape, &account));
    const char *first_table, *table_notes;
    elt_describe_table(ELT_OP_NONE, &first_table, &table_notes);
    json_t *notes = json_array(), *sizes = json_array();
    add_lines(notes, account.notes.text);
    add_lines(notes, account.table ? "" : table_notes);
    for (size_t i = 0; i < s->kernel.sizes.count; i++)
        json_array_append_new(sizes, json_integer((json_int_t)shape->size[i]));
    return json_pack(
        "{ss so ss ss ss so so so}", "kernel", s->kernel.name, "shape", sizes, "variant", variant,
        "source", account.is_from_table ? "table" : "default", "why", account.why, "measured",
        *account.measured.size ? elt_shape_json(&account.measured) : json_null(), "table",
        text_or_null(account.table ? account.table : first_table), "notes", notes);
}

static void print_line(const char *label, const json_t *text) {
    SCOPED char *copy = format_text("%s", json_string_value(text));
    printf("%-10s %s\n", label, make_plain(copy));
}

static void print_account(const json_t *account) {
    static const char *const keys[] = {"variant", "source", "why", "table"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (json_is_string(json_object_get(account, keys[i])))
            print_line(keys[i], json_object_get(account, keys[i]));
    elt_shape measured;
    if (elt_shape_from_json(json_object_get(account, "measured"), &measured))
        printf("%-10s %s\n", "measured", name_shape(&measured).text);
    const json_t *notes = json_object_get(account, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        print_line("note", json_array_get(notes, i));
}

exit_code explain_kernel(const char *path, const char *shape_text, bool as_json) {
    subject *s = subject_open(path, NULL);
    elt_shape shape = {0};
    json_auto_t *account =
        s && parse_shape(&s->kernel, shape_text, &shape) ? account_json(s, &shape) : NULL;
    subject_close(s);
    if (account && as_json)
        put_json(stdout, json_incref(account));
    else if (account)
        print_account(account);
    return account ? EXIT_FINE : EXIT_USAGE;
}
