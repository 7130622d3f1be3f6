// Variants as the supervising process knows them: by name and origin. Only a worker ever loads one.
#ifndef HARNESS_MODEL_VARIANT_H
#define HARNESS_MODEL_VARIANT_H

#include "harness/model/problem.h"

typedef enum Origin {
    ORIGIN_BUILT_IN,
    ORIGIN_PEER,
    ORIGIN_PLUGIN,
    ORIGIN_COMMAND, // its times are whole-process times
} Origin;

typedef struct Variant {
    const Problem *problem;
    char *name;     // unique in its roster
    char *own_name; // as its source calls it
    char *summary;
    const Contract *contract;
    Origin origin;
    char *source; // the absolute path of a plug-in or peer, or a command line; NULL if built in
} Variant;

// What users bring. Either list may be NULL.
typedef struct Guests {
    GStrv plugins;
    GStrv commands;
    char *contract; // of the commands; NULL for exact
} Guests;

void guests_clear(Guests *guests);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guests, guests_clear)

// A roster is an array of Variants. On failure, the error lists the right names.
const Variant *roster_find(const GPtrArray *roster, const char *name, GError **error);

// NULL if the contract has none.
const Variant *roster_reference_of(const GPtrArray *roster, const Contract *contract);

// The reference of a contract, or else the variant of this name.
const Variant *roster_find_reference(const GPtrArray *roster, const char *name, GError **error);

// How a command finds the problem of this name: among the built-in ones, or in the guests' plug-ins.
typedef const Problem *ProblemFinder(const char *name, const Guests *guests, GError **error);

static inline bool variant_is_guest(const Variant *variant) {
    return variant->origin == ORIGIN_PLUGIN || variant->origin == ORIGIN_COMMAND;
}

#endif
