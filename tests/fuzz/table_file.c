/* The tuner's reader of tables, and what tune, merge and report do with one. */
#include "tuner/store/table_file.h"
#include "tests/fuzz/fuzz.h"
#include "tuner/report/page.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    elt_table table, merged;
    if (!table_file_read(as_file(data, size), &table))
        return 0;
    const entry_key key = {ELT_OP_EXP2, ELT_F32, ELT_TIER_ACCURATE};
    const elt_table_entry *entry = table_find(&table, "cpu", key);
    require(!entry || table_provenance(&table, entry).stamp >= 0);
    free(report_page(&(elt_layers){1, {{.table = table}}}, &(json_t *){NULL}, &(selection){0}));

    /* What we write, we can read. */
    unlink("merged.json");
    if (table_file_update("merged.json", table.json)) {
        require(table_file_read("merged.json", &merged) && merged.entry_count <= table.entry_count);
        require(!entry || table_find(&merged, "cpu", key)->band_count == entry->band_count);
        elt_table_free(&merged);
    }
    elt_table_free(&table);
    return 0;
}
