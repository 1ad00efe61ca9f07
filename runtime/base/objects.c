#include "runtime/base/objects.h"

#include <string.h>

typedef struct {
    bool (*matches)(const elt_object *object, const void *key);
    const void *key;
    elt_object *found;
} query;

static int visit(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    const query *q = argument;
    const bool is_program = !*info->dlpi_name;
    *q->found = (elt_object){is_program ? "/proc/self/exe" : info->dlpi_name, is_program,
                             info->dlpi_addr, info->dlpi_phdr, info->dlpi_phdr + info->dlpi_phnum};
    return q->matches(q->found, q->key);
}

static bool holds(const elt_object *object, const void *address) {
    ELT_FOR_EACH_SEGMENT(s, object, PT_LOAD) {
        if ((ElfW(Addr))address - object->base - s->p_vaddr < s->p_memsz)
            return true;
    }
    return false;
}

static bool has_name(const elt_object *object, const void *name) {
    const char *soname = elt_object_text(object, DT_SONAME, 0);
    return strcmp(basename(object->path), basename((const char *)name)) == 0 ||
           (soname && strcmp(soname, name) == 0);
}

bool elt_object_at(const void *address, elt_object *found) {
    return dl_iterate_phdr(visit, &(query){holds, address, found});
}

bool elt_object_named(const char *name, elt_object *found) {
    return dl_iterate_phdr(visit, &(query){has_name, name, found});
}

static const void *in_memory(const elt_object *object, ElfW(Addr) offset) {
    return (const void *)(object->base + offset); /* NOLINT(performance-no-int-to-ptr) */
}

static const ElfW(Dyn) * dynamic_entry(const elt_object *object, ElfW(Sxword) tag, size_t index) {
    ELT_FOR_EACH_SEGMENT(s, object, PT_DYNAMIC) {
        for (const ElfW(Dyn) *entry = in_memory(object, s->p_vaddr); entry->d_tag; entry++)
            if (entry->d_tag == tag && index-- == 0)
                return entry;
    }
    return NULL;
}

const char *elt_object_text(const elt_object *object, ElfW(Sxword) tag, size_t index) {
    const ElfW(Dyn) *entry = dynamic_entry(object, tag, index);
    if (!entry)
        return NULL;
    /* The loader has added the base to this address, unless the section is read-only. */
    const ElfW(Addr) texts = dynamic_entry(object, DT_STRTAB, 0)->d_un.d_ptr;
    return in_memory(object,
                     texts - (texts >= object->base ? object->base : 0) + entry->d_un.d_val);
}

static size_t padded(size_t bytes, const ElfW(Phdr) * notes) {
    const size_t step = notes->p_align == 8 ? 8 : 4;
    return (bytes + step - 1) / step * step;
}

size_t elt_object_build_id(const elt_object *object, const void **id) {
    ELT_FOR_EACH_SEGMENT(s, object, PT_NOTE) {
        for (size_t at = 0; at + sizeof(ElfW(Nhdr)) < s->p_memsz;) {
            const ElfW(Nhdr) *note = in_memory(object, s->p_vaddr + at);
            at += padded(sizeof *note + note->n_namesz, s);
            if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
                memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
                *id = in_memory(object, s->p_vaddr + at);
                return note->n_descsz;
            }
            at += padded(note->n_descsz, s);
        }
    }
    return 0;
}
