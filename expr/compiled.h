/* The loops that the tuner compiled for a formula (see variants/formula/part.h). */
#pragma once

#include "expr/machine.h"
#include "runtime/base/notes.h"

/* The last pass of compiling: notes what the loops would depend on, and looks for them in the
 * kernel store. False if memory runs out. */
bool elt_find_compiled(elt_expr *e);

/* A hash of all that goes into the loops. The names and the order of the variables do not. */
uint64_t elt_formula_key(const elt_expr *e);

/* What the kernel store has under that key; or NULL, with the reasons in the notes. */
const elt_formula_variant *elt_stored_variants(const elt_expr *e, elt_notes *notes);

/* Where a part finds a place. */
typedef struct {
    enum { ELT_NOWHERE, ELT_AMONG_OUTPUTS, ELT_AMONG_INPUTS, ELT_AMONG_OTHERS } list;
    int index;
} elt_address;
elt_address elt_address_of(const elt_expr *e, int place);

/* The first step whose algorithm is not the one that it had when the program was made, or -1. */
int elt_changed_step(const elt_expr *e, const elt_binding *bindings);

/* The compiled variant for a run on n elements, or NULL if the interpreter serves. */
const elt_formula_variant *elt_compiled_variant(const elt_expr *e, const elt_binding *bindings,
                                                size_t n);

/* Whether one loop does all that differs from element to element. */
static inline bool elt_is_one_part(const elt_expr *e, const elt_formula_variant *v) {
    return v && v->parts->first == e->uniform_steps && v->parts->end == e->step_count;
}

/* Runs a part on n elements. It may stream the outputs whose bits are set in `streamed`. */
void elt_run_part(const elt_expr *e, const elt_part *part, char *const *places, size_t n,
                  bool prefetches, uint32_t streamed);
