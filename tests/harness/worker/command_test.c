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

// It copies each case, counts its starts, and runs into TROUBLE before a case of 40 bytes or more. It is in C, since a
// script would start programs for each case.
static const char engine[] = "#include <stdio.h>\n"
                             "#include <string.h>\n"
                             "int main(int argc, char **argv) {\n"
                             "    static char line[20000], bytes[65536];\n"
                             "    fputc('\\n', fopen(\"starts\", \"a\"));\n"
                             "    sprintf(line, \"%s/cases.csv\", argv[1]);\n"
                             "    FILE *cases = fopen(line, \"r\");\n"
                             "    fgets(line, sizeof line, cases);\n"
                             "    for (int count = 1; fgets(line, sizeof line, cases) != NULL; count++) {\n"
                             "        char *rest = line, *fields[5];\n"
                             "        for (int i = 0; i < 5; i++) fields[i] = strsep(&rest, \",\\n\");\n"
                             "        FILE *input = fopen(fields[0], \"r\");\n"
                             "        size_t size = fread(bytes, 1, sizeof bytes, input);\n"
                             "        if (size >= 40) { TROUBLE; }\n"
                             "        FILE *answer = fopen(fields[3], \"w\"), *times = fopen(fields[4], \"w\");\n"
                             "        do fwrite(bytes, 1, size, answer);\n"
                             "        while ((size = fread(bytes, 1, sizeof bytes, input)) > 0);\n"
                             "        fputs(\"prepare_ns,queries_ns\\n7000000000,3000000000\\n\", times);\n"
                             "        fclose(input), fclose(answer), fclose(times);\n"
                             "    }\n"
                             "}\n";

static void build_engine(const char *trouble) {
    g_autofree char *flag = g_strconcat("-DTROUBLE=", trouble, NULL);
    g_autoptr(Run) run =
        run_program((const char *const[]){"cc", flag, put_text("engine.c", engine), "-o", "engine", NULL});
    assert_exit(run, 0);
}

static Run *verify_engine(const char *trouble, const char *cases) {
    build_engine(trouble);
    put_text("starts", "");
    return RUN_ISOBENCH("verify", "function", "--command", "cat", "--command", "./engine {cases}", "--random", cases,
                        "--shrink", "100", "--timeout", "100");
}

static void test_many_cases(void) {
    g_autoptr(Run) run = verify_engine("", "1000");
    assert_exit(run, 0);
    assert_contains(run->out, "1,000 of 1,000 answers identical");
    g_autofree char *starts = get_text("starts");
    g_assert_cmpuint(strlen(starts), <=, 10);

    g_autoptr(Run) dying = verify_engine("return 3", "200");
    assert_exit(dying, 1);
    assert_contains(dying->out, "exited with status 3");
    assert_contains(dying->out, "Shrunk to: 40 bytes");

    g_autoptr(Run) tiring = verify_engine("if (count > 1) return 3", "200");
    assert_exit(tiring, 1);
    assert_contains(tiring->out, "among many cases, but not on this one alone");

    g_autoptr(Run) choosy = verify_engine("continue", "200");
    assert_exit(choosy, 1);
    assert_contains(choosy->out, "rejected the input");
    assert_contains(choosy->out, "Shrunk to: 40 bytes");
}

static void test_own_times(void) {
    build_engine("");
    g_autoptr(Run) run = RUN_ISOBENCH("bench", "function", put_text("input", "text"), "--command", "./engine {cases}",
                                      "--quick", "-o", "own");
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
