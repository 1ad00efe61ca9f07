/* A cmocka group's set-up and tear-down, for tests that make files. */
#pragma once

#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/runtime/support.h"

static char scratch_folder[] = "/tmp/elemtune-test-XXXXXX";

static inline int enter_scratch(void **state) {
    (void)state;
    return !mkdtemp(scratch_folder) || chdir(scratch_folder) != 0;
}

static inline int remove_one(const char *path, const struct stat *info, int kind, struct FTW *at) {
    (void)info, (void)kind, (void)at;
    return remove(path);
}

static inline int leave_scratch(void **state) {
    (void)state;
    return nftw(scratch_folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}
