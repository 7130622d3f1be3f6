// A table of a query's fields. One row gives a field its column in a file, its flag, its help and its default, and says
// how it follows a room that is shrunk.
#ifndef HARNESS_MODEL_FIELDS_H
#define HARNESS_MODEL_FIELDS_H

#include "harness/model/workload.h"

// Where a flag has an effect. Other commands refuse it.
typedef enum FlagUse {
    FLAG_FOR_ALL,
    FLAG_FOR_SOLVE,
    FLAG_FOR_RANDOM_CASES,
} FlagUse;

// One that `solve`, `verify` and `bench` take for a problem.
typedef struct Flag {
    const char *name;
    const char *placeholder; // of its value in the help, such as "N"; NULL for a switch
    const char *help;
    FlagUse use;
} Flag;

// A switch is a bool, and the others are int32_t.
typedef enum Meaning {
    MEANS_NOTHING, // the row is only for its flag
    MEANS_SWITCH,  // if its flag takes a list, that fills the rows after it
    MEANS_NUMBER,
    MEANS_X,
    MEANS_Y,
    MEANS_DISTANCE,
    MEANS_RESOLUTION, // coordinates are in so many parts of a pixel
} Meaning;

// A table ends with a row of zeros. Its first two columns are required.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the tables
typedef struct QueryField {
    const char *column; // may be NULL
    Meaning meaning;
    size_t offset;
    int32_t low, high, usual;
    // Optional: whether the field counts in this query. Where it does not, a value in a file calls `enable`, or without
    // that is ignored.
    bool (*counts)(const void *query);
    void (*enable)(const void *input, void *query);
    Flag flag; // makes the field an option, which is written only where it is not as usual
} QueryField;

// Any table may be NULL for this.
size_t fields_count(const QueryField *fields);

static inline bool field_counts(const QueryField *field, const void *query) {
    return field->meaning != MEANS_NOTHING && (field->counts == NULL || field->counts(query));
}

int32_t field_get(const QueryField *field, const void *query);
void field_set(const QueryField *field, void *query, int32_t value);

// Gives each option its flag's value, or else the usual one.
bool fields_take_flags(const Problem *problem, void *query, GError **error);

// Appends a query for each row of a CSV file: a copy of `usual`, with the values that the row gives.
bool fields_read(Workload *workload, const void *usual, const char *path, GError **error);

// Only the fields that are in use get columns, so that a simple command sees few.
void fields_write(const Workload *workload, FILE *stream);

// Appends ", column = value" for each field in use.
void fields_describe(const QueryField *fields, const void *query, GString *text);

#endif
