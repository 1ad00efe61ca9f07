#include "gate/results/result_file.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gate/results/repair.h"
#include "gate/results/result_row.h"
#include "measure/stats.h"
#include "runtime/base/error.h"
#include "support/list.h"
#include "support/memory.h"

#define FAULT(...) elt_fail(ELT_ERROR_ARGUMENT, __VA_ARGS__)

static elt_status parse_json(const char *text, size_t length, json_t **json) {
    if (length > MAX_RESULT_FILE_BYTES)
        return FAULT("it is larger than %d MiB; write aggregates only, or fewer benchmarks",
                     MAX_RESULT_FILE_BYTES >> 20);
    if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
        return FAULT("it is UTF-16; save it as UTF-8, as --benchmark_out does");
    const size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (mark + strspn(text + mark, " \t\r\n") == length)
        return FAULT("it is empty");
    length -= mark;
    char *repaired = repair_json(text + mark, &length);
    json_error_t error;
    /* Keys may repeat: a user's counter can have the name of a field, such as "threads". */
    *json = json_loadb(repaired, length, JSON_DECODE_INT_AS_REAL, &error);
    free(repaired);
    return *json ? ELT_OK : FAULT("it is not JSON: line %d: %s", error.line, error.text);
}

static const result_row *find_statistic(const result_row *rows, size_t count, row_kind kind) {
    for (size_t i = 0; i < count; i++)
        if (rows[i].kind == kind && !rows[i].skipped)
            return &rows[i];
    return NULL;
}

static void summarise_statistics(const result_row *rows, size_t count, benchmark_result *result) {
    const result_row *mean = find_statistic(rows, count, MEAN);
    const result_row *median = find_statistic(rows, count, MEDIAN);
    const result_row *deviation = find_statistic(rows, count, DEVIATION);
    const result_row *middle = median && median->ns > 0 ? median : mean;
    if (!middle)
        return;
    result->least_ns = middle->ns;
    result->cpu_ns = middle->cpu_ns;
    result->ns = (summary){(mean ? mean : median)->ns, 0, 1};
    if (mean && deviation) {
        result->ns.deviation = deviation->ns;
        result->swing = 2.5 * deviation->ns / mean->ns; /* as for ten normal samples */
        result->ns.count = (size_t)fmin(fmax(mean->repetitions, 2), 1e9);
    }
}

/* Of five or more, the slowest may just have been interrupted. */
static double swing_of(const double *times, size_t count) {
    const double slow = count < 5 ? 1 : (double)(count - 2) / (double)(count - 1);
    return log(stats_quantile(times, count, slow)) - log(stats_min(times, count));
}

/* From all rows of one benchmark. */
static benchmark_result summarise(const result_row *rows, size_t count) {
    benchmark_result result = {.name = rows->name, .skipped = "it has no time above 0"};
    double *times = allocate(2 * count, sizeof *times), *cpu_times = times + count;
    size_t timed = 0;
    FOR_EACH (const result_row, r, rows, count) {
        if (r->skipped && !result.failed) {
            result.skipped = r->skipped;
            result.failed = r->failed;
        } else if (r->kind == REPETITION && r->ns > 0) {
            result.calls = r->iterations;
            cpu_times[timed] = r->cpu_ns;
            times[timed++] = r->ns;
        }
    }
    if (timed) {
        result.ns = trimmed_summary(times, timed);
        result.least_ns = stats_min(times, timed);
        result.swing = swing_of(times, timed);
        result.cpu_ns = trimmed_summary(cpu_times, timed).mean;
    } else {
        summarise_statistics(rows, count, &result);
    }
    if (result.failed || result.ns.mean < 1e-30)
        result.ns.count = 0;
    free(times);
    return result;
}

static int compare_numbers(double a, double b) { return (a > b) - (a < b); }

static int by_registration(const result_row *a, const result_row *b) {
    const int order = compare_numbers(a->family, b->family);
    return order ? order : compare_numbers(a->instance, b->instance);
}

static int by_benchmark(const void *left, const void *right) {
    const result_row *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    order = order ? order : by_registration(a, b);
    return order ? order : compare_numbers((double)a->position, (double)b->position);
}

/* For neighbours in the order of by_benchmark. Older versions tell no place of registration. */
static bool is_same_benchmark(const result_row *a, const result_row *b) {
    if (strcmp(a->name, b->name) != 0)
        return false;
    if (a->family >= 0)
        return by_registration(a, b) == 0;
    return !b->restarts && (a->kind == REPETITION || b->kind > a->kind);
}

static void number_twins(benchmark_result *results, size_t count) {
    for (size_t i = 1; i < count; i++)
        results[i].twin =
            strcmp(results[i].name, results[i - 1].name) ? 0 : results[i - 1].twin + 1;
    for (size_t i = count; i--;)
        results[i].twins =
            i + 1 < count && results[i + 1].twin ? results[i + 1].twins : results[i].twin + 1;
}

static void group_rows(result_row *rows, size_t count, result_file *file) {
    qsort(rows, count, sizeof *rows, by_benchmark);
    file->results = allocate(count, sizeof *file->results);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && is_same_benchmark(&rows[end - 1], &rows[end]);)
            end++;
        file->results[file->count++] = summarise(rows + first, end - first);
    }
    number_twins(file->results, file->count);
}

static elt_status read_benchmarks(const char *clock, result_file *file) {
    const json_t *entries = json_object_get(file->json, "benchmarks");
    if (json_array_size(entries) == 0)
        return FAULT("it lists no \"benchmarks\"; write it with --benchmark_out_format=json");
    result_row *rows = allocate(json_array_size(entries), sizeof *rows);
    size_t count = 0;
    elt_status status = ELT_OK;
    for (size_t i = 0; status == ELT_OK && i < json_array_size(entries); i++) {
        result_row r;
        if (result_row_read(entries, i, clock, &r) != ELT_OK)
            status = FAULT("benchmarks[%zu]: %s", i, elt_last_error());
        else if (r.kind != OTHER_STATISTIC)
            rows[count++] = r;
    }
    group_rows(rows, count, file);
    free(rows);
    return status;
}

elt_status result_file_parse(const char *text, size_t length, const char *clock,
                             result_file *file) {
    *file = (result_file){0};
    if (parse_json(text, length, &file->json) != ELT_OK || read_benchmarks(clock, file) != ELT_OK) {
        result_file_free(file);
        return ELT_ERROR_ARGUMENT;
    }
    file->context = json_object_get(file->json, "context");
    return ELT_OK;
}

elt_status result_file_read(const char *path, const char *clock, result_file *file) {
    *file = (result_file){0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAULT("cannot read %s: %s", path, strerror(errno));
    char *text = allocate(MAX_RESULT_FILE_BYTES + 2, 1); /* pages that stay unused cost nothing */
    const size_t length = fread(text, 1, MAX_RESULT_FILE_BYTES + 1, stream);
    const elt_status status = ferror(stream) ? FAULT("%s", strerror(errno))
                                             : result_file_parse(text, length, clock, file);
    fclose(stream);
    free(text);
    return status == ELT_OK ? ELT_OK : FAULT("cannot read %s: %s", path, elt_last_error());
}

void result_file_free(result_file *file) {
    json_decref(file->json);
    free(file->results);
    *file = (result_file){0};
}

static int by_name_and_twin(const void *left, const void *right) {
    const benchmark_result *a = left, *b = right;
    const int order = strcmp(a->name, b->name);
    return order ? order : compare_numbers((double)a->twin, (double)b->twin);
}

const benchmark_result *result_file_find(const result_file *file, const benchmark_result *like) {
    return bsearch(like, file->results, file->count, sizeof *file->results, by_name_and_twin);
}

void result_file_amend(result_file *file, const benchmark_result *results, size_t count) {
    benchmark_result *all = allocate(file->count + count, sizeof *all);
    memcpy(all, file->results, file->count * sizeof *all);
    size_t total = file->count;
    FOR_EACH (const benchmark_result, r, results, count) {
        const benchmark_result *old = result_file_find(file, r);
        all[old ? (size_t)(old - file->results) : total++] = *r;
    }
    qsort(all, total, sizeof *all, by_name_and_twin);
    free(file->results);
    file->results = all;
    file->count = total;
}

char *result_label(const benchmark_result *result) {
    return result->twin ? format_text("%s #%zu", result->name, result->twin + 1)
                        : format_text("%s", result->name);
}
