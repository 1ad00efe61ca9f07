/* Where a ufunc keeps its inner loop for one dtype. There are three such places: the ufunc's own
 * table, its list of other packages' loops (ml_dtypes up to 0.6), and a method (from 0.7 on). */
#pragma once

#include "python/native/numpy_api.h"

/* A PyArrayMethod_StridedLoop in a method, and elsewhere a PyUFuncGenericFunction. */
typedef void any_loop(void);

typedef struct {
    PyUFuncObject *ufunc;
    int types[3];
    const PyUFuncGenericFunction *in_table;
    const PyUFunc_Loop1d *in_list;
    any_loop **in_method[2]; /* for any strides, and for contiguous operands */
} loop_place;

/* False if the ufunc has no such loop, or with an exception. A place that is found stays valid. */
bool find_place(PyUFuncObject *ufunc, PyArray_Descr *dtype, loop_place *place);

any_loop *loop_at(const loop_place *place);

/* False with an exception. */
bool put_loop(const loop_place *place, any_loop *loop);
