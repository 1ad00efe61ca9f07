#include "measure/process_clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* The letter of proc(5), which follows the program's name in brackets; or '?'. */
static char state_of(pid_t process) {
    char path[32], line[128] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *file = fopen(path, "re");
    if (file) {
        (void)!fread(line, 1, sizeof line - 1, file);
        fclose(file);
    }
    const char *name_end = strrchr(line, ')');
    return (char)(name_end && name_end[1] ? name_end[2] : '?');
}

static double cpu_seconds_of(pid_t process) {
    clockid_t id;
    struct timespec used;
    if (clock_getcpuclockid(process, &id) != 0 || clock_gettime(id, &used) != 0)
        return NAN;
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

double process_clock_advance(process_clock *clock, double waited) {
    const double before = clock->cpu_seconds;
    clock->cpu_seconds = cpu_seconds_of(clock->process);
    switch (state_of(clock->process)) {
    case 'T': /* stopped by a signal */
    case 't': /* or by a debugger */
        return 0;
    case 'R': /* on a CPU, or in the queue for one; fmin passes over a NaN */
        return fmin(clock->cpu_seconds - before, waited);
    default:
        return waited;
    }
}
