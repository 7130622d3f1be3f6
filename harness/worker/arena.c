#include "harness/worker/arena.h"

#include <stdint.h>
#include <sys/mman.h>

enum {
    MOST_LONE_BLOCKS = 40,
    SHARED_FENCE_BYTES = 1 << 20,
};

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
        return last->bytes + last->size - arena->spare - rounded;
    }
    const bool shared = arena->fences.count >= MOST_LONE_BLOCKS && rounded < SHARED_FENCE_BYTES;
    Fence fence;
    arena->fences.item_size = sizeof fence;
    if (!fence_open(&fence, shared ? SHARED_FENCE_BYTES : size) || !array_append(&arena->fences, &fence, 1, NULL)) {
        return NULL;
    }
    arena->spare = shared ? SHARED_FENCE_BYTES - rounded : 0;
    return fence.bytes;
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
