/* Large angles, in quarter turns. */
#pragma once

/* Of the numbers m 2^exponent with m below 2^precision, the nearest to a multiple of pi/2. */
double worst_angle(int precision, int exponent);

/* The nearest number of quarter turns, modulo 4, and what is left. x is finite and at least 1. */
int reduce_angle(float x, double *rest);
