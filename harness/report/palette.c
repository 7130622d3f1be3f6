#include "harness/report/palette.h"

#include "harness/system/terminal.h"

// gnuplot's point types. One less is the hollow form.
enum {
    SQUARE = 5,
    DISC = 7,
    TRIANGLE = 9,
    WEDGE = 11,
    DIAMOND = 13,
};

// Okabe and Ito's colours, without the yellow that is lost on white; then wine, olive and indigo from Paul Tol's muted
// scheme. Two that share a marker are far apart in lightness or along the blue-yellow axis.
static const Look looks[] = {
    {COLOUR_BLUE, DISC, false},      {COLOUR_VERMILION, SQUARE, false}, {COLOUR_GREEN, TRIANGLE, false},
    {COLOUR_ORANGE, DIAMOND, false}, {COLOUR_PURPLE, WEDGE, false},     {COLOUR_SKY, SQUARE, false},
    {COLOUR_BLACK, TRIANGLE, false}, {0x882255, DIAMOND, false},        {0x999933, DISC, false},
    {0x332288, WEDGE, false},        {COLOUR_GREY, SQUARE, false},
};

struct Palette {
    GHashTable *slots; // printable name -> 1 + its place in the sequence of looks
};

// Colours that come round again get other markers.
static Look look_of_slot(unsigned slot) {
    const unsigned count = G_N_ELEMENTS(looks);
    return (Look){looks[slot % count].colour, looks[(slot + slot / count) % count].marker, false};
}

// 0 if it has none.
static unsigned find_slot(const Palette *palette, const char *variant) {
    g_autofree char *name = printable(variant);
    return GPOINTER_TO_UINT(g_hash_table_lookup(palette->slots, name));
}

// Problem -> the set of its variants. Both borrow their names.
static GHashTable *variants_by_problem(const Results *results) {
    GHashTable *problems = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < results->cases->len; i++) {
        const Case *measured = results->cases->pdata[i];
        if (!g_hash_table_contains(problems, measured->problem)) {
            g_hash_table_insert(problems, measured->problem, g_hash_table_new(g_str_hash, g_str_equal));
        }
        for (guint j = 0; j < measured->measurements->len; j++) {
            const Measurement *measurement = measured->measurements->pdata[j];
            g_hash_table_add(g_hash_table_lookup(problems, measured->problem), measurement->variant);
        }
    }
    return problems;
}

static unsigned first_free_slot(const Palette *palette, GHashTable *problems, const char *variant) {
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    GHashTableIter problem;
    g_hash_table_iter_init(&problem, problems);
    for (void *variants = NULL; g_hash_table_iter_next(&problem, NULL, &variants);) {
        if (g_hash_table_contains(variants, variant)) {
            GHashTableIter rival;
            g_hash_table_iter_init(&rival, variants);
            for (void *name = NULL; g_hash_table_iter_next(&rival, &name, NULL);) {
                g_hash_table_add(taken, GUINT_TO_POINTER(find_slot(palette, name)));
            }
        }
    }
    unsigned slot = 1;
    while (g_hash_table_contains(taken, GUINT_TO_POINTER(slot))) {
        slot++;
    }
    return slot;
}

Palette *palette_new(const Results *results) {
    Palette *palette = g_new(Palette, 1);
    palette->slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) problems = variants_by_problem(results);
    for (guint i = 0; i < results->cases->len; i++) {
        const Case *measured = results->cases->pdata[i];
        for (guint j = 0; j < measured->measurements->len; j++) {
            const char *variant = ((const Measurement *)measured->measurements->pdata[j])->variant;
            if (!palette_has(palette, variant)) {
                unsigned slot = first_free_slot(palette, problems, variant);
                g_hash_table_insert(palette->slots, printable(variant), GUINT_TO_POINTER(slot));
            }
        }
    }
    return palette;
}

void palette_free(Palette *palette) {
    g_hash_table_unref(palette->slots);
    g_free(palette);
}

Look palette_look(const Palette *palette, const char *variant) {
    unsigned slot = find_slot(palette, variant);
    return slot > 0 ? look_of_slot(slot - 1) : (Look){COLOUR_GREY, DISC, false};
}

bool palette_has(const Palette *palette, const char *variant) {
    return find_slot(palette, variant) > 0;
}

Look palette_other_look(unsigned index) {
    Look look = look_of_slot(index);
    return (Look){look.colour, look.marker - 1, true};
}
