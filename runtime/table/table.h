/* A dispatch table as read from JSON. It holds names only, so it may mention what is not (yet)
 * registered. tables/table.schema.json defines the format:
 *
 *     {"format": "elemtune-table", "version": 1,
 *      "fingerprint": {"arch": ..., "cpu": ..., "name": ..., "isa": ...},
 *      "expressions": {"block_bytes": 4096, "threads_from": 16777216},
 *      "entries": [{"op": "sin", "dtype": "f32", "device": "cpu", "tier": "accurate",
 *                   "bands": [[0, "avx512-poly-x1", 1, "avx512-poly-x4", 31],
 *                             {"from": 64, "variant": "avx512-poly-x4", "threads": 1}]}]}
 *
 * The runtime ignores the keys that the tuner uses for its own records. */
#pragma once

#include <jansson.h>

#include "runtime/base/cpu.h"
#include "runtime/table/shape.h"

#define ELT_TABLE_FORMAT "elemtune-table"
#define ELT_DEFAULT_VARIANT "default" /* in a band: whatever serves its lengths without a table */
enum { ELT_TABLE_VERSION = 1, ELT_MAX_TABLE_BYTES = 16 << 20, ELT_MAX_BANDS = 8 };

typedef struct {
    size_t from; /* elements; 0 in the first band, then rising */
    const char *variant;
    const char *runner_up; /* or NULL */
    int32_t threads;
    int32_t margin_permille;
} elt_table_band;

typedef struct {
    const char *op, *dtype;
    const char *device; /* as elt_target_name gives it */
    const char *tier;
    uint64_t code; /* the elt_plan_code that the tuner checked, or 0 */
    size_t band_count;
    elt_table_band *bands;
} elt_table_entry;

typedef struct {
    elt_shape shape;
    const char *variant; /* its setting, as in "TILE=16 ORDER=0", or ELT_DEFAULT_VARIANT */
    bool is_general;     /* it also passed at awkward shapes */
} elt_shape_row;

/* The choices for one revision of a user's kernel. */
typedef struct {
    const char *kernel, *device;
    uint64_t code;
    size_t row_count;
    elt_shape_row *rows;
} elt_kernel_entry;

/* How expressions run. A block is so many bytes of each array. Threads start at so much work, which
 * counts the bytes that all steps write, those of a transcendental op several times. */
typedef struct {
    size_t block_bytes, threads_from;
} elt_blocking;
enum { ELT_MIN_BLOCK_BYTES = 64, ELT_MAX_BLOCK_BYTES = 65536 };

typedef struct {
    json_t *json; /* the whole document, which owns the strings */
    elt_fingerprint fingerprint;
    elt_blocking blocking; /* 0 for what it does not say */
    size_t entry_count;
    elt_table_entry *entries; /* in the order of json's "entries" */
    size_t kernel_count;
    elt_kernel_entry *kernels; /* likewise */
} elt_table;

/* "cpu", or "cuda:" or "offload:" and the GPU's model. */
enum { ELT_TARGET_NAME_SIZE = 80 };
void elt_target_name(elt_device device, const char *model, char name[ELT_TARGET_NAME_SIZE]);

/* Whether `name` is of that form, and if so for which device. */
bool elt_target_device(const char *name, elt_device *device) __attribute__((nonnull));

/* The first key that readers ignore, such as a misspelt one, or NULL. `known` ends with NULL. */
const char *elt_unknown_key(json_t *object, const char *const known[]);
const char *elt_table_unknown_key(const elt_table *table);

/* A table with any fault of form is refused whole, with the reason in elt_last_error(). */
elt_status elt_table_parse(const char *text, size_t length, elt_table *table);
elt_status elt_table_read(const char *path, elt_table *table);
void elt_table_free(elt_table *table);

/* Fails, naming the field that differs, unless the table was measured on such a machine. */
elt_status elt_table_matches(const elt_table *table, const elt_fingerprint *machine);
