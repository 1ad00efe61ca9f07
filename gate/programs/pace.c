#include "gate/programs/pace.h"

#include <math.h>
#include <string.h>

#include "gate/programs/program.h"

#define COSTLIEST_JOINT_NS 0.5e9
#define MOST_JOINT_BYTES 0x1p28

/* What starting a process may add to a benchmark that only computes. */
#define STRAY_CPU_NS 50e3
#define STRAY_SLEEP_NS 2e6

/* A result tells of its clock only in its name. */
static bool keeps_own_time(const benchmark_result *r) { return strstr(r->name, "/manual_time"); }

static bool goes_by_cpu(const benchmark_result *r) {
    return !keeps_own_time(r) && !strstr(r->name, "/real_time");
}

double governing_time(const benchmark_result *r) { return goes_by_cpu(r) ? r->cpu_ns : r->ns.mean; }

double stretch_of(double length, double lasted_ns) { return lasted_ns / (COST_OF_RUN * length); }

double brief_length(pace p) { return fmax(p.calls * p.call_ns, BRIEF_REPETITION_NS); }

double safe_length(pace p, double longest_ns) {
    return longest_ns / COST_OF_RUN / (p.stretch ? p.stretch : p.repetition_ns / brief_length(p));
}

/* A run cannot dodge the other users of its CPU. But the real time that is a program's own is at
 * most its CPU time and its sleep. Some of that sleep may be untimed, so the waiting that its own
 * threads cannot explain is taken off too, in the proportion of the work that was timed. */
double time_without_waiting(const benchmark_result *r, footprint took) {
    if (keeps_own_time(r) || !(r->cpu_ns > 0 && r->calls > 0))
        return r->ns.mean;
    const double waited = fmax(took.waiting_ns - took.others_ns, 0) * r->cpu_ns /
                          fmax(took.running_ns, r->cpu_ns * r->calls);
    const double most = fmin(r->ns.mean, r->cpu_ns + (took.asleep_ns + took.others_ns) / r->calls);
    return fmin(fmax(r->ns.mean - waited, r->cpu_ns), most);
}

bool was_cut_short(const benchmark_result *r, footprint took) {
    return r->calls > 0 && time_without_waiting(r, took) * r->calls < BRIEF_REPETITION_NS / 4;
}

bool only_computed(const benchmark_result *r, footprint took) {
    return goes_by_cpu(r) && r->cpu_ns > 0 && r->calls > 0 && took.others_ns < STRAY_CPU_NS &&
           took.asleep_ns < STRAY_SLEEP_NS + took.running_ns / 10 &&
           took.peak_bytes < MOST_JOINT_BYTES;
}

bool are_alike_in_company(footprint a, footprint b) {
    return fabs(a.asleep_ns + a.others_ns - b.asleep_ns - b.others_ns) < NEGLIGIBLE * JOINT_NS;
}

bool can_afford_company(pace p) {
    return brief_length(p) >= JOINT_NS || safe_length(p, COSTLIEST_JOINT_NS) >= JOINT_NS;
}

double joint_probe_length(pace p) {
    const double length = fmin(safe_length(p, COSTLIEST_JOINT_NS), JOINT_NS / 2);
    return !can_afford_company(p) && length > 2 * brief_length(p) ? length : 0;
}
