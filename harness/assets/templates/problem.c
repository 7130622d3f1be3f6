// A whole problem: an input that variants prepare once, queries about it, and a judge for answers that may differ.
// This one asks for the place of a value that is at least as large as a wanted one, and as small as can be.
//
//     isobench verify NEW_NAME --plugin @NAME@.c
//     isobench bench NEW_NAME --plugin @NAME@.c -o results
//
// iso_problem, in isobench/problem.h, has the other options: a room, map or network as the input, contracts, a
// tolerance, columns and a drawing.
#include <isobench/problem.h>

#include <stdlib.h>

typedef struct Table {
    int32_t count;
    const int32_t *values;
} Table;

struct NEW_NAME {
    int32_t wanted;
};

static const void *draw_table(iso_draw *draw) {
    Table *table = (Table *)iso_draw_memory(draw, sizeof *table);
    table->count = (int32_t)iso_draw_int(draw, "count", 0, iso_draw_size(draw));
    table->values = iso_draw_ints(draw, "values", (size_t)table->count, 0, 1000000);
    return table;
}

// How much larger the value at an answer's place is than the wanted one. Finding nothing, -1, is the worst.
static double excess(const iso_case *compared, iso_bytes answer) {
    const Table *table = (const Table *)compared->input;
    const int32_t place = answer.size == sizeof(int32_t) ? *(const int32_t *)answer.data : -2;
    if (place < -1 || place >= table->count) {
        return -1;
    }
    return place == -1 ? INFINITY : (double)(table->values[place] - ((const struct NEW_NAME *)compared->query)->wanted);
}

// Called where two answers differ. They may be any bytes at all.
static iso_verdict judge(const iso_case *compared) {
    if (excess(compared, compared->answer) < 0) {
        return iso_invalid("there is no value at that place that is large enough");
    }
    return iso_compare_costs(excess(compared, compared->answer), excess(compared, compared->reference));
}

ISO_PROBLEM(NEW_NAME, query, draw, .draw_input = draw_table, .element = ISO_INT32S, .judge = judge) {
    query->wanted = (int32_t)iso_draw_int(draw, "wanted", 0, 1000000);
}

// The first is the reference. Without `.prepare`, the state is the input.
ISO_PREPARED_VARIANT(NEW_NAME, old_code, state, scratch, query, output) {
    const Table *table = (const Table *)state;
    int32_t best = -1;
    for (int32_t i = 0; i < table->count; i++) {
        if (table->values[i] >= query->wanted && (best < 0 || table->values[i] < table->values[best])) {
            best = i;
        }
    }
    ISO_WRITE(output, best);
}

typedef struct Entry {
    int32_t value, place;
} Entry;

static int compare_entries(const void *a, const void *b) {
    return ((const Entry *)a)->value - ((const Entry *)b)->value;
}

// Runs once for each input, and is timed apart from the queries. The first entry holds the number of the others.
static iso_status sort(const void *input, const iso_context *context, void **state) {
    (void)context;
    const Table *table = (const Table *)input;
    Entry *entries = (Entry *)calloc((size_t)table->count + 1, sizeof *entries);
    if (entries == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    entries->value = table->count;
    for (int32_t i = 0; i < table->count; i++) {
        entries[i + 1].value = table->values[i];
        entries[i + 1].place = i;
    }
    qsort(entries + 1, (size_t)table->count, sizeof *entries, compare_entries);
    *state = entries;
    return ISO_OK;
}

// Runs on several threads at once, so it must not change the state.
ISO_PREPARED_VARIANT(NEW_NAME, new_code, state, scratch, query, output, .prepare = sort, .release = free) {
    const Entry *entries = (const Entry *)state;
    int32_t low = 1;
    for (int32_t high = entries->value + 1; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (entries[middle].value < query->wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const int32_t place = low <= entries->value ? entries[low].place : -1;
    ISO_WRITE(output, place);
}
