// Reads files, plain or gzipped, up to the limit of 2 GiB unpacked, and drops a byte-order mark. Errors start with the
// path.
#ifndef DATASETS_COMMON_SOURCE_H
#define DATASETS_COMMON_SOURCE_H

#include "datasets/common/error.h"
#include "datasets/common/span.h"

typedef struct Source Source;

// "-" is standard input. A pipe gives the same bytes each time that it is opened.
Source *source_open(const char *path, GError **error);

// Fills the buffer, unless the file ends first. *length is 0 at the end.
bool source_read(Source *source, void *buffer, size_t capacity, size_t *length, GError **error);

void source_close(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_close)

// Refuses what Git leaves in place of a large file that it has not fetched, as reading the file also does.
bool check_not_lfs_pointer(const char *path, GError **error);

// The whole file, followed by a zero byte that *length leaves out. For g_free.
char *read_bytes(const char *path, size_t *length, GError **error);

// The same without unpacking, and whatever the file holds.
char *read_plain_bytes(const char *path, size_t *length, GError **error);

// As many of the first bytes as fit, or none if the file cannot be read.
size_t read_start(const char *path, void *buffer, size_t capacity);

// Like read_bytes for UTF-8 text. Any other encoding is an error that names the line.
char *read_text(const char *path, size_t *length, GError **error);

// Whether the path ends in `extension` (".json"), in any letter case and with or without ".gz" after it.
bool has_extension(const char *path, const char *extension);

// Without links, if the path exists. For g_free.
char *absolute_path(const char *path);

// The way from `folder` to `path`, such as "../a" or ".". For g_free.
char *relative_path(const char *path, const char *folder);

// The paths of a folder's entries, in byte order, without hidden ones.
GPtrArray *list_folder(const char *path, GError **error);

#endif
