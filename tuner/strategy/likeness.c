#include "tuner/strategy/likeness.h"

#include <math.h>
#include <stdlib.h>

#include "support/memory.h"

static int compare_numbers(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* NaN for a word that is no number. A suffix, as in 0.5f, does not matter. */
static double number_at(const knob *k, size_t position) {
    if (k->integers)
        return (double)k->integers[position];
    char *end;
    const double number = strtod(k->values[position], &end);
    return end > k->values[position] ? number : NAN;
}

/* Places are ranks, since users list values as densely as they expect them to matter. */
static void find_places(const knob *k, value_traits *values) {
    double *sorted = allocate(k->count, sizeof *sorted);
    size_t count = 0;
    while (count < k->count && !isnan(sorted[count] = number_at(k, count)))
        count++;
    if (count == k->count) {
        qsort(sorted, count, sizeof *sorted, compare_numbers);
        for (size_t i = 0; i < count; i++) {
            const double number = number_at(k, i);
            const double *at = bsearch(&number, sorted, count, sizeof number, compare_numbers);
            values[i].place = (double)(at - sorted) / (double)(count - 1);
        }
    }
    free(sorted);
}

/* Hardware comes in powers of two. A knob that has only those says no more than its places do. */
static void find_alignments(const knob *k, value_traits *values) {
    int least = 64, most = 0;
    bool all_powers = true;
    for (size_t i = 0; i < k->count; i++) {
        const uint64_t bits = (uint64_t)k->integers[i];
        values[i].is_power_of_two = !(bits & (bits - 1));
        all_powers &= values[i].is_power_of_two;
        if (bits) {
            const int twos = __builtin_ctzll(bits);
            least = twos < least ? twos : least;
            most = twos > most ? twos : most;
        }
    }
    for (size_t i = 0; i < k->count && !all_powers && most > least; i++)
        if (k->integers[i])
            values[i].alignment =
                (double)(__builtin_ctzll((uint64_t)k->integers[i]) - least) / (most - least);
}

static double find_handicap(const knob *k, const value_traits *values) {
    size_t powers = 0;
    for (size_t i = 0; i < k->count; i++)
        powers += values[i].is_power_of_two;
    return powers ? 1 - (double)powers / (double)k->count : 0;
}

likeness likeness_create(const knob_list *knobs) {
    likeness l = {.knobs = allocate(knobs->count, sizeof *l.knobs)};
    for (size_t i = 0; i < knobs->count; i++) {
        const knob *k = &knobs->items[i];
        if (k->count == 1)
            continue;
        value_traits *values = allocate(k->count, sizeof *values);
        if (k->count > 2)
            find_places(k, values);
        if (k->count > 2 && k->integers)
            find_alignments(k, values);
        l.knobs[l.count++] =
            (knob_likeness){.knob = k, .values = values, .handicap = find_handicap(k, values)};
    }
    likeness_reset(&l);
    return l;
}

void likeness_reset(likeness *l) {
    /* Of all knobs together. A knob of two values has only the first trait, which then counts more.
     */
    const double totals[TRAITS] = {[TRAIT_IDENTITY] = 0.5,
                                   [TRAIT_PLACE] = 1,
                                   [TRAIT_POWER_OF_TWO] = 0.5,
                                   [TRAIT_ALIGNMENT] = 0.15};
    for (size_t i = 0; i < l->count; i++)
        for (size_t trait = 0; trait < TRAITS; trait++)
            l->knobs[i].weights[trait] =
                totals[trait] / (double)l->count * (l->knobs[i].knob->count == 2 ? 1.5 : 1);
    l->noise = 0.01;
}

double setting_handicap(const likeness *l, setting_id setting) {
    double sum = 0;
    for (const knob_likeness *k = l->knobs; k < l->knobs + l->count; k++)
        sum += k->values[knob_position(k->knob, setting)].is_power_of_two ? 0 : k->handicap;
    return sum;
}

void likeness_release(likeness *l) {
    for (size_t i = 0; i < l->count; i++)
        free(l->knobs[i].values);
    free(l->knobs);
}
