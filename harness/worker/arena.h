// The memory of drawn inputs and queries. The first blocks each have a fence, which is all of them in a small case.
#ifndef HARNESS_WORKER_ARENA_H
#define HARNESS_WORKER_ARENA_H

#include "datasets/common/array.h"
#include "harness/worker/fence.h"

// Starts as all zeros.
typedef struct Arena {
    Array fences;
    size_t spare; // bytes at the end of the last fence
    size_t used;  // in all
} Arena;

// Zeroed and aligned as a fence is; NULL if there is no memory.
void *arena_allocate(Arena *arena, size_t size);

// Makes all that was allocated read-only.
void arena_seal(Arena *arena);

// Safe in a signal handler.
FenceSide arena_locate(const Arena *arena, const void *address);

void arena_clear(Arena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)

#endif
