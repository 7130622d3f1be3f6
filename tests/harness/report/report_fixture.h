// Made-up runs with every field that the report shows.
#ifndef TESTS_HARNESS_REPORT_REPORT_FIXTURE_H
#define TESTS_HARNESS_REPORT_REPORT_FIXTURE_H

#include "harness/report/report.h"
#include "tests/harness/results/made_up.h"
#include "tests/support/support.h"

static inline void describe_machine(Machine *machine) {
    machine->processor = "Example CPU @ 3.00GHz";
    machine->system = "Linux 6.1 x86_64";
    machine->topology = "1 package, 2 cores, 2 hardware threads";
    machine->code_path = "avx2";
    machine->memory_bytes = 8ULL << 30;
}

static inline Results *new_run(void) {
    Results *results = made_up_run(0);
    describe_machine(results->machines->pdata[0]);
    return results;
}

// Its baseline is its first variant.
static inline Case *add_case(Results *results, const char *problem, const char *input, uint64_t size) {
    Case *measured = made_up_case(results, results->plan->len);
    list_add(results->plan, JOIN(problem, " ", input));
    measured->problem = problem;
    measured->input = keep_copy(input);
    measured->problem_summary = "the nearest thing";
    measured->description = "a made-up input";
    measured->size = size;
    measured->query_count = 1000;
    measured->size_unit = "pixel";
    measured->answer_noun = "answers";
    measured->error_unit = "pixels";
    return measured;
}

typedef struct Entrant {
    const char *name;
    double query_ns; // 0 for one that crashed
    double prepare_ns;
    int64_t kept_bytes;
    const char *contract; // exact, if not given
    int32_t threads;      // 1, if not given
} Entrant;

static inline Measurement *add_variant(Case *measured, Entrant entrant) {
    if (measured->measurements->len == 0) {
        measured->baseline = keep_copy(entrant.name);
    }
    Measurement *measurement = made_up_variant(measured, entrant.name, entrant.query_ns);
    measurement->contract = entrant.contract != NULL ? entrant.contract : "exact";
    measurement->threads = measurement->team = MAX(entrant.threads, 1);
    measurement->check.against = g_str_equal(measurement->contract, "none") ? "exact" : measurement->contract;
    if (!measurement->passed) {
        measurement->check.differences[VERDICT_CRASHED].detail = "killed by SIGSEGV";
        return measurement;
    }
    measurement->check.checked = measurement->check.tally.counts[VERDICT_IDENTICAL] = measured->query_count;
    measurement->kept_bytes = measurement->peak_bytes = entrant.kept_bytes;
    for (guint i = 0; i < measurement->prepare->len; i++) {
        g_array_index(measurement->prepare, Sample, i).nanoseconds = entrant.prepare_ns;
    }
    measurement->latency = (Latency){100, entrant.query_ns, 3 * entrant.query_ns, 7 * entrant.query_ns, "start (3, 4)"};
    return measurement;
}

// Of 1,000 answers, `count` get the verdict and are 2 pixels off.
static inline void add_difference(Measurement *measurement, const char *against, Verdict verdict, unsigned count) {
    Finding *difference = g_new(Finding, 1);
    *difference = (Finding){.against = against, .verdict = verdict, .checked = 1000};
    for (unsigned i = 0; i < 1000; i++) {
        tally_add(&difference->tally, i < count ? verdict : VERDICT_IDENTICAL, 2);
    }
    g_ptr_array_add(measurement->differences, difference);
}

// One of each kind, with this as every text.
static inline void add_exhibits(Case *measured, const char *text) {
    g_autoptr(Picture) picture = picture_new(8, 5);
    Exhibit *pictures = case_add_exhibit(measured, EXHIBIT_PICTURES, text, text);
    exhibit_add_picture(pictures, text, picture);
    exhibit_add_picture(pictures, text, picture);
    Exhibit *table = case_add_exhibit(measured, EXHIBIT_TABLE, text, text);
    exhibit_add_row(table, WORDS(text, "count"));
    exhibit_add_row(table, WORDS(text, "12"));
    Exhibit *chart = case_add_exhibit(measured, EXHIBIT_CHART, text, text);
    exhibit_set_axes(chart, text, true, text, false);
    for (int x = 1; x <= 16; x *= 2) {
        exhibit_add_point(chart, text, x, 100.0 / x);
    }
}

// Four problems with ten sizes each, and ten variants at three thread counts. "shared" is in every problem.
static inline Results *large_run(void) {
    Results *results = new_run();
    for (unsigned number = 0; number < 40; number++) {
        unsigned step = number % 10;
        const char *problem = textf("problem%u", number / 10);
        const char *input = textf("islands-%u", 64U << step);
        Case *measured = add_case(results, problem, input, 4096ULL << 2 * step);
        measured->series = "islands";
        measured->classic_old = textf("%s-v0", problem);
        measured->classic_new = textf("%s-v1", problem);
        for (unsigned i = 0; i < 30; i++) {
            unsigned kind = i % 10;
            const char *name = kind == 9 - number / 10 ? "shared" : textf("%s-v%u", problem, kind);
            Entrant entrant = {name, .threads = 1 << i / 10, .contract = kind % 4 == 3 ? "legacy" : "exact"};
            entrant.query_ns = step == 9 && kind == 2
                                   ? 0
                                   : (20 + (double)(measured->size >> 2 * kind)) * (10 - kind) / (1 + entrant.threads);
            entrant.kept_bytes = kind < 4 ? 0 : (int64_t)measured->size << kind >> 6;
            entrant.prepare_ns = 3.0 * (double)entrant.kept_bytes;
            Measurement *measurement = add_variant(measured, entrant);
            add_difference(measurement, kind % 4 == 3 ? "exact" : "legacy",
                           kind % 4 == 3 ? VERDICT_WORSE : VERDICT_BETTER, 212);
        }
        if (step == 5) {
            add_exhibits(measured, "A study");
        }
    }
    return results;
}

typedef struct Written {
    char *html, *markdown;
} Written;

static inline void written_clear(Written *written) {
    g_free(written->html);
    g_free(written->markdown);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Written, written_clear)

static inline char *read_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return get_text(path);
}

static inline Written write_report(const Results *results, const char *folder) {
    GError *error = NULL;
    report_write(results, folder, false, &error);
    g_assert_no_error(error);
    return (Written){read_in(folder, "report.html"), read_in(folder, "report.md")};
}

static inline void assert_lacks(const char *text, const char *part) {
    if (strstr(text, part) != NULL) {
        g_error("\"%s\" is in:\n%s", part, text);
    }
}

// In the first Markdown table that has this column, and a row with a cell that starts with `row`; or NULL.
static inline char *find_cell(const char *markdown, const char *row, const char *column) {
    g_auto(GStrv) lines = g_strsplit(markdown, "\n", -1);
    g_autofree char *start = g_strconcat("| ", row, NULL);
    int place = -1;
    for (size_t i = 1; lines[i] != NULL; i++) {
        g_auto(GStrv) cells = g_strsplit(lines[i], "|", -1);
        const bool is_header = *lines[i - 1] != '|';
        place = is_header ? -1 : place;
        for (int at = 0; cells[at] != NULL; at++) {
            place = g_str_equal(g_strstrip(cells[at]), column) && is_header ? at : place;
        }
        if (!is_header && place > 0 && strstr(lines[i], start) != NULL) {
            return g_strdup(cells[place]);
        }
    }
    return NULL;
}

// The cell starts with `expected`; for NULL, there is none or it is empty.
static inline void assert_cell(const char *markdown, const char *row, const char *column, const char *expected) {
    g_autofree char *cell = find_cell(markdown, row, column);
    if (expected == NULL ? cell != NULL && *cell != '\0' : cell == NULL || !g_str_has_prefix(cell, expected)) {
        g_error("%s of %s is \"%s\" in:\n%s", column, row, cell != NULL ? cell : "missing", markdown);
    }
}

// The paths of the files in FOLDER/plots that end like this.
static inline GPtrArray *plot_files(const char *folder, const char *ending) {
    g_autofree char *plots = g_build_filename(folder, "plots", NULL);
    g_autoptr(GDir) listing = g_dir_open(plots, 0, NULL);
    g_assert_nonnull(listing);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(listing); name != NULL; name = g_dir_read_name(listing)) {
        if (g_str_has_suffix(name, ending)) {
            g_ptr_array_add(paths, g_build_filename(plots, name, NULL));
        }
    }
    return paths;
}

#endif
