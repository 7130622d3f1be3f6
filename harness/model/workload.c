#include "harness/model/workload.h"

#include "harness/model/problem.h"

Workload *workload_new(const Problem *problem, void *input, double scale, Array queries) {
    GBytes *owner = g_bytes_new_with_free_func(NULL, 0, problem->kind->release, input);
    return g_memdup2(&(Workload){problem, input, scale, queries, .owner = owner}, sizeof(Workload));
}

Workload *workload_with_queries(const Workload *workload, Array queries) {
    const Workload other = {workload->problem, workload->input, workload->scale, queries,
                            .owner = g_bytes_ref(workload->owner)};
    return g_memdup2(&other, sizeof other);
}

static Array copy_queries(const Workload *workload, size_t first, size_t count) {
    const size_t size = workload->queries.item_size;
    return (Array){count > 0 ? g_memdup2(workload_query(workload, first), count * size) : NULL, count, count, size};
}

Workload *workload_with_input(const Workload *workload, void *input) {
    return workload_new(workload->problem, input, workload->scale, copy_queries(workload, 0, workload->queries.count));
}

Workload *workload_slice(const Workload *workload, size_t first, size_t count) {
    return workload_with_queries(workload, copy_queries(workload, first, count));
}

void workload_free(Workload *workload) {
    if (workload != NULL) {
        g_bytes_unref(workload->owner);
        array_clear(&workload->queries);
        array_clear(&workload->given_queries);
        g_free(workload);
    }
}

GPtrArray *workloads_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)workload_free);
}

uint64_t workload_size(const Workload *workload) {
    return workload->problem->kind->size(workload->input);
}

const char *workload_describe(const Workload *workload) {
    return workload->problem->kind->describe(workload->input);
}

const char *workload_describe_query(const Workload *workload, size_t index) {
    return workload->problem->queries->describe(workload->input, workload_query(workload, index));
}

bool workload_is_update(const Workload *workload, size_t index) {
    const Updates *updates = workload->problem->updates;
    return updates != NULL && updates->is_update(workload_query(workload, index));
}

bool workload_has_updates(const Workload *workload) {
    for (size_t index = 0; index < workload->queries.count; index++) {
        if (workload_is_update(workload, index)) {
            return true;
        }
    }
    return false;
}

Workload *workload_updated(const Workload *workload, size_t first, size_t count) {
    Workload *updated = workload_copy(workload);
    for (size_t index = first; index < first + count; index++) {
        if (workload_is_update(workload, index)) {
            g_autoptr(Workload) before = updated;
            void *input = workload->problem->updates->changed_copy(before->input, workload_query(workload, index));
            updated = workload_with_input(workload, input);
        }
    }
    return updated;
}

size_t workload_pack(const Workload *workload, Block blocks[MAX_BLOCKS + 1]) {
    const size_t count = workload->problem->kind->pack(workload->input, blocks);
    blocks[count] = (Block){workload->queries.items, workload->queries.count * workload->queries.item_size};
    return count + 1;
}

const char *workload_checksum(const Workload *workload) {
    Block blocks[MAX_BLOCKS + 1];
    const size_t count = workload_pack(workload, blocks);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    // The first block may hold pointers, which differ from run to run; the description stands in for it.
    const char *description = workload_describe(workload);
    blocks[0] = (Block){description, strlen(description)};
    for (size_t i = 0; i < count; i++) {
        if (blocks[i].size > 0) {
            g_checksum_update(checksum, blocks[i].bytes, (gssize)blocks[i].size);
        }
    }
    return keep_copy(g_checksum_get_string(checksum));
}

size_t count_differing_bytes(Answer first, Answer second) {
    const size_t shared = MIN(first.size, second.size);
    size_t count = MAX(first.size, second.size) - shared;
    if (shared > 0 && memcmp(first.bytes, second.bytes, shared) != 0) {
        for (size_t i = 0; i < shared; i++) {
            count += ((const char *)first.bytes)[i] != ((const char *)second.bytes)[i];
        }
    }
    return count;
}

static uint64_t stir(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

// In four chains, which a processor works on at once.
uint64_t answer_digest(Answer answer) {
    uint64_t chains[4] = {answer.size, 1, 2, 3};
    uint64_t words[4];
    size_t done = 0;
    for (; done + sizeof words <= answer.size; done += sizeof words) {
        memcpy(words, (const char *)answer.bytes + done, sizeof words);
        for (size_t i = 0; i < 4; i++) {
            chains[i] = stir(chains[i], words[i]);
        }
    }
    uint64_t hash = stir(0, answer.size), last = 0;
    for (size_t i = 0; done > 0 && i < 4; i++) {
        hash = stir(hash, chains[i]);
    }
    for (; done + sizeof last <= answer.size; done += sizeof last) {
        memcpy(words, (const char *)answer.bytes + done, sizeof last);
        hash = stir(hash, words[0]);
    }
    for (; done < answer.size; done++) {
        last = last << 8 | ((const uint8_t *)answer.bytes)[done];
    }
    return MAX(stir(hash, last), 1);
}

typedef struct Extent {
    size_t first_word, size;
} Extent;

struct Answers {
    Array words; // whole words keep every answer aligned
    Array extents;
};

Answers *answers_new(void) {
    return g_memdup2(&(Answers){ARRAY_OF(uint64_t), ARRAY_OF(Extent)}, sizeof(Answers));
}

void *answers_extend(Answers *answers, size_t size, GError **error) {
    const Extent extent = {answers->words.count, size};
    void *bytes = array_extend(&answers->words, size / sizeof(uint64_t) + (size % sizeof(uint64_t) != 0), error);
    return bytes != NULL && array_append(&answers->extents, &extent, 1, error) ? bytes : NULL;
}

bool answers_append(Answers *answers, Answer answer, GError **error) {
    void *bytes = answers_extend(answers, answer.size, error);
    if (bytes != NULL && answer.size > 0) {
        memcpy(bytes, answer.bytes, answer.size);
    }
    return bytes != NULL;
}

size_t answers_count(const Answers *answers) {
    return answers->extents.count;
}

Answer answers_at(const Answers *answers, size_t index) {
    g_assert(index < answers->extents.count);
    const Extent extent = ARRAY_AT(&answers->extents, Extent, index);
    return (Answer){&ARRAY_AT(&answers->words, uint64_t, extent.first_word), extent.size};
}

void answers_free(Answers *answers) {
    if (answers != NULL) {
        array_clear(&answers->words);
        array_clear(&answers->extents);
        g_free(answers);
    }
}
