#include "datasets/common/array.h"
#include "tests/support/support.h"

static void test_growing_and_stealing(void) {
    g_auto(Array) array = ARRAY_OF(int);
    g_assert_nonnull(array_extend(&array, 0, NULL));
    for (int i = 0; i < 10000; i++) {
        g_assert_true(array_append(&array, &i, 1, NULL));
    }
    g_assert_cmpuint(array.capacity, <, 20000);
    GArray *copy = g_array_append_vals(NEW_GARRAY(int), array.items, 10000);
    g_autofree int *items = garray_finish(copy);
    for (int i = 0; i < 10000; i++) {
        g_assert_cmpint(items[i], ==, i);
    }
    g_assert_null(garray_finish(NEW_GARRAY(int)));
}

static void test_refusal_keeps_the_items(void) {
    g_auto(Array) array = ARRAY_OF(int);
    g_assert_true(array_append(&array, &(int){7}, 1, NULL));
    static const size_t counts[] = {(size_t)1 << 50, SIZE_MAX / 4 + 1, SIZE_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(array_extend(&array, counts[i], &error));
        assert_contains(error->message, "out of memory");
        g_assert_null(try_allocate(counts[i], sizeof(int), NULL));
    }
    g_assert_true(array.count == 1 && ARRAY_AT(&array, int, 0) == 7);
}

static void test_allocation_is_zeroed(void) {
    g_autofree void *nothing = try_allocate(0, 8, NULL);
    g_autofree int *zeros = try_allocate(100, sizeof *zeros, NULL);
    g_assert_nonnull(nothing);
    g_assert_cmpint(zeros[99], ==, 0);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/array/growing-and-stealing", test_growing_and_stealing);
    g_test_add_func("/array/refusal-keeps-the-items", test_refusal_keeps_the_items);
    g_test_add_func("/array/allocation-is-zeroed", test_allocation_is_zeroed);
    return g_test_run();
}
