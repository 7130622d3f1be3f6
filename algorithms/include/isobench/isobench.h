// All of libisobench. Each of these headers can also be included by itself.
#ifndef ISOBENCH_ISOBENCH_H
#define ISOBENCH_ISOBENCH_H

#include "isobench/base.h"
#include "isobench/map.h"
#include "isobench/nav.h"
#include "isobench/navmesh.h"
#include "isobench/path.h"
#include "isobench/raster.h"
#include "isobench/routing.h"
#include "isobench/variant.h"
#include "isobench/walkable.h"

#endif
