/* The verdicts on a history that has been read. */
#pragma once

#include "gate/history/history.h"

/* Gives each series its trend. */
void history_judge(history *h, double threshold);

/* Worst first. */
void history_sort(history *h);

size_t history_count(const history *h, trend_result result);
gate history_gate(const history *h);
