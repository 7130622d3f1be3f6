// What the peers share.
#ifndef HARNESS_PEERS_PEER_H
#define HARNESS_PEERS_PEER_H

#include <isobench/plugin.h>

#include <new>

namespace peer {

// A variant's `prepare` or `create_scratch`, for a class that is made from what that is given and the context. Its
// constructor may throw an iso_status.
template <class Made, class Given> iso_status create(const void *given, const iso_context *context, void **made) try {
    *made = new Made(*static_cast<const Given *>(given), *context);
    return ISO_OK;
} catch (const std::bad_alloc &) {
    return ISO_OUT_OF_MEMORY;
} catch (const iso_status &status) {
    return status;
}

template <class Made> void destroy(void *made) {
    delete static_cast<Made *>(made);
}

// The points of a nanoflann tree.
template <class Points> struct Cloud {
    Points points;

    size_t kdtree_get_point_count() const {
        return points.size();
    }
    auto kdtree_get_pt(size_t index, size_t axis) const {
        return points[index][axis];
    }
    template <class Box> bool kdtree_get_bbox(Box & /*box*/) const {
        return false;
    }
};

} // namespace peer

#endif
