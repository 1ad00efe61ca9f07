/* The program and the shared objects that are loaded. Nothing here takes the lock under which the
 * loader runs constructors, so a holder of our own lock may ask. */
#pragma once

#include <link.h>
#include <stdbool.h>

typedef struct {
    const char *path; /* of its file */
    bool is_program;
    ElfW(Addr) base;
    const ElfW(Phdr) * segments, *segments_end;
} elt_object;

/* Both give false if none is loaded. `name` is as a DT_NEEDED entry has it. */
bool elt_object_at(const void *address, elt_object *found);
bool elt_object_named(const char *name, elt_object *found);

/* The text of its dynamic entry number `index` among those with `tag`, or NULL. */
const char *elt_object_text(const elt_object *object, ElfW(Sxword) tag, size_t index);

/* The linker's hash of its file, and the number of bytes in that, which is 0 if it has none. */
size_t elt_object_build_id(const elt_object *object, const void **id);

#define ELT_FOR_EACH_SEGMENT(s, object, type)                                       \
    for (const ElfW(Phdr) *s = (object)->segments; s < (object)->segments_end; s++) \
        if (s->p_type == (type))
