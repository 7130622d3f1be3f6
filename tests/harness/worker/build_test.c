// Plug-ins that isobench compiles, or has the user's build make.
#include "tests/support/support.h"

// `mine`: the template with its comparison of distances taken from a function `nearer` in another file.
#define SPLIT_TEMPLATE                                                                                        \
    "isobench new walkable mine -o . >/dev/null && "                                                          \
    "sed -i -e 's/\\(dx \\* dx + dy \\* dy\\) < best/nearer(\\1, best)/' -e '/#include <isobench/a #include " \
    "\"nearer.h\"' mine.c"

static void put_project(void) {
    put_text("src/nearer.h", "#ifdef __cplusplus\nextern \"C\"\n#endif\nint nearer(long long a, long long b);\n");
    // C that is not C++, with a library to link, and a function whose callee is nowhere.
    put_text("src/nearer.c",
             "#include <zlib.h>\n"
             "void elsewhere(void);\n"
             "void unreached(void) { elsewhere(); }\n"
             "int nearer(long long a, long long new) { return a + (long long)crc32(0, 0, 0) ORDER new; }\n");
    g_autoptr(Run) run = run_shell("rm -f mine.c CMakeLists.txt; " SPLIT_TEMPLATE " && grep -q 'nearer(' mine.c");
    assert_exit(run, 0);
}

static void test_sources_and_libraries(void) {
    put_project();
    g_autoptr(Run) run = run_shell("isobench verify walkable --plugin mine.c --strict --random 20 "
                                   "--cflags \"-Isrc 'src/*.c' '-DORDER=<' -lz\"");
    assert_exit(run, 0);
    assert_contains(run->out, "mine  identical");
    g_autoptr(Run) mixed = run_shell("cp mine.c mine.cpp; CC=false isobench list walkable --plugin mine.cpp "
                                     "--cflags \"-fpermissive -w -Isrc src/nearer.c '-DORDER=<' -lz\"");
    assert_exit(mixed, 0);
    assert_contains(mixed->out, "mine");
}

static void test_counterexample_replays_from_elsewhere(void) {
    put_project();
    g_autoptr(Run) found = run_shell("isobench verify walkable --plugin new=mine.c --strict --random 100 -o found "
                                     "--cflags \"-Isrc src/nearer.c '-DORDER=<=' -lz\"");
    assert_exit(found, 1);
    g_autoptr(Run) again = run_shell("cd found && isobench replay walkable-new-*");
    assert_exit(again, 1);
    assert_contains(again->out, "tie");
    g_autoptr(Run) mended = run_shell("sed -i s/ORDER/\\</ src/nearer.c && cd found && isobench replay walkable-new-*");
    assert_exit(mended, 0);
}

static void test_errors(void) {
    put_text("broken.c", "int broken(void) { return undeclared_name; }\n");
    g_autoptr(Run) broken = RUN_ISOBENCH("list", "walkable", "--plugin", "broken.c");
    assert_exit(broken, 2);
    assert_contains(broken->err, "broken.c:1:27: error:");
    assert_contains(broken->err, "isobench: error: broken.c: it does not compile with: ");
    g_autoptr(Run) absent = run_shell("CC='no-such-cc -m64' isobench list walkable --plugin broken.c");
    assert_refused(absent, "no-such-cc is not installed");
    g_autoptr(Run) missing = RUN_ISOBENCH("list", "walkable", "--plugin", "missing.c");
    assert_refused(missing, "missing.c: no such file");
    g_autoptr(Run) alone = RUN_ISOBENCH("verify", "walkable", "--cflags", "-O3");
    assert_refused(alone, "go with --plugin");
    g_autoptr(Run) failed = RUN_ISOBENCH("list", "walkable", "--plugin", "a.so", "--build", "exit 7");
    assert_refused(failed, "--build failed: exit 7");
    g_autoptr(Run) idle = RUN_ISOBENCH("list", "walkable", "--plugin", "a.so", "--build", "true");
    assert_refused(idle, "a.so: no such file after --build");
}

// The plug-in finds its own library by a path relative to itself, although a copy of it is what runs.
static void test_own_build(void) {
    put_project();
    put_text("build.sh", "echo building; mkdir -p lib out\n"
                         "cc -shared -fPIC '-DORDER=<' -Delsewhere=unreached src/nearer.c -lz -o lib/libnearer.so\n"
                         "cc -shared -fPIC -Isrc -I\"$ISOBENCH_INCLUDE_DIR\" mine.c -Llib -lnearer "
                         "-Wl,-rpath,'$ORIGIN/../lib' -o out/mine.so\n");
    g_autoptr(Run) run = run_shell("mkdir tmp; TMPDIR=$PWD/tmp isobench verify walkable --build 'sh build.sh' "
                                   "--plugin a=out/mine.so --plugin b=out/mine.so --random 5 --json && rmdir tmp");
    assert_exit(run, 0);
    g_assert_true(g_str_has_prefix(run->out, "{"));
    g_assert_true(g_str_has_prefix(run->err, "building\nisobench:"));
    g_assert_true(g_file_test("lib/libnearer.so", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/build/sources-and-libraries", test_sources_and_libraries);
    g_test_add_func("/build/counterexample-replays-from-elsewhere", test_counterexample_replays_from_elsewhere);
    g_test_add_func("/build/errors", test_errors);
    g_test_add_func("/build/own-build", test_own_build);
    return g_test_run();
}
