#include "datasets/godot/folder.h"

#include "datasets/common/number.h"
#include "datasets/common/source.h"
#include "datasets/common/span.h"

enum {
    MODEL_HEAD_BYTES = 1 << 20 // a glTF file names its nodes first
};

static const char resource_prefix[] = "res://";

bool godot_is_path(const char *path) {
    return has_extension(path, ".tres") || has_extension(path, ".tscn") || has_extension(path, ".res") ||
           has_extension(path, ".scn");
}

static char *regular_file(const char *folder, const char *relative) {
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

bool godot_sees_folder(const char *path) {
    g_autofree char *marker = regular_file(path, ".gdignore");
    return marker == NULL;
}

// The regular file at `relative` under the absolute path `folder`, or under the nearest folder above it.
static char *find_upwards(const char *folder, const char *relative) {
    for (size_t length = strlen(folder) + 1; length-- > 0;) {
        if (folder[length] == '/' || folder[length] == '\0') {
            g_autofree char *path = g_strdup_printf("%.*s/%s", (int)length, folder, relative);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
                return g_steal_pointer(&path);
            }
        }
    }
    return NULL;
}

static char *find_settings(const char *place) {
    g_autofree char *absolute = absolute_path(place);
    return find_upwards(absolute, "project.godot");
}

char *godot_root(const char *place) {
    g_autofree char *settings = find_settings(place);
    return settings != NULL ? g_path_get_dirname(settings) : NULL;
}

char *godot_resource_path(const char *folder) {
    g_autofree char *absolute = absolute_path(folder);
    g_autofree char *root = godot_root(absolute);
    const char *below = root != NULL ? absolute + strlen(root) : strrchr(absolute, '/');
    g_autofree char *valid = g_utf8_make_valid(below + (*below == '/'), -1);
    return g_strconcat(resource_prefix, valid, NULL);
}

static char *folder_of(const char *file) {
    g_autofree char *absolute = absolute_path(file);
    return g_path_get_dirname(absolute);
}

char *godot_locate(const char *from, const char *path) {
    const bool is_relative = !g_str_has_prefix(path, resource_prefix);
    g_autofree char *base = is_relative ? folder_of(from) : godot_root(from);
    return base != NULL ? regular_file(base, is_relative ? path : path + strlen(resource_prefix)) : NULL;
}

char *godot_locate_nearby(const char *from, const char *path) {
    g_autofree char *folder = folder_of(from);
    const char *end = g_str_has_prefix(path, resource_prefix) ? path + strlen(resource_prefix) : path;
    for (const char *slash; (slash = strchr(end, '/')) != NULL; end = slash + 1) {
        char *found = find_upwards(folder, end);
        if (found != NULL) {
            return found;
        }
    }
    return regular_file(folder, end);
}

void godot_visit_files(const char *folder, void (*visit)(const char *path, void *user), void *user) {
    // Links can lead in circles.
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(queue, g_strdup(folder));
    for (guint i = 0; i < queue->len; i++) {
        const char *path = g_ptr_array_index(queue, i);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            visit(path, user);
        } else if (godot_sees_folder(path) && g_hash_table_add(seen, absolute_path(path))) {
            GPtrArray *entries = list_folder(path, NULL);
            if (entries != NULL) {
                g_ptr_array_extend_and_steal(queue, entries);
            }
        }
    }
}

double godot_navigation_setting(const char *place, const char *key, double fallback) {
    g_autofree char *path = find_settings(place);
    size_t length = 0;
    g_autofree char *text = path != NULL ? read_bytes(path, &length, NULL) : NULL;
    bool is_in_section = false;
    for (Span rest = {text, text != NULL ? length : 0}; rest.length > 0;) {
        Span line = take_line(&rest);
        if (line.length > 0 && line.text[0] == '[') {
            is_in_section = span_is(line, "[navigation]");
        } else if (is_in_section && span_is(without_final_blanks(take_until(&line, '=')), key)) {
            const Span value = take_word(&line);
            double number = span_is(value, "true");
            return span_is(value, "true") || span_is(value, "false") ||
                           (parse_double(value.text, value.length, &number) && number >= 0 && number <= G_MAXFLOAT)
                       ? number
                       : fallback;
        }
    }
    return fallback;
}

static bool head_has(const char *path, const char *word) {
    g_autofree char *head = g_malloc(MODEL_HEAD_BYTES);
    return memmem(head, read_start(path, head, MODEL_HEAD_BYTES), word, strlen(word)) != NULL;
}

bool godot_imports_navigation(const char *path) {
    g_autofree char *settings = g_strconcat(path, ".import", NULL);
    return head_has(path, "-navmesh") || head_has(path, "_navmesh") || head_has(settings, "\"generate/navmesh\": 1") ||
           head_has(settings, "\"generate/navmesh\": 2");
}
