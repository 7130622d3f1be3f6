// Programs as variants: placeholders, a file for the answers, many cases for one start, and their own times.
#include "tests/support/findings.h"

static void assert_identical(const char *line) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "function", put_text("a b.txt", "text"), "--command", "cat",
                                      "--command", line, "--random", "0");
    assert_exit(run, 0);
    assert_contains(run->out, "1 of 1 answers identical");
}

static void test_placeholders(void) {
    assert_identical("dd status=none if={input}");
    assert_identical("sh -c 'echo a banner; cp {input} {answer}'");
    assert_identical("sh -c 'test $0 = 1 && cat $1' {scale} {input}");
    assert_identical("sh -c 'input=$0; cat ${input}' # a shell's own braces, and a comment");
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "function", "--command", "cat {queries}");
    assert_refused(run, "function has no {queries}");
    g_autoptr(Run) silent =
        RUN_ISOBENCH("verify", "walkable", "--command", "true {answer}", "--random", "1", "--shrink", "0");
    assert_exit(silent, 1);
    assert_contains(silent->out, "left no file of answers");
}

static void test_real_programs(void) {
    g_autoptr(Run) run =
        run_shell("seq 20000 | gzip >numbers.gz; programs=(--command 'gzip -dc {input}' --command 'pigz -dc {input}')\n"
                  "isobench verify function numbers.gz \"${programs[@]}\" --random 0 &&\n"
                  "isobench bench function numbers.gz \"${programs[@]}\" --quick -o programs");
    assert_exit(run, 0);
    assert_contains(run->out, "identical");
}

// It copies each case, counts its starts, and does what its first argument says before a case of 40 bytes or more.
static const char engine[] = "echo >>starts; count=0\n"
                             "tail -n +2 \"$2/cases.csv\" | while IFS=, read -r input queries scale answer times; do\n"
                             "  count=$((count + 1))\n"
                             "  if [ $(wc -c <\"$input\") -ge 40 ]; then eval \"$1\"; fi\n"
                             "  cp \"$input\" \"$answer\"\n"
                             "  printf 'prepare_ns,queries_ns\\n7000000000,3000000000\\n' >\"$times\"\n"
                             "done\n";

static Run *verify_engine(const char *trouble, const char *cases) {
    put_text("engine.sh", engine);
    put_text("starts", "");
    g_autofree char *line = g_strdup_printf("sh engine.sh '%s' {cases}", trouble);
    return RUN_ISOBENCH("verify", "function", "--command", "cat", "--command", line, "--random", cases, "--shrink",
                        "100", "--timeout", "100");
}

static void test_many_cases(void) {
    g_autoptr(Run) run = verify_engine(":", "1000");
    assert_exit(run, 0);
    assert_contains(run->out, "1,000 of 1,000 answers identical");
    g_autofree char *starts = get_text("starts");
    g_assert_cmpuint(strlen(starts), <=, 10);

    g_autoptr(Run) dying = verify_engine("exit 3", "200");
    assert_exit(dying, 1);
    assert_contains(dying->out, "exited with status 3");
    assert_contains(dying->out, "Shrunk to: 40 bytes");

    g_autoptr(Run) tiring = verify_engine("[ $count = 1 ] || exit 3", "200");
    assert_exit(tiring, 1);
    assert_contains(tiring->out, "among many cases, but not on this one alone");

    g_autoptr(Run) choosy = verify_engine("continue", "200");
    assert_exit(choosy, 1);
    assert_contains(choosy->out, "rejected the input");
    assert_contains(choosy->out, "Shrunk to: 40 bytes");
}

static void test_own_times(void) {
    put_text("engine.sh", engine);
    g_autoptr(Run) run = RUN_ISOBENCH("bench", "function", put_text("input", "text"), "--command",
                                      "sh engine.sh : {cases}", "--quick", "-o", "own");
    assert_exit(run, 0);
    g_autofree char *report = get_text("own/report.md");
    assert_contains(report, "7.00 s");
    assert_contains(report, "3.00 s");
    assert_contains(report, "its own");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/command/placeholders", test_placeholders);
    g_test_add_func("/command/real-programs", test_real_programs);
    g_test_add_func("/command/many-cases", test_many_cases);
    g_test_add_func("/command/own-times", test_own_times);
    return g_test_run();
}
