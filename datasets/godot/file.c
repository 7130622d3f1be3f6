#include "datasets/godot/file.h"

#include "datasets/common/source.h"

// ---- Values

void godot_skip_space(Span *rest) {
    while (rest->length > 0 && (is_blank(rest->text[0]) || rest->text[0] == ';')) {
        if (span_take(rest, 1).text[0] == ';') {
            take_line(rest);
        }
    }
}

static bool skip_string(Span *rest, GError **error) {
    for (size_t i = 1; i < rest->length; i += rest->text[i] == '\\' ? 2 : 1) {
        if (rest->text[i] == '"') {
            span_take(rest, i + 1);
            return true;
        }
    }
    return FAIL(error, "a string is not closed before the file ends");
}

static char closer_of(char c) {
    return (char)(c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : '\0');
}

static bool skip_brackets(Span *rest, GError **error) {
    const Span start = *rest;
    char closers[GODOT_MAX_DEPTH];
    size_t depth = 0;
    while (rest->length > 0) {
        const char c = rest->text[0];
        if (c == ';') {
            take_line(rest);
            continue;
        }
        if (c == '"') {
            if (!skip_string(rest, error)) {
                return false;
            }
            continue;
        }
        if (closer_of(c) != '\0') {
            if (depth == GODOT_MAX_DEPTH) {
                return FAIL(error, "brackets are nested deeper than the limit of %d", GODOT_MAX_DEPTH);
            }
            closers[depth++] = closer_of(c);
        } else if (depth > 0 && (c == ')' || c == ']' || c == '}') && c != closers[--depth]) {
            return FAIL(error, "expected %c, not %c", closers[depth], c);
        }
        span_take(rest, 1);
        if (depth == 0) {
            return true;
        }
    }
    *rest = start;
    return FAIL(error, "a %c is not closed before the file ends", start.text[0]);
}

static bool is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '.' || c == '-' || c == '+' || c == '#' || c == '&' || c == '^' ||
           c == '@';
}

// Takes a value of any type off `rest`, checking only that its strings and brackets close. It is a word, such as a
// number or a type, then a string or any brackets; each part is optional. After an error, which is the cause alone,
// `rest` starts at the fault.
static bool take_value(Span *rest, Span *value, GError **error) {
    const char *start = rest->text;
    while (rest->length > 0 && is_word_character(rest->text[0])) {
        span_take(rest, 1);
    }
    if (span_starts_with(*rest, "\"") && !skip_string(rest, error)) {
        return false;
    }
    while (rest->length > 0 && closer_of(rest->text[0]) != '\0') {
        if (!skip_brackets(rest, error)) {
            return false;
        }
    }
    *value = (Span){start, (size_t)(rest->text - start)};
    return value->length > 0 || FAIL(error, "a value is missing");
}

static bool is_enclosed(Span value, char open, char close, Span *inside) {
    if (value.length < 2 || value.text[0] != open || value.text[value.length - 1] != close) {
        return false;
    }
    *inside = (Span){value.text + 1, value.length - 2};
    return true;
}

Span godot_unquoted(Span value) {
    Span string = value;
    if (span_starts_with(string, "&") || span_starts_with(string, "@")) {
        span_take(&string, 1);
    }
    return is_enclosed(string, '"', '"', &string) ? string : value;
}

static gunichar take_hex(Span *rest, int digits) {
    gunichar code = 0;
    for (; digits > 0 && rest->length > 0 && g_ascii_isxdigit(*rest->text); digits--) {
        code = code * 16 + (gunichar)g_ascii_xdigit_value(*span_take(rest, 1).text);
    }
    return code;
}

// Half a surrogate pair is U+FFFD.
static gunichar take_character(Span *rest, int digits) {
    gunichar code = take_hex(rest, digits);
    Span after = *rest;
    const gunichar low = code >> 10 == 0xd800 >> 10 && span_skip(&after, "\\u") ? take_hex(&after, 4) : 0;
    if (low >> 10 == 0xdc00 >> 10) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        *rest = after;
    }
    return g_unichar_validate(code) ? code : 0xfffd;
}

char *godot_string(Span value) {
    Span rest = godot_unquoted(value);
    if (rest.length == value.length || rest.length > GODOT_MAX_STRING) {
        return NULL;
    }
    GString *text = g_string_sized_new(rest.length);
    static const char controls[128] = {['b'] = '\b', ['t'] = '\t', ['n'] = '\n', ['f'] = '\f', ['r'] = '\r'};
    while (rest.length > 0) {
        const Span plain = take_until(&rest, '\\');
        g_string_append_len(text, plain.text, (gssize)plain.length);
        const uint8_t letter = rest.length > 0 ? (uint8_t)*span_take(&rest, 1).text : 0;
        if (letter == 'u' || letter == 'U') {
            g_string_append_unichar(text, take_character(&rest, letter == 'u' ? 4 : 6));
        } else if (letter != 0) {
            g_string_append_c(text, (char)(letter < 128 && controls[letter] != 0 ? controls[letter] : letter));
        }
    }
    return g_string_free(text, false);
}

char *godot_quoted(const char *text) {
    GString *quoted = g_string_new("\"");
    for (; *text != '\0'; text++) {
        if (g_ascii_iscntrl(*text)) {
            g_string_append_printf(quoted, "\\u%04x", (unsigned)*text);
        } else {
            g_string_append_c(g_string_append(quoted, *text == '"' || *text == '\\' ? "\\" : ""), *text);
        }
    }
    return g_string_free(g_string_append_c(quoted, '"'), false);
}

bool godot_call(Span value, const char *name, Span *items) {
    return span_skip(&value, name) && is_enclosed(value, '(', ')', items);
}

bool godot_list(Span value, Span *items) {
    if (is_enclosed(value, '[', ']', items)) {
        return true;
    }
    Span arguments;
    Span list;
    return span_skip(&value, "Array") && span_starts_with(value, "[") && skip_brackets(&value, NULL) &&
           is_enclosed(value, '(', ')', &arguments) && godot_next_item(&arguments, &list) &&
           is_enclosed(list, '[', ']', items);
}

bool godot_next_item(Span *items, Span *item) {
    godot_skip_space(items);
    if (items->length == 0) {
        return false;
    }
    Span whole = *items;
    const bool is_value = take_value(items, item, NULL);
    godot_skip_space(items);
    if (!is_value || (items->length > 0 && span_take(items, 1).text[0] != ',')) {
        *item = span_take(&whole, whole.length);
        *items = whole;
    }
    return true;
}

double godot_next_number(Span *items) {
    Span item;
    return godot_next_item(items, &item) ? span_number(item) : NAN;
}

bool godot_floats(Span value, const char *type, float *numbers, size_t count) {
    Span items = value;
    if (type != NULL && !godot_call(value, type, &items)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const double number = godot_next_number(&items);
        if (isnan(number)) {
            return false;
        }
        numbers[i] = (float)number;
    }
    return !godot_next_item(&items, &(Span){0});
}

bool godot_point(Span value, float xyz[3]) {
    float flat[2];
    if (godot_floats(value, "Vector2", flat, 2)) {
        xyz[0] = flat[0];
        xyz[2] = flat[1];
        return true;
    }
    return godot_floats(value, "Vector3", xyz, 3);
}

// ---- Sections

static const char *const tag_names[] = {"gd_resource", "gd_scene", "ext_resource", "sub_resource", "resource", "node"};

static char *place_at(const GodotFile *file, const char *at) {
    return file->is_binary ? g_strdup(file->path)
                           : g_strdup_printf("%s: line %zu", file->path, line_number(file->text, at));
}

char *godot_place(const GodotSection *section, Span value) {
    return place_at(section->file, value.text != NULL ? value.text : section->file->text + section->offset);
}

static void skip_indentation(Span *rest) {
    while (span_skip(rest, " ") || span_skip(rest, "\t") || span_skip(rest, "\r")) {
    }
}

static Span take_name(Span *rest) {
    Span name;
    if (span_starts_with(*rest, "\"") && take_value(rest, &name, NULL)) {
        return godot_unquoted(name);
    }
    size_t length = 0;
    while (length < rest->length && !is_blank(rest->text[length]) && rest->text[length] != '=' &&
           rest->text[length] != ']') {
        length++;
    }
    return span_take(rest, length);
}

static bool parse_entry(GodotFile *file, Span *rest, const char *expected, GError **error) {
    const Span name = take_name(rest);
    skip_indentation(rest);
    if (name.length == 0 || !span_skip(rest, "=")) {
        return FAIL(error, "expected %s", expected);
    }
    skip_indentation(rest);
    GodotEntry entry = {name, NO_SPAN};
    const bool ok = take_value(rest, &entry.value, error);
    g_array_append_val(file->entries, entry);
    return ok;
}

static GodotTag take_tag(Span *rest) {
    if (!span_skip(rest, "[")) {
        return GODOT_OTHER_TAG;
    }
    const Span name = take_name(rest);
    GodotTag tag = GODOT_RESOURCE_HEADER;
    while (tag < GODOT_OTHER_TAG && !span_is(name, tag_names[tag])) {
        tag++;
    }
    return tag;
}

static bool parse_section(GodotFile *file, Span *rest, GError **error) {
    GodotSection section = {.file = file, .offset = (uint32_t)(rest->text - file->text)};
    section.tag = take_tag(rest);
    if (file->sections->len == 0 && section.tag > GODOT_SCENE_HEADER) {
        return FAIL(error, "not a Godot file, which is binary or starts with [gd_resource or [gd_scene");
    }
    section.first_attribute = file->entries->len;
    for (godot_skip_space(rest); !span_skip(rest, "]"); godot_skip_space(rest)) {
        if (!parse_entry(file, rest, "key=value, or the ] of a section", error)) {
            return false;
        }
    }
    section.first_property = file->entries->len;
    for (godot_skip_space(rest); rest->length > 0 && rest->text[0] != '['; godot_skip_space(rest)) {
        if (!parse_entry(file, rest, "name = value, or a [section]", error)) {
            return false;
        }
    }
    section.entry_end = file->entries->len;
    section.id = godot_unquoted(godot_attribute(&section, "id"));
    g_array_append_val(file->sections, section);
    return true;
}

// The last of a name counts, as in Godot.
static Span find_entry(const GodotFile *file, uint32_t first, uint32_t end, const char *name) {
    for (uint32_t i = end; i-- > first;) {
        const GodotEntry *entry = &g_array_index(file->entries, GodotEntry, i);
        if (span_is(entry->name, name)) {
            return entry->value;
        }
    }
    return NO_SPAN;
}

Span godot_attribute(const GodotSection *section, const char *name) {
    return find_entry(section->file, section->first_attribute, section->first_property, name);
}

Span godot_property(const GodotSection *section, const char *name) {
    return find_entry(section->file, section->first_property, section->entry_end, name);
}

const GodotEntry *godot_property_at(const GodotSection *section, uint32_t index) {
    index += section->first_property;
    return index < section->entry_end ? &g_array_index(section->file->entries, GodotEntry, index) : NULL;
}

Span godot_description(const GodotSection *object, const char *name) {
    return godot_unquoted(
        godot_attribute(object->tag == GODOT_RESOURCE ? godot_section(object->file, 0) : object, name));
}

static guint hash_id(const void *section) {
    return (guint)span_hash(((const GodotSection *)section)->id, 0);
}

static gboolean is_same_id(const void *first, const void *second) {
    const GodotSection *a = first;
    const GodotSection *b = second;
    return a->tag == b->tag && span_equal(a->id, b->id);
}

// After an error, which is the cause alone, *at is its place.
static bool index_sections(GodotFile *file, const char **at, GError **error) {
    const Span format = godot_attribute(godot_section(file, 0), "format");
    if ((*at = format.text) != NULL && !span_is(format, "2") && !span_is(format, "3") && !span_is(format, "4")) {
        return FAIL(error, "Godot's format %.*s is unknown; 2, 3 and 4 can be read", SPAN_EXCERPT(format));
    }
    const GodotTag main_tag = godot_section(file, 0)->tag == GODOT_SCENE_HEADER ? GODOT_NODE : GODOT_RESOURCE;
    for (guint i = 0; i < file->sections->len; i++) {
        GodotSection *section = godot_section(file, i);
        *at = file->text + section->offset;
        if (section->tag != GODOT_EXT_RESOURCE && section->tag != GODOT_SUB_RESOURCE) {
            file->main = section->tag == main_tag && file->main == NULL ? section : file->main;
        } else if (section->id.length == 0) {
            return FAIL(error, "[%s] has no id", tag_names[section->tag]);
        } else if (!g_hash_table_add(file->declarations, section)) {
            return FAIL(error, "the id \"%.*s\" is used twice", SPAN_EXCERPT(section->id));
        }
    }
    return file->main != NULL || FAIL(error, "the file ends without a [%s] section", tag_names[main_tag]);
}

bool godot_mentions_navigation(Span text) {
    static const char *const words[] = {
        "NavigationMesh", "NavigationPolygon", "NavigationRegion", "NavigationLink", "destination_instance",
        "isobench_door",  "\"Network",         "/network.gd",      "/network_",      "/portal_edge.gd"};
    size_t i = 0;
    while (i < G_N_ELEMENTS(words) && memmem(text.text, text.length, words[i], strlen(words[i])) == NULL) {
        i++;
    }
    return i < G_N_ELEMENTS(words);
}

// Godot, too, goes by the first bytes.
static bool starts_as_binary(const char *path) {
    char start[4];
    return godot_is_binary((Span){start, read_start(path, start, sizeof start)});
}

static char *read_binary(const char *path, size_t *length, GError **error) {
    Span bytes = NO_SPAN;
    g_autofree char *owned = read_bytes(path, &bytes.length, error);
    char *text = (bytes.text = owned) != NULL ? godot_binary_to_text(bytes, length, error) : NULL;
    if (owned != NULL && text == NULL) {
        g_prefix_error(error, "%s: ", path);
    }
    return text;
}

char *godot_file_uid(const char *path) {
    if (starts_as_binary(path)) {
        size_t length = 0;
        g_autofree char *bytes = read_bytes(path, &length, NULL);
        return bytes != NULL ? godot_binary_uid((Span){bytes, length}) : NULL;
    }
    char start[GODOT_MAX_STRING];
    start[read_start(path, start, sizeof start - 1)] = '\0';
    const char *uid = strstr(start, "uid://");
    return uid != NULL && uid < strchrnul(start, ']') ? g_strndup(uid, strcspn(uid, "\"")) : NULL;
}

GodotFile *godot_file_read(const char *path, GError **error) {
    g_autoptr(GodotFile) file = g_new(GodotFile, 1);
    *file = (GodotFile){.path = g_strdup(path),
                        .sections = NEW_GARRAY(GodotSection),
                        .entries = NEW_GARRAY(GodotEntry),
                        .declarations = g_hash_table_new(hash_id, is_same_id)};
    Span rest = NO_SPAN;
    file->is_binary = starts_as_binary(path);
    if ((rest.text = file->text = (file->is_binary ? read_binary : read_text)(path, &rest.length, error)) == NULL) {
        return NULL;
    }
    file->is_vital = godot_mentions_navigation(rest);
    godot_skip_space(&rest);
    bool ok = parse_section(file, &rest, error);
    while (ok && rest.length > 0) {
        ok = parse_section(file, &rest, error);
    }
    if (ok && index_sections(file, &rest.text, error)) {
        return g_steal_pointer(&file);
    }
    g_autofree char *place = place_at(file, rest.text);
    g_prefix_error(error, "%s: ", place);
    return NULL;
}

void godot_file_free(GodotFile *file) {
    if (file != NULL) {
        g_free(file->path);
        g_free(file->text);
        g_array_unref(file->sections);
        g_array_unref(file->entries);
        g_hash_table_unref(file->declarations);
        g_free(file);
    }
}

GodotSection *godot_declaration(const GodotFile *file, Span reference) {
    Span arguments;
    Span id;
    const bool is_internal = godot_call(reference, "SubResource", &arguments);
    if (!(is_internal || godot_call(reference, "ExtResource", &arguments)) || !godot_next_item(&arguments, &id)) {
        return NULL;
    }
    const GodotSection wanted = {.tag = is_internal ? GODOT_SUB_RESOURCE : GODOT_EXT_RESOURCE,
                                 .id = godot_unquoted(id)};
    return g_hash_table_lookup(file->declarations, &wanted);
}

Span godot_script_name(const GodotFile *file, Span script) {
    const GodotSection *declaration = godot_declaration(file, script);
    Span path = declaration != NULL ? godot_description(declaration, "path") : NO_SPAN;
    const char *slash = path.length > 0 ? memrchr(path.text, '/', path.length) : NULL;
    if (slash != NULL) {
        span_take(&path, (size_t)(slash - path.text) + 1);
    }
    return path;
}
