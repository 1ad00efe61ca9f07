/* Runs the tuner's strategy on a recorded space, and prints the rows that it tries, in order:
 *
 *     replay-search SPACE.tsv TRIALS SEED */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "bench/search/recorded.h"
#include "support/messages.h"
#include "tuner/strategy/strategy.h"

static exit_code refuse(const char *subject, const char *cause) {
    fputs("replay-search: ", stderr);
    put_printable(stderr, subject);
    fputs(": ", stderr);
    put_printable(stderr, cause);
    fputc('\n', stderr);
    return EXIT_USAGE;
}

static bool read_count(const char *text, uint64_t *count) {
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

static exit_code replay(const recorded_space *recorded, size_t trials, uint64_t seed) {
    search_strategy *strategy = strategy_create(&recorded->space, 1, trials, seed);
    suggestion next;
    for (size_t trial = 0; trial < trials && strategy_ask(strategy, &next, 1); trial++) {
        const recorded_row *row = &recorded->rows[space_find(&recorded->space, next.setting)];
        printf("%zu\n", row->number);
        strategy_tell(strategy, next.setting, &row->time);
    }
    strategy_destroy(strategy);
    return fflush(stdout) || ferror(stdout) ? refuse("standard output", strerror(errno))
                                            : EXIT_FINE;
}

int main(int argc, char **argv) {
    uint64_t trials, seed;
    if (argc != 4)
        return refuse("usage", "replay-search SPACE.tsv TRIALS SEED");
    if (!read_count(argv[2], &trials) || !trials)
        return refuse(argv[2], "TRIALS must be a whole number from 1 up");
    if (!read_count(argv[3], &seed))
        return refuse(argv[3], "SEED must be a whole number from 0 to 2^64 - 1");

    recorded_space recorded;
    char *error = recorded_read(&recorded, argv[1]);
    const exit_code code = error ? refuse(argv[1], error) : replay(&recorded, trials, seed);
    free(error);
    recorded_release(&recorded);
    return code;
}
