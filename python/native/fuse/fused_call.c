/* A fused function runs at every call, with its own numbers and objects. Only its arrays are
 * replaced, and only if the survey finds that nothing can tell. */
#include "python/native/fuse/fused_call.h"

#include <pythread.h>

#include "elemtune/expr.h"
#include "python/native/fuse/compute.h"
#include "python/native/fuse/habit.h"
#include "python/native/fuse/stand_in.h"
#include "python/native/fuse/survey.h"
#include "python/native/fuse/trace.h"

enum { MOST_ARGUMENTS = 64 };

/* The values are the positional arguments, and then those that have `names`. */
typedef struct {
    PyObject *context, *const *values, *names, *out;
    Py_ssize_t positional, count, out_index;
    uint64_t circumstances;
} invocation;

static PyObject *part(const invocation *c, int field) { return PyTuple_GetItem(c->context, field); }

/* `callee` is a field of the context: one of the functions, or CONTEXT_OTHERWISE. */
static PyObject *call_with(const invocation *c, PyObject *const *values, int callee) {
    PyObject *arguments = PyTuple_New(c->positional), *keywords = c->names ? PyDict_New() : NULL;
    bool fine = arguments && (keywords || !c->names);
    for (Py_ssize_t i = 0; fine && i < c->count; i++) {
        if (i < c->positional)
            PyTuple_SetItem(arguments, i, Py_NewRef(values[i]));
        else if (i != c->out_index)
            fine =
                !PyDict_SetItem(keywords, PyTuple_GetItem(c->names, i - c->positional), values[i]);
    }
    PyObject *result =
        !fine ? NULL
        : callee != CONTEXT_OTHERWISE
            ? PyObject_Call(part(c, callee), arguments, keywords)
            : PyObject_CallFunctionObjArgs(part(c, callee), c->out, arguments, keywords, NULL);
    Py_XDECREF(arguments);
    Py_XDECREF(keywords);
    return result;
}

static bool gets_stand_in(const invocation *c, Py_ssize_t i) {
    return i != c->out_index && is_readable(c->values[i]);
}

/* As find_obstacle, or Py_False if there is no array to stand in for. */
static PyObject *obstacle_of(const invocation *c) {
    PyObject *roots[MOST_ARGUMENTS + 1];
    extent memory[MOST_ARGUMENTS];
    int root_count = 0, extent_count = 0;
    roots[root_count++] = part(c, CONTEXT_LAZY_FUNCTION);
    for (Py_ssize_t i = 0; i < c->count; i++) {
        if (gets_stand_in(c, i))
            memory[extent_count++] = extent_of((PyArrayObject *)c->values[i]);
        else if (i != c->out_index)
            roots[root_count++] = c->values[i];
    }
    return extent_count == 0
               ? Py_NewRef(Py_False)
               : find_obstacle(part(c, CONTEXT_SIGHTS), roots, root_count, memory, extent_count);
}

/* An array that is passed twice has one stand-in. */
static PyObject *replacement(trace *t, const invocation *c, Py_ssize_t i, PyObject *const *given) {
    if (!gets_stand_in(c, i))
        return Py_NewRef(c->values[i]);
    for (Py_ssize_t earlier = 0; earlier < i; earlier++)
        if (c->values[earlier] == c->values[i] && earlier != c->out_index)
            return Py_NewRef(given[earlier]);
    node *n = array_node((PyArrayObject *)c->values[i]);
    if (n && size_of(&n->shape) > t->largest_argument)
        t->largest_argument = size_of(&n->shape);
    return new_stand_in(t, n);
}

/* ---- The keyword out ---- */

static PyObject *item_of(PyObject *one_or_tuple, int k) {
    return PyTuple_CheckExact(one_or_tuple) ? PyTuple_GetItem(one_or_tuple, k) : one_or_tuple;
}

static int count_of(PyObject *one_or_tuple) {
    return PyTuple_CheckExact(one_or_tuple) ? (int)PyTuple_Size(one_or_tuple) : 1;
}

/* Whether the results are all that is left of the call, and can be computed where `out` lies. */
static bool fits_out(const trace *t, PyObject *result, PyObject *out) {
    int alive = 0;
    for (const stand_in *s = t->stand_ins; s; s = s->next)
        alive++;
    bool fits = alive > 0 && alive <= ELT_EXPR_MAX_OUTPUTS && alive == count_of(result) &&
                alive == count_of(out) && Py_REFCNT(result) == 1 &&
                PyTuple_CheckExact(result) == PyTuple_CheckExact(out);
    for (int k = 0; fits && k < alive; k++) {
        const stand_in *s = as_stand_in(item_of(result, k));
        PyArrayObject *array = (PyArrayObject *)item_of(out, k);
        fits = s && Py_REFCNT(item_of(result, k)) == 1 && s->node->statement &&
               can_take(item_of(out, k), s->node) &&
               PyArray_SAMESHAPE(array, (PyArrayObject *)item_of(out, 0));
    }
    return fits;
}

/* Takes over the result. */
static PyObject *compute_into_out(trace *t, PyObject *result, PyObject *out) {
    node *nodes[ELT_EXPR_MAX_OUTPUTS];
    PyArrayObject *arrays[ELT_EXPR_MAX_OUTPUTS];
    const int count = count_of(result);
    for (int k = 0; k < count; k++) {
        nodes[k] = retain(as_stand_in(item_of(result, k))->node);
        arrays[k] = (PyArrayObject *)item_of(out, k);
    }
    Py_DECREF(result);
    const bool fine = compute_into(&t->graph, nodes, arrays, count);
    for (int k = 0; k < count; k++)
        release(&t->graph, nodes[k]);
    return fine ? Py_NewRef(out) : NULL;
}

/* ---- The call ---- */

/* Lets go of the arguments' stand-ins. Those that are still in use go into `survivors`, which is
 * made on demand, each with its array. An argument that is the result is itself again at once. */
static bool take_back(const invocation *c, PyObject **given, Py_ssize_t count, PyObject **result,
                      PyObject **survivors) {
    bool fine = true;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (*result == given[i]) {
            Py_DECREF(*result);
            *result = Py_NewRef(c->values[i]);
        }
        if (*result && given[i] != c->values[i] && Py_REFCNT(given[i]) > 1) {
            *survivors = *survivors ? *survivors : PyList_New(0);
            PyObject *pair = *survivors ? PyTuple_Pack(2, given[i], c->values[i]) : NULL;
            fine &= pair && PyList_Append(*survivors, pair) == 0;
            Py_XDECREF(pair);
        }
        Py_DECREF(given[i]);
    }
    return fine;
}

/* What the function did before it raised stays done. */
static void end_after_exception(trace *t) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    end_trace(t);
    PyErr_Restore(type, value, traceback);
}

static PyObject *call_lazily(const invocation *c) {
    trace t = {.graph.context = c->context, .caller = PyThread_get_thread_ident()};
    PyObject *given[MOST_ARGUMENTS] = {NULL}, *survivors = NULL, *out = c->out;
    Py_ssize_t made = 0;
    while (made < c->count && (given[made] = replacement(&t, c, made, given)))
        made++;
    PyObject *result = made == c->count ? call_with(c, given, CONTEXT_LAZY_FUNCTION) : NULL;
    enter_for_good(&t);
    if (!take_back(c, given, made, &result, &survivors) || (result && !finish_write(&t)))
        Py_CLEAR(result);
    if (result && out != Py_None && fits_out(&t, result, out)) {
        result = compute_into_out(&t, result, out);
        out = Py_None;
    }
    if (!result)
        end_after_exception(&t);
    else if (!end_trace(&t))
        Py_CLEAR(result);
    if (result && c->out == Py_None)
        note_gain(&t.graph, c->circumstances);
    if (result && (survivors || out != Py_None)) {
        PyObject *unfinished = result;
        result =
            PyObject_CallFunctionObjArgs(part(c, CONTEXT_FINISH), result, out, survivors, NULL);
        Py_DECREF(unfinished);
    }
    Py_XDECREF(survivors);
    return result;
}

PyObject *call_fused(PyObject *module, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    (void)module;
    if (count < 1 || !PyTuple_Check(args[0]))
        return PyErr_Format(PyExc_TypeError, "call_fused takes a context first");
    invocation c = {args[0], args + 1, names, .out = Py_None, .out_index = -1};
    c.positional = count - 1;
    c.count = c.positional + (names ? PyTuple_Size(names) : 0);
    for (Py_ssize_t i = c.positional; i < c.count && part(&c, CONTEXT_TAKES_OUT) == Py_True; i++)
        if (PyUnicode_CompareWithASCIIString(PyTuple_GetItem(names, i - c.positional), "out") == 0)
            c.out = c.values[c.out_index = i];
    if (c.count > MOST_ARGUMENTS || !has_stand_in_type())
        return call_with(&c, c.values, CONTEXT_OTHERWISE);
    c.circumstances = circumstances_of(c.values, c.count);
    if (c.out == Py_None && goes_without(c.context, c.circumstances))
        return call_with(&c, c.values, CONTEXT_FUNCTION);

    PyObject *obstacle = obstacle_of(&c);
    if (!obstacle)
        return NULL;
    const bool is_lazy = obstacle == Py_None, has_arrays = obstacle != Py_False;
    if (has_arrays && !is_lazy)
        log_step(c.context, "obstacle", obstacle);
    Py_DECREF(obstacle);
    const int callee = has_arrays && c.out == Py_None ? CONTEXT_FUNCTION : CONTEXT_OTHERWISE;
    return is_lazy ? call_lazily(&c) : call_with(&c, c.values, callee);
}
