// Finds the variants that a run may use. Workers look into the plug-ins.
#ifndef HARNESS_WORKER_ROSTER_H
#define HARNESS_WORKER_ROSTER_H

#include "harness/model/variant.h"

// A problem's built-in variants and the guests, as Variants. Peers are slow to load, and join only when they are named.
GPtrArray *roster_new(const Problem *problem, const Guests *guests, GError **error);

// For a run of all variants.
void roster_add_peers(GPtrArray *roster);

// On failure, the error lists the right names.
const Variant *roster_find(const GPtrArray *roster, const char *name, GError **error);

// NULL if the contract has none.
const Variant *roster_reference_of(const GPtrArray *roster, const Contract *contract);

// The reference of a contract, or else the variant of this name.
const Variant *roster_find_reference(const GPtrArray *roster, const char *name, GError **error);

#endif
