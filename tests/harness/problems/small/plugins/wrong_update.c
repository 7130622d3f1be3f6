#include "isobench/problem.h"

struct update {
    iso_rect square;
    iso_walkable_query query;
};

ISO_PREPARED_VARIANT(update, stale, room, scratch, change, output, .summary = "ignores the change") {
    iso_point pixel;
    if (iso_walkable_row_sweep(room, &change->query, ISO_CPU_PORTABLE, &pixel)) {
        ISO_WRITE(output, pixel);
    }
}
