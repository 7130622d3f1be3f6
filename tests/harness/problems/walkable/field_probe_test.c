// The distance field is timed beside feature-map.
#include "tests/support/support.h"

#include <string.h>

static void test_fields(void) {
    g_autoptr(Run) generated = RUN_ISOBENCH("generate", "room", "--size", "80x60", "-o", "room.png");
    assert_exit(generated, 0);
    g_autoptr(Run) run =
        RUN_ISOBENCH("bench", "walkable", "room.png", "--variant", "feature-map,spiral", "--quick", "-o", "measured");
    assert_exit(run, 0);
    g_autofree char *report = get_text("measured/report.md");
    assert_contains(report, "`feature-map` | whole distance field");
    g_assert_null(strstr(report, "`spiral` | whole distance field"));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/field-probe/fields", test_fields);
    return g_test_run();
}
