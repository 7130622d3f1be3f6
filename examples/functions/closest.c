// Preparation and a judge: isobench verify closest --plugin closest.c
// Given many keyframes, find one that is closest to a time. Two may be equally close, so answers may differ.
#include <isobench/problem.h>

#include <stdlib.h>

typedef struct Track {
    size_t count;
    int32_t *times;
} Track;

struct closest {
    int32_t time;
};

static const void *draw_track(iso_draw *draw) {
    Track *track = iso_draw_memory(draw, sizeof *track);
    track->count = iso_draw_int(draw, "count", 1, iso_draw_size(draw));
    track->times = iso_draw_ints(draw, "times", track->count, 0, 1000000);
    return track;
}

static iso_verdict judge(const iso_case *compared) {
    const Track *track = compared->input;
    const int32_t time = ((const struct closest *)compared->query)->time;
    const int32_t *answer = (const int32_t *)compared->answer.data;
    const int32_t *reference = (const int32_t *)compared->reference.data;
    for (size_t i = 0; i < track->count && compared->answer.size == sizeof *answer; i++) {
        if (track->times[i] == *answer) {
            return iso_compare_costs(abs(*answer - time), abs(*reference - time));
        }
    }
    return iso_invalid("no keyframe is at that time");
}

ISO_PROBLEM(closest, query, draw, .draw_input = draw_track, .element = ISO_INT32S, .unit = "ticks", .judge = judge) {
    query->time = (int32_t)iso_draw_int(draw, "time", 0, 1000000);
}

ISO_PREPARED_VARIANT(closest, scan, state, scratch, query, output) {
    const Track *track = state;
    int32_t best = track->times[0];
    for (size_t i = 1; i < track->count; i++) {
        best = abs(track->times[i] - query->time) < abs(best - query->time) ? track->times[i] : best;
    }
    ISO_WRITE(output, best);
}

static int compare_times(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static iso_status sort_track(const void *input, const iso_context *context, void **state) {
    (void)context;
    const Track *track = input;
    Track *sorted = *state = malloc(sizeof *sorted + track->count * sizeof(int32_t));
    if (sorted == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    *sorted = (Track){track->count, memcpy(sorted + 1, track->times, track->count * sizeof(int32_t))};
    qsort(sorted->times, sorted->count, sizeof(int32_t), compare_times);
    return ISO_OK;
}

ISO_PREPARED_VARIANT(closest, bisect, state, scratch, query, output, .prepare = sort_track, .release = free) {
    const Track *track = state;
    const int32_t *before = track->times;
    for (size_t left = track->count; left > 1; left -= left / 2) {
        before += before[left / 2] <= query->time ? left / 2 : 0;
    }
    const int32_t *after = before + (before + 1 < track->times + track->count);
    ISO_WRITE(output, *(abs(*after - query->time) < abs(*before - query->time) ? after : before));
}
