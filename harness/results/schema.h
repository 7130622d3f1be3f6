// The shape of results.json, as tables that both its writer and its reader follow. A key is its member's name.
#ifndef HARNESS_RESULTS_SCHEMA_H
#define HARNESS_RESULTS_SCHEMA_H

#include "datasets/common/json_reader.h"
#include "datasets/common/json_writer.h"

typedef enum FieldKind {
    FIELD_TEXT,          // char *; NULL is stored as ""
    FIELD_OPTIONAL_TEXT, // char *; NULL is stored as null
    FIELD_BOOL,
    FIELD_INTEGER,         // of 32 or 64 bits, from `low` to `high`
    FIELD_NUMBER,          // double, from `low` to `high`
    FIELD_OPTIONAL_NUMBER, // the same; NAN is stored as null
    FIELD_SEED,            // uint64_t, stored as text
    FIELD_CHOICE,          // an enum from 0 to `high`, stored by `name`
    FIELD_PNG,             // GBytes *, stored as base64
    FIELD_RECORD,          // a struct in place
    FIELD_POINTERS,        // GPtrArray * of records
    FIELD_VALUES,          // GArray * of records
    FIELD_TEXTS,           // GPtrArray * of strings
    FIELD_ROWS,            // GPtrArray * of string vectors of one length
} FieldKind;

typedef struct Record Record;

typedef struct Field {
    const char *key;
    size_t offset, size;
    FieldKind kind;
    bool added; // after format 1, so that it may be absent
    double low, high;
    const char *(*name)(unsigned choice);
    const Record *record;
} Field;

struct Record {
    const Field *fields; // ends with a NULL key
    size_t size;
    void *(*create)(void); // NULL if zeroed memory will do
};

extern const Record results_record;

// Writes the members into an open object.
void record_write(JsonWriter *writer, const Record *record, const void *from);

// Errors name the place, as in "cases[2].scale is missing". After one, `into` is still fit to be freed.
bool record_read(JsonValue *object, const Record *record, void *into, GError **error);

#endif
