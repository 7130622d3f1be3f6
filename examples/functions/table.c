// A sequence of operations: isobench verify table --plugin table.c
// Both variants keep a set of keys. Making the empty set is not timed.
#include <isobench/problem.h>

enum {
    INSERT,
    REMOVE,
    COUNT
};

struct operation {
    int32_t kind, key;
};

struct table {
    size_t count;
    const struct operation *operations;
};

ISO_PROBLEM(table, args, draw, .largest_size = 2000, .element = ISO_INT32S) {
    struct operation *operations = iso_draw_list(draw, "operations", sizeof *operations, &args->count);
    for (size_t i = 0; i < args->count; i++) {
        operations[i].kind = (int32_t)iso_draw_int(draw, "kind", INSERT, COUNT);
        if (operations[i].kind != COUNT) {
            operations[i].key = (int32_t)iso_draw_int(draw, "key", 1, 1000000);
        }
    }
    args->operations = operations;
}

static size_t slots_for(const struct table *args) {
    return 2 * args->count + 1;
}

static void *make_slots(const void *state, const void *args) {
    (void)state;
    return calloc(slots_for(args), sizeof(int32_t));
}

static void free_slots(void *slots, const void *args, iso_output *output) {
    (void)args, (void)output;
    free(slots);
}

// A removed key stays in its slot, negated.
static void run(const struct table *args, int32_t *slots, bool hashes, iso_output *output) {
    int32_t size = 0;
    for (const struct operation *next = args->operations; next < args->operations + args->count; next++) {
        if (next->kind == COUNT) {
            ISO_WRITE(output, size);
            continue;
        }
        size_t at = hashes ? (uint32_t)next->key * 2654435761U % slots_for(args) : 0;
        while (slots[at] != 0 && abs(slots[at]) != next->key) {
            at = at + 1 < slots_for(args) ? at + 1 : 0;
        }
        size += (next->kind == INSERT) - (slots[at] > 0);
        slots[at] = next->kind == INSERT ? next->key : -next->key;
    }
}

ISO_PREPARED_VARIANT(table, list, state, slots, args, output, .set_up = make_slots, .clean_up = free_slots) {
    run(args, slots, false, output);
}

ISO_PREPARED_VARIANT(table, hashed, state, slots, args, output, .set_up = make_slots, .clean_up = free_slots) {
    run(args, slots, true, output);
}
