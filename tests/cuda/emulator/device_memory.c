#include "device_memory.h"

#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    uintptr_t start, end;
} extent;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *extents; /* a tree */

/* Those that overlap count as equal. */
static int by_address(const void *a, const void *b) {
    const extent *x = a, *y = b;
    return (x->start >= y->end) - (x->end <= y->start);
}

static extent *extent_around(const void *address) {
    const extent byte = {(uintptr_t)address, (uintptr_t)address + 1};
    extent *const *found = tfind(&byte, &extents, by_address);
    return found ? *found : NULL;
}

void *allocate_device_memory(size_t bytes) {
    void *memory;
    extent *e = malloc(sizeof *e);
    if (!e || bytes == 0 || posix_memalign(&memory, 256, bytes) != 0)
        return free(e), NULL;
    *e = (extent){(uintptr_t)memory, (uintptr_t)memory + bytes};
    pthread_mutex_lock(&lock);
    tsearch(e, &extents, by_address);
    pthread_mutex_unlock(&lock);
    return memory;
}

void free_device_memory(void *memory) {
    pthread_mutex_lock(&lock);
    extent *e = extent_around(memory);
    if (e)
        tdelete(e, &extents, by_address);
    pthread_mutex_unlock(&lock);
    free(e);
    free(memory);
}

bool is_device_memory(const void *start, size_t bytes) {
    pthread_mutex_lock(&lock);
    const extent *e = extent_around(start);
    const bool is_inside = e && (uintptr_t)start + bytes <= e->end;
    pthread_mutex_unlock(&lock);
    return is_inside;
}
