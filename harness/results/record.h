// Structs that a table of their members makes, frees, writes as JSON and reads back. A key is its member's name.
#ifndef HARNESS_RESULTS_RECORD_H
#define HARNESS_RESULTS_RECORD_H

#include "datasets/common/error.h"
#include "harness/system/keep.h"

#include <stdio.h>

typedef enum FieldKind {
    FIELD_TEXT,          // const char *; NULL is stored as ""
    FIELD_OPTIONAL_TEXT, // const char *; NULL is stored as null
    FIELD_BOOL,
    FIELD_INTEGER,         // of 32 or 64 bits, from `low` to `high`
    FIELD_NUMBER,          // double, from `low` to `high`
    FIELD_OPTIONAL_NUMBER, // the same; NAN is stored as null
    FIELD_SEED,            // uint64_t, stored as text
    FIELD_CHOICE,          // an enum from 0 to `high`, stored by `name`
    FIELD_PNG,             // GBytes *, stored as base64
    FIELD_RECORD,          // a struct in place
    FIELD_VALUES,          // GArray * of records that own nothing
    FIELD_POINTERS,        // GPtrArray * of records
    FIELD_TEXTS,           // GPtrArray * of strings
    FIELD_ROWS,            // GPtrArray * of Words
} FieldKind;

typedef struct Record Record;

typedef struct Field {
    const char *key;
    size_t offset, size;
    FieldKind kind;
    bool added;   // after format 1, so that it may be absent
    bool retired; // from an older format: read, and never written. It may share its member with another field
    bool sparse;  // left out while all its bytes are zero
    double low, high, initial;
    const char *(*name)(unsigned choice);
    const Record *record;
} Field;

struct Record {
    const Field *fields; // at most 64, and then one with a NULL key
    size_t size;
    GDestroyNotify free;
};

// Counts up to here stay exact in a double, and sums of times stay finite.
#define MOST_STORED 0x1p53

// The start of a Field.
#define NAMED(key, Type, member) key, offsetof(Type, member), sizeof(((Type *)NULL)->member)
#define MEMBER(Type, member) NAMED(#member, Type, member)

// Defines NAME_record from the Fields that follow, and NAME_free with this linkage.
#define DEFINE_RECORD(linkage, Type, name, ...) \
    static const Record name##_record;          \
    linkage void name##_free(void *item) {      \
        record_free(&name##_record, item);      \
    }                                           \
    static const Record name##_record = {(const Field[]){__VA_ARGS__, {0}}, sizeof(Type), name##_free}

// With initial numbers, and empty lists. Those of records free their items.
void *record_new(const Record *record);
void record_free(const Record *record, void *item);

void record_write(const Record *record, const void *item, FILE *stream);

// Reads a file in one pass, and ignores unknown keys. Errors name the place, as in "cases[2].scale is missing".
void *record_read(const Record *record, const char *path, GError **error);

#endif
