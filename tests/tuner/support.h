/* Helpers for the tests of the tuner. */
#pragma once

#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/runtime/support.h"

static inline pid_t start_busy_loop(void) {
    const pid_t child = fork();
    assert_int_not_equal(child, -1);
    if (child == 0)
        for (alarm(30);;)
            continue;
    return child;
}

static inline void stop_busy_loop(pid_t child) {
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

/* A cmocka group's set-up and tear-down, for tests that make files. */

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
