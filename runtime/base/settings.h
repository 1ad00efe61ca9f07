/* The ELEMTUNE_* variables, read once. A set-uid program sees none of them. */
#pragma once

#include "runtime/base/cpu.h"

enum { ELT_MAX_THREADS = 1024 };

typedef struct {
    const char *table;   /* or NULL */
    const char *kernels; /* or NULL */
    const char *plugins; /* or NULL */
    const char *record;  /* or NULL */
    elt_isa widest_isa;
    int32_t threads;
    bool strict, log;
    elt_fingerprint fingerprint;
    char complaint[256]; /* about a value that was not understood, and so ignored */
} elt_settings;

const elt_settings *elt_get_settings(void);

/* The folder that the tuner writes to by default. False if there is no home to put it in. */
bool elt_user_table_folder(char *path, size_t size);
