#include "harness/problems/drawn/choices.h"

#include "datasets/common/csv_table.h"

#include <errno.h>

enum {
    // A choice is its name's length, its kind, its count of values, its name and its values. An end is one zero byte.
    PACKED_HEAD = 2 + sizeof(uint32_t),
    LINE_WIDTH = 80,
    LEAST_COUNTED_RUN = 5,
    SHOWN_BEFORE = 4, // elements, before the first that differs
    TEXT_BEFORE = 24, // bytes, likewise
    LONGEST_TEXT = 72,
    MOST_INSPECTED = 1 << 20,
};

void choice_pack(Choice choice, GByteArray *record) {
    if (choice.kind == CHOICE_END) {
        g_byte_array_append(record, (const uint8_t[]){0}, 1);
        return;
    }
    const size_t size = choice.count * choice_value_size(choice.kind);
    const guint start = record->len;
    uint8_t *head =
        g_byte_array_set_size(record, (guint)(start + PACKED_HEAD + choice.name_length + size))->data + start;
    head[0] = (uint8_t)choice.name_length;
    head[1] = (uint8_t)choice.kind;
    memcpy(head + 2, &(uint32_t){(uint32_t)choice.count}, sizeof(uint32_t));
    memcpy(head + PACKED_HEAD, choice.name, choice.name_length);
    if (size > 0) {
        memcpy(head + PACKED_HEAD + choice.name_length, choice.values, size);
    }
}

bool choice_take(iso_bytes *record, Choice *choice) {
    uint8_t *head = (uint8_t *)record->data;
    size_t size = record->size > 0 && head[0] == 0 ? 1 : record->size;
    *choice = (Choice){.kind = CHOICE_END};
    if (size >= PACKED_HEAD && head[0] <= LONGEST_CHOICE_NAME && head[1] < CHOICE_END) {
        uint32_t count = 0;
        memcpy(&count, head + 2, sizeof count);
        size = PACKED_HEAD + head[0] + count * choice_value_size(head[1]);
        if (size <= record->size) {
            *choice = (Choice){(const char *)head + PACKED_HEAD, head[0], head[1], count, head + PACKED_HEAD + head[0]};
        }
    }
    *record = size < record->size ? (iso_bytes){head + size, record->size - size} : (iso_bytes){NULL, 0};
    return choice->kind != CHOICE_END;
}

iso_bytes choices_take(iso_bytes *record) {
    const iso_bytes all = *record;
    for (Choice choice; choice_take(record, &choice);) {
    }
    return (iso_bytes){all.data, all.size - record->size};
}

Choice choices_find(iso_bytes record, const char *name) {
    Choice choice;
    while (choice_take(&record, &choice) && !choice_is_named(&choice, name)) {
    }
    return choice;
}

int64_t choice_integer(const Choice *choice, size_t index) {
    const size_t size = choice_value_size(choice->kind);
    int64_t wide = 0;
    int32_t narrow = 0;
    return size == 1               ? choice->values[index]
           : size == sizeof narrow ? *(int32_t *)memcpy(&narrow, choice->values + index * size, sizeof narrow)
                                   : *(int64_t *)memcpy(&wide, choice->values + index * size, sizeof wide);
}

void choice_set_integer(const Choice *choice, size_t index, int64_t value) {
    const size_t size = choice_value_size(choice->kind);
    if (size == 1) {
        choice->values[index] = (uint8_t)value;
    } else {
        memcpy(choice->values + index * size, size == sizeof value ? &value : (void *)&(int32_t){(int32_t)value}, size);
    }
}

double choice_real(const Choice *choice, size_t index) {
    double wide = 0;
    float narrow = 0;
    const uint8_t *value = choice->values + index * choice_value_size(choice->kind);
    return choice->kind == CHOICE_REAL    ? *(double *)memcpy(&wide, value, sizeof wide)
           : choice->kind == CHOICE_FLOAT ? (double)*(float *)memcpy(&narrow, value, sizeof narrow)
                                          : (double)choice_integer(choice, index);
}

Choice choice_of_answer(iso_element element, Answer answer) {
    static const ChoiceKind kinds[] = {CHOICE_BYTE, CHOICE_INT32, CHOICE_FLOAT, CHOICE_REAL};
    const ChoiceKind kind = answer.size % choice_value_size(kinds[element]) == 0 ? kinds[element] : CHOICE_BYTE;
    return (Choice){.kind = kind, answer.size / choice_value_size(kind), (uint8_t *)answer.bytes};
}

// ---- As text

static NumberText format_value(const Choice *choice, size_t index) {
    static const char digits[] = "0123456789abcdef";
    const int64_t whole = choice_integer(choice, index);
    return choice->kind == CHOICE_REAL    ? format_double(choice_real(choice, index))
           : choice->kind == CHOICE_FLOAT ? format_float((float)choice_real(choice, index))
           : choice->kind == CHOICE_BYTE  ? (NumberText){{digits[whole / 16], digits[whole % 16]}}
                                          : format_integer(whole);
}

static char separator_before(ChoiceKind kind, size_t index) {
    return kind == CHOICE_RECT && index % 4 != 0 ? ':' : ' ';
}

void choice_write(const Choice *choice, FILE *stream) {
    for (size_t i = 0; i < choice->count; i++) {
        csv_put(stream, format_value(choice, i),
                (char)(i + 1 < choice->count ? separator_before(choice->kind, i + 1) : 0));
    }
}

// Returns the end of the value, or `text` if there is none.
static const char *parse_value(const Choice *value, const char *text) {
    char *end = (char *)text;
    if (value->kind == CHOICE_REAL) {
        memcpy(value->values, &(double){g_ascii_strtod(text, &end)}, sizeof(double));
    } else if (value->kind == CHOICE_FLOAT) {
        memcpy(value->values, &(float){(float)g_ascii_strtod(text, &end)}, sizeof(float));
    } else if (value->kind != CHOICE_BYTE) {
        errno = 0;
        const int64_t whole = g_ascii_strtoll(text, &end, 10);
        choice_set_integer(value, 0, whole);
        return errno == 0 && choice_integer(value, 0) == whole ? end : text;
    } else if (g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1])) {
        *value->values = (uint8_t)(g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]));
        end += 2;
    }
    return end;
}

bool choice_parse(ChoiceKind kind, const char *field, GByteArray *values) {
    size_t count = 0;
    for (const char *at = field + strspn(field, " "); *at != '\0'; at += strspn(at, " ")) {
        uint8_t value[sizeof(int64_t)];
        const char *end = parse_value(&(Choice){.kind = kind, 1, value}, at);
        const char wanted = separator_before(kind, ++count);
        if (end == at || !(kind == CHOICE_BYTE || *end == wanted || *end == '\0')) {
            return false;
        }
        g_byte_array_append(values, value, (guint)choice_value_size(kind));
        at = end + (*end == wanted);
    }
    return kind != CHOICE_RECT || count % 4 == 0;
}

void choice_describe(const Choice *choice, GString *text) {
    const size_t start = text->len;
    size_t index = 0;
    while (index < choice->count && text->len - start < LINE_WIDTH) {
        size_t run = 1;
        while (choice->kind != CHOICE_RECT && index + run < choice->count &&
               choice_integer(choice, index + run) == choice_integer(choice, index)) {
            run++;
        }
        if (index > 0) {
            g_string_append_c(text, separator_before(choice->kind, index));
        }
        g_string_append(text, format_value(choice, index).text);
        if (run >= LEAST_COUNTED_RUN) {
            g_string_append_printf(text, " (%s times)", count_text(run));
        }
        index += run >= LEAST_COUNTED_RUN ? run : 1;
    }
    if (index < choice->count) {
        g_string_append_printf(text, " ... (%s more)", count_text(choice->count - index));
    }
    g_string_append(text, choice->count == 0 ? "nothing" : "");
}

// Nearly all of it is UTF-8 that prints, perhaps before a C string's end.
static bool is_text(Answer answer) {
    const char *bytes = answer.bytes;
    size_t odd = 0;
    answer.size = MIN(answer.size - (answer.size > 1 && bytes[answer.size - 1] == '\0'), MOST_INSPECTED);
    for (size_t at = 0; at < answer.size;) {
        const gunichar character = g_utf8_get_char_validated(bytes + at, (gssize)(answer.size - at));
        const bool prints = g_unichar_isprint(character) || g_ascii_isspace(bytes[at]);
        odd += !prints;
        at += prints ? (size_t)g_unichar_to_utf8(character, NULL) : 1;
    }
    return odd <= answer.size / 8;
}

// As in C, so that no byte is hidden.
static void quote_text(Answer answer, GString *text) {
    static const char special[] = "\"\\\n\r\t";
    g_string_append_c(text, '"');
    for (size_t at = 0; at < MIN(answer.size, LONGEST_TEXT); at++) {
        const char *byte = (const char *)answer.bytes + at, *known = *byte != '\0' ? strchr(special, *byte) : NULL;
        const gunichar character = g_utf8_get_char_validated(byte, (gssize)(answer.size - at));
        if (known != NULL) {
            g_string_append_printf(text, "\\%c", "\"\\nrt"[known - special]);
        } else if (g_unichar_isgraph(character) || *byte == ' ') {
            g_string_append_unichar(text, character);
            at += (size_t)g_unichar_to_utf8(character, NULL) - 1;
        } else {
            g_string_append_printf(text, "\\%03o", (uint8_t)*byte);
        }
    }
    g_string_append(text, answer.size > LONGEST_TEXT ? "\" ..." : "\"");
}

static void describe_line(iso_element element, bool as_text, Answer answer, GString *text) {
    const Choice values = choice_of_answer(element, answer);
    if (as_text && answer.size > 0) {
        quote_text(answer, text);
    } else {
        choice_describe(&values, text);
    }
    g_string_append_c(text, '\n');
}

void describe_bytes(iso_bytes bytes, GString *text) {
    describe_line(ISO_BYTES, is_text((Answer){bytes.data, bytes.size}), (Answer){bytes.data, bytes.size}, text);
}

void describe_elements(iso_element element, const Comparison *comparison, GString *text) {
    const char *const names[] = {comparison->reference_name, comparison->variant_name};
    const Answer sides[] = {answers_at(comparison->reference, 0),
                            comparison->answers != NULL ? answers_at(comparison->answers, 0) : (Answer){NULL, 0}};
    const size_t shared = MIN(sides[0].size, sides[1].size);
    size_t same = 0;
    while (same < shared && ((const char *)sides[0].bytes)[same] == ((const char *)sides[1].bytes)[same]) {
        same++;
    }
    const size_t size = choice_value_size(choice_of_answer(element, (Answer){NULL, 0}).kind);
    const size_t index = same / size;
    const bool as_text = element == ISO_BYTES && is_text(sides[0]) && is_text(sides[1]);
    const size_t before = as_text ? TEXT_BEFORE : SHOWN_BEFORE;
    const size_t skipped = index > 2 * before ? (index - before) * size : 0;
    for (size_t i = 0; i < (comparison->answers != NULL ? 2 : 1); i++) {
        const size_t indent = MAX(strlen(names[0]), strlen(names[1])) - strlen(names[i]);
        g_string_append_printf(text, "%s:%*s %s", names[i], (int)indent, "", skipped > 0 ? "... " : "");
        describe_line(element, as_text, (Answer){(char *)sides[i].bytes + skipped, sides[i].size - skipped}, text);
    }
    if (comparison->answers != NULL && sides[0].size != sides[1].size) {
        g_string_append_printf(text, "They have %s and %s bytes.\n", count_text(sides[0].size),
                               count_text(sides[1].size));
    }
    if (index > 0 && same < shared) {
        g_string_append_printf(text, "They first differ at index %s.\n", count_text(index));
    }
}
