#include "harness/measure/machine.h"

#include "harness/system/build_info.h"
#include "harness/system/topology.h"
#include "isobench/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

uint64_t machine_memory_bytes(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static const char *describe_system(void) {
    struct utsname kernel;
    uname(&kernel);
    const char *name = keep_text(g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME));
    return textf("%s, %s %s, %s", name != NULL ? name : "unknown", kernel.sysname, kernel.release, kernel.machine);
}

// 0 for "max", for -1, and for a file that is not there. `rest` gets the number after it.
static double read_limit(const char *folder, const char *name, double *rest) {
    const char *text = file_text(PATH(folder, name));
    char *end = NULL;
    const double first = text != NULL ? g_ascii_strtod(text, &end) : 0;
    *rest = first > 0 ? g_ascii_strtod(end, NULL) : 0;
    return MAX(first, 0);
}

// A line is "0::GROUP" in version 2 of control groups, and such as "4:cpu,cpuacct:GROUP" in version 1.
double machine_quota(const char *membership, const char *mount) {
    double least = 0;
    g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        for (char *end = g_strv_length(fields) == 3 ? strchr(fields[2], '\0') : NULL; end != NULL;
             end = strrchr(fields[2], '/')) {
            *end = '\0';
            const char *folder = PATH(mount, fields[1], fields[2]);
            double period = 0, unused = 0;
            double quota = read_limit(folder, *fields[1] == '\0' ? "cpu.max" : "cpu.cfs_quota_us", &period);
            quota = quota > 0 ? quota / (period > 0 ? period : read_limit(folder, "cpu.cfs_period_us", &unused)) : 0;
            least = quota > 0 && (least == 0 || quota < least) ? quota : least;
        }
    }
    return least;
}

// The load average remembers work that ended a minute ago, such as the build or the last run, so look at who runs now.
static int count_others_running(void) {
    int least = INT_MAX;
    for (int look = 0; look < 3 && least > 0; look++) {
        g_usleep(500);
        const char *text = file_text("/proc/loadavg");
        int running = 1; // this thread included
        if (text != NULL && sscanf(text, "%*s %*s %*s %d", &running) == 1) {
            least = MIN(least, running - 1);
        }
    }
    return least < INT_MAX ? least : 0;
}

// A thread that spins for one that another program has put off would be charged for that program's time.
void machine_choose_waiting(int32_t threads) {
    static bool is_ours;
    if (is_ours) {
        g_unsetenv("OMP_WAIT_POLICY");
    }
    is_ours = threads > 1 && g_getenv("OMP_WAIT_POLICY") == NULL &&
              count_others_running() > MAX(sysconf(_SC_NPROCESSORS_ONLN) - threads, 0);
    if (is_ours) {
        g_setenv("OMP_WAIT_POLICY", "passive", TRUE);
    }
}

static void add_warnings(Machine *machine, int32_t most_threads) {
    GPtrArray *warnings = machine->warnings;
    const char *groups = file_text("/proc/self/cgroup");
    const double quota = groups != NULL ? machine_quota(groups, "/sys/fs/cgroup") : 0;
    if (most_threads > machine->usable_threads) {
        list_add(warnings, textf("oversubscribed: %d threads, but this process may use only %d", most_threads,
                                 machine->usable_threads));
    } else if (quota > 0 && most_threads > quota) {
        list_add(warnings,
                 textf("oversubscribed: %d threads, but a quota allows %.3g processors", most_threads, quota));
    }
    // The load is the whole machine's; half a processor's worth must be left for each thread.
    const double spare = (double)sysconf(_SC_NPROCESSORS_ONLN) - machine->load;
    if (spare < 0.5 * MIN(most_threads, machine->usable_threads) && count_others_running() > 0) {
        list_add(warnings, textf("the machine is busy (load average %.1f), so times will be noisy", machine->load));
    }
#ifndef __OPTIMIZE__
    list_add(warnings, "this build is not optimised, so its times say little");
#endif
    if (strstr(build_info.flags, "-fsanitize") != NULL) {
        list_add(warnings, "this build has sanitizers and is not optimised for timing");
    }
}

Machine *describe_machine(int32_t most_threads) {
    Machine *machine = machine_new();
    machine->processor = topology_processor();
    machine->system = describe_system();
    machine->topology = topology_describe();
    const iso_cpu cpu = iso_default_context().cpu;
    machine->code_path = cpu == ISO_CPU_AVX2 ? "avx2" : cpu == ISO_CPU_SIMD128 ? "simd128" : "portable";
    machine->usable_cores = topology_cores();
    machine->usable_threads = topology_hardware_threads();
    machine->memory_bytes = machine_memory_bytes();
    getloadavg(&machine->load, 1);
    const char *identity =
        join_words("\n", WORDS(g_get_host_name(), machine->processor, machine->system, machine->code_path));
    machine->id = text_start(keep_text(g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1)), 12);
    add_warnings(machine, most_threads);
    return machine;
}
