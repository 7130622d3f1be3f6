// Files are made in a staging folder and then moved, since gnuplot writes in place and may stop halfway.
#include "datasets/common/output.h"
#include "harness/report/document.h"

#include <errno.h>
#include <glib/gstdio.h>

// Lists the files of the last report.
#define INDEX_FILE "index.txt"

static bool stage(const char *staging, const Part *part, const char *extension, GBytes *taken, GError **error) {
    g_autoptr(GBytes) content = taken;
    return write_file(words("%s/%s.%s", staging, part->file, extension), g_bytes_get_data(content, NULL),
                      g_bytes_get_size(content), error);
}

// One process draws all plots: starting it takes longer than drawing one. Returns what went wrong, or "".
static const char *run_gnuplot(const char *staging, GStrvBuilder *command) {
    g_auto(GStrv) arguments = g_strv_builder_end(command);
    g_autoptr(GError) error = NULL;
    g_autofree char *messages = NULL;
    if (arguments[2] != NULL &&
        !g_spawn_sync(staging, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &messages, NULL, &error)) {
        return words("install gnuplot, then run `isobench report` (%s)", error->message);
    }
    const char *last_line = messages != NULL ? strrchr(g_strchomp(messages), '\n') : "\n";
    return words("%s", last_line != NULL ? last_line + 1 : messages);
}

// gnuplot does not check that it wrote a file to its end, nor that an SVG is free of the bytes that XML forbids.
static GBytes *read_drawing(const char *staging, const Part *part, const char *extension, const char *ending) {
    g_autofree char *content = NULL;
    size_t length = 0, tail = 16;
    bool whole = g_file_get_contents(words("%s/%s.%s", staging, part->file, extension), &content, &length, NULL) &&
                 length >= tail && strstr(content + length - tail, ending) != NULL;
    for (size_t i = 0; whole && g_str_equal(extension, "svg") && i < length; i++) {
        whole = !g_ascii_iscntrl(content[i]) || g_ascii_isspace(content[i]);
    }
    return whole ? g_bytes_new_take(g_steal_pointer(&content), length) : NULL;
}

// Lists the files to keep in `index`.
static bool stage_all(const char *staging, Document *document, bool trimmed, GString *index, GError **error) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "gnuplot", "--default-settings", NULL);
    FOR_EACH (Part, part, document->parts) {
        if (part->kind == PART_PICTURE && !stage(staging, part, "png", g_bytes_ref(part->image), error)) {
            return false;
        }
        if (part->plot != NULL) {
            g_strv_builder_add(command, words("%s.gp", part->file));
            if (!stage(staging, part, "dat", g_string_free_to_bytes(gnuplot_data(part->plot)), error) ||
                !stage(staging, part, "gp", g_string_free_to_bytes(gnuplot_script(part->plot, part->file)), error)) {
                return false;
            }
        }
    }
    const char *cause = run_gnuplot(staging, command), *first_missing = NULL;
    unsigned missing = 0;
    for (guint i = 0; i < document->parts->len; i++) {
        Part *part = document->parts->pdata[i];
        if (part->plot != NULL) {
            part->image = read_drawing(staging, part, "svg", "</svg>");
            g_autoptr(GBytes) pdf = read_drawing(staging, part, "pdf", "%%EOF");
            first_missing = (part->image == NULL || pdf == NULL) && missing++ == 0 ? part->file : first_missing;
            g_string_append(index, trimmed ? "" : words("%s.dat\n%s.gp\n", part->file, part->file));
            g_string_append(index, trimmed || pdf == NULL ? "" : words("%s.pdf\n", part->file));
        }
        if (part->image != NULL && !(trimmed && part->in_appendix)) {
            g_string_append_printf(index, "%s.%s\n", part->file, part->plot != NULL ? "svg" : "png");
        }
    }
    if (missing > 0) {
        warn_user("gnuplot did not draw %u of the plots, first %s: %s", missing, first_missing,
                  *cause != '\0' ? cause : "its files are missing or malformed");
    }
    return true;
}

// The names in an index, after its first line.
static GStrv listed_files(const char *index) {
    const char *names = index != NULL && g_str_has_prefix(index, "# isobench ") ? strchr(index, '\n') : NULL;
    const bool ours = names != NULL && names[strspn(names, G_CSET_a_2_z G_CSET_DIGITS "-.\n")] == '\0';
    return g_strsplit(ours ? g_strstrip((char *)words("%s", names)) : "", "\n", -1);
}

static bool move_into(const char *staging, const char *plots, const GString *index, GError **error) {
    g_autofree char *earlier_index = NULL;
    g_file_get_contents(words("%s/" INDEX_FILE, plots), &earlier_index, NULL, NULL);
    g_auto(GStrv) earlier = listed_files(earlier_index), names = listed_files(index->str);
    for (char **name = earlier; *name != NULL; name++) {
        g_unlink(words("%s/%s", plots, *name));
    }
    // The index comes first, so that it knows of every file even if we are stopped.
    bool moved = write_file(words("%s/" INDEX_FILE, plots), index->str, index->len, error);
    for (char **name = names; moved && *name != NULL; name++) {
        moved = g_rename(words("%s/%s", staging, *name), words("%s/%s", plots, *name)) == 0 ||
                FAIL(error, "%s/%s: %s", plots, *name, g_strerror(errno));
    }
    return moved;
}

bool plot_folder_write(Document *document, const char *folder, bool trimmed, GError **error) {
    const char *plots = keep(g_build_filename(folder, "plots", NULL)), *staging = words("%s/.isobench-staging", plots);
    g_autoptr(GString) index = g_string_new("# isobench removes these files when it writes the next report.\n");
    remove_folder(staging);
    const bool written = make_folder(plots, error) && make_folder(staging, error) &&
                         stage_all(staging, document, trimmed, index, error) && move_into(staging, plots, index, error);
    remove_folder(staging);
    return written;
}
