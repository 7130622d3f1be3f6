#include "harness/system/keep.h"

#include <stdlib.h>

// Not g_intern_string, whose memory grows with the square of the number of strings.
const char *keep_copy(const char *text) {
    static GMutex mutex;
    static GStringChunk *texts;
    g_mutex_lock(&mutex);
    texts = texts != NULL ? texts : g_string_chunk_new(1 << 12);
    const char *kept = text != NULL ? g_string_chunk_insert_const(texts, text) : NULL;
    g_mutex_unlock(&mutex);
    return kept;
}

const char *keep_text(char *text) {
    const char *kept = keep_copy(text);
    g_free(text);
    return kept;
}

const char *keep_string(GString *string) {
    return keep_text(g_string_free(string, FALSE));
}

const char *textf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep_text(text);
}

const char *text_start(const char *text, size_t length) {
    return keep_text(g_strndup(text, length));
}

const char *folder_of(const char *path) {
    return keep_text(g_path_get_dirname(path));
}

const char *name_of(const char *path) {
    return keep_text(g_path_get_basename(path));
}

const char *path_from(const char *path, const char *folder) {
    return keep_text(g_canonicalize_filename(path, folder));
}

const char *real_path(const char *path) {
    return keep_text(realpath(path, NULL));
}

const char *file_text(const char *path) {
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return keep_text(text);
}

GRegex *regex(const char *pattern) {
    static GData *compiled;
    if (g_datalist_get_data(&compiled, pattern) == NULL) {
        g_datalist_set_data(&compiled, pattern, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
    }
    return g_datalist_get_data(&compiled, pattern);
}

bool matches(const char *pattern, const char *text) {
    return g_regex_match(regex(pattern), text, 0, NULL);
}

bool list_has(const GPtrArray *list, const char *text) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)list, text, g_str_equal, NULL);
}

bool list_add_new(GPtrArray *list, const char *text) {
    const bool is_new = !list_has(list, text);
    if (is_new) {
        list_add(list, text);
    }
    return is_new;
}

// A leak checker finds them in use, and so still names what is lost by mistake.
void *keep(void *allocated) {
    static GPtrArray *all;
    all = all != NULL ? all : g_ptr_array_new();
    g_ptr_array_add(all, allocated);
    return allocated;
}

GPtrArray *kept_list(void) {
    return keep(g_ptr_array_new());
}

GHashTable *kept_table(void) {
    return keep(g_hash_table_new(g_str_hash, g_str_equal));
}

Words words_of(GPtrArray *list) {
    g_ptr_array_add(list, NULL);
    return (Words)list->pdata;
}

const char *join_words(const char *separator, Words list) {
    return keep_text(g_strjoinv(separator, (char **)list));
}

void words_add(Words *list, Words more) {
    const size_t before = words_count(*list), count = before + words_count(more);
    const char **longer = keep(g_new0(const char *, count + 1));
    for (size_t i = 0; i < count; i++) {
        longer[i] = i < before ? (*list)[i] : more[i - before];
    }
    *list = longer;
}
