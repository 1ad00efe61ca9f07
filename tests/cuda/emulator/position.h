/* Where the running thread is in its launch. */
#pragma once

#include "cuda_runtime_api.h"

extern __thread dim3 threadIdx, blockIdx, blockDim, gridDim;
