// What would surprise the author of a network. Each text is told once, with its first place and its count.
#ifndef DATASETS_NETWORKS_WARNINGS_H
#define DATASETS_NETWORKS_WARNINGS_H

#include "datasets/godot/file.h"

typedef struct Warning {
    const char *text;
    char *place; // the first
    size_t count;
    GPtrArray *names; // which end the text
} Warning;

// Start it zeroed. Warnings wait here until the work has succeeded, so that a failure is one line.
typedef struct Warnings {
    GSList *list; // in the order in which they came
} Warnings;

// The name may be NULL. So may the place, if it is slow to find: set it then in the result, unless that has one.
Warning *warnings_add(Warnings *warnings, const char *place, const char *name, const char *text);

// At a section. Without a name, that of a [node] is taken.
void warnings_add_at(Warnings *warnings, const GodotSection *section, const char *name, const char *text);

// For g_free.
char *warning_line(const Warning *warning);

void warnings_show(const Warnings *warnings);

void warnings_clear(Warnings *warnings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Warnings, warnings_clear)

#endif
