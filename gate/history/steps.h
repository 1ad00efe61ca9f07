/* Which breaks of a fit are steps, and at which run each happened. It is pure. */
#pragma once

#include "gate/history/trend.h"

/* Sets the steps of a trend that has its fit. */
void find_steps(trend *t, double threshold);
