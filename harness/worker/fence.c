#include "harness/worker/fence.h"

#include "harness/system/heap.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// At least a page on every system, and more than a row of the widest mask.
#define GUARD_BYTES ((size_t)1 << 16)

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

static struct {
    bool on;
    size_t count;
    char *pages[64]; // single ones, with their guards
} spare;

void fences_hurry(void) {
    spare.on = true;
}

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static char *map_pages(size_t size) {
    if (size == page_size() && spare.count > 0) {
        return memset(spare.pages[--spare.count], 0, size);
    }
    char *mapping = mmap(NULL, size + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping != MAP_FAILED && mprotect(mapping + GUARD_BYTES, size, PROT_READ | PROT_WRITE) != 0) {
        munmap(mapping, size + 2 * GUARD_BYTES);
        return NULL;
    }
    return mapping != MAP_FAILED ? mapping + GUARD_BYTES : NULL;
}

bool fence_open(Fence *fence, size_t size) {
    const size_t pages_size = round_up(size + 1, page_size());
    char *pages = map_pages(pages_size);
    if (pages == NULL) {
        return false;
    }
    const size_t offset = pages_size - round_up(size, FENCE_ALIGNMENT);
    *fence = (Fence){.bytes = pages + offset, .size = size, .pages = pages, .pages_size = pages_size};
    memset(pages, POISON, offset);
    memset(fence->bytes + size, POISON, pages_size - offset - size);
    mark_slack(fence, __asan_poison_memory_region);
    return true;
}

void fence_close(Fence *fence) {
    if (fence->pages == NULL) {
        return;
    }
    mark_slack(fence, __asan_unpoison_memory_region);
    if (spare.on && fence->pages_size == page_size() && spare.count < G_N_ELEMENTS(spare.pages)) {
        spare.pages[spare.count++] = fence->pages;
    } else {
        munmap(fence->pages - GUARD_BYTES, fence->pages_size + 2 * GUARD_BYTES);
    }
    *fence = (Fence){0};
}

void fence_protect(const Fence *fence, int protection) {
    if (!spare.on) {
        mprotect(fence->pages, fence->pages_size, protection);
    }
}

FenceSide fence_locate(const Fence *fence, const void *address) {
    const uintptr_t offset = (uintptr_t)address - (uintptr_t)fence->pages;
    if (fence->pages == NULL || offset + GUARD_BYTES >= fence->pages_size + 2 * GUARD_BYTES) {
        return FENCE_ELSEWHERE;
    }
    return offset < fence->pages_size ? FENCE_INSIDE : FENCE_BESIDE;
}
