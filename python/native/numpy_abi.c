#include "python/native/numpy_abi.h"

numpy_api numpy;

enum { ABI_2 = 0x02000000 };

/* Places in NumPy's two tables of functions. */
enum { ABI_VERSION = 0, ARRAY_TYPE = 2, DESCR_FROM_TYPE = 45, NEW_FROM_DESCR = 94 };
enum { UFUNC_TYPE = 0, REGISTER_LOOP_FOR_TYPE = 2, REPLACE_LOOP_BY_SIGNATURE = 30 };

static void **table_of(PyObject *core, const char *name) {
    PyObject *capsule = PyObject_GetAttrString(core, name);
    void **table = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    Py_XDECREF(capsule);
    return table;
}

PyObject *bind_numpy(PyObject *module, PyObject *core) {
    (void)module;
    void **arrays = table_of(core, "_ARRAY_API");
    void **ufuncs = arrays ? table_of(core, "_UFUNC_API") : NULL;
    if (!ufuncs)
        return NULL;
    if (((unsigned (*)(void))arrays[ABI_VERSION])() != ABI_2)
        return Py_NewRef(Py_False);
    numpy = (numpy_api){arrays[ARRAY_TYPE],
                        ufuncs[UFUNC_TYPE],
                        arrays[DESCR_FROM_TYPE],
                        arrays[NEW_FROM_DESCR],
                        ufuncs[REGISTER_LOOP_FOR_TYPE],
                        ufuncs[REPLACE_LOOP_BY_SIGNATURE]};
    return Py_NewRef(Py_True);
}

static const struct {
    elt_dtype dtype;
    int type_number;
} shared[] = {{ELT_F64, 12},  {ELT_F32, 11}, {ELT_BOOL, 0},
              {ELT_C128, 15}, {ELT_C64, 14}, {ELT_F16, 23}};

elt_dtype dtype_from_numpy(const numpy_dtype *dtype) {
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        if (shared[i].type_number == dtype->type_number && dtype->byte_order != '>')
            return shared[i].dtype;
    return ELT_DTYPE_NONE;
}

int numpy_type_number(elt_dtype dtype) {
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        if (shared[i].dtype == dtype)
            return shared[i].type_number;
    return -1;
}
