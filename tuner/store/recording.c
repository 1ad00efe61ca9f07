#include "tuner/store/recording.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "expr/record.h"
#include "runtime/dispatch/shape_cache.h"
#include "runtime/registry/rules.h"
#include "runtime/table/table.h"
#include "support/json.h"
#include "support/list.h"
#include "support/messages.h"

#define RECORD_FORMAT "elemtune-workload"
enum { RECORD_VERSION = 1, MOST_WARNINGS = 20 };

typedef struct {
    recording *recording;
    const char *path, *device;
    FILE *file;
    size_t records;   /* begun so far; the runtime writes one a line */
    const char *list; /* the record's key that is being read */
    size_t row;       /* of that list, from 1 */
    json_t *known;    /* the index of each formula so far, under its description */
    json_t *said;     /* the warnings so far, as keys */
} reader;

static bool refuse(const reader *in, const char *reason) {
    cli_error("%s: record %zu: %s", in->path, in->records, reason);
    return false;
}

static bool refuse_key(const reader *in, const char *key, const char *wanted) {
    cli_error("%s: record %zu: row %zu of \"%s\": \"%s\" must be %s", in->path, in->records,
              in->row, in->list, key, wanted);
    return false;
}

/* The key may be absent if `text` holds a default. */
static bool read_text(const reader *in, const json_t *row, const char *key, const char **text) {
    const json_t *value = json_object_get(row, key);
    if (value)
        *text = json_string_value(value);
    return *text || refuse_key(in, key, "a string");
}

static bool read_count(const reader *in, const json_t *row, const char *key, double *count) {
    const json_t *value = json_object_get(row, key);
    *count = json_number_value(value);
    return (json_is_number(value) && *count >= 0 && *count <= 0x1p64 && *count == floor(*count)) ||
           refuse_key(in, key, "a whole number from 0 to 2^64");
}

/* Each is given once, as many rows tend to share a reason. */
__attribute__((format(printf, 2, 3))) static void warn(reader *in, const char *format, ...) {
    char text[256];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (json_object_get(in->said, text) || json_object_size(in->said) > MOST_WARNINGS)
        return;
    json_object_set_new_nocheck(in->said, text, json_true());
    cli_error("warning: %s: passing over %s", in->path,
              json_object_size(in->said) > MOST_WARNINGS ? "more, which is not listed"
                                                         : make_plain(text));
}

static void warn_of_unknown_key(reader *in, json_t *object, const char *const known[]) {
    const char *key = elt_unknown_key(object, known);
    if (key)
        warn(in, "the key \"%.64s\"", key);
}

/* A GPU's model may follow, as in a table. */
static bool device_named(const char *name, elt_device *device) {
    for (*device = ELT_DEVICE_CPU; (int)*device < ELT_DEVICE_COUNT; ++*device)
        if (strcasecmp(name, elt_device_name(*device)) == 0)
            return true;
    return elt_target_device(name, device);
}

static bool has_kernels(entry_key key) {
    ELT_FOR_EACH_VARIANT(v, key.op, key.dtype) {
        if (elt_variant_serves(v, key.tier))
            return true;
    }
    return false;
}

typedef struct {
    double from, calls, elements;
} counts;

static bool read_counts(const reader *in, const json_t *row, counts *c) {
    return read_count(in, row, "from", &c->from) && read_count(in, row, "calls", &c->calls) &&
           read_count(in, row, "elements", &c->elements);
}

static void add_counts(usage *u, counts c) {
    const int size_class = ilogb(fmin(fmax(c.from, 1), 0x1p63));
    u->calls[size_class] += c.calls;
    u->elements[size_class] += c.elements;
}

static bool read_tier(const reader *in, const json_t *row, elt_tier *tier) {
    const char *name = "accurate";
    return read_text(in, row, "tier", &name) &&
           (elt_tier_named(name, tier) || refuse_key(in, "tier", "accurate, fast or reproducible"));
}

/* ---- Calls ---- */

static usage *usage_of(recording *r, entry_key key) {
    usage **u = &r->cells[key.op][key.dtype][key.tier];
    r->has_calls = true;
    return *u ? *u : (*u = allocate(1, sizeof **u));
}

static bool add_row(reader *in, json_t *row) {
    static const char *const keys[] = {"op",   "dtype", "device",   "tier",
                                       "from", "calls", "elements", NULL};
    const char *op = NULL, *dtype = NULL, *device = "cpu";
    elt_tier tier;
    counts c;
    if (!read_text(in, row, "op", &op) || !read_text(in, row, "dtype", &dtype) ||
        !read_text(in, row, "device", &device) || !read_tier(in, row, &tier) ||
        !read_counts(in, row, &c))
        return false;
    const entry_key key = {elt_op_named(op), elt_dtype_named(dtype), tier};
    elt_device kind;
    if (!device_named(device, &kind))
        return refuse_key(in, "device", "cpu, cuda or offload");
    warn_of_unknown_key(in, row, keys);

    if (strcmp(elt_device_name(kind), in->device) != 0)
        warn(in, "the calls for another device; tune them with --device %s", elt_device_name(kind));
    else if (key.op == ELT_OP_NONE || key.dtype == ELT_DTYPE_NONE)
        warn(in, "%.64s on %.64s, which is not registered; is a --plugin missing?", op, dtype);
    else if (!has_kernels(key))
        warn(in, "%s on %s, which has no kernels in the %s tier", op, dtype, elt_tier_name(tier));
    else if (c.calls == 0 || c.elements == 0)
        warn(in, "rows that count no calls or no elements");
    else
        add_counts(usage_of(in->recording, key), c);
    return true;
}

/* ---- Formulas ---- */

/* The first word stands for a key that is absent. */
static bool read_word(const reader *in, const json_t *row, const char *key,
                      const char *const *words, int *index) {
    const char *word = words[0];
    if (!read_text(in, row, key, &word))
        return false;
    for (*index = 0; words[*index]; ++*index)
        if (strcasecmp(word, words[*index]) == 0)
            return true;
    SCOPED char *wanted = format_text("%s, %s or %s", words[0], words[1], words[2]);
    return refuse_key(in, key, wanted);
}

/* A dtype that is not registered stays ELT_DTYPE_NONE, which the formula's compiling refuses. */
static bool read_variables(const reader *in, const json_t *list, formula *f) {
    if (!json_is_array(list) || json_array_size(list) > ELT_EXPR_MAX_VARIABLES)
        return refuse_key(in, "variables", "an array, within the limit of a formula's variables");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i);
        const char *name = NULL, *dtype = NULL;
        int kind;
        if (!read_text(in, row, "name", &name) || !read_text(in, row, "dtype", &dtype) ||
            !read_word(in, row, "kind", elt_kind_words, &kind))
            return false;
        f->variables[f->variable_count++] =
            (elt_variable){format_text("%s", name), elt_dtype_named(dtype), kind};
    }
    return true;
}

static bool read_description(const reader *in, const json_t *row, formula *f) {
    const char *text = NULL, *default_float = "f64";
    int library;
    if (!read_text(in, row, "text", &text) || !read_tier(in, row, &f->tier) ||
        !read_word(in, row, "rules", elt_library_words, &library) ||
        !read_text(in, row, "default_float", &default_float))
        return false;
    f->text = format_text("%s", text);
    f->rules = (elt_promotion){library, elt_dtype_named(default_float)};
    if (f->rules.default_float < ELT_BF16 || f->rules.default_float > ELT_F64)
        return refuse_key(in, "default_float", "bf16, f16, f32 or f64");
    return read_variables(in, json_object_get(row, "variables"), f);
}

/* A long run repeats each description in many records. NULL if it is faulty. */
static formula *formula_for(reader *in, const json_t *description) {
    recording *r = in->recording;
    SCOPED char *key = json_dumps(description, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    const json_t *index = json_object_get(in->known, key);
    if (index)
        return &r->formulas[json_integer_value(index)];
    json_object_set_new(in->known, key, json_integer((json_int_t)r->formula_count));
    r->formulas = make_room(r->formulas, r->formula_count, sizeof *r->formulas);
    formula *f = &r->formulas[r->formula_count++];
    return read_description(in, description, f) ? f : NULL;
}

static bool add_formula(reader *in, json_t *row) {
    static const char *const keys[] = {"text", "variables", "tier", "rules", "default_float", NULL};
    json_auto_t *lengths = json_incref(json_object_get(row, "lengths"));
    if (!json_is_array(lengths))
        return refuse_key(in, "lengths", "an array");
    json_object_del(row, "lengths");
    warn_of_unknown_key(in, row, keys);
    formula *f = formula_for(in, row);
    for (size_t i = 0; f && i < json_array_size(lengths); i++) {
        counts c;
        if (!read_counts(in, json_array_get(lengths, i), &c))
            return false;
        add_counts(&f->usage, c);
    }
    return f;
}

/* ---- Records ---- */

static bool add_list(reader *in, const json_t *record, const char *list,
                     bool (*add)(reader *, json_t *)) {
    const json_t *rows = json_object_get(record, in->list = list);
    for (in->row = 1; in->row <= json_array_size(rows); in->row++)
        if (!add(in, json_array_get(rows, in->row - 1)))
            return false;
    return true;
}

static bool add_kernel_calls(reader *in, json_t *row) {
    const char *kernel = NULL;
    double calls;
    elt_shape shape;
    if (!read_text(in, row, "kernel", &kernel) || !read_count(in, row, "calls", &calls))
        return false;
    if (!elt_shape_from_json(json_object_get(row, "shape"), &shape))
        return refuse_key(in, "shape", "a list of up to 6 whole numbers of 1 or more");
    if (in->device)
        warn(in, "the calls of %.64s; tune them with --kernel", kernel);
    json_array_append(in->recording->kernel_calls, row);
    return true;
}

static bool add_record(reader *in, json_t *record) {
    if (!json_is_object(record))
        return refuse(in, "it is an array, and a workload has one object on each line");
    if (!json_lower_keys(record))
        return refuse(in, JSON_KEY_TWICE);
    const json_t *formulas = json_object_get(record, ELT_FORMULA_LIST);
    if (strcasecmp(json_text_at(record, "format"), RECORD_FORMAT) != 0)
        return refuse(in, "it is not a workload, as its \"format\" is not \"" RECORD_FORMAT
                          "\"; record one with ELEMTUNE_RECORD=FILE");
    if (json_number_at(record, "version") != RECORD_VERSION)
        return refuse(in, "its \"version\" is not the number 1, which this elemtune reads");
    if (!json_is_array(json_object_get(record, "calls")))
        return refuse(in, "\"calls\" must be an array");
    if (formulas && !json_is_array(formulas))
        return refuse(in, "\"" ELT_FORMULA_LIST "\" must be an array");
    static const char *const keys[] = {"format",         "version",       "calls",
                                       ELT_FORMULA_LIST, ELT_KERNEL_LIST, NULL};
    warn_of_unknown_key(in, record, keys);
    return add_list(in, record, ELT_KERNEL_LIST, add_kernel_calls) &&
           (!in->device || (add_list(in, record, "calls", add_row) &&
                            add_list(in, record, ELT_FORMULA_LIST, add_formula)));
}

static bool read_records(reader *in) {
    while (json_has_more(in->file)) {
        in->records++;
        json_error_t error;
        json_auto_t *json =
            json_loadf(in->file, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
        if (!json)
            return refuse(in, error.text);
        if (!add_record(in, json))
            return false;
    }
    if (in->records == 0 || ferror(in->file))
        cli_error("cannot read %s: %s", in->path,
                  ferror(in->file) ? strerror(errno) : "it is empty");
    return in->records > 0 && !ferror(in->file);
}

recording *recording_read(const char *path, const char *device) {
    reader in = {.path = path, .device = device, .file = fopen(path, "re")};
    if (!in.file) {
        cli_error("cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    in.recording = allocate(1, sizeof *in.recording);
    in.recording->kernel_calls = json_array();
    in.said = json_object();
    in.known = json_object();
    const bool fine = read_records(&in);
    json_decref(in.known);
    json_decref(in.said);
    fclose(in.file);
    if (fine)
        return in.recording;
    recording_free(in.recording);
    return NULL;
}

void recording_free(recording *r) {
    for (elt_op op = 1; r && op < elt_op_end(); op++)
        for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
            for (size_t tier = 0; tier < ELT_TIER_COUNT; tier++)
                free(r->cells[op][dtype][tier]);
    for (size_t i = 0; r && i < r->formula_count; i++)
        formula_release(&r->formulas[i]);
    json_decref(r ? r->kernel_calls : NULL);
    free(r ? r->formulas : NULL);
    free(r);
}
