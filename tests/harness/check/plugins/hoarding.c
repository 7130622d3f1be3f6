// Variants that keep 16 MiB, each obtained in its own way. They find nothing, which is right for a blocked room.
#include <isobench/plugin.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define KEPT ((size_t)16 << 20)
#define WRITABLE (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

// Once in a process, so that timed preparations do not pile it up.
#define PREPARE(name, obtain)                                                             \
    static iso_status name(const void *input, const iso_context *context, void **state) { \
        static void *block;                                                               \
        (void)input, (void)context;                                                       \
        *state = block = block != NULL ? block : memset(obtain, 1, KEPT);                 \
        return ISO_OK;                                                                    \
    }

static void *commit_part(void) {
    void *reserved = mmap(NULL, 32 * KEPT, PROT_NONE, ANONYMOUS, -1, 0);
    mprotect(reserved, KEPT, WRITABLE);
    return reserved;
}

static char table[KEPT];

PREPARE(mapped, mmap64(NULL, KEPT, WRITABLE, ANONYMOUS, -1, 0))
PREPARE(remapped, mremap(mmap(NULL, 4096, WRITABLE, ANONYMOUS, -1, 0), 4096, KEPT, MREMAP_MAYMOVE))
PREPARE(reserved, commit_part())
PREPARE(shared, mmap(NULL, KEPT, WRITABLE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
PREPARE(by_system_call, (void *)syscall(SYS_mmap, NULL, KEPT, WRITABLE, ANONYMOUS, -1, 0))
PREPARE(in_static_array, table)
PREPARE(by_malloc, malloc(KEPT))

static iso_status passing(const void *input, const iso_context *context, void **state) {
    (void)input, (void)context, (void)state;
    munmap(memset(mmap(NULL, KEPT, WRITABLE, ANONYMOUS, -1, 0), 1, KEPT), KEPT);
    return ISO_OK;
}

// Ways to meet a refusal of 1 GiB.
static iso_status trusting(const void *input, const iso_context *context, void **state) {
    (void)input, (void)context;
    *(volatile char *)(*state = malloc(64 * KEPT)) = 1;
    return ISO_OK;
}

static iso_status careful(const void *input, const iso_context *context, void **state) {
    (void)input, (void)context;
    *state = malloc(64 * KEPT);
    return *state != NULL ? ISO_OK : ISO_OUT_OF_MEMORY;
}

static iso_status exiting(const void *input, const iso_context *context, void **state) {
    if (careful(input, context, state) != ISO_OK) {
        exit(EXIT_FAILURE);
    }
    return ISO_OK;
}

static iso_status aborting(const void *input, const iso_context *context, void **state) {
    (void)input, (void)context, (void)state;
    abort();
}

static bool nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)state, (void)scratch, (void)query, (void)found;
    return false;
}

static const iso_walkable_calls calls = {.nearest = nearest};

#define VARIANT(way) \
    { .problem = "walkable", .name = #way, .contract = "exact", .calls = &calls, .prepare = (way) }

static const iso_variant variants[] = {
    VARIANT(mapped),         VARIANT(remapped),        VARIANT(reserved),  VARIANT(shared),
    VARIANT(by_system_call), VARIANT(in_static_array), VARIANT(by_malloc), VARIANT(passing),
    VARIANT(trusting),       VARIANT(careful),         VARIANT(exiting),   VARIANT(aborting),
};

ISO_PLUGIN(variants)
