#include "harness/results/record.h"

#include "datasets/common/json.h"
#include "datasets/common/number.h"

#include <inttypes.h>
#include <math.h>
#include <yajl/yajl_gen.h>

static void set_number(const Field *field, void *member, double number) {
    if (field->kind != FIELD_INTEGER) {
        *(double *)member = number;
    } else if (field->size == sizeof(int64_t)) {
        *(int64_t *)member = (int64_t)number;
    } else {
        *(uint32_t *)member = (uint32_t)number;
    }
}

static void initialise(const Record *record, void *item) {
    for (const Field *field = record->fields; field->key != NULL; field++) {
        void *member = (char *)item + field->offset;
        if (field->kind == FIELD_RECORD) {
            initialise(field->record, member);
        } else if (field->kind == FIELD_VALUES) {
            *(GArray **)member = g_array_new(false, true, (guint)field->record->size);
        } else if (field->kind == FIELD_POINTERS && *(GPtrArray **)member == NULL) {
            *(GPtrArray **)member = g_ptr_array_new_with_free_func(field->record->free);
        } else if (field->kind > FIELD_POINTERS) {
            *(GPtrArray **)member = g_ptr_array_new();
        } else if (field->initial != 0) {
            set_number(field, member, field->initial);
        }
    }
}

void *record_new(const Record *record) {
    void *item = g_malloc0(record->size);
    initialise(record, item);
    return item;
}

static void clear(const Record *record, void *item) {
    for (const Field *field = record->fields; field->key != NULL; field++) {
        void *member = (char *)item + field->offset;
        if (field->kind == FIELD_PNG) {
            g_bytes_unref(*(GBytes **)member);
        } else if (field->kind == FIELD_RECORD) {
            clear(field->record, member);
        } else if (field->kind == FIELD_VALUES) {
            g_clear_pointer((GArray **)member, g_array_unref);
        } else if (field->kind >= FIELD_POINTERS) {
            g_clear_pointer((GPtrArray **)member, g_ptr_array_unref);
        }
    }
}

void record_free(const Record *record, void *item) {
    if (item != NULL) {
        clear(record, item);
        g_free(item);
    }
}

// Writing

static void write_object(JsonWriter *writer, const char *key, const Record *record, const void *item);

// On one line: indented, the samples would make the file several times as large.
static void write_values(JsonWriter *writer, const Field *field, const GArray *values) {
    json_open_array(writer, field->key);
    yajl_gen_config(writer, yajl_gen_beautify, 0);
    for (guint i = 0; i < values->len; i++) {
        write_object(writer, NULL, field->record, values->data + i * field->record->size);
    }
    yajl_gen_config(writer, yajl_gen_beautify, 1);
    json_close_array(writer);
}

static void write_list(JsonWriter *writer, const Field *field, const GPtrArray *items) {
    json_open_array(writer, field->key);
    for (guint i = 0; items != NULL && i < items->len; i++) {
        if (field->kind == FIELD_POINTERS) {
            write_object(writer, NULL, field->record, items->pdata[i]);
        } else if (field->kind == FIELD_TEXTS) {
            json_write_string(writer, NULL, items->pdata[i]);
        } else {
            json_open_array(writer, NULL);
            for (char **cell = items->pdata[i]; *cell != NULL; cell++) {
                json_write_string(writer, NULL, *cell);
            }
            json_close_array(writer);
        }
    }
    json_close_array(writer);
}

static void write_field(JsonWriter *writer, const Field *field, const void *member) {
    g_autofree char *text = NULL;
    switch (field->kind) {
    case FIELD_TEXT:
        json_write_string(writer, field->key, *(char *const *)member == NULL ? "" : *(char *const *)member);
        break;
    case FIELD_OPTIONAL_TEXT:
        json_write_string(writer, field->key, *(char *const *)member);
        break;
    case FIELD_BOOL:
        json_write_bool(writer, field->key, *(const bool *)member);
        break;
    case FIELD_INTEGER:
        json_write_integer(writer, field->key,
                           field->size == sizeof(int64_t) ? *(const int64_t *)member : *(const uint32_t *)member);
        break;
    case FIELD_NUMBER:
    case FIELD_OPTIONAL_NUMBER:
        json_write_double(writer, field->key, *(const double *)member);
        break;
    case FIELD_SEED:
        json_write_string(writer, field->key, textf("%" PRIu64, *(const uint64_t *)member));
        break;
    case FIELD_CHOICE:
        json_write_string(writer, field->key, field->name(*(const unsigned *)member));
        break;
    case FIELD_PNG:
        text = g_base64_encode(g_bytes_get_data(*(GBytes *const *)member, NULL),
                               g_bytes_get_size(*(GBytes *const *)member));
        json_write_string(writer, field->key, text);
        break;
    case FIELD_RECORD:
        write_object(writer, field->key, field->record, member);
        break;
    case FIELD_VALUES:
        write_values(writer, field, *(GArray *const *)member);
        break;
    default:
        write_list(writer, field, *(GPtrArray *const *)member);
    }
}

static void write_object(JsonWriter *writer, const char *key, const Record *record, const void *item) {
    json_open_object(writer, key);
    for (const Field *field = record->fields; field->key != NULL; field++) {
        const char *member = (const char *)item + field->offset;
        const bool is_zero = member[0] == 0 && memcmp(member, member + 1, field->size - 1) == 0;
        if (!field->retired && !(field->sparse && is_zero)) {
            write_field(writer, field, member);
        }
    }
    json_close_object(writer);
}

void record_write(const Record *record, const void *item, FILE *stream) {
    g_autoptr(JsonWriter) writer = json_writer_new(stream, true);
    write_object(writer, NULL, record, item);
}

// Reading

static const char *read_text(const Json *value) {
    if (value->kind != JSON_STRING) {
        json_fail(value, "must be text");
    }
    return keep_text(g_utf8_make_valid(value->text.text, (gssize)value->text.length));
}

static void read_number(const Json *value, const Field *field, void *member) {
    const bool whole = field->kind == FIELD_INTEGER;
    const double number = value->kind == JSON_NUMBER ? span_number(value->text) : NAN;
    if ((number >= field->low && number <= field->high && (!whole || number == floor(number))) ||
        (value->kind == JSON_NULL && field->kind == FIELD_OPTIONAL_NUMBER)) {
        set_number(field, member, number);
    } else {
        json_fail(value, "must be a %s from %s to %s", whole ? "whole number" : "number",
                  format_double(field->low).text, format_double(field->high).text);
    }
}

static void read_choice(const Json *value, const Field *field, unsigned *member) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned choice = 0; choice <= (unsigned)field->high; choice++) {
        if (value->kind == JSON_STRING && span_is(value->text, field->name(choice))) {
            *member = choice;
            return;
        }
        g_string_append_printf(names, "%s%s", choice == 0 ? "" : ", ", field->name(choice));
    }
    json_fail(value, "must be one of %s", names->str);
}

static GBytes *read_png(const Json *value) {
    static const char signature[] = "iVBORw0KGg"; // the first bytes of every PNG file, in base64
    const char *text = read_text(value);
    if (!g_str_has_prefix(text, signature)) {
        json_fail(value, "must be a PNG file in base64");
    }
    size_t length = 0;
    guchar *bytes = g_base64_decode(text, &length);
    return g_bytes_new_take(bytes, length);
}

static Words read_cells(const Json *row) {
    GPtrArray *cells = kept_list();
    for (Json cell = json_enter(row, JSON_ARRAY); json_next(&cell);) {
        list_add(cells, read_text(&cell));
    }
    return words_of(cells);
}

static void read_object(const Json *object, const Record *record, void *item);

static void read_list(const Json *list, const Field *field, void *member) {
    const Record *record = field->record;
    for (Json value = json_enter(list, JSON_ARRAY); json_next(&value);) {
        if (field->kind == FIELD_VALUES) {
            void *item =
                g_array_set_size(*(GArray **)member, (guint)value.index + 1)->data + value.index * record->size;
            initialise(record, item);
            read_object(&value, record, item);
        } else if (field->kind == FIELD_POINTERS) {
            void *item = record_new(record);
            read_object(&value, record, item);
            g_ptr_array_add(*(GPtrArray **)member, item);
        } else {
            list_add(*(GPtrArray **)member,
                     field->kind == FIELD_TEXTS ? (const void *)read_text(&value) : read_cells(&value));
        }
    }
}

static void read_member(const Json *value, const Field *field, void *member) {
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_OPTIONAL_TEXT:
        if (value->kind != JSON_NULL || field->kind == FIELD_TEXT) {
            *(const char **)member = read_text(value);
        }
        break;
    case FIELD_BOOL:
        *(bool *)member = value->kind == JSON_TRUE;
        if (value->kind != JSON_TRUE && value->kind != JSON_FALSE) {
            json_fail(value, "must be true or false");
        }
        break;
    case FIELD_INTEGER:
    case FIELD_NUMBER:
    case FIELD_OPTIONAL_NUMBER:
        read_number(value, field, member);
        break;
    case FIELD_SEED:
        if (value->kind != JSON_STRING ||
            !g_ascii_string_to_unsigned(read_text(value), 10, 0, UINT64_MAX, member, NULL)) {
            json_fail(value, "must be a whole number of up to 64 bits, in quotes");
        }
        break;
    case FIELD_CHOICE:
        read_choice(value, field, member);
        break;
    case FIELD_PNG:
        *(GBytes **)member = read_png(value);
        break;
    case FIELD_RECORD:
        read_object(value, field->record, member);
        break;
    default:
        read_list(value, field, member);
    }
}

static void read_object(const Json *object, const Record *record, void *item) {
    Json member = json_enter(object, JSON_OBJECT);
    while (json_next(&member)) {
        for (const Field *field = record->fields; field->key != NULL; field++) {
            if (json_key_is(&member, field->key)) {
                read_member(&member, field, (char *)item + field->offset);
            }
        }
    }
    for (const Field *field = record->fields; field->key != NULL; field++) {
        if (!field->added && !field->retired && !field->sparse) {
            json_require(&member, field->key);
        }
    }
}

void *record_read(const Record *record, const char *path, GError **error) {
    Json root = json_open(path);
    void *item = record_new(record);
    read_object(&root, record, item);
    if (!json_close(&root, error)) {
        g_clear_pointer(&item, record->free);
    }
    return item;
}
