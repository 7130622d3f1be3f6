// A binary scene keeps its nodes as one run of integers, which point into tables of names, values and paths.
#include "datasets/godot/binary.h"

#include "datasets/common/array.h"
#include "datasets/common/number.h"

#include <math.h>

enum {
    NAME_MASK = (1 << 18) - 1, // above it, a node's place among its siblings
    INDEX_MASK = (1 << 24) - 1,
    FLAG = 1 << 30, // a parent is a path, an instance a placeholder, a property a node
    ABSENT = INT32_MAX,
};

typedef struct Bundle {
    Array names, values, parent_paths; // of spans
    Span numbers, base_scene;
    GPtrArray *paths; // of the nodes so far, from the root
    bool is_damaged;
} Bundle;

static int32_t to_index(Bundle *bundle, Span text) {
    double number = 0;
    const bool is_index = parse_double(text.text, text.length, &number) && fabs(number) <= INT32_MAX;
    bundle->is_damaged |= !is_index;
    return !is_index ? 0 : number < 0 ? ABSENT : (int32_t)number;
}

static int32_t take_index(Bundle *bundle) {
    Span item = {"", 0};
    godot_next_item(&bundle->numbers, &item);
    return to_index(bundle, item);
}

static Span look_up(Bundle *bundle, const Array *table, int32_t index) {
    const bool exists = (size_t)(index & INDEX_MASK) < table->count;
    bundle->is_damaged |= !exists;
    return exists ? ARRAY_AT(table, Span, index & INDEX_MASK) : (Span){"", 0};
}

static void write_span(FILE *text, const char *before, Span span) {
    fputs(before, text);
    fwrite(span.text, 1, span.length, text);
}

static Span parent_path(Bundle *bundle, int32_t parent) {
    if (parent & FLAG) {
        return godot_unquoted(look_up(bundle, &bundle->parent_paths, parent));
    }
    bundle->is_damaged |= (guint)parent >= bundle->paths->len;
    const char *path = bundle->is_damaged ? "" : g_ptr_array_index(bundle->paths, parent);
    return (Span){path, strlen(path)};
}

static void write_heading(Bundle *bundle, FILE *text) {
    const int32_t parent = take_index(bundle);
    take_index(bundle); // the owner
    const int32_t type = take_index(bundle);
    const Span name = look_up(bundle, &bundle->names, take_index(bundle) & NAME_MASK);
    int32_t instance = take_index(bundle);
    write_span(text, "\n[node name=", name);
    if (type != ABSENT) {
        write_span(text, " type=", look_up(bundle, &bundle->names, type));
    }
    if (parent != ABSENT) {
        const Span above = parent_path(bundle, parent);
        const Span own = godot_unquoted(name);
        write_span(text, " parent=\"", above);
        fputc('"', text);
        g_ptr_array_add(bundle->paths,
                        g_strdup_printf("%.*s/%.*s", (int)above.length, above.text, (int)own.length, own.text));
        bundle->is_damaged |= above.length + own.length > (size_t)4 * GODOT_MAX_STRING;
    } else {
        g_ptr_array_add(bundle->paths, g_strdup("."));
        instance = bundle->base_scene.text != NULL ? to_index(bundle, bundle->base_scene) : instance;
    }
    if (instance != ABSENT) {
        write_span(text, instance & FLAG ? " instance_placeholder=" : " instance=",
                   look_up(bundle, &bundle->values, instance));
    }
    fputc(']', text);
}

static bool write_node(Bundle *bundle, FILE *text, GError **error) {
    write_heading(bundle, text);
    for (int32_t left = take_index(bundle); left > 0 && !bundle->is_damaged; left--) {
        write_span(text, "\n", look_up(bundle, &bundle->names, take_index(bundle)));
        write_span(text, "=", look_up(bundle, &bundle->values, take_index(bundle)));
        if (!godot_check_text_size(text, error)) {
            return false;
        }
    }
    for (int32_t groups = take_index(bundle); groups > 0 && !bundle->is_damaged; groups--) {
        take_index(bundle);
    }
    return (!bundle->is_damaged || FAIL(error, "the binary file is damaged: its node %u", bundle->paths->len)) &&
           godot_check_text_size(text, error);
}

static bool read_table(Span list, Array *table, GError **error) {
    Span items = NO_SPAN;
    if (!godot_list(list, &items)) {
        godot_call(list, "PackedStringArray", &items);
    }
    for (Span item; godot_next_item(&items, &item);) {
        if (!array_append(table, &item, 1, error)) {
            return false;
        }
    }
    return true;
}

bool godot_write_bundle(FILE *text, Span entries, GError **error) {
    Bundle bundle = {ARRAY_OF(Span), ARRAY_OF(Span), ARRAY_OF(Span), .paths = g_ptr_array_new_with_free_func(g_free)};
    bool ok = true;
    for (Span key, value; ok && godot_next_item(&entries, &key) && godot_next_item(&entries, &value);) {
        key = godot_unquoted(key);
        Array *table = span_is(key, "names")        ? &bundle.names
                       : span_is(key, "variants")   ? &bundle.values
                       : span_is(key, "node_paths") ? &bundle.parent_paths
                                                    : NULL;
        if (table != NULL) {
            ok = read_table(value, table, error);
        } else if (span_is(key, "nodes")) {
            godot_call(value, "PackedInt32Array", &bundle.numbers);
        } else if (span_is(key, "base_scene")) {
            bundle.base_scene = value;
        }
    }
    while (ok && bundle.numbers.length > 0) {
        ok = write_node(&bundle, text, error);
    }
    array_clear(&bundle.names);
    array_clear(&bundle.values);
    array_clear(&bundle.parent_paths);
    g_ptr_array_unref(bundle.paths);
    return ok;
}
