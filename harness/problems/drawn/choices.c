#include "harness/problems/drawn/choices.h"

#include "datasets/common/number.h"

#include <errno.h>
#include <math.h>

enum {
    LINE_WIDTH = 80,
    LEAST_COUNTED_RUN = 5,
};

static void choice_free(void *choice) {
    g_array_unref(((Choice *)choice)->values);
    g_free(choice);
}

Choices *choices_new(void) {
    return g_ptr_array_new_with_free_func(choice_free);
}

Choice *choices_add(Choices *choices, const char *name, ChoiceKind kind) {
    Choice *choice = g_new(Choice, 1);
    *choice = (Choice){.kind = kind, .values = g_array_new(TRUE, TRUE, choice_value_size(kind))};
    g_strlcpy(choice->name, name, sizeof choice->name);
    g_ptr_array_add(choices, choice);
    return choice;
}

Choice *choices_find(const Choices *choices, const char *name) {
    for (guint i = 0; i < choices->len; i++) {
        if (g_ascii_strcasecmp(((Choice *)choices->pdata[i])->name, name) == 0) {
            return choices->pdata[i];
        }
    }
    return NULL;
}

// Each choice is its name's length, its kind, its count of values, its name and its values.
enum {
    PACKED_HEAD = 2 + sizeof(guint)
};

void choice_pack(PackedChoice choice, GByteArray *packed) {
    const guint size = choice.count * choice_value_size(choice.kind);
    const guint start = packed->len;
    uint8_t *head = g_byte_array_set_size(packed, start + PACKED_HEAD + (guint)choice.name_length + size)->data + start;
    head[0] = (uint8_t)choice.name_length;
    head[1] = (uint8_t)choice.kind;
    memcpy(head + 2, &choice.count, sizeof choice.count);
    memcpy(head + PACKED_HEAD, choice.name, choice.name_length);
    if (size > 0) {
        memcpy(head + PACKED_HEAD + choice.name_length, choice.values, size);
    }
}

bool choice_take(iso_bytes *packed, PackedChoice *choice) {
    const uint8_t *head = packed->data;
    size_t size = packed->size > 0 && head[0] == 0 ? 1 : packed->size;
    bool whole = size >= PACKED_HEAD && head[0] <= LONGEST_CHOICE_NAME && head[1] < CHOICE_KINDS;
    if (whole) {
        *choice = (PackedChoice){(const char *)head + PACKED_HEAD, head[0], head[1], 0, head + PACKED_HEAD + head[0]};
        memcpy(&choice->count, head + 2, sizeof choice->count);
        size = PACKED_HEAD + head[0] + (size_t)choice->count * choice_value_size(choice->kind);
        whole = size <= packed->size;
    }
    *packed = size < packed->size ? (iso_bytes){head + size, packed->size - size} : (iso_bytes){NULL, 0};
    return whole;
}

iso_bytes choices_take(iso_bytes *packed) {
    const iso_bytes all = *packed;
    for (PackedChoice choice; choice_take(packed, &choice);) {
    }
    return (iso_bytes){all.data, all.size - packed->size};
}

void choices_pack(const Choices *choices, GByteArray *packed) {
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = choices->pdata[i];
        choice_pack((PackedChoice){choice->name, strlen(choice->name), choice->kind, choice->values->len,
                                   (const uint8_t *)choice->values->data},
                    packed);
    }
    g_byte_array_append(packed, (const uint8_t[]){0}, 1);
}

Choices *choices_unpack(iso_bytes *packed) {
    Choices *choices = choices_new();
    for (PackedChoice taken; choice_take(packed, &taken);) {
        Choice *choice = choices_add(choices, "", taken.kind);
        memcpy(choice->name, taken.name, taken.name_length);
        g_array_append_vals(choice->values, taken.values, taken.count);
    }
    return choices;
}

int64_t choice_integer(const Choice *choice, size_t index) {
    return choice_value_size(choice->kind) == 1 ? g_array_index(choice->values, uint8_t, index)
                                                : g_array_index(choice->values, int64_t, index);
}

void choice_set_integer(Choice *choice, size_t index, int64_t value) {
    if (choice_value_size(choice->kind) == 1) {
        g_array_index(choice->values, uint8_t, index) = (uint8_t)value;
    } else {
        g_array_index(choice->values, int64_t, index) = value;
    }
}

// In the order of importance.
enum {
    WEIGHT_VALUES,
    WEIGHT_NOT_ZERO,
    WEIGHT_DIGITS, // of reals
    WEIGHT_MAGNITUDE,
    WEIGHT_PLACE, // what matters should come early, where it survives a lower count
    WEIGHTS,
};

static void weigh(const Choice *choice, long double weights[WEIGHTS]) {
    weights[WEIGHT_VALUES] += choice->values->len;
    for (guint i = 0; i < choice->values->len; i++) {
        if (choice_is_zero(choice, i)) {
            continue;
        }
        weights[WEIGHT_NOT_ZERO]++;
        weights[WEIGHT_PLACE] += i;
        if (choice->kind != CHOICE_REAL) {
            const long double value = (long double)choice_integer(choice, i);
            weights[WEIGHT_MAGNITUDE] += fabsl(value) + (value < 0 ? 0.5L : 0);
        } else if (choice->values->len <= LINE_WIDTH) {
            weights[WEIGHT_DIGITS] += (long double)strlen(format_double(*choice_real(choice, i)).text);
            weights[WEIGHT_MAGNITUDE] += ceil(fmin(fabs(*choice_real(choice, i)), G_MAXDOUBLE));
        }
    }
}

bool choices_are_simpler(const GPtrArray *first_sets, const GPtrArray *second_sets) {
    const GPtrArray *sides[] = {first_sets, second_sets};
    long double weights[2][WEIGHTS] = {{0}};
    for (size_t side = 0; side < 2; side++) {
        for (guint set = 0; set < sides[side]->len; set++) {
            const Choices *choices = sides[side]->pdata[set];
            for (guint i = 0; i < choices->len; i++) {
                weigh(choices->pdata[i], weights[side]);
            }
        }
    }
    size_t first_unequal = 0;
    while (first_unequal + 1 < WEIGHTS && weights[0][first_unequal] == weights[1][first_unequal]) {
        first_unequal++;
    }
    return weights[0][first_unequal] < weights[1][first_unequal];
}

static void append_value(GString *text, const Choice *choice, size_t index) {
    if (choice->kind == CHOICE_REAL) {
        g_string_append(text, format_double(*choice_real(choice, index)).text);
    } else if (choice->kind == CHOICE_BYTE) {
        const int64_t byte = choice_integer(choice, index);
        g_string_append_c(g_string_append_c(text, "0123456789abcdef"[byte / 16]), "0123456789abcdef"[byte % 16]);
    } else {
        g_string_append_printf(text, "%" G_GINT64_FORMAT, choice_integer(choice, index));
    }
}

static char separator_before(const Choice *choice, size_t index) {
    return choice->kind == CHOICE_RECT && index % 4 != 0 ? ':' : ' ';
}

char *choice_to_field(const Choice *choice) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < choice->values->len; i++) {
        if (i > 0) {
            g_string_append_c(text, separator_before(choice, i));
        }
        append_value(text, choice, i);
    }
    return g_string_free(text, FALSE);
}

// Returns the end of the value, or `text` if there is none.
static const char *parse_value(Choice *choice, const char *text) {
    const guint index = choice->values->len;
    g_array_set_size(choice->values, index + 1);
    char *end = (char *)text;
    if (choice->kind == CHOICE_REAL) {
        *choice_real(choice, index) = g_ascii_strtod(text, &end);
    } else if (choice->kind != CHOICE_BYTE) {
        errno = 0;
        choice_set_integer(choice, index, g_ascii_strtoll(text, &end, 10));
        return errno == 0 ? end : text;
    } else if (g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1])) {
        choice_set_integer(choice, index, g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]));
        end += 2;
    }
    return end;
}

bool choice_parse_field(Choice *choice, const char *field) {
    for (const char *at = field + strspn(field, " "); *at != '\0'; at += strspn(at, " ")) {
        const char *end = parse_value(choice, at);
        const char wanted = separator_before(choice, choice->values->len);
        if (end == at || !(choice->kind == CHOICE_BYTE || *end == wanted || *end == '\0')) {
            return false;
        }
        at = end + (*end == wanted);
    }
    return choice->kind != CHOICE_RECT || choice->values->len % 4 == 0;
}

char *choice_describe(const Choice *choice) {
    const size_t size = choice_value_size(choice->kind);
    const size_t count = choice->values->len;
    GString *text = g_string_new(count == 0 ? "nothing" : "");
    size_t index = 0;
    while (index < count && text->len < LINE_WIDTH) {
        const char *value = choice->values->data + index * size;
        size_t run = 1;
        while (choice->kind != CHOICE_RECT && index + run < count && memcmp(value, value + run * size, size) == 0) {
            run++;
        }
        if (text->len > 0) {
            g_string_append_c(text, separator_before(choice, index));
        }
        append_value(text, choice, index);
        if (run >= LEAST_COUNTED_RUN) {
            g_string_append_printf(text, " (%s times)", format_count(run).text);
        }
        index += run >= LEAST_COUNTED_RUN ? run : 1;
    }
    if (index < count) {
        g_string_append_printf(text, " ... (%s more)", format_count(count - index).text);
    }
    return g_string_free(text, FALSE);
}
