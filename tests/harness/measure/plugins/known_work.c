// Walkable variants whose work is known, for the tests of figures and for scripts/calibrate.sh.
// KNOWN_STEPS in the environment sets the steps of a unit of work, of which `usual` does 8. A step takes about 1 ns.
// KNOWN_PADDING, a macro, makes steps whose time depends on where the linker puts them, and moves them by so many
// bytes.
#include <isobench/plugin.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    RARITY = 50,
    CACHE_SIZE = 1024,
    LAZY_STEPS = 30000000,
    LAZY_BYTES = 1 << 20,
    WRAP = 2 * 32768 + 1000, // a check asks each query twice
};

typedef struct State {
    const iso_mask *mask;
    long steps;
    void *late;
} State;

typedef struct Scratch {
    unsigned asked;
    iso_point seen[CACHE_SIZE];
} Scratch;

static iso_status prepare(const void *input, const iso_context *context, void **made) {
    (void)context;
    const char *steps = getenv("KNOWN_STEPS");
    State *state = malloc(sizeof *state);
    *state = (State){input, steps != NULL ? strtol(steps, NULL, 10) : 2500, NULL};
    *made = state;
    return ISO_OK;
}

static void release(void *state) {
    free(((State *)state)->late);
    free(state);
}

static iso_status create_scratch(const void *state, const iso_context *context, void **made) {
    (void)state, (void)context;
    *made = calloc(1, sizeof(Scratch));
    return ISO_OK;
}

static uint32_t hash(iso_point point) {
    uint64_t bits = ((uint64_t)(uint32_t)point.x << 32 | (uint32_t)point.y) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return (uint32_t)(bits >> 32);
}

#ifdef KNOWN_PADDING
// The padding never runs, and only moves the code after it.
__attribute__((constructor)) static void pad(void) {
    if (getenv("KNOWN_NEVER") != NULL) {
        __asm__ volatile(".skip %c0" : : "i"(KNOWN_PADDING));
    }
}

// A step takes as long as fetching it does, which depends on the lines of the cache that the loop lies in.
__attribute__((noinline)) static void work(long steps) {
    for (long step = 0; step < steps; step++) {
#ifdef __x86_64__
        __asm__ volatile(".rept 13; .quad 0x841f0f; .endr"); // a nop of 8 bytes
#else
        __asm__ volatile(".rept 26; nop; .endr");
#endif
    }
}
#else
// Each step waits for the one before, through all queries, so the time is in proportion to their number.
__attribute__((noinline)) static void work(long steps) {
    static _Thread_local uint64_t carried __attribute__((tls_model("initial-exec")));
    uint64_t bits = carried;
    for (long step = 0; step < steps; step++) {
        bits = bits * bits + 1;
        __asm__ volatile("" : "+r"(bits));
    }
    carried = bits;
}
#endif

// Right for a room whose only walkable pixel is its first, and next to no work.
static bool answer(const State *state, long units, iso_point *found) {
    for (long unit = 0; unit < units; unit++) {
        work(state->steps);
    }
    *found = (iso_point){0, 0};
    return true;
}

#define SEARCH(name)                                                           \
    static bool name(const void *state, __attribute__((unused)) void *scratch, \
                     __attribute__((unused)) const iso_walkable_query *query, iso_point *found)

SEARCH(usual) {
    return answer(state, 8, found);
}

SEARCH(tenth_slower) {
    work(((const State *)state)->steps * 8 / 10);
    return answer(state, 8, found);
}

SEARCH(eighth) {
    return answer(state, 1, found);
}

// Mostly twice as fast as `usual`, and 2.5 times as slow on average if the room's width is a multiple of RARITY.
SEARCH(spiky) {
    return answer(state, query->start.x % RARITY == 1 ? 4 + 16 * RARITY : 4, found);
}

// Right in any check, and wrong once it has run for a while.
SEARCH(wrapping) {
    return ++((Scratch *)scratch)->asked <= WRAP && answer(state, 8, found);
}

// For one thread.
SEARCH(lazy) {
    if (((const State *)state)->late == NULL) {
        ((State *)state)->late = memset(malloc(LAZY_BYTES), 1, LAZY_BYTES);
        work(LAZY_STEPS);
    }
    return answer(state, 8, found);
}

SEARCH(remembering) {
    iso_point *seen = &((Scratch *)scratch)->seen[hash(query->start) % CACHE_SIZE];
    const bool known = seen->x == query->start.x && seen->y == query->start.y;
    *seen = query->start;
    return answer(state, known ? 0 : 8, found);
}

SEARCH(leaking) {
    void *volatile lost = malloc(1000);
    (void)lost;
    return answer(state, 8, found); // NOLINT(clang-analyzer-unix.Malloc): that is the point
}

SEARCH(sleeping) {
    usleep(1000);
    return answer(state, 8, found);
}

// These two are slow, at no cost to the processor.
SEARCH(napping) {
    usleep(3000);
    return answer(state, 0, found);
}

SEARCH(dozing) {
    usleep(24000);
    return answer(state, 0, found);
}

#define VARIANT(called, search)                                                                            \
    {                                                                                                      \
        .problem = "walkable", .name = (called), .contract = "exact",                                      \
        .calls = &(const iso_walkable_calls){.nearest = (search)}, .prepare = prepare, .release = release, \
        .create_scratch = create_scratch, .release_scratch = free                                          \
    }

static const iso_variant variants[] = {
    VARIANT("usual", usual),       VARIANT("tenth-slower", tenth_slower),
    VARIANT("eighth", eighth),     VARIANT("spiky", spiky),
    VARIANT("wrapping", wrapping), VARIANT("lazy", lazy),
    VARIANT("leaking", leaking),   VARIANT("remembering", remembering),
    VARIANT("sleeping", sleeping), VARIANT("napping", napping),
    VARIANT("dozing", dozing),
};
ISO_PLUGIN(variants)
