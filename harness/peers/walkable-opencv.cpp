// OpenCV's precise distance transform. Its labels come only with the approximate masks, so a query reads the distance
// and then walks the circle of that radius for the pixel. The transform says nothing of starts outside the mask or of
// windows that leave out the nearest pixel; those go to the row sweep.
#include "peer.h"

#include <opencv2/imgproc.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry/2d.hpp>
#endif

#include <cmath>
#include <optional>
#include <tuple>

namespace {

struct State {
    iso_mask mask;
    iso_cpu cpu;
    cv::Mat distances;

    State(const iso_mask &input, const iso_context &context) try : mask(input), cpu(context.cpu) {
        const cv::Mat pixels(mask.height, mask.width, CV_8UC1, const_cast<uint8_t *>(mask.pixels));
        cv::setNumThreads(context.threads);
        // The transform measures the way to the nearest zero.
        cv::distanceTransform(pixels == 0, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE, CV_32F);
    } catch (const cv::Exception &exception) {
        throw exception.code == cv::Error::StsNoMem ? ISO_OUT_OF_MEMORY : ISO_INVALID_ARGUMENT;
    }
};

class CircleSearch {
  public:
    CircleSearch(const iso_mask &searched, iso_point centre) : mask(searched), start(centre) {
    }

    // Looks at every pixel whose squared distance is from `low` to `high`, by walking one octant.
    std::optional<iso_point> between(int64_t low, int64_t high) {
        auto major = static_cast<int64_t>(std::sqrt(static_cast<double>(high)));
        for (int64_t minor = 0; minor <= major; minor++) {
            while (major >= minor && major * major + minor * minor > high) {
                major--;
            }
            for (int64_t inner = major; inner >= minor && inner * inner + minor * minor >= low; inner--) {
                offer_mirrored(static_cast<int32_t>(inner), static_cast<int32_t>(minor));
                offer_mirrored(static_cast<int32_t>(minor), static_cast<int32_t>(inner));
            }
        }
        return best;
    }

  private:
    auto rank(iso_point pixel) const {
        return std::make_tuple(iso_squared_distance(start, pixel), pixel.x, pixel.y);
    }

    void offer_mirrored(int32_t dx, int32_t dy) {
        for (const int32_t x : {start.x - dx, start.x + dx}) {
            for (const int32_t y : {start.y - dy, start.y + dy}) {
                if (iso_mask_is_walkable(&mask, {x, y}) && (!best || rank({x, y}) < rank(*best))) {
                    best = {x, y};
                }
            }
        }
    }

    const iso_mask &mask;
    iso_point start;
    std::optional<iso_point> best;
};

// OpenCV works in floats, which round squares above 2^24: those of the distance and of the column alike.
int64_t rounding_slack(double d2, int32_t width) {
    return static_cast<int64_t>((d2 + static_cast<double>(width) * width * (width > 4096 ? 1 : 0)) * 0x1p-21);
}

bool nearest(const void *prepared, void * /*scratch*/, const iso_walkable_query *query, iso_point *found) {
    const State &state = *static_cast<const State *>(prepared);
    const iso_point start = iso_walkable_start(query);
    if (iso_rect_contains(iso_mask_bounds(&state.mask), start)) {
        const double distance = state.distances.at<float>(start.y, start.x);
        if (distance > state.mask.width + state.mask.height) {
            return false;
        }
        const int64_t d2 = std::llround(distance * distance);
        const int64_t slack = d2 > 0 ? rounding_slack(distance * distance, state.mask.width) : 0;
        const auto pixel = CircleSearch(state.mask, start).between(d2 - slack, d2 + slack);
        if (pixel && iso_rect_contains(iso_walkable_window(&state.mask, query), *pixel)) {
            *found = iso_walkable_answer(query, *pixel);
            return true;
        }
    }
    return iso_walkable_row_sweep(&state.mask, query, state.cpu, found);
}

const iso_walkable_calls calls = {.nearest = nearest, .update = nullptr};

const iso_variant variants[] = {
    {"walkable", "opencv", "exact", "OpenCV's precise distance transform, then a walk around the circle", &calls,
     peer::create<State, iso_mask>, peer::destroy<State>, nullptr, nullptr},
};

} // namespace

ISO_PLUGIN(variants)
