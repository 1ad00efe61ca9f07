/* What identifies other people's code, so that a table's choice holds only for the code that the
 * tuner checked. Our own tests answer for what is built in. */
#pragma once

#include "runtime/base/code_hash.h"
#include "runtime/registry/registry.h"

/* For a holder of the lock, before the plugin's definitions are committed. */
void elt_set_plugin_code(int plugin, const elt_code_hash *code);

/* A hash of the plugins that define a variant, its op and its dtype, with their revisions and the
 * variant's algorithm. It is 0 if all three are built in. */
uint64_t elt_variant_code(const elt_variant *v);

/* Whether any of those plugins is part of the program's own file, which no tuner can load. */
bool elt_variant_is_in_program(const elt_variant *v);
