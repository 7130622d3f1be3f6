// Memory between two forbidden pages, so that a variant's stray access ends at once and can be named.
#ifndef HARNESS_WORKER_FENCE_H
#define HARNESS_WORKER_FENCE_H

#include <stdbool.h>
#include <stddef.h>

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
} Fence;

typedef enum FenceSide {
    FENCE_ELSEWHERE,
    FENCE_INSIDE,
    FENCE_BESIDE,
} FenceSide;

// Writable at first. Returns false if there is no memory.
bool fence_open(Fence *fence, size_t size);
void fence_close(Fence *fence);

// With PROT_READ or PROT_NONE.
void fence_protect(const Fence *fence, int protection);

// Before the first fence, for one thread with very many small cases: pages are used again, and stay writable.
void fences_hurry(void);

// Safe in a signal handler.
FenceSide fence_locate(const Fence *fence, const void *address);

#endif
