/* Runs compiled formulas. */
#include "python/native/formulas/formulas.h"

#include <stdlib.h>

#include "python/native/arguments.h"
#include "python/native/formulas/totals.h"
#include "runtime/base/error.h"

elt_status run_program(const program *p, const operand *all) {
    const DLManagedTensor *tensors[ELT_EXPR_MAX_OUTPUTS + ELT_EXPR_MAX_VARIABLES];
    const uint64_t flags = list_tensors(all, p->outputs + p->inputs, p->outputs, tensors);
    PyThreadState *thread = PyEval_SaveThread();
    const elt_status status = elt_expr_run_tensors(p->expr, tensors + p->outputs, p->inputs,
                                                   tensors, p->outputs, flags, 0);
    PyEval_RestoreThread(thread);
    return status;
}

static PyObject *run(const program *p, const operand *all) {
    const unsigned spoilt = elt_spoilt_runs;
    return result_of_run(run_program(p, all), spoilt);
}

PyObject *run_formula(PyObject *module, PyObject *args) {
    (void)module;
    program *p;
    PyObject *given;
    if (!PyArg_ParseTuple(args, "O&O!", to_program, &p, &PyTuple_Type, &given))
        return NULL;
    operand *all = malloc((p->outputs + p->inputs) * sizeof *all);
    PyObject *result = !all                                                ? PyErr_NoMemory()
                       : read_operands(given, p->outputs + p->inputs, all) ? run(p, all)
                                                                           : NULL;
    free(all);
    return result;
}

/* ---- The short way, for plain NumPy arrays of dtypes that were met before ---- */

enum { FEW_OPERANDS = 12 }; /* which a call takes from the stack */

static const program *program_for(PyObject *programs, const operand *in, int count) {
    program *p;
    for (Py_ssize_t i = 0; i < PyTuple_Size(programs); i++) {
        bool fits = to_program(PyTuple_GetItem(programs, i), &p) && p->inputs == count;
        for (int k = 0; fits && k < count; k++)
            fits = p->types[k].dtype == in[k].type.dtype && p->types[k].kind == in[k].type.kind;
        if (fits)
            return p;
    }
    return NULL;
}

/* The first array, if all have its shape and a new array of that shape has its order. */
static const operand *pattern_of(const operand *in, int count) {
    const operand *first = NULL;
    for (int k = 0; k < count; k++) {
        const operand *x = &in[k];
        if (x->type.kind != ELT_VARIABLE_ARRAY)
            continue;
        first = first ? first : x;
        if (!have_one_shape(x, first))
            return NULL;
    }
    return first && (first->is_in_c_order || first->managed.dl_tensor.ndim == 1) ? first : NULL;
}

static PyObject *new_results(const program *p, const operand *in) {
    const operand *like = pattern_of(in, p->inputs);
    PyObject *results = like || p->reduces ? PyTuple_New(p->outputs) : NULL;
    for (int k = 0; results && k < p->outputs; k++) {
        PyObject *result =
            p->reduces ? new_reduced_result(p, in, k) : new_array_like(like, p->results[k]);
        if (!result || PyTuple_SetItem(results, k, result) < 0)
            Py_CLEAR(results);
    }
    return results;
}

static bool read_plain_operands(PyObject *tuple, int count, bool of_tensors, operand *all) {
    bool fine = PyTuple_Size(tuple) == count;
    for (int k = 0; fine && k < count; k++) {
        PyObject *given = PyTuple_GetItem(tuple, k);
        fine = (of_tensors && read_plain_tensor(given, &all[k])) ||
               (read_plain_operand(given, &all[k]) &&
                (!of_tensors || (k > 0 && all[k].type.kind == ELT_VARIABLE_NUMBER)));
    }
    return fine;
}

/* As in NumPy, a total of all axes is a scalar. The results are our own. */
static bool make_scalars(PyObject *results) {
    bool fine = true;
    for (Py_ssize_t k = 0; fine && k < PyTuple_Size(results); k++) {
        PyObject *result = PyArray_Return((PyArrayObject *)Py_NewRef(PyTuple_GetItem(results, k)));
        fine = result && PyTuple_SetItem(results, k, result) == 0;
    }
    return fine;
}

/* Arrays of one shape that are all in C order are as good as flat, which spares reading shapes. */
static PyObject *run_alike(const program *p, const operand *all) {
    elt_output outputs[ELT_EXPR_MAX_OUTPUTS];
    elt_input inputs[ELT_EXPR_MAX_VARIABLES];
    for (int k = 0; k < p->outputs + p->inputs; k++) {
        if (!all[k].is_in_c_order)
            return run(p, all);
        void *data = all[k].managed.dl_tensor.data;
        if (k < p->outputs)
            outputs[k] = (elt_output){data, all[k].type.dtype, 1};
        else
            inputs[k - p->outputs] = (elt_input){data, all[k].type.dtype, 1};
    }
    const size_t n = count_elements(all);
    const unsigned spoilt = elt_spoilt_runs;
    PyThreadState *thread = PyEval_SaveThread();
    const elt_status status = elt_expr_run(p->expr, n, inputs, p->inputs, outputs, p->outputs, 0);
    PyEval_RestoreThread(thread);
    return result_of_run(status, spoilt);
}

/* `in` has room for the outputs before it. */
static PyObject *run_plainly(const program *p, operand *in, bool of_tensors, PyObject *out) {
    PyObject *results = out == Py_None       ? new_results(p, in)
                        : PyTuple_Check(out) ? Py_NewRef(out)
                                             : PyTuple_Pack(1, out);
    if (!results)
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    const bool is_plain = read_plain_operands(results, p->outputs, of_tensors, in - p->outputs);
    const bool are_alike = out == Py_None && !p->reduces && !of_tensors;
    PyObject *none = is_plain ? (are_alike ? run_alike : run)(p, in - p->outputs) : NULL;
    if (none && p->reduces && out == Py_None && !of_tensors && !make_scalars(results))
        Py_CLEAR(none);
    PyObject *answer = !is_plain         ? Py_None
                       : !none           ? NULL
                       : p->outputs == 1 ? PyTuple_GetItem(results, 0)
                                         : results;
    Py_XINCREF(answer);
    Py_XDECREF(none);
    Py_DECREF(results);
    return answer;
}

/* What does not fit is left to the long way, which explains it. */
PyObject *run_again(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    enum { PROGRAMS, VALUES, OUT, OF_TENSORS };
    const bool of_tensors = count > OF_TENSORS;
    program *first;
    if (count <= OUT || PyTuple_Size(args[PROGRAMS]) < 1 ||
        !to_program(PyTuple_GetItem(args[PROGRAMS], 0), &first))
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    const int inputs = first->inputs;
    const size_t operands = (size_t)first->outputs + inputs;
    operand few[FEW_OPERANDS],
        *all = operands <= FEW_OPERANDS ? few : malloc(operands * sizeof *all);
    if (!all)
        return PyErr_NoMemory();
    operand *in = all + first->outputs;
    const program *p = read_plain_operands(args[VALUES], inputs, of_tensors, in)
                           ? program_for(args[PROGRAMS], in, inputs)
                           : NULL;
    PyObject *result = p ? run_plainly(p, in, of_tensors, args[OUT]) : Py_NewRef(Py_None);
    if (all != few)
        free(all);
    return result;
}
