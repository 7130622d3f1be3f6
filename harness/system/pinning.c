#include "harness/system/pinning.h"

#include <glib.h>
#include <omp.h>
#include <sched.h>

#define UNKNOWN_CACHE_BYTES ((size_t)32 << 20)

typedef struct Places {
    size_t cache_bytes;
    int32_t count;
    size_t processors[CPU_SETSIZE];
} Places;

static const Places *get_places(void) {
    static Places places;
    if (places.count == 0) {
        char *text = getenv(PLACES_VARIABLE);
        g_assert(text != NULL);
        places.cache_bytes = g_ascii_strtoull(text, &text, 10);
        while (*text == ' ' && places.count < CPU_SETSIZE) {
            places.processors[places.count++] = g_ascii_strtoull(text, &text, 10);
        }
    }
    return &places;
}

int32_t pinning_places(void) {
    return get_places()->count;
}

static void bind_thread(const Places *places, int32_t first, int32_t count) {
    cpu_set_t set;
    CPU_ZERO(&set);
    for (int32_t place = first; place < first + count; place++) {
        CPU_SET(places->processors[place % MAX(places->count, 1)], &set);
    }
    sched_setaffinity(0, sizeof set, &set);
}

int32_t pinning_pin_team(int32_t threads) {
    const Places *places = get_places();
    int32_t team = 0;
#pragma omp parallel num_threads(threads) reduction(+ : team)
    {
        bind_thread(places, omp_get_thread_num(), 1);
        team++;
    }
    return team;
}

void pinning_confine(int32_t threads) {
    bind_thread(get_places(), 0, threads);
}

// Twice their size, because caches do not simply drop what is oldest.
void pinning_empty_caches(void) {
    static const volatile char *ballast;
    const size_t size = 2 * (get_places()->cache_bytes > 0 ? get_places()->cache_bytes : UNKNOWN_CACHE_BYTES);
    ballast = ballast != NULL ? ballast : memset(g_malloc(size), 1, size);
    for (size_t at = 0; at < size; at += 64) {
        (void)ballast[at];
    }
}
