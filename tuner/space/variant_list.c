#include "tuner/space/variant_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure/examine.h"
#include "runtime/registry/code.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "tuner/backends/device.h"
#include "verify/misses.h"

/* Raise this when the verdicts of earlier releases can no longer be trusted. */
enum { CHECK_REVISION = 1 };

static bool competes(const backend *b, entry_key key, const elt_variant *v) {
    return elt_variant_runs_on(v, b->kind) && elt_variant_serves(v, key.tier);
}

static void require_room(const backend *b, entry_key key) {
    size_t count = 0;
    ELT_FOR_EACH_VARIANT(v, key.op, key.dtype) count += competes(b, key, v);
    char text[KEY_TEXT_SIZE];
    if (count > MAX_CANDIDATES)
        exit(cli_error("%s has %zu variants, and at most %d can be measured together; load fewer",
                       key_text(key, text), count, MAX_CANDIDATES));
}

void variants_require_room(const backend *b, const cell *cells, size_t count, elt_tier tier) {
    for (size_t i = 0; i < count; i++)
        require_room(b, (entry_key){cells[i].op, cells[i].dtype, tier});
}

variant_list *variants_gather(const backend *b, entry_key key) {
    require_room(b, key);
    variant_list *list = allocate(1, sizeof *list);
    list->key = key;
    ELT_FOR_EACH_VARIANT(v, key.op, key.dtype) {
        if (competes(b, key, v)) {
            list->variants[list->count] = v;
            list->verdicts[list->count++].passed = true;
        }
    }
    return list;
}

size_t variant_index(const variant_list *list, const elt_variant *variant) {
    for (size_t v = 0; v < list->count; v++)
        if (list->variants[v] == variant)
            return v;
    return NO_CANDIDATE;
}

candidate_set variants_passed(const variant_list *list) {
    candidate_set passed = {0};
    for (size_t v = 0; v < list->count; v++)
        if (list->verdicts[v].passed)
            set_add(&passed, v);
    return passed;
}

size_t variants_left_out(const variant_list *list) {
    return list->count - set_count(variants_passed(list));
}

static bool misses_as_expected(const variant_list *list, size_t v) {
    return is_expected_miss(list->variants, list->verdicts, list->count, v);
}

size_t variants_faulty(const variant_list *list) {
    size_t count = variants_left_out(list);
    for (size_t v = 0; v < list->count; v++)
        count -= misses_as_expected(list, v);
    return count;
}

candidate_set variants_same_bits(const variant_list *list, size_t v) {
    const candidate_set passed = variants_passed(list);
    candidate_set same = only(v);
    FOR_EACH_IN(other, passed) {
        if (elt_same_bits(list->variants[v], list->variants[other]) &&
            list->verdicts[v].hash == list->verdicts[other].hash)
            set_add(&same, other);
    }
    return same;
}

/* A sum, so that the order in which plugins load does not count. */
uint32_t variants_stamp(const variant_list *list) {
    uint32_t stamp = CHECK_REVISION;
    for (size_t v = 0; v < list->count; v++) {
        const elt_variant_def *def = &list->variants[v]->def;
        char text[2 * ELT_MAX_NAME + 32];
        snprintf(text, sizeof text, "%s %s %x", def->name, def->algorithm,
                 def->revision + elt_op_info(def->op)->revision +
                     (uint32_t)elt_variant_code(list->variants[v]));
        stamp += stamp_of(text, strlen(text));
    }
    return stamp;
}

typedef struct {
    entry_key key;
    const backend *backend;
    void (*work)(const variant_list *, void *);
} setting;

static void check(candidate_list list, const void *context) {
    const setting *s = context;
    enter_chosen_gpu();
    const variant_runner watched = watched_runner(s->backend->runner);
    verify_quickly(s->key.op, s->key.dtype, s->key.tier, (const void *)list.candidates, list.count,
                   &watched, list.verdicts);
}

static void work(candidate_list checked, const void *context, void *job) {
    const setting *s = context;
    SCOPED variant_list *list = variants_gather(s->backend, s->key);
    memcpy(list->verdicts, checked.verdicts, list->count * sizeof *list->verdicts);
    s->work(list, job);
}

static const char *name_of(const void *variant) { return ((const elt_variant *)variant)->def.name; }

static candidate_list candidates_of(variant_list *list) {
    return (candidate_list){list->count, (const void *)list->variants, list->verdicts};
}

static isolation_end examine_quietly(variant_list *list, const backend *b, isolation_limits limits,
                                     variants_task task, isolation_failure *failure) {
    const setting s = {list->key, b, task.work};
    const examination how = {check,    task.work ? work : NULL, task.prepare,       &s, task.job,
                             sizeof s, task.job_size,           .on_threads = false};
    return examine(candidates_of(list), &how, limits, failure);
}

void variants_keep_runnable(variant_list *list, const backend *b, isolation_limits limits) {
    isolation_failure failure;
    examine_quietly(list, b, limits, (variants_task){.job = list}, &failure);
    size_t kept = 0;
    for (size_t v = 0; v < list->count; v++) {
        char text[KEY_TEXT_SIZE];
        if (list->verdicts[v].passed || list->verdicts[v].only_misses) {
            list->variants[kept] = list->variants[v];
            list->verdicts[kept++] = list->verdicts[v];
        } else {
            cli_error("%s: %s is left out: %s", key_text(list->key, text),
                      list->variants[v]->def.name, list->verdicts[v].failure);
        }
    }
    list->count = kept;
}

isolation_end variants_examine(variant_list *list, const backend *b, isolation_limits limits,
                               variants_task task) {
    isolation_failure failure;
    const isolation_end end = examine_quietly(list, b, limits, task, &failure);

    char text[KEY_TEXT_SIZE];
    key_text(list->key, text);
    candidate_set misses = {0};
    for (size_t v = 0; v < list->count; v++) {
        if (!misses_as_expected(list, v))
            continue;
        set_add(&misses, v);
        fprintf(stderr, "%s: %s misses the bound of %g ULP: it is off by %.4g at %s\n", text,
                list->variants[v]->def.name, list->verdicts[v].bound, list->verdicts[v].max_error,
                list->verdicts[v].worst_input);
    }
    report_examination(text, candidates_of(list), misses, name_of, end, &failure);
    return end;
}
