typedef double part;
typedef long double wide;
#define LIST elt_by_libm_f64

#include "mvec/by_libm.h"
