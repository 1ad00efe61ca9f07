#include "tuner/measure/stamp.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "support/messages.h"

#define EMPTY_STAMP 2166136261u

/* FNV-1a. */
static uint32_t stamp_further(uint32_t stamp, const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        stamp = (stamp ^ ((const unsigned char *)data)[i]) * 16777619u;
    return stamp;
}

uint32_t stamp_of(const void *data, size_t bytes) {
    return stamp_further(EMPTY_STAMP, data, bytes);
}

/* The file, not the loaded code: its writable data may hold coefficients, and has changed since. */
static uint32_t stamp_of_file(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        cli_error("warning: cannot read %s to see if it has changed, so it is measured again: %s",
                  path, strerror(errno));
        return (uint32_t)time(NULL);
    }
    uint32_t stamp = EMPTY_STAMP;
    char block[1 << 14];
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, file)) > 0;)
        stamp = stamp_further(stamp, block, bytes);
    fclose(file);
    return stamp;
}

static uint32_t stamp_of_object_at(const void *code) {
    static struct {
        const struct link_map *object;
        uint32_t stamp;
    } known[256]; /* any further ones are read each time */
    static size_t count;
    Dl_info ignored;
    struct link_map *object;
    /* Only the command itself has no name. */
    if (!dladdr1(code, &ignored, (void **)&object, RTLD_DL_LINKMAP) || !*object->l_name)
        return 0;
    for (size_t i = 0; i < count; i++)
        if (known[i].object == object)
            return known[i].stamp;
    const uint32_t stamp = stamp_of_file(object->l_name);
    if (count < sizeof known / sizeof *known) {
        known[count].object = object;
        known[count++].stamp = stamp;
    }
    return stamp;
}

uint32_t stamp_of_plugins(const elt_variant *v) {
    const elt_variant_def *def = &v->def;
    uint32_t stamp = v->plugin > 0 ? stamp_of_object_at((const void *)def->kernel) : 0;
    if (!elt_is_builtin_op(def->op))
        stamp += stamp_of_object_at((const void *)elt_op_info(def->op)->reference);
    if (!elt_is_builtin_dtype(def->dtype))
        stamp += stamp_of_object_at((const void *)elt_dtype_info(def->dtype)->narrow);
    return stamp;
}
