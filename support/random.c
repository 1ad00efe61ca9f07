#include "support/random.h"

uint64_t random_bits(random_source *source) {
    uint64_t z = source->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

double random_between(random_source *source, double low, double high) {
    return low + (high - low) * ((double)(random_bits(source) >> 11) * 0x1p-53);
}

size_t random_below(random_source *source, size_t limit) { return random_bits(source) % limit; }

void random_shuffle(random_source *source, size_t *items, size_t count) {
    for (; count > 1; count--) {
        const size_t chosen = random_below(source, count), last = items[count - 1];
        items[count - 1] = items[chosen];
        items[chosen] = last;
    }
}
