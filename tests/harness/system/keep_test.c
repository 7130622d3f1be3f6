#include "harness/system/keep.h"

#include "harness/system/heap.h"

static void test_many_strings_take_little_memory(void) {
    const char *first = textf("%d", 0);
    heap_reset(false);
    heap_count(true);
    for (int i = 0; i < 100000; i++) {
        textf("%d", i);
    }
    heap_count(false);
    g_assert_cmpint(heap_live_bytes(), <, 8 << 20);
    g_assert_true(keep_copy("0") == first);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/keep/many-strings", test_many_strings_take_little_memory);
    return g_test_run();
}
