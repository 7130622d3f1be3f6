#include "harness/problems/drawn/elements.h"

#include "datasets/common/number.h"

enum {
    SHOWN_BEFORE = 4, // elements, before the first that differs
    TEXT_BEFORE = 24, // bytes, likewise
    LONGEST_TEXT = 72,
    MOST_SHOWN = 1 << 20,
};

static const size_t sizes[] = {[ISO_BYTES] = 1, [ISO_INT32S] = 4, [ISO_FLOATS] = 4, [ISO_DOUBLES] = 8};

static double value_at(iso_element element, Answer answer, size_t index) {
    return element == ISO_INT32S   ? ((const int32_t *)answer.bytes)[index]
           : element == ISO_FLOATS ? (double)((const float *)answer.bytes)[index]
                                   : ((const double *)answer.bytes)[index];
}

double elements_error(iso_element element, Answer answer, Answer reference) {
    if (element == ISO_BYTES) {
        return (double)count_differing_bytes(answer, reference);
    }
    double error = answer.size == reference.size && answer.size % sizes[element] == 0 ? 0 : NAN;
    for (size_t i = 0; !isnan(error) && i < answer.size / sizes[element]; i++) {
        const double value = value_at(element, answer, i);
        const double right = value_at(element, reference, i);
        if (value != right && !(isnan(value) && isnan(right))) {
            const double off = fabs(value - right) / (element == ISO_INT32S ? 1 : fmax(fabs(right), 1));
            error = isfinite(off) ? fmax(error, off) : NAN;
        }
    }
    return error;
}

static ChoiceKind kind_of(iso_element element) {
    return element == ISO_BYTES ? CHOICE_BYTE : element == ISO_INT32S ? CHOICE_INTEGER : CHOICE_REAL;
}

Choices *elements_as_choices(iso_element element, Answer answer) {
    element = answer.size % sizes[element] == 0 ? element : ISO_BYTES;
    Choices *choices = choices_new();
    Choice *choice = choices_add(choices, "answer", kind_of(element));
    g_array_set_size(choice->values, (guint)(answer.size / sizes[element]));
    for (size_t i = 0; i < choice->values->len; i++) {
        if (element == ISO_BYTES) {
            choice_set_integer(choice, i, ((const uint8_t *)answer.bytes)[i]);
            continue;
        }
        const double value = value_at(element, answer, i);
        if (element == ISO_INT32S) {
            choice_set_integer(choice, i, (int64_t)value);
        } else {
            const bool shortens = element == ISO_FLOATS && isfinite(value);
            *choice_real(choice, i) = shortens ? g_ascii_strtod(format_float((float)value).text, NULL) : value;
        }
    }
    return choices;
}

bool elements_parse(iso_element element, const char *field, Answers *answers, GError **error) {
    g_autoptr(Choices) choices = choices_new();
    Choice *choice = choices_add(choices, "answer", kind_of(element));
    if (!choice_parse_field(choice, field)) {
        return FAIL(error, "\"%.40s\" is not %s", field,
                    element == ISO_BYTES ? "bytes in hexadecimal" : "numbers with spaces between");
    }
    void *bytes = answers_extend(answers, choice->values->len * sizes[element], error);
    for (size_t i = 0; bytes != NULL && i < choice->values->len; i++) {
        const int64_t whole = choice_integer(choice, i);
        if (element == ISO_BYTES) {
            ((uint8_t *)bytes)[i] = (uint8_t)whole;
        } else if (element == ISO_FLOATS) {
            ((float *)bytes)[i] = (float)*choice_real(choice, i);
        } else if (element == ISO_DOUBLES) {
            ((double *)bytes)[i] = *choice_real(choice, i);
        } else if ((((int32_t *)bytes)[i] = (int32_t)whole) != whole) {
            return FAIL(error, "%lld does not fit 32 bits", (long long)whole);
        }
    }
    return bytes != NULL;
}

// Nearly all of it is UTF-8 that prints, perhaps before a C string's end.
static bool is_text(Answer answer) {
    const char *bytes = answer.bytes;
    size_t odd = 0;
    answer.size = MIN(answer.size - (answer.size > 1 && bytes[answer.size - 1] == '\0'), MOST_SHOWN);
    for (size_t at = 0; at < answer.size;) {
        const gunichar character = g_utf8_get_char_validated(bytes + at, (gssize)(answer.size - at));
        const bool prints = g_unichar_isprint(character) || g_ascii_isspace(bytes[at]);
        odd += !prints;
        at += prints ? (size_t)g_unichar_to_utf8(character, NULL) : 1;
    }
    return odd <= answer.size / 8;
}

// As in C, so that no byte is hidden.
static char *quote_text(Answer answer) {
    static const char special[] = "\"\\\n\r\t";
    GString *text = g_string_new("\"");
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
    return g_string_free(g_string_append(text, answer.size > LONGEST_TEXT ? "\" ..." : "\""), FALSE);
}

static void sketch_side(iso_element element, bool as_text, const char *name, int width, Answer answer, size_t first,
                        GString *text) {
    const size_t skipped = first * sizes[element];
    const Answer rest = {(const char *)answer.bytes + skipped, MIN(answer.size - skipped, MOST_SHOWN)};
    g_autoptr(Choices) choices = elements_as_choices(element, rest);
    g_autofree char *values = as_text && answer.size > 0 ? quote_text(rest) : choice_describe(choices->pdata[0]);
    g_string_append_printf(text, "%s:%*s %s%s\n", name, width - (int)strlen(name), "", first > 0 ? "... " : "", values);
}

void elements_sketch(iso_element element, const Comparison *comparison, GString *text) {
    const int width = (int)MAX(strlen(comparison->reference_name), strlen(comparison->variant_name));
    const Answer reference = answers_at(comparison->reference, 0);
    const Answer answer = comparison->answers != NULL ? answers_at(comparison->answers, 0) : (Answer){NULL, 0};
    size_t same = 0;
    while (same < MIN(answer.size, reference.size) &&
           ((const char *)answer.bytes)[same] == ((const char *)reference.bytes)[same]) {
        same++;
    }
    const size_t index = same / sizes[element];
    const bool as_text = element == ISO_BYTES && is_text(reference) && is_text(answer);
    const size_t before = as_text ? TEXT_BEFORE : SHOWN_BEFORE, first = index > 2 * before ? index - before : 0;
    sketch_side(element, as_text, comparison->reference_name, width, reference, first, text);
    if (comparison->answers == NULL) {
        return;
    }
    sketch_side(element, as_text, comparison->variant_name, width, answer, first, text);
    if (answer.size != reference.size) {
        g_string_append_printf(text, "They have %s and %s bytes.\n", format_count(reference.size).text,
                               format_count(answer.size).text);
    }
    if (index > 0 && same < MIN(answer.size, reference.size)) {
        g_string_append_printf(text, "They first differ at index %s.\n", format_count(index).text);
    }
}

void elements_sketch_input(iso_bytes input, GString *text) {
    const Answer bytes = {input.data, input.size};
    sketch_side(ISO_BYTES, is_text(bytes), "input", (int)strlen("input"), bytes, 0, text);
}
