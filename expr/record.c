#include "expr/record.h"

#include "runtime/registry/rules.h"

const char *const elt_kind_words[] = {"array", "scalar", "number", NULL};
const char *const elt_library_words[] = {"c", "numpy", "pytorch", NULL};

elt_tally *elt_formula_tally(const char *text, const elt_variable variables[], size_t count,
                             elt_promotion rules, elt_tier tier) {
    json_t *list = json_array();
    for (const elt_variable *v = variables; v < variables + count; v++)
        json_array_append_new(list, json_pack("{ss ss ss}", "name", v->name, "dtype",
                                              elt_dtype_entry(v->dtype)->name, "kind",
                                              elt_kind_words[v->kind]));
    return elt_tally_for(ELT_FORMULA_LIST,
                         json_pack("{ss so ss ss ss}", "text", text, "variables", list, "tier",
                                   elt_tier_name(tier), "rules", elt_library_words[rules.library],
                                   "default_float", elt_dtype_entry(rules.default_float)->name));
}
