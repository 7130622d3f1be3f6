// Path finders with the faults that real ones have.
#include "isobench/path.h"
#include "isobench/problem.h"

#include <stdlib.h>

struct path {
    iso_path_query query;
};

static void answer(iso_path_function *find, const iso_mask *mask, iso_path_query query, iso_output *output) {
    const iso_context context = iso_default_context();
    iso_path_finder *finder = NULL;
    iso_waypoints walk = {NULL, 0};
    if (iso_path_finder_create(&context, &finder) != ISO_OK || find(finder, mask, &query, &walk) != ISO_OK) {
        abort();
    }
    iso_write(output, walk.points, walk.count * sizeof *walk.points);
    iso_path_finder_destroy(finder);
}

ISO_PREPARED_VARIANT(path, ignores_characters, mask, scratch, drawn, output) {
    answer(iso_path_jump, mask, (iso_path_query){drawn->query.from, drawn->query.to, NULL, 0}, output);
}

ISO_PREPARED_VARIANT(path, gives_up, mask, scratch, drawn, output) {
    if (iso_mask_is_walkable(mask, drawn->query.to)) {
        answer(iso_path_jump, mask, drawn->query, output);
    }
}

ISO_PREPARED_VARIANT(path, too_tight, mask, scratch, drawn, output, .contract = "ags") {
    answer(iso_path_jump, mask, drawn->query, output);
}

ISO_PREPARED_VARIANT(path, starved, mask, scratch, drawn, output) {
    output->status = ISO_OUT_OF_MEMORY;
}
