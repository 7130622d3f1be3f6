// An error starts as " is missing" or the like, and each container puts its part of the path before it.
#include "harness/results/schema.h"

#include "datasets/common/number.h"

#include <math.h>

static bool read_string(JsonValue *value, char **text, GError **error) {
    if (!YAJL_IS_STRING(value)) {
        return FAIL(error, " must be text");
    }
    *text = g_utf8_make_valid(value->u.string, -1);
    return true;
}

static bool read_number(JsonValue *value, const Field *field, double *number, GError **error) {
    const bool whole = field->kind == FIELD_INTEGER;
    if (!YAJL_IS_NUMBER(value) || !parse_double(value->u.number.r, strlen(value->u.number.r), number) ||
        *number < field->low || *number > field->high || (whole && *number != floor(*number))) {
        return FAIL(error, " must be a %s from %s to %s", whole ? "whole number" : "number",
                    format_double(field->low).text, format_double(field->high).text);
    }
    return true;
}

static bool read_integer(JsonValue *value, const Field *field, void *member, GError **error) {
    double number = 0;
    if (!read_number(value, field, &number, error)) {
        return false;
    }
    if (field->size == sizeof(int64_t)) {
        *(int64_t *)member = (int64_t)number;
    } else {
        *(uint32_t *)member = (uint32_t)number;
    }
    return true;
}

static bool read_seed(JsonValue *value, uint64_t *seed, GError **error) {
    if (!YAJL_IS_STRING(value) || !g_ascii_string_to_unsigned(value->u.string, 10, 0, UINT64_MAX, seed, NULL)) {
        return FAIL(error, " must be a whole number of up to 64 bits, in quotes");
    }
    return true;
}

static bool read_choice(JsonValue *value, const Field *field, unsigned *member, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned choice = 0; choice <= (unsigned)field->high; choice++) {
        if (g_strcmp0(YAJL_GET_STRING(value), field->name(choice)) == 0) {
            *member = choice;
            return true;
        }
        g_string_append_printf(names, "%s%s", choice == 0 ? "" : ", ", field->name(choice));
    }
    return FAIL(error, " must be one of %s", names->str);
}

static bool read_png(JsonValue *value, GBytes **png, GError **error) {
    static const char signature[] = "iVBORw0KGg"; // the first bytes of every PNG file, in base64
    if (!YAJL_IS_STRING(value) || !g_str_has_prefix(value->u.string, signature)) {
        return FAIL(error, " must be a PNG file in base64");
    }
    size_t length = 0;
    guchar *bytes = g_base64_decode(value->u.string, &length);
    *png = g_bytes_new_take(bytes, length);
    return true;
}

static bool read_row(JsonValue *value, GPtrArray *rows, GError **error) {
    if (!YAJL_IS_ARRAY(value) || value->u.array.len == 0 ||
        (rows->len > 0 && value->u.array.len != g_strv_length(rows->pdata[0]))) {
        return FAIL(error, " must be a list of cells, as many as the header has");
    }
    char **cells = g_new0(char *, value->u.array.len + 1);
    g_ptr_array_add(rows, cells);
    for (size_t i = 0; i < value->u.array.len; i++) {
        if (!read_string(value->u.array.values[i], &cells[i], error)) {
            g_prefix_error(error, "[%zu]", i);
            return false;
        }
    }
    return true;
}

static bool read_object(JsonValue *value, const Record *record, void *into, GError **error) {
    if (!YAJL_IS_OBJECT(value)) {
        return FAIL(error, " must be an object");
    }
    if (!record_read(value, record, into, error)) {
        g_prefix_error(error, ".");
        return false;
    }
    return true;
}

// The list owns an item before it is read, so that an error leaks nothing.
static bool read_item(JsonValue *value, const Field *field, void *member, GError **error) {
    const Record *record = field->record;
    if (field->kind == FIELD_VALUES) {
        GArray *values = *(GArray **)member;
        g_array_set_size(values, values->len + 1);
        return read_object(value, record, values->data + (values->len - 1) * record->size, error);
    }
    GPtrArray *items = *(GPtrArray **)member;
    if (field->kind == FIELD_ROWS) {
        return read_row(value, items, error);
    }
    if (field->kind == FIELD_TEXTS) {
        g_ptr_array_add(items, NULL);
        return read_string(value, (char **)&items->pdata[items->len - 1], error);
    }
    void *item = record->create != NULL ? record->create() : g_malloc0(record->size);
    g_ptr_array_add(items, item);
    return read_object(value, record, item, error);
}

static bool read_list(JsonValue *value, const Field *field, void *member, GError **error) {
    if (!YAJL_IS_ARRAY(value)) {
        return FAIL(error, " must be a list");
    }
    for (size_t i = 0; i < value->u.array.len; i++) {
        if (!read_item(value->u.array.values[i], field, member, error)) {
            g_prefix_error(error, "[%zu]", i);
            return false;
        }
    }
    return true;
}

static bool read_field(JsonValue *value, const Field *field, void *member, GError **error) {
    if (value == NULL) {
        return field->added || FAIL(error, " is missing");
    }
    switch (field->kind) {
    case FIELD_TEXT:
        return read_string(value, member, error);
    case FIELD_OPTIONAL_TEXT:
        return YAJL_IS_NULL(value) || read_string(value, member, error);
    case FIELD_BOOL:
        *(bool *)member = YAJL_IS_TRUE(value);
        return YAJL_IS_TRUE(value) || YAJL_IS_FALSE(value) || FAIL(error, " must be true or false");
    case FIELD_INTEGER:
        return read_integer(value, field, member, error);
    case FIELD_NUMBER:
        return read_number(value, field, member, error);
    case FIELD_OPTIONAL_NUMBER:
        *(double *)member = NAN;
        return YAJL_IS_NULL(value) || read_number(value, field, member, error);
    case FIELD_SEED:
        return read_seed(value, member, error);
    case FIELD_CHOICE:
        return read_choice(value, field, member, error);
    case FIELD_PNG:
        return read_png(value, member, error);
    case FIELD_RECORD:
        return read_object(value, field->record, member, error);
    default:
        return read_list(value, field, member, error);
    }
}

bool record_read(JsonValue *object, const Record *record, void *into, GError **error) {
    for (const Field *field = record->fields; field->key != NULL; field++) {
        if (!read_field(json_member(object, field->key, yajl_t_any), field, (char *)into + field->offset, error)) {
            g_prefix_error(error, "%s", field->key);
            return false;
        }
    }
    return true;
}
