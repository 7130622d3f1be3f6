#include "harness/report/render.h"
#include "harness/system/terminal.h"

enum {
    LINE_WIDTH = 110,
    NARROWEST_PROSE = 24,
};

static size_t text_width(const Text *text) {
    g_autofree char *plain = text_to_plain(text);
    return display_width(plain);
}

static void print_text(const Text *text, Style style, FILE *stream) {
    for (guint i = 0; i < text->len; i++) {
        const Span *span = &g_array_index(text, Span, i);
        Style own = span->kind == SPAN_BAD ? STYLE_BAD : span->kind == SPAN_STRONG ? STYLE_BOLD : style;
        fputs(own != STYLE_PLAIN ? style_code(stream, own) : "", stream);
        fprintf(stream, span->kind == SPAN_ASIDE ? " (%s)" : "%s", span->text);
        fputs(own != STYLE_PLAIN ? style_code(stream, STYLE_PLAIN) : "", stream);
    }
}

static void print_line(const char *indent, const Text *text, Style style, FILE *stream) {
    if (text->len > 0) {
        fputs(indent, stream);
        print_text(text, style, stream);
        fputc('\n', stream);
    }
}

// Line 0 is the header.
static const Text *cell_at(const Column *column, guint line) {
    return line == 0 ? column->header : column->cells->pdata[line - 1];
}

// Goes on below its beginning, which is at column `indent`.
static void print_wrapped(const Text *text, size_t indent, FILE *stream) {
    g_autofree char *plain = text_to_plain(text);
    g_auto(GStrv) words = g_strsplit(plain, " ", -1);
    size_t column = indent;
    for (char **word = words; *word != NULL; word++) {
        if (word > words && column + 1 + display_width(*word) > MAX(LINE_WIDTH, indent + NARROWEST_PROSE)) {
            fprintf(stream, "\n%*s", (int)indent, "");
            column = indent;
        } else if (word > words) {
            fputc(' ', stream);
            column++;
        }
        fputs(*word, stream);
        column += display_width(*word);
    }
}

static void print_table(const Table *table, FILE *stream) {
    g_autofree size_t *widths = g_new0(size_t, table->columns->len);
    for (guint i = 0; i < table->columns->len; i++) {
        for (guint line = 0; line <= table_rows(table); line++) {
            widths[i] = MAX(widths[i], text_width(cell_at(table->columns->pdata[i], line)));
        }
    }
    for (guint line = 0; line <= table_rows(table); line++) {
        size_t spaces = 0; // owed to the next cell that has content, so that no line ends in any
        size_t start = 2;  // of the column
        for (guint i = 0; i < table->columns->len; i++) {
            const Column *column = table->columns->pdata[i];
            const Text *cell = cell_at(column, line);
            size_t slack = widths[i] - text_width(cell);
            spaces += 2 + (column->alignment == ALIGN_RIGHT ? slack : 0);
            if (cell->len > 0) {
                fprintf(stream, "%*s", (int)spaces, "");
                if (column->alignment == ALIGN_PROSE && i + 1 == table->columns->len) {
                    print_wrapped(cell, start, stream);
                } else {
                    print_text(cell, STYLE_PLAIN, stream);
                }
                spaces = 0;
            }
            spaces += column->alignment == ALIGN_RIGHT ? 0 : slack;
            start += widths[i] + 2;
        }
        fputc('\n', stream);
    }
}

void render_console(const Document *document, FILE *stream) {
    g_autoptr(GPtrArray) outline = document_outline(document, DEPTH_APPENDIX);
    for (guint i = 0; i < outline->len; i++) {
        const Part *part = outline->pdata[i];
        if (part_is_heading(part)) {
            print_line(i > 0 ? "\n" : "", part->text, STYLE_BOLD, stream);
        } else {
            print_line(part->table != NULL ? "\n  " : "  ", part->text, STYLE_PLAIN, stream);
        }
        if (part->table != NULL) {
            print_table(part->table, stream);
        }
        print_line("  ", part->note, STYLE_PLAIN, stream);
    }
}
