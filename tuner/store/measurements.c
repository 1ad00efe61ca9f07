#include "tuner/store/measurements.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "cells/arrays.h"
#include "measure/results.h"
#include "runtime/registry/rules.h"
#include "support/file.h"
#include "support/json.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/messages.h"
#include "tuner/store/table_file.h"

#define REWRITE_NS_PER_BYTE 70.0

static const char *const lists[] = {"benchmarks", "cells"};
enum { LIST_COUNT = sizeof lists / sizeof *lists, MAX_BYTES = 128 << 20 };

char *measurements_path(const char *table_path) {
    const char *dot = strrchr(table_path, '.');
    const size_t stem =
        dot && strcasecmp(dot, ".json") == 0 ? (size_t)(dot - table_path) : strlen(table_path);
    return format_text("%.*s.measurements", (int)stem, table_path);
}

json_t *measurements_new(void) {
    json_t *measurements = results_new();
    json_object_set_new(measurements, "cells", json_array());
    return measurements;
}

json_t *results_add_variant(json_t *results, const trial *t, size_t n, const char *path,
                            const char *suffix, const double *ns, size_t repetitions) {
    const elt_variant_def *def = &((const elt_variant *)t->candidate)->def;
    char threads[24] = "";
    if (t->threads > 1)
        snprintf(threads, sizeof threads, "/threads:%d", t->threads);
    SCOPED char *name = format_text("%s/%s/%s/%zu%s%s", elt_op_info(def->op)->name,
                                    elt_dtype_info(def->dtype)->name, path, n, threads, suffix);
    const throughput each = {n, n * arrays_element_bytes(def->op, def->dtype)};
    return results_add(results, name, t->iterations, each, ns, repetitions);
}

static void add_timing(json_t *measurements, json_t *label, elt_tier tier, const timing *t) {
    const elt_variant *v = t->trial.candidate;
    const bool usual = tier == ELT_TIER_ACCURATE;
    SCOPED char *suffix = format_text("%s%s%s", t->trial.cold ? "/cold" : "",
                                      usual ? "" : "/tier:", usual ? "" : elt_tier_name(tier));
    json_object_set(
        results_add_variant(measurements, &t->trial, t->n, v->def.name, suffix, &t->ns, 1), "label",
        label);
}

static void add_survey(json_t *measurements, json_t *label, elt_tier tier,
                       const elt_variant *const *variants, size_t count, const survey *s) {
    for (size_t v = 0; v < count; v++)
        FOR_EACH (const length_times, at, s->lengths, s->count)
            if (set_has(at->timed, v))
                add_timing(measurements, label, tier,
                           &(timing){{variants[v], .iterations = 1}, at->n, at->ns[v]});
}

static json_t *variant_json(const elt_variant *v, const verdict *found) {
    json_t *json = json_pack("{sssssb}", "name", v->def.name, "algorithm", v->def.algorithm,
                             "passed", found->passed);
    if (found->checked > 0 && isfinite(found->max_error))
        json_object_update_new(json,
                               json_pack("{sfsfsIss}", "max_ulp", found->max_error, "bound_ulp",
                                         found->bound, "checked", (json_int_t)found->checked,
                                         "worst_input", found->worst_input));
    if (!found->passed)
        json_object_set_new(json, "failure", json_string(found->failure));
    return json;
}

/* Each variant with the length from which it serves. */
static json_t *untuned_json(const elt_plan *untuned) {
    const elt_plan plan = plan_keeping(untuned);
    json_t *bands = json_array();
    for (size_t i = 0; i < band_count(&plan); i++)
        json_array_append_new(bands, json_pack("[Is]", (json_int_t)band_from(&plan, i),
                                               plan.bands[i].variant->def.name));
    return bands;
}

static void add_outcome(json_t *found, const variant_list *list, const search *s) {
    json_object_update_new(found, json_pack("{so*so}", "code", code_json(elt_plan_code(&s->plan)),
                                            "untuned", untuned_json(&s->untuned)));
    const speedup gain = search_speedup(s, list, &s->untuned);
    if (isfinite(gain.mean) && gain.mean > 0) /* the default may have failed its check */
        json_object_update_new(found,
                               json_pack("{sfsf}", "gain", gain.mean, "best_gain", gain.best));
}

void measurements_add(json_t *measurements, const char *device, const variant_list *list,
                      const search *s) {
    const entry_key key = list->key;
    const char *op = elt_op_info(key.op)->name, *dtype = elt_dtype_info(key.dtype)->name;
    json_auto_t *label = json_sprintf("%s/%s/%s/%s", op, dtype, device, elt_tier_name(key.tier));
    json_t *variants = json_array();
    for (size_t v = 0; v < list->count; v++)
        json_array_append_new(variants, variant_json(list->variants[v], &list->verdicts[v]));
    json_t *found = json_pack(
        "{sOsssssssssIsIso}", "label", label, "op", op, "dtype", dtype, "device", device, "tier",
        elt_tier_name(key.tier), "stamp", (json_int_t)variants_stamp(list), "element_bytes",
        (json_int_t)arrays_element_bytes(key.op, key.dtype), "variants", variants);
    json_array_append_new(json_object_get(measurements, "cells"), found);
    if (s) {
        add_outcome(found, list, s);
        add_survey(measurements, label, key.tier, list->variants, list->count, &s->survey);
        for (size_t i = 0; i < s->thread_timing_count; i++)
            add_timing(measurements, label, key.tier, &s->thread_timings[i]);
    }
}

void measurements_add_sweep(json_t *measurements, const variant_list *list,
                            const sweep_times *times) {
    if (times->n == 0)
        return;
    const json_t *cells = json_object_get(measurements, "cells");
    json_t *last = json_array_get(cells, json_array_size(cells) - 1);
    json_object_set_new(last, "sweep_elements", json_integer((json_int_t)times->n));
    for (size_t v = 0; v < list->count; v++) {
        json_t *variant = json_array_get(json_object_get(last, "variants"), v);
        if (elt_is_swept(list->variants[v]))
            json_object_set_new(variant, "swept", json_true());
        if (times->ns[v] > 0)
            json_object_set_new(variant, "sweep_ns", json_real(times->ns[v]));
    }
}

void measurements_add_ceiling(json_t *measurements, const backend *b, const survey *s) {
    json_auto_t *label = json_sprintf("ceiling/%s", b->device);
    add_survey(measurements, label, ELT_TIER_ACCURATE, &b->copy, 1, s);
}

static const char *fault_in(const json_t *measurements) {
    const json_t *context = json_object_get(measurements, "context");
    if (strcasecmp(json_text_at(context, "format"), RESULTS_FORMAT) != 0)
        return "elemtune did not write it";
    if (json_number_at(context, "version") != RESULTS_VERSION)
        return "its \"version\" is not the number 1, which this elemtune reads";
    for (size_t i = 0; i < LIST_COUNT; i++)
        if (!json_is_array(json_object_get(measurements, lists[i])))
            return "it needs the arrays \"benchmarks\" and \"cells\"";
    return NULL;
}

static bool cannot_read(const char *path, const char *reason) {
    cli_error("cannot read the measurements in %s: %s; remove that file to go on without them",
              path, reason);
    return false;
}

static const char *label_of(const json_t *item) { return json_text_at(item, "label"); }

static bool is_usable(const json_t *item) {
    const bool is_timing =
        *json_text_at(item, "name") && json_number_at(item, "bytes_per_second") > 0;
    return *label_of(item) && (is_timing || json_is_array(json_object_get(item, "variants")));
}

static void warn_of_unusable(const char *path, const json_t *measurements) {
    for (size_t i = 0; i < LIST_COUNT; i++) {
        const json_t *list = json_object_get(measurements, lists[i]);
        size_t count = 0, first = 0;
        for (size_t j = 0; j < json_array_size(list); j++)
            if (!is_usable(json_array_get(list, j)) && count++ == 0)
                first = j;
        if (count > 0)
            cli_error("warning: %s: a report passes over %zu of the \"%s\", such as number %zu, "
                      "for want of a label, a name, a speed or variants",
                      path, count, lists[i], first + 1);
    }
}

static bool parse(const char *path, FILE *file, json_t **measurements) {
    json_error_t error;
    json_auto_t *json = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
    if (!json)
        return cannot_read(path, error.text);
    const char *fault = json_lower_keys(json) ? fault_in(json) : JSON_KEY_TWICE;
    if (fault)
        return cannot_read(path, fault);
    warn_of_unusable(path, *measurements = json_incref(json));
    return true;
}

bool measurements_read(const char *path, json_t **measurements) {
    *measurements = NULL;
    struct stat info;
    if (stat(path, &info) != 0)
        return errno == ENOENT || cannot_read(path, strerror(errno));
    if (!S_ISREG(info.st_mode) || info.st_size > MAX_BYTES)
        return cannot_read(path, "it must be a regular file of at most 128 MiB");
    FILE *file = fopen(path, "re");
    if (!file)
        return cannot_read(path, strerror(errno));
    const bool fine = !json_has_more(file) || parse(path, file, measurements);
    fclose(file);
    return fine;
}

/* As the keys of an object. */
static json_t *labels_in(const json_t *measurements) {
    json_t *labels = json_object();
    for (size_t i = 0; i < LIST_COUNT; i++) {
        const json_t *list = json_object_get(measurements, lists[i]);
        for (size_t j = 0; j < json_array_size(list); j++)
            json_object_set_new(labels, label_of(json_array_get(list, j)), json_true());
    }
    return labels;
}

static const json_t *fingerprint_of(const json_t *measurements) {
    return json_object_get(json_object_get(measurements, "context"), "fingerprint");
}

static json_t *join_measurements(const char *path, json_t *news) {
    json_auto_t *old = NULL;
    if (!measurements_read(path, &old))
        return NULL;
    json_t *joined = json_copy(news);
    json_auto_t *renewed = labels_in(news);
    const bool same_machine = json_equal(fingerprint_of(old), fingerprint_of(news));
    if (old && !same_machine)
        cli_error("warning: %s held the measurements of another machine, which are replaced", path);
    for (size_t i = 0; same_machine && i < LIST_COUNT; i++) {
        json_t *kept = json_array(), *item;
        size_t j;
        json_array_foreach(json_object_get(old, lists[i]), j, item) {
            if (!json_object_get(renewed, label_of(item)))
                json_array_append(kept, item);
        }
        json_array_extend(kept, json_object_get(news, lists[i]));
        json_object_set_new(joined, lists[i], kept);
    }
    return joined;
}

/* An entry that is due again has lost its stamp, and the cells of 0.2.0 and before had none. */
bool measurements_led_to(const json_t *found, const elt_table *table,
                         const elt_table_entry *entry) {
    const double stamp = json_number_at(found, "stamp");
    const double wanted = (double)table_provenance(table, entry).stamp;
    return strtoull(json_text_at(found, "code"), NULL, 16) == entry->code &&
           (stamp == 0 || wanted == 0 || stamp == wanted);
}

double measurements_update_ns(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? REWRITE_NS_PER_BYTE * (double)info.st_size : 0;
}

bool measurements_update(const char *path, json_t *news) {
    return file_replace(path, join_measurements, news);
}
