#include "runtime/base/settings.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/names.h"

static elt_settings settings;

/* NULL if it is unset or empty. */
static const char *variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static const char *copy_of(const char *name) {
    const char *value = variable(name);
    return value ? strdup(value) : NULL;
}

static bool is_on(const char *name) {
    static const char *const off[] = {"0", "false", "no", "off"};
    const char *value = variable(name);
    for (size_t i = 0; value && i < sizeof off / sizeof *off; i++)
        if (elt_same_name(value, off[i]))
            return false;
    return value != NULL;
}

static void complain(const char *name, const char *wanted) {
    const size_t used = strlen(settings.complaint);
    snprintf(settings.complaint + used, sizeof settings.complaint - used,
             "%s%s=%.32s is ignored: it must be %s", used ? "; " : "", name, variable(name),
             wanted);
}

static elt_isa read_isa(void) {
    const elt_isa widest = elt_cpu_widest_isa();
    const char *name = variable("ELEMTUNE_ISA");
    elt_isa cap = widest;
    if (name && !elt_isa_named(name, &cap))
        complain("ELEMTUNE_ISA", "scalar, avx2, avx512 or neon");
    return elt_isa_includes(widest, cap) ? cap : widest;
}

static int32_t read_threads(void) {
    const char *text = variable("ELEMTUNE_THREADS");
    if (!text)
        return 1;
    char *end;
    const long threads = strtol(text, &end, 10);
    if (*end || threads < 1) {
        complain("ELEMTUNE_THREADS", "a whole number of 1 or more");
        return 1;
    }
    return threads < ELT_MAX_THREADS ? (int32_t)threads : ELT_MAX_THREADS;
}

static void read_settings(void) {
    settings.table = copy_of("ELEMTUNE_TABLE");
    settings.kernels = copy_of("ELEMTUNE_KERNELS");
    settings.plugins = copy_of("ELEMTUNE_PLUGINS");
    settings.record = copy_of("ELEMTUNE_RECORD");
    settings.strict = is_on("ELEMTUNE_STRICT");
    settings.log = is_on("ELEMTUNE_LOG");
    settings.widest_isa = read_isa();
    settings.threads = read_threads();
    elt_cpu_fingerprint(settings.widest_isa, &settings.fingerprint);
}

const elt_settings *elt_get_settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}

bool elt_user_table_folder(char *path, size_t size) {
    const char *data = variable("XDG_DATA_HOME"), *home = variable("HOME");
    if (data && *data == '/') /* the XDG specification has relative paths ignored */
        return (size_t)snprintf(path, size, "%s/elemtune/tables", data) < size;
    return home && (size_t)snprintf(path, size, "%s/.local/share/elemtune/tables", home) < size;
}
