/* The reader of what ELEMTUNE_RECORD writes. */
#include <math.h>

#include "tests/fuzz/fuzz.h"
#include "tuner/store/recording.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    recording *r = recording_read(as_file(data, size), "cpu");
    const usage *u =
        r ? recording_usage(r, (entry_key){ELT_OP_SIN, ELT_F32, ELT_TIER_ACCURATE}) : NULL;
    for (size_t i = 0; u && i < SIZE_CLASSES; i++)
        require(u->calls[i] == 0 || isfinite(u->elements[i] / u->calls[i]));
    recording_free(r);
    return 0;
}
