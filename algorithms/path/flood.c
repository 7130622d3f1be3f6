// The reference of the exact contract: Dijkstra's search over pixels, until it meets the goal or runs out of them.
// Steps have only two costs, so a plain queue for each stays sorted and there is no heap. The waypoints are the turns
// of a shortest path by steps. Time grows with the mask's area. It keeps 8 bytes a pixel.
#include "path/finder.h"
#include "path/steps.h"

#include <string.h>

typedef struct flood_entry {
    int64_t cost;
    iso_point pixel;
} flood_entry;

typedef struct flood_queue {
    iso_list *buffer;
    size_t head, tail;
} flood_queue;

static const iso_point flood_steps[8] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

// 1 at the start, and 0 where nothing has been.
static int64_t *flood_cost(const iso_path_finder *finder, const iso_mask *mask, iso_point pixel) {
    return (int64_t *)finder->costs.items + (size_t)pixel.y * (size_t)mask->width + pixel.x;
}

static int64_t flood_step_cost(int32_t step) {
    return step < 4 ? PATH_STRAIGHT_COST : PATH_DIAGONAL_COST;
}

static void flood_offer(iso_path_finder *finder, const iso_mask *mask, flood_queue *queue, flood_entry entry) {
    if (queue->head > queue->tail / 2) {
        flood_entry *entries = queue->buffer->items;
        queue->tail -= queue->head;
        memmove(entries, entries + queue->head, queue->tail * sizeof entry);
        queue->head = 0;
    }
    int64_t *cost = flood_cost(finder, mask, entry.pixel);
    if ((*cost == 0 || entry.cost < *cost) && path_reserve(finder, queue->buffer, queue->tail + 1, sizeof entry)) {
        *cost = entry.cost;
        ((flood_entry *)queue->buffer->items)[queue->tail++] = entry;
    }
}

static flood_entry flood_front(const flood_queue *queue) {
    return queue->head < queue->tail ? ((flood_entry *)queue->buffer->items)[queue->head]
                                     : (flood_entry){.cost = INT64_MAX};
}

// Returns the end.
static iso_point flood_spread(iso_path_finder *finder, const iso_mask *mask, iso_point start, iso_point goal) {
    flood_queue queues[2] = {{&finder->queue, 0, 0}, {&finder->diagonal_queue, 0, 0}};
    flood_offer(finder, mask, &queues[0], (flood_entry){1, start});
    iso_point end = start;
    while (!path_same(end, goal)) {
        flood_queue *queue = &queues[flood_front(&queues[1]).cost < flood_front(&queues[0]).cost];
        if (queue->head == queue->tail) {
            break;
        }
        const flood_entry entry = flood_front(queue);
        queue->head++;
        if (entry.cost > *flood_cost(finder, mask, entry.pixel)) {
            continue;
        }
        end = path_is_better_end(entry.pixel, end, goal) ? entry.pixel : end;
        for (int32_t i = 0; i < 8; i++) {
            const flood_entry next = {entry.cost + flood_step_cost(i), path_add(entry.pixel, flood_steps[i])};
            if (path_can_step(mask, entry.pixel, next.pixel)) {
                flood_offer(finder, mask, &queues[i / 4], next);
            }
        }
    }
    return end;
}

static bool flood_leads_back(const iso_path_finder *finder, const iso_mask *mask, iso_point pixel, int32_t step) {
    const iso_point before = path_add(pixel, flood_steps[step]);
    return path_can_step(mask, pixel, before) &&
           *flood_cost(finder, mask, before) + flood_step_cost(step) == *flood_cost(finder, mask, pixel);
}

static void flood_walk(iso_path_finder *finder, const iso_mask *whole, const iso_path_query *query) {
    const iso_mask mask = iso_path_cut_out(finder, whole, query);
    const size_t area = (size_t)mask.width * (size_t)mask.height;
    if (finder->arena.failed || !path_reserve(finder, &finder->costs, area, sizeof(int64_t))) {
        return;
    }
    memset(finder->costs.items, 0, area * sizeof(int64_t));
    iso_point pixel = flood_spread(finder, &mask, query->from, query->to);
    path_append(finder, &finder->waypoints, pixel);
    for (int32_t step = 0; !path_same(pixel, query->from) && !finder->arena.failed; step = (step + 1) % 8) {
        const iso_point turn = pixel;
        while (flood_leads_back(finder, &mask, pixel, step)) {
            pixel = path_add(pixel, flood_steps[step]);
        }
        if (!path_same(pixel, turn)) {
            path_append(finder, &finder->waypoints, pixel);
        }
    }
    iso_path_reverse(&finder->waypoints);
}

iso_status iso_path_flood(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                          iso_waypoints *walk) {
    return iso_path_answer(flood_walk, finder, mask, query, walk);
}
