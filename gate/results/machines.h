/* Whether two result files are from the same kind of machine, by their "context". A field that
 * either one lacks is taken to agree. */
#pragma once

#include <jansson.h>

#include "gate/verdict/comparison.h"

bool is_same_machine(const json_t *a, const json_t *b);

/* Notes each difference, and marks the comparison as incomparable if the machines differ. */
void note_machines(const json_t *base, const json_t *head, comparison *c);

/* A few words by which people can tell machines apart. Release them with free. */
char *describe_machine(const json_t *context);
