/* The pool is our own because pthreadpool waits for ever for a thread that could not be started. */
#include "runtime/base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

#include "runtime/base/error.h"

/* Several pieces a thread, so that one that wakes late does less and nobody waits for it. */
enum { PIECES_PER_THREAD = 16, PIECE_MULTIPLE = 4096 };

/* The last pieces end at about the same time, and a sleep would cost more than the wait. */
enum { YIELDS_BEFORE_SLEEP = 200 };

/* ---- Limits ---- */

static _Atomic int32_t chosen_limit;

elt_status elt_set_threads(int32_t threads) {
    if (threads < 1)
        return elt_fail(ELT_ERROR_ARGUMENT, "threads must be 1 or more, not %d", threads);
    chosen_limit = threads;
    return ELT_OK;
}

static int32_t least(int32_t a, int32_t b) { return a < b ? a : b; }

int32_t elt_allowed_threads(int32_t wanted, int32_t calls_limit) {
    if (wanted == 1)
        return 1;
    const int32_t limit = calls_limit ? calls_limit : chosen_limit;
    const int32_t threads = least(wanted, limit ? limit : elt_get_settings()->threads);
    cpu_set_t cpus;
    return threads > 1 && sched_getaffinity(0, sizeof cpus, &cpus) == 0
               ? least(threads, CPU_COUNT(&cpus))
               : threads;
}

/* ---- One range ---- */

typedef struct {
    elt_range_fn work;
    const void *job;
    size_t n, piece;
    cpu_set_t cpus; /* the caller's */
    _Atomic size_t next;
    _Atomic elt_status status;
    char error[256];
} shared_range;

static void take_pieces(shared_range *range) {
    for (size_t first; (first = atomic_fetch_add(&range->next, range->piece)) < range->n;) {
        const size_t left = range->n - first;
        const elt_status status =
            range->work(range->job, first, left < range->piece ? left : range->piece);
        elt_status none = ELT_OK;
        if (status != ELT_OK && atomic_compare_exchange_strong(&range->status, &none, status))
            snprintf(range->error, sizeof range->error, "%s", elt_last_error());
    }
}

/* ---- The pool ---- */

#define EMPTY_POOL                                                                  \
    {                                                                               \
        .mutex = PTHREAD_MUTEX_INITIALIZER, .seats_open = PTHREAD_COND_INITIALIZER, \
        .all_left = PTHREAD_COND_INITIALIZER                                        \
    }

static struct pool {
    pthread_mutex_t mutex;
    pthread_cond_t seats_open, all_left;
    _Atomic bool taken;     /* by a caller, who alone counts the workers */
    int32_t workers, seats; /* how many there are, and how many more may join the range */
    _Atomic int32_t seated;
    shared_range *range;
} pool = EMPTY_POOL;

/* The workers do not survive a fork. */
static void forget_pool(void) { pool = (struct pool)EMPTY_POOL; }
static __attribute__((constructor)) void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_pool);
}

static shared_range *take_seat(void) {
    pthread_mutex_lock(&pool.mutex);
    while (pool.seats == 0)
        pthread_cond_wait(&pool.seats_open, &pool.mutex);
    pool.seats--;
    pool.seated++;
    shared_range *range = pool.range;
    pthread_mutex_unlock(&pool.mutex);
    return range;
}

static void leave_seat(void) {
    pthread_mutex_lock(&pool.mutex);
    if (--pool.seated == 0)
        pthread_cond_signal(&pool.all_left);
    pthread_mutex_unlock(&pool.mutex);
}

/* A worker runs where its present caller may, not where the one that started it might. */
static void *work_for_ever(void *unused) {
    for (cpu_set_t cpus = {0};; leave_seat()) {
        shared_range *range = take_seat();
        if (!CPU_EQUAL(&cpus, &range->cpus)) {
            cpus = range->cpus;
            sched_setaffinity(0, sizeof cpus, &cpus);
        }
        take_pieces(range);
    }
    return unused;
}

bool elt_start_thread(void *(*run)(void *)) {
    sigset_t all, before; /* the thread inherits the mask */
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&thread, NULL, run, NULL) == 0;
    if (started)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void hire(int32_t workers) {
    while (pool.workers < workers && elt_start_thread(work_for_ever))
        pool.workers++;
}

static void set_seats(shared_range *range, int32_t seats) {
    pthread_mutex_lock(&pool.mutex);
    pool.range = range;
    pool.seats = seats;
    pthread_mutex_unlock(&pool.mutex);
    for (int32_t i = 0; i < seats; i++)
        pthread_cond_signal(&pool.seats_open);
}

static void wait_for_seated(void) {
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && pool.seated > 0; i++)
        sched_yield();
    pthread_mutex_lock(&pool.mutex);
    while (pool.seated > 0)
        pthread_cond_wait(&pool.all_left, &pool.mutex);
    pthread_mutex_unlock(&pool.mutex);
}

static __attribute__((noinline)) elt_status share(int32_t threads, size_t n, size_t multiple,
                                                  elt_range_fn work, const void *job) {
    const size_t multiples = n / ((size_t)threads * PIECES_PER_THREAD * multiple) + 1;
    shared_range range = {.work = work, .job = job, .n = n, .piece = multiples * multiple};
    sched_getaffinity(0, sizeof range.cpus, &range.cpus);
    int cancel_state; /* the workers use this thread's stack */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    hire(threads - 1);
    set_seats(&range, least(threads - 1, pool.workers));
    take_pieces(&range);
    set_seats(NULL, 0);
    wait_for_seated();
    pool.taken = false;
    pthread_setcancelstate(cancel_state, NULL);
    return range.status ? elt_fail(range.status, "%s", range.error) : ELT_OK;
}

static elt_status spread(int32_t threads, size_t n, size_t multiple, elt_range_fn work,
                         const void *job) {
    if (threads <= 1 || n <= multiple || atomic_exchange(&pool.taken, true))
        return work(job, 0, n);
    return share(threads, n, multiple, work, job);
}

elt_status elt_parallel(int32_t threads, size_t n, elt_range_fn work, const void *job) {
    return spread(threads, n, PIECE_MULTIPLE, work, job);
}

elt_status elt_parallel_tasks(int32_t threads, size_t n, elt_range_fn work, const void *job) {
    return spread(threads, n, 1, work, job);
}
