/* Runs a function for one thread: its branches, calls, moves, loads and stores. */
#include <string.h>

#include "device_memory.h"
#include "program.h"

/* A load has its address last, and a store first. As on a GPU, a vector must be aligned as a whole.
 */
static void transfer(const function *f, const instruction *i) {
    const bool loads = i->code == PTX_ld;
    const size_t count = i->count - 1U, bytes = (size_t)i->type.bits / 8;
    char *at = pointer(i->operands[loads ? count : 0]->value + (uint64_t)i->offset);
    if ((uintptr_t)at & (count * bytes - 1))
        give_up("%s: a misaligned access of %zu bytes", f->name, count * bytes);
    if (!has(i, PTX_param) && !is_device_memory(at, count * bytes))
        give_up("%s: a %s outside any allocation", f->name, loads ? "load" : "store");
    for (size_t k = 0; k < count; k++, at += bytes) {
        if (loads) {
            uint64_t bits = 0;
            memcpy(&bits, at, bytes);
            i->operands[k]->value = as_type(bits, i->type);
        } else {
            memcpy(at, &i->operands[1 + k]->value, bytes);
        }
    }
}

/* Either side may be a list of equal parts, the lowest first. */
static void move(const instruction *i) {
    const int sources = i->count - i->results;
    const value_type part = {UNSIGNED, i->type.bits / sources, false};
    uint64_t whole = 0;
    for (int k = 0; k < sources; k++)
        whole |= as_type(i->operands[i->results + k]->value, part) << k * part.bits;
    for (int k = 0; k < i->results; k++)
        i->operands[k]->value = whole >> k * (i->type.bits / i->results);
}

static void copy_parameter(const symbol *to, const symbol *from) {
    memcpy(pointer(to->value), pointer(from->value), to->bytes);
}

/* The operands are the result if there is one, the function, and the arguments. */
static void call(const instruction *i) {
    const int results = !i->operands[0]->function;
    const function *callee = i->operands[results]->function;
    for (int k = results; k < callee->parameter_count; k++)
        copy_parameter(callee->parameters[k], i->operands[k + 1]);
    execute(callee);
    if (results)
        copy_parameter(i->operands[0], callee->parameters[0]);
}

void execute(const function *f) {
    for (size_t next = 0; next < f->length;) {
        const instruction *i = &f->body[next++];
        if (i->guard && (i->guard->value & 1) != i->runs_if)
            continue;
        switch (i->code) {
        case PTX_ret:
            return;
        case PTX_bra:
            next = i->operands[0]->value;
            break;
        case PTX_call:
            call(i);
            break;
        case PTX_ld:
        case PTX_st:
            transfer(f, i);
            break;
        case PTX_mov:
            move(i);
            break;
        default:
            i->operands[0]->value = compute(i);
        }
    }
    give_up("%s never returns", f->name);
}
