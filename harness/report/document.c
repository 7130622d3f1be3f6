// A document as a page, as Markdown and for a terminal. Each escapes outside text in its own way.
#include "harness/report/document.h"

#include "datasets/common/output.h"
#include "harness/system/assets.h"
#include "harness/system/terminal.h"

Document *document_new(void) {
    return KEPT(Document, kept_list(), kept_table(), kept_table(), false);
}

Part *document_add(Document *document, PartKind kind, Text text, Text note) {
    Part *part = KEPT(Part, kind, document->in_appendix, text, note, .rows = kept_list());
    list_add(document->parts, part);
    return part;
}

Part *table_add_row(Part *table, const Text *cells, size_t count) {
    list_add(table->rows, kept_list());
    for (size_t i = 0; i < count; i++) {
        table_add_cell(table, cells[i]);
    }
    return table;
}

void table_add_cell(Part *table, Text cell) {
    list_add(table->rows->pdata[table->rows->len - 1], cell);
}

typedef struct Column {
    guint number;
    size_t width; // of its widest cell
    bool numeric;
} Column;

static Text table_cell(const Part *table, guint row, const Column *column) {
    const GPtrArray *cells = table->rows->pdata[row];
    return column->number < cells->len ? cells->pdata[column->number] : NULL;
}

// With at most a unit before any aside.
static bool is_number(Text cell) {
    const char *plain = text_to_plain(cell), *space = strchr(plain, ' '),
               *second = space != NULL ? strchr(space + 1, ' ') : NULL;
    SpanKind kind = SPAN_PLAIN;
    return g_ascii_isdigit(*text_take_span(&cell, &kind)) && kind != SPAN_NAME && kind != SPAN_VARIANT &&
           (second == NULL || space[1] == '(' || second[1] == '(');
}

// The Columns that have something under their header.
static GPtrArray *table_columns(const Part *table) {
    GPtrArray *columns = kept_list();
    for (guint number = 0; number < ((const GPtrArray *)table->rows->pdata[0])->len; number++) {
        Column *column = KEPT(Column, .number = number);
        guint filled = 0, numbers = 0;
        for (guint row = 0; row < table->rows->len; row++) {
            const Text cell = table_cell(table, row, column);
            column->width = MAX(column->width, display_width(text_to_plain(cell)));
            filled += row > 0 && !text_is_empty(cell);
            numbers += row > 0 && !text_is_empty(cell) && is_number(cell);
        }
        column->numeric = 2 * numbers >= filled;
        if (filled > 0) {
            list_add(columns, column);
        }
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

// The parts to show: no empty table, no plot that was not drawn, and no heading with nothing under it.
static GPtrArray *document_outline(const Document *document, bool with_appendix) {
    GPtrArray *outline = kept_list();
    FOR_EACH (Part, part, document->parts) {
        const bool empty =
            part->kind == PART_TABLE ? part->rows->len < 2 : part->plot != NULL && part->image.text == NULL;
        if (!empty && (with_appendix || !part->in_appendix)) {
            drop_empty_headings(outline, part->kind);
            list_add(outline, part);
        }
    }
    drop_empty_headings(outline, PART_SECTION);
    return outline;
}

// Frees the text.
static bool save_text(GString *text, const char *folder, const char *name, GError **error) {
    g_autoptr(GString) whole = text;
    return write_file(PATH(folder, name), whole->str, whole->len, error);
}

// HTML

enum {
    WIDEST_UNBROKEN_CELL = 44,
};

typedef struct Page {
    GString *html;
    GHashTable *palette;
} Page;

static const char *escaped(const char *string) {
    return keep_text(g_markup_escape_text(string, -1));
}

// Puts nothing for an empty text.
static void put_element(const Page *page, const char *open, Text text, const char *close) {
    static const char *const tags[SPAN_KINDS][2] = {
        [SPAN_PLAIN] = {"", ""},
        [SPAN_NAME] = {"<code>", "</code>"},
        [SPAN_VARIANT] = {"", "</code>"},
        [SPAN_STRONG] = {"<strong>", "</strong>"},
        [SPAN_BAD] = {"<strong class=\"bad\">", "</strong>"},
        [SPAN_ASIDE] = {" <small>", "</small>"},
    };
    if (text_is_empty(text)) {
        return;
    }
    g_string_append(page->html, open);
    for (SpanKind kind = SPAN_PLAIN; !text_is_empty(text);) {
        const char *content = text_take_span(&text, &kind);
        if (kind == SPAN_VARIANT) {
            g_string_append_printf(page->html, "<code class=\"variant\" style=\"--colour:#%06x\">",
                                   variant_look(page->palette, content).colour);
        }
        g_string_append_printf(page->html, "%s%s%s", tags[kind][0], escaped(content), tags[kind][1]);
    }
    g_string_append(page->html, close);
}

static void put_html_table(const Page *page, const Part *table) {
    const GPtrArray *columns = table_columns(table);
    g_string_append(page->html, "<div class=\"table\" tabindex=\"0\"><table>\n");
    for (guint row = 0; row < table->rows->len; row++) {
        const char *tag = row == 0 ? "th" : "td";
        g_string_append(page->html, "<tr>");
        FOR_EACH (Column, column, columns) {
            const char *class = column->width > WIDEST_UNBROKEN_CELL ? "prose" : column->numeric ? "number" : "word";
            g_string_append_printf(page->html, "<%s class=\"%s\">", tag, class);
            put_element(page, "", table_cell(table, row, column), "");
            g_string_append_printf(page->html, "</%s>", tag);
        }
        g_string_append(page->html, "</tr>\n");
    }
    g_string_append(page->html, "</table></div>\n");
}

// As an image rather than inline, since gnuplot gives the elements of every SVG the same ids.
static void put_figure(const Page *page, const Part *part) {
    const Plot *plot = part->plot;
    g_autofree char *encoded = g_base64_encode((const guchar *)part->image.text, part->image.length);
    g_string_append_printf(page->html, "<figure%s><img alt=\"%s\" src=\"data:image/%s;base64,%s\"/>\n<figcaption>",
                           plot != NULL && plot_is_tall(plot) ? " class=\"tall\"" : "",
                           escaped(text_to_plain(part->text)), plot != NULL ? "svg+xml" : "png", encoded);
    put_element(page, "", part->note, "");
    g_string_append(page->html, "</figcaption></figure>\n");
}

// The markup around a part's text, and around neighbours of its kind.
static const struct {
    const char *open, *close, *begin, *end;
} markups[] = {
    [PART_TITLE] = {"<h1>", "</h1>\n", "", ""},
    [PART_SECTION] = {"<h2>", "</h2>\n", "", ""},
    [PART_TOPIC] = {"<h3>", "</h3>\n", "", ""},
    [PART_FOLD] = {"<details><summary>", "</summary>\n", "", ""},
    [PART_CLAIM] = {"<h3>", "</h3>\n", "", ""},
    [PART_NOTICE] = {"<p class=\"notice\">", "</p>\n", "", ""},
    [PART_PARAGRAPH] = {"<p>", "</p>\n", "", ""},
    [PART_ITEM] = {"<li>", "</li>\n", "<ul>\n", "</ul>\n"},
    [PART_VERBATIM] = {"", "\n", "<pre><code>", "</code></pre>\n"},
    [PART_TABLE] = {"<p class=\"table-title\">", "</p>\n", "", ""},
    [PART_PLOT] = {"", "", "<div class=\"plots\">\n", "</div>\n"},
    [PART_PICTURE] = {"", "", "<div class=\"pictures\">\n", "</div>\n"},
};

static void put_part(const Page *page, const Part *part) {
    if (part->image.text != NULL) {
        put_figure(page, part);
        return;
    }
    put_element(page, markups[part->kind].open, part->text, markups[part->kind].close);
    if (part->kind == PART_TABLE) {
        put_html_table(page, part);
    }
    put_element(page, "<p class=\"note\">", part->note, "</p>\n");
}

static void put_contents(const Page *page, const GPtrArray *outline) {
    g_string_append(page->html, "<nav>\n");
    for (guint i = 0; i < outline->len; i++) {
        const Part *part = outline->pdata[i];
        put_element(page, textf("<a href=\"#part-%u\">", i), part->kind == PART_SECTION ? part->text : NULL, "</a>\n");
    }
    g_string_append(page->html, "</nav>\n");
}

bool save_html(const Document *document, const char *folder, const char *name, GError **error) {
    const Page page = {g_string_new(NULL), document->palette};
    const GPtrArray *outline = document_outline(document, true);
    const Part *last = outline->pdata[0];
    g_string_append_printf(page.html,
                           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
                           "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body><main>\n",
                           escaped(text_to_plain(last->text)), asset_text("report/style.css"));
    put_part(&page, last);
    put_contents(&page, outline);
    const char *fold_end = "";
    for (guint i = 1; i < outline->len; last = outline->pdata[i++]) {
        const Part *part = outline->pdata[i];
        if (part->kind != last->kind) {
            g_string_append_printf(page.html, "%s%s", markups[last->kind].end, markups[part->kind].begin);
        }
        if (part->kind <= PART_FOLD) {
            g_string_append_printf(page.html, "%s<a id=\"part-%u\"></a>", fold_end, i);
            fold_end = part->kind == PART_FOLD ? "</details>\n" : "";
        }
        put_part(&page, part);
    }
    g_string_append_printf(page.html, "%s%s</main></body>\n</html>\n", markups[last->kind].end, fold_end);
    return save_text(page.html, folder, name, error);
}

// Markdown

// Whether the line so far could still turn into a list, a rule or an indented block.
static bool at_start_of_block(const GString *markdown) {
    size_t start = markdown->len;
    while (start > 0 && strchr("0123456789 ->", markdown->str[start - 1]) != NULL) {
        start--;
    }
    return start == 0 || markdown->str[start - 1] == '\n';
}

static bool needs_backslash(const GString *markdown, const char *c) {
    const bool makes_link = g_str_has_prefix(c, "://") || (*c == '.' && g_str_has_suffix(markdown->str, "www"));
    return makes_link || strchr("\\`*_[]<>|&~$#", *c) != NULL ||
           (strchr("-+=.)", *c) != NULL && at_start_of_block(markdown));
}

static void put_escaped(GString *markdown, const char *string) {
    for (const char *c = string; *c != '\0'; c++) {
        g_string_append(markdown, needs_backslash(markdown, c) ? "\\" : "");
        // A run of spaces shows as one, but may start a block of code.
        if (*c != ' ' || (markdown->len > 0 && strchr(" \n", markdown->str[markdown->len - 1]) == NULL)) {
            g_string_append_c(markdown, *c);
        }
        // No backslash stops a mention or a link to an address.
        g_string_append(markdown, *c == '@' && g_ascii_isalnum(c[1]) ? "<!-- -->" : "");
    }
}

// More backquotes than stand together anywhere in the string.
static const char *fence_for(const char *string, size_t shortest) {
    size_t length = shortest;
    for (const char *run = strchr(string, '`'); run != NULL; run = strchr(run + strspn(run, "`"), '`')) {
        length = MAX(length, strspn(run, "`") + 1);
    }
    return keep_text(g_strnfill(length, '`'));
}

// As code, a name also escapes GitHub's mentions, references and emoji.
static void put_name(GString *markdown, const char *name, bool in_table) {
    const char *fence = fence_for(name, 1), *padding = strlen(fence) > 1 || name[0] == ' ' ? " " : "";
    g_autoptr(GString) content = g_string_new(name);
    g_string_replace(content, "|", in_table ? "\\|" : "|", 0);
    g_string_append_printf(markdown, "%s%s%s%s%s", fence, padding, content->str, padding, fence);
}

static void put_text(GString *markdown, Text text, bool in_table) {
    for (SpanKind kind = SPAN_PLAIN; !text_is_empty(text);) {
        const char *content = text_take_span(&text, &kind);
        if (kind == SPAN_NAME || kind == SPAN_VARIANT) {
            put_name(markdown, content, in_table);
        } else {
            g_string_append(markdown, kind == SPAN_PLAIN ? "" : kind == SPAN_ASIDE ? " (" : "**");
            put_escaped(markdown, content);
            g_string_append(markdown, kind == SPAN_PLAIN ? "" : kind == SPAN_ASIDE ? ")" : "**");
        }
    }
}

// Puts nothing for an empty text.
static void put_line(GString *markdown, const char *prefix, Text text, const char *ending) {
    if (!text_is_empty(text)) {
        put_text(g_string_append(markdown, prefix), text, false);
        g_string_append(markdown, ending);
    }
}

static void put_table(GString *markdown, const Part *table) {
    const GPtrArray *columns = table_columns(table);
    for (guint row = 0; row < table->rows->len; row++) {
        FOR_EACH (Column, column, columns) {
            put_text(g_string_append(markdown, "| "), table_cell(table, row, column), true);
            g_string_append_c(markdown, ' ');
        }
        g_string_append(markdown, "|\n");
        for (guint i = 0; row == 0 && i < columns->len; i++) {
            g_string_append(markdown, ((const Column *)columns->pdata[i])->numeric ? "|--:" : "|---");
        }
        g_string_append(markdown, row == 0 ? "|\n" : "");
    }
    g_string_append_c(markdown, '\n');
}

bool save_markdown(const Document *document, const char *folder, const char *name, GError **error) {
    static const char *const prefixes[PART_PICTURE + 1] = {
        [PART_TITLE] = "# ",  [PART_SECTION] = "## ", [PART_TOPIC] = "### ", [PART_CLAIM] = "### ",
        [PART_NOTICE] = "> ", [PART_PARAGRAPH] = "",  [PART_ITEM] = "- ",    [PART_TABLE] = "#### "};
    GString *markdown = g_string_new(NULL);
    const GPtrArray *outline = document_outline(document, false);
    const char *lines = "";
    for (guint i = 0; i < outline->len; i++) {
        const Part *part = outline->pdata[i];
        const bool goes_on = i + 1 < outline->len && ((const Part *)outline->pdata[i + 1])->kind == part->kind;
        if (part->image.text != NULL) {
            put_escaped(g_string_append(markdown, "!["), text_to_plain(part->text));
            g_string_append_printf(markdown, "](plots/%s.%s)\n\n", part->file, part->plot != NULL ? "svg" : "png");
        } else if (part->kind != PART_VERBATIM) {
            put_line(markdown, prefixes[part->kind], part->text, part->kind == PART_ITEM && goes_on ? "\n" : "\n\n");
        } else {
            lines = textf("%s%s\n", lines, text_to_plain(part->text));
        }
        if (part->kind == PART_VERBATIM && !goes_on) {
            g_string_append_printf(markdown, "%s\n%s%s\n\n", fence_for(lines, 3), lines, fence_for(lines, 3));
            lines = "";
        } else if (part->kind == PART_TABLE) {
            put_table(markdown, part);
        }
        put_line(markdown, "", part->note, "\n\n");
    }
    return save_text(g_string_truncate(markdown, MAX(markdown->len, 1) - 1), folder, name, error);
}

// A terminal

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
    const GPtrArray *columns = table_columns(table);
    for (guint row = 0; row < table->rows->len; row++) {
        size_t spaces = 0; // owed to the next cell that has content, so that no line ends in any
        FOR_EACH (Column, column, columns) {
            const Text cell = table_cell(table, row, column);
            const size_t slack = column->width - display_width(text_to_plain(cell));
            spaces += 2 + (column->numeric ? slack : 0);
            if (!text_is_empty(cell)) {
                fprintf(stream, "%*s", (int)spaces, "");
                print_text(cell, STYLE_PLAIN, stream);
                spaces = 0;
            }
            spaces += column->numeric ? 0 : slack;
        }
        fputc('\n', stream);
    }
}

void render_console(const Document *document, FILE *stream) {
    const GPtrArray *outline = document_outline(document, true);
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
