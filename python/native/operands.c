#include "python/native/operands.h"

#include <stdatomic.h>
#include <string.h>

#include "python/native/torch_api.h"

enum { CODE_BOOL = 6, FLAG_READ_ONLY = 1 }; /* from later releases of DLPack than the oldest */

static const struct {
    int type_number;
    uint8_t code, log_bytes;
} formats[] = {[ELT_BF16] = {NPY_NOTYPE, kDLBfloat, 1}, [ELT_F16] = {NPY_HALF, kDLFloat, 1},
               [ELT_F32] = {NPY_FLOAT, kDLFloat, 2},    [ELT_F64] = {NPY_DOUBLE, kDLFloat, 3},
               [ELT_C64] = {NPY_CFLOAT, kDLComplex, 3}, [ELT_C128] = {NPY_CDOUBLE, kDLComplex, 4},
               [ELT_BOOL] = {NPY_BOOL, CODE_BOOL, 0},   [ELT_I8] = {NPY_INT8, kDLInt, 0},
               [ELT_I16] = {NPY_INT16, kDLInt, 1},      [ELT_I32] = {NPY_INT32, kDLInt, 2},
               [ELT_I64] = {NPY_INT64, kDLInt, 3},      [ELT_U8] = {NPY_UINT8, kDLUInt, 0},
               [ELT_U16] = {NPY_UINT16, kDLUInt, 1},    [ELT_U32] = {NPY_UINT32, kDLUInt, 2},
               [ELT_U64] = {NPY_UINT64, kDLUInt, 3}};

/* ---- NumPy's dtypes ---- */

static _Atomic(PyArray_Descr *) bfloat16; /* that of ml_dtypes, once it has been met */

static bool is_bfloat16(PyArray_Descr *descr) {
    if (bfloat16)
        return descr->typeobj == bfloat16->typeobj;
    PyObject *name = PyType_GetName(descr->typeobj);
    if (name && PyUnicode_CompareWithASCIIString(name, "bfloat16") == 0)
        bfloat16 = PyArray_DescrFromType(descr->type_num);
    Py_XDECREF(name);
    return bfloat16 != NULL;
}

static inline elt_dtype dtype_of(PyArray_Descr *descr) {
    if (!PyArray_ISNBO(descr->byteorder))
        return ELT_DTYPE_NONE;
    if (descr->type_num == NPY_DOUBLE || descr->type_num == NPY_FLOAT) /* spare them the search */
        return descr->type_num == NPY_DOUBLE ? ELT_F64 : ELT_F32;
    for (elt_dtype dtype = ELT_F16; dtype <= ELT_U64; dtype++)
        if (formats[dtype].type_number == descr->type_num)
            return dtype;
    if (descr->type_num == NPY_LONGLONG || descr->type_num == NPY_ULONGLONG)
        return descr->type_num == NPY_LONGLONG ? ELT_I64 : ELT_U64;
    return is_bfloat16(descr) ? ELT_BF16 : ELT_DTYPE_NONE;
}

PyObject *new_array_like(const operand *like, elt_dtype dtype) {
    const DLTensor *t = &like->managed.dl_tensor;
    const int type_number = dtype == ELT_BF16 ? bfloat16->type_num : formats[dtype].type_number;
    return PyArray_SimpleNewFromDescr(t->ndim, t->shape, PyArray_DescrFromType(type_number));
}

/* ---- Reading ---- */

static bool start_element(operand *o, elt_dtype dtype, elt_variable_kind kind) {
    const DLDataType type = {formats[dtype].code, (uint8_t)(8 << formats[dtype].log_bytes), 1};
    o->managed.dl_tensor = (DLTensor){&o->element, {kDLCPU, 0}, .dtype = type};
    o->type = (elt_type){dtype, kind};
    o->is_in_c_order = o->is_read_only = true;
    o->tensor = NULL;
    if (!dtype)
        PyErr_SetString(PyExc_TypeError, "the array's dtype is not supported");
    return dtype != ELT_DTYPE_NONE;
}

static inline bool read_array(PyArrayObject *x, operand *o) {
    DLTensor *t = &o->managed.dl_tensor;
    const elt_dtype dtype = dtype_of(PyArray_DESCR(x));
    if (!start_element(o, dtype, PyArray_NDIM(x) ? ELT_VARIABLE_ARRAY : ELT_VARIABLE_SCALAR))
        return false;
    t->data = PyArray_DATA(x);
    t->ndim = PyArray_NDIM(x);
    t->shape = PyArray_DIMS(x);
    o->is_in_c_order = PyArray_IS_C_CONTIGUOUS(x);
    /* The flags are negative for a broadcast view that warns when it is written. */
    o->is_read_only = PyArray_FLAGS(x) < 0 || !PyArray_ISWRITEABLE(x);
    if (o->is_in_c_order)
        return true;
    t->strides = o->strides;
    const int64_t bytes = 1 << formats[dtype].log_bytes;
    bool are_whole = true;
    for (int i = 0; i < t->ndim; i++) {
        o->strides[i] = PyArray_STRIDE(x, i) >> formats[dtype].log_bytes;
        are_whole &= o->strides[i] * bytes == PyArray_STRIDE(x, i) || t->shape[i] <= 1;
    }
    if (!are_whole)
        PyErr_SetString(PyExc_BufferError, "the array's strides are not whole elements: copy it");
    return are_whole;
}

static bool read_scalar(PyObject *given, operand *o) {
    PyArray_Descr *descr = PyArray_DescrFromScalar(given);
    const bool is_known = descr && start_element(o, dtype_of(descr), ELT_VARIABLE_SCALAR);
    if (is_known)
        PyArray_ScalarAsCtype(given, &o->element);
    Py_XDECREF((PyObject *)descr);
    return is_known;
}

void read_element(PyArray_Descr *dtype, const elt_c128 *element, operand *o) {
    start_element(o, dtype_of(dtype), ELT_VARIABLE_SCALAR);
    o->element = *element;
}

/* As in NumPy, subclasses do not count: numpy.float64 is one. */
static elt_dtype number_dtype(PyObject *given) {
    return PyFloat_CheckExact(given)     ? ELT_F64
           : PyLong_CheckExact(given)    ? ELT_I64
           : PyBool_Check(given)         ? ELT_BOOL
           : PyComplex_CheckExact(given) ? ELT_C128
                                         : ELT_DTYPE_NONE;
}

static bool read_number(PyObject *given, elt_dtype dtype, operand *o) {
    start_element(o, dtype, ELT_VARIABLE_NUMBER);
    if (dtype == ELT_F64)
        o->element.re = PyFloat_AsDouble(given);
    else if (dtype == ELT_C128)
        o->element = (elt_c128){PyComplex_RealAsDouble(given), PyComplex_ImagAsDouble(given)};
    else if (dtype == ELT_BOOL)
        memset(&o->element, given == Py_True, 1);
    else
        memcpy(&o->element, &(int64_t){PyLong_AsLongLong(given)}, sizeof(int64_t));
    return dtype != ELT_I64 || !PyErr_Occurred();
}

static bool read_operand(PyObject *given, operand *o) {
    const elt_dtype number = number_dtype(given);
    if (number)
        return read_number(given, number, o);
    const bool may_be_numpys = !PyCapsule_CheckExact(given) && bind_numpy();
    if (may_be_numpys && PyArray_Check(given))
        return read_array((PyArrayObject *)given, o);
    if (may_be_numpys && PyArray_IsScalar(given, Generic))
        return read_scalar(given, o);
    const DLManagedTensor *tensor = PyCapsule_GetPointer(given, "dltensor");
    if (tensor)
        o->managed = *tensor;
    o->is_read_only = false;
    return tensor != NULL;
}

bool read_operands(PyObject *tuple, int count, operand *all) {
    for (int k = 0; k < count; k++) {
        PyObject *given = PyTuple_GetItem(tuple, k);
        if (!given || !read_operand(given, &all[k]))
            return false;
    }
    return true;
}

bool read_plain_operand(PyObject *given, operand *o) {
    const bool has_numpy = bind_numpy(), is_array = has_numpy && PyArray_CheckExact(given);
    if (!is_array && !number_dtype(given) && !(has_numpy && PyArray_CheckAnyScalarExact(given)))
        return false;
    if (is_array ? read_array((PyArrayObject *)given, o) : read_operand(given, o))
        return true;
    PyErr_Clear();
    return false;
}

bool read_plain_tensor(PyObject *given, operand *o) {
    DLTensor *t = &o->managed.dl_tensor;
    if (!view_plain_tensor(given, t) || t->byte_offset || (t->ndim && !t->strides))
        return false;
    elt_dtype dtype = ELT_BOOL; /* the short way has no use for integers */
    while (dtype &&
           (formats[dtype].code != t->dtype.code || 8 << formats[dtype].log_bytes != t->dtype.bits))
        dtype--;
    o->type = (elt_type){dtype, t->ndim ? ELT_VARIABLE_ARRAY : ELT_VARIABLE_SCALAR};
    o->tensor = given;
    o->is_read_only = false;
    o->is_in_c_order = true;
    int64_t compact = 1;
    for (int i = t->ndim; i-- > 0; compact *= t->shape[i])
        o->is_in_c_order &= t->strides[i] == compact || t->shape[i] == 1;
    return dtype != ELT_DTYPE_NONE;
}

uint64_t list_tensors(const operand *all, int count, int outputs, const DLManagedTensor **tensors) {
    uint64_t flags = 0;
    for (int k = 0; k < count; k++) {
        tensors[k] = &all[k].managed;
        flags |= k < outputs && all[k].is_read_only ? FLAG_READ_ONLY : 0;
    }
    return flags;
}
