typedef float part;
typedef double wide;
#define LIST elt_by_libm_f32

#include "mvec/by_libm.h"
