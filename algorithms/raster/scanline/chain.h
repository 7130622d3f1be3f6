// Rows that all show the same cells in the same order, such as those of sites on a line or on a circle.
#ifndef ISOBENCH_RASTER_SCANLINE_CHAIN_H
#define ISOBENCH_RASTER_SCANLINE_CHAIN_H

#include "raster/scanline/envelope.h"

// Bounds the list's cells in two or more rows. Returns whether that leaves a pixel few enough candidates.
bool iso_link_chain(const iso_trace *trace, const iso_located_list *list, iso_rows rows, const iso_workspace *work);

// Then hands those rows to the sink. ISO_TOO_LARGE if one goes over its budget after all.
iso_status iso_trace_chain(const iso_trace *trace, const iso_located_list *list, iso_rows rows, iso_workspace *work);

#endif
