#include "nav/saved/archive.h"

#include "common/platform.h"

#include <string.h>

typedef struct ArchiveHeader {
    char magic[8];
    uint32_t version, kind;
    uint64_t size, checksum;
    uint64_t zeros[4];
} ArchiveHeader;

_Static_assert(sizeof(ArchiveHeader) == ISO_ARCHIVE_BLOCK, "the header is one block");

static bool is_little_endian(void) {
    const uint32_t one = 1;
    return iso_load_little_32((const uint8_t *)&one) == 1;
}

// One-to-one in each argument, so that no change within a word goes unnoticed.
static inline uint64_t stir_word(uint64_t sum, uint64_t word) {
    sum += word * UINT64_C(0xbf58476d1ce4e5b9);
    return (sum << 29 | sum >> 35) * UINT64_C(0x9e3779b97f4a7c15);
}

// Four sums side by side keep up with memory.
uint64_t iso_archive_checksum(const uint8_t *bytes, size_t size) {
    uint64_t a = 1, b = 2, c = 3, d = 4;
    for (size_t at = 0; at < size; at += 32) {
        ISO_PREFETCH(bytes + (size - at > 2048 ? at + 2048 : at));
        a = stir_word(a, iso_load_little_64(bytes + at));
        b = stir_word(b, iso_load_little_64(bytes + at + 8));
        c = stir_word(c, iso_load_little_64(bytes + at + 16));
        d = stir_word(d, iso_load_little_64(bytes + at + 24));
    }
    return stir_word(stir_word(stir_word(a, b), c), d);
}

static ArchiveHeader header_for(iso_archive_kind kind, size_t size) {
    return (ArchiveHeader){
        .magic = {'i', 's', 'o', 'r', 'o', 'u', 't', 'e'}, .version = ISO_ARCHIVE_VERSION, .kind = kind, .size = size};
}

// Moves past `size` bytes at the next multiple of `alignment`, writing them if it is to. Returns where they start.
static size_t pass_bytes(iso_archive *archive, const void *bytes, uint64_t size, uint64_t alignment) {
    const uint64_t start = (archive->used + alignment - 1) / alignment * alignment;
    archive->failed |= archive->in != NULL && start + size > archive->size;
    if (archive->out != NULL) {
        memset(archive->out + archive->used, 0, (size_t)(start - archive->used));
        if (size > 0) {
            memcpy(archive->out + start, bytes, (size_t)size);
        }
    }
    archive->used = archive->failed ? archive->used : start + size;
    return (size_t)start;
}

size_t iso_archive_finish(iso_archive *archive, iso_archive_kind kind) {
    const size_t size = pass_bytes(archive, NULL, 0, ISO_ARCHIVE_BLOCK);
    if (size != archive->used || (archive->out != NULL && !is_little_endian())) {
        return 0;
    }
    if (archive->out != NULL) {
        ArchiveHeader header = header_for(kind, size);
        header.checksum = iso_archive_checksum(archive->out + sizeof header, size - sizeof header);
        memcpy(archive->out, &header, sizeof header);
    }
    return size;
}

iso_archive iso_archive_reader(const void *bytes, size_t size, iso_archive_kind kind) {
    iso_archive archive = {.in = bytes, .size = size, .used = ISO_ARCHIVE_BLOCK, .failed = true};
    if (size >= ISO_ARCHIVE_BLOCK && size % ISO_ARCHIVE_BLOCK == 0 && (uintptr_t)bytes % sizeof(double) == 0) {
        ArchiveHeader header = header_for(kind, size);
        if (memcmp(bytes, &header, offsetof(ArchiveHeader, checksum)) == 0) {
            header.checksum = iso_archive_checksum(archive.in + sizeof header, size - sizeof header);
            archive.failed = memcmp(bytes, &header, sizeof header) != 0;
        }
    }
    return archive;
}

bool iso_archive_was_read(const iso_archive *archive) {
    return !archive->failed && archive->size - archive->used < ISO_ARCHIVE_BLOCK;
}

static void pass_value(iso_archive *archive, void *value, size_t size) {
    const size_t start = pass_bytes(archive, value, size, size);
    if (archive->failed) {
        memset(value, 0, size);
    } else if (archive->in != NULL) {
        memcpy(value, archive->in + start, size);
    }
}

uint32_t iso_archive_number(iso_archive *archive, uint32_t number) {
    pass_value(archive, &number, sizeof number);
    return number;
}

double iso_archive_real(iso_archive *archive, double real) {
    pass_value(archive, &real, sizeof real);
    return real;
}

void *iso_archive_array(iso_archive *archive, void *array, uint64_t count, uint32_t item_size) {
    const size_t start = pass_bytes(archive, array, count * item_size, ISO_ARCHIVE_BLOCK);
    return archive->failed ? NULL : archive->in != NULL ? (void *)(archive->in + start) : array;
}
