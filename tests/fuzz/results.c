/* The reader of Google Benchmark's JSON, and the comparison and reports that follow from it. */
#include <string.h>

#include "gate/output/output.h"
#include "gate/results/unpaired.h"
#include "support/json.h"
#include "support/memory.h"
#include "tests/fuzz/fuzz.h"

static bool any_name(const char *name, const void *state) {
    (void)name, (void)state;
    return true;
}

static void check_reports(const comparison *c) {
    char *text;
    size_t size;
    FILE *to = open_memstream(&text, &size);
    write_json(to, c);
    fflush(to);
    json_t *report = json_loadb(text, size, 0, NULL);
    require(json_array_size(json_object_get(report, "rows")) == c->finding_count);
    json_decref(report);
    write_text(to, c);
    write_markdown(to, c);
    write_junit(to, c);
    fclose(to);
    require(!strchr(text, '\x1b'));
    free(text);
}

static void compare_with_itself(const result_file *file) {
    comparison c = {.base = "base", .head = "head", .threshold = 0.03};
    compare_results(file, file, &(unpaired_options){.filter.wanted = any_name}, &c);
    comparison_finish(&c);
    require(c.finding_count == file->count);
    /* Without a date they may be two noisy runs that happen to agree. */
    const size_t unsure =
        *json_text_at(file->context, "date") ? 0 : comparison_count(&c, OUTCOME_UNSURE);
    require(comparison_count(&c, OUTCOME_SAME) + comparison_count(&c, OUTCOME_SKIPPED) + unsure ==
            file->count);
    check_reports(&c);
    comparison_free(&c);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = allocate(size + 1, 1);
    if (size)
        memcpy(text, data, size);
    result_file file;
    if (result_file_parse(text, size, "real_time", &file) == ELT_OK) {
        compare_with_itself(&file);
        result_file_free(&file);
    }
    free(text);
    return 0;
}
