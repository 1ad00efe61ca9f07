/* What a row's joint rounds have read, and whether they are to be trusted. All is pure.
 *
 * Company has two flaws. A side that spins until the clock reaches some time seems quicker, as that
 * time passes while the others run. And code that lives on its branch predictions can be very
 * noisy, as the sides contend for the predictor. */
#pragma once

#include "gate/verdict/evidence.h"

enum { REMEMBERED_ROUNDS = 16 };

/* It starts zeroed. */
typedef struct {
    double changes[REMEMBERED_ROUNDS];
    size_t rounds;
    double kin_noise;       /* of a round among the row's family, or 0 */
    double tolerable_noise; /* past which rounds apart tell more; or 0 if that is not known */
    bool is_closed;         /* so the row's further rounds of this length are apart */
} joint_record;

/* The side that is quicker in company than apart, as a spinning one is; or CONTROL. */
size_t flattered_side(const observation *apart, const observation *joint);

/* The noise at which joint rounds, so many at once, tell as much in a second as rounds apart. */
double break_even_noise(double noise_apart, const observation *apart, const observation *joint,
                        size_t lanes);

bool is_too_noisy(const joint_record *r, double noise, double threshold);

/* Brief joint rounds count bursts, which long runs must do in their place once the record closes.
 * This lengthens those of a closed row, and keeps an open one from closing for noise if they are
 * too short. */
double cover_joint_length(joint_record *brief, double long_ns);

/* Adds a round. It closes the record if the rounds are too noisy, or if they show a slowdown that
 * would pass the threshold were it a spin. */
void joint_record_add(joint_record *r, const observation *seen, bool is_long, double threshold);
