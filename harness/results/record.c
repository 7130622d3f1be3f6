#include "harness/results/record.h"

#include "datasets/common/json.h"
#include "datasets/common/number.h"

#include <inttypes.h>
#include <math.h>
#include <yajl/yajl_gen.h>

enum {
    MOST_DEPTH = 16 // of the tables; a file's deeper parts are unknown, and skipped
};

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
            *(GPtrArray **)member =
                g_ptr_array_new_with_free_func(field->kind == FIELD_ROWS ? (GDestroyNotify)g_strfreev : g_free);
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
        if (field->kind == FIELD_TEXT || field->kind == FIELD_OPTIONAL_TEXT) {
            g_clear_pointer((char **)member, g_free);
        } else if (field->kind == FIELD_PNG) {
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

void record_copy(const Record *record, void *to, const void *from) {
    for (const Field *field = record->fields; field->key != NULL; field++) {
        void *member = (char *)to + field->offset;
        const void *original = (const char *)from + field->offset;
        if (field->kind == FIELD_TEXT || field->kind == FIELD_OPTIONAL_TEXT) {
            g_free(*(char **)member);
            *(char **)member = g_strdup(*(char *const *)original);
        } else if (field->kind == FIELD_RECORD) {
            record_copy(field->record, member, original);
        } else {
            memcpy(member, original, field->size);
        }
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
        text = g_strdup_printf("%" PRIu64, *(const uint64_t *)member);
        json_write_string(writer, field->key, text);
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

// Reading. An error starts as " is missing" or the like, and gets the path put before it.

// An object or a list that is open.
typedef struct Frame {
    const Record *record; // NULL for a list
    const Field *field;   // the member that is being read, or the list itself; NULL for the cells of a row
    void *target;         // the struct, or the member that holds the list
    uint64_t seen;        // a bit for each member, or the number of items
} Frame;

typedef struct Reader {
    Frame frames[MOST_DEPTH]; // the first stands for the file, whose one member is the whole
    unsigned depth;
} Reader;

static bool read_text(const JsonEvent *event, char **text, GError **error) {
    if (event->kind != JSON_STRING) {
        return FAIL(error, " must be text");
    }
    g_free(*text);
    *text = g_utf8_make_valid(event->text, (gssize)event->length);
    return true;
}

static bool read_number(const JsonEvent *event, const Field *field, void *member, GError **error) {
    const bool whole = field->kind == FIELD_INTEGER;
    double number = NAN;
    if ((event->kind != JSON_NULL || field->kind != FIELD_OPTIONAL_NUMBER) &&
        (event->kind != JSON_NUMBER || !parse_double(event->text, event->length, &number) || number < field->low ||
         number > field->high || (whole && number != floor(number)))) {
        return FAIL(error, " must be a %s from %s to %s", whole ? "whole number" : "number",
                    format_double(field->low).text, format_double(field->high).text);
    }
    set_number(field, member, number);
    return true;
}

static bool read_choice(const JsonEvent *event, const Field *field, unsigned *member, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned choice = 0; choice <= (unsigned)field->high; choice++) {
        if (event->kind == JSON_STRING && json_text_is(event, field->name(choice))) {
            *member = choice;
            return true;
        }
        g_string_append_printf(names, "%s%s", choice == 0 ? "" : ", ", field->name(choice));
    }
    return FAIL(error, " must be one of %s", names->str);
}

static bool read_png(const char *text, GBytes **png, GError **error) {
    static const char signature[] = "iVBORw0KGg"; // the first bytes of every PNG file, in base64
    if (!g_str_has_prefix(text, signature)) {
        return FAIL(error, " must be a PNG file in base64");
    }
    size_t length = 0;
    guchar *bytes = g_base64_decode(text, &length);
    *png = g_bytes_new_take(bytes, length);
    return true;
}

static bool open_frame(Reader *reader, const JsonEvent *event, Frame frame, GError **error) {
    if (event->kind != (frame.record != NULL ? JSON_OBJECT_START : JSON_ARRAY_START)) {
        return FAIL(error, " must be %s", frame.record != NULL ? "an object" : "a list");
    }
    g_assert(reader->depth + 1 < MOST_DEPTH);
    reader->frames[++reader->depth] = frame;
    return true;
}

static bool read_member(Reader *reader, const JsonEvent *event, const Field *field, void *member, GError **error) {
    g_autofree char *text = NULL;
    switch (field->kind) {
    case FIELD_TEXT:
        return read_text(event, member, error);
    case FIELD_OPTIONAL_TEXT:
        return event->kind == JSON_NULL || read_text(event, member, error);
    case FIELD_BOOL:
        *(bool *)member = event->kind == JSON_TRUE;
        return event->kind == JSON_TRUE || event->kind == JSON_FALSE || FAIL(error, " must be true or false");
    case FIELD_INTEGER:
    case FIELD_NUMBER:
    case FIELD_OPTIONAL_NUMBER:
        return read_number(event, field, member, error);
    case FIELD_SEED:
        return (read_text(event, &text, NULL) && g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, member, NULL)) ||
               FAIL(error, " must be a whole number of up to 64 bits, in quotes");
    case FIELD_CHOICE:
        return read_choice(event, field, member, error);
    case FIELD_PNG:
        return read_text(event, &text, error) && read_png(text, member, error);
    case FIELD_RECORD:
        return open_frame(reader, event, (Frame){.record = field->record, .target = member}, error);
    default:
        return open_frame(reader, event, (Frame){.field = field, .target = member}, error);
    }
}

// The list owns an item before it is read, so that an error leaks nothing.
static bool read_item(Reader *reader, const JsonEvent *event, Frame *list, GError **error) {
    const uint64_t index = list->seen++;
    if (list->field == NULL) {
        char **cells = *(char ***)list->target = g_renew(char *, *(char ***)list->target, index + 2);
        cells[index] = cells[index + 1] = NULL;
        return read_text(event, &cells[index], error);
    }
    const Record *record = list->field->record;
    if (list->field->kind == FIELD_VALUES) {
        const GArray *values = g_array_set_size(*(GArray **)list->target, (guint)index + 1);
        initialise(record, values->data + index * record->size);
        return open_frame(reader, event, (Frame){record, .target = values->data + index * record->size}, error);
    }
    GPtrArray *items = *(GPtrArray **)list->target;
    g_ptr_array_add(items, NULL);
    void **item = &items->pdata[items->len - 1];
    if (list->field->kind == FIELD_TEXTS) {
        return read_text(event, (char **)item, error);
    }
    *item = record != NULL ? record_new(record) : g_new0(char *, 1);
    return open_frame(reader, event, (Frame){record, .target = record != NULL ? *item : item}, error);
}

static bool read_key(Frame *frame, const JsonEvent *event, GError **error) {
    frame->field = frame->record->fields;
    while (frame->field->key != NULL && !json_text_is(event, frame->field->key)) {
        frame->field++;
    }
    *event->skip = frame->field->key == NULL;
    const uint64_t bit = *event->skip ? 0 : UINT64_C(1) << (frame->field - frame->record->fields);
    const bool is_new = (frame->seen & bit) == 0;
    frame->seen |= bit;
    return is_new || FAIL(error, " appears twice");
}

static bool check_complete(Frame *frame, GError **error) {
    for (frame->field = frame->record->fields; frame->field->key != NULL; frame->field++) {
        const bool seen = frame->seen >> (frame->field - frame->record->fields) & 1;
        if (!seen && !frame->field->added && !frame->field->retired && !frame->field->sparse) {
            return FAIL(error, " is missing");
        }
    }
    return true;
}

static bool take_event(Reader *reader, const JsonEvent *event, GError **error) {
    Frame *frame = &reader->frames[reader->depth];
    if (event->kind == JSON_KEY) {
        return read_key(frame, event, error);
    }
    if (event->kind == JSON_OBJECT_END || event->kind == JSON_ARRAY_END) {
        const bool complete = frame->record == NULL || check_complete(frame, error);
        reader->depth -= complete;
        return complete;
    }
    return frame->record == NULL
               ? read_item(reader, event, frame, error)
               : read_member(reader, event, frame->field, (char *)frame->target + frame->field->offset, error);
}

static bool on_event(const JsonEvent *event, void *user, GError **error) {
    Reader *reader = user;
    if (take_event(reader, event, error)) {
        return true;
    }
    for (unsigned depth = reader->depth; depth > 0; depth--) {
        const Frame *frame = &reader->frames[depth];
        if (frame->record != NULL) {
            g_prefix_error(error, "%s%s", depth > 1 ? "." : "", frame->field->key);
        } else {
            g_prefix_error(error, "[%" PRIu64 "]", frame->seen - 1);
        }
    }
    g_prefix_error(error, "%s", reader->depth == 0 ? "the file" : "");
    return false;
}

void *record_read(const Record *record, const char *path, GError **error) {
    const Field whole = {.kind = FIELD_RECORD, .record = record};
    void *item = record_new(record);
    Reader reader = {.frames = {{record, &whole, item, 0}}};
    if (!json_read_events(path, on_event, &reader, error)) {
        g_clear_pointer(&item, record->free);
    }
    return item;
}
