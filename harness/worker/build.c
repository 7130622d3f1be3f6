#include "harness/worker/build.h"

#include "datasets/common/output.h"
#include "harness/system/process.h"
#include "harness/system/words.h"
#include "harness/worker/libraries.h"

static GHashTable *plugins; // by request

// A later build must not replace it during the run.
static bool copy_library(Plugin *plugin, const char *file, const char *folder, GError **error) {
    g_autofree char *real = realpath(file, NULL), *bytes = NULL;
    if (plugin->site->home != NULL && !g_str_has_prefix(real, plugin->site->home)) {
        return FAIL(error, "%s is outside the copy of the repository, so it is not of that revision", real);
    }
    gsize length = 0;
    if (!g_file_get_contents(file, &bytes, &length, error)) {
        return false;
    }
    // It may find other libraries by their places around it.
    if (memmem(bytes, length, "$ORIGIN", 7) != NULL || memmem(bytes, length, "${ORIGIN}", 9) != NULL) {
        g_free(plugin->library);
        plugin->library = mirror_surroundings(file, folder);
    }
    return write_file(plugin->library, bytes, length, error);
}

static bool make_plugin(Plugin *plugin, const char *word, const char *path, const Guests *guests, GError **error) {
    g_autofree char *file = g_canonicalize_filename(path, plugin->site->folder), *name = g_path_get_basename(path);
    plugin->source = site_translate_back(plugin->site, file);
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR)) {
        return FAIL(error, "no such file%s", guests->build != NULL ? " after --build" : "");
    }
    g_autofree char *folder = process_scratch_folder(error);
    if (folder == NULL) {
        return false;
    }
    const bool compiled = is_source_file(path);
    plugin->is_program = compiled && !guests->as_library;
    plugin->library = g_strconcat(folder, "/", name, plugin->is_program ? ".worker" : compiled ? ".so" : "", NULL);
    if (compiled ? !compile(plugin, word, path, guests, error) : !copy_library(plugin, file, folder, error)) {
        return false;
    }
    plugin->recipe = compiled ? plugin->recipe : g_strdup(guests->build);
    plugin->compiler = compiled || guests->build != NULL ? site_note(plugin->site, "compiler") : NULL;
    // Such a library is loaded by a process that brings what it lacks.
    return (compiled && guests->as_library) || list_libraries(plugin, error);
}

static const Plugin *find_or_make(const char *word, const Guests *guests, GError **error) {
    const Site *site = site_open(word, guests, error);
    g_autofree char *path = site != NULL ? site_translate(site, guests, plugin_file(word)) : NULL;
    bool borrowed = false;
    if (site == NULL || (is_source_file(path) && !site_borrow(site, word, path, &borrowed, error))) {
        return NULL;
    }
    const char *const parts[] = {path,
                                 borrowed && strchr(word, ',') != NULL ? word : "",
                                 guests_own(guests, guests->own_cflags, word),
                                 guests_own(guests, guests->own_compilers, word),
                                 guests->cflags != NULL ? guests->cflags : "",
                                 guests->compiler,
                                 NULL};
    g_autofree char *given = quote_words(parts);
    g_autofree char *extra = quote_words(guests->extra_flags != NULL ? guests->extra_flags : (const char *[]){NULL});
    g_autofree char *request =
        g_strdup_printf("%p %d%d %s\n%s", (const void *)site, guests->sanitize, guests->as_library, given, extra);
    plugins = plugins != NULL ? plugins : g_hash_table_new(g_str_hash, g_str_equal);
    Plugin *plugin = g_hash_table_lookup(plugins, request);
    if (plugin == NULL) {
        plugin = g_memdup2(&(Plugin){.site = site}, sizeof *plugin);
        g_hash_table_insert(plugins, g_steal_pointer(&request), plugin);
        make_plugin(plugin, word, path, guests, &plugin->failure);
    }
    return plugin->failure == NULL || FAIL(error, "%s", plugin->failure->message) ? plugin : NULL;
}

const Plugin *plugin_build(const char *word, const Guests *guests, GError **error) {
    const Plugin *plugin = find_or_make(word, guests, error);
    const char *path = plugin_file(word), *at = memchr(word, '@', (size_t)(path - word));
    g_prefix_error(error, "%s%s%.*s: ", path, at != NULL ? " of " : "", at != NULL ? (int)(at - word) : 0, word);
    return plugin;
}

static gboolean has_library(void *request, void *plugin, void *library) {
    (void)request;
    return g_strcmp0(((const Plugin *)plugin)->library, library) == 0;
}

const Plugin *plugin_at(const char *library) {
    return library != NULL && plugins != NULL ? g_hash_table_find(plugins, has_library, (char *)library) : NULL;
}

bool plugin_add_twin(const Plugin *plugin, const Guests *guests, GError **error) {
    g_assert(plugin != NULL);
    Guests shared = *guests;
    shared.as_library = true;
    char **word = guests->plugins;
    while (word[1] != NULL && plugin_build(*word, guests, NULL) != plugin) {
        word++;
    }
    const Plugin *twin = plugin_build(*word, &shared, error);
    ((Plugin *)plugin)->twin = twin != NULL ? twin->library : NULL;
    return twin != NULL;
}
