// Turns the edges of a row into runs when some of them are suspect.
#ifndef ISOBENCH_RASTER_SCANLINE_DOUBTS_H
#define ISOBENCH_RASTER_SCANLINE_DOUBTS_H

#include "raster/scanline/envelope.h"

enum {
    ISO_HIDDEN_CELL = -1
};

// The quick way, for a few hidden sites and single pixels between two cells. On success, the cells and the workspace's
// ends are the row's runs; a hidden site has an empty run of ISO_HIDDEN_CELL. On failure both are spoilt.
bool iso_mend_row(const iso_trace *trace, const iso_row_draft *row, iso_workspace *work);

// The general way, for a row from iso_draft_closely. `settled` has room for a run per pixel. Returns false if the row
// goes over its budget.
bool iso_settle_row(const iso_trace *trace, const iso_row_draft *row, iso_workspace *work, iso_row_runs *settled);

#endif
