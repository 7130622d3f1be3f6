// What a generator has drawn. A choice is all the values under one name, a set is the choices of one input or one
// query, and a record is sets one after another, as bytes.
#ifndef HARNESS_PROBLEMS_DRAWN_CHOICES_H
#define HARNESS_PROBLEMS_DRAWN_CHOICES_H

#include "harness/model/problem.h"
#include "isobench/problem.h"

typedef enum ChoiceKind {
    CHOICE_INTEGER, // of 64 bits
    CHOICE_REAL,    // a double
    CHOICE_BYTE,
    CHOICE_X, // of a pixel; its y is the next choice
    CHOICE_Y,
    CHOICE_RECT,  // four values each
    CHOICE_TEXT,  // a field of a file, until a draw says what it holds
    CHOICE_END,   // of a set
    CHOICE_INT32, // this and the next are only for showing answers
    CHOICE_FLOAT,
} ChoiceKind;

enum {
    LONGEST_CHOICE_NAME = 62,
    EDIT_BANDS = 3,
};

// Points into a record.
typedef struct Choice {
    const char *name; // not terminated
    size_t name_length;
    ChoiceKind kind;
    size_t count;
    uint8_t *values; // not aligned
} Choice;

void choice_pack(Choice choice, GByteArray *record);
// Takes from the front of a record, which may be any bytes. False after taking the end of a set.
bool choice_take(iso_bytes *record, Choice *choice);
// Takes a whole set, and returns it.
iso_bytes choices_take(iso_bytes *record);
// In the first set, and in any letter case. Without one, it is a CHOICE_END with no values.
Choice choices_find(iso_bytes record, const char *name);

static inline iso_bytes bytes_of_array(const GByteArray *array) {
    return (iso_bytes){array->data, array->len};
}

static inline size_t choice_value_size(ChoiceKind kind) {
    return kind == CHOICE_BYTE || kind == CHOICE_TEXT ? 1 : kind > CHOICE_END ? sizeof(int32_t) : sizeof(int64_t);
}

// In any letter case.
static inline bool choice_is_named(const Choice *choice, const char *name) {
    for (size_t i = 0; i < choice->name_length; i++) {
        if (name[i] == '\0' || (name[i] | ' ') != (choice->name[i] | ' ')) {
            return false;
        }
    }
    return name[choice->name_length] == '\0';
}

// Of a real, these are its bits.
int64_t choice_integer(const Choice *choice, size_t index);
void choice_set_integer(const Choice *choice, size_t index, int64_t value);
double choice_real(const Choice *choice, size_t index);

// Bytes that make no whole element come as bytes.
Choice choice_of_answer(iso_element element, Answer answer);

// As a field of a file: numbers with spaces between, or bytes in hexadecimal. Parsing appends.
void choice_write(const Choice *choice, FILE *stream);
bool choice_parse(ChoiceKind kind, const char *field, GByteArray *values);

// For people: one line, with runs counted and the rest cut short.
void choice_describe(const Choice *choice, GString *text);
// A whole line, which shows text as text.
void describe_bytes(iso_bytes bytes, GString *text);
// The same for each side's first answer, from near where they first differ.
void describe_elements(iso_element element, const Comparison *comparison, GString *text);

// ---- edits.c: small changes that may make a record simpler, for the shrinker to try one by one.

// Some turns of a query's loop, each of which begins by drawing this name.
typedef struct Turns {
    char name[LONGEST_CHOICE_NAME + 1];
    size_t query, first, count;
} Turns;

// Appends the record of a whole workload.
typedef void Recorder(const Workload *workload, GByteArray *record);

// The work of Reductions.count_parts and Reductions.apply, for a way below EDIT_BANDS. The second returns the edited
// record, or NULL. Only a generator can drop turns, so that is left to the caller.
size_t edits_count(const Workload *workload, Recorder *recorder, unsigned band);
GByteArray *edits_apply(const Workload *workload, Recorder *recorder, unsigned band, size_t first, size_t count,
                        Turns *dropped);

// Whether the first is the easier to read. No endless chain of ever simpler workloads exists.
bool is_simpler(const Workload *first, const Workload *second, Recorder *recorder);

#endif
