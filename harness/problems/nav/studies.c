#include "harness/problems/nav/studies.h"

#include "datasets/common/number.h"
#include "harness/measure/study.h"
#include "harness/problems/nav/canvas.h"
#include "harness/problems/nav/faults.h"

#include <math.h>

enum {
    SNAP_SAMPLE = 2000,
    ROUTE_SAMPLE = 200,
    LEAST_ROUTE_SAMPLE = 10,
    ROUTE_SAMPLE_NODES = 10000000, // queries times nodes, which keeps the study of a large network short
};

// One contract's routes, from a variant that keeps it.
typedef struct Router {
    const char *title, *variant;
    Colour colour;
    Answers *answers; // NULL if it is not shown
} Router;

enum {
    LEGACY,
    HYBRID,
    EXACT,
    ROUTERS
};

static char *describe_differences(const Comparison *comparison) {
    const Problem *problem = comparison->workload->problem;
    Tally tally = {0};
    for (size_t query = 0; query < comparison->workload->queries.count; query++) {
        problem->judge(comparison, query, &tally);
    }
    return tally_describe(&tally, problem->answer_noun, problem->error_unit);
}

void snap_study(Study *study, const Workload *workload) {
    if (!study_includes(study, "skelerealms")) {
        return;
    }
    g_autoptr(Workload) sample = workload_slice(workload, 0, MIN(workload->queries.count, SNAP_SAMPLE));
    g_autoptr(Answers) legacy = study_answers(study, "skelerealms", sample);
    g_autoptr(Answers) exact = study_answers(study, "packed", sample);
    if (legacy == NULL || exact == NULL) {
        return;
    }
    const Comparison comparison = {.workload = sample, .answers = legacy, .reference = exact};
    g_autofree char *differences = describe_differences(&comparison);
    g_autofree char *caption = g_strdup_printf(
        "Against exact: %s. Each black dot is such a query, joined in blue to the nearest node and in red to the one "
        "that Skelerealms picks. Each frame is a world, seen from above.",
        differences);
    g_autoptr(Picture) picture = snap_picture(&comparison, NULL);
    Exhibit *exhibit = exhibit_new(EXHIBIT_PICTURES, "Where Skelerealms misses the nearest node", caption);
    exhibit_add_picture(exhibit, "skelerealms", picture);
    study_add(study, exhibit);
}

static Comparison against_exact(const Workload *sample, const Router *routers, int router) {
    return (Comparison){.workload = sample,
                        .reference_name = routers[EXACT].variant,
                        .answers = routers[router].answers,
                        .reference = routers[EXACT].answers,
                        .exact = routers[EXACT].answers};
}

// Prefers a query on which every router finds a route of its own, and then the largest detours.
static size_t most_telling_query(const Workload *sample, const Router *routers) {
    size_t best = 0;
    double most = -1;
    for (size_t query = 0; query < sample->queries.count; query++) {
        double score = 1;
        for (int router = 0; router < EXACT; router++) {
            if (routers[router].answers != NULL) {
                const Comparison comparison = against_exact(sample, routers, router);
                const double detour = route_compare(&comparison, query).error;
                score *= 1e-6 + (isfinite(detour) ? detour : 0);
            }
        }
        score *= route_answer_at(routers[EXACT].answers, query).length > 1;
        if (score > most) {
            most = score;
            best = query;
        }
    }
    return best;
}

static void add_route_panel(Exhibit *exhibit, Canvas canvas, const Router *router, const Route *route,
                            const iso_route_query *ends) {
    if (!canvas_open(&canvas, NULL)) {
        return;
    }
    canvas_route(&canvas, route, 5, router->colour);
    canvas_route_ends(&canvas, ends);
    g_autoptr(Picture) picture = canvas_close(&canvas);
    g_autofree char *label = route->length == 0 ? g_strdup_printf("%s: no path", router->title)
                                                : g_strdup_printf("%s: cost %.6g, %s points", router->title,
                                                                  route->cost, format_count(route->length).text);
    exhibit_add_picture(exhibit, label, picture);
}

static Exhibit *draw_routes(const Workload *sample, const Router *routers) {
    const size_t query = most_telling_query(sample, routers);
    const iso_route_query *ends = workload_query(sample, query);
    g_autofree char *caption = g_strdup_printf(
        "The query with the largest detours among %zu, from the green dot to the black one. Each frame is a world, "
        "seen from above; a route's own discs are the portals that it takes.",
        sample->queries.count);
    Exhibit *exhibit = exhibit_new(EXHIBIT_PICTURES, "One query under each contract", caption);
    Canvas canvas = {.network = sample->input};
    canvas_include(&canvas, ends->from);
    canvas_include(&canvas, ends->to);
    Route routes[ROUTERS] = {{0}};
    for (int router = EXACT; router >= 0; router--) {
        if (routers[router].answers != NULL) {
            routes[router] = route_answer_at(routers[router].answers, query);
            canvas_include_route(&canvas, &routes[router]);
        }
    }
    for (int router = 0; router < ROUTERS; router++) {
        if (routers[router].answers != NULL) {
            add_route_panel(exhibit, canvas, &routers[router], &routes[router], ends);
        }
    }
    return exhibit;
}

static Exhibit *tabulate_routes(const Workload *sample, const Router *routers) {
    Exhibit *exhibit = exhibit_new(EXHIBIT_TABLE, "How often a route is not the shortest",
                                   "Where there is no comparable answer, the search found no path, or one between "
                                   "other nodes than the nearest.");
    exhibit_add_row(exhibit, "contract", "against exact", NULL);
    for (int router = 0; router < EXACT; router++) {
        if (routers[router].answers != NULL) {
            const Comparison comparison = against_exact(sample, routers, router);
            g_autofree char *differences = describe_differences(&comparison);
            exhibit_add_row(exhibit, routers[router].title, differences, NULL);
        }
    }
    return exhibit;
}

void route_study(Study *study, const Workload *workload) {
    Router routers[ROUTERS] = {[LEGACY] = {"legacy (skelerealms)", "skelerealms", COLOUR_VERMILION, NULL},
                               [HYBRID] = {"hybrid", "packed", COLOUR_PURPLE, NULL},
                               [EXACT] = {"exact", "dijkstra", COLOUR_BLUE, NULL}};
    const bool shown[ROUTERS] = {study_includes(study, "skelerealms"),
                                 study_includes(study, "node-tree") || study_includes(study, "packed"), true};
    if (workload->queries.count == 0 || !(shown[LEGACY] || shown[HYBRID])) {
        return;
    }
    const size_t affordable = ROUTE_SAMPLE_NODES / (nav_graph(workload)->node_count + 1);
    const size_t count = CLAMP(affordable, LEAST_ROUTE_SAMPLE, ROUTE_SAMPLE);
    g_autoptr(Workload) sample = workload_slice(workload, 0, MIN(workload->queries.count, count));
    bool answered = true;
    for (int router = 0; router < ROUTERS && answered; router++) {
        if (shown[router]) {
            routers[router].answers = study_answers(study, routers[router].variant, sample);
            answered = routers[router].answers != NULL;
        }
    }
    if (answered) {
        study_add(study, draw_routes(sample, routers));
        study_add(study, tabulate_routes(sample, routers));
    }
    for (int router = 0; router < ROUTERS; router++) {
        answers_free(routers[router].answers);
    }
}
