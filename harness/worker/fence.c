#include "harness/worker/fence.h"

#include "harness/system/heap.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

// At least a page on every system, and more than a row of the widest mask.
#define GUARD_BYTES ((size_t)1 << 16)
#define READ_WRITE (PROT_READ | PROT_WRITE)

enum {
    LARGEST_REUSED = 1 << 20,
    MOST_SPARE_BYTES = 1 << 25,
    MOST_LONE_BLOCKS = 40,
    SHARED_FENCE_BYTES = 1 << 18,
};

// Lanes grow on several threads at once.
static struct {
    GMutex lock;
    size_t count, bytes;
    Fence fences[512];
} spare;

static bool reuses = true, protects = true;

void fences_stop_reuse(void) {
    reuses = false;
}

void fences_stop_protecting(void) {
    protects = false;
}

// A plug-in's AddressSanitizer brings these.
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *bytes, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *bytes, size_t size);

static void mark_slack(const Fence *fence, void (*mark)(const volatile void *bytes, size_t size)) {
    if (mark != NULL && !BUILT_WITH_SANITIZER) {
        mark(fence->pages, (size_t)(fence->bytes - fence->pages));
        mark(fence->bytes + fence->size, (size_t)(fence->pages + fence->pages_size - fence->bytes) - fence->size);
    }
}

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static bool take_spare(Fence *fence, size_t pages_size, bool twice) {
    bool found = false;
    g_mutex_lock(&spare.lock);
    for (size_t i = spare.count; !found && i-- > 0;) {
        found = spare.fences[i].pages_size == pages_size && (spare.fences[i].writable != NULL) == twice;
        if (found) {
            *fence = spare.fences[i];
            spare.fences[i] = spare.fences[--spare.count];
            spare.bytes -= pages_size;
        }
    }
    g_mutex_unlock(&spare.lock);
    return found;
}

static bool keep_spare(const Fence *fence) {
    g_mutex_lock(&spare.lock);
    const bool kept = reuses && fence->pages_size <= LARGEST_REUSED && spare.count < G_N_ELEMENTS(spare.fences) &&
                      (spare.bytes < MOST_SPARE_BYTES || fence->pages_size <= GUARD_BYTES);
    if (kept) {
        spare.fences[spare.count++] = *fence;
        spare.bytes += fence->pages_size;
    }
    g_mutex_unlock(&spare.lock);
    return kept;
}

static void unmap(const Fence *fence) {
    munmap(fence->pages - GUARD_BYTES, fence->pages_size + 2 * GUARD_BYTES);
    if (fence->writable != NULL) {
        munmap(fence->writable, fence->pages_size);
    }
}

static bool map(Fence *fence, size_t size, bool twice) {
    char *guarded = mmap(NULL, size + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guarded == MAP_FAILED) {
        return false;
    }
    *fence = (Fence){.pages = guarded + GUARD_BYTES, .pages_size = size, .protection = twice ? PROT_READ : READ_WRITE};
    char *shared = twice ? mmap(NULL, size, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) : MAP_FAILED;
    fence->writable = shared != MAP_FAILED ? shared : NULL;
    // To "move" none of a shared mapping maps it again.
    if ((twice && (shared == MAP_FAILED ||
                   mremap(shared, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, fence->pages) == MAP_FAILED)) ||
        mprotect(fence->pages, size, fence->protection) != 0) {
        unmap(fence);
        return false;
    }
    return true;
}

// Returns where to write the bytes.
static char *open_pages(Fence *fence, size_t size, bool twice) {
    const size_t pages_size = round_up(size + 1, (size_t)getpagesize());
    const bool reused = take_spare(fence, pages_size, twice);
    if (!reused && !map(fence, pages_size, twice)) {
        return NULL;
    }
    const size_t poisoned = reused ? (size_t)(fence->bytes - fence->pages) : 0;
    fence_protect(fence, twice ? PROT_READ : READ_WRITE);
    const size_t offset = pages_size - round_up(size, FENCE_ALIGNMENT);
    fence->bytes = fence->pages + offset;
    fence->size = size;
    char *pages = twice ? fence->writable : fence->pages;
    if (offset > poisoned) {
        memset(pages + poisoned, POISON, offset - poisoned);
    }
    memset(pages + offset + size, POISON, pages_size - offset - size);
    mark_slack(fence, __asan_poison_memory_region);
    return pages + offset;
}

bool fence_open(Fence *fence, size_t size) {
    return open_pages(fence, size, false) != NULL;
}

bool fence_open_copy(Fence *fence, const void *bytes, size_t size) {
    char *copy = size < LARGEST_REUSED ? open_pages(fence, size, true) : NULL;
    copy = copy != NULL ? copy : open_pages(fence, size, false);
    if (copy == NULL) {
        return false;
    }
    if (size > 0) {
        memcpy(copy, bytes, size);
    }
    fence_protect(fence, PROT_READ);
    return true;
}

void fence_close(Fence *fence) {
    if (fence->pages != NULL) {
        mark_slack(fence, __asan_unpoison_memory_region);
        if (!keep_spare(fence)) {
            unmap(fence);
        }
    }
    *fence = (Fence){0};
}

void fence_protect(Fence *fence, int protection) {
    if (protection != fence->protection && (protects || protection == READ_WRITE)) {
        mprotect(fence->pages, fence->pages_size, protection);
        fence->protection = protection;
    }
}

FenceSide fence_locate(const Fence *fence, const void *address) {
    const uintptr_t offset = (uintptr_t)address - (uintptr_t)fence->pages;
    if (fence->pages == NULL || offset + GUARD_BYTES >= fence->pages_size + 2 * GUARD_BYTES) {
        return FENCE_ELSEWHERE;
    }
    return offset < fence->pages_size ? FENCE_INSIDE : FENCE_BESIDE;
}

static Fence *fence_at(const Arena *arena, size_t index) {
    return &ARRAY_AT(&arena->fences, Fence, index);
}

void *arena_allocate(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    const size_t rounded = (size / FENCE_ALIGNMENT + 1) * FENCE_ALIGNMENT;
    arena->used += size;
    if (rounded <= arena->spare) {
        const Fence *last = fence_at(arena, arena->fences.count - 1);
        arena->spare -= rounded;
        return memset(last->bytes + last->size - arena->spare - rounded, 0, rounded);
    }
    const bool shared = arena->fences.count >= MOST_LONE_BLOCKS && rounded < SHARED_FENCE_BYTES;
    Fence fence;
    arena->fences.item_size = sizeof fence;
    if (!fence_open(&fence, shared ? SHARED_FENCE_BYTES : size) || !array_append(&arena->fences, &fence, 1, NULL)) {
        return NULL;
    }
    arena->spare = shared ? SHARED_FENCE_BYTES - rounded : 0;
    return size < LARGEST_REUSED ? memset(fence.bytes, 0, shared ? rounded : size) : fence.bytes;
}

void arena_seal(Arena *arena) {
    for (size_t i = 0; i < arena->fences.count; i++) {
        fence_protect(fence_at(arena, i), PROT_READ);
    }
    arena->spare = 0;
}

FenceSide arena_locate(const Arena *arena, const void *address) {
    FenceSide side = FENCE_ELSEWHERE;
    for (size_t i = 0; side == FENCE_ELSEWHERE && i < arena->fences.count; i++) {
        side = fence_locate(fence_at(arena, i), address);
    }
    return side;
}

void arena_clear(Arena *arena) {
    for (size_t i = 0; i < arena->fences.count; i++) {
        fence_close(fence_at(arena, i));
    }
    array_clear(&arena->fences);
    *arena = (Arena){.used = 0};
}
