// The program in which all variants run, and all other code of a user's.
#include "harness/check/search.h"
#include "harness/problems/problems.h"
#include "harness/worker/protocol.h"

int main(int argc, char **argv) {
    if (argc == 6 && g_str_equal(argv[1], WORKER_FLAG)) {
        if (*argv[4] != '\0') {
            g_unsetenv("LD_PRELOAD"); // the programs that a plug-in starts must not load it
        }
        return isobench_serve(find_problem_of_worker(argv[2], argv[5]), argv + 2);
    }
    if (argc > 4 && g_str_equal(argv[1], SEARCH_FLAG)) {
        return search_serve(find_problem_here, argc - 2, argv + 2);
    }
    fputs("This is a part of isobench, which starts it.\n", stderr);
    return 2;
}
