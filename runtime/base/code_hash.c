#include "runtime/base/code_hash.h"

#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

#include "runtime/base/hash.h"
#include "runtime/base/names.h"
#include "runtime/base/notes.h"
#include "runtime/base/objects.h"

/* A larger object that has a build ID is known by that alone, so that loading stays quick. */
enum { MOST_BYTES_BESIDE_ID = 4 << 20 };

/* These differ between the processes of one machine, as between conda's Python and the tuner. */
static bool is_language_runtime(const char *library) {
    static const char *const prefixes[] = {"ld-linux",   "libc.",   "libm.",       "libdl.",
                                           "librt.",     "libc++",  "libpthread.", "libgcc_s.",
                                           "libstdc++.", "libgomp."};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (elt_after_prefix(library, prefixes[i]))
            return true;
    return false;
}

/* Of a hash that cannot be had. It matches no table. */
static uint64_t unknown(const elt_object *object) {
    elt_log_line("cannot tell what code %s holds, so no table chooses it", object->path);
    uint64_t noise = object->base;
    return getrandom(&noise, sizeof noise, GRND_NONBLOCK) < 0 ? noise + (uint64_t)getpid() : noise;
}

static bool hash_range(uint64_t *hash, int file, size_t from, size_t end) {
    char block[4096];
    for (; from < end; from += sizeof block) {
        const size_t bytes = end - from < sizeof block ? end - from : sizeof block;
        if (pread(file, block, bytes, (off_t)from) != (ssize_t)bytes)
            return false;
        *hash = elt_hash_bytes(*hash, block, bytes);
    }
    return true;
}

/* The file is read because the data in memory have been relocated and written to. Its header is
 * left out, as stripping changes that. */
static uint64_t hash_segments(uint64_t hash, const elt_object *object) {
    const int file = open(object->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return unknown(object);
    bool fine = true;
    ELT_FOR_EACH_SEGMENT(s, object, PT_LOAD) {
        fine &= hash_range(&hash, file, s->p_offset ? s->p_offset : sizeof(ElfW(Ehdr)),
                           s->p_offset + s->p_filesz);
    }
    close(file);
    return fine ? hash : unknown(object);
}

/* The ID comes from memory, so old code does not pass for a file that has replaced it since. */
static uint64_t hash_object(const elt_object *object) {
    const void *id = "";
    const size_t id_bytes = elt_object_build_id(object, &id);
    const uint64_t hash = elt_hash_bytes(0, id, id_bytes);
    size_t bytes = 0;
    ELT_FOR_EACH_SEGMENT(s, object, PT_LOAD) { bytes += s->p_filesz; }
    return id_bytes > 0 && bytes > MOST_BYTES_BESIDE_ID ? hash : hash_segments(hash, object);
}

static void add_object(elt_code_hash *all, const elt_object *object) {
    for (size_t i = 0; i < all->count; i++)
        if (all->seen[i] == object->segments)
            return;
    if (all->count == ELT_MAX_HASHED_OBJECTS) {
        all->hash += unknown(object);
        return;
    }
    all->seen[all->count++] = object->segments;
    all->hash += hash_object(object);
    const char *name;
    elt_object library;
    for (size_t i = 0; (name = elt_object_text(object, DT_NEEDED, i)); i++)
        if (!is_language_runtime(name) && elt_object_named(name, &library))
            add_object(all, &library);
}

void elt_hash_code_at(elt_code_hash *all, const void *code) {
    elt_object object;
    if (!elt_object_at(code, &object))
        return;
    if (!object.is_program)
        add_object(all, &object);
    else if (!all->is_in_program)
        all->hash++;
    all->is_in_program |= object.is_program;
}
