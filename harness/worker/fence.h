// Memory between two forbidden pages, so that a variant's stray access ends at once and can be named.
#ifndef HARNESS_WORKER_FENCE_H
#define HARNESS_WORKER_FENCE_H

#include "datasets/common/array.h"

enum {
    FENCE_ALIGNMENT = 64,
    // Fills the slack around the bytes. A read past the end of a mask then finds walkable pixels, and shows.
    POISON = 0xa5,
};

typedef struct Fence {
    char *bytes; // aligned, and as near to the upper page as that allows
    size_t size;
    char *pages; // those that hold the bytes
    size_t pages_size;
    char *writable; // the same pages at another address, or NULL
    int protection;
} Fence;

typedef enum FenceSide {
    FENCE_ELSEWHERE,
    FENCE_INSIDE,
    FENCE_BESIDE,
} FenceSide;

// Writable, with any contents. Returns false if there is no memory.
bool fence_open(Fence *fence, size_t size);

// A read-only copy. In reused pages, that takes no system call.
bool fence_open_copy(Fence *fence, const void *bytes, size_t size);

// The pages of a small fence are kept for the next of its size.
void fence_close(Fence *fence);

// With the flags of mprotect.
void fence_protect(Fence *fence, int protection);

// For a process whose memory is measured.
void fences_stop_reuse(void);

// For a guided search, whose finds are checked again: a fence that is writable stays so.
void fences_stop_protecting(void);

// Safe in a signal handler.
FenceSide fence_locate(const Fence *fence, const void *address);

// The memory of drawn inputs and queries. The first blocks each have a fence, which is all of them in a small case.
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
