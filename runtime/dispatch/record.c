#include "runtime/dispatch/record.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/base/notes.h"
#include "runtime/base/threads.h"
#include "runtime/dispatch/shape_cache.h"
#include "runtime/registry/rules.h"

enum { OCTAVES = 64, MOST_TALLIES = 4096 };

/* How long calls wait to be saved. The wait grows, to keep a service's file small. */
enum { FIRST_WAIT_MS = 500, LONGEST_WAIT_MS = 60000, WAIT_GROWS_BY_ONE_IN = 16 };

/* Of the calls that are not yet in the file. */
typedef struct {
    _Atomic uint64_t calls, elements;
} counter;

typedef struct {
    _Atomic bool is_used[ELT_MAX_OPS][ELT_MAX_DTYPES];
    counter at[ELT_MAX_OPS][ELT_MAX_DTYPES][ELT_DEVICE_COUNT][ELT_TIER_COUNT][OCTAVES];
} all_counters;

struct elt_tally {
    const char *list;
    json_t *description;
    elt_tally *next;
    counter at[OCTAVES];
};

static all_counters *counters;     /* mapped, so that only the pages of cells in use take memory */
static char record_path[PATH_MAX]; /* absolute, as the program may change folder */

static _Atomic bool save_is_due; /* a thread is waiting to save */
static _Atomic int wait_ms = FIRST_WAIT_MS;
static pthread_mutex_t saving = PTHREAD_MUTEX_INITIALIZER;

/* These are under that mutex. */
static bool has_saved, has_exited;
static json_t *unwritten; /* the next record, which is kept after a failed write */
static elt_tally *tallies;

bool elt_is_recording(void) { return counters != NULL; }

/* ---- Saving ---- */

/* Moves each counter's calls into a row that starts with the keys of `head`. Releases that. */
static void take_rows(json_t *rows, json_t *head, counter *octaves) {
    for (int octave = 0; octave < OCTAVES; octave++) {
        counter *c = &octaves[octave];
        if (c->calls == 0)
            continue;
        const json_int_t calls = (json_int_t)atomic_exchange(&c->calls, 0);
        const json_int_t elements = (json_int_t)atomic_exchange(&c->elements, 0);
        json_t *row = json_copy(head);
        json_object_update_new(row, json_pack("{sI sI sI}", "from", (json_int_t)1 << octave,
                                              "calls", calls, "elements", elements));
        json_array_append_new(rows, row);
    }
    json_decref(head);
}

static void take_cell(json_t *rows, elt_op op, elt_dtype dtype) {
    for (elt_device device = ELT_DEVICE_CPU; (int)device < ELT_DEVICE_COUNT; device++)
        for (elt_tier tier = ELT_TIER_ACCURATE; (int)tier < ELT_TIER_COUNT; tier++)
            take_rows(rows,
                      json_pack("{ss ss ss ss}", "op", elt_op_info(op)->name, "dtype",
                                elt_dtype_info(dtype)->name, "device", elt_device_name(device),
                                "tier", elt_tier_name(tier)),
                      counters->at[op][dtype][device][tier]);
}

static void take_tally(json_t *record, elt_tally *t) {
    json_t *lengths = json_array();
    take_rows(lengths, json_object(), t->at);
    if (json_array_size(lengths) > 0) {
        json_t *entry = json_copy(t->description);
        json_object_set(entry, "lengths", lengths);
        if (!json_object_get(record, t->list))
            json_object_set_new(record, t->list, json_array());
        json_array_append_new(json_object_get(record, t->list), entry);
    }
    json_decref(lengths);
}

static int open_record(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
}

/* Many processes may share the file. A line that does not fit the disk is taken back whole. */
static bool append_line(char *line) {
    const int file = open_record(record_path);
    if (file < 0)
        return false;
    flock(file, LOCK_EX);
    const off_t before = lseek(file, 0, SEEK_END);
    const struct iovec parts[] = {{line, strlen(line)}, {"\n", 1}};
    const bool written = writev(file, parts, 2) == (ssize_t)parts[0].iov_len + 1;
    if (!written && ftruncate(file, before) != 0)
        elt_log("ELEMTUNE_RECORD: the file's last line may be cut short");
    return close(file) == 0 && written;
}

static void forget_unwritten(void) {
    json_decref(unwritten);
    unwritten = NULL;
}

static void save(void) {
    enum { KEYS_OF_EMPTY_RECORD = 3 };
    if (!unwritten)
        unwritten = json_pack("{ss si s[]}", "format", "elemtune-workload", "version", 1, "calls");
    json_t *rows = json_object_get(unwritten, "calls");
    for (elt_op op = 1; op < elt_op_end(); op++)
        for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
            if (counters->is_used[op][dtype] && !elt_is_shadowed(op))
                take_cell(rows, op, dtype);
    for (elt_tally *t = tallies; t; t = t->next)
        take_tally(unwritten, t);
    elt_take_shape_counts(unwritten);
    if (has_saved && !json_array_size(rows) && json_object_size(unwritten) == KEYS_OF_EMPTY_RECORD)
        return;
    char *line = json_dumps(unwritten, JSON_COMPACT);
    if (line && append_line(line))
        forget_unwritten();
    else
        elt_log("ELEMTUNE_RECORD: the calls could not be written");
    has_saved = true;
    free(line);
}

static void hold_saving(void) { pthread_mutex_lock(&saving); }
static void release_saving(void) { pthread_mutex_unlock(&saving); }

/* A save that began after this one could be cut off in the middle of its line. */
static void save_at_exit(void) {
    hold_saving();
    save();
    has_exited = true;
    release_saving();
}

static void *save_later(void *unused) {
    const int ms = wait_ms, longer = ms + ms / WAIT_GROWS_BY_ONE_IN;
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000L}, NULL);
    wait_ms = longer < LONGEST_WAIT_MS ? longer : LONGEST_WAIT_MS;
    save_is_due = false; /* first, so that a call that this save misses asks for another */
    hold_saving();
    if (!has_exited)
        save();
    release_saving();
    return unused;
}

/* ---- Counting ---- */

void elt_record_soon(void) {
    if (!save_is_due && !atomic_exchange(&save_is_due, true) && !elt_start_thread(save_later))
        elt_log("ELEMTUNE_RECORD: no thread could be started, so calls are saved only at exit");
}

static void count(counter *octaves, size_t n, size_t calls) {
    counter *c = &octaves[OCTAVES - 1 - __builtin_clzll(n)];
    c->elements += n * calls;
    c->calls += calls;
    elt_record_soon();
}

void elt_record_calls(elt_op op, elt_dtype dtype, elt_device device, elt_tier tier, size_t n,
                      size_t calls) {
    if (!counters->is_used[op][dtype])
        counters->is_used[op][dtype] = true;
    count(counters->at[op][dtype][device][tier], n, calls);
}

void elt_record_run(elt_tally *tally, size_t n) { count(tally->at, n, 1); }

elt_tally *elt_tally_for(const char *list, json_t *description) {
    hold_saving();
    elt_tally **link = &tallies;
    size_t passed = 0;
    for (; *link && !json_equal((*link)->description, description); link = &(*link)->next)
        passed++;
    if (!*link && description && passed < MOST_TALLIES && (*link = calloc(1, sizeof **link))) {
        (*link)->list = list;
        (*link)->description = json_incref(description);
    }
    elt_tally *found = *link;
    release_saving();
    json_decref(description);
    if (!found)
        elt_log_line("ELEMTUNE_RECORD: one of the %s is left out", list);
    return found;
}

/* The parent reports the calls made before the fork, and its waiting thread is not copied. */
static void start_afresh(void) {
    madvise(counters, sizeof *counters, MADV_DONTNEED);
    for (elt_tally *t = tallies; t; t = t->next)
        memset(t->at, 0, sizeof t->at);
    elt_take_shape_counts(NULL);
    forget_unwritten();
    save_is_due = has_saved = false;
    wait_ms = FIRST_WAIT_MS;
    release_saving();
}

elt_status elt_start_recording(const char *path) {
    struct stat info; /* a pipe's reader may be gone by the time that the program exits */
    if (stat(path, &info) == 0 && S_ISFIFO(info.st_mode))
        return elt_fail(ELT_ERROR_ARGUMENT, "ELEMTUNE_RECORD is ignored: %s is a pipe, not a file",
                        path);
    const int file = open_record(path);
    void *memory = MAP_FAILED;
    if (file >= 0 && close(file) == 0 && realpath(path, record_path))
        memory = mmap(NULL, sizeof *counters, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return elt_fail(ELT_ERROR_ARGUMENT, "ELEMTUNE_RECORD is ignored: %s: %s", path,
                        strerror(errno));
    counters = memory;
    pthread_atfork(hold_saving, release_saving, start_afresh);
    atexit(save_at_exit);
    return ELT_OK;
}
