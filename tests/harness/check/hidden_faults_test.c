// Faults that no answer shows, or that no random case meets: --sanitize and --guided.
#include "harness/system/heap.h"
#include "tests/support/findings.h"

#include <sched.h>

// A search ends when it has found the fault, so this is a limit that a busy machine must not reach.
#define SEARCH "--guided", "400", "--random", "1", "--shrink", "100", "--json"

static void put_functions(void) {
    put_text("sums.c", "#include <isobench/function.h>\n"
                       "#include <stdlib.h>\n"
                       "#define SUM(name, step) ISO_FUNCTION(name, in, out) { unsigned sum = 0; \\\n"
                       "    for (size_t i = 0; i < in.size; i++) { sum += in.data[i]; step; } ISO_WRITE(out, sum); }\n"
                       "static volatile int sink;\n"
                       "SUM(plain, )\n"
                       "SUM(peeking, sink = in.data[i + (i == 4)])\n"
                       "SUM(shifting, sink = in.data[i] << (int)(i > 2) * 24)\n"
                       "SUM(stale, char *volatile gone = malloc(1); free(gone); if (i == 1) sink = *gone)\n"
                       "static unsigned word(const uint8_t *at) { unsigned w; memcpy(&w, at, 4); return w; }\n"
                       "SUM(by_word, sum += i == 3 && word(in.data) == 0x7a91c3e5)\n"
                       "SUM(by_text, sum += i == 3 && memcmp(in.data, \"RiFx\", 4) == 0)\n"
                       "SUM(by_bytes, if (i == 3 && in.data[0] == 'Q' && in.data[1] == 201 && in.data[2] == 7 && "
                       "in.data[3] == 'z') abort())\n"
                       "SUM(unseen, if (i == 3 && word(in.data) == 0x7a91c3e5) sink = in.data[in.size])\n"
                       "SUM(frail, if (in.data[i] == 'x') abort())\n");
}

static void assert_input(JsonValue *findings, const char *variant, const void *bytes, size_t size) {
    g_autofree char *path =
        g_build_filename(finding_text(finding_of(findings, variant), "counterexample"), "input.bin", NULL);
    g_autofree char *input = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &input, &length, NULL));
    g_assert_cmpuint(length, ==, size);
    g_assert_cmpint(memcmp(input, bytes, size), ==, 0);
}

static void test_reports_are_verdicts(const void *compiler) {
    g_setenv("CC", compiler, TRUE);
    g_autoptr(Run) blind =
        RUN_ISOBENCH("verify", "function", "--plugin", "sums.c", "--variant", "shifting,stale", "--random", "100");
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "function", "--plugin", "sums.c", "--variant", "plain,peeking,shifting,stale",
                     "--sanitize", "--random", "30", "--shrink", "100", "--json");
    assert_exit(blind, 0);
    assert_exit(run, 1);
    g_autoptr(JsonValue) findings = parse_findings(run);
    g_assert_cmpstr(finding_text(finding_of(findings, "plain"), "verdict"), ==, "identical");
    const char *const expected[][3] = {{"peeking", "sums.c:7", "outside its input"},
                                       {"shifting", "sums.c:8", "left shift of"},
                                       {"stale", "sums.c:9", "heap-use-after-free"}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        JsonValue *finding = finding_of(findings, expected[i][0]);
        g_assert_cmpstr(finding_text(finding, "fault"), ==, "sanitizer");
        assert_contains(finding_text(finding, "detail"), expected[i][1]);
        assert_contains(finding_text(finding, "detail"), expected[i][2]);
    }
    assert_input(findings, "peeking", "\0\0\0\0\0", 5);
    assert_input(findings, "stale", "\0\0", 2);
    g_autoptr(Run) again = RUN_ISOBENCH("replay", finding_text(finding_of(findings, "stale"), "counterexample"));
    assert_exit(again, 1);
    assert_contains(again->err, "freed by thread");
    g_autoptr(Run) here =
        RUN_ISOBENCH("replay", "--in-process", finding_text(finding_of(findings, "stale"), "counterexample"));
    assert_exit(here, 1);
    assert_contains(here->err, "freed by thread");
    g_unsetenv("CC");
}

static void test_library_built_with_a_sanitizer(void) {
    g_autoptr(Run) run = RUN_ISOBENCH(
        "verify", "function", "--plugin", "sums.so", "--variant", "stale", "--random", "30", "--shrink", "0", "--build",
        "cc -g -shared -fPIC -fsanitize=address -I\"$ISOBENCH_INCLUDE_DIR\" sums.c -o sums.so");
    assert_exit(run, 1);
    assert_contains(run->out, "heap-use-after-free");
    g_autoptr(Run) timed = RUN_ISOBENCH("bench", "function", "sums.c", "--plugin", "sums.so", "--variant", "plain",
                                        "--threads", "1", "--quick", "-o", "timed");
    assert_exit(timed, 0);
    assert_contains(timed->err, "plain was built with a sanitizer");
}

static void test_magic_numbers(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "function", "--plugin", "sums.c", "--variant", "by_word,by_text,by_bytes", SEARCH);
    assert_exit(run, 1);
    g_autoptr(JsonValue) findings = parse_findings(run);
    g_assert_cmpuint(count_findings(findings), ==, 6);
    const char *const magic[] = {"\xe5\xc3\x91\x7a", "RiFx", "Q\311\007z"};
    for (size_t i = 0; i < G_N_ELEMENTS(magic); i++) {
        g_assert_cmpstr(finding_text(finding_at(findings, i), "verdict"), ==, "identical");
        g_assert_cmpstr(finding_text(finding_at(findings, 3 + i), "input"), ==, "guided");
        g_autofree char *input = counterexample_file(finding_at(findings, 3 + i), "input.bin");
        g_assert_cmpstr(input, ==, magic[i]);
    }
}

static void test_guided_with_sanitizers(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "function", "--plugin", "sums.c", "--variant", "unseen", "--sanitize", SEARCH);
    assert_exit(run, 1);
    assert_contains(run->out, "sums.c:14");
}

static void test_reference_that_dies(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "function", "--plugin", "sums.c", "--variant", "by_word", "--against", "frail", SEARCH);
    assert_exit(run, 1);
    g_autoptr(JsonValue) findings = parse_findings(run);
    g_assert_cmpstr(finding_text(finding_at(findings, 1), "verdict"), ==, "worse");
}

static void test_drawn_problem(void) {
    put_text("twice.c",
             "#include <isobench/problem.h>\n"
             "struct twice { int64_t number; };\n"
             "ISO_PROBLEM(twice, args, draw) { args->number = iso_draw_int(draw, \"number\", 0, UINT32_MAX); }\n"
             "ISO_VARIANT(twice, plain, args, out) { int64_t n = args->number * 2; ISO_WRITE(out, n); }\n"
             "ISO_VARIANT(twice, odd, args, out) {\n"
             "    int64_t n = args->number * 2 + (args->number == 2056373221); ISO_WRITE(out, n); }\n");
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "twice", "--plugin", "twice.c", SEARCH);
    assert_exit(run, 1);
    assert_contains(run->out, "2056373221");
}

// Each template passes, and all its cases are valid ones. A search lasts for its time, so they share one processor.
static void test_built_in_problems(void) {
    g_autofree char *script = g_strdup_printf(
        "for problem in walkable raster snap route; do\n"
        "    isobench new $problem mine -o $problem >/dev/null\n"
        "    taskset -c %d isobench verify $problem --plugin $problem/mine.c --guided 1 --random 1 >$problem/out &\n"
        "    searches+=($!)\n"
        "done\n"
        "for search in ${searches[*]}; do wait $search || failed=1; done; cat {walkable,raster,snap,route}/out; exit "
        "$failed",
        sched_getcpu());
    g_autoptr(Run) run = run_shell(script);
    assert_exit(run, 0);
    g_assert_cmpstr(run->err, ==, "");
    g_assert_true(
        g_regex_match_simple("(reach [1-9]\\d* of the [1-9]\\d* branches.*){4}", run->out, G_REGEX_DOTALL, 0));
}

static void test_magic_start(void) {
    g_autoptr(Run) run =
        run_shell("isobench new walkable mine -o start >/dev/null && sed -i 's/return best != INT64_MAX/"
                  "return best != INT64_MAX \\&\\& start.x != 12345/' start/mine.c && "
                  "isobench verify walkable --plugin start/mine.c --guided 400 --random 1");
    assert_exit(run, 1);
    assert_contains(run->out, "at (12345, ");
}

static void test_exceptions_and_threads(void) {
    put_text("modern.cpp", "#include <isobench/function.h>\n"
                           "#include <stdexcept>\n"
                           "#include <thread>\n"
                           "#include <vector>\n"
                           "ISO_FUNCTION(third, in, out) {\n"
                           "    std::vector<uint8_t> copy(in.data, in.data + in.size);\n"
                           "    uint8_t byte = 0;\n"
                           "    try { byte = copy.at(1); } catch (const std::out_of_range &) { return; }\n"
                           "    std::thread([&] { byte = copy[2]; }).join();\n"
                           "    ISO_WRITE(out, byte);\n"
                           "}\n");
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "function", "--plugin", "modern.cpp", "--sanitize", "--random", "100");
    assert_exit(run, 1);
    assert_contains(run->out, "modern.cpp:9");
    assert_contains(run->out, "heap-buffer-overflow");
}

static void test_code_that_is_not_reached(void) {
    put_text("dead.c", "#include <isobench/function.h>\n"
                       "static volatile int never;\n"
                       "ISO_FUNCTION(only, in, out) {\n"
                       "    if (never) {\n"
                       "        iso_write(out, in.data, in.size);\n"
                       "    }\n"
                       "}\n");
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "function", "--plugin", "dead.c", "--guided", "1", "--sanitize", "--random", "1");
    assert_exit(run, 0);
    assert_contains(run->out, "reach 2 of the 3 branches in your source (66%). Not reached: dead.c:5.");
}

static void test_refusals(void) {
    g_autoptr(Run) sanitized =
        RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("seldom_wrong"), "--sanitize");
    assert_refused(sanitized, "--sanitize needs");
    g_autoptr(Run) guided =
        RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("seldom_wrong"), "--guided", "1");
    assert_refused(guided, "as a source file");
    put_text("bin/clang", "#!/bin/sh\nexit 127\n");
    g_autoptr(Run) missing =
        run_shell("chmod +x bin/clang; PATH=$PWD/bin:$PATH isobench verify function --plugin sums.c --guided 1");
    assert_refused(missing, "apt install clang libclang-rt-dev");
}

int main(int argc, char **argv) {
    if (BUILT_WITH_SANITIZER) {
        return 77; // a second runtime cannot join the first
    }
    test_init(&argc, &argv);
    put_functions();
    // Else each report waits for the C library's debugging information to be unpacked.
    g_setenv("LLVM_SYMBOLIZER_OPTS", "--debug-file-directory=/nonexistent", TRUE);
    g_test_add_data_func("/sanitize/gcc", "gcc", test_reports_are_verdicts);
    g_test_add_data_func("/sanitize/clang", "clang", test_reports_are_verdicts);
    g_test_add_func("/sanitize/library", test_library_built_with_a_sanitizer);
    g_test_add_func("/sanitize/exceptions-and-threads", test_exceptions_and_threads);
    g_test_add_func("/guided/magic-numbers", test_magic_numbers);
    g_test_add_func("/guided/with-sanitizers", test_guided_with_sanitizers);
    g_test_add_func("/guided/reference-that-dies", test_reference_that_dies);
    g_test_add_func("/guided/drawn-problem", test_drawn_problem);
    g_test_add_func("/guided/built-in-problems", test_built_in_problems);
    g_test_add_func("/guided/magic-start", test_magic_start);
    g_test_add_func("/guided/code-that-is-not-reached", test_code_that_is_not_reached);
    g_test_add_func("/guided/refusals", test_refusals);
    return g_test_run();
}
