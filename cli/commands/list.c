#include <stdio.h>

#include "cli/options.h"
#include "runtime/base/cpu.h"
#include "runtime/registry/rules.h"
#include "support/json.h"
#include "tuner/backends/device.h"

static json_t *variant_json(const elt_variant *v) {
    json_t *tiers = json_array();
    for (int tier = 0; tier < ELT_TIER_COUNT; tier++)
        if (elt_variant_serves(v, (elt_tier)tier))
            json_array_append_new(tiers, json_string(elt_tier_name((elt_tier)tier)));
    return json_pack("{sssssssssssosb}", "op", elt_op_info(v->def.op)->name, "dtype",
                     elt_dtype_info(v->def.dtype)->name, "variant", v->def.name, "algorithm",
                     v->def.algorithm, "isa", elt_isa_name(v->def.isa), "tiers", tiers, "runs_here",
                     runs_on_chosen_device(v));
}

static void print_json(const cell *cells, size_t count) {
    json_t *ops = json_array(), *dtypes = json_array(), *variants = json_array();
    for (elt_op op = 1; op < elt_op_end(); op++)
        json_array_append_new(ops, json_string(elt_op_info(op)->name));
    for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
        json_array_append_new(dtypes, json_string(elt_dtype_info(dtype)->name));
    for (size_t i = 0; i < count; i++) {
        ELT_FOR_EACH_VARIANT(v, cells[i].op, cells[i].dtype) {
            json_array_append_new(variants, variant_json(v));
        }
    }
    json_auto_t *json = json_pack("{sososo}", "ops", ops, "dtypes", dtypes, "variants", variants);
    json_write_lines(json, stdout);
}

static void print_variant(const elt_variant *v) {
    printf("%-14s %-6s %-28s %-5s", elt_op_info(v->def.op)->name,
           elt_dtype_info(v->def.dtype)->name, v->def.name,
           runs_on_chosen_device(v) ? "yes" : "no");
    int served = 0;
    for (int tier = 0; tier < ELT_TIER_COUNT; tier++)
        if (elt_variant_serves(v, (elt_tier)tier))
            printf("%s%s", served++ ? "," : " ", elt_tier_name((elt_tier)tier));
    puts(served ? "" : " none (replaced)");
}

static exit_code run(int argc, char **argv) {
    selection chosen = {0};
    bool as_json = false;
    const cli_option options[] = {SELECTION_OPTIONS(&chosen),
                                  DEVICE_OPTION,
                                  {"json", NULL, "print JSON", parse_switch, &as_json},
                                  {0}};
    cli_parse(argc, argv, options, 0, 0);
    size_t count;
    const cell *cells = selected_cells(&chosen, &count);
    if (as_json) {
        print_json(cells, count);
        return EXIT_FINE;
    }
    printf("%-14s %-6s %-28s %-5s %s\n", "op", "dtype", "variant", "runs", "tiers");
    for (size_t i = 0; i < count; i++) {
        ELT_FOR_EACH_VARIANT(v, cells[i].op, cells[i].dtype) { print_variant(v); }
    }
    return EXIT_FINE;
}

const command list_command = {
    "list", "", "List the variants of each op and dtype",
    "With each: whether the device runs it, and the tiers that it serves.", run};
