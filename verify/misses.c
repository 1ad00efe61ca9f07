#include "verify/misses.h"

#include "runtime/registry/rules.h"

bool is_expected_miss(const elt_variant *const variants[], const verdict verdicts[], size_t count,
                      size_t v) {
    if (!verdicts[v].only_misses || !elt_is_swept_rival(variants[v]))
        return false;
    for (size_t other = 0; other < count; other++)
        if (verdicts[other].passed && elt_is_swept(variants[other]) &&
            variants[other]->plugin == variants[v]->plugin)
            return true;
    return false;
}
