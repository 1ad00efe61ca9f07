#include "tuner/testbed/problem.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "measure/isolate.h"
#include "measure/machine/machine.h"
#include "measure/shim.h"
#include "runtime/base/loader.h"
#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"
#include "tuner/backends/device.h"
#include "tuner/compile/cache.h"

enum { MAX_ARRAYS = 64, MOST_ALIGNMENT = 4096 };
#define LONGEST_SAMPLE_NS 10e6 /* restoring arrays may take far longer than the calls do */

typedef struct {
    double wall, cpu;
    long waits; /* of our own accord */
} clock_reading;

/* One call of the harness. */
typedef struct {
    callee variant;
    bool is_first, is_checked, has_begun, has_ended;
    size_t arrays_asked, calls, calls_begun;
    double begun_at, ns;
    clock_reading clock;
} harness_run;

struct problem {
    elt_trial for_harness; /* first, so that the harness's calls lead back here */
    const harness *harness;
    elt_shape shape;
    placement where;
    bool on_gpu, restores;
    size_t count, bytes;
    trial_array arrays[MAX_ARRAYS];
    harness_run run;
};

/* ---- Loading ---- */

void start_running_kernels(void) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    enter_chosen_gpu();
}

static char *built_file(uint64_t key) {
    char *path = cache_find(key);
    if (!path)
        isolation_fail("compiled code has gone from the cache");
    return path;
}

static const void *load_symbol(const char *path, const char *symbol, const void *culprit) {
    isolation_watch(culprit);
    void *object = elt_open_object(path), *address = object ? dlsym(object, symbol) : NULL;
    if (!address)
        isolation_blame(culprit, "", "it cannot be loaded: %s",
                        object ? dlerror() : elt_last_error());
    return address;
}

const void *load_built(uint64_t key, const char *symbol, const void *culprit) {
    SCOPED char *path = built_file(key);
    return load_symbol(path, symbol, culprit);
}

/* The copy stays open, since the loader would take a later one of the same path for it. */
elt_function load_copy(uint64_t key, const void *culprit) {
    size_t bytes;
    SCOPED char *original = built_file(key), *object = file_read(original, &bytes);
    SCOPED char *path = format_text("/proc/self/fd/%d", memfd_create("variant", MFD_CLOEXEC));
    if (!object || !file_write(path, object, bytes))
        isolation_fail("a variant cannot be copied");
    return *(const elt_function *)load_symbol(path, ELT_VARIANT_SYMBOL, culprit);
}

/* ---- The clock ---- */

static clock_reading read_cpu_clock(void) {
    struct rusage usage;
    struct timespec cpu;
    getrusage(RUSAGE_SELF, &usage);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    return (clock_reading){0, (double)cpu.tv_sec * 1e9 + (double)cpu.tv_nsec, usage.ru_nvcsw};
}

static void start_clock(problem *p) {
    if (p->on_gpu) {
        require_cuda(elt_cuda()->start_clock(), NULL);
    } else {
        p->run.clock = read_cpu_clock();
        p->run.clock.wall = shim_now();
    }
}

/* Unless the kernel chose to wait, the time for which another program had our CPU does not count.
 */
static double stop_clock(const problem *p) {
    double ns = shim_now() - p->run.clock.wall;
    if (p->on_gpu && elt_cuda_checked(elt_cuda()->stop_clock(&ns)) != ELT_OK)
        isolation_blame(p->run.variant.culprit, "", "it failed on the GPU: %s", elt_last_error());
    const clock_reading now = read_cpu_clock();
    return p->on_gpu || now.waits > p->run.clock.waits ? ns : fmin(ns, now.cpu - p->run.clock.cpu);
}

/* ---- What the harness calls ---- */

static const char *fault_of(const problem *p, const elt_array_request *r) {
    const size_t alignment = p->for_harness.alignment;
    if (r->dtype <= ELT_DTYPE_NONE || r->dtype >= elt_dtype_end())
        return "has no dtype of elemtune.h";
    if (!(r->low <= r->high) || !isfinite(r->high - r->low))
        return "needs a finite range, from low to high";
    if (!(r->tolerance >= 0 && r->tolerance < 1))
        return "needs a tolerance of at least 0 and under 1";
    if (alignment > MOST_ALIGNMENT || alignment & (alignment - 1))
        return "needs an alignment that is a power of two, up to 4096";
    if ((double)p->bytes + (double)r->count * elt_dtype_info(r->dtype)->bytes >
        this_machine()->memory_bytes / 3)
        return "takes the arrays past a third of this machine's memory";
    return p->count == MAX_ARRAYS ? "is one too many" : NULL;
}

static void *provide(elt_trial *t, const elt_array_request *request) {
    problem *p = (problem *)t;
    const size_t i = p->run.arrays_asked++;
    trial_array *a = &p->arrays[i];
    if (p->run.has_begun)
        isolation_fail("the harness asks for array %zu after its loop has begun", i + 1);
    if (p->run.is_first && i == p->count) {
        if (fault_of(p, request))
            isolation_fail("the harness's array %zu %s", i + 1, fault_of(p, request));
        array_create(a, request, ++p->count, p->where, t->alignment, p->on_gpu);
        p->bytes += a->bytes;
        p->restores |= request->role == ELT_ARRAY_INOUT;
    }
    if (i >= p->count || request->role != a->request.role || request->dtype != a->request.dtype ||
        request->count != a->request.count)
        isolation_fail("the harness's array %zu changes from one call to the next", i + 1);
    return array_hand_over(a, p->run.is_checked);
}

/* The calls are timed as one stretch or, if there are arrays to restore between them, one by one.
 */
static int step(elt_trial *t) {
    problem *p = (problem *)t;
    harness_run *run = &p->run;
    if (run->has_ended)
        isolation_fail("the harness has more than one loop on elt_trial_next");
    if (run->has_begun) {
        run->ns += stop_clock(p);
    } else {
        for (size_t i = 0; i < p->count; i++)
            array_seal(&p->arrays[i], run->is_first);
        run->begun_at = shim_now();
    }
    run->has_ended = run->calls_begun == run->calls ||
                     (run->has_begun && shim_now() - run->begun_at > LONGEST_SAMPLE_NS);
    run->has_begun = true;
    if (run->has_ended)
        return 0;
    FOR_EACH (const trial_array, a, p->arrays, p->count)
        if (a->request.role == ELT_ARRAY_INOUT)
            array_restore(a);
    t->calls_left = p->restores ? 0 : run->calls - 1;
    run->calls_begun += t->calls_left + 1;
    isolation_watch(run->variant.culprit);
    start_clock(p);
    return 1;
}

/* ---- Calling the harness ---- */

static const problem *running;

/* Any other fault happens again on return, and is then a plain crash. */
static void explain_fault(int signal_number, siginfo_t *info, void *context) {
    (void)context;
    for (size_t i = 0; running && info->si_code > 0 && i < running->count; i++) {
        const char *words = array_explain_fault(&running->arrays[i], info->si_addr);
        char text[FAILURE_TEXT_SIZE];
        if (words && snprintf(text, sizeof text, words, i + 1) > 0)
            isolation_blame(running->run.variant.culprit, "", "it %s", text);
    }
    raise(signal_number);
}

static void call_harness(problem *p, harness_run run) {
    sigaction(
        SIGSEGV,
        &(struct sigaction){.sa_sigaction = explain_fault, .sa_flags = SA_SIGINFO | SA_RESETHAND},
        NULL);
    running = p;
    p->for_harness = (elt_trial){.provide = provide, .step = step};
    p->run = run;
    srand(1); /* for harnesses that make their inputs with rand */
    isolation_watch(run.variant.culprit);
    p->harness->call(&p->for_harness, run.variant.function, p->shape.size);
    isolation_watch(NULL);
    running = NULL;
    if (p->run.arrays_asked == 0 && !p->run.has_begun)
        isolation_fail("the harness does not take that shape");
    if (!p->run.has_ended)
        isolation_fail(
            "the harness must call the kernel in a loop, for as long as elt_trial_next says");
}

static jmp_buf out_of_harness;
static void leave_harness(void) { longjmp(out_of_harness, 1); }

/* A harness that called the default by name would pass every variant unseen. */
static void require_use_of_argument(problem *p, const void *culprit) {
    static const harness *known;
    if (known == p->harness)
        return;
    if (setjmp(out_of_harness) == 0) {
        call_harness(p, (harness_run){{leave_harness, culprit}, .calls = 1});
        isolation_fail(
            "the harness must call the function that it is given, not the kernel by name");
    }
    if (p->on_gpu && p->run.has_begun)
        stop_clock(p);
    isolation_watch(NULL);
    known = p->harness;
}

static char *find_damage(problem *p) {
    char *fault = NULL;
    for (size_t i = 0; !fault && i < p->count; i++)
        fault = array_find_damage(&p->arrays[i]);
    return fault;
}

problem *problem_create(const harness *h, const void *culprit, const elt_shape *shape,
                        placement where, bool on_gpu) {
    problem *p = allocate(1, sizeof *p);
    *p = (problem){.harness = h, .shape = *shape, .where = where, .on_gpu = on_gpu};
    call_harness(p, (harness_run){{*h->reference, culprit}, true, true, .calls = 1});
    const char *damage = find_damage(p);
    if (damage)
        isolation_blame(culprit, "", "it %s", damage);
    bool has_results = false;
    for (size_t i = 0; i < p->count; i++)
        has_results |= array_expect(&p->arrays[i]);
    /* An awkward shape may be all border, and then a variant too must write nothing. */
    if (!has_results && where == PLACED_BY_MALLOC)
        isolation_blame(
            culprit, "",
            "it left no finite number in any output, so nothing can be checked. An array "
            "that is read and written needs elt_trial_inout");
    require_use_of_argument(p, culprit);
    return p;
}

void problem_destroy(problem *p) {
    while (p && p->count > 0)
        array_destroy(&p->arrays[--p->count]);
    free(p);
}

size_t problem_bytes(const problem *p) { return p->bytes; }

double problem_check(problem *p, callee variant, char **fault) {
    call_harness(p, (harness_run){variant, .is_checked = true, .calls = 1});
    *fault = find_damage(p);
    for (size_t i = 0; !*fault && i < p->count; i++)
        *fault = array_find_mismatch(&p->arrays[i]);
    return fmax(p->run.ns, 1);
}

double problem_time(problem *p, callee variant, size_t calls) {
    call_harness(p, (harness_run){variant, .calls = calls});
    return fmax(p->run.ns, 1) * (double)calls / (double)p->run.calls_begun;
}
