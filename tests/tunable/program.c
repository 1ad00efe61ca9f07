/* Prints the DELAY of the variant for each pair of arguments, and fails if a result is wrong or
 * threads are given different variants. The argument "load" is followed by a table to change to. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "twice_tuned.h"

enum { THREADS = 4, MOST_ELEMENTS = 1 << 16, CROWD = 40000 };

static size_t rows, columns;

static void *ask(void *variant) {
    *(twice_variant *)variant = twice_for(rows, columns);
    for (size_t i = 1; getenv("CROWD") && i < CROWD; i++) /* more shapes than are remembered */
        if (twice_for(i * rows, i * columns) != *(twice_variant *)variant)
            abort();
    return NULL;
}

static int run(void) {
    static float in[MOST_ELEMENTS], out[MOST_ELEMENTS];
    pthread_t threads[THREADS];
    twice_variant variants[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, ask, &variants[i]);
    for (int i = 0; i < THREADS; i++)
        if (pthread_join(threads[i], NULL) != 0 || variants[i] != variants[0])
            abort();
    for (size_t i = 0; i < rows * columns; i++)
        in[i] = (float)i;
    const int delay = twice_for(rows, columns)(in, out, rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        if (out[i] != 2 * in[i])
            abort();
    return delay;
}

int main(int argc, char **argv) {
    for (int i = 1; i + 1 < argc; i += 2) {
        if (strcmp(argv[i], "load") == 0) {
            if (elt_load_table(argv[i + 1]) != ELT_OK)
                return 1;
            continue;
        }
        rows = strtoul(argv[i], NULL, 10);
        columns = strtoul(argv[i + 1], NULL, 10);
        printf("<%d>", run());
    }
    return 0;
}
