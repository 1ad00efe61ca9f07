/* Puts shared loops into NumPy's ufuncs, and takes them out again. */
#include "python/native/numpy/ufunc_loops.h"

#include <string.h>

#include "python/native/arguments.h"
#include "python/native/numpy/candidates.h"
#include "python/native/numpy/places.h"
#include "python/native/numpy/shared_loop.h"

/* A slot stays valid once its loop is returned, as another thread may still be running it. */
typedef struct {
    shared_loop loop;
    loop_place place;
    any_loop *entry;    /* ours */
    any_loop *replaced; /* by the entry, which passes work on to it */
    bool is_installed;  /* the entry is in its place, or under a loop that was put there later */
} slot;

enum { DTYPES = ELT_C128 - ELT_BF16 + 1 };

/* ---- Entries ---- */

/* A method's loop takes more than one pointer, so ours hands these on as its `data`. */
typedef struct {
    PyArrayMethod_StridedLoop *loop;
    PyArrayMethod_Context *context;
    NpyAuxData *auxiliary;
    int status;
} method_call;

static void call_method(char **operands, const npy_intp *count, const npy_intp *steps, void *data) {
    method_call *call = data;
    if (call->status == 0)
        call->status = call->loop(call->context, operands, count, steps, call->auxiliary);
}

typedef struct {
    const char *name;
    elt_op op;
    int traits;
    PyUFuncGenericFunction entries[DTYPES];
    PyArrayMethod_StridedLoop *method_entry; /* for bf16 */
    ufunc_call *call_entry;
    struct state {
        slot slots[DTYPES];
        ufunc_call *replaced_call;
    } * state;
} candidate;

/* NumPy passes on the replaced loop's data pointer, so each slot needs a function of its own. */
#define DEFINE_ENTRY(name, DTYPE)                                                                  \
    static void enter_##name##_##DTYPE(char **operands, const npy_intp *count,                     \
                                       const npy_intp *steps, void *data) {                        \
        run_shared_loop(operands, count, steps, data, &name##_state.slots[DTYPE - ELT_BF16].loop); \
    }
#define NAME_ENTRY(name, DTYPE) [DTYPE - ELT_BF16] = enter_##name##_##DTYPE,
#define EACH_DTYPE(X, name) \
    X(name, ELT_BF16)       \
    X(name, ELT_F16) X(name, ELT_F32) X(name, ELT_F64) X(name, ELT_C64) X(name, ELT_C128)

#define DEFINE_ENTRIES(name, ...)                                                                 \
    static struct state name##_state;                                                             \
    EACH_DTYPE(DEFINE_ENTRY, name)                                                                \
    static int enter_##name##_method(PyArrayMethod_Context *context, char *const *operands,       \
                                     const npy_intp *count, const npy_intp *steps,                \
                                     NpyAuxData *auxiliary) {                                     \
        method_call call = {(PyArrayMethod_StridedLoop *)name##_state.slots[0].replaced, context, \
                            auxiliary, 0};                                                        \
        enter_##name##_ELT_BF16((char **)operands, count, steps, &call);                          \
        return call.status;                                                                       \
    }                                                                                             \
    static PyObject *enter_##name##_call(PyObject *ufunc, PyObject *const *args, size_t count,    \
                                         PyObject *keywords) {                                    \
        return call_plainly(name##_state.replaced_call, ufunc, args, count, keywords);            \
    }
#define ROW(name, ID, traits)        \
    {#name,                          \
     ELT_OP_##ID,                    \
     traits,                         \
     {EACH_DTYPE(NAME_ENTRY, name)}, \
     enter_##name##_method,          \
     enter_##name##_call,            \
     &name##_state},

CANDIDATES(DEFINE_ENTRIES)
static const candidate candidates[] = {CANDIDATES(ROW)};
enum { CANDIDATE_COUNT = sizeof candidates / sizeof *candidates };

/* ---- Taking and returning ---- */

static const candidate *candidate_for(const PyUFuncObject *ufunc) {
    for (const candidate *c = candidates; c < candidates + CANDIDATE_COUNT; c++)
        if (strcmp(c->name, ufunc->name) == 0)
            return c;
    return NULL;
}

/* False if the loop cannot be taken, or with an exception. */
static bool prepare_slot(const candidate *c, PyUFuncObject *ufunc, elt_dtype dtype,
                         PyArray_Descr *numpy_dtype, slot *s) {
    if (!prepare_shared_loop(&s->loop, ufunc, c->op, dtype, c->traits) ||
        !find_place(ufunc, numpy_dtype, &s->place))
        return false;
    if (!s->place.in_method[0])
        s->entry = (any_loop *)c->entries[dtype - ELT_BF16];
    else if (dtype == ELT_BF16)
        s->entry = (any_loop *)c->method_entry;
    Py_INCREF((PyObject *)ufunc);
    if (ufunc->nin == 2 && !s->loop.is_exact && !c->state->replaced_call) {
        c->state->replaced_call = (ufunc_call *)ufunc->vectorcall;
        ufunc->vectorcall = (void *)c->call_entry; /* it changes no result, so it stays */
    }
    return s->entry != NULL;
}

/* A loop that was put over ours may call ours, which therefore must never call that loop. */
static bool install(slot *s) {
    any_loop *current = loop_at(&s->place);
    if (current != s->entry && (!s->is_installed || current == s->replaced)) {
        s->replaced = current;
        s->loop.original = s->place.in_method[0] ? call_method : (PyUFuncGenericFunction)current;
        if (!put_loop(&s->place, s->entry))
            return false;
    }
    s->is_installed = true;
    switch_shared_loop(&s->loop, true);
    return true;
}

/* A loop that was put over ours stays. If it calls ours, that only passes the call on. */
static bool uninstall(slot *s) {
    switch_shared_loop(&s->loop, false);
    s->is_installed &= loop_at(&s->place) != s->entry;
    return loop_at(&s->place) != s->entry || put_loop(&s->place, s->replaced);
}

PyObject *take_loop(PyObject *module, PyObject *args) {
    (void)module;
    PyUFuncObject *ufunc;
    elt_dtype dtype;
    PyArray_Descr *numpy_dtype;
    if (!bind_numpy())
        return PyErr_Format(PyExc_RuntimeError, "NumPy 2 has not been imported");
    if (!PyArg_ParseTuple(args, "O!O&O!", &PyUFunc_Type, &ufunc, to_dtype, &dtype,
                          &PyArrayDescr_Type, &numpy_dtype))
        return NULL;
    const candidate *c = candidate_for(ufunc);
    if (!c || dtype < ELT_BF16 || dtype > ELT_C128)
        return PyErr_Format(PyExc_ValueError, "no kernel can serve %R on %R", ufunc, numpy_dtype);
    const elt_status status = elt_init();
    if (status != ELT_OK)
        return raise_error(status);
    slot *s = &c->state->slots[dtype - ELT_BF16];
    if (!(s->entry || prepare_slot(c, ufunc, dtype, numpy_dtype, s)) || !install(s))
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_False);
    return PyBool_FromLong(loop_at(&s->place) == s->entry);
}

PyObject *return_loops(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    for (const candidate *c = candidates; c < candidates + CANDIDATE_COUNT; c++)
        for (slot *s = c->state->slots; s < c->state->slots + DTYPES; s++)
            if (s->entry && !uninstall(s))
                return NULL;
    Py_RETURN_NONE;
}
