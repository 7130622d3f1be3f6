// The plug-in of isobench.ini for `path`, whose variants are functions in the library: -DTUNED names one.
#include <isobench/path.h>
#include <isobench/problem.h>

#ifndef TUNED
#define TUNED iso_path_jump
#endif
#ifndef CONTRACT
#define CONTRACT "exact"
#endif

struct path {
    iso_path_query query;
};

static iso_status create_finder(const void *room, const iso_context *context, void **finder) {
    (void)room;
    return iso_path_finder_create(context, (iso_path_finder **)finder);
}

static void destroy_finder(void *finder) {
    iso_path_finder_destroy(finder);
}

ISO_PREPARED_VARIANT(path, tuned, room, finder, drawn, output, .contract = CONTRACT, .create_scratch = create_finder,
                     .release_scratch = destroy_finder) {
    iso_waypoints walk;
    output->status = TUNED(finder, room, &drawn->query, &walk);
    iso_write(output, walk.points, walk.count * sizeof *walk.points);
}
