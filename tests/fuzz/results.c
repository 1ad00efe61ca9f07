/* The reader of Google Benchmark's JSON. */
#include <string.h>

#include "bench/compare/result_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup(size ? (const char *)data : "", size);
    result_file file;
    if (result_file_parse(text, strlen(text), "real_time", &file) == ELT_OK) {
        for (size_t i = 0; i < file.count; i++)
            require(result_file_find(&file, file.results[i].name) == &file.results[i]);
        result_file_free(&file);
    }
    free(text);
    return 0;
}
