// Pictures of inputs with their problems' marks. They are no member of InputKind, so that workers need no cairo.
#ifndef HARNESS_PROBLEMS_PICTURES_H
#define HARNESS_PROBLEMS_PICTURES_H

#include "datasets/common/picture.h"
#include "harness/model/problem.h"

// The query with the gravest verdict in full, and a dot for each of the others. NULL for a problem without marks.
Picture *comparison_picture(const Comparison *comparison);

#endif
