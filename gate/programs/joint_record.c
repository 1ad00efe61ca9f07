#include "gate/programs/joint_record.h"

#include <math.h>

#include "gate/programs/pace.h"
#include "measure/stats.h"

/* Rounds apart and joint ones may disagree by that much, or by a spin that is too short to lose its
 * turn on the CPU. */
#define DISAGREEMENT 0.1
#define SHORT_SPIN_NS 0.2e6

#define SURE 3 /* standard errors */

enum { ROUNDS_ON_TRIAL = 4 }; /* fewer than can clear a row */

size_t flattered_side(const observation *apart, const observation *joint) {
    const double base = log(joint->base_ns / apart->base_ns);
    const double head = base + joint->head - apart->head;
    const double leeway = fmax(fmin(SHORT_SPIN_NS / apart->base_ns, DISAGREEMENT), NEGLIGIBLE);
    return head < fmin(base, 0) - leeway ? HEAD : base < fmin(head, 0) - leeway ? BASE : CONTROL;
}

double break_even_noise(double noise_apart, const observation *apart, const observation *joint,
                        size_t lanes) {
    return noise_apart * sqrt((double)lanes * apart->cost_ns / joint->cost_ns);
}

/* Joint rounds count more of a benchmark's cost, so they stay while their noise does no harm. */
bool is_too_noisy(const joint_record *r, double noise, double threshold) {
    return r->tolerable_noise && noise > fmax(r->tolerable_noise, threshold);
}

double cover_joint_length(joint_record *brief, double long_ns) {
    if (long_ns < JOINT_NS)
        brief->tolerable_noise = 0;
    return brief->is_closed ? fmax(long_ns, JOINT_NS) : long_ns;
}

/* A slowdown that stands out of the noise may be bursts, which rounds apart would miss. Two sides
 * hide up to half of a spin. One in a cheap call loses its turn only if it comes in bursts. */
void joint_record_add(joint_record *r, const observation *seen, bool is_long, double threshold) {
    r->changes[r->rounds++ % REMEMBERED_ROUNDS] = seen->head;
    if (r->rounds < ROUNDS_ON_TRIAL)
        return;
    const size_t count = r->rounds < REMEMBERED_ROUNDS ? r->rounds : REMEMBERED_ROUNDS;
    const double change = stats_median(r->changes, count),
                 noise = robust_deviation(r->changes, count);
    const bool can_spin = is_long || threshold * seen->base_ns > SHORT_SPIN_NS / 2;
    const bool is_ambiguous =
        change <= threshold && change > fmax(threshold / 2, SURE * noise / sqrt((double)count));
    r->is_closed =
        (is_too_noisy(r, noise, threshold) && change < noise) || (can_spin && is_ambiguous);
}
