#include "raster/scanline/trace.h"

#include <math.h>

enum {
    SAMPLED_SITES = 64,
    FEWEST_FRACTION_BITS = 8,
    MOST_FRACTION_BITS = 20,
};

// No pixel is farther than this from its nearest site, since any one site gives such a bound.
static double longest_reach(const iso_diagram *diagram, double scale, iso_rows rows) {
    double least = INFINITY;
    for (uint32_t cell = 0; cell < diagram->cell_count; cell += diagram->cell_count / SAMPLED_SITES + 1) {
        const iso_vec2 site = iso_scaled(diagram->sites[cell], scale);
        const double far_x = site.x < rows.width / 2.0 ? rows.width : 0;
        const double far_y = site.y < rows.first + rows.count / 2.0 ? rows.first + rows.count : rows.first;
        least = iso_lesser(least, iso_site_distance(site, far_x, far_y));
    }
    return sqrt(least) * 1.001 + 1;
}

static int32_t choose_fraction_bits(iso_vec2 extent) {
    for (int32_t bits = MOST_FRACTION_BITS; bits >= FEWEST_FRACTION_BITS; bits--) {
        if (iso_greater(extent.x, extent.y) * (1 << bits) < 0.99 * INT32_MAX) {
            return bits;
        }
    }
    return 0;
}

iso_status iso_trace_rows(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                          iso_row_sink sink) {
    if (iso_pixel_count(rows) == 0) {
        return ISO_OK;
    }
    const double reach = longest_reach(diagram, scale, rows);
    const iso_vec2 extent = {rows.width + 2 * reach, rows.count + 2 * reach};
    iso_trace trace = {
        .diagram = diagram,
        .scale = scale,
        .rows = rows,
        .context = context,
        .sink = sink,
        .low = {-reach, rows.first - reach},
        .high = {rows.width + reach, rows.first + rows.count + reach},
        // 128 roundings of the largest squared distance. The contract makes 8 in a comparison, and no test over 32.
        .tolerance = (extent.x * extent.x + extent.y * extent.y) * 0x1p-46,
        .fraction_bits = choose_fraction_bits(extent),
        .row_budget =
            256 + rows.width / 8 + 4 * ((int64_t)sqrt(diagram->cell_count) + (int64_t)diagram->cell_count / rows.count),
    };
    // Envelopes multiply three lengths, and must stay far from overflow.
    if (reach >= 1e30) {
        return iso_trace_by_tree(&trace);
    }
    // Without fraction bits, all sites are so far away that their cells are thin where they cross the bitmap.
    iso_status status = trace.fraction_bits > 0 ? iso_trace_by_envelopes(&trace) : ISO_TOO_LARGE;
    if (status == ISO_TOO_LARGE) {
        trace.is_thin = true;
        trace.row_budget = 8 * trace.row_budget + 16 * (int64_t)rows.width;
        status = iso_trace_by_envelopes(&trace);
    }
    return status == ISO_TOO_LARGE ? iso_trace_by_tree(&trace) : status;
}
