// A float kernel with a tolerance, in C++: isobench verify energy --plugin energy.cpp
#include <isobench/problem.h>

#include <numeric>

struct energy {
    size_t count;
    const float *samples;
};

ISO_PROBLEM(energy, args, draw, .largest_size = 4096, .element = ISO_FLOATS, .tolerance = 1e-3) {
    args->count = static_cast<size_t>(iso_draw_int(draw, "count", 0, iso_draw_size(draw)));
    args->samples = iso_draw_floats(draw, "samples", args->count, -1, 1);
}

ISO_VARIANT(energy, in_order, args, output) {
    const float sum = std::inner_product(args->samples, args->samples + args->count, args->samples, 0.0F);
    ISO_WRITE(output, sum);
}

// Adds in another order, so it rounds differently.
ISO_VARIANT(energy, any_order, args, output) {
    const float sum = std::transform_reduce(args->samples, args->samples + args->count, args->samples, 0.0F);
    ISO_WRITE(output, sum);
}
