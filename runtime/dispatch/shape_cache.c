#include "runtime/dispatch/shape_cache.h"

#include <sys/mman.h>

#include "runtime/base/notes.h"

static _Atomic(elt_shape_cache *) caches;

elt_shape_cache *elt_new_shape_cache(const char *kernel) {
    elt_shape_cache *cache = mmap(NULL, sizeof *cache, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (cache == MAP_FAILED)
        return NULL;
    cache->kernel = elt_intern(kernel); /* whose own library may be unloaded */
    cache->next = caches;
    caches = cache;
    return cache;
}

void elt_take_shape_counts(json_t *record) {
    for (elt_shape_cache *cache = caches; cache; cache = cache->next) {
        ELT_FOR_EACH_SHAPE(slot, cache) {
            const json_int_t calls = (json_int_t)atomic_exchange(&slot->calls, 0);
            if (!record || calls == 0)
                continue;
            if (!json_object_get(record, ELT_KERNEL_LIST))
                json_object_set_new(record, ELT_KERNEL_LIST, json_array());
            json_array_append_new(json_object_get(record, ELT_KERNEL_LIST),
                                  json_pack("{ss so sI}", "kernel", cache->kernel, "shape",
                                            elt_shape_json(&slot->shape), "calls", calls));
        }
    }
}
