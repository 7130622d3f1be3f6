#include "harness/report/document.h"
#include "harness/system/assets.h"

enum {
    ROWS_OF_A_TALL_PLOT = 16,
    WIDEST_UNBROKEN_CELL = 44,
};

typedef struct Page {
    GString *html;
    GHashTable *palette;
} Page;

static const char *escaped(const char *string) {
    return keep(g_markup_escape_text(string, -1));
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

static void put_table(const Page *page, const Part *table) {
    g_autoptr(GArray) columns = table_columns(table);
    g_string_append(page->html, "<div class=\"table\" tabindex=\"0\"><table>\n");
    for (guint row = 0; row < table->rows->len; row++) {
        const char *tag = row == 0 ? "th" : "td";
        g_string_append(page->html, "<tr>");
        for (guint i = 0; i < columns->len; i++) {
            const Column column = g_array_index(columns, Column, i);
            const char *class = column.width > WIDEST_UNBROKEN_CELL ? "prose" : column.numeric ? "number" : "word";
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
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(part->image, NULL), g_bytes_get_size(part->image));
    g_string_append_printf(page->html, "<figure%s><img alt=\"%s\" src=\"data:image/%s;base64,%s\"/>\n<figcaption>",
                           plot != NULL && plot->rows->len > ROWS_OF_A_TALL_PLOT ? " class=\"tall\"" : "",
                           escaped(text_to_plain(part->text)), plot != NULL ? "svg+xml" : "png", encoded);
    put_element(page, "", part->note, "");
    put_element(page, "<span class=\"file\">", plot != NULL ? part->file : NULL, "</span>");
    g_string_append(page->html, "</figcaption></figure>\n");
}

// The markup around a part's text, and around neighbours of its kind.
static const struct {
    const char *open, *close, *begin, *end;
} markups[] = {
    [PART_TITLE] = {"<h1>", "</h1>\n", "", ""},
    [PART_SECTION] = {"<h2>", "</h2>\n", "", ""},
    [PART_SUBSECTION] = {"<h3>", "</h3>\n", "", ""},
    [PART_TOPIC] = {"<h4>", "</h4>\n", "", ""},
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
    if (part->image != NULL) {
        put_figure(page, part);
        return;
    }
    put_element(page, markups[part->kind].open, part->text, markups[part->kind].close);
    if (part->kind == PART_TABLE) {
        put_table(page, part);
    }
    put_element(page, "<p class=\"note\">", part->note, "</p>\n");
}

static void put_contents(const Page *page, const GPtrArray *outline) {
    g_string_append(page->html, "<nav>\n");
    for (guint i = 0; i < outline->len; i++) {
        const Part *part = outline->pdata[i];
        put_element(page, words("<a href=\"#part-%u\">", i), part->kind == PART_SECTION ? part->text : NULL, "</a>\n");
    }
    g_string_append(page->html, "</nav>\n");
}

GString *render_html(const Document *document, GHashTable *palette) {
    const Page page = {g_string_new(NULL), palette};
    g_autoptr(GPtrArray) outline = document_outline(document, true);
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
    return page.html;
}
