/* The reader of measurements, and the report that is made of them. */
#include "tuner/store/measurements.h"
#include "tests/fuzz/fuzz.h"
#include "tuner/report/page.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static elt_table_band bands[] = {{0, "scalar", NULL, 1, 0},
                                     {9, "avx2-poly-x1", "scalar", 2, 5}};
    static elt_table_entry entry = {"exp2", "f32", "cpu", "accurate", 0, 2, bands};
    json_t *measurements;
    if (measurements_read(as_file(data, size), &measurements))
        free(report_page(&(elt_layers){1, {{.table = {.entry_count = 1, .entries = &entry}}}},
                         &measurements, &(selection){0}));
    json_decref(measurements);
    return 0;
}
