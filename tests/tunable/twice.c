/* A kernel with knobs that make it slow or faulty.
 *
 *     DELAY  turns of an idle loop for each element. An odd one is ten times as slow on tall
 *            shapes, and an even one on the others
 *     FAULT  one of the enumeration
 */
#include "twice.h"

#include <signal.h>
#include <unistd.h>

#ifndef FAULT
#define FAULT none
#endif
#ifndef OFFSET
#define OFFSET 0
#endif

enum fault {
    none,
    wrong,
    lazy,
    crash,
    hang,
    overrun,
    underrun,
    far_overrun,
    overread,
    scribble,
    aligned,
    tiring,
    even_only
};

int twice(const float *in, float *out, size_t rows, size_t columns) {
    static size_t calls;
    const enum fault fault = FAULT;
    size_t n = rows * columns;
    const size_t delay = (size_t)DELAY * (DELAY % 2 == (rows > columns) ? 10 : 1);
    /* Each turn waits for a product, as an empty loop's speed depends on where its code lies. */
    for (size_t turns = fault == none ? delay * n : 0, idle = 3; turns > 0; turns--, idle *= idle)
        __asm__ volatile("" : "+r"(idle));
    if (fault == crash || (fault == aligned && (size_t)in % 16 != 0))
        raise(SIGILL);
    if (fault == hang)
        sleep(1000);
    if (fault == tiring && ++calls > 8)
        return DELAY;
    n -= fault == lazy ? 1 : fault == even_only ? n % 2 : 0;
    for (size_t i = 0; i < n; i++)
        out[i] = (fault == wrong ? 2.001f : 2) * in[i] + OFFSET;
    if (fault == overrun || fault == far_overrun || fault == underrun)
        out[fault == underrun ? -1 : (ptrdiff_t)n + (fault == overrun ? 0 : 100000)] = in[0];
    if (fault == scribble)
        *(float *)in = 0;
    return fault == overread ? ((const volatile float *)in)[n] > 0 : DELAY;
}
