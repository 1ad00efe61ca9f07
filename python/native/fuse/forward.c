#include "python/native/fuse/forward.h"

#include "python/native/fuse/compute.h"

/* A call with more than this is not looked into. */
enum { MOST_GIVEN = 32, MOST_ITEMS = 64, MOST_DEPTH = 4 };

/* The stand-ins among a call's arguments. */
typedef struct {
    trace *trace;
    stand_in *given[MOST_GIVEN];
    int count;
    bool has_leaked;
} call;

/* A structured one is a view. A class that the collector tracks may be the program's own. */
static bool is_numpy_scalar(PyObject *object) {
    return PyArray_IsScalar(object, Generic) && !PyArray_IsScalar(object, Void) &&
           !(PyType_GetFlags(Py_TYPE(object)) & Py_TPFLAGS_HAVE_GC);
}

bool is_inert(PyObject *object) {
    return object == Py_None || PyFloat_CheckExact(object) || PyLong_CheckExact(object) ||
           PyBool_Check(object) || PyUnicode_CheckExact(object) || PyComplex_CheckExact(object) ||
           PyBytes_CheckExact(object) || object == Py_Ellipsis ||
           (stand_in_type && (PyArray_DescrCheck(object) || is_numpy_scalar(object)));
}

static bool is_container(PyObject *object) {
    return PyTuple_CheckExact(object) || PyList_CheckExact(object) || PyDict_CheckExact(object);
}

/* Gives a tuple, list or dict like this one, of what `change` makes of each value. */
static PyObject *changed(call *c, PyObject *container, PyObject *(*change)(call *, PyObject *)) {
    if (PyDict_CheckExact(container)) {
        PyObject *copy = PyDict_New(), *key, *value;
        for (Py_ssize_t at = 0; copy && PyDict_Next(container, &at, &key, &value);) {
            PyObject *item = change(c, value);
            if (!item || PyDict_SetItem(copy, key, item) < 0)
                Py_CLEAR(copy);
            Py_XDECREF(item);
        }
        return copy;
    }
    const bool is_tuple = PyTuple_CheckExact(container);
    const Py_ssize_t count = PyObject_Size(container);
    PyObject *copy = (is_tuple ? PyTuple_New : PyList_New)(count);
    for (Py_ssize_t i = 0; copy && i < count; i++) {
        PyObject *item = change(c, (is_tuple ? PyTuple_GetItem : PyList_GetItem)(container, i));
        if (!item || (is_tuple ? PyTuple_SetItem : PyList_SetItem)(copy, i, item) < 0)
            Py_CLEAR(copy);
    }
    return copy;
}

/* ---- On the way in ---- */

/* Whether all of the stand-ins in it have been found, and it can keep none of their arrays. */
static bool search(call *c, PyObject *object, int depth) {
    stand_in *s = as_stand_in(object);
    if (s && s->trace == c->trace && c->count < MOST_GIVEN)
        return (c->given[c->count++] = s);
    if (PyArray_CheckExact(object))
        return !PyDataType_REFCHK(PyArray_DESCR((PyArrayObject *)object));
    if (!is_container(object))
        return PySlice_Check(object) || is_inert(object) || PyRange_Check(object) ||
               (PyType_Check(object) &&
                !(PyType_GetFlags((PyTypeObject *)object) & Py_TPFLAGS_HAVE_GC));
    const Py_ssize_t count = PyObject_Size(object);
    bool fine = count <= MOST_ITEMS && depth < MOST_DEPTH;
    for (Py_ssize_t i = 0, at = 0; fine && i < count; i++) {
        PyObject *item = PyTuple_CheckExact(object)  ? PyTuple_GetItem(object, i)
                         : PyList_CheckExact(object) ? PyList_GetItem(object, i)
                                                     : NULL;
        fine = (item || PyDict_Next(object, &at, NULL, &item)) && search(c, item, depth + 1);
    }
    return fine;
}

static PyObject *unwrap(call *c, PyObject *object) {
    const stand_in *s = as_stand_in(object);
    return s                      ? Py_NewRef((PyObject *)s->node->array)
           : is_container(object) ? changed(c, object, unwrap)
                                  : Py_NewRef(object);
}

/* ---- On the way out ---- */

static PyObject *adopt(call *c, PyObject *object) {
    if (is_inert(object))
        return Py_NewRef(object);
    if (PyTuple_CheckExact(object) && Py_REFCNT(object) == 1)
        return changed(c, object, adopt);
    if (!PyArray_Check(object)) {
        c->has_leaked = true;
        return Py_NewRef(object);
    }
    PyArrayObject *array = (PyArrayObject *)object;
    for (stand_in *s = c->trace->stand_ins; s && Py_REFCNT(object) > 1; s = s->next)
        if (s->node->array == array) /* an argument, or the base of one */
            return Py_NewRef(&s->head);
    bool is_view = false;
    for (int k = 0; k < c->count; k++)
        is_view |= extents_meet(extent_of(c->given[k]->node->array), extent_of(array));
    /* New integers stay with NumPy, which has their arithmetic and reuses its temporaries. */
    if (is_readable(object) &&
        (is_view ? Py_REFCNT(object) == 1 : is_private(array) && !PyArray_ISINTEGER(array)))
        return new_stand_in(c->trace, array_node(array));
    c->has_leaked |= is_view || PyDataType_REFCHK(PyArray_DESCR(array));
    return Py_NewRef(object);
}

static bool expose_given(const call *c) {
    extent memory[MOST_GIVEN]; /* since one stand-in turns into an array with another */
    for (int k = 0; k < c->count; k++)
        memory[k] = extent_of(c->given[k]->node->array);
    for (int k = 0; k < c->count; k++)
        if (!expose(c->trace, memory[k]))
            return false;
    return true;
}

PyObject *forward(trace *t, PyObject *function, PyObject *arguments, PyObject *keywords,
                  bool may_write) {
    call c;
    c.trace = t, c.count = 0, c.has_leaked = false;
    if (!search(&c, arguments, 0) || (keywords && !search(&c, keywords, 0))) {
        log_step(t->graph.context, "end", function);
        return expose_all(t) ? PyObject_Call(function, arguments, keywords) : NULL;
    }
    for (int k = 0; k < c.count; k++)
        if (!compute(&t->graph, c.given[k]->node))
            return NULL;
    for (int k = 0; k < c.count && may_write; k++)
        if (!compute_readers(&t->graph, extent_of(c.given[k]->node->array)))
            return NULL;

    log_step(t->graph.context, "call", function);
    PyObject *real = unwrap(&c, arguments);
    PyObject *real_keywords = real && keywords ? unwrap(&c, keywords) : NULL;
    PyObject *result =
        real && (real_keywords || !keywords) ? PyObject_Call(function, real, real_keywords) : NULL;
    Py_XDECREF(real);
    Py_XDECREF(real_keywords);
    PyObject *adopted = result ? adopt(&c, result) : NULL;
    Py_XDECREF(result);
    if (adopted && c.has_leaked && !expose_given(&c))
        Py_CLEAR(adopted);
    return adopted;
}
