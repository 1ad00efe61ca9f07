/* Chooses among the variants of a user's kernel. On first use it loads those that the table names
 * for the kernel's very code. A shape then gets that of the nearest row, and is remembered. */
#include "runtime/api/tunable.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/api/start.h"
#include "runtime/base/fp_mode.h"
#include "runtime/base/lock.h"
#include "runtime/base/names.h"
#include "runtime/dispatch/record.h"
#include "runtime/dispatch/shape_cache.h"
#include "runtime/gpu/gpu.h"
#include "runtime/table/kernel_store.h"

/* ---- What the tables say ---- */

typedef struct {
    elt_shape_row row;     /* its variant is interned, or NULL for the default */
    elt_function function; /* NULL for the default, and for what could not be loaded */
} choice;

/* It outlives the tables that it was made from, and never changes once others can see it. */
typedef struct choice_list {
    const struct choice_list *earlier; /* which some thread may still be reading */
    unsigned table_changes;
    const char *table, *why_empty;
    size_t count;
    choice at[];
} choice_list;

/* The caller holds the lock. */
static const elt_kernel_entry *find_entry(const elt_tunable *kernel, const char *device,
                                          choice_list *head) {
    const elt_layers *layers = elt_tables_in_use();
    head->why_empty =
        layers->count ? "no table has an entry for this kernel" : "no table is in use";
    for (const elt_layer *layer = layers->at; layer < layers->at + layers->count; layer++) {
        for (size_t i = 0; i < layer->table.kernel_count; i++) {
            const elt_kernel_entry *entry = &layer->table.kernels[i];
            if (!elt_same_name(entry->kernel, kernel->name) ||
                !elt_same_name(entry->device, device))
                continue;
            head->why_empty = "its sources, options, libraries or compiler have changed since it "
                              "was tuned";
            if (entry->code == kernel->code) {
                head->table = layer->path;
                return entry;
            }
        }
    }
    return NULL;
}

/* NULL if memory runs out. */
static choice_list *copy_choices(const elt_tunable *kernel, const char *device) {
    elt_lock();
    choice_list head = {.table_changes = elt_table_changes};
    const elt_kernel_entry *entry = find_entry(kernel, device, &head);
    head.count = entry ? entry->row_count : 0;
    choice_list *list = calloc(1, sizeof head + head.count * sizeof(choice));
    for (size_t i = 0; list && i < head.count; i++) {
        elt_shape_row row = entry->rows[i];
        row.variant =
            elt_same_name(row.variant, ELT_DEFAULT_VARIANT) ? NULL : elt_intern(row.variant);
        list->at[i].row = row;
    }
    elt_unlock();
    if (list)
        *list = head;
    return list;
}

static void load(const elt_tunable *kernel, const char *table, choice *c, elt_notes *notes) {
    const elt_function *stored =
        c->row.variant ? elt_load_stored(elt_variant_key(kernel->code, c->row.variant),
                                         ELT_VARIANT_SYMBOL, table, notes)
                       : NULL;
    c->function = stored ? *stored : NULL;
}

/* ---- The nearest row ---- */

static bool is_whole(const elt_shape *shape, size_t sizes) {
    bool whole = true;
    for (size_t i = 0; i < sizes; i++)
        whole &= shape->size[i] >= 1 && shape->size[i] <= (size_t)ELT_LARGEST_SIZE;
    return whole;
}

/* Sizes are as far apart as their logarithms. Of equals, the first row counts. */
static const choice *nearest(const choice_list *list, const elt_shape *shape, size_t sizes) {
    ELT_IN_DEFAULT_MODE();
    const choice *best = NULL;
    double least = INFINITY;
    for (const choice *c = list->at; c < list->at + list->count; c++) {
        double distance = elt_shape_rank(&c->row.shape) == sizes ? 0 : INFINITY;
        for (size_t i = 0; i < sizes && distance < least; i++) {
            const double gap = log((double)shape->size[i] / (double)c->row.shape.size[i]);
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    return best;
}

static bool may_serve(const choice *c, const elt_shape *shape) {
    return c->row.is_general || elt_same_shape(&c->row.shape, shape);
}

static elt_function choose(const elt_tunable *kernel, const choice_list *list,
                           const elt_shape *shape) {
    const choice *c = nearest(list, shape, kernel->sizes);
    return c && c->function && may_serve(c, shape) ? c->function : kernel->by_default;
}

/* ---- Calls ---- */

typedef struct {
    _Atomic(const choice_list *) choices;
    elt_shape_cache *cache;
    bool is_recorded;
} kernel_state;

/* NULL until the kernel is first used, and after each change of table. */
static inline kernel_state *current_state(const elt_tunable *kernel) {
    kernel_state *s = __atomic_load_n(&kernel->state, __ATOMIC_ACQUIRE);
    return s && s->choices->table_changes == elt_table_changes ? s : NULL;
}

/* A GPU is the thread's current one. Without the CUDA module it matches no entry. */
static const char *device_of(const elt_tunable *kernel) {
    elt_target *target = &elt_cpu;
    int32_t index;
    const bool is_known =
        kernel->device == ELT_DEVICE_CPU ||
        (elt_load_cuda() == ELT_OK && elt_cuda_checked(elt_cuda()->current(&index)) == ELT_OK &&
         elt_open_gpu(ELT_DEVICE_CUDA, index, &target) == ELT_OK);
    return is_known ? target->venue.name : "";
}

static choice_list *load_choices(const elt_tunable *kernel) {
    choice_list *list = copy_choices(kernel, device_of(kernel));
    if (list && list->count == 0)
        elt_log_line("%s: the default serves, as %s", kernel->name, list->why_empty);
    else if (list)
        elt_log_line("%s: using its entry in %s", kernel->name, list->table);
    for (size_t i = 0; list && i < list->count; i++) {
        elt_notes notes = {0};
        load(kernel, list->table, &list->at[i], &notes);
        elt_log(notes.text);
    }
    return list;
}

/* The caller holds the lock. False if memory runs out. */
static bool adopt(elt_tunable *kernel, choice_list *list) {
    kernel_state *s = kernel->state;
    if (s) {
        ELT_FOR_EACH_SHAPE(slot, s->cache) slot->variant = choose(kernel, list, &slot->shape);
        list->earlier = s->choices;
        s->choices = list;
        return true;
    }
    if (!(s = malloc(sizeof *s)))
        return false;
    *s = (kernel_state){list, elt_new_shape_cache(kernel->name), elt_is_recording()};
    if (!s->cache) {
        free(s);
        return false;
    }
    __atomic_store_n(&kernel->state, s, __ATOMIC_RELEASE);
    return true;
}

/* Loading needs the lock to be free, so each thread that comes early loads, and the first wins. */
static kernel_state *refresh(elt_tunable *kernel) {
    elt_start();
    choice_list *list = load_choices(kernel);
    elt_lock();
    if (list && (current_state(kernel) || !adopt(kernel, list)))
        free(list);
    kernel_state *s = kernel->state;
    elt_unlock();
    return s;
}

/* A shape that finds the cache full is looked for among the rows each time, and not recorded. */
static __attribute__((noinline)) elt_function choose_slowly(elt_tunable *kernel,
                                                            const size_t *sizes) {
    kernel_state *s = current_state(kernel);
    elt_shape shape = {0};
    memcpy(shape.size, sizes, kernel->sizes * sizeof *sizes);
    if (!is_whole(&shape, kernel->sizes) || (!s && !(s = refresh(kernel))))
        return kernel->by_default;
    elt_function variant;
    elt_shape_slot *slot = elt_find_shape(s->cache, sizes, kernel->sizes, &variant);
    if (slot && !variant) {
        elt_lock();
        if ((slot = elt_find_shape(s->cache, sizes, kernel->sizes, &variant)) && !variant) {
            slot->shape = shape;
            slot->variant = variant = choose(kernel, s->choices, &shape);
        }
        elt_unlock();
    }
    if (slot && s->is_recorded) {
        slot->calls++;
        elt_record_soon();
    }
    return variant ? variant : choose(kernel, s->choices, &shape);
}

elt_function elt_variant_for(elt_tunable *kernel, const size_t *shape) {
    const kernel_state *s = current_state(kernel);
    elt_function variant = NULL;
    if (s && !s->is_recorded)
        elt_find_shape(s->cache, shape, kernel->sizes, &variant);
    return variant ? variant : choose_slowly(kernel, shape);
}

/* ---- Explaining ---- */

static const char *explain_choice(const choice *c, const elt_shape *shape) {
    const bool is_exact = elt_same_shape(&c->row.shape, shape);
    if (!may_serve(c, shape))
        return "the winner of the nearest measured shape did not pass at awkward shapes";
    if (!c->row.variant)
        return is_exact ? "tuning found nothing faster"
                        : "tuning found nothing faster at the nearest measured shape";
    if (!c->function)
        return "the table's choice cannot be loaded from the kernel store";
    return is_exact ? "the table names it for this shape"
                    : "it won at the nearest measured shape, and passed at awkward shapes";
}

void elt_explain_variant(const elt_tunable *kernel, const char *device, const elt_shape *shape,
                         elt_variant_account *account) {
    elt_start();
    choice_list *list = copy_choices(kernel, device);
    *account = (elt_variant_account){.why = !list         ? "memory ran out"
                                            : list->count ? "nothing is tuned for a size of 0"
                                                          : list->why_empty,
                                     .table = list ? list->table : NULL};
    const choice *found =
        list && is_whole(shape, kernel->sizes) ? nearest(list, shape, kernel->sizes) : NULL;
    if (found) {
        choice c = *found;
        load(kernel, list->table, &c, &account->notes);
        account->is_from_table = may_serve(&c, shape) && (c.function || !c.row.variant);
        account->variant = account->is_from_table ? c.row.variant : NULL;
        account->why = explain_choice(&c, shape);
        account->measured = c.row.shape;
    }
    free(list);
}
