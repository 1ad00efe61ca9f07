/* Tables and their measurements as one HTML page, with no scripts and nothing to fetch. */
#pragma once

#include "cells/selection.h"
#include "runtime/table/layers.h"
#include "support/messages.h"

/* Each entry comes from the first table that has it. `measurements` has one for each table, or a
 * NULL in its place. Gives NULL if no entry is selected. Free the result. */
char *report_page(const elt_layers *tables, json_t *const measurements[], const selection *wanted);
