// `isobench ab` on small git repositories.
#include "tests/support/support.h"

#define AB "isobench ab main walkable room.png --quick --random 100 --force -o ../out --cflags '-Isrc src/*.c' "

// Everything in the repository, git's own files too. Whoever reads a shared index gives it a new date.
#define SNAPSHOT "find . ! -name 'sharedindex.*' -printf '%p %s %T@\\n' | sort; find . -type f -exec md5sum {} + | sort"

static const char plugin[] =
    "#include <isobench/plugin.h>\n"
    "#include \"nearer.h\"\n"
    "static bool nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {\n"
    "    const iso_mask *mask = (const iso_mask *)state;\n"
    "    const iso_point start = iso_walkable_start(query);\n"
    "    const iso_rect window = iso_walkable_window(mask, query);\n"
    "    long long best = -1;\n"
    "    for (int32_t x = window.left; x <= window.right; x++)\n"
    "        for (int32_t y = window.top; y <= window.bottom; y++)\n"
    "            if (mask->pixels[y * mask->width + x] != 0 && nearer(x - start.x, y - start.y, mask->width, &best)) "
    "{\n"
    "                const iso_point pixel = {x, y};\n"
    "                *found = iso_walkable_answer(query, pixel);\n"
    "            }\n"
    "    return best >= 0;\n"
    "}\n"
    "static const iso_walkable_calls calls = {.nearest = nearest};\n"
    "static const iso_variant variants[] = {{.problem = \"walkable\", .name = \"mine\", .contract = \"exact\", .calls "
    "= &calls}};\n"
    "ISO_PLUGIN(variants)\n";

static const char search[] = "int nearer(long long dx, long long dy, int width, long long *best) {\n"
                             "    if (*best >= 0 && dx * dx + dy * dy >= *best) return 0;\n"
                             "    *best = dx * dx + dy * dy;\n"
                             "    return 1;\n"
                             "}\n";

// Runs in the repository, and returns all that was printed.
G_GNUC_PRINTF(2, 3) static char *in_repository(int exit_code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *script = g_strconcat("cd 'my repo' && ", command, NULL);
    g_autoptr(Run) run = run_shell(script);
    assert_exit(run, exit_code);
    return g_strconcat(run->err, run->out, NULL);
}

static void make_repository(void) {
    run_free(run_shell("rm -rf 'my repo' out"));
    put_text("my repo/src/nearer.h", "#ifdef __cplusplus\nextern \"C\"\n#endif\n"
                                     "int nearer(long long dx, long long dy, int width, long long *best);\n");
    put_text("my repo/src/search.c", search);
    put_text("my repo/tests/mine.c", plugin);
    put_text("my repo/tests/mine.cpp", plugin);
    put_text("my repo/.gitattributes", "tests export-ignore\n");
    g_free(in_repository(
        0, "isobench generate room --size 13x7 -o room.png && git init -q -b main && git add . && git commit -qm one"));
}

static void assert_summary(const char *part) {
    g_autofree char *summary = get_text("out/summary.md");
    assert_contains(summary, part);
}

static void test_exit_codes(const void *extension) {
    make_repository();
    g_autofree char *ab = g_strconcat(AB "--plugin tests/mine.", extension, NULL);
    g_autofree char *same = in_repository(0, "%s", ab);
    assert_contains(same, "does not reach this plug-in");

    // No time on an empty room tells anything.
    put_text("my repo/empty.pgm", "P2 2 2 255 0 0 0 0\n");
    g_free(in_repository(
        4,
        "sed -i 's/>= \\*best/> *best/' src/search.c && "
        "isobench ab main walkable empty.pgm --quick --random 0 --force -o ../out --cflags '-Isrc src/*.c' "
        "--plugin tests/mine.%s --max-slowdown 5 --must-decide",
        (const char *)extension));
    assert_summary("- could not tell: ");

    g_free(in_repository(1, "%s", ab));
    assert_summary("### Fails: `head` differs from `base`");
    assert_summary("isobench replay ../out/counterexamples/walkable-head-");
    g_free(in_repository(1, "git commit -qam ties && cd / && isobench replay \"$OLDPWD\"/../out/counterexamples/*"));
    g_free(in_repository(0, "git reset -q HEAD^ && %s --allow-better", ab));
    assert_summary("Passes: `head` gives other answers");
}

static void test_fault_that_only_an_input_shows(void) {
    make_repository();
    g_free(in_repository(1, "sed -i 's/return 1/return width != 13 || dy != 0/' src/search.c && " AB
                            "--plugin tests/mine.c --random 0"));
    assert_summary("% worse (of ");
    assert_summary("The smallest case");
    g_autofree char *before = get_text("out/summary.md");
    g_free(in_repository(0, "isobench report ../out"));
    assert_summary(before);
}

// Each of these must see the fault, which it would miss if both sides were built from one tree.
static void test_each_side_has_its_own_sources(void) {
    make_repository();
    g_free(in_repository(
        0, "git rm -qr --cached tests && git commit -qm bare && sed -i 's/>= \\*best/> *best/' src/search.c"));
    g_free(in_repository(1, AB "--plugin tests/mine.c"));
    g_free(in_repository(1, "cd src && isobench ab main walkable ../room.png --quick --random 100 --force -o ../../out "
                            "--plugin \"$PWD/../tests/mine.c\" "
                            "--cflags \"'-I$PWD' '$PWD/search.c'\""));
    g_free(in_repository(1, "cp tests/mine.c ../outside.c && " AB "--plugin ../outside.c"));
    g_free(in_repository(1, "git checkout -qb topic && git add . && git commit -qm ties && git checkout -q main && " AB
                            "--plugin tests/mine.c --head topic"));
    assert_summary("and the head is topic (");
}

static void test_submodule(void) {
    make_repository();
    g_free(in_repository(
        0, "git rm -qr --cached src && (cd src && git init -q && git add . && git commit -qm one) && "
           "git add src 2>/dev/null && git commit -qm module && sed -i 's/>= \\*best/> *best/' src/search.c"));
    g_free(in_repository(1, AB "--plugin tests/mine.c"));
}

static void test_repository_is_only_read(void) {
    make_repository();
    g_autofree char *before = in_repository(0, "%s",
                                            "git config core.splitIndex true && echo '// a' >>src/search.c && git "
                                            "stash -q && echo '// b' >>src/search.c && "
                                            "git add src && git rm -q --cached tests/mine.c && rm tests/mine.cpp && "
                                            "sed -i 's/>= \\*best/> *best/' src/search.c && " SNAPSHOT);
    const char *own = "isobench ab main walkable room.png --random 100 --force -o ../out --plugin made.so --build";
    g_free(in_repository(1, "%s 'cc -shared -fPIC -I\"$ISOBENCH_INCLUDE_DIR\" -Isrc tests/mine.c src/*.c -o made.so'",
                         own));
    // The build's shell is a child of isobench.
    g_free(in_repository(128 + SIGKILL, "TMPDIR=$PWD/.. %s 'touch made.so; kill -KILL $PPID'; exit $?", own));
    g_autofree char *after = in_repository(0, "%s", SNAPSHOT);
    g_assert_cmpstr(after, ==, before);
}

// WORK is for the reason that add_work in cases.sh gives.
static void test_functions_are_paired_by_name(void) {
    make_repository();
    put_text("my repo/two.cpp", "#include <isobench/function.h>\n"
                                "#define WORK for (volatile int step = 0; step < 100; step = step + 1) {}\n"
                                "ISO_FUNCTION(copy, in, out) { WORK iso_write(out, in.data, in.size); }\n"
                                "ISO_FUNCTION(measure, in, out) { WORK size_t n = in.size; ISO_WRITE(out, n); }\n");
    const char *ab = "isobench ab main function room.png --plugin two.cpp --quick --random 100 --force -o ../out";
    g_autofree char *output = in_repository(
        0, "git add . && git commit -qm two && echo 'ISO_FUNCTION(more, in, out) {}' >>two.cpp && %s", ab);
    assert_contains(output, "only one side has it: head:more");
    assert_contains(output, "B/s");
    assert_summary("| `head:copy` | `base:copy` |");
    assert_summary("| `head:measure` | `base:measure` |");
    g_free(in_repository(1, "sed -i 's/n = in.size/n = in.size %% 7/' two.cpp && %s", ab));
    assert_summary("### Fails: `head:measure` differs from `base:measure`");
    g_free(in_repository(0, "%s --variant head:copy", ab));
}

static void test_own_problem(void) {
    make_repository();
    put_text("my repo/half.c", "#include <isobench/problem.h>\n"
                               "struct half { int64_t n; };\n"
                               "ISO_PROBLEM(half, args, draw) { args->n = iso_draw_int(draw, \"n\", -99, 99); }\n"
                               "ISO_VARIANT(half, only, args, out) { int64_t h = args->n / 2; ISO_WRITE(out, h); }\n");
    const char *ab = "isobench ab main half 10 --plugin half.c --quick --random 100 --force -o ../out";
    g_free(in_repository(0, "git add . && git commit -qm half && sed -i 's|/ 2|%% 100 / 2|' half.c && %s", ab));
    assert_summary("`head` gives the same answers");
    g_free(in_repository(1, "sed -i 's|%% 100 / 2|>> 1|' half.c && %s", ab));
    assert_summary("-1");
    g_free(in_repository(1, "isobench replay ../out/counterexamples/*"));
}

static void test_refusals(void) {
    make_repository();
    static const char *const refusals[][2] = {
        {"isobench ab nowhere walkable --plugin tests/mine.c -o ../out", "no commit \"nowhere\""},
        {"isobench ab main walkable -o ../out", "one --plugin"},
        {"isobench ab main walkable --plugin mine.so -o ../out", "or --build"},
        {"isobench ab main walkable --plugin tests/mine.c -o ../out", "tests/mine.c of base: it does not compile"},
        {AB "--plugin tests/absent.c", "absent.c"},
        {AB "--plugin tests/mine.c --variant spiral", "spiral is not of the head"},
        {"rm -rf .git && GIT_CEILING_DIRECTORIES=$PWD/.. " AB "--plugin tests/mine.c", "need a git repository"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autofree char *output = in_repository(2, "%s", refusals[i][0]);
        assert_contains(output, refusals[i][1]);
        g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_autofree char *settings =
        g_canonicalize_filename(put_text("gitconfig", "[user]\nname = test\nemail = test@example.org\n"), NULL);
    g_setenv("GIT_CONFIG_GLOBAL", settings, TRUE);
    // As link_quickly in cases.sh.
    g_autofree char *gold = g_find_program_in_path("ld.gold");
    if (gold != NULL) {
        g_setenv("CC", "cc -fuse-ld=gold", FALSE);
        g_setenv("CXX", "c++ -fuse-ld=gold", FALSE);
    }
    g_test_add_data_func("/ab/exit-codes-in-c", "c", test_exit_codes);
    g_test_add_data_func("/ab/exit-codes-in-c++", "cpp", test_exit_codes);
    g_test_add_func("/ab/fault-that-only-an-input-shows", test_fault_that_only_an_input_shows);
    g_test_add_func("/ab/each-side-has-its-own-sources", test_each_side_has_its_own_sources);
    g_test_add_func("/ab/submodule", test_submodule);
    g_test_add_func("/ab/repository-is-only-read", test_repository_is_only_read);
    g_test_add_func("/ab/functions-are-paired-by-name", test_functions_are_paired_by_name);
    g_test_add_func("/ab/own-problem", test_own_problem);
    g_test_add_func("/ab/refusals", test_refusals);
    return g_test_run();
}
