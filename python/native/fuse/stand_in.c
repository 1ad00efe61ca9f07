#include "python/native/fuse/stand_in.h"

#include "python/native/fuse/compute.h"
#include "python/native/fuse/forward.h"
#include "python/native/fuse/record.h"

/* clang-format off */

/* Each slot, and the function that does the same. */
#define ARITHMETIC(X) \
    X(add, add) X(subtract, sub) X(multiply, mul) X(true_divide, truediv) X(floor_divide, floordiv) \
    X(remainder, mod) X(matrix_multiply, matmul) X(lshift, lshift) X(rshift, rshift) X(and, and) \
    X(or, or) X(xor, xor)
#define UNARY(X) \
    X(nb_negative, __neg__) X(nb_positive, __pos__) X(nb_absolute, __abs__) X(nb_invert, __invert__) \
    X(nb_index, __index__) X(nb_int, int) X(nb_float, float) X(tp_repr, repr) X(tp_str, str)
#define OTHERS(X) \
    X(lt) X(le) X(eq) X(ne) X(gt) X(ge) /* in the order of Py_LT and its kin */ \
    X(pow) X(ipow) X(divmod) X(truth) X(contains) X(getitem) X(setitem) X(delitem) X(getattr) X(setattr)

#define DECLARE(name) static PyObject *name##_function;
#define DECLARE_UNARY(slot, name) DECLARE(slot)
#define DECLARE_ARITHMETIC(slot, name) DECLARE(slot) DECLARE(slot##_in_place)
ARITHMETIC(DECLARE_ARITHMETIC) UNARY(DECLARE_UNARY) OTHERS(DECLARE)

/* Takes over the arguments, which may be NULL. */
static PyObject *ask(PyObject *self, request r) {
    PyObject *result = r.arguments ? serve(self, &r) : NULL;
    Py_XDECREF(r.arguments);
    return result;
}

/* clang-format on */

static int status_of(PyObject *result) {
    const int status = !result ? -1 : result == Py_True;
    Py_XDECREF(result);
    return status;
}

/* ---- Operators ---- */

static PyObject *binary(PyObject *function, PyObject *a, PyObject *b) {
    return ask(as_stand_in(a) ? a : b, (request){function, .arguments = PyTuple_Pack(2, a, b)});
}

static PyObject *in_place(PyObject *function, PyObject *op, PyObject *a, PyObject *b) {
    PyObject *both = PyTuple_Pack(2, a, b);
    return ask(a,
               (request){function, both, .may_write = true, .op = op, .inputs = both, .target = a});
}

#define DEFINE_ARITHMETIC(slot, name)                                     \
    static PyObject *slot##_slot(PyObject *a, PyObject *b) {              \
        return binary(slot##_function, a, b);                             \
    }                                                                     \
    static PyObject *slot##_in_place_slot(PyObject *a, PyObject *b) {     \
        return in_place(slot##_in_place_function, slot##_function, a, b); \
    }
ARITHMETIC(DEFINE_ARITHMETIC)

#define DEFINE_UNARY(slot, name)                                                    \
    static PyObject *slot##_slot(PyObject *x) {                                     \
        return ask(x, (request){slot##_function, .arguments = PyTuple_Pack(1, x)}); \
    }
UNARY(DEFINE_UNARY)

static PyObject *power(PyObject *a, PyObject *b, PyObject *modulus) {
    return modulus == Py_None ? binary(pow_function, a, b) : Py_NewRef(Py_NotImplemented);
}

static PyObject *power_in_place(PyObject *a, PyObject *b, PyObject *modulus) {
    return (void)modulus, in_place(ipow_function, pow_function, a, b);
}

static PyObject *divide_with_remainder(PyObject *a, PyObject *b) {
    return binary(divmod_function, a, b);
}

static PyObject *compare(PyObject *a, PyObject *b, int how) {
    return binary((PyObject *[]){lt_function, le_function, eq_function, ne_function, gt_function,
                                 ge_function}[how],
                  a, b);
}

static int is_true(PyObject *x) {
    return status_of(ask(x, (request){truth_function, .arguments = PyTuple_Pack(1, x)}));
}

static int contains(PyObject *x, PyObject *item) {
    return status_of(binary(contains_function, x, item));
}

/* ---- Items ---- */

static const node *node_of(PyObject *self) {
    stand_in *s = (stand_in *)self;
    return s->node || enter(self) ? s->node : NULL;
}

static Py_ssize_t length(PyObject *self) {
    const node *n = node_of(self);
    return n ? n->shape.lengths[0] : -1;
}

static PyObject *get_item(PyObject *self, PyObject *key) {
    return binary(getitem_function, self, key);
}

static PyObject *get_row(PyObject *self, Py_ssize_t index) {
    return ask(self, (request){getitem_function, .arguments = Py_BuildValue("On", self, index)});
}

static bool gives_a_view(PyObject *key) {
    if (!PyTuple_CheckExact(key))
        return PySlice_Check(key) || PyLong_CheckExact(key) || key == Py_Ellipsis || key == Py_None;
    for (Py_ssize_t i = 0; i < PyTuple_Size(key); i++)
        if (PyTuple_Check(PyTuple_GetItem(key, i)) || !gives_a_view(PyTuple_GetItem(key, i)))
            return false;
    return true;
}

/* False, with or without an exception, if the assignment is left to NumPy. */
static bool assigns_later(PyObject *self, PyObject *key, PyObject *value) {
    trace *t = as_stand_in(value) && gives_a_view(key) ? enter(self) : NULL;
    if (!t)
        return false;
    node *n = as_stand_in(self)->node;
    PyObject *view = compute(&t->graph, n) ? PyObject_GetItem((PyObject *)n->array, key) : NULL;
    const bool is_queued = view && write_later(t, view, value);
    Py_XDECREF(view);
    leave(t);
    return is_queued;
}

static int set_item(PyObject *self, PyObject *key, PyObject *value) {
    if (!value)
        return status_of(binary(delitem_function, self, key));
    if (assigns_later(self, key, value))
        return 0;
    if (PyErr_Occurred())
        return -1;
    return status_of(ask(
        self, (request){setitem_function, PyTuple_Pack(3, self, key, value), .may_write = true}));
}

/* ---- Calls ---- */

/* As a ufunc gives them, its outputs are a tuple under the keyword `out`. */
static PyObject *call_op(PyObject *self, PyObject *op, PyObject *inputs, PyObject *keywords) {
    PyObject *out = keywords ? PyDict_GetItemString(keywords, "out") : NULL;
    request r = {op, inputs, keywords, .may_write = out};
    if (out && PyDict_Size(keywords) == 1 && (!PyTuple_Check(out) || PyTuple_Size(out) == 1)) {
        r.op = op;
        r.inputs = inputs;
        r.target = PyTuple_Check(out) ? PyTuple_GetItem(out, 0) : out;
    }
    return serve(self, &r);
}

static PyObject *array_ufunc(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *ufunc = PyTuple_GetItem(args, 0), *method = ufunc ? PyTuple_GetItem(args, 1) : NULL;
    PyObject *inputs = method ? PyTuple_GetSlice(args, 2, PY_SSIZE_T_MAX) : NULL;
    if (!inputs)
        return NULL;
    PyObject *result = NULL, *function = NULL;
    if (PyUnicode_CompareWithASCIIString(method, "__call__") == 0)
        result = call_op(self, ufunc, inputs, keywords);
    else if ((function = PyObject_GetAttr(ufunc, method)))
        result = serve(self, &(request){function, inputs, keywords, .may_write = true});
    Py_XDECREF(function);
    Py_DECREF(inputs);
    return result;
}

static PyObject *array_function(PyObject *self, PyObject *args) {
    request r = {.may_write = true, .own_references = 4};
    PyObject *types;
    if (!PyArg_ParseTuple(args, "OOO!O!", &r.function, &types, &PyTuple_Type, &r.arguments,
                          &PyDict_Type, &r.keywords))
        return NULL;
    return serve(self, &r);
}

/* The way here holds too many references to guess by. */
static PyObject *elemtune_call(PyObject *self, PyObject *args) {
    PyObject *op, *inputs, *keywords;
    if (!PyArg_ParseTuple(args, "OO!O!", &op, &PyTuple_Type, &inputs, &PyDict_Type, &keywords))
        return NULL;
    return serve(self,
                 &(request){op, inputs, keywords, .may_write = true, .own_references = INT_MAX});
}

/* ---- Attributes ---- */

/* `bound` holds one of ndarray's methods, and its object. */
static PyObject *call_method(PyObject *bound, PyObject *args, PyObject *keywords) {
    PyObject *head = PyTuple_GetSlice(bound, 1, 2);
    PyObject *arguments = head ? PySequence_Concat(head, args) : NULL;
    Py_XDECREF(head);
    return ask(PyTuple_GetItem(bound, 1), (request){PyTuple_GetItem(bound, 0), arguments, keywords,
                                                    .may_write = true, .own_references = 2});
}

static PyObject *bind_method(PyObject *method, PyObject *self) {
    static PyMethodDef definition = {"method", (PyCFunction)(void (*)(void))call_method,
                                     METH_VARARGS | METH_KEYWORDS, NULL};
    PyObject *bound = PyTuple_Pack(2, method, self);
    PyObject *function = bound ? PyCFunction_New(&definition, bound) : NULL;
    Py_XDECREF(bound);
    return function;
}

static bool is_named(PyObject *name, const char *text) {
    return PyUnicode_CompareWithASCIIString(name, text) == 0;
}

/* What can be told without computing anything; else NULL, with no exception. */
static PyObject *describe(const node *n, PyObject *name) {
    return is_named(name, "shape")       ? PyArray_IntTupleFromIntp(n->shape.ndim, n->shape.lengths)
           : is_named(name, "dtype")     ? Py_NewRef((PyObject *)n->dtype)
           : is_named(name, "ndim")      ? PyLong_FromLong(n->shape.ndim)
           : is_named(name, "size")      ? PyLong_FromSsize_t(size_of(&n->shape))
           : is_named(name, "__class__") ? Py_NewRef((PyObject *)&PyArray_Type)
                                         : NULL;
}

static bool become_real(PyObject *self) {
    trace *t = enter(self);
    if (!t)
        return !PyErr_Occurred();
    node *n = as_stand_in(self)->node;
    const bool is_computed = compute(&t->graph, n);
    if (is_computed)
        log_step(t->graph.context, "exposed", Py_None);
    const bool fine = is_computed && expose(t, extent_of(n->array));
    leave(t);
    return fine;
}

static PyObject *copy_of(PyObject *self) {
    trace *t = enter(self);
    if (!t)
        return PyErr_Occurred() ? NULL : PyArray_NewCopy((PyArrayObject *)self, NPY_KEEPORDER);
    node *n = as_stand_in(self)->node;
    PyObject *copy = compute(&t->graph, n) ? PyArray_NewCopy(n->array, NPY_KEEPORDER) : NULL;
    leave(t);
    return copy;
}

/* NumPy converts the dtype itself. */
static PyObject *as_array(PyObject *self, PyObject *args, PyObject *keywords) {
    (void)args;
    if (keywords && PyDict_GetItemString(keywords, "copy") == Py_True)
        return copy_of(self);
    return become_real(self) ? Py_NewRef(self) : NULL;
}

/* Whoever asks for any other special method gets a real array's. */
static PyObject *special_attribute(PyObject *self, PyObject *name) {
    if (is_named(name, "__array_struct__") || is_named(name, "__array_interface__"))
        return PyErr_Format(PyExc_AttributeError, "%U", name); /* which know no bfloat16 */
    if (is_named(name, "__array__"))
        return PyObject_GenericGetAttr(self, name);
    return become_real(self) ? PyObject_GetAttr(self, name) : NULL;
}

static PyObject *get_attribute(PyObject *self, PyObject *name) {
    const node *n = node_of(self);
    PyObject *result = n ? describe(n, name) : NULL;
    if (result || PyErr_Occurred())
        return result;
    PyObject *member = PyObject_GetAttr((PyObject *)&PyArray_Type, name);
    if (!member)
        return PyErr_Format(PyExc_AttributeError, "'numpy.ndarray' object has no attribute %R",
                            name);
    if (PyUnicode_ReadChar(name, 0) == '_')
        result = special_attribute(self, name);
    else if (Py_TYPE(member) == &PyMethodDescr_Type)
        result = bind_method(member, self);
    else
        result = binary(getattr_function, self, name);
    Py_DECREF(member);
    return result;
}

static int set_attribute(PyObject *self, PyObject *name, PyObject *value) {
    if (!value)
        return PyErr_Format(PyExc_AttributeError, "cannot delete an array's %U", name), -1;
    return status_of(ask(
        self, (request){setattr_function, PyTuple_Pack(3, self, name, value), .may_write = true}));
}

/* ---- The type ---- */

/* It is in the module operator, or else built in. */
static bool find(PyObject **function, const char *name) {
    for (int i = 0; i < 2 && !*function; i++) {
        PyErr_Clear();
        PyObject *module = PyImport_ImportModule(i ? "builtins" : "operator");
        *function = module ? PyObject_GetAttrString(module, name) : NULL;
        Py_XDECREF(module);
    }
    return *function;
}

#define FIND(name) find(&name##_function, #name) &&
#define FIND_UNARY(slot, name) find(&slot##_function, #name) &&
#define FIND_ARITHMETIC(slot, name) \
    find(&slot##_function, "__" #name "__") && find(&slot##_in_place_function, "__i" #name "__") &&
#define UNARY_SLOT(slot, name) {Py_##slot, slot##_slot},
#define ARITHMETIC_SLOTS(slot, name) \
    {Py_nb_##slot, slot##_slot}, {Py_nb_inplace_##slot, slot##_in_place_slot},

static bool find_functions(void) {
    return ARITHMETIC(FIND_ARITHMETIC) UNARY(FIND_UNARY) OTHERS(FIND) true;
}

static PyMethodDef methods[] = {
    {"__array_ufunc__", (PyCFunction)(void (*)(void))array_ufunc, METH_VARARGS | METH_KEYWORDS,
     NULL},
    {"__array__", (PyCFunction)(void (*)(void))as_array, METH_VARARGS | METH_KEYWORDS, NULL},
    {"__array_function__", array_function, METH_VARARGS, NULL},
    {"__elemtune_call__", elemtune_call, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL}};

static PyType_Slot slots[] = {{Py_tp_dealloc, free_stand_in},
                              {Py_tp_getattro, get_attribute},
                              {Py_tp_setattro, set_attribute},
                              {Py_tp_methods, methods},
                              {Py_tp_richcompare, compare},
                              {Py_tp_hash, PyObject_HashNotImplemented},
                              {Py_tp_iter, PySeqIter_New},
                              {Py_nb_power, power},
                              {Py_nb_inplace_power, power_in_place},
                              {Py_nb_divmod, divide_with_remainder},
                              {Py_nb_bool, is_true},
                              {Py_sq_length, length},
                              {Py_sq_item, get_row},
                              {Py_sq_contains, contains},
                              {Py_mp_length, length},
                              {Py_mp_subscript, get_item},
                              {Py_mp_ass_subscript, set_item},
                              ARITHMETIC(ARITHMETIC_SLOTS) UNARY(UNARY_SLOT){0, NULL}};

/* Its objects can turn into arrays only while those are plain blocks from the same allocator. */
static PyObject *make_type(void) {
    const unsigned long special = Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HEAPTYPE;
    if (PyType_GetFlags(&PyArray_Type) & special ||
        PyType_GetSlot(&PyArray_Type, Py_tp_alloc) != PyType_GenericAlloc)
        return NULL;
    PyObject *size = PyObject_GetAttrString((PyObject *)&PyArray_Type, "__basicsize__");
    stand_in_bytes = size ? PyLong_AsSize_t(size) : 0;
    Py_XDECREF(size);
    PyType_Spec spec = {"elemtune.StandIn", (int)stand_in_bytes, 0,
                        Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE, slots};
    return stand_in_bytes >= sizeof(stand_in) && find_functions() ? PyType_FromSpec(&spec) : NULL;
}

bool has_stand_in_type(void) {
    if (!stand_in_type && bind_numpy()) {
        PyTypeObject *none = NULL, *made = (PyTypeObject *)make_type();
        PyErr_Clear();
        __atomic_compare_exchange_n(&stand_in_type, &none, made, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST); /* another thread may have been first */
    }
    return stand_in_type;
}
