/* Puts shared loops into NumPy's ufuncs, and takes them out again. */
#include "python/native/numpy/ufunc_loops.h"

#include <string.h>

#include "python/native/arguments.h"
#include "python/native/numpy/shared_loop.h"
#include "runtime/base/settings.h"

/* A slot stays valid once its loop is returned, as another thread may still be running it. */
typedef struct {
    shared_loop loop;
    PyUFuncObject *ufunc; /* held while the loop is taken */
    int types[3];
} slot;

enum { DTYPES = ELT_C128 - ELT_BF16 + 1 };

#define COUNT(...) +1
enum { OPS = 0 ELT_OPS(COUNT) };

static slot slots[OPS][DTYPES];

/* NumPy passes on the replaced loop's data pointer, so each slot needs a function of its own. */
#define DEFINE_ENTRY(ID, DTYPE)                                                               \
    static void enter_##ID##_##DTYPE(char **operands, const Py_ssize_t *count,                \
                                     const Py_ssize_t *steps, void *data) {                   \
        run_shared_loop(operands, count, steps, data, &slots[ID - 1][DTYPE - ELT_BF16].loop); \
    }
#define NAME_ENTRY(ID, DTYPE) enter_##ID##_##DTYPE,
#define EACH_DTYPE(X, ID) \
    X(ID, ELT_BF16) X(ID, ELT_F16) X(ID, ELT_F32) X(ID, ELT_F64) X(ID, ELT_C64) X(ID, ELT_C128)
#define DEFINE_ENTRIES(ID, ...) EACH_DTYPE(DEFINE_ENTRY, ELT_OP_##ID)
#define NAME_ENTRIES(ID, ...) {EACH_DTYPE(NAME_ENTRY, ELT_OP_##ID)},

ELT_OPS(DEFINE_ENTRIES)
static const PyUFuncGenericFunction entries[OPS][DTYPES] = {ELT_OPS(NAME_ENTRIES)};

/* The loop that another package, such as ml_dtypes, has registered for these types; or NULL. */
static const PyUFunc_Loop1d *find_user_loop(const PyUFuncObject *ufunc, const int *types) {
    PyObject *key = ufunc->userloops ? PyLong_FromLong(types[0]) : NULL;
    PyObject *capsule = key ? PyDict_GetItem(ufunc->userloops, key) : NULL;
    Py_XDECREF(key);
    const PyUFunc_Loop1d *found = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    while (found && memcmp(found->arg_types, types, ufunc->nargs * sizeof *types) != 0)
        found = found->next;
    return found;
}

/* False if there is no such loop, or with an exception. `replaced` is set before `loop` can run. */
static bool swap_loop(PyUFuncObject *ufunc, const int *types, PyUFuncGenericFunction loop,
                      PyUFuncGenericFunction *replaced) {
    const PyUFunc_Loop1d *registered = find_user_loop(ufunc, types);
    if (!registered)
        return !PyErr_Occurred() &&
               PyUFunc_ReplaceLoopBySignature(ufunc, loop, types, replaced) == 0;
    *replaced = registered->func;
    return PyUFunc_RegisterLoopForType(ufunc, types[0], loop, types, registered->data) == 0;
}

/* A build may have left out the kernels whose speed was measured. */
static bool has_widest_kernel(elt_op op, elt_dtype dtype) {
    ELT_FOR_EACH_VARIANT(v, op, dtype)
    if (v->def.isa == elt_get_settings()->widest_isa)
        return true;
    return false;
}

PyObject *take_loop(PyObject *module, PyObject *args) {
    (void)module;
    PyUFuncObject *ufunc;
    elt_op op;
    elt_dtype dtype;
    int type_number;
    double safe, limit;
    Py_ssize_t fewest;
    if (!bind_numpy())
        return PyErr_Format(PyExc_RuntimeError, "NumPy is not bound");
    if (!PyArg_ParseTuple(args, "O!iO&iddn", &PyUFunc_Type, &ufunc, &op, to_dtype, &dtype,
                          &type_number, &safe, &limit, &fewest))
        return NULL;
    const elt_cell *cell =
        op >= 1 && op <= OPS && dtype <= ELT_C128 ? elt_planned_cell(&elt_cpu, op, dtype) : NULL;
    if (!cell || !cell->is_simple || cell->signature.out[0] != dtype ||
        (int)cell->signature.inputs != ufunc->nin || ufunc->nout != 1)
        return PyErr_Format(PyExc_ValueError, "op %d cannot serve %R", op, ufunc);
    slot *s = &slots[op - 1][dtype - ELT_BF16];
    if (s->ufunc)
        return PyBool_FromLong(s->ufunc == ufunc);
    if (!has_widest_kernel(op, dtype))
        Py_RETURN_FALSE;

    s->types[0] = s->types[1] = s->types[2] = type_number;
    const PyUFuncGenericFunction entry = entries[op - 1][dtype - ELT_BF16],
                                 earlier = s->loop.original;
    s->loop = (shared_loop){.original = earlier,
                            .op = op,
                            .cell = cell,
                            .inputs = ufunc->nin,
                            .bytes = cell->signature.out_bytes[0],
                            .fewest = fewest,
                            .screen = make_screen(dtype, safe, limit)};
    if (!swap_loop(ufunc, s->types, entry, &s->loop.original))
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_False);
    if (s->loop.original == entry) /* another package that replaces loops had put ours back */
        s->loop.original = earlier;
    s->ufunc = (PyUFuncObject *)Py_NewRef((PyObject *)ufunc);
    Py_RETURN_TRUE;
}

PyObject *return_loops(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    for (int op = 0; op < OPS; op++)
        for (slot *s = slots[op]; s < slots[op] + DTYPES; s++) {
            PyUFuncGenericFunction ours;
            if (s->ufunc && !swap_loop(s->ufunc, s->types, s->loop.original, &ours) &&
                PyErr_Occurred())
                return NULL;
            Py_CLEAR(s->ufunc);
        }
    Py_RETURN_NONE;
}
