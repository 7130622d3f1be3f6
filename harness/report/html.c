#include "harness/report/render.h"
#include "harness/system/assets.h"

enum {
    ROWS_OF_A_TALL_PLOT = 16
};

typedef struct Page {
    GString *html;
    const Palette *palette;
    unsigned sections;
} Page;

static void put(Page *page, const char *markup) {
    g_string_append(page->html, markup);
}

static void put_escaped(Page *page, const char *text) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    put(page, escaped);
}

static void put_span(Page *page, const Span *span) {
    static const char *const tags[][2] = {
        [SPAN_PLAIN] = {"", ""},
        [SPAN_NAME] = {"<code>", "</code>"},
        [SPAN_VARIANT] = {"", "</code>"},
        [SPAN_STRONG] = {"<strong>", "</strong>"},
        [SPAN_BAD] = {"<strong class=\"bad\">", "</strong>"},
        [SPAN_ASIDE] = {" <small>", "</small>"},
    };
    if (span->kind == SPAN_VARIANT) {
        g_string_append_printf(page->html, "<code class=\"variant\" style=\"--colour:#%06x\">",
                               palette_look(page->palette, span->text).colour);
    }
    put(page, tags[span->kind][0]);
    put_escaped(page, span->text);
    put(page, tags[span->kind][1]);
}

static void put_text(Page *page, const Text *text) {
    for (guint i = 0; i < text->len; i++) {
        put_span(page, &g_array_index(text, Span, i));
    }
}

// Puts nothing for an empty text.
static void put_element(Page *page, const char *open, const Text *text, const char *close) {
    if (text->len > 0) {
        put(page, open);
        put_text(page, text);
        put(page, close);
    }
}

// As an image rather than inline, since gnuplot gives the elements of every SVG the same ids.
static void put_image(Page *page, const char *type, GBytes *bytes, const char *description) {
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    put(page, "<img alt=\"");
    put_escaped(page, description);
    g_string_append_printf(page->html, "\" src=\"data:image/%s;base64,%s\"/>\n", type, encoded);
}

static void put_cell(Page *page, const char *tag, const Column *column, const Text *text) {
    static const char *const classes[] = {
        [ALIGN_LEFT] = "", [ALIGN_RIGHT] = " class=\"number\"", [ALIGN_PROSE] = " class=\"prose\""};
    g_string_append_printf(page->html, "<%s%s>", tag, classes[column->alignment]);
    put_text(page, text);
    g_string_append_printf(page->html, "</%s>", tag);
}

static void put_table(Page *page, const Part *part) {
    const Table *table = part->table;
    put_element(page, "<p class=\"table-title\">", part->text, "</p>\n");
    put(page, "<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>");
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];
        put_cell(page, "th", column, column->header);
    }
    put(page, "</tr></thead>\n<tbody>\n");
    for (guint row = 0; row < table_rows(table); row++) {
        put(page, row > 0 && g_array_index(table->group_starts, bool, row) ? "<tr class=\"group\">" : "<tr>");
        for (guint i = 0; i < table->columns->len; i++) {
            const Column *column = table->columns->pdata[i];
            put_cell(page, "td", column, column->cells->pdata[row]);
        }
        put(page, "</tr>\n");
    }
    put(page, "</tbody></table></div>\n");
    put_element(page, "<p class=\"note\">", part->note, "</p>\n");
}

static void put_plot(Page *page, const Part *part) {
    g_autofree char *description = plot_describe(part->plot);
    put(page, part->plot->rows->len > ROWS_OF_A_TALL_PLOT ? "<figure class=\"tall\">" : "<figure>");
    put_image(page, "svg+xml", part->plot->svg, description);
    put(page, "<figcaption>");
    put_text(page, part->note);
    g_string_append_printf(page->html, "<span class=\"file\">plots/%s.pdf</span></figcaption></figure>\n", part->file);
}

static void put_finding(Page *page, const Part *part) {
    put(page, "<article>");
    put_element(page, "<h4>", part->topic, "</h4>\n");
    put_element(page, "<p class=\"claim\">", part->text, "</p>\n");
    put_element(page, "<p>", part->note, "</p>\n");
    put(page, "</article>\n");
}

static void put_picture(Page *page, const Part *part) {
    g_autofree char *label = text_to_plain(part->text);
    put(page, "<figure>");
    put_image(page, "png", part->png, label);
    put_element(page, "<figcaption>", part->text, "</figcaption>");
    put(page, "</figure>\n");
}

static void put_heading(Page *page, const Part *part) {
    unsigned level = part->kind - PART_TITLE + 1;
    if (part->kind == PART_SECTION) {
        g_string_append_printf(page->html, "<h2 id=\"section-%u\">", ++page->sections);
    } else {
        g_string_append_printf(page->html, "<h%u>", level);
    }
    put_text(page, part->text);
    g_string_append_printf(page->html, "</h%u>\n", level);
    put_element(page, "<p class=\"intro\">", part->note, "</p>\n");
}

static void put_part(Page *page, const Part *part) {
    switch (part->kind) {
    case PART_TITLE:
    case PART_SECTION:
    case PART_SUBSECTION:
    case PART_TOPIC:
        put_heading(page, part);
        break;
    case PART_FOLD:
        put_element(page, "<details><summary>", part->text, "</summary>\n");
        put_element(page, "<p class=\"intro\">", part->note, "</p>\n");
        break;
    case PART_PARAGRAPH:
        put_element(page, "<p>", part->text, "</p>\n");
        break;
    case PART_NOTICE:
        put_element(page, "<p class=\"notice\">", part->text, "</p>\n");
        break;
    case PART_ITEM:
        put_element(page, "<li>", part->text, "</li>\n");
        break;
    case PART_COMMAND:
        put_element(page, "<pre><code>", part->text, "</code></pre>\n");
        break;
    case PART_TABLE:
        put_table(page, part);
        break;
    case PART_FINDING:
        put_finding(page, part);
        break;
    case PART_PLOT:
        put_plot(page, part);
        break;
    case PART_PICTURE:
        put_picture(page, part);
        break;
    }
}

// Puts the parts of one kind that follow each other from `first`, and returns where the next kind begins.
static guint put_run(Page *page, const GPtrArray *outline, guint first) {
    static const char *const wrappers[PART_PICTURE + 1][2] = {
        [PART_ITEM] = {"<ul>\n", "</ul>\n"},
        [PART_FINDING] = {"<div class=\"findings\">\n", "</div>\n"},
        [PART_PLOT] = {"<div class=\"plots\">\n", "</div>\n"},
        [PART_PICTURE] = {"<div class=\"pictures\">\n", "</div>\n"},
    };
    PartKind kind = ((const Part *)outline->pdata[first])->kind;
    if (wrappers[kind][0] == NULL) {
        put_part(page, outline->pdata[first]);
        return first + 1;
    }
    put(page, wrappers[kind][0]);
    guint next = first;
    for (; next < outline->len && ((const Part *)outline->pdata[next])->kind == kind; next++) {
        put_part(page, outline->pdata[next]);
    }
    put(page, wrappers[kind][1]);
    return next;
}

static void put_contents(Page *page, const GPtrArray *outline) {
    put(page, "<nav>\n");
    unsigned number = 0;
    for (guint i = 0; i < outline->len; i++) {
        const Part *part = outline->pdata[i];
        if (part->kind == PART_SECTION) {
            g_string_append_printf(page->html, "<a href=\"#section-%u\">", ++number);
            put_element(page, "", part->text, "</a>\n");
        }
    }
    put(page, "</nav>\n");
}

static void put_head(Page *page, const Part *title) {
    g_autofree char *words = text_to_plain(title->text);
    put(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n<title>");
    put_escaped(page, words);
    g_string_append_printf(page->html, "</title>\n<style>\n%s</style>\n</head>\n", asset_text("report/style.css"));
}

GString *render_html(const Document *document, const Palette *palette) {
    Page page = {.html = g_string_new(NULL), .palette = palette};
    g_autoptr(GPtrArray) outline = document_outline(document, DEPTH_APPENDIX);
    put_head(&page, outline->pdata[0]);
    put(&page, "<body><main>\n");
    put_part(&page, outline->pdata[0]);
    put_contents(&page, outline);
    bool in_fold = false;
    for (guint i = 1; i < outline->len; i = put_run(&page, outline, i)) {
        const Part *part = outline->pdata[i];
        if (part_is_heading(part)) {
            put(&page, in_fold ? "</details>\n" : "");
            in_fold = part->kind == PART_FOLD;
        }
    }
    put(&page, in_fold ? "</details>\n" : "");
    put(&page, "</main></body>\n</html>\n");
    return page.html;
}
