#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void out_of_memory(void) {
    fputs("elemtune: out of memory\n", stderr);
    exit(2);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        out_of_memory();
    return memory;
}

char *format_text(const char *format, ...) {
    char *text;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        out_of_memory();
    return text;
}

FILE *open_text(char **text, size_t *bytes) {
    FILE *file = open_memstream(text, bytes);
    if (!file)
        out_of_memory();
    return file;
}
