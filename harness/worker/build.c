#include "harness/worker/build.h"

#include "datasets/common/output.h"
#include "harness/system/build_info.h"
#include "harness/system/heap.h"
#include "harness/system/process.h"
#include "harness/system/words.h"
#include "harness/worker/sanitizer.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

// Plugins, by what was asked for and by what was made.
static GData *by_request, *by_library;

// LD_PRELOAD has no way to quote.
static void add_preloaded(GString *list, const char *path) {
    g_string_append(list, list->len > 0 ? ":" : "");
    if (strpbrk(path, " :") == NULL) {
        g_string_append(list, path);
        return;
    }
    g_string_append_printf(list, "/proc/%d/fd/%d%s", (int)getpid(), open(folder_of(path), O_PATH | O_CLOEXEC),
                           strrchr(path, '/'));
}

// What the loader would bring into the plug-in's worker, and what it would miss.
static const char *trace_loading(const Plugin *plugin, const char *preloaded) {
    const char *worker = plugin->is_program ? plugin->library : own_file("worker");
    const char *script = "LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 LD_PRELOAD=$1 exec \"$0\" 2>&1";
    const char *trace = "";
    process_run(WORDS("sh", "-c", script, worker, preloaded), NULL, &trace, NULL);
    return trace;
}

// What a file puts into memory, without its build's id and the place of its copy. Without sections, all of it.
static void add_code(GChecksum *checksum, const char *path, const char *home) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const size_t size = file != NULL ? g_mapped_file_get_length(file) : 0;
    const char *bytes = size > 0 ? g_mapped_file_get_contents(file) : "";
    const ElfW(Ehdr) *header = (const void *)bytes;
    if (size < sizeof *header || header->e_shnum == 0 || header->e_shoff > size ||
        header->e_shnum > (size - header->e_shoff) / sizeof(ElfW(Shdr))) {
        g_checksum_update(checksum, (const guchar *)bytes, (gssize)size);
        return;
    }
    for (size_t i = 0; i < header->e_shnum; i++) {
        ElfW(Shdr) section;
        memcpy(&section, bytes + header->e_shoff + i * sizeof section, sizeof section);
        if ((section.sh_flags & SHF_ALLOC) == 0 || section.sh_type == SHT_NOTE || section.sh_offset > size) {
            continue;
        }
        g_checksum_update(checksum, (const guchar *)&section.sh_size, sizeof section.sh_size);
        const char *at = bytes + section.sh_offset;
        const char *end = section.sh_type == SHT_NOBITS ? at : at + MIN(section.sh_size, size - section.sh_offset);
        while (at < end) {
            const char *place = home != NULL ? memmem(at, (size_t)(end - at), home, strlen(home)) : NULL;
            g_checksum_update(checksum, (const guchar *)at, (place != NULL ? place : end) - at);
            at = place != NULL ? place + strlen(home) : end;
        }
    }
}

// A project such as zlib is also installed, and the loader takes that one unless it is told of the revision's.
static bool hides_none(const Site *site, const char *installed, GError **error) {
    const char *name = name_of(installed), *own = "";
    if (site->copy != NULL && !matches("^lib(c|m|stdc\\+\\+|gcc_s|gomp)\\.", name)) {
        process_run(WORDS("find", site->copy, "-name", name, "-printf", "%P", "-quit"), NULL, &own, NULL);
    }
    return *own == '\0' ||
           FAIL(error, "it loads %s, and not the revision's %s; link it with -Wl,-rpath and that folder", installed,
                own);
}

static bool take_library(const Site *site, const char *path, GChecksum *checksum, GError **error) {
    const char *real = real_path(path), *root = JOIN(site->root, "/");
    struct stat status;
    if (real == NULL || stat(real, &status) != 0 || matches("^(/usr)?/lib", real)) {
        return real == NULL || hides_none(site, path, error);
    }
    add_code(checksum, real, site->home);
    // The library itself is a copy, beside the home.
    const char *scratch = site->home != NULL ? folder_of(site->home) : NULL;
    return scratch == NULL || g_str_has_prefix(real, scratch) ||
           (!g_str_has_prefix(real, root) && status.st_ctime <= site->started) ||
           FAIL(error, "it loads %s, which both sides would share; each must have its own in its copy", real);
}

// A program's libraries come before the C library, and may replace its allocator. So a plug-in and its own go first.
// This fills in `preloaded`, `sanitized` and `checksum`. None of the plug-in's code runs.
static bool list_libraries(Plugin *plugin, GError **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    add_preloaded(list, plugin->is_program ? "" : plugin->library);
    const char *trace = trace_loading(plugin, list->str);
    plugin->sanitized |= !BUILT_WITH_SANITIZER && matches("\\blib(a|ub)san\\.so", trace);
    // clang leaves its sanitizers' runtime to the program.
    if (matches("symbol: __(a|ub)san_", trace) && clang_runtime("asan", ".so") != NULL) {
        plugin->sanitized = true;
        add_preloaded(list, clang_runtime("asan", ".so"));
        trace = trace_loading(plugin, list->str);
    }
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    add_code(checksum, plugin->library, plugin->site->home);
    // In the program `worker`, its own end with the C library.
    const char *rest = plugin->is_program ? trace : strstr(trace, "\tlibc.so.");
    g_auto(GStrv) lines = g_strsplit(rest != NULL ? rest + strcspn(rest, "\n") : "", "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        const char *arrow = strstr(*line, " => "), *address = g_strrstr(*line, " (0x");
        if (arrow != NULL && address == NULL) {
            return FAIL(error, "it needs %.*s, which is not found", (int)(arrow - *line) - 1, *line + 1);
        }
        if (**line == '\t' && address != NULL && strstr(*line, "/ld-linux") == NULL) {
            const char *start = arrow != NULL ? arrow + strlen(" => ") : *line + 1;
            const char *path = text_start(start, (size_t)(address - start));
            if (!take_library(plugin->site, path, checksum, error)) {
                return false;
            }
            add_preloaded(list, path);
        }
    }
    const char *undefined = list_undefined(trace);
    plugin->preloaded = plugin->is_program ? NULL : keep_copy(list->str);
    plugin->checksum = keep_copy(g_checksum_get_string(checksum));
    return undefined == NULL || FAIL(error, "nothing defines %s; link it with the source or the library", undefined);
}

// A later build must not replace it during the run.
static bool copy_library(Plugin *plugin, const char *file, const char *folder, GError **error) {
    const char *real = real_path(file);
    if (plugin->site->home != NULL && !g_str_has_prefix(real, plugin->site->home)) {
        return FAIL(error, "%s is outside the copy of the repository, so it is not of that revision", real);
    }
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_get_contents(file, &bytes, &length, error)) {
        return false;
    }
    // It may find other libraries by their places around it.
    if (memmem(bytes, length, "$ORIGIN", 7) != NULL || memmem(bytes, length, "${ORIGIN}", 9) != NULL) {
        plugin->library = mirror_surroundings(file, folder);
    }
    return write_file(plugin->library, bytes, length, error);
}

static bool make_plugin(Plugin *plugin, const char *path, const Guests *guests, GError **error) {
    const char *file = path_from(path, plugin->site->folder), *name = name_of(path);
    plugin->source = site_translate_back(plugin->site, file);
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR)) {
        return FAIL(error, "no such file%s", guests->build != NULL ? " after --build" : "");
    }
    const char *folder = process_scratch_folder(error);
    if (folder == NULL) {
        return false;
    }
    const bool compiled = is_source_file(path);
    plugin->is_program = compiled && !guests->as_library;
    plugin->library = JOIN(folder, "/", name, plugin->is_program ? ".worker" : compiled ? ".so" : "");
    if (compiled ? !compile(plugin, path, guests, error) : !copy_library(plugin, file, folder, error)) {
        return false;
    }
    plugin->recipe = compiled ? plugin->recipe : guests->build;
    plugin->compiler = compiled || guests->build != NULL ? site_note(plugin->site, "compiler") : NULL;
    // Such a library is loaded by a process that brings what it lacks.
    return (compiled && guests->as_library) || list_libraries(plugin, error);
}

static const Plugin *find_or_make(const char *word, const Guests *guests, GError **error) {
    const Site *site = site_open(word, guests, error);
    const char *path = site != NULL ? site_translate(site, guests, plugin_file(word)) : NULL;
    bool borrowed = false;
    if (site == NULL || (is_source_file(path) && !site_borrow(site, word, path, &borrowed, error))) {
        return NULL;
    }
    const char *given =
        quote_words(WORDS(path, borrowed && strchr(word, ',') != NULL ? word : "", guests->cflags, guests->compiler));
    const char *request = textf("%p %d%d %s\n%s", (const void *)site, guests->sanitize, guests->as_library, given,
                                quote_words(guests->extra_flags));
    Plugin *plugin = g_datalist_get_data(&by_request, request);
    if (plugin == NULL) {
        plugin = g_memdup2(&(Plugin){.site = site}, sizeof *plugin);
        g_datalist_set_data(&by_request, request, plugin);
        if (make_plugin(plugin, path, guests, &plugin->failure)) {
            g_datalist_set_data(&by_library, plugin->library, plugin);
        }
    }
    return plugin->failure == NULL || FAIL(error, "%s", plugin->failure->message) ? plugin : NULL;
}

const Plugin *plugin_build(const Guests *guests, size_t place, GError **error) {
    const char *word = guests->plugins[place], *compiler = guests_own(guests->own_compilers, place);
    Guests own = *guests;
    own.compiler = *compiler != '\0' ? compiler : guests->compiler;
    own.cflags = JOIN(guests->cflags != NULL ? guests->cflags : "", "\n", guests_own(guests->own_cflags, place));
    const Plugin *plugin = find_or_make(word, &own, error);
    const char *path = plugin_file(word), *at = memchr(word, '@', (size_t)(path - word));
    g_prefix_error(error, "%s%s%.*s: ", path, at != NULL ? " of " : "", at != NULL ? (int)(at - word) : 0, word);
    return plugin;
}

const Plugin *plugin_at(const char *library) {
    return library != NULL ? g_datalist_get_data(&by_library, library) : NULL;
}

bool plugin_add_twin(const Plugin *plugin, const Guests *guests, GError **error) {
    g_assert(plugin != NULL);
    Guests shared = *guests;
    shared.as_library = true;
    size_t place = 0;
    while (guests->plugins[place + 1] != NULL && plugin_build(guests, place, NULL) != plugin) {
        place++;
    }
    const Plugin *twin = plugin_build(&shared, place, error);
    ((Plugin *)plugin)->twin = twin != NULL ? twin->library : NULL;
    return twin != NULL;
}
