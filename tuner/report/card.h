/* The part of a report that shows one entry of the table. */
#pragma once

#include <stdio.h>

#include "tuner/report/curves.h"
#include "tuner/report/served.h"

typedef struct {
    const elt_table_entry *entry;
    served_bands served;
    size_t layer;      /* the position of its table */
    const char *table; /* its path, if there are several; or NULL */

    /* From the measurements; each may be NULL. */
    const json_t *cell, *rows;
    const json_t *ceiling_rows;
    bool had_other_code; /* so its measurements are left out */
} card;

/* Each is 0 where it is unknown. */
typedef struct {
    double gain, best_gain; /* over the default: in the mean of all lengths, and at one */
    double ns;              /* for an element in cache */
} headline;

headline card_headline(const card *c);

/* `number` makes its anchor, #eNUMBER. */
void card_write(FILE *page, const card *c, size_t number);
