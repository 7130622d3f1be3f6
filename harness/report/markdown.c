#include "harness/report/document.h"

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
    return keep(g_strnfill(length, '`'));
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
    g_autoptr(GArray) columns = table_columns(table);
    for (guint row = 0; row < table->rows->len; row++) {
        for (guint i = 0; i < columns->len; i++) {
            put_text(g_string_append(markdown, "| "), table_cell(table, row, g_array_index(columns, Column, i)), true);
            g_string_append_c(markdown, ' ');
        }
        g_string_append(markdown, "|\n");
        for (guint i = 0; row == 0 && i < columns->len; i++) {
            g_string_append(markdown, g_array_index(columns, Column, i).numeric ? "|--:" : "|---");
        }
        g_string_append(markdown, row == 0 ? "|\n" : "");
    }
    g_string_append_c(markdown, '\n');
}

GString *render_markdown(const Document *document) {
    static const char *const prefixes[PART_PICTURE + 1] = {
        [PART_TITLE] = "# ",    [PART_SECTION] = "## ", [PART_SUBSECTION] = "### ",
        [PART_TOPIC] = "#### ", [PART_CLAIM] = "### ",  [PART_NOTICE] = "> ",
        [PART_PARAGRAPH] = "",  [PART_ITEM] = "- ",     [PART_TABLE] = "##### "};
    GString *markdown = g_string_new(NULL);
    g_autoptr(GPtrArray) outline = document_outline(document, false);
    const char *lines = "";
    for (guint i = 0; i < outline->len; i++) {
        const Part *part = outline->pdata[i];
        const bool goes_on = i + 1 < outline->len && ((const Part *)outline->pdata[i + 1])->kind == part->kind;
        if (part->image != NULL) {
            put_escaped(g_string_append(markdown, "!["), text_to_plain(part->text));
            g_string_append_printf(markdown, "](plots/%s.%s)\n\n", part->file, part->plot != NULL ? "svg" : "png");
        } else if (part->kind != PART_VERBATIM) {
            put_line(markdown, prefixes[part->kind], part->text, part->kind == PART_ITEM && goes_on ? "\n" : "\n\n");
        } else {
            lines = words("%s%s\n", lines, text_to_plain(part->text));
        }
        if (part->kind == PART_VERBATIM && !goes_on) {
            g_string_append_printf(markdown, "%s\n%s%s\n\n", fence_for(lines, 3), lines, fence_for(lines, 3));
            lines = "";
        } else if (part->kind == PART_TABLE) {
            put_table(markdown, part);
        }
        put_line(markdown, "", part->note, "\n\n");
    }
    return g_string_truncate(markdown, MAX(markdown->len, 1) - 1);
}
