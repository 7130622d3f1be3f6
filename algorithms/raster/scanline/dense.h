// The exact bitmap of a map whose cells are about as small as its pixels, or smaller.
#ifndef ISOBENCH_RASTER_SCANLINE_DENSE_H
#define ISOBENCH_RASTER_SCANLINE_DENSE_H

#include "raster/scanline/trace.h"

// The arguments have passed iso_check_rendering. The second is only for those that the first accepts.
bool iso_is_dense(const iso_diagram *diagram, double scale, iso_rows rows);
iso_status iso_render_densely(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                              int32_t *cells);

#endif
