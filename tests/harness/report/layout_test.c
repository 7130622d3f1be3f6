// Where the names of a plot's series go.
#include "harness/report/layout.h"
#include "tests/support/support.h"

enum {
    SERIES = 10,
    TEXT_HEIGHT = 12,
};

// All series but the first end at nearly the same value.
static Plot *crowded_plot(const char *prefix) {
    Plot *plot = plot_new(PLOT_LINES, "title", "subtitle", axis_new("y", UNIT_NUMBER, SPACING_LOG));
    plot->places = axis_new("x", UNIT_NUMBER, SPACING_LOG);

    for (unsigned i = 0; i < SERIES; i++) {
        g_autofree char *name = g_strdup_printf("%s%u", prefix, i);
        Series *series = plot_series(plot, name, other_look(i));
        double value = i == 0 ? 1e6 : 100 - i;
        for (unsigned place = 1; place <= 3; place++) {
            plot_add_mark(plot, series, place, (Estimate){value, value, value});
        }
    }
    return plot;
}

static void assert_all_named_apart(const Layout *layout) {
    g_assert_cmpuint(layout->tags->len, ==, SERIES);
    for (guint i = 0; i < SERIES; i++) {
        const Tag *tag = &g_array_index(layout->tags, Tag, i);
        g_assert_true(tag->x > 0 && tag->x < PLOT_WIDTH && tag->y > 0 && tag->y < layout->height);
        for (guint j = 0; j < i; j++) {
            const Tag *other = &g_array_index(layout->tags, Tag, j);
            g_assert_cmpuint(tag->series, !=, other->series);
            g_assert_true(tag->x != other->x || ABS(tag->y - other->y) >= TEXT_HEIGHT);
        }
    }
}

static void test_lines_are_named_in_the_order_of_their_ends(void) {
    Plot *plot = crowded_plot("variant");
    g_auto(Layout) layout = layout_of(plot);
    assert_all_named_apart(&layout);
    for (guint i = 0; i < SERIES; i++) {
        const Tag *tag = &g_array_index(layout.tags, Tag, i);
        g_assert_cmpuint(tag->series, ==, i);
        g_assert_cmpint(tag->x, >, layout.right);
        g_assert_cmpint(tag->y, <, layout.bottom);
    }
    plot_free(plot);
}

static void test_long_names_go_into_the_key(void) {
    Plot *plot = crowded_plot("a-variant-with-a-long-name");
    g_auto(Layout) layout = layout_of(plot);
    assert_all_named_apart(&layout);
    g_assert_cmpint(g_array_index(layout.tags, Tag, 0).y, >, layout.bottom);
    plot_free(plot);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/layout/lines", test_lines_are_named_in_the_order_of_their_ends);
    g_test_add_func("/layout/long-names", test_long_names_go_into_the_key);

    return g_test_run();
}
