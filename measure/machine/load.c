#include "measure/machine/load.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/times.h>
#include <unistd.h>

#include "support/messages.h"

static const double SHORTEST_SPAN = 0.5; /* the kernel counts in hundredths of a second */
static const double TOO_BUSY = 0.25;

/* The columns of /proc/stat. Time that a hypervisor steals is the last, and counts as busy. */
enum { IDLE_COLUMN = 3, IO_WAIT_COLUMN = 4, COLUMNS = 8 };

static void add_cpu(load_reading *reading, const char *line, const cpu_set_t *ours, double tick) {
    char *at;
    if (strncmp(line, "cpu", 3) != 0 || !isdigit((unsigned char)line[3]))
        return;
    const size_t cpu = strtoul(line + 3, &at, 10);
    if (!CPU_ISSET(cpu, ours))
        return;
    for (int column = 0; column < COLUMNS; column++) {
        const double seconds = strtod(at, &at) * tick;
        reading->available += seconds;
        if (column != IDLE_COLUMN && column != IO_WAIT_COLUMN)
            reading->busy += seconds;
    }
}

load_reading load_read(void) {
    const double tick = 1 / (double)sysconf(_SC_CLK_TCK);
    struct tms t;
    times(&t);
    load_reading reading = {
        .ours = (double)(t.tms_utime + t.tms_stime + t.tms_cutime + t.tms_cstime) * tick};
    cpu_set_t ours;
    FILE *file = sched_getaffinity(0, sizeof ours, &ours) == 0 ? fopen("/proc/stat", "re") : NULL;
    if (!file)
        return reading;
    char line[256];
    while (fgets(line, sizeof line, file))
        add_cpu(&reading, line, &ours, tick);
    fclose(file);
    return reading;
}

double load_of_others(load_reading before, load_reading after) {
    const double available = after.available - before.available;
    const double others = (after.busy - before.busy) - (after.ours - before.ours);
    return available < SHORTEST_SPAN ? 0 : fmax(others / available, 0);
}

void load_warn_if_busy(load_reading since, const char *advice) {
    static bool warned;
    const double share = warned ? 0 : load_of_others(since, load_read());
    if (share > TOO_BUSY) {
        cli_error("warning: this machine is busy: other programs took %.0f%% of its CPU time, so "
                  "timings are noisy; %s",
                  100 * share, advice);
        warned = true;
    }
}
