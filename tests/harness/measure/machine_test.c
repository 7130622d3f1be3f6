#include "harness/measure/machine.h"
#include "tests/support/support.h"

static void test_quota_of_own_group(void) {
    put_text("groups/user/cpu.max", "300000 100000\n");
    put_text("groups/user/job/cpu.max", "75000 50000\n");
    put_text("groups/user/job/step/cpu.max", "max 100000\n");
    put_text("groups/cpu,cpuacct/old/cpu.cfs_quota_us", "50000\n");
    put_text("groups/cpu,cpuacct/old/cpu.cfs_period_us", "100000\n");
    put_text("groups/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    g_assert_cmpfloat(machine_quota("0::/\n", "groups"), ==, 0);
    g_assert_cmpfloat(machine_quota("0::/\n", "groups/user"), ==, 3);
    g_assert_cmpfloat(machine_quota("0::/user/other\n", "groups"), ==, 3);
    g_assert_cmpfloat(machine_quota("0::/user/job/step\n", "groups"), ==, 1.5);
    g_assert_cmpfloat(machine_quota("5:memory:/old\n4:cpu,cpuacct:/old\n0::/\n", "groups"), ==, 0.5);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/machine/quota", test_quota_of_own_group);
    return g_test_run();
}
