// Finds the variants that a run may use. Workers look into the plug-ins.
#ifndef HARNESS_WORKER_ROSTER_H
#define HARNESS_WORKER_ROSTER_H

#include "harness/model/variant.h"

// All variants of a problem, as Variants: the built-in ones, the peers that are installed, and the guests.
GPtrArray *roster_new(const Problem *problem, const Guests *guests, GError **error);

#endif
