/* Compiles a formula's loops, and links libraries that run it in chosen ways. */
#pragma once

#include "measure/isolate.h"
#include "tuner/formulas/parts.h"

enum { MOST_CUTS = 3, MOST_WAYS = 32, WAY_NAME_SIZE = 48 };

/* The words of $CC, or else cc, gcc or clang; or NULL if there is no such program. */
const char *const *formula_compiler(void);

typedef struct {
    int most_kernels;
    size_t count;
    part_range *parts;
} cut;

typedef enum { PLAIN, PREFETCHING, STREAMING, MEMORY_USES } memory_use;

/* What becomes an elt_formula_variant. The interpreter has no unroll. */
typedef struct {
    int cut, unroll;
    memory_use memory;
    size_t from;
} way;

typedef struct {
    const elt_expr *expr;
    cut cuts[MOST_CUTS];
    way ways[MOST_WAYS]; /* the interpreter, and then each loop with every use of memory */
    size_t cut_count, way_count;
    char *objects[MOST_CUTS * UNITS + 1]; /* in the cache, and then NULL */
} formula_loops;

/* It has only the interpreter's way if no step can be compiled. */
formula_loops loops_plan(const elt_expr *e);
void loops_release(formula_loops *l);

void way_name(const formula_loops *l, way w, char name[WAY_NAME_SIZE]);

/* Both have said why, under this title, if they fail. The library lies in the cache, and its path
 * is to be released with free. */
isolation_end loops_compile(formula_loops *l, const char *title, double deadline);
isolation_end loops_link(const formula_loops *l, const way *ways, size_t count, const char *title,
                         double deadline, char **library);

/* A variant for each of the ways that it was linked with. It fails by isolation_fail. */
const elt_formula_variant *library_load(const char *library);
