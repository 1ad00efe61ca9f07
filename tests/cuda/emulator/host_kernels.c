/* Kernels that were compiled as host code. */
#include "graph.h"

void run_thread(const operation *launch) { launch->kernel(launch->args); }
