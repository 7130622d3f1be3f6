#include "harness/measure/schedule.h"

#include <math.h>

static int by_threads_and_batch(const void *first, const void *second) {
    const TimedVariant *a = *(TimedVariant *const *)first;
    const TimedVariant *b = *(TimedVariant *const *)second;
    if (a->measurement->threads != b->measurement->threads) {
        return a->measurement->threads - b->measurement->threads;
    }
    return (a->wanted_batch > b->wanted_batch) - (a->wanted_batch < b->wanted_batch);
}

// A group shares its slowest member's batch. One that is too wide for that is split at its widest gap.
static void share_batches(TimedVariant **sorted, size_t count) {
    if (sorted[count - 1]->wanted_batch <= sorted[0]->wanted_batch * BATCH_SPREAD) {
        sorted[0]->own_group = (Group){.batch = (uint32_t)ceil(sorted[0]->wanted_batch)};
        for (size_t i = 0; i < count; i++) {
            sorted[i]->group = &sorted[0]->own_group;
        }
        return;
    }
    size_t split = 1;
    for (size_t i = 2; i < count; i++) {
        if (sorted[i]->wanted_batch / sorted[i - 1]->wanted_batch >
            sorted[split]->wanted_batch / sorted[split - 1]->wanted_batch) {
            split = i;
        }
    }
    share_batches(sorted, split);
    share_batches(sorted + split, count - split);
}

void schedule_groups(TimedVariant *variants, size_t count) {
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        if (variants[i].measurement->passed) {
            g_ptr_array_add(running, &variants[i]);
        }
    }
    g_ptr_array_sort(running, by_threads_and_batch);
    TimedVariant **sorted = (TimedVariant **)running->pdata;
    for (size_t first = 0, end = 1; first < running->len; end++) {
        if (end == running->len || sorted[end]->measurement->threads != sorted[first]->measurement->threads) {
            share_batches(sorted + first, end - first);
            first = end;
        }
    }
}

void schedule_next_batch(Group *group, size_t query_count) {
    group->first = group->end + group->batch <= group->pool ? group->end : 0;
    group->end = group->first + group->batch;
    if (group->pool == query_count && group->end + group->batch > query_count) {
        group->end = group->pool;
    }
}

size_t schedule_turn(size_t turn, size_t count, uint32_t round) {
    return ((round % 2 == 0 ? turn : count - 1 - turn) + round / 2) % count;
}
