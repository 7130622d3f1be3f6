#include "harness/report/document.h"

enum {
    LONGEST_FILE_NAME = 64
};

static void free_part(void *item) {
    Part *part = item;
    g_ptr_array_unref(part->rows);
    plot_free(part->plot);
    g_bytes_unref(part->image);
    g_free(part);
}

Document *document_new(void) {
    const Document empty = {g_ptr_array_new_with_free_func(free_part), g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new(g_str_hash, g_str_equal), false};
    return g_memdup2(&empty, sizeof empty);
}

void document_free(Document *document) {
    g_ptr_array_unref(document->parts);
    g_hash_table_unref(document->files);
    g_hash_table_unref(document->warned);
    g_free(document);
}

Part *document_add(Document *document, PartKind kind, Text text, Text note) {
    Part *part = g_new(Part, 1);
    *part = (Part){kind, document->in_appendix, text, note,
                   .rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    g_ptr_array_add(document->parts, part);
    return part;
}

// Lower-case letters, digits and dashes, which mean nothing to gnuplot, a shell or a link. A wish starts with a word.
static const char *claim_file_name(const Document *document, const char *wish) {
    g_autoptr(GString) stem = g_string_new(NULL);
    for (const char *c = wish; *c != '\0' && stem->len < LONGEST_FILE_NAME; c++) {
        if (g_ascii_isalnum(*c)) {
            g_string_append_printf(stem, "%s%c", c > wish && !g_ascii_isalnum(c[-1]) ? "-" : "", g_ascii_tolower(*c));
        }
    }
    const char *name = words("%s", stem->str);
    const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(document->files, name)) + 1;
    g_hash_table_insert(document->files, (void *)name, GUINT_TO_POINTER(number));
    return number == 1 ? name : words("%s--%u", name, number);
}

void document_add_plot(Document *document, const char *file, Plot *plot, Text note) {
    if (plot_is_empty(plot)) {
        plot_free(plot);
        return;
    }
    Part *part = document_add(document, PART_PLOT, TEXT("{}: {}", plot->title, plot->subtitle), note);
    part->plot = plot;
    part->file = claim_file_name(document, file);
}

void document_add_picture(Document *document, const char *file, GBytes *png, Text label) {
    Part *part = document_add(document, PART_PICTURE, label, label);
    part->image = g_bytes_ref(png);
    part->file = claim_file_name(document, file);
}

Part *table_add_row(Part *table, const Text *cells, size_t count) {
    g_ptr_array_add(table->rows, g_ptr_array_new());
    for (size_t i = 0; i < count; i++) {
        table_add_cell(table, cells[i]);
    }
    return table;
}

void table_add_cell(Part *table, Text cell) {
    g_ptr_array_add(table->rows->pdata[table->rows->len - 1], (char *)cell);
}

Text table_cell(const Part *table, guint row, Column column) {
    const GPtrArray *cells = table->rows->pdata[row];
    return column.number < cells->len ? cells->pdata[column.number] : NULL;
}

// With at most a unit before any aside.
static bool is_number(Text cell) {
    const char *plain = text_to_plain(cell), *space = strchr(plain, ' '),
               *second = space != NULL ? strchr(space + 1, ' ') : NULL;
    SpanKind kind = SPAN_PLAIN;
    return g_ascii_isdigit(*text_take_span(&cell, &kind)) && kind != SPAN_NAME && kind != SPAN_VARIANT &&
           (second == NULL || space[1] == '(' || second[1] == '(');
}

GArray *table_columns(const Part *table) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
    for (Column column = {0}; column.number < ((const GPtrArray *)table->rows->pdata[0])->len; column.number++) {
        guint filled = 0, numbers = 0;
        column.width = 0;
        for (guint row = 0; row < table->rows->len; row++) {
            const Text cell = table_cell(table, row, column);
            column.width = MAX(column.width, display_width(text_to_plain(cell)));
            filled += row > 0 && !text_is_empty(cell);
            numbers += row > 0 && !text_is_empty(cell) && is_number(cell);
        }
        column.numeric = 2 * numbers >= filled;
        g_array_append_vals(columns, &column, filled > 0);
    }
    return columns;
}

static void drop_empty_headings(GPtrArray *outline, PartKind next) {
    while (outline->len > 0) {
        const Part *last = outline->pdata[outline->len - 1];
        if (last->kind > PART_FOLD || last->kind < next) {
            return;
        }
        g_ptr_array_remove_index(outline, outline->len - 1);
    }
}

GPtrArray *document_outline(const Document *document, bool with_appendix) {
    GPtrArray *outline = g_ptr_array_new();
    for (guint i = 0; i < document->parts->len; i++) {
        Part *part = document->parts->pdata[i];
        const bool empty = part->kind == PART_TABLE ? part->rows->len < 2 : part->plot != NULL && part->image == NULL;
        if (!empty && (with_appendix || !part->in_appendix)) {
            drop_empty_headings(outline, part->kind);
            g_ptr_array_add(outline, part);
        }
    }
    drop_empty_headings(outline, PART_SECTION);
    return outline;
}
