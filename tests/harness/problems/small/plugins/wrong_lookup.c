#include "isobench/problem.h"

struct lookup;

ISO_VARIANT(lookup, first_cell, pixel, output) {
    const int32_t cell = 0;
    ISO_WRITE(output, cell);
}
