// A worker's part in running a command.
#ifndef HARNESS_WORKER_EXECUTION_H
#define HARNESS_WORKER_EXECUTION_H

#include "harness/worker/protocol.h"

// Runs the line without a shell, and returns its wall time in nanoseconds.
double command_execute(const char *line, const Request *request, Array *output, Footprint *footprint, Fault *fault);

#endif
