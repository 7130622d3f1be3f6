// OpenCV's precise distance transform, on one thread as the built-in variants are.
#include <isobench/problem.h>

#include <mutex>
#include <opencv2/imgproc.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry/2d.hpp>
#endif

struct distances;

ISO_PREPARED_VARIANT(distances, opencv, room, scratch, query, output,
                     .summary = "OpenCV's precise distance transform") {
    const iso_mask &mask = *static_cast<const iso_mask *>(room);
    const cv::Mat pixels(mask.height, mask.width, CV_8UC1, const_cast<uint8_t *>(mask.pixels));
    cv::Mat field(mask.height, mask.width, CV_32FC1, iso_reserve(output, pixels.total() * sizeof(float)));
    // Only once, as it is not safe while another thread is in OpenCV.
    static std::once_flag once;
    std::call_once(once, cv::setNumThreads, 1);
    // The transform measures the way to the nearest zero, and gives some large number if there is none.
    cv::distanceTransform(pixels == 0, field, cv::DIST_L2, cv::DIST_MASK_PRECISE, CV_32F);
    if (field.at<float>(0, 0) > static_cast<float>(mask.width + mask.height)) {
        std::fill_n(field.ptr<float>(), field.total(), INFINITY);
    }
}
