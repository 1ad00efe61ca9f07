#include "python/native/fuse/compute.h"

#include <math.h>
#include <string.h>

#include "elemtune/expr.h"
#include "python/native/arguments.h"
#include "python/native/formulas/formulas.h"

enum { MOST_INPUTS = ELT_EXPR_MAX_VARIABLES, MOST_OUTPUTS = ELT_EXPR_MAX_OUTPUTS };

/* Upper bounds keep a formula within the limit on its terms. Each input and each output takes one.
 */
enum {
    ROOM_FOR_TERMS = ELT_EXPR_MAX_TERMS - MOST_INPUTS - MOST_OUTPUTS,
    BYTES_OF_A_TERM = 4,   /* of a statement, at least */
    TERMS_OF_A_NUMBER = 3, /* as in cast(-1.5, 'f64') */
    MOST_NUMBERS = ROOM_FOR_TERMS / TERMS_OF_A_NUMBER
};

/* Pending nodes of one shape that are computed in one pass. The wanted outputs come first. */
typedef struct {
    node *steps[MOST_PENDING], *inputs[MOST_INPUTS], *outputs[MOST_OUTPUTS];
    node *numbers[MOST_NUMBERS]; /* that stand in the text, as the inputs had no room for them */
    int step_count, input_count, output_count, number_count;
    bool leaves_steps_pending;
} formula;

void log_step(PyObject *context, const char *what, PyObject *subject) {
    PyObject *log = PyTuple_GetItem(context, CONTEXT_LOG);
    if (log != Py_None) {
        PyObject *entry = Py_BuildValue("sO", what, subject);
        if (!entry || PyList_Append(log, entry) < 0)
            PyErr_Clear();
        Py_XDECREF(entry);
    }
}

/* ---- Which nodes ---- */

static void unmark_all(graph *g) {
    for (int i = 0; i < g->pending_count; i++) {
        node *n = g->pending[i];
        n->is_marked = false;
        n->users = 0;
        for (int k = 0; k < MOST_OPERANDS; k++)
            if (n->operands[k] && !n->operands[k]->statement)
                n->operands[k]->users = 0;
    }
}

static bool is_output(const formula *f, const node *n) {
    for (int k = 0; k < f->output_count; k++)
        if (f->outputs[k] == n)
            return true;
    return false;
}

/* NaN if it is no number of f32 or f64. */
static double real_value(const node *n) {
    const bool is_single = n->dtype->type_num == NPY_FLOAT;
    if (n->array || (!is_single && n->dtype->type_num != NPY_DOUBLE))
        return NAN;
    float single;
    memcpy(&single, &n->number, sizeof single);
    return is_single ? single : n->number.re;
}

/* Lists an operand that is not pending. False if there is no room. */
static bool add_source(formula *f, node *source, int most_inputs) {
    const bool can_be_written = isfinite(real_value(source));
    if (can_be_written ? f->number_count == MOST_NUMBERS : f->input_count == most_inputs)
        return false;
    if (can_be_written)
        f->numbers[f->number_count++] = source;
    else
        f->inputs[source->name = f->input_count++] = source;
    return true;
}

/* Numbers are inputs while there is room, so that other values of them need no other program. */
static void name_numbers(formula *f, int most_inputs) {
    while (f->number_count > 0 && f->input_count < most_inputs) {
        node *number = f->numbers[--f->number_count];
        f->inputs[number->name = f->input_count++] = number;
    }
    for (int i = 0; i < f->number_count; i++)
        f->numbers[i]->name = MOST_INPUTS + i;
}

static bool has_room_for_terms(const formula *f) {
    Py_ssize_t bytes = 0;
    for (int i = 0; i < f->step_count; i++)
        bytes += PyBytes_Size(f->steps[i]->statement);
    return bytes / BYTES_OF_A_TERM <= ROOM_FOR_TERMS - f->number_count * TERMS_OF_A_NUMBER;
}

/* A step that is needed after this pass becomes an output too, so that it is computed only once. A
 * reduction leaves it pending instead, but only once. Gives NULL, or a step that must be computed
 * first: for that reason, or as the formula would be beyond the limits. */
static node *gather(graph *g, node *const *wanted, int count, formula *f) {
    unmark_all(g);
    f->step_count = f->input_count = f->output_count = f->number_count = 0;
    f->leaves_steps_pending = false;
    for (int k = 0; k < count; k++)
        (f->outputs[f->output_count++] = wanted[k])->is_marked = true;

    const bool reduces = wanted[0]->reduces;
    bool fits = true;
    for (int i = g->pending_count - 1; i >= 0; i--) {
        node *n = g->pending[i];
        if (!n->is_marked)
            continue;
        f->steps[n->name = f->step_count++] = n;
        const bool is_needed_later = n->references > n->users && !is_output(f, n);
        if (is_needed_later && reduces && n->was_passed_over)
            return n;
        if (is_needed_later && (reduces || n->is_temporary))
            f->leaves_steps_pending = true;
        else if (is_needed_later && (fits &= f->output_count < MOST_OUTPUTS))
            f->outputs[f->output_count++] = n;
        for (int k = 0; k < MOST_OPERANDS; k++) {
            node *source = n->operands[k];
            if (!source || source->users++ > 0)
                continue;
            source->is_marked = true;
            fits &= source->statement || add_source(f, source, MOST_INPUTS - reduces);
        }
    }
    name_numbers(f, MOST_INPUTS - reduces);
    fits &= has_room_for_terms(f);
    for (int i = 0; fits && reduces && i < f->step_count; i++)
        f->steps[i]->was_passed_over = true;
    return fits ? NULL : f->steps[f->step_count / 2];
}

/* ---- The text ---- */

enum {
    NAME_BYTES = 4,   /* a letter, and up to three digits */
    NUMBER_BYTES = 64 /* of the statement that names a number */
};

/* Steps are called t, arrays x and numbers k. */
static char *put_name(char *to, const node *n) {
    *to++ = (char)(n->statement ? 't' : n->array ? 'x' : 'k');
    for (int unit = n->name > 99 ? 100 : n->name > 9 ? 10 : 1; unit > 0; unit /= 10)
        *to++ = (char)('0' + n->name / unit % 10);
    return to;
}

static char *put_statement(char *to, const node *n) {
    for (const char *from = PyBytes_AsString(n->statement); *from; from++) {
        if (*from == '$' || *from == '@')
            to = put_name(to, *from == '$' ? n : n->operands[*++from - '0']);
        else
            *to++ = *from;
    }
    return to;
}

/* Python's spelling gives the same bits back, in any locale. NULL if memory runs out. */
static char *put_number(char *to, const node *n) {
    char *digits = PyOS_double_to_string(real_value(n), 'r', 0, Py_DTSF_ADD_DOT_0, NULL);
    if (!digits)
        return NULL;
    to = put_name(to, n);
    to += snprintf(to, NUMBER_BYTES - NAME_BYTES, " = cast(%s, '%s'); ", digits,
                   n->dtype->type_num == NPY_FLOAT ? "f32" : "f64");
    PyMem_Free(digits);
    return to;
}

static PyObject *text_of(const formula *f) {
    size_t room =
        (size_t)f->output_count * (NAME_BYTES + 1) + (size_t)f->number_count * NUMBER_BYTES;
    for (int i = 0; i < f->step_count; i++)
        room += NAME_BYTES * PyBytes_Size(f->steps[i]->statement);
    char *start = PyMem_Malloc(room), *end = start;
    for (int i = 0; end && i < f->number_count; i++)
        end = put_number(end, f->numbers[i]);
    if (!end)
        return PyMem_Free(start), PyErr_NoMemory();
    for (int i = f->step_count - 1; i >= 0; i--)
        end = put_statement(end, f->steps[i]);
    for (int k = 0; k < f->output_count; k++) {
        end = put_name(end, f->outputs[k]);
        *end++ = ' ';
    }
    PyObject *text = PyBytes_FromStringAndSize(start, end - start);
    PyMem_Free(start);
    return text;
}

/* The text and the dtypes say all about a formula, so they are the key of the programs' cache. */
static PyObject *program_of(const graph *g, const formula *f) {
    PyObject *text = text_of(f);
    PyObject *key = text ? PyTuple_New(1 + f->input_count + f->output_count) : NULL;
    if (!key) {
        Py_XDECREF(text);
        return NULL;
    }
    log_step(g->context, "pass", text);
    PyTuple_SetItem(key, 0, text);
    for (int k = 0; k < f->input_count + f->output_count; k++) {
        const node *n = k < f->input_count ? f->inputs[k] : f->outputs[k - f->input_count];
        PyTuple_SetItem(key, 1 + k, Py_NewRef((PyObject *)n->dtype->typeobj));
    }
    PyObject *capsule = PyObject_Call(PyTuple_GetItem(g->context, CONTEXT_PROGRAM), key, NULL);
    Py_DECREF(key);
    return capsule;
}

/* ---- The run ---- */

/* As in NumPy, a result takes the memory of a temporary that dies with this pass. */
static PyArrayObject *output_array(const formula *f, const node *output) {
    const int order = output->is_fortran ? NPY_ARRAY_F_CONTIGUOUS : NPY_ARRAY_C_CONTIGUOUS;
    for (int k = 0; k < f->input_count && !f->leaves_steps_pending && !output->reduces; k++) {
        const node *in = f->inputs[k];
        if (in->array && in->references == in->users && is_private(in->array) &&
            in->dtype == output->dtype && same_shape(&in->shape, &output->shape) &&
            PyArray_CHKFLAGS(in->array, order | NPY_ARRAY_OWNDATA | NPY_ARRAY_WRITEABLE))
            return (PyArrayObject *)Py_NewRef((PyObject *)in->array);
    }
    Py_INCREF((PyObject *)output->dtype);
    return (PyArrayObject *)PyArray_NewFromDescr(&PyArray_Type, output->dtype, output->shape.ndim,
                                                 output->shape.lengths, NULL, NULL,
                                                 output->is_fortran, NULL);
}

static elt_status run(const program *p, const formula *f, PyArrayObject *const *outputs) {
    operand *all = PyMem_Malloc((f->output_count + f->input_count) * sizeof *all), *next = all;
    if (!all)
        return ELT_ERROR_MEMORY;
    for (int k = 0; k < f->output_count; k++)
        read_plain_operand((PyObject *)outputs[k], next++);
    for (int k = 0; k < f->input_count; k++) {
        const node *n = f->inputs[k];
        if (n->array)
            read_plain_operand((PyObject *)n->array, next++);
        else
            read_element(n->dtype, &n->number, next++);
    }
    const elt_status status = run_program(p, all);
    PyMem_Free(all);
    return status;
}

typedef enum { FAILED, DONE, DECLINED } outcome;

/* The first `given` outputs go into the caller's arrays. It declines if those are in the way. */
static outcome run_formula_of(graph *g, const formula *f, PyArrayObject *const *into, int given) {
    PyArrayObject *arrays[MOST_OUTPUTS];
    int made = 0;
    for (; made < f->output_count; made++) {
        arrays[made] = made < given ? (PyArrayObject *)Py_NewRef((PyObject *)into[made])
                                    : output_array(f, f->outputs[made]);
        if (!arrays[made])
            break;
    }
    for (int k = 0; k < made; k++) /* Python code may run now, and collect their stand-ins */
        retain(f->outputs[k]);

    for (int i = 0; i < f->step_count; i++)
        if (!is_output(f, f->steps[i]))
            g->saved_bytes += (double)size_of(&f->steps[i]->shape) *
                              (double)PyDataType_ELSIZE(f->steps[i]->dtype);

    outcome result = FAILED;
    program *p;
    PyObject *capsule = made == f->output_count ? program_of(g, f) : NULL;
    if (capsule && to_program(capsule, &p)) {
        const elt_status status = run(p, f, arrays);
        const bool overlaps = status == ELT_ERROR_OVERLAP || status == ELT_ERROR_ARGUMENT;
        result = status == ELT_OK ? DONE : given && overlaps ? DECLINED : FAILED;
        if (result == FAILED)
            raise_error(status);
    }
    Py_XDECREF(capsule);
    for (int k = 0; k < made; k++) {
        if (result == DONE)
            set_computed(g, f->outputs[k], arrays[k]);
        else
            Py_DECREF((PyObject *)arrays[k]);
        release(g, f->outputs[k]);
    }
    return result;
}

/* All are pending, and differ. It declines if it had to compute a part of them first. */
static outcome compute_together(graph *g, node *const *wanted, int count,
                                PyArrayObject *const *into) {
    formula *f = PyMem_Malloc(sizeof *f);
    if (!f)
        return PyErr_NoMemory(), FAILED;
    node *first = gather(g, wanted, count, f);
    const outcome result = !first              ? run_formula_of(g, f, into, into ? count : 0)
                           : compute(g, first) ? DECLINED
                                               : FAILED;
    PyMem_Free(f);
    return result;
}

/* ---- What callers ask for ---- */

bool compute(graph *g, node *n) {
    retain(n);
    outcome result = DONE;
    while (n->statement && result != FAILED)
        result = compute_together(g, &n, 1, NULL);
    release(g, n);
    return result != FAILED;
}

/* Marks the pending nodes that depend on the memory, or all of them without it. */
static void mark_readers(graph *g, const extent *memory) {
    for (int i = 0; i < g->pending_count; i++) {
        node *n = g->pending[i];
        n->is_marked = !memory;
        for (int k = 0; k < MOST_OPERANDS && !n->is_marked; k++) {
            const node *source = n->operands[k];
            if (source && source->array)
                n->is_marked = extents_meet(extent_of(source->array), *memory);
            else if (source && source->statement)
                n->is_marked = source->is_marked;
        }
    }
}

static bool compute_held(graph *g, const extent *memory) {
    for (;;) {
        mark_readers(g, memory);
        node *wanted[MOST_OUTPUTS];
        int count = 0;
        for (int i = 0; i < g->pending_count && count < MOST_OUTPUTS; i++) {
            node *n = g->pending[i];
            if (n->is_marked && n->is_held && (!count || same_shape(&n->shape, &wanted[0]->shape)))
                wanted[count++] = n;
        }
        if (count == 0)
            return true;
        if (compute_together(g, wanted, count, NULL) == FAILED)
            return false;
    }
}

bool compute_all(graph *g) {
    g->orphans = 0;
    return compute_held(g, NULL);
}

bool compute_readers(graph *g, extent memory) { return compute_held(g, &memory); }

bool compute_into(graph *g, node *const *nodes, PyArrayObject *const *arrays, int count) {
    bool are_unshared = count <= MOST_OUTPUTS;
    for (int k = 0; k < count; k++)
        are_unshared &= nodes[k]->statement && !nodes[k]->is_held;
    const outcome direct = are_unshared ? compute_together(g, nodes, count, arrays) : DECLINED;
    if (direct != DECLINED)
        return direct == DONE;
    for (int k = 0; k < count; k++)
        if (!compute(g, nodes[k]))
            return false;
    for (int k = 0; k < count; k++)
        if (PyArray_CopyInto(arrays[k], nodes[k]->array) < 0)
            return false;
    return true;
}
