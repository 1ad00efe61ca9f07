/* A piece of work on an emulated GPU, which runs at once or is kept in a graph. */
#pragma once

#include "cuda/kernels.h"
#include "emulator.h"
#include "position.h"

typedef struct {
    kernel_entry kernel; /* NULL for a copy */
    dim3 grid, block;
    kernel_args args;
    void *to;
    const void *from;
    size_t bytes;
} operation;

/* Runs the thread that position.h tells: as host code, or by interpreting its PTX. */
void run_thread(const operation *launch);

void submit(const operation *work, emulated_stream *stream);
