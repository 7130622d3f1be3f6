// What a report says, in no particular format, and the formats.
#ifndef HARNESS_REPORT_DOCUMENT_H
#define HARNESS_REPORT_DOCUMENT_H

#include "harness/report/plot.h"

#include <stdio.h>

// The first four are headings, from the highest to the lowest. Each reaches to the next that is at least as high.
typedef enum PartKind {
    PART_TITLE,
    PART_SECTION,
    PART_TOPIC,
    PART_FOLD, // closed until the reader opens it; only in the appendix
    PART_CLAIM,
    PART_NOTICE,
    PART_PARAGRAPH,
    PART_ITEM,     // of a list
    PART_VERBATIM, // a line of a command or a drawing
    PART_TABLE,
    PART_PLOT,
    PART_PICTURE,
} PartKind;

// Neighbouring items, lines, plots or pictures stand together.
typedef struct Part {
    PartKind kind;
    bool in_appendix; // which only report.html has
    Text text;        // the content, or the title of a table or picture
    Text note;        // what a heading introduces, or a caption
    GPtrArray *rows;  // of a table: arrays of Text, the header first
    Plot *plot;
    GBytes *image;    // a picture's PNG, or a plot's SVG once it is drawn
    const char *file; // its name in the plots folder, without the extension
} Part;

typedef struct Document {
    GPtrArray *parts;   // Part
    GHashTable *files;  // how often each name was wished for
    GHashTable *warned; // what was said of the machines, which is once enough
    bool in_appendix;   // whatever is added
} Document;

Document *document_new(void);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

Part *document_add(Document *document, PartKind kind, Text text, Text note);
#define document_say(document, kind, text) document_add(document, kind, text, NULL)

// `file` is any string, from which a safe and unique file name is made. This takes over the plot, and drops an empty
// one.
void document_add_plot(Document *document, const char *file, Plot *plot, Text note);
void document_add_picture(Document *document, const char *file, GBytes *png, Text label);

// TABLE adds a table with this title, note and header. ROW starts a row of a table with these Texts, and table_add_cell
// continues it. Missing cells are empty.
#define TABLE(document, title, note, ...) ROW(document_add(document, PART_TABLE, title, note), __VA_ARGS__)
#define ROW(table, ...) table_add_row(table, (const Text[]){__VA_ARGS__}, sizeof((Text[]){__VA_ARGS__}) / sizeof(Text))
Part *table_add_row(Part *table, const Text *cells, size_t count);
void table_add_cell(Part *table, Text cell);

typedef struct Column {
    guint number;
    size_t width; // of its widest cell
    bool numeric;
} Column;

// The Columns that have something under their header.
GArray *table_columns(const Part *table);
Text table_cell(const Part *table, guint row, Column column);

// The parts to show, borrowed: no empty table, no plot that was not drawn, and no heading with nothing under it.
GPtrArray *document_outline(const Document *document, bool with_appendix);

// Writes FOLDER/plots: every plot as SVG and PDF with its data and script, and every picture as PNG; or if `trimmed`,
// only the images outside the appendix. Gives each plot its image, and warns of those that gnuplot did not draw.
// Removes what an earlier report put there, and nothing else.
bool plot_folder_write(Document *document, const char *folder, bool trimmed, GError **error);

// One page that needs no other file.
GString *render_html(const Document *document, GHashTable *palette);

// GitHub's dialect.
GString *render_markdown(const Document *document);

// Takes over what was rendered.
bool save_text(GString *content, const char *folder, const char *name, GError **error);

// For a document without plots and pictures.
void render_console(const Document *document, FILE *stream);

#endif
