#include "runtime/table/table.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/base/names.h"
#include "runtime/base/settings.h"
#include "runtime/registry/rules.h"

#define refuse(...) elt_fail(ELT_ERROR_TABLE, __VA_ARGS__)

static const struct {
    const char *key;
    size_t offset, size;
} fingerprint_fields[] = {
#define FIELD(f) {#f, offsetof(elt_fingerprint, f), sizeof((elt_fingerprint *)0)->f},
    FIELD(arch) FIELD(cpu) FIELD(name) FIELD(isa)
#undef FIELD
};
enum { FINGERPRINT_FIELDS = sizeof fingerprint_fields / sizeof *fingerprint_fields };

/* A band may be an array of its values, which halves the time that a table takes to parse. */
static const char *const band_keys[] = {"from",      "variant",         "threads",
                                        "runner_up", "margin_permille", NULL};

static json_t *member(json_t *object, const char *wanted) {
    for (size_t i = 0; json_is_array(object) && band_keys[i]; i++)
        if (strcmp(band_keys[i], wanted) == 0)
            return json_array_get(object, i);
    json_t *value = json_object_get(object, wanted);
    if (value)
        return value;
    const char *key;
    json_object_foreach(object, key, value) {
        if (elt_same_name(key, wanted))
            return value;
    }
    return NULL;
}

/* In both readers, a member that is absent and not required leaves `out` as it was. */
static bool read_text(json_t *object, const char *key, bool required, const char **out) {
    const json_t *value = member(object, key);
    if (json_is_string(value))
        *out = json_string_value(value);
    else if (value || required)
        return refuse("\"%s\" must be a string", key) == ELT_OK;
    return true;
}

static bool read_whole(json_t *object, const char *key, bool required, double least, double most,
                       int64_t *out) {
    const json_t *value = member(object, key);
    const double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (number >= least && number <= most && number == floor(number))
        *out = (int64_t)number;
    else if (value || required)
        return refuse("\"%s\" must be a whole number from %.0f to %.0f", key, least, most) ==
               ELT_OK;
    return true;
}

static bool read_code(json_t *entry, uint64_t *code) {
    enum { DIGITS = 16 };
    const char *text = NULL;
    if (!read_text(entry, "code", false, &text))
        return false;
    if (text && (strspn(text, "0123456789abcdefABCDEF") != DIGITS || text[DIGITS]))
        return refuse("\"code\" must have %d hexadecimal digits", DIGITS) == ELT_OK;
    *code = text ? strtoull(text, NULL, 16) : 0;
    return true;
}

static bool read_band(json_t *json, elt_table_band *band) {
    int64_t from = 0, threads = 1, margin = 0;
    const bool fine = read_whole(json, "from", true, 0, 0x1p53, &from) &&
                      read_text(json, "variant", true, &band->variant) &&
                      read_whole(json, "threads", false, 1, ELT_MAX_THREADS, &threads) &&
                      read_text(json, "runner_up", false, &band->runner_up) &&
                      read_whole(json, "margin_permille", false, INT32_MIN, INT32_MAX, &margin);
    band->from = (size_t)from;
    band->threads = (int32_t)threads;
    band->margin_permille = (int32_t)margin;
    return fine;
}

static void inherit_runner_up(elt_table_band *band, const elt_table_band *before) {
    if (!band->runner_up && elt_same_name(band->variant, before->variant)) {
        band->runner_up = before->runner_up;
        band->margin_permille = before->margin_permille;
    }
}

static elt_status read_entry(json_t *json, elt_table_entry *entry) {
    *entry = (elt_table_entry){.device = "cpu", .tier = "accurate"};
    if (!read_text(json, "op", true, &entry->op) ||
        !read_text(json, "dtype", true, &entry->dtype) ||
        !read_text(json, "device", false, &entry->device) ||
        !read_text(json, "tier", false, &entry->tier) || !read_code(json, &entry->code))
        return ELT_ERROR_TABLE;

    const json_t *bands = member(json, "bands");
    entry->band_count = json_array_size(bands);
    if (entry->band_count < 1 || entry->band_count > ELT_MAX_BANDS)
        return refuse("\"bands\" must be an array of 1 to %d bands", ELT_MAX_BANDS);
    entry->bands = calloc(entry->band_count, sizeof *entry->bands);
    if (!entry->bands)
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < entry->band_count; i++) {
        if (!read_band(json_array_get(bands, i), &entry->bands[i]))
            return refuse("band %zu: %s", i + 1, elt_last_error());
        if (i == 0 ? entry->bands[i].from != 0 : entry->bands[i].from <= entry->bands[i - 1].from)
            return refuse("band %zu: \"from\" must start at 0 and rise", i + 1);
        if (i > 0)
            inherit_runner_up(&entry->bands[i], &entry->bands[i - 1]);
    }
    return ELT_OK;
}

static bool read_shape_row(json_t *json, elt_shape_row *row) {
    const json_t *general = member(json, "general");
    row->is_general = json_is_true(general);
    if (general && !json_is_boolean(general))
        return refuse("\"general\" must be true or false") == ELT_OK;
    if (!elt_shape_from_json(member(json, "shape"), &row->shape))
        return refuse("\"shape\" must be 1 to %d whole numbers of 1 or more", ELT_MAX_SIZES) ==
               ELT_OK;
    return read_text(json, "variant", true, &row->variant);
}

static elt_status read_kernel(json_t *json, elt_kernel_entry *entry) {
    entry->device = "cpu";
    if (!read_text(json, "kernel", true, &entry->kernel) ||
        !read_text(json, "device", false, &entry->device) || !read_code(json, &entry->code))
        return ELT_ERROR_TABLE;
    const json_t *rows = member(json, "shapes");
    if (!json_is_array(rows))
        return refuse("\"shapes\" must be an array");
    entry->row_count = json_array_size(rows);
    if (!(entry->rows = calloc(entry->row_count + 1, sizeof *entry->rows)))
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < entry->row_count; i++)
        if (!read_shape_row(json_array_get(rows, i), &entry->rows[i]))
            return refuse("shape %zu: %s", i + 1, elt_last_error());
    return ELT_OK;
}

static elt_status read_kernels(elt_table *table) {
    const json_t *kernels = member(table->json, "kernels");
    if (kernels && !json_is_array(kernels))
        return refuse("\"kernels\" must be an array");
    if (kernels && !(table->kernels = calloc(json_array_size(kernels) + 1, sizeof *table->kernels)))
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    while (kernels && table->kernel_count < json_array_size(kernels)) {
        const size_t i = table->kernel_count++;
        const elt_status status = read_kernel(json_array_get(kernels, i), &table->kernels[i]);
        if (status != ELT_OK)
            return elt_fail(status, "kernel %zu: %s", i + 1, elt_last_error());
    }
    return ELT_OK;
}

static elt_status read_header(json_t *json, elt_fingerprint *fingerprint) {
    const char *format = json_string_value(member(json, "format"));
    if (!format || !elt_same_name(format, ELT_TABLE_FORMAT))
        return refuse("it is not a table: \"format\" is not \"" ELT_TABLE_FORMAT "\"");
    int64_t version = 0;
    if (!read_whole(json, "version", true, 1, INT32_MAX, &version))
        return ELT_ERROR_TABLE;
    if (version > ELT_TABLE_VERSION)
        return refuse("its format version is %d, and this library reads up to %d: upgrade it, or "
                      "tune again",
                      (int)version, ELT_TABLE_VERSION);

    for (int i = 0; i < FINGERPRINT_FIELDS; i++) {
        const char *key = fingerprint_fields[i].key, *value = "";
        if (!read_text(member(json, "fingerprint"), key, true, &value))
            return refuse("fingerprint: %s", elt_last_error());
        if (strlen(value) >= fingerprint_fields[i].size)
            return refuse("fingerprint: \"%s\" is too long", key);
        memcpy((char *)fingerprint + fingerprint_fields[i].offset, value, strlen(value) + 1);
    }
    return ELT_OK;
}

static elt_status read_blocking(json_t *json, elt_blocking *blocking) {
    int64_t block_bytes = 0, threads_from = 0;
    if (json && !json_is_object(json))
        return refuse("\"expressions\" must be an object");
    if (!read_whole(json, "block_bytes", false, ELT_MIN_BLOCK_BYTES, ELT_MAX_BLOCK_BYTES,
                    &block_bytes) ||
        !read_whole(json, "threads_from", false, 1, 0x1p53, &threads_from))
        return refuse("expressions: %s", elt_last_error());
    *blocking = (elt_blocking){(size_t)block_bytes, (size_t)threads_from};
    return ELT_OK;
}

static elt_status read_document(elt_table *table) {
    if (read_header(table->json, &table->fingerprint) != ELT_OK ||
        read_blocking(member(table->json, "expressions"), &table->blocking) != ELT_OK)
        return ELT_ERROR_TABLE;
    const json_t *entries = member(table->json, "entries");
    if (!json_is_array(entries))
        return refuse("\"entries\" must be an array");
    table->entries = calloc(json_array_size(entries) + 1, sizeof *table->entries);
    if (!table->entries)
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    while (table->entry_count < json_array_size(entries)) {
        const size_t i = table->entry_count++;
        const elt_status status = read_entry(json_array_get(entries, i), &table->entries[i]);
        if (status != ELT_OK)
            return elt_fail(status, "entry %zu: %s", i + 1, elt_last_error());
    }
    return read_kernels(table);
}

static json_t *parse_json(const char *text, size_t length, json_error_t *error) {
    static const char byte_order_mark[3] = {'\xef', '\xbb', '\xbf'};
    const size_t skip = length >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    /* jansson aborts on a real number in locales whose decimal point is not one byte. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    json_t *json = json_loadb(text + skip, length - skip, JSON_REJECT_DUPLICATES, error);
    uselocale(before);
    freelocale(plain);
    return json;
}

static elt_status check_length(size_t length) {
    if (length > ELT_MAX_TABLE_BYTES)
        return refuse("it has %zu bytes, and the limit is %d MiB", length,
                      ELT_MAX_TABLE_BYTES >> 20);
    return length > 0 ? ELT_OK : refuse("it is empty");
}

elt_status elt_table_parse(const char *text, size_t length, elt_table *table) {
    *table = (elt_table){0};
    if (check_length(length) != ELT_OK)
        return ELT_ERROR_TABLE;
    ELT_IN_DEFAULT_MODE();
    json_error_t error;
    errno = 0; /* jansson reports most failures to allocate as faults of syntax, or not at all */
    table->json = parse_json(text, length, &error);
    if (!table->json && errno == ENOMEM)
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    if (!table->json)
        return refuse("it is %s: line %d, column %d: %s",
                      json_error_code(&error) == json_error_premature_end_of_input
                          ? "cut short"
                          : "not valid JSON",
                      error.line, error.column, error.text);
    const elt_status status = read_document(table);
    if (status != ELT_OK)
        elt_table_free(table);
    return status;
}

static elt_status read_open_file(int file, elt_table *table) {
    struct stat info;
    if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode))
        return refuse("it is not a regular file");
    if (check_length((size_t)info.st_size) != ELT_OK)
        return ELT_ERROR_TABLE;
    char *text = malloc((size_t)info.st_size);
    if (!text)
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    const ssize_t length = read(file, text, (size_t)info.st_size);
    const elt_status status =
        length < 0 ? refuse("%s", strerror(errno)) : elt_table_parse(text, (size_t)length, table);
    free(text);
    return status;
}

elt_status elt_table_read(const char *path, elt_table *table) {
    *table = (elt_table){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not hang us */
    if (file < 0)
        return refuse("%s: %s", path, strerror(errno));
    const elt_status status = read_open_file(file, table);
    close(file);
    return status ? elt_fail(status, "%s: %s", path, elt_last_error()) : ELT_OK;
}

void elt_table_free(elt_table *table) {
    for (size_t i = 0; i < table->entry_count; i++)
        free(table->entries[i].bands);
    free(table->entries);
    for (size_t i = 0; i < table->kernel_count; i++)
        free(table->kernels[i].rows);
    free(table->kernels);
    json_decref(table->json);
    *table = (elt_table){0};
}

elt_status elt_table_matches(const elt_table *table, const elt_fingerprint *machine) {
    for (int i = 0; i < FINGERPRINT_FIELDS; i++) {
        const char *theirs = (const char *)&table->fingerprint + fingerprint_fields[i].offset;
        const char *ours = (const char *)machine + fingerprint_fields[i].offset;
        if (!elt_same_name(theirs, ours))
            return refuse("it is for another machine: its %s is '%s', and here it is '%s'",
                          fingerprint_fields[i].key, theirs, ours);
    }
    return ELT_OK;
}

const char *elt_unknown_key(json_t *object, const char *const known[]) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        const char *const *name = known;
        while (*name && !elt_same_name(key, *name))
            name++;
        if (!*name || member(object, *name) != value) /* or it is there twice, in two cases */
            return key;
    }
    return NULL;
}

static const char *unknown_key_of_entry(json_t *entry) {
    static const char *const keys[] = {"op",       "dtype",    "device", "tier",
                                       "code",     "bands",    "stamp",  "threads_tried",
                                       "workload", "left_out", NULL};
    const char *key = elt_unknown_key(entry, keys);
    const json_t *bands = member(entry, "bands");
    for (size_t i = 0; !key && i < json_array_size(bands); i++)
        key = elt_unknown_key(json_array_get(bands, i), band_keys);
    return key;
}

const char *elt_table_unknown_key(const elt_table *table) {
    static const char *const keys[] = {"format",      "version", "fingerprint", "machine",
                                       "expressions", "entries", "kernels",     NULL};
    static const char *const blocking_keys[] = {"block_bytes", "threads_from", NULL};
    const char *key = elt_unknown_key(table->json, keys);
    key = key ? key : elt_unknown_key(member(table->json, "expressions"), blocking_keys);
    const json_t *entries = member(table->json, "entries");
    for (size_t i = 0; !key && i < table->entry_count; i++)
        key = unknown_key_of_entry(json_array_get(entries, i));
    return key;
}

bool elt_target_device(const char *name, elt_device *device) {
    for (*device = ELT_DEVICE_CPU; (int)*device < ELT_DEVICE_COUNT; ++*device) {
        const char *rest = elt_after_prefix(name, elt_device_name(*device));
        if (rest && (*device == ELT_DEVICE_CPU ? !*rest : *rest == ':' && rest[1]))
            return true;
    }
    return false;
}

void elt_target_name(elt_device device, const char *model, char name[ELT_TARGET_NAME_SIZE]) {
    const bool gpu = device != ELT_DEVICE_CPU;
    snprintf(name, ELT_TARGET_NAME_SIZE, "%s%s%s", elt_device_name(device), gpu ? ":" : "",
             gpu ? model : "");
}
