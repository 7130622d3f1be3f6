// A network as a prepared router, which a game reads with iso_hierarchy_read or iso_labels_read.
#include "datasets/common/output.h"
#include "datasets/common/source.h"
#include "datasets/networks/network.h"
#include "isobench/routing.h"

bool is_router_path(const char *path) {
    return has_extension(path, ".hierarchy") || has_extension(path, ".labels");
}

// One of the two routers is NULL.
static size_t save_either(const iso_hierarchy *hierarchy, const iso_labels *labels, void *bytes, size_t capacity) {
    return labels != NULL ? iso_labels_save(labels, bytes, capacity) : iso_hierarchy_save(hierarchy, bytes, capacity);
}

bool router_file_write(const Network *network, const char *path, int32_t threads, GError **error) {
    iso_context context = iso_default_context();
    context.threads = threads;
    iso_hierarchy *hierarchy = NULL;
    iso_labels *labels = NULL;
    const iso_status status = has_extension(path, ".labels")
                                  ? iso_labels_create(&network->graph, &context, &labels)
                                  : iso_hierarchy_create(&network->graph, &context, &hierarchy);
    const size_t size = status == ISO_OK ? save_either(hierarchy, labels, NULL, 0) : 0;
    g_autofree void *bytes = g_malloc(size);
    const bool is_saved = status == ISO_OK && save_either(hierarchy, labels, bytes, size) > 0;
    iso_hierarchy_destroy(hierarchy);
    iso_labels_destroy(labels);
    return is_saved ? write_file(path, bytes, size, error)
                    : FAIL(error, "%s: %s", path,
                           status == ISO_OK ? "a big-endian processor cannot save a router" : iso_status_text(status));
}
