#include "tuner/formulas/source.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/registry/rules.h"
#include "support/memory.h"

/* The value of node 7 is v7, and the array that it is read from or written to is a7. */
typedef struct {
    FILE *to;
    const elt_expr *e;
    const unit_def *unit;
    port *ports;
    bool *is_loaded;
} writer;

static const elt_node *node_at(const writer *w, int index) { return &w->e->graph.nodes[index]; }

static const char *op_id(elt_op op) {
#define ID(OP, ...) [ELT_OP_##OP] = #OP,
    static const char *const ids[] = {ELT_OPS(ID)};
    return ids[op];
}

/* ---- Values (see variants/formula/values.h) ---- */

static bool is_mask(const writer *w, int index) { return node_at(w, index)->dtype == ELT_BOOL; }
static bool is_real(const writer *w, int i) { return node_at(w, i)->dtype == w->unit->lanes; }

static const char *type_of(const writer *w, int index) {
    return is_mask(w, index) ? "vmask" : is_real(w, index) ? "vreal" : "vblock";
}

/* These name the functions between a value and its bytes, or nothing where the two are the same. */
static const char *from_bytes(const writer *w, int index) {
    if (is_mask(w, index))
        return w->ports[index].is_sign ? "mask_of_sign" : "mask_of_bools";
    return is_real(w, index) ? "real_of" : "";
}

static const char *to_bytes(const writer *w, int index) {
    if (is_mask(w, index))
        return w->ports[index].is_sign ? "sign_of_mask" : "bools_of_mask";
    return is_real(w, index) ? "block_of" : "";
}

/* The node's inputs, each as `format` has it around its bytes; or without one, as values. */
static void write_inputs(const writer *w, const elt_node *node, const char *format) {
    for (int k = 0; k < ELT_MAX_INPUTS && node->arguments[k]; k++) {
        char value[32], bytes[64];
        const int input = node->arguments[k];
        snprintf(value, sizeof value, node_at(w, input)->is_uniform ? "v%d" : "v%d[u]", input);
        snprintf(bytes, sizeof bytes, "%s(%s)", to_bytes(w, input), value);
        fputs(k ? ", " : "", w->to);
        fprintf(w->to, format ? format : "%s", format ? bytes : value);
    }
}

static void start_let(const writer *w, int index) {
    fprintf(w->to, "        LET(%s, v%d, ", type_of(w, index), index);
}

/* ---- Memory ---- */

/* Which of the formula's own arrays a port is, or -1. */
static int tensor_of(const writer *w, int index) {
    const int tensor = w->ports[index].place - elt_tensor_place(0);
    return tensor < w->e->tensors ? tensor : -1;
}

static void write_streaming(const writer *w, int index) {
    const int tensor = tensor_of(w, index);
    fprintf(w->to, tensor >= 0 && w->ports[index].is_output ? "is_streamed(&p, %d)" : "false",
            tensor);
}

static void write_prefetch(const writer *w, int index) {
    if (tensor_of(w, index) < 0)
        return;
    fprintf(w->to, "        prefetch(&p, a%d, %d, ", index, w->ports[index].bytes);
    write_streaming(w, index);
    fputs(");\n", w->to);
}

static void write_loads(const writer *w, const elt_node *node) {
    for (int k = 0; k < ELT_MAX_INPUTS; k++) {
        const int input = node->arguments[k];
        if (node_at(w, input)->is_uniform || w->ports[input].is_output || w->is_loaded[input])
            continue;
        write_prefetch(w, input);
        start_let(w, input);
        fprintf(w->to, "%s(load(&p, u, a%d, %d)));\n", from_bytes(w, input), input,
                w->ports[input].bytes);
        w->is_loaded[input] = true;
    }
}

static void write_store(const writer *w, int index) {
    write_prefetch(w, index);
    fprintf(w->to, "        STORE(a%d, %d, ", index, w->ports[index].bytes);
    write_streaming(w, index);
    fprintf(w->to, ", %s(v%d[u]));\n", to_bytes(w, index), index);
}

/* ---- Steps ---- */

/* A call of a function on values, whose name is in two pieces. */
static void write_call(const writer *w, int index, const char *stem, const char *ending) {
    start_let(w, index);
    fprintf(w->to, "%s%s(", stem, ending);
    write_inputs(w, node_at(w, index), NULL);
    fputs("));\n", w->to);
}

static void write_cast(const writer *w, int index) {
    const elt_dtype_def *to = elt_dtype_entry(node_at(w, index)->dtype),
                        *from = elt_dtype_entry(node_at(w, node_at(w, index)->arguments[0])->dtype);
    if (from == to)
        write_call(w, index, "", "");
    else if (is_real(w, index))
        write_call(w, index, "from_", from->name);
    else
        write_call(w, index, "to_", to->part ? "complex" : to->name);
}

static void write_test(const writer *w, const elt_variant *v, int index) {
    const bool is_complex = elt_dtype_entry(v->def.dtype)->part;
    start_let(w, index);
    fprintf(w->to, "%s(%s_%s_math(", is_complex ? "m_in_memory_order" : "", op_id(v->def.op),
            v->def.algorithm);
    write_inputs(w, node_at(w, index), is_complex ? "decode(%s.reg)" : NULL);
    fputs(")));\n", w->to);
}

static bool has_params(const elt_node *node) {
    return node->kind == NODE_CALL && elt_param_count(elt_op_entry(node->op)) > 0;
}

/* `second` is the node of a second output, or 0. */
static void write_math(const writer *w, const elt_variant *v, int index, int second) {
    if (second)
        fprintf(w->to, "        vblock second%d[MOST_VECTORS];\n", second);
    fprintf(w->to, "        LET_ALONE(%s, v%d, ", type_of(w, index), index);
    fprintf(w->to, "%s(take(&p, %s_%s_step, (step_input){", from_bytes(w, index), op_id(v->def.op),
            v->def.algorithm);
    write_inputs(w, node_at(w, index), "%s");
    if (has_params(node_at(w, index)))
        fprintf(w->to, ", .params = &params%d", index);
    fprintf(w->to, second ? "}, &second%d[u])));\n" : "}, NULL)));\n", second);
    if (!second)
        return;
    start_let(w, second);
    fprintf(w->to, "%s(second%d[u]));\n", from_bytes(w, second), second);
}

static void write_step(const writer *w, int at) {
    const int *made = w->e->steps[at].nodes;
    const elt_node *node = node_at(w, made[0]);
    const elt_binding b = w->e->first_bindings[at];
    const char *exact = exact_op_of(w->e, at);
    write_loads(w, node);
    if (exact)
        write_call(w, made[0], exact, elt_dtype_entry(node->dtype)->part ? "_complex" : "_exact");
    else if (node->kind == NODE_CAST)
        write_cast(w, made[0]);
    else if (is_mask(w, made[0]))
        write_test(w, b.first, made[0]);
    else
        write_math(w, b.first, made[0], b.second ? 0 : made[1]);
    if (b.second)
        write_math(w, b.second, made[1], 0);
}

/* ---- Parts ---- */

/* The compiler can make use of a constant, as when it divides by 2. */
static void declare_port(const writer *w, int index) {
    const elt_node *node = node_at(w, index);
    const port *p = &w->ports[index];
    static const char *const lists[] = {NULL, "outputs", "inputs", "others"};
    const elt_address at = elt_address_of(w->e, p->place);
    if (!node->is_uniform)
        fprintf(w->to, "    char *const a%d = call->%s[%d];\n", index, lists[at.list], at.index);
    else if (node->kind == NODE_CONSTANT && is_real(w, index))
        fprintf(w->to, "    const vreal v%d = v_real(b_splat((ubits)%#" PRIx64 "));\n", index,
                node->constant[0] & UINT64_MAX >> (64 - 8 * p->bytes));
    else
        fprintf(w->to, "    const %s v%d = %s(repeated(call->%s[%d], %d));\n", type_of(w, index),
                index, from_bytes(w, index), lists[at.list], at.index, p->bytes);
}

void write_part(FILE *to, const elt_expr *e, part_range part, const char *name) {
    const int nodes = e->graph.end;
    const writer w = {to, e, &unit_defs[part.unit], ports_of(e, part),
                      allocate(nodes, sizeof(bool))};
    fprintf(to, "\nPART(%s) {\n", name);
    for (int i = 1; i < nodes; i++)
        if (w.ports[i].place)
            declare_port(&w, i);
    for (int at = part.first; at < part.end; at++)
        if (has_params(node_at(&w, e->steps[at].nodes[0])))
            fprintf(to, "    const elt_params params%d = call->params_of(call, %d);\n",
                    e->steps[at].nodes[0], at);
    fputs("    for (; has_room(&p, end); p.at += p.count) {\n", to);
    for (int at = part.first; at < part.end; at++)
        write_step(&w, at);
    fputs("        if (must_stop(&p))\n            break;\n", to);
    for (int i = 1; i < nodes; i++)
        if (w.ports[i].place && w.ports[i].is_output)
            write_store(&w, i);
    fprintf(to, "    }\n    return p.at;\n}\nSETTLING_LOOP(%s)\n", name);
    free(w.is_loaded);
    free(w.ports);
}

/* ---- Units ---- */

static void write_list(FILE *to, const elt_variant *v, unit_kind unit) {
    const math_list *list = v ? math_of(v) : NULL;
    if (list && list->unit == unit)
        fprintf(to,
                "#ifndef HAS_%1$s\n#define HAS_%1$s\n#include \"%2$s\"\n%1$s(DEFINE_ROW)\n#endif\n",
                list->rows, list->header);
}

void write_unit_head(FILE *to, const elt_expr *e, unit_kind unit) {
    const unit_def *def = &unit_defs[unit];
    fprintf(to,
            "#define LANE_BITS %u\n#define PRECISION %d\n#define CODEC \"math/codec/%s.h\"\n"
            "#include \"formula/loop.h\"\n#include \"math/shapes/%s.h\"\n",
            8 * elt_dtype_entry(def->lanes)->bytes, def->precision, def->codec, def->shapes);
    for (int at = e->uniform_steps; at < e->step_count; at++)
        if (!exact_op_of(e, at)) {
            write_list(to, e->first_bindings[at].first, unit);
            write_list(to, e->first_bindings[at].second, unit);
        }
}
