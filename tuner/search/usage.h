/* How often a program calls one cell, by size. */
#pragma once

enum { SIZE_CLASSES = 64 };

/* Class i holds the calls of 2^i elements or more, and fewer than twice that. */
typedef struct {
    double calls[SIZE_CLASSES], elements[SIZE_CLASSES];
} usage;
