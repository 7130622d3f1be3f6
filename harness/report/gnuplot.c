#include "harness/report/layout.h"
#include "harness/system/assets.h"

enum {
    // In characters.
    LONGEST_SUBTITLE = 76,
    LONGEST_X_LABEL = 60,
    LONGEST_Y_LABEL = 42,
    CROSS = 2, // a point type
};

typedef struct Canvas {
    GString *script;
    const Plot *plot;
    const Layout *layout;
} Canvas;

// The only way for outside text into a file. gnuplot looks for backquotes and macros before it reads octal escapes, so
// as escapes they stay text. Version 5 would take a following digit for part of the escape, and version 6 would not, so
// that digit is escaped too.
static void put_string(GString *out, const char *text, long longest) {
    bool escaped = false;
    g_string_append_c(out, '"');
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
    g_string_append_c(out, '"');
}

GString *gnuplot_data(const Plot *plot) {
    bool rows = plot->kind == PLOT_ROWS;
    GString *data = g_string_new("# ");
    put_string(data, rows ? "row" : plot->places.label, G_MAXSHORT);
    g_string_append(data, plot->places.unit == UNIT_NANOSECONDS ? " in ns, " : ", ");
    put_string(data, plot->values.label, G_MAXSHORT);
    g_string_append(data, plot->values.unit == UNIT_NANOSECONDS ? " in ns" : "");
    g_string_append(data, ", and the two ends of its 95% interval\n");
    FOR_EACH (Series, series, plot->series) {
        if (series->marks->len == 0) {
            continue;
        }
        g_string_append(data, "# ");
        put_string(data, series->name, G_MAXSHORT);
        for (guint j = 0; j < series->marks->len; j++) {
            Mark mark = g_array_index(series->marks, Mark, j);
            g_string_append_printf(data, "\n%.10g %.6g %.6g %.6g", mark.place, mark.estimate.value, mark.estimate.low,
                                   mark.estimate.high);
            if (rows) {
                g_string_append_c(data, ' ');
                put_string(data, g_array_index(plot->rows, PlotRow, (guint)mark.place - 1).label, G_MAXSHORT);
            }
        }
        g_string_append(data, "\n\n\n");
    }
    return data;
}

static void put_label(Canvas *canvas, const char *text, long longest, int x, int y, const char *options) {
    g_string_append(canvas->script, "set label ");
    put_string(canvas->script, text, longest);
    g_string_append_printf(canvas->script, " at screen across(%d), down(%d) %s\n", x, y, options);
}

static void put_titles(Canvas *canvas) {
    const char *title = canvas->plot->title, *title_break = canvas->layout->title_break;
    const char *style = "font title_font textcolor rgb ink";
    const int y = EDGE + LINE_HEIGHT / 2;
    if (title_break != NULL) {
        put_label(canvas, title_break + 1, LONGEST_TITLE, EDGE, y + LINE_HEIGHT, style);
        title = words("%.*s", (int)(title_break - title), title);
    }
    put_label(canvas, title, LONGEST_TITLE, EDGE, y, style);
    put_label(canvas, canvas->plot->subtitle, LONGEST_SUBTITLE, EDGE, canvas->layout->top - y, "textcolor rgb faint");
}

static void put_axis(Canvas *canvas, char name, const Axis *axis, const Ruler *ruler) {
    GString *script = canvas->script;
    if (ruler->log) {
        g_string_append_printf(script, "set logscale %c\n", name);
    }
    g_string_append_printf(script, "set %crange [%#.6g:%#.6g]\nset %ctics (", name, ruler->low, ruler->high, name);
    for (size_t i = 0; i < ruler->tick_count; i++) {
        const Tick *tick = &ruler->ticks[i];
        g_string_append_printf(script, "%s\"%s\" %.6g", i > 0 ? ", " : "", tick->label.text, tick->at);
    }
    g_string_append(script, ")\n");
    if (name == 'x') {
        put_label(canvas, axis->label, LONGEST_X_LABEL, (canvas->layout->left + canvas->layout->right) / 2,
                  canvas->layout->bottom + 32, "center textcolor rgb faint");
    } else {
        put_label(canvas, axis->label, LONGEST_Y_LABEL, EDGE + 4, (canvas->layout->top + canvas->layout->bottom) / 2,
                  "center rotate by 90 textcolor rgb faint");
    }
}

// On a white band, which parts the grid of one group of rows from the next.
static void put_row_heading(Canvas *canvas, const char *heading, int y) {
    g_string_append_printf(canvas->script,
                           "set object rectangle from screen 0, down(%d) to screen 1, down(%d) front noclip "
                           "fillcolor rgb 'white' fillstyle solid noborder\n",
                           y - ROW_HEIGHT / 2, y + ROW_HEIGHT / 2);
    put_label(canvas, heading, LONGEST_TITLE, EDGE, y + 2, "front font heading_font textcolor rgb ink");
}

static void put_rows(Canvas *canvas) {
    const GArray *rows = canvas->plot->rows;
    g_string_append_printf(canvas->script, "set yrange [%u.5:0.5]\nset ytics 1 format ''\nset border 1\n", rows->len);
    for (guint i = 0; i < rows->len; i++) {
        const PlotRow *row = &g_array_index(rows, PlotRow, i);
        int y = canvas->layout->top + (int)i * ROW_HEIGHT + ROW_HEIGHT / 2;
        if (row->remark == NULL) {
            put_row_heading(canvas, row->label, y);
            continue;
        }
        put_label(canvas, row->label, LONGEST_NAME, canvas->layout->left - EDGE + 2, y, "right textcolor rgb ink");
        put_label(canvas, row->remark, LONGEST_NAME, PLOT_WIDTH - EDGE, y, "right textcolor rgb ink");
    }
}

static void put_tag(Canvas *canvas, const Tag *tag) {
    const Series *series = canvas->plot->series->pdata[tag->series];
    put_label(canvas, tag->text, LONGEST_NAME, tag->x + MARKER_WIDTH, tag->y, "front textcolor rgb ink");
    const int marker = series->marks->len > 0 ? series->look.marker : CROSS;
    put_label(canvas, "", 1, tag->x + MARKER_WIDTH / 3, tag->y,
              words("point linestyle %u pointtype %d", tag->series + 1, marker));
}

// Crosses at the bad end of the values. Each series has its own lane, so that none hides another.
static void put_failures(Canvas *canvas) {
    double offset = 0;
    FOR_EACH (Series, series, canvas->plot->series) {
        for (guint j = 0; j < series->failures->len; j++) {
            double place = g_array_index(series->failures, double, j);
            double lane = canvas->plot->values.unit == UNIT_RATIO ? offset : 1 - offset;
            if (canvas->plot->kind == PLOT_ROWS) {
                g_string_append_printf(canvas->script, "set label at graph %.3f, first %.10g", lane, place);
            } else {
                g_string_append_printf(canvas->script, "set label at first %.10g, graph %.3f", place, lane);
            }
            g_string_append_printf(canvas->script, " front point pointtype %d linewidth 2 linecolor rgb '#%06x'\n",
                                   CROSS, series->look.colour);
        }
        offset += series->failures->len > 0 && canvas->plot->has_key ? 0.035 : 0;
    }
}

static void put_styles(Canvas *canvas) {
    for (guint i = 0; i < canvas->plot->series->len; i++) {
        const Series *series = canvas->plot->series->pdata[i];
        g_string_append_printf(
            canvas->script, "set style line %u linecolor rgb '#%06x' pointtype %d pointsize %s linewidth 1.5%s # ",
            i + 1, series->look.colour, series->look.marker, canvas->plot->kind == PLOT_LINES ? "0.8" : "1",
            series->look.dashed ? " dashtype 2" : "");
        put_string(canvas->script, series->name, LONGEST_SUBTITLE);
        g_string_append_c(canvas->script, '\n');
    }
}

static void put_plot_command(GString *script, const Plot *plot, const Layout *layout) {
    const bool rows = plot->kind == PLOT_ROWS;
    const char *columns = rows ? "2:1" : "(place($1)):(level($2))";
    const double low = layout->values.low, high = layout->values.high;
    g_string_append_printf(script, "place(x) = x == 0 ? %.6g : x\n", layout->places.zero_at);
    g_string_append_printf(script, "level(v) = v == 0 ? %.6g : v\n", layout->values.zero_at);
    g_string_append_printf(script, "bound(v) = v < %.6g ? %.6g : v > %.6g ? %.6g : v\n\nplot", low, low, high, high);
    for (guint i = 0, block = 0; i < plot->series->len; i++) {
        if (((const Series *)plot->series->pdata[i])->marks->len > 0) {
            g_string_append_printf(
                script,
                "%s \\\n    data index %u using %s:(bound(level($3))):(bound(level($4))) with %cerrorbars "
                "linestyle %u pointtype -1, \\\n",
                block > 0 ? "," : "", block, columns, rows ? 'x' : 'y', i + 1);
            g_string_append_printf(script, "    data index %u using %s with %s linestyle %u", block++, columns,
                                   plot->kind == PLOT_LINES ? "linespoints" : "points", i + 1);
        }
    }
    g_string_append(script, "\n\n");
}

GString *gnuplot_script(const Plot *plot, const char *file) {
    g_auto(Layout) layout = layout_of(plot);
    Canvas canvas = {g_string_new(NULL), plot, &layout};
    g_string_append_printf(canvas.script, "# In this folder: gnuplot %s.gp\nreset\n", file);
    g_string_append_printf(canvas.script, "name = '%s'\nwidth = %d\nheight = %d\n\n%s\n", file, PLOT_WIDTH,
                           layout.height, asset_text("report/begin.gp"));
    g_string_append_printf(canvas.script,
                           "set lmargin at screen across(%d)\nset rmargin at screen across(%d)\n"
                           "set tmargin at screen down(%d)\nset bmargin at screen down(%d)\n",
                           layout.left, layout.right, layout.top, layout.bottom);
    put_styles(&canvas);
    put_titles(&canvas);
    if (plot->kind == PLOT_ROWS) {
        put_axis(&canvas, 'x', &plot->values, &layout.values);
        put_rows(&canvas);
    } else {
        put_axis(&canvas, 'x', &plot->places, &layout.places);
        put_axis(&canvas, 'y', &plot->values, &layout.values);
    }
    put_failures(&canvas);
    for (guint i = 0; i < layout.tags->len; i++) {
        put_tag(&canvas, &g_array_index(layout.tags, Tag, i));
    }
    put_plot_command(canvas.script, plot, &layout);
    g_string_append(canvas.script, asset_text("report/end.gp"));
    return canvas.script;
}
