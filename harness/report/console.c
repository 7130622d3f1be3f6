#include "harness/report/document.h"
#include "harness/system/terminal.h"

static void print_text(Text text, Style style, FILE *stream) {
    for (SpanKind kind = SPAN_PLAIN; !text_is_empty(text);) {
        const char *content = text_take_span(&text, &kind);
        const Style own = kind == SPAN_BAD ? STYLE_BAD : kind == SPAN_STRONG ? STYLE_BOLD : style;
        fputs(own != STYLE_PLAIN ? style_code(stream, own) : "", stream);
        fprintf(stream, kind == SPAN_ASIDE ? " (%s)" : "%s", content);
        fputs(own != STYLE_PLAIN ? style_code(stream, STYLE_PLAIN) : "", stream);
    }
}

static void print_line(const char *indent, Text text, Style style, FILE *stream) {
    if (!text_is_empty(text)) {
        fputs(indent, stream);
        print_text(text, style, stream);
        fputc('\n', stream);
    }
}

static void print_table(const Part *table, FILE *stream) {
    g_autoptr(GArray) columns = table_columns(table);
    for (guint row = 0; row < table->rows->len; row++) {
        size_t spaces = 0; // owed to the next cell that has content, so that no line ends in any
        for (guint i = 0; i < columns->len; i++) {
            const Column column = g_array_index(columns, Column, i);
            const Text cell = table_cell(table, row, column);
            const size_t slack = column.width - display_width(text_to_plain(cell));
            spaces += 2 + (column.numeric ? slack : 0);
            if (!text_is_empty(cell)) {
                fprintf(stream, "%*s", (int)spaces, "");
                print_text(cell, STYLE_PLAIN, stream);
                spaces = 0;
            }
            spaces += column.numeric ? 0 : slack;
        }
        fputc('\n', stream);
    }
}

void render_console(const Document *document, FILE *stream) {
    g_autoptr(GPtrArray) outline = document_outline(document, true);
    for (guint i = 0; i < outline->len; i++) {
        const Part *part = outline->pdata[i];
        const bool is_heading = part->kind <= PART_CLAIM;
        if (i > 0 && (part->kind == PART_TABLE || part->kind != ((const Part *)outline->pdata[i - 1])->kind)) {
            fputc('\n', stream);
        }
        print_line(part->kind <= PART_ITEM ? "" : "  ", part->text, is_heading ? STYLE_BOLD : STYLE_PLAIN, stream);
        if (part->kind == PART_TABLE) {
            print_table(part, stream);
        }
        print_line("  ", part->note, STYLE_PLAIN, stream);
    }
}
