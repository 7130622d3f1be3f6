#include "harness/problems/problems.h"

#include "harness/system/words.h"

extern const Problem walkable_problem;
extern const Problem raster_problem;
extern const Problem snap_problem;
extern const Problem route_problem;

const Problem *const problems[] = {&walkable_problem, &raster_problem, &snap_problem, &route_problem, NULL};

const Problem *find_problem(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(problems)] = {NULL};
    for (size_t i = 0; problems[i] != NULL; i++) {
        names[i] = problems[i]->name;
    }
    size_t index = 0;
    return word_to_choice("problem", name, names, &index, error) ? problems[index] : NULL;
}

const Problem *open_problem(const char *name, const Guests *guests, GError **error) {
    (void)guests;
    return find_problem(name, error);
}
