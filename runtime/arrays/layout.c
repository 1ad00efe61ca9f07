#include "runtime/arrays/layout.h"

#include <stdlib.h>

/* Past any address space, and so far below INT64_MAX that sums of a few spans are safe. */
#define MAX_SPAN ((int64_t)1 << 60)

bool elt_measure_span(const elt_layout *layout, int tensor, elt_span *s) {
    s->low = s->high = (int64_t)(uintptr_t)layout->data[tensor];
    for (const elt_axis *axis = layout->axes; axis < layout->axes + layout->rank; axis++) {
        int64_t reach;
        if (__builtin_mul_overflow(axis->strides[tensor], axis->size - 1, &reach) ||
            __builtin_mul_overflow(reach, layout->bytes[tensor], &reach) ||
            __builtin_add_overflow(reach < 0 ? s->low : s->high, reach,
                                   reach < 0 ? &s->low : &s->high))
            return false;
    }
    return s->low > 0 && s->high - s->low < MAX_SPAN;
}

int64_t *elt_add_axis(elt_layout *layout, int64_t size) {
    int64_t *strides = layout->room + (ptrdiff_t)layout->rank * layout->tensors;
    layout->axes[layout->rank++] = (elt_axis){size, strides};
    return strides;
}

void elt_move_axis(elt_layout *layout, int from, int to) {
    const elt_axis moved = layout->axes[from];
    for (; from > to; from--)
        layout->axes[from] = layout->axes[from - 1];
    layout->axes[to] = moved;
}

/* ---- Simplifying ---- */

static void reverse(elt_layout *layout, elt_axis *axis) {
    for (int t = 0; t < layout->tensors; t++) {
        layout->data[t] += axis->strides[t] * (axis->size - 1) * layout->bytes[t];
        axis->strides[t] = -axis->strides[t];
    }
}

/* Not qsort, which may allocate. */
static void sort_axes(elt_layout *layout) {
    const elt_axis *axes = layout->axes;
    for (int next = 1; next < layout->rank; next++) {
        int at = next;
        while (at > 0 &&
               axes[at - 1].strides[ELT_FIRST_OUTPUT] > axes[next].strides[ELT_FIRST_OUTPUT])
            at--;
        elt_move_axis(layout, next, at);
    }
}

static bool continues(const elt_layout *layout, const elt_axis *inner, const elt_axis *outer) {
    for (int t = 0; t < layout->tensors; t++)
        if ((uint64_t)outer->strides[t] != (uint64_t)inner->strides[t] * (uint64_t)inner->size)
            return false;
    return true;
}

void elt_merge_axes(elt_layout *layout, int first) {
    elt_axis *axes = layout->axes;
    int last = first;
    for (int i = first + 1; i < layout->rank; i++) {
        if (continues(layout, &axes[last], &axes[i]))
            axes[last].size *= axes[i].size;
        else
            axes[++last] = axes[i];
    }
    layout->rank = last + 1;
}

void elt_simplify_layout(elt_layout *layout) {
    elt_axis *axes = layout->axes;
    if (layout->rank == 0) {
        int64_t *strides = elt_add_axis(layout, 1);
        for (int t = 0; t < layout->tensors; t++)
            strides[t] = 1;
    }
    for (int i = 0; i < layout->rank; i++)
        if (axes[i].strides[ELT_FIRST_OUTPUT] < 0)
            reverse(layout, &axes[i]);
    sort_axes(layout);
    elt_merge_axes(layout, 0);
}

/* ---- Overlap ----
 *
 * Two elements meet if some numbers of steps along the axes add up to a distance in a small range.
 * That is a knapsack problem, but views of one array leave few choices on each axis. */

typedef struct {
    int64_t length, most;  /* in bytes, and how many such steps there are */
    int64_t reach, period; /* of this and the shorter steps: their sum, and their common divisor */
} step;

typedef struct {
    step steps[2 * ELT_MAX_AXES]; /* the shortest first */
    int count, tries_left;
} search;

enum { MAX_TRIES = 1 << 16 };

static void add_steps(search *s, int64_t length, int64_t most) {
    int at = 0;
    while (at < s->count && s->steps[at].length < length)
        at++;
    if (at == s->count || s->steps[at].length != length) {
        for (int i = s->count++; i > at; i--)
            s->steps[i] = s->steps[i - 1];
        s->steps[at] = (step){.length = length};
    }
    s->steps[at].most += most;
}

static void add_axes(search *s, const elt_layout *layout, int tensor) {
    for (const elt_axis *axis = layout->axes; axis < layout->axes + layout->rank; axis++)
        if (axis->strides[tensor] != 0)
            add_steps(s, llabs(axis->strides[tensor]) * layout->bytes[tensor], axis->size - 1);
}

/* Whether the first `count` kinds of step may add up to something from `low` to `high`. */
static bool may_reach(search *s, int count, int64_t low, int64_t high) {
    if (count == 0 || low <= 0)
        return low <= 0 && high >= 0;
    const step *longest = &s->steps[count - 1];
    if (low > longest->reach || high / longest->period * longest->period < low)
        return false;
    const int64_t others = longest->reach - longest->length * longest->most;
    int64_t taken = high / longest->length < longest->most ? high / longest->length : longest->most;
    for (; taken >= 0 && taken * longest->length + others >= low; taken--) {
        const int64_t gone = taken * longest->length;
        if (--s->tries_left < 0 || may_reach(s, count - 1, low - gone, high - gone))
            return true;
    }
    return false;
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

static bool may_sum_to(search *s, int64_t low, int64_t high) {
    int64_t reach = 0, period = 0;
    for (step *next = s->steps; next < s->steps + s->count; next++) {
        next->reach = reach += next->length * next->most;
        next->period = period = common_divisor(next->length, period);
    }
    s->tries_left = MAX_TRIES;
    return may_reach(s, s->count, low, high);
}

static int64_t step_length(const elt_layout *layout, int tensor, int axis) {
    return llabs(layout->axes[axis].strides[tensor]) * layout->bytes[tensor];
}

/* Whether steps forward along an axis can be undone by steps either way along the shorter ones. */
static bool axis_may_fold(const elt_layout *layout, int tensor, int axis) {
    const int64_t length = step_length(layout, tensor, axis);
    int64_t inner_reach = 0;
    search s;
    s.count = 0;
    for (int i = 0; i < layout->rank; i++) {
        const int64_t inner = step_length(layout, tensor, i), steps = layout->axes[i].size - 1;
        if (inner > 0 && (inner < length || (inner == length && i < axis))) {
            inner_reach += inner * steps;
            add_steps(&s, inner, 2 * steps);
        }
    }
    if (length == 0 || length > inner_reach)
        return length == 0;
    add_steps(&s, length, layout->axes[axis].size - 2);
    return may_sum_to(&s, inner_reach - length, inner_reach - length);
}

bool elt_may_overlap_itself(const elt_layout *layout, int tensor, int first_axis) {
    for (int i = first_axis; i < layout->rank; i++)
        if (layout->axes[i].size > 1 && axis_may_fold(layout, tensor, i))
            return true;
    return false;
}

static bool are_same_tensor(const elt_layout *layout, int tensor, int other) {
    for (int i = 0; i < layout->rank; i++)
        if (layout->axes[i].strides[other] != layout->axes[i].strides[tensor] &&
            layout->axes[i].size > 1)
            return false;
    return layout->data[other] == layout->data[tensor] &&
           layout->bytes[other] == layout->bytes[tensor];
}

bool elt_may_clash(const elt_layout *layout, const elt_span spans[], int tensor, int other) {
    const elt_span a = spans[other], b = spans[tensor];
    const int64_t a_bytes = layout->bytes[other], b_bytes = layout->bytes[tensor];
    if (a.low - b.high >= b_bytes || b.low - a.high >= a_bytes ||
        (other >= layout->outputs && are_same_tensor(layout, tensor, other)))
        return false;

    /* Steps up from the lowest element of one, and down from the highest of the other. */
    search s;
    s.count = 0;
    add_axes(&s, layout, other);
    add_axes(&s, layout, tensor);
    const int64_t distance = b.high - a.low;
    return may_sum_to(&s, distance - a_bytes + 1, distance + b_bytes - 1);
}
