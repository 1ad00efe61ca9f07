#include "gate/programs/company.h"

#include <math.h>
#include <string.h>

#include "support/list.h"
#include "support/memory.h"

enum { TRIES_TO_AGREE = 3, SMALLEST_FAMILY = 6 };

static observation *copy_of(const observation *seen, size_t count) {
    return memcpy(allocate(count, sizeof *seen), seen, count * sizeof *seen);
}

/* ---- Spins ---- */

/* Noise can look the same, but not time after time. */
static bool check_for_spin(turns *t, observation apart, observation *seen) {
    const size_t side = flattered_side(&apart, seen);
    for (int tries = 1; side != CONTROL && flattered_side(&apart, seen) == side; tries++) {
        if (!play_row_apart(t, seen))
            return false;
        apart = *seen;
        if (tries == TRIES_TO_AGREE)
            t->rows[seen->row].strikes = STRIKES_OUT;
        else if (!play_rows(t, seen, 1, false))
            return false;
    }
    return true;
}

/* ---- Families: the rows of one benchmark, with different arguments ---- */

static size_t family_size(const timed_row *rows, size_t count) {
    const char *name = rows->pair.base->name;
    const size_t length = strcspn(name, "/") + 1;
    size_t size = 1;
    while (size < count && strncmp(rows[size].pair.base->name, name, length) == 0)
        size++;
    return size;
}

/* The second round tells noise from changes that really differ among the rows. */
static bool measure_joint_noise(turns *t, observation *seen, size_t count, double *noise) {
    *noise = scatter_of(seen, count, true, SMALLEST_FAMILY);
    if (*noise <= t->c->threshold)
        return true;
    SCOPED observation *between = copy_of(seen, count);
    if (!play_sociable_rows(t, seen, count))
        return false;
    for (size_t i = 0; i < count; i++)
        between[i].head = (seen[i].head - between[i].head) / M_SQRT2;
    *noise = scatter_of(between, count, true, SMALLEST_FAMILY);
    return true;
}

/* A family is about as noisy in all of its rows, so they need not each find that out. */
static bool try_family(turns *t, const observation *apart, observation *seen, size_t count,
                       double usual_apart) {
    const double noise_apart = fmax(scatter_of(apart, count, false, SMALLEST_FAMILY), usual_apart);
    double noise;
    if (!measure_joint_noise(t, seen, count, &noise))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!seen[i].is_joint)
            continue;
        joint_record *r = &t->rows[seen[i].row].joint[false];
        r->kin_noise = noise;
        r->tolerable_noise = break_even_noise(noise_apart, &apart[i], &seen[i], t->lanes);
        if ((r->is_closed = is_too_noisy(r, noise, t->c->threshold)))
            seen[i] = apart[i];
    }
    return true;
}

/* ---- Observers ---- */

/* A first round apart, of all rows, shows which can bear company. Those play it again. */
static bool try_company(turns *t, observation *seen, size_t count) {
    SCOPED observation *apart = copy_of(seen, count);
    FOR_EACH (timed_row, r, t->rows, count) {
        const double length = r->only_computes ? joint_probe_length(r->pace) : 0;
        if (length && !probe(t, r, length))
            return false;
    }
    bool ok = play_sociable_rows(t, seen, count);
    const double usual_apart = scatter_of(apart, count, false, SMALLEST_FAMILY);
    for (size_t i = 0, size; ok && i < count; i += size) {
        size = family_size(t->rows + i, count - i);
        ok = try_family(t, apart + i, seen + i, size, usual_apart);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = !seen[i].is_joint || check_for_spin(t, apart[i], &seen[i]);
    return ok;
}

/* A row whose record closes starts afresh, apart. */
static bool keep_records(turns *t, observation *all, size_t count, bool is_long) {
    FOR_EACH (observation, seen, all, count) {
        joint_record *r = &row_of(t, seen, is_long)->joint[is_long];
        if (seen->is_joint && !isnan(seen->head)) {
            joint_record_add(r, seen, is_long, t->c->threshold);
            if ((seen->starts_afresh = r->is_closed) && !play_rows(t, seen, 1, is_long))
                return false;
        }
        seen->kin_noise = seen->is_joint ? r->kin_noise : 0;
    }
    return true;
}

bool observe_briefly(void *state, observation *seen, size_t count) {
    return play_rows(state, seen, count, false) &&
           (!seen->is_first || try_company(state, seen, count)) &&
           keep_records(state, seen, count, false);
}

bool observe_at_length(void *state, observation *seen, size_t count) {
    return play_rows(state, seen, count, true) && keep_records(state, seen, count, true);
}
