#include "runtime/registry/code.h"

#include "runtime/base/hash.h"

static struct {
    uint64_t hash;
    bool is_in_program;
} plugins[ELT_MAX_PLUGINS];

void elt_set_plugin_code(int plugin, const elt_code_hash *code) {
    plugins[plugin].hash = code->hash;
    plugins[plugin].is_in_program = code->is_in_program;
}

static uint64_t hash_definition(uint64_t hash, int plugin, uint32_t revision) {
    return plugin ? elt_hash_word(elt_hash_word(hash, plugins[plugin].hash), revision) : hash;
}

uint64_t elt_variant_code(const elt_variant *v) {
    const elt_variant_def *def = &v->def;
    uint64_t hash = hash_definition(0, v->plugin, def->revision);
    hash = hash_definition(hash, elt_op_plugin(def->op), elt_op_entry(def->op)->revision);
    hash = hash_definition(hash, elt_dtype_plugin(def->dtype), 0);
    return hash ? elt_hash_bytes(hash, def->algorithm, strlen(def->algorithm)) : 0;
}

bool elt_variant_is_in_program(const elt_variant *v) {
    return plugins[v->plugin].is_in_program || plugins[elt_op_plugin(v->def.op)].is_in_program ||
           plugins[elt_dtype_plugin(v->def.dtype)].is_in_program;
}
