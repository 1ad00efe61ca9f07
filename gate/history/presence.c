#include "gate/history/presence.h"

enum { GAPS_REMEMBERED = 10 };

bool is_gone(const size_t *seen, size_t count, size_t files, size_t grace) {
    const size_t missed = files - 1 - seen[count - 1];
    for (size_t i = count - 1; i > 0 && count - i <= GAPS_REMEMBERED; i--)
        if (missed <= 2 * (seen[i] - seen[i - 1] - 1))
            return false;
    return missed > grace;
}
