// A user's code runs as it would in their own program.
#include "harness/system/heap.h"
#include "tests/support/support.h"

// `theirs` gives 7 only if it reaches the project's crc32, and not zlib's.
static void put_project(void) {
    put_text("crc.c", "unsigned long crc32(unsigned long c, const void *p, unsigned n) { return 7; }\n"
                      "int g_free(void) { return 0; }\n");
    put_text("p.c", "#include <isobench/function.h>\n"
                    "unsigned long crc32(unsigned long, const void *, unsigned);\n"
                    "int g_free(void);\n"
                    "ISO_FUNCTION(seven, in, out) { long c = 7; ISO_WRITE(out, c); }\n"
                    "ISO_FUNCTION(theirs, in, out) { long c = crc32(0, in.data, in.size) + g_free(); "
                    "ISO_WRITE(out, c); }\n");
}

static void assert_passes(const char *flags) {
    g_autofree char *line = g_strconcat("isobench verify function --random 20 ", flags, NULL);
    g_autoptr(Run) run = run_shell(line);
    assert_exit(run, 0);
    assert_contains(run->out, "identical");
}

static void test_symbols(void) {
    put_project();
    assert_passes("--plugin p.so --build 'cc -shared -fPIC -I\"$ISOBENCH_INCLUDE_DIR\" p.c crc.c -o p.so'");
}

static void test_library_names(void) {
    put_project();
    put_text("build.sh", "mkdir -p 'my libs'; cc -shared -fPIC crc.c -Wl,-soname,libz.so.1 -o 'my libs/libz.so.1'\n"
                         "cc -shared -fPIC -I\"$ISOBENCH_INCLUDE_DIR\" p.c 'my libs/libz.so.1' "
                         "\"-Wl,-rpath,$PWD/my libs\" -o p.so\n");
    assert_passes("--plugin p.so --build 'sh build.sh'");
    g_autoptr(Run) lost = run_shell("cc -shared -fPIC crc.c -o libgone.so && isobench list function --plugin p.so "
                                    "--build 'cc -shared -fPIC -I\"$ISOBENCH_INCLUDE_DIR\" p.c -L. -lgone -o p.so'");
    assert_refused(lost, "it needs libgone.so, which is not found");
}

static void test_forgotten_source(void) {
    put_project();
    g_autoptr(Run) source = RUN_ISOBENCH("verify", "function", "--plugin", "p.c");
    assert_exit(source, 2);
    assert_contains(source->err, "nothing defines crc32, g_free;");
    put_text("q.cpp", "#include <isobench/function.h>\nnamespace game { int hash(int); }\n"
                      "ISO_FUNCTION(f, in, out) { game::hash(1); }\n");
    g_autoptr(Run) library = RUN_ISOBENCH("verify", "function", "--plugin", "q.so", "--build",
                                          "c++ -shared -fPIC -I\"$ISOBENCH_INCLUDE_DIR\" q.cpp -o q.so");
    assert_refused(library, "nothing defines game::hash(int);");
}

// It is not made for a shared library, and has a main.
static void test_static_library(void) {
    put_project();
    put_text("rest.c", "#include <stdio.h>\n_Thread_local int calls;\n"
                       "int g_free(void) { return ++calls < 0 ? fputs(\"\", stderr) : 0; }\n"
                       "unsigned long crc32(void) { return 7; }\nint main(void) { return 9; }\n");
    g_autoptr(Run) made = run_shell("cc -O2 -c rest.c && ar rc libgame.a rest.o");
    assert_exit(made, 0);
    assert_passes("--plugin p.c --cflags libgame.a");
}

static void test_allocators(void) {
    if (BUILT_WITH_SANITIZER) {
        g_test_skip("the sanitizer has the allocator");
        return;
    }
    put_text("new.cpp", "#include <isobench/function.h>\n#include <cstdlib>\n#include <string>\n"
                        "void *operator new(size_t n) { return (char *)malloc(n + 16) + 16; }\n"
                        "void operator delete(void *p) noexcept { if (p) free((char *)p - 16); }\n"
                        "void operator delete(void *p, size_t) noexcept { operator delete(p); }\n"
                        "ISO_FUNCTION(a, in, out) { size_t n = in.size + 40; ISO_WRITE(out, n); }\n"
                        "ISO_FUNCTION(b, in, out) { std::string s(in.size, 'x'); s.append(40, 'y'); "
                        "size_t n = s.size(); ISO_WRITE(out, n); }\n");
    assert_passes("--plugin new.cpp");
    assert_passes("--plugin new.so --build 'c++ -O2 -shared -fPIC -I\"$ISOBENCH_INCLUDE_DIR\" new.cpp -o new.so'");
    // Even the C library allocates with it.
    put_text("heap.c", "#include <stddef.h>\nvoid *__libc_malloc(size_t);\n_Thread_local size_t asked;\n"
                       "void *malloc(size_t n) { return __libc_malloc(asked = n); }\n"
                       "size_t last_asked(void) { return asked; }\n");
    put_text("user.c", "#include <isobench/function.h>\n#include <stdlib.h>\nsize_t last_asked(void);\n"
                       "ISO_FUNCTION(a, in, out) { size_t n = 5; ISO_WRITE(out, n); }\n"
                       "ISO_FUNCTION(b, in, out) { free(strdup(\"four\")); size_t n = last_asked(); "
                       "ISO_WRITE(out, n); free(malloc(1)); }\n");
    g_autoptr(Run) made = run_shell("cc -shared -fPIC -ftls-model=initial-exec heap.c -o libheap.so");
    assert_exit(made, 0);
    assert_passes("--plugin user.c --cflags '-fno-builtin heap.c'");
    assert_passes("--plugin user.c --cflags \"-fno-builtin -L. -lheap -Wl,-rpath,$PWD\"");
    assert_passes("--plugin user.so --build 'cc -fno-builtin -shared -fPIC -I\"$ISOBENCH_INCLUDE_DIR\" user.c -L. "
                  "-lheap -Wl,-rpath,$PWD -o user.so'");
}

static void test_macros_mix(void) {
    put_text("mixed.c", "#include <isobench/plugin.h>\n#include <isobench/problem.h>\n"
                        "static void answer(const void *state, void *scratch, const void *query, iso_output *out) {\n"
                        "    iso_write(out, \"x\", 1);\n}\n"
                        "static const iso_variant table[] = {{\"function\", \"tabled\", .answer = answer}};\n"
                        "ISO_PLUGIN(table)\nISO_FUNCTION(plain, in, out) { iso_write(out, \"x\", 1); }\n"
                        "static const iso_variant more[] = {{\"own\", \"again\", .answer = answer}};\n"
                        "ISO_PLUGIN(more)\nstruct own { int n; };\nISO_PROBLEM(own, query, draw) {}\n"
                        "ISO_VARIANT(own, drawn, query, out) { iso_write(out, \"x\", 1); }\n");
    assert_passes("--plugin mixed.c");
    g_autoptr(Run) own = RUN_ISOBENCH("verify", "own", "--plugin", "mixed.c", "--random", "3");
    assert_exit(own, 0);
    assert_contains(own->out, "drawn  identical  against again");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/own-program/symbols", test_symbols);
    g_test_add_func("/own-program/library-names", test_library_names);
    g_test_add_func("/own-program/forgotten-source", test_forgotten_source);
    g_test_add_func("/own-program/static-library", test_static_library);
    g_test_add_func("/own-program/allocators", test_allocators);
    g_test_add_func("/own-program/macros-mix", test_macros_mix);
    return g_test_run();
}
