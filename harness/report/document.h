// What a report says, in no particular format, and the formats.
#ifndef HARNESS_REPORT_DOCUMENT_H
#define HARNESS_REPORT_DOCUMENT_H

#include "datasets/common/span.h"
#include "harness/report/text.h"

typedef struct Look {
    Colour colour;
    int marker;  // one of gnuplot's point types
    bool dashed; // its lines
} Look;

// A palette maps the printable name of each variant to the number of its look, from 1. Any other name is grey.
Look variant_look(GHashTable *palette, const char *name);

Look nth_look(unsigned index);

// For the series of a chart that are no variants: hollow and dashed.
Look other_look(unsigned index);

typedef enum AxisUnit {
    UNIT_NUMBER,
    UNIT_NANOSECONDS,
    UNIT_BYTES,
    UNIT_RATIO,
} AxisUnit;

typedef enum Spacing {
    SPACING_LINEAR,   // includes zero
    SPACING_LOG,      // zero gets a place of its own
    SPACING_FITTING,  // linear for values within a factor of ten, else logarithmic
    SPACING_DOUBLING, // logarithmic, with ticks at the powers of two
} Spacing;

typedef struct Axis {
    const char *label;
    AxisUnit unit;
    Spacing spacing;
} Axis;

typedef enum PlotKind {
    PLOT_LINES,
    PLOT_POINTS,
    PLOT_ROWS, // labelled rows, with their values along x
} PlotKind;

// `place` is along x, or in PLOT_ROWS the number of a row.
typedef struct Mark {
    double place;
    Estimate estimate;
} Mark;

typedef struct Series {
    const char *name;
    Look look;
    GPtrArray *marks;    // Mark
    const char *failure; // how it last failed, such as "timeout"; NULL if it never did
} Series;

typedef struct PlotRow {
    const char *label, *remark; // left and right of it; a heading of the rows that follow has no remark
} PlotRow;

typedef struct Plot {
    PlotKind kind;
    const char *title, *subtitle;
    Axis values, places;
    bool has_key;      // for PLOT_ROWS; the others always have one
    GPtrArray *series; // Series
    GPtrArray *rows;   // PlotRow
} Plot;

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
    Span image;       // a picture's PNG, or a plot's SVG once it is drawn
    const char *file; // any string, from which plot_folder_write makes a safe and unique name for its files
} Part;

typedef struct Document {
    GPtrArray *parts;    // Part
    GHashTable *palette; // see variant_look
    GHashTable *warned;  // what was said of the machines, which is once enough
    bool in_appendix;    // whatever is added
} Document;

Document *document_new(void);

Part *document_add(Document *document, PartKind kind, Text text, Text note);
#define document_say(document, kind, text) document_add(document, kind, text, NULL)

// These three make their strings printable. The first returns the document's copy of the plot, which is not shown
// unless it gets a mark.
Plot *document_add_plot(Document *document, const char *file, Text note, Plot plot);
// Finds or adds the series of this name.
Series *plot_series(Plot *plot, const char *name, Look look);
// Returns its place.
double plot_add_row(Plot *plot, const char *label, const char *remark);

// Ignores a mark that the axes cannot show.
void plot_add_mark(const Plot *plot, Series *series, double place, Estimate estimate);

// Whether it is higher than the others, which all have one size.
bool plot_is_tall(const Plot *plot);

// TABLE adds a table with this title, note and header. ROW starts a row of a table with these Texts, and table_add_cell
// continues it. Missing cells are empty.
#define TABLE(document, title, note, ...) ROW(document_add(document, PART_TABLE, title, note), __VA_ARGS__)
#define ROW(table, ...) table_add_row(table, (const Text[]){__VA_ARGS__}, sizeof((Text[]){__VA_ARGS__}) / sizeof(Text))
Part *table_add_row(Part *table, const Text *cells, size_t count);
void table_add_cell(Part *table, Text cell);

// Writes FOLDER/plots: every plot as SVG and PDF with its data and script, and every picture as PNG; or if `trimmed`,
// only the images outside the appendix. Gives each plot its image, and warns of those that gnuplot did not draw.
// Removes what an earlier report put there, and nothing else.
bool plot_folder_write(Document *document, const char *folder, bool trimmed, GError **error);

// As one page that needs no other file, or in GitHub's dialect of Markdown.
bool save_html(const Document *document, const char *folder, const char *name, GError **error);
bool save_markdown(const Document *document, const char *folder, const char *name, GError **error);

// For a document without plots and pictures.
void render_console(const Document *document, FILE *stream);

#endif
