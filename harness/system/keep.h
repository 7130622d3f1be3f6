// What lasts until the program ends, and so needs no owner: the strings that the harness makes, and small things such
// as settings, plans and the parts of a report. Inputs, answers and results can be large, and are freed.
#ifndef HARNESS_SYSTEM_KEEP_H
#define HARNESS_SYSTEM_KEEP_H

#include <glib.h>
#include <stdbool.h>

// Says that this is never freed.
void *keep(void *allocated);
#define KEPT(Type, ...) ((Type *)keep(g_memdup2(&(Type){__VA_ARGS__}, sizeof(Type))))
#define KEPT_ARRAY(Type) ((GArray *)keep(g_array_new(FALSE, TRUE, sizeof(Type))))
GPtrArray *kept_list(void);
GHashTable *kept_table(void); // by strings

// Equal strings are kept once, so making one again and again takes no more memory. NULL stays NULL. The second and the
// third free their argument.
const char *keep_copy(const char *text);
const char *keep_text(char *text);
const char *keep_string(GString *string);
const char *textf(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *text_start(const char *text, size_t length);
// Both stop at a NULL.
#define JOIN(...) keep_text(g_strconcat(__VA_ARGS__, NULL))
#define PATH(...) keep_text(g_build_filename(__VA_ARGS__, NULL))
const char *folder_of(const char *path);
const char *name_of(const char *path);
// The absolute path, from a folder or with NULL from the current one.
const char *path_from(const char *path, const char *folder);
// Without links. This and the next are NULL if there is no such file.
const char *real_path(const char *path);
const char *file_text(const char *path);

// A regular expression over bytes.
GRegex *regex(const char *pattern);
bool matches(const char *pattern, const char *text);
// Whether a list of strings has this one. The second adds it if not, and returns whether it did.
bool list_has(const GPtrArray *list, const char *text);
bool list_add_new(GPtrArray *list, const char *text);
// GLib's own, for items that are const.
#define list_add(list, item) g_ptr_array_add(list, (void *)(item))
#define set_add(set, item) g_hash_table_add(set, (void *)(item))

// Strings, and then NULL.
typedef const char *const *Words;
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
// A list that is NULL has none.
static inline size_t words_count(Words list) {
    return list != NULL ? g_strv_length((char **)list) : 0;
}
// Ends a list of strings, which then takes no more.
Words words_of(GPtrArray *list);
const char *join_words(const char *separator, Words list);
// Replaces the list by a longer one.
void words_add(Words *list, Words more);
#define ADD_WORDS(list, ...) words_add(list, WORDS(__VA_ARGS__))

// Both declare `item`, a pointer to each item in turn: of a GPtrArray, which may be NULL but holds no NULL, and of a
// GArray. The array does not change meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define FOR_EACH(Type, item, list)                                          \
    for (Type *item = NULL, **item##_at = (Type **)list_bound(list, false); \
         item##_at != (Type **)list_bound(list, true) && (item = *item##_at++);)
#define FOR_VALUES(Type, item, array)                \
    for (Type *item = (Type *)(void *)(array)->data; \
         (array)->len > 0 && item <= &g_array_index(array, Type, (array)->len - 1); item++)
// NOLINTEND(bugprone-macro-parentheses)

static inline void **list_bound(const GPtrArray *list, bool is_end) {
    return list != NULL && list->len > 0 ? list->pdata + (is_end ? list->len : 0) : NULL;
}

#endif
