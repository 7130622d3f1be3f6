// Plots and pictures as files. gnuplot draws the plots.
#include "datasets/common/output.h"
#include "harness/report/document.h"
#include "harness/system/assets.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

enum {
    // In pixels.
    WIDTH = 640,
    HEIGHT = 400,
    LINE_HEIGHT = 16,
    FRAME_HEIGHT = 112, // of the titles and the lower axis
    // In characters.
    LONGEST_TITLE = 72,
    LONGEST_Y_LABEL = 46,
    LONGEST_NAME = 32,
    LONGEST_FILE_NAME = 64,
};

// gnuplot's point types. One less is the hollow form.
enum {
    SQUARE = 5,
    DISC = 7,
    TRIANGLE = 9,
    WEDGE = 11,
    DIAMOND = 13,
};

// Okabe and Ito's colours, without the yellow that is lost on white; then wine, olive and indigo from Paul Tol's muted
// scheme. Two that share a marker are far apart in lightness or along the blue-yellow axis.
static const Look looks[] = {
    {COLOUR_BLUE, DISC, false},      {COLOUR_VERMILION, SQUARE, false}, {COLOUR_GREEN, TRIANGLE, false},
    {COLOUR_ORANGE, DIAMOND, false}, {COLOUR_PURPLE, WEDGE, false},     {COLOUR_SKY, SQUARE, false},
    {COLOUR_BLACK, TRIANGLE, false}, {0x882255, DIAMOND, false},        {0x999933, DISC, false},
    {0x332288, WEDGE, false},        {COLOUR_GREY, SQUARE, false},
};

// Colours that come round again get other markers.
Look nth_look(unsigned index) {
    const unsigned count = G_N_ELEMENTS(looks);
    return (Look){looks[index % count].colour, looks[(index + index / count) % count].marker, false};
}

Look variant_look(GHashTable *palette, const char *name) {
    const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(palette, shown(name)));
    return number > 0 ? nth_look(number - 1) : (Look){COLOUR_GREY, DISC, false};
}

Look other_look(unsigned index) {
    return (Look){nth_look(index).colour, nth_look(index).marker - 1, true};
}

Plot *document_add_plot(Document *document, const char *file, Text note, Plot plot) {
    Part *part = document_add(document, PART_PLOT, TEXT("{}: {}", plot.title, plot.subtitle), note);
    part->file = file;
    return part->plot = KEPT(Plot, plot.kind, shown(plot.title), shown(plot.subtitle), plot.values, plot.places,
                             plot.has_key || plot.kind != PLOT_ROWS, kept_list(), kept_list());
}

Series *plot_series(Plot *plot, const char *name, Look look) {
    name = shown(name);
    FOR_EACH (Series, known, plot->series) {
        if (g_str_equal(known->name, name)) {
            return (Series *)known;
        }
    }
    Series *series = KEPT(Series, name, look, kept_list(), NULL);
    list_add(plot->series, series);
    return series;
}

double plot_add_row(Plot *plot, const char *label, const char *remark) {
    list_add(plot->rows, KEPT(PlotRow, shown(label), remark));
    return plot->rows->len;
}

// gnuplot would stop at a range that it cannot divide, and with it all later plots.
static bool can_show(const Axis *axis, double value) {
    return value == 0 || (fabs(value) > 1e-24 && fabs(value) < 1e24 && (value > 0 || axis->spacing == SPACING_LINEAR));
}

void plot_add_mark(const Plot *plot, Series *series, double place, Estimate estimate) {
    if (can_show(&plot->places, place) && can_show(&plot->values, estimate.value)) {
        list_add(series->marks, KEPT(Mark, place, estimate));
    }
}

static guint height_of(const Plot *plot) {
    return MAX(HEIGHT, FRAME_HEIGHT + LINE_HEIGHT * MAX(plot->rows->len, plot->has_key ? plot->series->len : 0));
}

bool plot_is_tall(const Plot *plot) {
    return height_of(plot) > HEIGHT;
}

// The only way for outside text into a file. gnuplot looks for backquotes and macros before it reads octal escapes, so
// as escapes they stay text. Version 5 would take a following digit for part of the escape, and version 6 would not, so
// that digit is escaped too.
static const char *quoted(const char *text, long longest) {
    GString *out = g_string_new("\"");
    bool escaped = false;
    for (const char *c = shorten(text, longest); *c != '\0'; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        escaped = (character < 128 && strchr("\"'\\`@#", *c) != NULL) || (escaped && g_ascii_isdigit(*c));
        if (escaped) {
            g_string_append_printf(out, "\\%03o", character);
        } else {
            g_string_append_unichar(out, g_unichar_isprint(character) ? character : 0xfffd);
        }
        if (g_str_has_prefix(c, "&#")) {
            // The SVG terminal would pass "&#x" on as an entity. A word joiner has no width.
            g_string_append_unichar(out, 0x2060);
        }
    }
    return keep_string(g_string_append_c(out, '"'));
}

static int by_place(const void *first, const void *second) {
    const Mark *a = *(Mark *const *)first, *b = *(Mark *const *)second;
    return (a->place > b->place) - (a->place < b->place);
}

static const char *heading_of(const Axis *axis) {
    return quoted(textf("%s%s", axis->label, axis->unit == UNIT_NANOSECONDS ? " in ns" : ""), G_MAXSHORT);
}

// A block of numbers for each series that has marks, and then one of the rows' labels.
static const char *gnuplot_data(const Plot *plot) {
    GString *data = g_string_new(NULL);
    g_string_printf(data, "# %s, %s, and the two ends of its 95%% interval\n",
                    plot->kind == PLOT_ROWS ? "row" : heading_of(&plot->places), heading_of(&plot->values));
    FOR_EACH (Series, series, plot->series) {
        if (series->marks->len > 0) {
            g_ptr_array_sort(series->marks, by_place);
            g_string_append_printf(data, "# %s\n", quoted(series->name, G_MAXSHORT));
            FOR_EACH (Mark, mark, series->marks) {
                g_string_append_printf(data, "%.10g %.6g %.6g %.6g\n", mark->place, mark->estimate.value,
                                       mark->estimate.low, mark->estimate.high);
            }
            g_string_append(data, "\n\n");
        }
    }
    // From a script, gnuplot would take a tick's label for a format.
    for (guint i = 0; i < plot->rows->len; i++) {
        const PlotRow *row = plot->rows->pdata[i];
        if (row->remark != NULL) {
            g_string_append_printf(data, "%u %s %s\n", i + 1, quoted(row->label, LONGEST_NAME),
                                   quoted(row->remark, LONGEST_NAME));
        }
    }
    return keep_string(data);
}

typedef struct Extent {
    double least, most, least_positive;
} Extent;

static Extent extent_of(const Plot *plot, const Axis *axis) {
    Extent extent = {INFINITY, 0, INFINITY};
    FOR_EACH (Series, series, plot->series) {
        FOR_EACH (Mark, mark, series->marks) {
            const double value = axis == &plot->places ? mark->place : mark->estimate.value;
            extent = (Extent){fmin(extent.least, value), fmax(extent.most, value),
                              value > 0 ? fmin(extent.least_positive, value) : extent.least_positive};
        }
    }
    return extent;
}

// Also defines the function on_x or on_y, which takes a value to where it is drawn. gnuplot chooses the ticks.
static void put_axis(GString *script, const Plot *plot, char name, const Axis *axis) {
    static const char *const units[] = {"", "s", "B", "×"};
    static const char *const prefixes[] = {"n", "µ", "m", "", "k", "M", "G"};
    const Extent extent = extent_of(plot, axis);
    const double factor = axis->unit == UNIT_NANOSECONDS ? 1e-9 : 1;
    const bool has_prefix = axis->unit == UNIT_NANOSECONDS || axis->unit == UNIT_BYTES;
    g_string_append_printf(script, "set %clabel %s\n", name,
                           quoted(axis->label, name == 'x' ? LONGEST_TITLE : LONGEST_Y_LABEL));
    if (axis->spacing == SPACING_LINEAR || extent.most == 0 ||
        (axis->spacing == SPACING_FITTING && extent.most < 10 * extent.least)) {
        // All ticks get the unit that suits the largest.
        const int thousands =
            has_prefix && extent.most > 0 ? (int)fmax(fmin(floor(log10(extent.most * factor) / 3), 3), -3) : 0;
        const double unit = pow(1000, thousands);
        g_string_append_printf(script, "on_%c(v) = v * %#g\nset %crange [%#g:%#g]\n", name, factor / unit, name,
                               fmin(extent.least, 0) * 1.1 * factor / unit,
                               extent.most > 0 ? extent.most * 1.1 * factor / unit : 1);
        g_string_append_printf(script, "set format %c '%%g%s%s%s'\n", name, has_prefix ? " " : "",
                               prefixes[thousands + 3], units[axis->unit]);
        return;
    }
    const double base = axis->spacing == SPACING_DOUBLING ? 2 : 10;
    const double lowest_tick = pow(base, floor(log(extent.least_positive) / log(base) + 1e-9));
    const double zero = lowest_tick / base, margin = sqrt(sqrt(base));
    // Wide enough for two ticks.
    const double low = (extent.least == 0                         ? zero
                        : extent.most < lowest_tick * base * base ? lowest_tick
                                                                  : extent.least) /
                       margin;
    const double high = fmax(extent.most, lowest_tick * base) * margin;
    g_string_append_printf(script, "on_%c(v) = (v == 0 ? %#g : v) * %#g\nset logscale %c %g\nset %crange [%#g:%#g]\n",
                           name, zero, factor, name, base, name, low * factor, high * factor);
    const bool is_plain = !has_prefix && (low < 0.1 || high < 1e4);
    g_string_append_printf(script, "set format %c '%s%s'\n", name,
                           is_plain     ? "%g"
                           : has_prefix ? "%.0s %c"
                                        : "%.0s%c",
                           units[axis->unit]);
    if (extent.least == 0) {
        g_string_append_printf(script, "set %ctics add ('0' %#g)\n", name, zero * factor);
    }
}

static void put_rows(GString *script, const Plot *plot) {
    g_string_append_printf(script, "set yrange [%u.5:0.5]\nset link y2\nset y2tics textcolor rgb ink\nset border 1\n",
                           plot->rows->len);
    g_string_append(script, "set ytics textcolor rgb ink\n");
    g_string_append(script, plot->has_key ? "set key below horizontal height 1\n" : "");
    for (guint i = 0; i < plot->rows->len; i++) {
        const PlotRow *row = plot->rows->pdata[i];
        if (row->remark == NULL) {
            g_string_append_printf(script, "set label %s at graph 0, first %u front font bold textcolor rgb ink\n",
                                   quoted(row->label, LONGEST_TITLE), i + 1);
        }
    }
}

static void put_plot_command(GString *script, const Plot *plot) {
    const bool rows = plot->kind == PLOT_ROWS;
    const char *where = rows ? "(on_x($2)):1" : "(on_x($1)):(on_y($2))";
    const char *interval = rows ? "(on_x($3)):(on_x($4)) with xerrorbars" : "(on_y($3)):(on_y($4)) with yerrorbars";
    guint block = 0;
    g_string_append(script, "\nplot");
    for (guint i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        const char *source = "keyentry";
        g_string_append(script, i > 0 ? ", \\\n    " : " \\\n    ");
        if (series->marks->len > 0) {
            source = textf("data index %u using %s", block++, where);
            g_string_append_printf(script, "%s:%s linestyle %u pointtype -1 notitle, \\\n    ", source, interval,
                                   i + 1);
        }
        const char *name = shorten(series->name, LONGEST_NAME);
        g_string_append_printf(
            script, "%s with %s linestyle %u title %s", source, plot->kind == PLOT_LINES ? "linespoints" : "points",
            i + 1, quoted(series->failure != NULL ? textf("%s (%s)", name, series->failure) : name, LONGEST_TITLE));
    }
    if (rows) {
        g_string_append_printf(
            script, ", \\\n    data index %u using (1):1:ytic(2):y2tic(3) with points pointtype -1 notitle", block);
    }
    g_string_append(script, "\n\n");
}

// Reads FILE.dat, and writes FILE.svg and FILE.pdf. `file` must be a name of our own making.
static const char *gnuplot_script(const Plot *plot, const char *file) {
    GString *script = g_string_new(NULL);
    g_string_printf(script, "# In this folder: gnuplot %s.gp\nreset\nname = '%s'\nwidth = %d\nheight = %u\n\n%s\n",
                    file, file, WIDTH, height_of(plot), asset_text("report/begin.gp"));
    g_string_append_printf(script, "set title %s\nset x2label %s\n%s", quoted(plot->title, LONGEST_TITLE),
                           quoted(plot->subtitle, LONGEST_TITLE), plot->has_key ? "" : "unset key\n");
    for (guint i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        g_string_append_printf(script, "set style line %u linecolor rgb '#%06x' pointtype %d linewidth 1.5%s # %s\n",
                               i + 1, series->look.colour, series->look.marker,
                               series->look.dashed ? " dashtype 2" : "", quoted(series->name, LONGEST_TITLE));
    }
    put_axis(script, plot, 'x', plot->kind == PLOT_ROWS ? &plot->values : &plot->places);
    if (plot->kind == PLOT_ROWS) {
        put_rows(script, plot);
    } else {
        put_axis(script, plot, 'y', &plot->values);
    }
    put_plot_command(script, plot);
    return keep_string(g_string_append(script, asset_text("report/end.gp")));
}

// Files are made in a staging folder and then moved, since gnuplot writes in place and may stop halfway.

// Lists the files of the last report.
#define INDEX_FILE "index.txt"

// Lower-case letters, digits and dashes, which mean nothing to gnuplot, a shell or a link. A wish starts with a word.
static const char *claim_file_name(GHashTable *files, const char *wish) {
    GString *stem = g_string_new(NULL);
    for (const char *c = wish; *c != '\0' && stem->len < LONGEST_FILE_NAME; c++) {
        if (g_ascii_isalnum(*c)) {
            g_string_append_printf(stem, "%s%c", c > wish && !g_ascii_isalnum(c[-1]) ? "-" : "", g_ascii_tolower(*c));
        }
    }
    const char *name = keep_string(stem);
    const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(files, name)) + 1;
    g_hash_table_insert(files, (void *)name, GUINT_TO_POINTER(number));
    return number == 1 ? name : textf("%s--%u", name, number);
}

// Writes a picture, or else the files of a plot, which joins gnuplot's command.
static bool stage(const char *staging, const Part *part, GPtrArray *command, GError **error) {
    if (part->plot == NULL) {
        return write_file(textf("%s/%s.png", staging, part->file), part->image.text, part->image.length, error);
    }
    const char *data = gnuplot_data(part->plot), *script = gnuplot_script(part->plot, part->file);
    list_add(command, textf("%s.gp", part->file));
    return write_file(textf("%s/%s.dat", staging, part->file), data, strlen(data), error) &&
           write_file(textf("%s/%s.gp", staging, part->file), script, strlen(script), error);
}

// One process draws all plots: starting it takes longer than drawing one. Returns what went wrong, or "".
static const char *run_gnuplot(const char *staging, GPtrArray *command) {
    char **arguments = (char **)words_of(command);
    g_autoptr(GError) error = NULL;
    g_autofree char *messages = NULL;
    if (arguments[2] != NULL &&
        !g_spawn_sync(staging, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &messages, NULL, &error)) {
        return textf("install gnuplot, then run `isobench report` (%s)", error->message);
    }
    const char *last_line = messages != NULL ? strrchr(g_strchomp(messages), '\n') : "\n";
    return textf("%s", last_line != NULL ? last_line + 1 : messages);
}

// gnuplot does not check that it wrote a file to its end, nor that an SVG is free of the bytes that XML forbids.
static Span read_drawing(const char *path, const char *ending) {
    char *content = NULL;
    size_t length = 0, tail = 16;
    bool whole = g_file_get_contents(path, &content, &length, NULL) && length >= tail &&
                 strstr(content + length - tail, ending) != NULL;
    const bool is_svg = g_str_has_suffix(path, "svg");
    for (size_t i = 0; whole && is_svg && i < length; i++) {
        whole = !g_ascii_iscntrl(content[i]) || g_ascii_isspace(content[i]);
    }
    keep(content);
    return whole ? (Span){content, length} : NO_SPAN;
}

// Lists the files to keep in `index`.
static bool stage_all(const char *staging, Document *document, bool trimmed, GString *index, GError **error) {
    GPtrArray *command = kept_list();
    list_add(command, "gnuplot");
    list_add(command, "--default-settings");
    GHashTable *wishes = kept_table();
    GPtrArray *figures = kept_list();
    FOR_EACH (Part, part, document->parts) {
        const Plot *plot = part->plot;
        const bool has_marks = plot != NULL && isfinite(extent_of(plot, &plot->values).least);
        if (!has_marks && part->kind != PART_PICTURE) {
            continue;
        }
        part->file = claim_file_name(wishes, part->file);
        list_add(figures, part);
        if (!stage(staging, part, command, error)) {
            return false;
        }
    }
    const char *cause = run_gnuplot(staging, command), *first_missing = NULL;
    unsigned missing = 0;
    FOR_EACH (Part, part, figures) {
        if (part->plot != NULL) {
            part->image = read_drawing(textf("%s/%s.svg", staging, part->file), "</svg>");
            const bool has_pdf = read_drawing(textf("%s/%s.pdf", staging, part->file), "%%EOF").text != NULL;
            first_missing = (part->image.text == NULL || !has_pdf) && missing++ == 0 ? part->file : first_missing;
            g_string_append(index, trimmed ? "" : textf("%s.dat\n%s.gp\n", part->file, part->file));
            g_string_append(index, trimmed || !has_pdf ? "" : textf("%s.pdf\n", part->file));
        }
        if (part->image.text != NULL && !(trimmed && part->in_appendix)) {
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
    return g_strsplit(ours ? keep_text(g_strstrip(g_strdup(names))) : "", "\n", -1);
}

static bool move_into(const char *staging, const char *plots, const GString *index, GError **error) {
    g_auto(GStrv) earlier = listed_files(file_text(PATH(plots, INDEX_FILE))), names = listed_files(index->str);
    for (char **name = earlier; *name != NULL; name++) {
        g_unlink(textf("%s/%s", plots, *name));
    }
    // The index comes first, so that it knows of every file even if we are stopped.
    bool moved = write_file(textf("%s/" INDEX_FILE, plots), index->str, index->len, error);
    for (char **name = names; moved && *name != NULL; name++) {
        moved = g_rename(textf("%s/%s", staging, *name), textf("%s/%s", plots, *name)) == 0 ||
                FAIL(error, "%s/%s: %s", plots, *name, g_strerror(errno));
    }
    return moved;
}

bool plot_folder_write(Document *document, const char *folder, bool trimmed, GError **error) {
    const char *plots = PATH(folder, "plots"), *staging = textf("%s/.isobench-staging", plots);
    g_autoptr(GString) index = g_string_new("# isobench removes these files when it writes the next report.\n");
    remove_folder(staging);
    const bool written = make_folder(plots, error) && make_folder(staging, error) &&
                         stage_all(staging, document, trimmed, index, error) && move_into(staging, plots, index, error);
    remove_folder(staging);
    return written;
}
