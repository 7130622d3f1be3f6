// What a generator has drawn for one input or one query: the values under each name, in order.
#ifndef HARNESS_PROBLEMS_DRAWN_CHOICES_H
#define HARNESS_PROBLEMS_DRAWN_CHOICES_H

#include "datasets/common/error.h"
#include "isobench/function.h"

typedef enum ChoiceKind {
    CHOICE_INTEGER,
    CHOICE_REAL,
    CHOICE_BYTE,
    CHOICE_X, // of a pixel; its y is the next choice
    CHOICE_Y,
    CHOICE_RECT, // four values each
    CHOICE_TEXT, // a field of a file, until a draw says what it holds
    CHOICE_KINDS,
} ChoiceKind;

enum {
    LONGEST_CHOICE_NAME = 62
};

typedef struct Choice {
    char name[LONGEST_CHOICE_NAME + 1];
    ChoiceKind kind;
    GArray *values; // uint8_t for bytes and text, double for reals, else int64_t
} Choice;

// Of Choices, in the order of their first draws.
typedef GPtrArray Choices;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choices, g_ptr_array_unref)

Choices *choices_new(void);
Choice *choices_add(Choices *choices, const char *name, ChoiceKind kind);
// In any letter case; NULL if there is none.
Choice *choices_find(const Choices *choices, const char *name);

// As bytes, for a worker. Unpacking takes one set from the front of `packed`, which may be any bytes.
void choices_pack(const Choices *choices, GByteArray *packed);
Choices *choices_unpack(iso_bytes *packed);

// The same one by one, without allocating. A set ends with a zero byte.
typedef struct PackedChoice {
    const char *name; // not terminated
    size_t name_length;
    ChoiceKind kind;
    guint count;
    const uint8_t *values; // not aligned
} PackedChoice;

void choice_pack(PackedChoice choice, GByteArray *packed);
// False after taking the end of the set.
bool choice_take(iso_bytes *packed, PackedChoice *choice);
// Takes a whole set, and returns it.
iso_bytes choices_take(iso_bytes *packed);

static inline guint choice_value_size(ChoiceKind kind) {
    return kind == CHOICE_BYTE || kind == CHOICE_TEXT ? 1 : sizeof(int64_t);
}

// In any letter case.
static inline bool choice_is_named(const PackedChoice *choice, const char *name) {
    for (size_t i = 0; i < choice->name_length; i++) {
        if (name[i] == '\0' || (name[i] | ' ') != (choice->name[i] | ' ')) {
            return false;
        }
    }
    return name[choice->name_length] == '\0';
}

// Whether the first is the easier to read. No endless chain of ever simpler choices exists.
bool choices_are_simpler(const GPtrArray *first_sets, const GPtrArray *second_sets);

// Of a real, these are its bits.
int64_t choice_integer(const Choice *choice, size_t index);
void choice_set_integer(Choice *choice, size_t index, int64_t value);

static inline double *choice_real(const Choice *choice, size_t index) {
    return &g_array_index(choice->values, double, index);
}

// A real -0 is not.
static inline bool choice_is_zero(const Choice *choice, size_t index) {
    return choice_integer(choice, index) == 0;
}

// As a field of a file: numbers with spaces between, or bytes in hexadecimal. Parsing appends.
char *choice_to_field(const Choice *choice);
bool choice_parse_field(Choice *choice, const char *field);

// For people: one line, with runs counted and the rest cut short.
char *choice_describe(const Choice *choice);

#endif
