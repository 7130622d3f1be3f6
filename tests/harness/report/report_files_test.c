// The files of a report, as `isobench report` and gnuplot write them.
#include "tests/harness/report/report_fixture.h"

#include <glib/gstdio.h>

// Two sizes at three thread counts, with a crash and exhibits, so that every kind of plot is drawn.
static Results *small_run(const char *name) {
    Results *results = new_run();
    for (unsigned size = 1; size <= 2; size++) {
        const char *input = textf("%s%u", name, size);
        Case *measured = add_case(results, name, input, 10000ULL * size);
        measured->series = name;
        measured->classic_old = "plain";
        measured->classic_new = name;
        for (int32_t threads = 1; threads <= 4; threads *= 2) {
            add_variant(measured, (Entrant){"plain", 9000.0 * size / threads, .threads = threads});
            add_variant(measured, (Entrant){name, 300.0 / threads, 1e6 * size, 50000, .threads = threads});
            add_variant(measured, (Entrant){"fragile", size == 1 ? 500 : 0, .threads = threads});
        }
    }
    add_exhibits(results->cases->pdata[0], name);
    return results;
}

static void report_quietly(const Results *results, const char *folder) {
    save_run(results, folder);
    g_autoptr(Run) run = RUN_ISOBENCH("report", folder);
    assert_exit(run, 0);
    g_assert_cmpstr(run->err, ==, "");
}

static void note_element(GMarkupParseContext *context, const char *element, const char **names, const char **values,
                         void *user, GError **error) {
    (void)context, (void)user, (void)error;
    g_assert_cmpstr(element, !=, "script");
    for (size_t i = 0; names[i] != NULL; i++) {
        g_assert_false(g_str_has_prefix(names[i], "on"));
        g_assert_true(!g_str_equal(names[i], "src") || g_str_has_prefix(values[i], "data:"));
    }
}

static void note_text(GMarkupParseContext *context, const char *text, size_t length, void *user, GError **error) {
    (void)context, (void)error;
    g_string_append_c(g_string_append_len(user, text, (gssize)length), '\n');
}

// The text of a page or an SVG, which must be well-formed, free of scripts and control bytes, and self-contained.
static char *text_in(const char *path) {
    g_autofree char *markup = get_text(path);
    for (const char *c = markup; *c != '\0'; c++) {
        g_assert_true(!g_ascii_iscntrl(*c) || *c == '\n' || *c == '\t');
    }
    GString *text = g_string_new(NULL);
    const GMarkupParser parser = {.start_element = note_element, .text = note_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, text, NULL);
    GError *error = NULL;
    if (g_markup_parse_context_parse(context, markup, -1, &error)) {
        g_markup_parse_context_end_parse(context, &error);
    }
    g_assert_no_error(error);
    return g_string_free(text, FALSE);
}

typedef struct OddName {
    const char *name;
    const char *shown;   // in a page or a plot, if not as it is
    const char *in_cell; // as a name in a table of Markdown
    const char *escaped; // as a caption in Markdown
} OddName;

static const OddName odd_names[] = {
    {"`touch ran` \"q\" 'r'", NULL, "| `` `touch ran` \"q\" 'r' `` |", "\n\\`touch ran\\` \"q\" 'r'\n"},
    {"<script>a</script>", NULL, "| `<script>a</script>` |", "\n\\<script\\>a\\</script\\>\n"},
    {"a\n!touch ran\n\001\r", "a\\n!touch ran\\n\\x01\\x0d", "| `a\\n!touch ran\\n\\x01\\x0d` |",
     "\na\\\\n!touch ran\\\\n"},
    {"=a_b_|*c*^{d}@ink\\", NULL, "| `=a_b_\\|*c*^{d}@ink\\` |", "\n\\=a\\_b\\_\\|\\*c\\*^{d}@<!-- -->ink\\\\\n"},
    {"< touch ran %s #7'1", NULL, "| `< touch ran %s #7'1` |", "\n\\< touch ran %s \\#7'1\n"},
    {"1. [Côte](b) 地図 \xff", "1. [Côte](b) 地図 \uFFFD", "| `1. [Côte](b) 地図 \uFFFD` |", "\n1\\. \\[Côte\\](b)"},
};

static void test_odd_name(const void *data) {
    const OddName *odd = data;
    g_autoptr(Results) results = small_run(odd->name);
    Case *first = results->cases->pdata[0];
    first->size_unit = odd->name;
    first->description = odd->name;
    results->command = odd->name;
    report_quietly(results, "odd `touch ran` 'folder'");
    g_assert_cmpint(g_chdir("odd `touch ran` 'folder'"), ==, 0);

    const char *shown = odd->shown != NULL ? odd->shown : odd->name;
    g_autofree char *line = g_strconcat("\n", shown, "\n", NULL);
    g_autofree char *page = text_in("report.html");
    assert_contains(page, line);
    g_autofree char *markdown = get_text("report.md");
    assert_contains(markdown, odd->in_cell);
    assert_contains(markdown, odd->escaped);

    g_autoptr(GPtrArray) scripts = plot_files(".", ".gp");
    g_autoptr(GPtrArray) plots = plot_files(".", ".svg");
    g_assert_cmpuint(plots->len, ==, scripts->len);
    g_assert_cmpuint(plots->len, >=, 10);
    for (guint i = 0; i < plots->len; i++) {
        g_autofree char *text = text_in(plots->pdata[i]);
        assert_contains(text, line);
        g_autofree char *script = get_text(scripts->pdata[i]);
        assert_lacks(script, "`");
    }
    g_assert_cmpint(g_chdir(".."), ==, 0);
}

// gnuplot's SVG terminal copies whatever starts like this.
static void test_name_like_an_entity(void) {
    g_autoptr(Results) results = new_run();
    add_variant(add_case(results, "puzzle", "input", 1), (Entrant){"&#xZ; \uFFFF", .query_ns = 5});
    report_quietly(results, "entity");
    g_autofree char *text = text_in("entity/plots/overview.svg");
    assert_contains(text, "#xZ; \uFFFD");
}

static void add_colours(GHashTable *colours, const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char *colour = g_match_info_fetch(match, 1), *variant = g_match_info_fetch(match, 2);
        const char *earlier = g_hash_table_lookup(colours, variant);
        g_assert_cmpstr(colour, ==, earlier != NULL ? earlier : colour);
        g_hash_table_insert(colours, variant, colour);
    }
}

static void test_one_colour_for_each_variant(void) {
    g_autoptr(Results) results = large_run();
    g_auto(Written) written = write_report(results, "large");
    g_autoptr(GHashTable) colours = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) scripts = plot_files("large", ".gp");
    for (guint i = 0; i < scripts->len; i++) {
        g_autofree char *script = get_text(scripts->pdata[i]);
        add_colours(colours, "set style line \\d+ linecolor rgb '#(\\w+)'.* # \"(shared|problem.*)\"", script);
    }
    g_assert_cmpuint(g_hash_table_size(colours), ==, 37);
    add_colours(colours, "--colour:#(\\w+)\">([^<]*)<", written.html);
    g_assert_cmpuint(g_hash_table_size(colours), ==, 37);
    for (guint i = 0; i < results->cases->len; i++) {
        const GPtrArray *measurements = ((const Case *)results->cases->pdata[i])->measurements;
        g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint j = 0; j < measurements->len; j++) {
            g_hash_table_add(used,
                             g_hash_table_lookup(colours, ((const Measurement *)measurements->pdata[j])->variant));
        }
        g_assert_cmpuint(g_hash_table_size(used), ==, 10);
    }
    g_autoptr(GPtrArray) documents = plot_files("large", ".pdf");
    g_assert_cmpuint(documents->len, ==, scripts->len);
}

static void test_repeats_from_results_json(void) {
    g_autoptr(Results) results = small_run("index");
    g_auto(Written) direct = write_report(results, "direct");
    report_quietly(results, "stored");
    g_autofree char *html = get_text("stored/report.html");
    g_autofree char *markdown = get_text("stored/report.md");
    g_assert_cmpstr(markdown, ==, direct.markdown);
    g_assert_true(g_str_equal(html, direct.html));
    assert_contains(html, "data:image/svg+xml");
    assert_contains(html, "data:image/png");

    g_autofree char *sizes = text_in("stored/plots/size-index-index.svg");
    assert_contains(sizes, "fragile (crashed)");
    g_autofree char *times = text_in("stored/plots/overview.svg");
    assert_contains(times, "\ncrashed\n");
}

static void test_script_draws_its_plot_again(void) {
    g_autoptr(Results) results = small_run("index");
    report_quietly(results, "again");
    g_assert_cmpint(g_chdir("again/plots"), ==, 0);
    g_autofree char *before = text_in("size-index-index.svg");
    g_assert_cmpint(g_unlink("size-index-index.svg"), ==, 0);
    g_autoptr(Run) run = run_program((const char *const[]){"gnuplot", "-d", "size-index-index.gp", NULL});
    assert_exit(run, 0);
    g_assert_cmpstr(run->err, ==, "");
    g_autofree char *after = text_in("size-index-index.svg");
    g_assert_cmpstr(after, ==, before);
    g_assert_cmpint(g_chdir("../.."), ==, 0);
}

static void test_only_stale_plots_go(void) {
    g_autoptr(Results) earlier = small_run("earlier");
    g_autoptr(Results) later = small_run("later");
    report_quietly(earlier, "reused");
    put_text("reused/plots/mine.svg", "my own");
    report_quietly(later, "reused");
    g_autoptr(GPtrArray) files = plot_files("reused", "");
    for (guint i = 0; i < files->len; i++) {
        assert_lacks(files->pdata[i], "earlier");
        assert_lacks(files->pdata[i], "/.");
    }
    g_assert_true(g_file_test("reused/plots/mine.svg", G_FILE_TEST_EXISTS));
    g_assert_true(g_file_test("reused/plots/inputs-later.pdf", G_FILE_TEST_EXISTS));
}

static void test_without_gnuplot(void) {
    g_autoptr(Results) results = small_run("index");
    report_quietly(results, "bare");
    g_autoptr(Run) run =
        run_program((const char *const[]){"env", "PATH=/nonexistent", program_path(), "report", "bare", NULL});
    assert_exit(run, 0);
    assert_contains(run->err, "install gnuplot");
    g_autofree char *html = get_text("bare/report.html");
    assert_contains(html, "<table>");
    assert_lacks(html, "image/svg");
    g_autofree char *markdown = get_text("bare/report.md");
    assert_lacks(markdown, ".svg");
    g_assert_true(g_file_test("bare/plots/inputs-index.gp", G_FILE_TEST_EXISTS));
    g_assert_false(g_file_test("bare/plots/inputs-index.svg", G_FILE_TEST_EXISTS));
}

// As gnuplot 6 does with an escape that it reads differently: a control byte in the SVG, no PDF, and exit code 0.
static void test_malformed_plot_is_told(void) {
    g_autoptr(Results) results = small_run("index");
    save_run(results, "spoilt");
    put_text("bin/gnuplot",
             "#!/bin/bash\nfor script in *.gp; do printf '<svg>\\004 and more</svg>' >\"${script%.gp}.svg\"; done\n");
    g_autoptr(Run) run = run_shell("chmod +x bin/gnuplot && PATH=$PWD/bin:$PATH isobench report spoilt");
    assert_exit(run, 0);
    assert_contains(run->err, "gnuplot did not draw");
    g_autofree char *markdown = get_text("spoilt/report.md");
    assert_lacks(markdown, ".svg");
}

static void test_trimmed_folder_has_what_the_markdown_shows(void) {
    g_autoptr(Results) results = large_run();
    report_quietly(results, "trimmed");
    g_autoptr(Run) run =
        run_shell("isobench report --trim trimmed && cd trimmed && "
                  "diff <(grep -o 'plots/[a-z0-9.-]*' report.md | sort) <(ls plots/* | grep -v index.txt | sort)");
    assert_exit(run, 0);
    g_assert_true(g_file_test("trimmed/plots/overview.svg", G_FILE_TEST_EXISTS));
}

// gnuplot would stop at any of these, and with it all later plots.
static void test_charts_with_awkward_values(void) {
    static const ChartPoint awkward[][2] = {
        {{0, 0}, {0, 0}},
        {{1, 5}, {1, 5}},
        {{-3, -4}, {2, 7}},
        {{1e-300, 1e300}, {1, 1}},
        {{1, 1}, {1 + 1e-12, 1 + 1e-12}},
        {{1e-20, 1e20}, {1e20, 1e-20}},
        {{-2, -2}, {-2, -2}},
    };
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 0);
    add_variant(measured, (Entrant){"only", .query_ns = 5});
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(awkward); i++) {
        Exhibit *chart = case_add_exhibit(measured, EXHIBIT_CHART, "chart", "");
        exhibit_set_axes(chart, "x", i % 2, "y", i % 2);
        exhibit_add_point(chart, "only", awkward[i / 2][0].x, awkward[i / 2][0].y);
        exhibit_add_point(chart, "only", awkward[i / 2][1].x, awkward[i / 2][1].y);
    }
    report_quietly(results, "awkward");
    g_autoptr(GPtrArray) plots = plot_files("awkward", ".svg");
    // The case's own plot, and all charts but the negative one on logarithmic axes.
    g_assert_cmpuint(plots->len, ==, 2 * G_N_ELEMENTS(awkward));
}

static void test_refusals(void) {
    put_text("empty/other.txt", "");
    g_autoptr(Run) empty = RUN_ISOBENCH("report", "empty");
    assert_refused(empty, "results.json");
    g_assert_false(g_file_test("empty/plots", G_FILE_TEST_EXISTS));

    g_autoptr(Results) results = small_run("index");
    save_run(results, "blocked");
    put_text("blocked/plots", "a file");
    g_autoptr(Run) blocked = RUN_ISOBENCH("report", "blocked/results.json");
    assert_refused(blocked, "blocked/plots");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(odd_names); i++) {
        g_autofree char *path = g_strdup_printf("/report/odd-name-%zu", i);
        g_test_add_data_func(path, &odd_names[i], test_odd_name);
    }
    g_test_add_func("/report/name-like-an-entity", test_name_like_an_entity);
    g_test_add_func("/report/one-colour-for-each-variant", test_one_colour_for_each_variant);
    g_test_add_func("/report/repeats-from-results-json", test_repeats_from_results_json);
    g_test_add_func("/report/script-draws-its-plot-again", test_script_draws_its_plot_again);
    g_test_add_func("/report/only-stale-plots-go", test_only_stale_plots_go);
    g_test_add_func("/report/without-gnuplot", test_without_gnuplot);
    g_test_add_func("/report/charts-with-awkward-values", test_charts_with_awkward_values);
    g_test_add_func("/report/malformed-plot-is-told", test_malformed_plot_is_told);
    g_test_add_func("/report/trimmed-folder", test_trimmed_folder_has_what_the_markdown_shows);
    g_test_add_func("/report/refusals", test_refusals);
    return g_test_run();
}
