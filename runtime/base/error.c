#include "runtime/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Atomic unsigned elt_spoilt_runs;

static _Thread_local char last_error[1024];

const char *elt_last_error(void) { return last_error; }

elt_status elt_fail(elt_status status, const char *format, ...) {
    char message[sizeof last_error];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    /* Messages quote names and paths from outside, and must stay one line of plain text. */
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    memcpy(last_error, message, strlen(message) + 1);
    return status;
}

elt_status elt_found(const char *kind, const char *name, int32_t (*named)(const char *),
                     int32_t *id) {
    if (!name || !id)
        return elt_fail(ELT_ERROR_ARGUMENT, "the %s's %s is a null pointer", kind,
                        name ? "id" : "name");
    const int32_t found = named(name);
    if (!found)
        return elt_fail(ELT_ERROR_UNKNOWN, "the %s '%.80s' is not registered", kind, name);
    *id = found;
    return ELT_OK;
}
