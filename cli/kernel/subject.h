/* A kernel that a command looks at, with what the tables say of it. */
#pragma once

#include "runtime/api/tunable.h"
#include "tuner/kernel/entry.h"

typedef struct {
    kernel_description kernel;
    const char *device;
    elt_layers tables;
    const elt_layer *layer;        /* that has the entry */
    const elt_kernel_entry *entry; /* or NULL */
    shape_list shapes;             /* the description's, and then the entry's others */
    testbed testbed;
    shape_cost costs[MAX_SHAPES];
} subject;

/* A `table` takes the place of those in use. NULL, after saying why. */
subject *subject_open(const char *path, const char *table);
void subject_close(subject *s);

/* Opens the testbed, and tries the default on the shapes. */
exit_code subject_start(subject *s, isolation_limits limits);

/* The setting that a program would run at this shape, and why. */
setting_id subject_serving(const subject *s, const elt_shape *shape, elt_variant_account *account);

/* Adds an entrant for a setting unless there is one, or no room. Gives its index, or SIZE_MAX. */
size_t enter_setting(entrant *entrants, size_t *count, setting_id setting);

/* A setting's text, fit for a terminal. Release it with free. */
char *subject_setting_text(const subject *s, setting_id setting);
