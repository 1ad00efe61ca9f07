/* The symbols that elemtune-loops links into a program: the vector functions, and libm's own, for
 * the elements that a loop takes one at a time.
 *
 * They are hidden, so other libraries in the process keep libm's, and weak, so that a program may
 * have a `log` of its own. */
#define VISIBILITY "hidden"

#include "mvec/symbols.h"

/* The linker is asked for this. So it takes the symbols even if libm came first on its line. */
const char elt_loops = 0;

#define DEFINE_PAIR(symbol, class, target, dtype, OP)                       \
    SYMBOL(void, symbol, (dtype x, dtype * sine, dtype * cosine), target) { \
        STORE_SINES_AND_COSINES(class, dtype, x, &sine, &cosine)            \
    }

#define DEFINE_SCALARS(OP, name, form, ...) \
    DEFINE_##form(name##f, float, , f32, OP) DEFINE_##form(name, double, , f64, OP)
VECTOR_FUNCTIONS(DEFINE_SCALARS) /* NOLINT(bugprone-sizeof-expression): one lane */
