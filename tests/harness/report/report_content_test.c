// What the report concludes from known times.
#include "harness/results/gate.h"
#include "tests/harness/report/report_fixture.h"

// Words alone: without gnuplot, which report_files_test covers.
static char *markdown_of(const Results *results) {
    g_auto(Written) written = write_report(results, "out");
    return g_steal_pointer(&written.markdown);
}

static char *summary_of(const Results *results) {
    g_free(markdown_of(results));
    char *summary = get_text("out/summary.md");
    g_auto(GStrv) lines = g_strsplit(summary, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines) - 1, <=, 64);
    return summary;
}

static void test_who_may_win(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"plain", .query_ns = 9000});
    add_variant(measured, (Entrant){"rough", 10, .contract = "none"});
    add_variant(measured, (Entrant){"racy", .query_ns = 20});
    add_variant(measured, (Entrant){"honest", 3000, .kept_bytes = 4000});
    add_variant(measured, (Entrant){"racy", 0, .threads = 2});
    add_variant(add_case(results, "riddle", "other", 1000), (Entrant){"only", .query_ns = 1500});
    g_autofree char *markdown = markdown_of(results);
    g_autofree char *summary = summary_of(results);
    assert_cell(summary, "puzzle", "Fastest", "`honest`");
    assert_cell(markdown, "`honest`", "Time per query", "3.00 µs (");
    assert_cell(markdown, "`honest`", "Speed-up", "**3.00×** (");
    assert_cell(markdown, "`honest`", "Keeps", "3.91 KiB");
    assert_cell(markdown, "`plain`", "Variants", "`plain`, `honest`");
    assert_cell(markdown, "`racy`", "Result", "**fails**");
    assert_cell(markdown, "`racy`", "Threads", "2");
    assert_cell(markdown, "`racy`", "Verdict", "**crashed**");
    assert_cell(markdown, "`racy`", "What happened", "killed by SIGSEGV");
}

static void test_nobody_wins(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"broken", .query_ns = 0})->check.verdict = VERDICT_TIMEOUT;
    add_variant(measured, (Entrant){"rough", 10, .contract = "none"});
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`broken`", "Verdict", "**timeout**");
    assert_cell(markdown, "`rough`", "Speed-up", NULL);
}

static void test_same_code_is_no_winner(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"twin", .query_ns = 1000});
    add_variant(measured, (Entrant){"twin#2", .query_ns = 990});
    g_autofree char *markdown = markdown_of(results);
    g_autofree char *speedup = find_cell(markdown, "`twin#2`", "Speed-up");
    assert_contains(speedup, "undecided");
    assert_lacks(markdown, "×**");
}

static void test_noise_is_no_conclusion(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    measured->classic_old = "old";
    measured->classic_new = "new";
    add_variant(measured, (Entrant){"old", .query_ns = 4000});
    GArray *samples = add_variant(measured, (Entrant){"new", .query_ns = 1000})->query;
    for (guint i = 0; i < 3; i++) {
        g_array_index(samples, Sample, i).nanoseconds *= 1e5;
    }
    g_autofree char *markdown = markdown_of(results);
    assert_contains(markdown, "very noisy, undecided");
    assert_lacks(markdown, "×**");
}

static void test_one_variant(void) {
    g_autoptr(Results) results = new_run();
    add_variant(add_case(results, "puzzle", "input", 1000), (Entrant){"only", .query_ns = 1500});
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`only`", "Time per query", "1.50 µs");

    assert_cell(markdown, "`only`", "99th percentile", "4.50 µs");
    assert_cell(markdown, "`only`", "Slowest", "10.5 µs");
    assert_cell(markdown, "`only`", "Slowest query", "`start (3, 4)`");
    assert_contains(markdown, "isobench bench walkable -o repeated");
    assert_cell(markdown, "`only`", "Speed-up", NULL);
    assert_lacks(markdown, "incomplete");
}

static void test_few_queries_give_no_percentile(void) {
    g_autoptr(Results) results = new_run();
    add_variant(add_case(results, "puzzle", "input", 1000), (Entrant){"only", .query_ns = 1500})->latency.queries = 99;
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`only`", "99th percentile", "too few");
}

static void test_payback(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"quick", .query_ns = 1100});
    add_variant(measured, (Entrant){"slow", .query_ns = 9000});
    add_variant(measured, (Entrant){"quicker-but-legacy", 200, .contract = "legacy"});
    add_variant(measured, (Entrant){"index", 100, 250000, .kept_bytes = 8000});
    add_variant(measured, (Entrant){"useless", 5000, 250000, .kept_bytes = 8000});
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`index`", "Queries to repay it", "250");
    assert_cell(markdown, "`slow`", "Queries to repay it", NULL);
    assert_cell(markdown, "`useless`", "Queries to repay it", "never");
}

static void test_missing_cases_and_warnings(void) {
    g_autoptr(Results) results = new_run();
    list_add(results->plan, "puzzle lost");
    add_variant(add_case(results, "puzzle", "kept", 1000), (Entrant){"only", .query_ns = 1500});
    g_ptr_array_add(((Machine *)results->machines->pdata[0])->warnings, "the load is 9");
    g_autofree char *markdown = markdown_of(results);
    assert_contains(markdown, "It lacks 1 of 2 cases, first `puzzle lost`. The same command with `--resume`");
    assert_contains(markdown, "the load is 9");

    g_ptr_array_set_size(results->cases, 0);
    results->shard_count = 3;
    g_autofree char *empty = markdown_of(results);
    assert_contains(empty, "It lacks 2 of 2 cases, first `puzzle lost`. It is shard 1 of 3");
}

static void test_machines_share_no_line(void) {
    g_autoptr(Results) results = new_run();
    g_ptr_array_add(results->machines, machine_new());
    describe_machine(results->machines->pdata[1]);
    for (unsigned i = 1; i <= 4; i++) {
        const char *input = textf("input%u", i);
        Case *measured = add_case(results, "puzzle", input, 1000ULL * i);
        measured->machine = i % 2;
        add_variant(measured, (Entrant){"only", .query_ns = 100.0 * i});
    }
    g_autofree char *markdown = markdown_of(results);
    assert_contains(markdown, "several machines");
    assert_contains(markdown, "`input4, machine 1`");
    g_autofree char *data = get_text("out/plots/size-puzzle-machine-1.dat");
    assert_contains(data, "\n2000 200 ");
    assert_contains(data, "\n4000 400 ");
    assert_lacks(data, "\n3000 ");
}

static void test_same_file_name_in_two_folders(void) {
    g_autoptr(Results) results = new_run();
    add_variant(add_case(results, "puzzle", "a/room.png", 1000), (Entrant){"only", .query_ns = 100});
    add_variant(add_case(results, "puzzle", "b/room.png", 1000), (Entrant){"only", .query_ns = 100});
    g_autofree char *markdown = markdown_of(results);
    assert_contains(markdown, "`a/room.png`");
    assert_contains(markdown, "`b/room.png`");
}

static void test_huge_run_shrinks_to_a_summary(void) {
    g_autoptr(Results) results = new_run();
    for (unsigned i = 0; i < 800; i++) {
        const char *input = textf("room-with-a-long-name-%u.png", i);
        Case *measured = add_case(results, "puzzle", input, 1000);
        add_variant(measured, (Entrant){"plain", .query_ns = 9000});
        add_variant(measured, (Entrant){"quick", .query_ns = 1000});
    }
    g_autofree char *markdown = markdown_of(results);
    g_autofree char *summary = summary_of(results);
    assert_contains(summary, "### Passes: `quick` gives the same answers, and is faster than `plain`: **9.00×** (");
    assert_contains(summary, "- Answers, against `exact`: 800,000 on 800 inputs, all identical\n");
    assert_cell(markdown, "`quick`", "Over all inputs", "**9.00×** (");
    g_assert_cmpuint(strlen(markdown), <, 4000);
    g_autoptr(GPtrArray) scripts = plot_files("out", ".gp");
    g_assert_cmpuint(scripts->len, ==, 1);
}

// Of a series, the largest case that has all variants speaks for the problem.
static void test_several_problems_open_with_their_winners(void) {
    g_autoptr(Results) results = new_run();
    for (unsigned size = 1; size <= 3; size++) {
        const char *input = textf("input%u", size);
        Case *measured = add_case(results, "puzzle", input, 1000ULL * size);
        if (size < 3) {
            add_variant(measured, (Entrant){"plain", .query_ns = 8000.0 * size});
        }
        add_variant(measured, (Entrant){"library", 400, .kept_bytes = 9000})->origin = ORIGIN_PEER;
        add_variant(measured, (Entrant){"sloppy", 10, .contract = "legacy"});
        add_variant(measured, (Entrant){"index", 100, .kept_bytes = 4000});
    }
    add_variant(add_case(results, "riddle", "input", 1000), (Entrant){"only", .query_ns = 1500});
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`index`", "Speed-up", "**160×** (");
    assert_cell(markdown, "`sloppy`", "Against", "`legacy`");
    assert_cell(markdown, "`plain`", "Answers", "8,000");
    assert_cell(markdown, "`plain`", "Result", "**identical**");
    g_autofree char *summary = summary_of(results);
    assert_cell(summary, "puzzle", "Input", "`input2`");
    assert_cell(summary, "puzzle", "Fastest", "`index`");
    assert_cell(summary, "riddle", "Takes", "1.50 µs");
}

static void test_large_run_shows_a_chart_once(void) {
    g_autoptr(Results) results = new_run();
    for (unsigned i = 1; i <= 4; i++) {
        const char *input = textf("input%u", i);
        Case *measured = add_case(results, "puzzle", input, 1000);
        add_variant(measured, (Entrant){"only", .query_ns = 100});
        Exhibit *chart = case_add_exhibit(measured, EXHIBIT_CHART, "chart", "");
        exhibit_set_axes(chart, "x", false, "y", false);
        for (unsigned x = 0; x < (i == 3 ? 5 : 2); x++) {
            exhibit_add_point(chart, "only", x, 1);
        }
    }
    g_free(markdown_of(results));
    g_autoptr(GPtrArray) charts = plot_files("out", "-chart.gp");
    g_assert_cmpuint(charts->len, ==, 1);
    assert_contains(charts->pdata[0], "input3");
}

static void test_speedups_are_over_the_baseline(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"old", .query_ns = 4000});
    add_variant(measured, (Entrant){"library", .query_ns = 9000})->origin = ORIGIN_PEER;
    add_variant(measured, (Entrant){"sibling", .query_ns = 200});
    add_variant(measured, (Entrant){"best", .query_ns = 100});
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`best`", "Speed-up", "**40.0×** (");
    assert_cell(markdown, "`old`", "Speed-up", "baseline");
    assert_cell(markdown, "`library`", "Speed-up", "2.2");
    add_variant(measured, (Entrant){"mine", .query_ns = 400})->origin = ORIGIN_PLUGIN;
    g_autofree char *with_mine = markdown_of(results);
    assert_cell(with_mine, "`mine`", "Speed-up", "**10.0×** (");
    g_autofree char *summary = summary_of(results);
    assert_contains(summary, "### Passes: `mine` gives the same answers, and is faster than `old`");
}

static void test_classic_shows_the_fair_rival(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    measured->classic_old = "old";
    measured->classic_new = "new";
    measured->classic_fair = "fair";
    add_variant(measured, (Entrant){"best", .query_ns = 100});
    add_variant(measured, (Entrant){"old", .query_ns = 40000});
    add_variant(measured, (Entrant){"fair", .query_ns = 5000});
    add_variant(measured, (Entrant){"new", .query_ns = 1000});
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`new` | `old`", "Speed-up", "**40.0×** (");
    assert_cell(markdown, "`new` | `fair`", "Speed-up", "**5.00×** (");
}

static void test_better_answers_are_not_the_same(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"old", 4000, .contract = "legacy"});
    Measurement *mine = add_variant(measured, (Entrant){"mine", 1000, .contract = "legacy"});
    mine->origin = ORIGIN_PLUGIN;
    mine->check.verdict = VERDICT_BETTER;
    mine->check.tally.counts[VERDICT_IDENTICAL] = 640;
    mine->check.tally.counts[VERDICT_BETTER] = 360;
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`mine`", "Result", "36% better");
    g_autofree char *summary = summary_of(results);
    assert_contains(summary, "`mine` gives other answers (360 better)");
    assert_contains(summary, "of other answers");
    mine->kept_bytes = -1;
    mine->peak_bytes = 4096;
    g_autofree char *of_command = summary_of(results);
    assert_contains(of_command, ": at its peak ");
}

static void test_trivial_case_concludes_nothing(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"old", .query_ns = 4000});
    add_variant(measured, (Entrant){"new", .query_ns = 1000});
    Case *empty = add_case(results, "puzzle", "empty", 9000);
    empty->trivial = "it has nothing";
    add_variant(empty, (Entrant){"old", .query_ns = 9000});
    add_variant(empty, (Entrant){"new", .query_ns = 1});
    add_case(results, "puzzle", "rejected", 10)->trivial = "the reference rejects it";
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`new`", "Speed-up", "**4.00×** (");
    g_autofree char *summary = summary_of(results);
    assert_contains(summary, "faster than `old`: **4.0");
    assert_contains(summary, "leave out 2 trivial cases, first `empty` (it has nothing)");
}

static void test_bytes_have_a_throughput(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1 << 20);
    measured->size_unit = "byte";
    add_variant(measured, (Entrant){"only", .query_ns = 1e8});
    measured->query_count = 1;
    results->format = 1;
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`only`", "Throughput", "10.0 MiB/s");
    assert_contains(markdown, "format 1, whose old estimator");
}

static void test_losses(void) {
    g_autoptr(Results) results = large_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"base", .query_ns = 1000});
    add_variant(measured, (Entrant){"ours", .query_ns = 200});
    add_variant(measured, (Entrant){"ours", 800, .threads = 2});
    g_array_set_size(add_variant(measured, (Entrant){"script", .query_ns = 50000})->prepare, 0);
    g_autofree char *markdown = markdown_of(results);
    assert_cell(markdown, "`script` (whole process)", "Speed-up", "50.0× slower (");
    assert_cell(markdown, "`problem0-v1`", "At its worst", "4.38× (islands-64)");
    assert_cell(markdown, "`problem0-v3`", "Of which", "21.2% worse");
    assert_cell(markdown, "`problem0-v3`", "Mean error of a miss", "2.00 pixels");
    g_autofree char *threads = get_text("out/plots/threads-puzzle-input.dat");
    assert_contains(threads, "\n1 0.25 ");
    g_autofree char *summary = summary_of(results);
    assert_contains(summary, "- problem0 on islands-32768");
}

static void test_summary_of_the_worst_run_is_short(void) {
    g_autoptr(Results) results = new_run();
    results->limits.slowdown = 5;
    results->format = 1;
    for (unsigned i = 0; i < 6; i++) {
        Case *measured = add_case(results, "puzzle", (char[]){(char)('a' + i), 0}, 1000);
        for (unsigned j = 1; j <= 20; j++) {
            add_variant(measured, (Entrant){(char[]){(char)('a' + j), 0}, .query_ns = 1000.0 * j});
        }
    }
    list_add(results->plan, "puzzle lost");
    g_autofree char *plain = summary_of(results);
    assert_contains(plain, "The report has 7 more.");
    GString *drawing = g_string_new(NULL);
    while (drawing->len < 200) {
        g_string_append(drawing, "#\n");
    }
    const Finding check = {
        .variant = "c",
        .against = "b",
        .verdict = VERDICT_WORSE,
        .differences[VERDICT_WORSE] = {1, .smallest = keep_string(drawing), .counterexample = "again"}};
    g_ptr_array_add(results->checks, g_memdup2(&check, sizeof check));
    g_autofree char *summary = summary_of(results);
    assert_contains(summary, "\n#\n…\n#\n");
}

static void assert_headline(const Results *results, ExitCode outcome, const char *start, const char *part) {
    g_autofree char *summary = summary_of(results);
    g_assert_cmpint(results_outcome(results), ==, outcome);
    *strchr(summary, '\n') = '\0';
    g_assert_true(g_str_has_prefix(summary + strlen("### "), start));
    assert_contains(summary, part);
}

static void test_headline_agrees_with_the_exit_code(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    measured->query_count = 1;
    add_variant(measured, (Entrant){"old", .query_ns = 1000});
    Measurement *level = add_variant(measured, (Entrant){"level", .query_ns = 1000});
    add_variant(measured, (Entrant){"slow", .query_ns = 2000});
    for (guint i = 0; i < 3 * 18; i++) {
        g_array_index(((Measurement *)measured->measurements->pdata[i / 18])->query, Sample, i % 18).queries = 1;
    }
    assert_headline(results, EXIT_FINE, "Passes", "2 variants");
    results->limits.slowdown = 5;
    assert_headline(results, EXIT_TOO_SLOW, "Over a limit", "slow is 100");
    results->limits.slowdown = 101;
    assert_headline(results, EXIT_FINE, "Passes", "could not tell");
    results->must_decide = true;
    assert_headline(results, EXIT_UNDECIDED, "Undecided", "slow is 100");
    level->passed = false;
    level->check.verdict = VERDICT_CRASHED;
    assert_headline(results, EXIT_VARIANT_FAILED, "Fails", "`level`");
    level->passed = true;
    level->check.verdict = VERDICT_IDENTICAL;
    ((Measurement *)measured->measurements->pdata[0])->passed = false;
    assert_headline(results, EXIT_VARIANT_FAILED, "Fails", "old");
}

static void test_summary_of_a_change(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    Measurement *base = add_variant(measured, (Entrant){"base", .query_ns = 1000});
    Measurement *head = add_variant(measured, (Entrant){"head", .query_ns = 500});
    base->allocations = base->page_faults = 0;
    head->origin = ORIGIN_PLUGIN;
    head->allocations = 2;
    head->page_faults = 64.5;
    head->plugin.compiler = "clang 19";
    Change *change = &results->change;
    change->base = "0123";
    change->lines_changed = 3;
    change->lines_run = 2;
    g_ptr_array_add(change->lines_missed, "src/<b>@me.c:5");
    g_ptr_array_add(change->lines_missed, "src/<b>@me.c:8-9");
    g_ptr_array_add(change->lines_missed, "main.c");
    g_ptr_array_add(change->files, "lib.c");
    const Finding finding = {.variant = "head",
                             .against = "base",
                             .passed = true,
                             .cases = 9,
                             .differences[VERDICT_TIE] = {7, .smallest = "n = 1"},
                             .differences[VERDICT_BETTER] = {2, .smallest = "```n = 2", .counterexample = "a b"}};
    findings_add(results->checks, &finding);
    assert_headline(results, EXIT_FINE, "Passes", "2 of 3 changed lines");
    g_autofree char *summary = summary_of(results);
    const char *const parts[] = {
        "clang 19",          "`src/<b>@me.c:5,8-9`; ", ": `main.c`",           "**7 tie**",
        "```\nn = 1\n```",   "**2 better**",           "````\n```n = 2\n````", "`isobench replay 'a b'`",
        "0 → 2 allocations", "0 → 64.5 page faults"};
    assert_lacks(summary, "of other answers"); // the timed ones are identical
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(summary, parts[i]);
    }
    head->page_faults = 0.007;
    g_autofree char *warmed = summary_of(results);
    assert_lacks(warmed, "page faults");
    change->lines_run = 0;
    assert_headline(results, EXIT_FINE, "Passes: no changed line ran", "other answers");
    change->same_code = true;
    g_autofree char *unreached = summary_of(results);
    assert_contains(unreached, "`lib.c`");
    assert_lacks(unreached, "answers");
    assert_lacks(unreached, "×");
}

static void test_summary_has_a_row_for_each_input(void) {
    g_autoptr(Results) results = new_run();
    for (int i = 0; i < 2; i++) {
        Case *measured = add_case(results, "puzzle", i == 0 ? "/home/me/hall.png" : "/home/me/yard.png", 1000);
        measured->quality_name = "length";
        add_variant(measured, (Entrant){"base", .query_ns = 1000})->quality = 40;
        Measurement *head = add_variant(measured, (Entrant){"head", .query_ns = i == 0 ? 500 : 4000});
        head->quality = 40 - 2 * i;
        head->passed = i == 0;
        head->check.tally.counts[VERDICT_BETTER] = i == 0 ? 0 : 250;
    }
    g_autofree char *summary = summary_of(results);
    assert_cell(summary, "`hall.png`", "Answers", "identical");
    assert_cell(summary, "`hall.png`", "Speed-up", "**2.00×**");
    assert_cell(summary, "`yard.png`", "Answers", "20% better (of 1,250)");
    assert_cell(summary, "`yard.png`", "Mean length", "40 → 38");
    assert_cell(summary, "`yard.png`", "`head`", "4.00 µs");
    assert_cell(summary, "`yard.png`", "Speed-up", "4.00× slower");
    assert_lacks(summary, "/home/me");
}

static char *console_of(const Results *results) {
    FILE *stream = fopen("console.txt", "w");
    g_assert_nonnull(stream);
    report_print(results, "out", stream);
    fclose(stream);
    return get_text("console.txt");
}

static void test_console(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "in\033[2Jput", 1000);
    add_variant(measured, (Entrant){"plain", .query_ns = 9000});
    add_variant(measured, (Entrant){"速い", .query_ns = 9000});
    add_variant(measured, (Entrant){"broken", .query_ns = 0});
    g_autofree char *text = console_of(results);
    assert_contains(text, "\n  plain    exact    ");
    assert_contains(text, "\n  速い     exact    ");
    assert_contains(text, "broken failed: killed by SIGSEGV\n");
    assert_lacks(text, "\033");
    assert_lacks(text, " \n");
}

static void test_console_fits_110_columns(void) {
    g_autoptr(Results) results = new_run();
    Case *measured = add_case(results, "puzzle", "input", 1000);
    add_variant(measured, (Entrant){"boost-dijkstra", 1234, 123e6, 123456789, .contract = "skelerealms"});
    add_variant(measured, (Entrant){"command", .query_ns = 567e6})->origin = ORIGIN_COMMAND;
    add_variant(measured, (Entrant){"twin", .query_ns = 1234})->latency.slowest_query =
        "from (288.865, 22.823, 22.857) in \"overworld\" to (-134.677, 7.315, 176.985) in \"tunnel_001\"";
    g_autofree char *text = console_of(results);
    assert_contains(text, "\"tunnel_001\"\n");
    assert_contains(text, "\n  command ");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_assert_cmpint(g_utf8_strlen(*line, -1), <=, 110);
    }
}

static void ignore_warning(const char *domain, GLogLevelFlags level, const char *message, void *user) {
    (void)domain, (void)level, (void)message, (void)user;
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_setenv("PATH", "/nonexistent", TRUE);
    g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, ignore_warning, NULL);
    g_test_add_func("/report/who-may-win", test_who_may_win);
    g_test_add_func("/report/nobody-wins", test_nobody_wins);
    g_test_add_func("/report/same-code-is-no-winner", test_same_code_is_no_winner);
    g_test_add_func("/report/noise-is-no-conclusion", test_noise_is_no_conclusion);
    g_test_add_func("/report/one-variant", test_one_variant);
    g_test_add_func("/report/few-queries-give-no-percentile", test_few_queries_give_no_percentile);
    g_test_add_func("/report/payback", test_payback);
    g_test_add_func("/report/missing-cases-and-warnings", test_missing_cases_and_warnings);
    g_test_add_func("/report/machines-share-no-line", test_machines_share_no_line);
    g_test_add_func("/report/same-file-name-in-two-folders", test_same_file_name_in_two_folders);
    g_test_add_func("/report/huge-run-shrinks-to-a-summary", test_huge_run_shrinks_to_a_summary);
    g_test_add_func("/report/several-problems-open-with-their-winners", test_several_problems_open_with_their_winners);
    g_test_add_func("/report/headline-agrees-with-the-exit-code", test_headline_agrees_with_the_exit_code);
    g_test_add_func("/report/summary-of-a-change", test_summary_of_a_change);
    g_test_add_func("/report/summary-has-a-row-for-each-input", test_summary_has_a_row_for_each_input);
    g_test_add_func("/report/console", test_console);
    g_test_add_func("/report/console-fits-110-columns", test_console_fits_110_columns);
    g_test_add_func("/report/large-run-shows-a-chart-once", test_large_run_shows_a_chart_once);
    g_test_add_func("/report/speedups-are-over-the-baseline", test_speedups_are_over_the_baseline);
    g_test_add_func("/report/classic-shows-the-fair-rival", test_classic_shows_the_fair_rival);
    g_test_add_func("/report/better-answers-are-not-the-same", test_better_answers_are_not_the_same);
    g_test_add_func("/report/trivial-case-concludes-nothing", test_trivial_case_concludes_nothing);
    g_test_add_func("/report/bytes-have-a-throughput", test_bytes_have_a_throughput);
    g_test_add_func("/report/losses", test_losses);
    g_test_add_func("/report/summary-of-the-worst-run-is-short", test_summary_of_the_worst_run_is_short);
    return g_test_run();
}
