#include "python/native/fuse/record.h"

#include "python/native/fuse/compute.h"
#include "python/native/fuse/forward.h"
#include "python/native/fuse/reduce.h"

enum {
    MOST_RESULTS = 2,
    ROOM_OF_A_CALL = 2 * MOST_RESULTS, /* pending nodes */
    MOST_ORPHANS = 2,
    MOST_ORPHANS_BESIDE_NUMPY = 1, /* which is about to allocate, and should reuse their memory */
    MOST_SMALL_STEPS = 64
};

/* The fields of _fuse.rules.Rule. */
enum { RULE_STATEMENTS, RULE_RESULTS, RULE_NUMBERS, RULE_IS_CHEAP };

/* A call as a formula would make it. */
typedef struct {
    PyObject *values[MOST_OPERANDS];
    int count;
    node *results[MOST_RESULTS];
    int result_count;
    bool must_run_now; /* it reads an array that the program can write without our knowing */
} recording;

/* ---- The rule ---- */

static bool is_python_number(PyObject *x) {
    return PyFloat_CheckExact(x) || PyLong_CheckExact(x) || PyBool_Check(x) ||
           PyComplex_CheckExact(x);
}

/* The exponents for which NumPy or a formula has a way of its own. */
static bool is_special_exponent(PyObject *x) {
    const bool is_real = PyFloat_CheckExact(x) || PyLong_CheckExact(x) ||
                         (PyArray_IsScalar(x, Generic) && !PyArray_IsScalar(x, ComplexFloating));
    const double y = is_real ? PyFloat_AsDouble(x) : 0;
    if (y == -1 && PyErr_Occurred())
        return PyErr_Clear(), false;
    return y == 2 || y == 3 || y == 4 || y == 0.5 || y == -1;
}

/* The type of an operand's elements; or any other value that a rule may read, in a tuple with its
 * type. NULL if it is neither. */
static PyObject *kind_of(const trace *t, PyObject *x, bool is_second) {
    const stand_in *s = as_stand_in(x);
    if (s)
        return s->trace == t ? Py_NewRef((PyObject *)s->node->dtype->typeobj) : NULL;
    if (is_readable(x))
        return Py_NewRef((PyObject *)PyArray_DESCR((PyArrayObject *)x)->typeobj);
    if (PyArray_CheckExact(x) && PyArray_IsZeroDim(x) && PyArray_ISNUMBER((PyArrayObject *)x)) {
        PyObject *scalar = PyArray_Return((PyArrayObject *)Py_NewRef(x));
        PyObject *kind = scalar ? kind_of(t, scalar, is_second) : NULL;
        Py_XDECREF(scalar);
        return kind;
    }
    if (!is_inert(x) && !PyType_Check(x))
        return NULL;
    const bool is_number = is_python_number(x) || PyArray_IsScalar(x, Generic);
    return is_number && !(is_second && is_special_exponent(x)) ? Py_NewRef((PyObject *)Py_TYPE(x))
                                                               : PyTuple_Pack(2, x, Py_TYPE(x));
}

static bool list_values(recording *r, PyObject *inputs, PyObject *keywords) {
    const Py_ssize_t positional = PyTuple_Size(inputs);
    if (positional + (keywords ? PyDict_Size(keywords) : 0) > MOST_OPERANDS)
        return false;
    for (r->count = 0; r->count < positional; r->count++)
        r->values[r->count] = PyTuple_GetItem(inputs, r->count);
    for (Py_ssize_t at = 0; keywords && PyDict_Next(keywords, &at, NULL, &r->values[r->count]);)
        r->count++;
    return true;
}

/* Gives None, or NULL with or without an exception, if the call has no rule. */
static PyObject *rule_of(const trace *t, const recording *r, PyObject *op, PyObject *keywords) {
    PyObject *key = PyTuple_New(2 + r->count);
    for (int k = -2; key && k < r->count; k++) {
        PyObject *item = k >= 0     ? kind_of(t, r->values[k], k == 1)
                         : k == -2  ? Py_NewRef(op)
                         : keywords ? PySequence_Tuple(keywords)
                                    : PyTuple_New(0);
        if (!item || PyTuple_SetItem(key, 2 + k, item) < 0)
            Py_CLEAR(key);
    }
    PyObject *rule =
        key ? PyObject_Call(PyTuple_GetItem(t->graph.context, CONTEXT_RULE), key, NULL) : NULL;
    Py_XDECREF(key);
    return rule;
}

bool ignores_flags(const trace *t) {
    PyObject *answer =
        PyObject_CallNoArgs(PyTuple_GetItem(t->graph.context, CONTEXT_IGNORES_FLAGS));
    Py_XDECREF(answer);
    return answer == Py_True;
}

/* ---- The nodes ---- */

/* `number_dtype` is None for a value that is written into the statement. */
static bool add_operand(node *model, int k, PyObject *x, PyObject *number_dtype) {
    if (number_dtype == Py_None)
        return true;
    const stand_in *s = as_stand_in(x);
    model->operands[k] = s                ? retain(s->node)
                         : is_readable(x) ? array_node((PyArrayObject *)x)
                                          : number_node(x, (PyArray_Descr *)number_dtype);
    if (!model->operands[k])
        PyErr_Clear(); /* NumPy will say why the number does not fit */
    return model->operands[k];
}

/* An array that is no stand-in may change at any time. A short one is copied, and a long one read
 * at once. */
static bool secure_operand(graph *g, recording *r, node *operand, const axes *result) {
    if (operand->statement)
        return same_shape(&operand->shape, result) || compute(g, operand);
    if (!operand->array || operand->is_held)
        return true;
    const npy_intp size = size_of(&operand->shape);
    if (size > SHORT_ARRAY / 4 && size > size_of(result) / 16)
        return (r->must_run_now = true);
    PyArrayObject *given = operand->array;
    operand->array = (PyArrayObject *)PyArray_NewCopy(given, NPY_KEEPORDER);
    Py_DECREF((PyObject *)given);
    return operand->array;
}

static bool add_nodes(graph *g, recording *r, PyObject *rule, node *model) {
    PyObject *statements = PyTuple_GetItem(rule, RULE_STATEMENTS);
    for (int k = 0; k < r->count; k++)
        if (!add_operand(model, k, r->values[k],
                         PyTuple_GetItem(PyTuple_GetItem(rule, RULE_NUMBERS), k)))
            return false;
    if (!find_layout(model) || model->shape.ndim == 0)
        return false;
    for (int k = 0; k < r->count; k++)
        if (model->operands[k] && !secure_operand(g, r, model->operands[k], &model->shape))
            return false;
    for (; r->result_count < PyTuple_Size(statements); r->result_count++) {
        model->statement = PyTuple_GetItem(statements, r->result_count);
        model->dtype =
            (PyArray_Descr *)PyTuple_GetItem(PyTuple_GetItem(rule, RULE_RESULTS), r->result_count);
        if (!(r->results[r->result_count] = pending_node(g, model)))
            return false;
    }
    g->has_own_bits |= PyTuple_GetItem(rule, RULE_IS_CHEAP) == Py_False;
    return true;
}

static void release_results(trace *t, recording *r) {
    while (r->result_count > 0)
        release(&t->graph, r->results[--r->result_count]);
}

/* False, with or without an exception, if the call is left to NumPy. */
static bool record(trace *t, recording *r, PyObject *op, PyObject *inputs, PyObject *keywords) {
    r->result_count = 0;
    r->must_run_now = false;
    PyObject *rule = list_values(r, inputs, keywords) ? rule_of(t, r, op, keywords) : NULL;
    node model = {0};
    const bool fine =
        rule && rule != Py_None && ignores_flags(t) && add_nodes(&t->graph, r, rule, &model);
    Py_XDECREF(rule);
    for (int k = 0; k < MOST_OPERANDS; k++)
        release(&t->graph, model.operands[k]);
    if (!fine)
        release_results(t, r);
    return fine;
}

/* An operand that only the interpreter's stack holds is not worth storing. If that guess is wrong,
 * it is computed again. */
static bool run_now(trace *t, const recording *r) {
    node *passing[MOST_OPERANDS];
    int count = 0;
    for (int k = 0; k < r->count; k++) {
        const stand_in *s = as_stand_in(r->values[k]);
        if (s && Py_REFCNT(r->values[k]) <= 2)
            (passing[count++] = s->node)->is_temporary = true;
    }
    bool fine = true;
    for (int k = 0; k < r->result_count; k++)
        fine = fine && compute(&t->graph, r->results[k]);
    while (count > 0)
        passing[--count]->is_temporary = false;
    return fine;
}

static PyObject *new_results(trace *t, const recording *r) {
    if (r->must_run_now && !run_now(t, r))
        return NULL;
    PyObject *first = new_stand_in(t, retain(r->results[0]));
    if (!first || r->result_count == 1)
        return first;
    return Py_BuildValue("NN", first, new_stand_in(t, retain(r->results[1])));
}

/* ---- Writes ---- */

static bool queue_write(trace *t, PyObject *array, node *value) {
    if (!can_take(array, value))
        return false;
    t->to_write = retain(value);
    t->written = (PyArrayObject *)Py_NewRef(array);
    return true;
}

bool write_later(trace *t, PyObject *view, PyObject *value) {
    const stand_in *s = as_stand_in(value);
    return s && s->trace == t && s->node->statement && queue_write(t, view, s->node);
}

/* An array of which there is no view can change by getting another node. */
static bool replace_node(stand_in *target, node *value) {
    const node *old = target->node;
    PyArrayObject *array = old->array;
    if (!same_shape(&old->shape, &value->shape) || old->dtype->typeobj != value->dtype->typeobj ||
        (array &&
         !(is_private(array) && PyArray_ISONESEGMENT(array) && PyArray_ISWRITEABLE(array))))
        return false;
    value->is_fortran = array ? !PyArray_IS_C_CONTIGUOUS(array) : old->is_fortran;
    hold(target, retain(value));
    return true;
}

static bool write_result(trace *t, const recording *r, PyObject *target) {
    stand_in *s = as_stand_in(target);
    node *value = r->results[0];
    if (r->result_count > 1 || (s && s->trace != t))
        return false;
    if (s && replace_node(s, value))
        return !r->must_run_now || run_now(t, r);
    PyObject *array = s ? (PyObject *)s->node->array : target;
    return array && queue_write(t, array, value);
}

/* ---- The whole ---- */

/* False, with or without an exception, if the call is left to NumPy. */
static bool try_write(trace *t, const request *q) {
    recording r;
    if (!record(t, &r, q->op, q->inputs, NULL))
        return false;
    const bool is_written = write_result(t, &r, q->target);
    release_results(t, &r);
    return is_written && ((as_stand_in(q->target) && !r.must_run_now) || finish_write(t));
}

static PyObject *try_call(trace *t, const request *q) {
    recording r;
    if (!record(t, &r, q->function, q->arguments, q->keywords))
        return NULL;
    PyObject *results = new_results(t, &r);
    release_results(t, &r);
    return results;
}

/* A loop over the elements or short rows of long arrays is quicker without us. */
static bool count_step(trace *t, PyObject *result) {
    const stand_in *s = as_stand_in(result);
    const npy_intp size = s ? size_of(&s->node->shape) : 1;
    t->small_steps = size < SHORT_ARRAY && size < t->largest_argument / 16 ? t->small_steps + 1 : 0;
    if (t->small_steps < MOST_SMALL_STEPS ||
        PyTuple_GetItem(t->graph.context, CONTEXT_KEEPS_BITS) == Py_True)
        return true;
    log_step(t->graph.context, "loop", Py_None);
    return expose_all(t);
}

static PyObject *take_step(trace *t, const request *q) {
    graph *g = &t->graph;
    g->steps++;
    if ((g->pending_count + ROOM_OF_A_CALL > MOST_PENDING || g->orphans > MOST_ORPHANS) &&
        !compute_all(g))
        return NULL;
    PyObject *result = !q->target ? try_call(t, q) : try_write(t, q) ? Py_NewRef(q->target) : NULL;
    if (!result && !PyErr_Occurred())
        result = try_reduction(t, q);
    if (!result && !PyErr_Occurred() && (g->orphans <= MOST_ORPHANS_BESIDE_NUMPY || compute_all(g)))
        result = forward(t, q->function, q->arguments, q->keywords, q->may_write);
    if (result && !count_step(t, result))
        Py_CLEAR(result);
    return result;
}

PyObject *serve(PyObject *self, const request *q) {
    trace *t = enter(self);
    if (!t)
        return PyErr_Occurred() ? NULL : PyObject_Call(q->function, q->arguments, q->keywords);
    PyObject *result = take_step(t, q);
    leave(t);
    return result;
}
