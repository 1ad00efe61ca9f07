#include "python/native/fuse/survey.h"

#include "python/native/fuse/forward.h"

/* Beyond these, looking would take longer than fusing is likely to save. */
enum { MOST_VISITS = 2048, MOST_OBJECTS = 256, MOST_NAMESPACES = 128, MOST_NAME_LISTS = 64 };

/* The fields of Sights and of Sight, and the members of Way. */
enum { OF_INSTANCES, OF_OBJECT, OF_CODE, REFERENTS };
enum { WAY, NAMESPACES, LAZY_NAMES, ATTRIBUTES, GLOBALS, IMPORTS };
enum { HARMLESS, OBSTACLE, CONTAINER, RECORD, WRAPPER, FUNCTION, BY_IDENTITY };

/* The names are those of `mapping`, and their values are there too unless there is an `owner`. */
typedef struct {
    PyObject *mapping, *owner;
    int searched; /* how many of the lists of names */
} namespace;

/* It holds a reference to all that it lists. Any attribute that reachable code names is looked for
 * in every namespace, as we cannot know which object that code will ask. */
typedef struct {
    PyObject *sights;
    const extent *memory;
    int extent_count, visits;
    PyObject *objects[MOST_OBJECTS], *name_lists[MOST_NAME_LISTS];
    namespace namespaces[MOST_NAMESPACES];
    int object_count, name_list_count, namespace_count;
    PyObject *obstacle;
} walk;

/* All that follow return false once the walk is over, with an obstacle or an exception. */
static bool stop_at(walk *w, PyObject *obstacle) {
    w->obstacle = Py_NewRef(obstacle);
    return false;
}

/* ---- Noting what is to be looked at ---- */

static bool reach_array(walk *w, PyArrayObject *array) {
    bool is_harmless = !PyDataType_REFCHK(PyArray_DESCR(array));
    for (int k = 0; k < w->extent_count && PyArray_SIZE(array) > 0; k++)
        is_harmless &= !extents_meet(extent_of(array), w->memory[k]);
    return is_harmless || stop_at(w, (PyObject *)array);
}

static bool reach(walk *w, PyObject *object) {
    if (++w->visits > MOST_VISITS || w->object_count == MOST_OBJECTS)
        return stop_at(w, Py_Ellipsis);
    if (is_inert(object))
        return true;
    if (w->extent_count > 0 && PyArray_CheckExact(object))
        return reach_array(w, (PyArrayObject *)object);
    for (int i = 0; i < w->object_count; i++)
        if (w->objects[i] == object)
            return true;
    w->objects[w->object_count++] = Py_NewRef(object);
    return true;
}

/* Takes over the object, which is NULL after a failure. */
static bool reach_new(walk *w, PyObject *object) {
    const bool fine = object && reach(w, object);
    Py_XDECREF(object);
    return fine;
}

static bool add_names(walk *w, PyObject *names) {
    if (PyTuple_Size(names) == 0)
        return true;
    if (w->name_list_count == MOST_NAME_LISTS)
        return stop_at(w, Py_Ellipsis);
    w->name_lists[w->name_list_count++] = Py_NewRef(names);
    return true;
}

static bool add_namespace(walk *w, PyObject *mapping, PyObject *owner) {
    if (PyObject_Size(mapping) == 0)
        return true;
    if (w->namespace_count == MOST_NAMESPACES)
        return stop_at(w, Py_Ellipsis);
    w->namespaces[w->namespace_count++] = (namespace){Py_NewRef(mapping), owner, 0};
    return true;
}

static bool look_up(walk *w, const namespace *space, PyObject *names) {
    for (Py_ssize_t i = 0, count = PyTuple_Size(names); i < count; i++) {
        PyObject *name = PyTuple_GetItem(names, i);
        const int is_there = PySequence_Contains(space->mapping, name);
        if (is_there < 0 ||
            (is_there && !reach_new(w, space->owner ? PyObject_GetAttr(space->owner, name)
                                                    : PyObject_GetItem(space->mapping, name))))
            return false;
    }
    return true;
}

/* ---- Looking at one object ---- */

static PyObject *attribute(PyObject *object, PyObject **interned, const char *name) {
    if (!*interned && !(*interned = PyUnicode_InternFromString(name)))
        return NULL;
    return PyObject_GetAttr(object, *interned);
}

#define ATTRIBUTE(object, name) attribute(object, &interned.name, "__" #name "__")
static struct {
    PyObject *code, *module, *globals, *builtins, *closure, *defaults, *kwdefaults, *wrapped, *name;
} interned;

static bool look_up_in_new(walk *w, PyObject *mapping, PyObject *names) {
    const bool fine = mapping && look_up(w, &(namespace){.mapping = mapping}, names);
    Py_XDECREF(mapping);
    return fine;
}

static bool add_own_attributes(walk *w, PyObject *object, PyObject **dict) {
    *dict = PyObject_GenericGetDict(object, NULL);
    const bool fine = *dict && add_namespace(w, *dict, NULL);
    Py_XDECREF(*dict); /* the object has it still */
    return fine;
}

static bool open_function(walk *w, PyObject *f, PyObject *sight) {
    PyObject *globals = PyTuple_GetItem(sight, GLOBALS), *imports = PyTuple_GetItem(sight, IMPORTS);
    for (Py_ssize_t i = 0; i < PyTuple_Size(imports); i++) {
        PyObject *name = PyTuple_GetItem(imports, i), *module = PyImport_GetModule(name);
        if (module ? !reach_new(w, module) : !stop_at(w, name))
            return false;
    }
    return look_up_in_new(w, ATTRIBUTE(f, globals), globals) &&
           look_up_in_new(w, ATTRIBUTE(f, builtins), globals) &&
           reach_new(w, ATTRIBUTE(f, closure)) && reach_new(w, ATTRIBUTE(f, defaults)) &&
           reach_new(w, ATTRIBUTE(f, kwdefaults)) && add_own_attributes(w, f, &(PyObject *){NULL});
}

/* All that the collector knows it to hold, but for its class and the dictionary of its attributes,
 * which are searched by name. */
static bool open_container(walk *w, PyObject *object, bool has_attributes) {
    PyObject *dict = NULL;
    if (has_attributes && !add_own_attributes(w, object, &dict))
        return false;
    const Py_ssize_t count = PyList_Check(object)    ? PyList_Size(object)
                             : PyTuple_Check(object) ? PyTuple_Size(object)
                             : PyDict_Check(object)  ? PyDict_Size(object)
                                                     : 0;
    if (count > MOST_VISITS)
        return stop_at(w, Py_Ellipsis);
    PyObject *held =
        PyObject_CallFunctionObjArgs(PyTuple_GetItem(w->sights, REFERENTS), object, NULL);
    bool fine = held;
    for (Py_ssize_t i = 0; fine && i < PyList_Size(held); i++) {
        PyObject *item = PyList_GetItem(held, i);
        fine = item == dict || item == (PyObject *)Py_TYPE(object) || reach(w, item);
    }
    Py_XDECREF(held);
    return fine;
}

static PyObject *judge(const walk *w, int how, PyObject *subject, PyObject *more) {
    return PyObject_CallFunctionObjArgs(PyTuple_GetItem(w->sights, how), subject, more, NULL);
}

static long way_of(PyObject *sight) { return PyLong_AsLong(PyTuple_GetItem(sight, WAY)); }

static PyObject *sight_of(const walk *w, PyObject *object) {
    PyObject *sight = judge(w, OF_INSTANCES, (PyObject *)Py_TYPE(object), NULL);
    const long way = sight ? way_of(sight) : OBSTACLE;
    if (way != FUNCTION && way != BY_IDENTITY)
        return sight;
    Py_DECREF(sight);
    if (way == BY_IDENTITY)
        return judge(w, OF_OBJECT, object, NULL);
    PyObject *code = ATTRIBUTE(object, code), *module = code ? ATTRIBUTE(object, module) : NULL;
    sight = module ? judge(w, OF_CODE, code, module) : NULL;
    Py_XDECREF(code);
    Py_XDECREF(module);
    return sight;
}

/* A bound method of a built-in type counts as its object, asked for that name. */
static bool open_bound_method(walk *w, PyObject *method) {
    PyObject *names = Py_BuildValue("(N)", ATTRIBUTE(method, name));
    const bool fine = names && add_names(w, names) && reach(w, PyCFunction_GetSelf(method));
    Py_XDECREF(names);
    return fine;
}

static bool follow(walk *w, PyObject *object, PyObject *sight) {
    const long way = way_of(sight);
    if (way == OBSTACLE)
        return stop_at(w, object);
    PyObject *namespaces = PyTuple_GetItem(sight, NAMESPACES);
    for (Py_ssize_t i = 0; i < PyTuple_Size(namespaces); i++)
        if (!add_namespace(w, PyTuple_GetItem(namespaces, i), NULL))
            return false;
    return add_namespace(w, PyTuple_GetItem(sight, LAZY_NAMES), object) &&
           add_names(w, PyTuple_GetItem(sight, ATTRIBUTES)) &&
           (way == FUNCTION  ? open_function(w, object, sight)
            : way == WRAPPER ? reach_new(w, ATTRIBUTE(object, wrapped))
                             : way == HARMLESS || open_container(w, object, way == RECORD));
}

static bool look_at(walk *w, PyObject *object) {
    PyObject *self = PyCFunction_Check(object) ? PyCFunction_GetSelf(object) : NULL;
    if (self && !PyModule_Check(self))
        return open_bound_method(w, object);
    PyObject *sight = sight_of(w, object);
    const bool fine = sight && follow(w, object, sight);
    Py_XDECREF(sight);
    return fine;
}

/* ---- The walk ---- */

static bool walk_on(walk *w) {
    for (int done = 0; done < w->object_count;) {
        while (done < w->object_count)
            if (!look_at(w, w->objects[done++]))
                return false;
        for (namespace *space = w->namespaces; space < w->namespaces + w->namespace_count; space++)
            while (space->searched < w->name_list_count)
                if (!look_up(w, space, w->name_lists[space->searched++]))
                    return false;
    }
    return true;
}

PyObject *find_obstacle(PyObject *sights, PyObject *const *roots, int root_count,
                        const extent *memory, int extent_count) {
    walk w;
    w.sights = sights, w.memory = memory, w.extent_count = extent_count, w.obstacle = NULL;
    w.visits = w.object_count = w.name_list_count = w.namespace_count = 0;
    bool fine = true;
    for (int i = 0; fine && i < root_count; i++)
        fine = reach(&w, roots[i]);
    if (fine && walk_on(&w))
        w.obstacle = Py_NewRef(Py_None);
    if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_Exception)) {
        PyErr_Clear(); /* as from a class that has no hash, or a module that fails to load */
        w.obstacle = w.obstacle ? w.obstacle : Py_NewRef(Py_Ellipsis);
    }
    while (w.object_count > 0)
        Py_DECREF(w.objects[--w.object_count]);
    while (w.name_list_count > 0)
        Py_DECREF(w.name_lists[--w.name_list_count]);
    while (w.namespace_count > 0)
        Py_DECREF(w.namespaces[--w.namespace_count].mapping);
    return w.obstacle;
}

PyObject *survey(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *sights, *roots;
    if (!PyArg_ParseTuple(args, "O!O", &PyTuple_Type, &sights, &roots))
        return NULL;
    return find_obstacle(sights, &roots, 1, NULL, 0);
}
