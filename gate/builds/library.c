#include "gate/builds/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "gate/builds/crash.h"
#include "runtime/arrays/operands.h"
#include "runtime/registry/signature.h"

enum { COPY_PATH_SIZE = 32, MAX_LIBRARY_BYTES = 1 << 30 };

static bool refuse(const char *path, const char *cause) {
    cli_error("cannot load %s: %s", path, cause);
    return false;
}

/* The loader shares whatever has the same name or inode, so the copy is a new file, in memory.
 * It is never closed, as a later one would then get its name. */
static bool copy_privately(const char *path, char copy[COPY_PATH_SIZE]) {
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return refuse(path, strerror(errno));
    const int to = memfd_create("elemtune-compare", MFD_CLOEXEC);
    const off_t size = lseek(from, 0, SEEK_END);
    const char *fault = NULL;
    if (size == 0 || size > MAX_LIBRARY_BYTES)
        fault = size ? "it is larger than 1 GiB" : "it is empty";
    for (off_t done = 0; !fault && done != size;)
        if (to < 0 || sendfile(to, from, &done, (size_t)(size - done)) <= 0)
            fault = strerror(errno);
    close(from);
    snprintf(copy, COPY_PATH_SIZE, "/proc/self/fd/%d", to);
    return !fault || refuse(path, fault);
}

/* Messages start with the copy's name, which means nothing to the reader. */
static const char *after_name(const char *message, const char *name) {
    const char *at = strstr(message, name);
    return at ? at + strlen(name) + strspn(at + strlen(name), ":' ") : message;
}

static bool bind_functions(library *lib) {
    const char *missing = NULL;
#define X(name)                                                                 \
    if (!(lib->name = (__typeof__(lib->name))dlsym(lib->handle, "elt_" #name))) \
        missing = "it has no elt_" #name ", so it is not libelemtune";
    LIBRARY_FUNCTIONS(X)
#undef X
    return !missing || refuse(lib->path, missing);
}

static bool load_plugins(const build *b, const library *lib) {
    for (const char *const *plugin = b->plugins; *plugin; plugin++) {
        char copy[COPY_PATH_SIZE];
        crash_context("loading %s, which may be damaged", *plugin);
        if (!copy_privately(*plugin, copy))
            return false;
        if (lib->load_plugin(copy) != ELT_OK)
            return refuse(*plugin, after_name(lib->last_error(), copy));
    }
    return true;
}

bool library_open(const build *b, library *lib) {
    *lib = (library){.path = b->path};
    if (dlsym(RTLD_DEFAULT, "elt_apply"))
        return refuse(b->path, "it would call into a preloaded libelemtune; unset LD_PRELOAD");
    char copy[COPY_PATH_SIZE];
    crash_context("loading %s, which may be damaged", b->path);
    if (!copy_privately(b->path, copy))
        return false;
    lib->handle = dlopen(copy, RTLD_NOW | RTLD_LOCAL);
    if (!lib->handle)
        return refuse(b->path, after_name(dlerror(), copy));
    if (!bind_functions(lib))
        return false;
    return lib->init() == ELT_OK ? load_plugins(b, lib) : refuse(b->path, lib->last_error());
}

bool library_find(const library *lib, const char *op, const char *dtype, cell *found) {
    const char *first;
    return lib->find_op(op, &found->op) == ELT_OK &&
           lib->find_dtype(dtype, &found->dtype) == ELT_OK &&
           lib->variant_name(found->op, found->dtype, 0, &first) == ELT_OK;
}

static bool is_aimed(const library *lib, const elt_call *call, const char *pin) {
    const elt_explanation e = library_explain(lib, *call, 1);
    if (!e.variant)
        return false;
    const bool pinned = strcmp(e.source, "pin") == 0;
    return pin ? pinned && strcmp(e.variant, pin) == 0 : !pinned;
}

bool library_aim(const library *lib, cell c, elt_tier tier, const char *pin, elt_call *call) {
    cell own;
    if (!library_find(lib, elt_op_info(c.op)->name, elt_dtype_info(c.dtype)->name, &own))
        return false;
    const elt_signature s = elt_signature_of(c.op, c.dtype);
    *call = elt_call_on(own.op, &s, 0, &(elt_arrays){0});
    call->tier = tier;
    call->threads = 1;
    for (uint32_t i = 0; i < s.inputs + s.outputs; i++) {
        elt_dtype *dtype = i < s.inputs ? &elt_input_of(call, i)->dtype
                                        : &elt_output_of(call, i - s.inputs)->dtype;
        if (lib->find_dtype(elt_dtype_info(*dtype)->name, dtype) != ELT_OK)
            return false;
    }
    return is_aimed(lib, call, pin) ||
           (lib->pin(own.op, own.dtype, pin) == ELT_OK && is_aimed(lib, call, pin));
}

void *library_typed_call(const library *lib, cell c) {
    char name[2 * ELT_MAX_NAME + sizeof "elt__"];
    snprintf(name, sizeof name, "elt_%s_%s", elt_op_info(c.op)->name,
             elt_dtype_info(c.dtype)->name);
    return dlsym(lib->handle, name);
}

void call_set_arrays(elt_call *call, size_t n, const elt_arrays *x) {
    call->n = n;
    call->params = x->params;
    for (uint32_t i = 0; i < ELT_MAX_INPUTS; i++)
        elt_input_of(call, i)->data = x->in[i];
    for (uint32_t i = 0; i < ELT_MAX_OUTPUTS; i++)
        elt_output_of(call, i)->data = x->out[i];
}

elt_explanation library_explain(const library *lib, elt_call call, size_t n) {
    elt_explanation explanation = {.size = sizeof explanation};
    call.n = n;
    if (lib->explain(&call, &explanation) != ELT_OK)
        explanation.variant = NULL;
    return explanation;
}
