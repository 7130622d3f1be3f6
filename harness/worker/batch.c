#include "harness/worker/batch.h"

#include "harness/system/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUEST_SECONDS 0.1

enum {
    SHARED_BYTES = 1 << 24, // of which the cases may take half
};

// The memory holds this, then the cases, and then the answers.
typedef struct Header {
    volatile uint64_t runs_ended;
    _Atomic uint64_t used;
    int32_t threads[];
} Header;

// Where an answer is; all zero until it is there.
typedef struct Slot {
    uint32_t offset, size;
} Slot;

// The slots of each run follow it, and then its blocks.
typedef struct StoredCase {
    uint32_t query_count, block_count;
    uint32_t sizes[MAX_BLOCKS + 2];
} StoredCase;

// What the supervising process keeps to itself, as a faulty variant may write anywhere in the rest.
typedef struct Place {
    const Slot *slots;
    size_t query_count;
} Place;

struct CaseBatch {
    int file;
    char *memory;
    GArray *places;
};

static size_t padded(size_t size) {
    return (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static char *map_file(int file) {
    char *memory = mmap(NULL, SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory != MAP_FAILED ? memory : NULL;
}

CaseBatch *batch_new(void) {
    const int file = memfd_create("cases", MFD_CLOEXEC);
    char *memory = ftruncate(file, SHARED_BYTES) == 0 ? map_file(file) : NULL;
    if (memory == NULL) {
        close(file);
        return NULL;
    }
    return g_memdup2(&(CaseBatch){file, memory, g_array_new(FALSE, FALSE, sizeof(Place))}, sizeof(CaseBatch));
}

void batch_free(CaseBatch *batch) {
    munmap(batch->memory, SHARED_BYTES);
    close(batch->file);
    g_array_unref(batch->places);
    g_free(batch);
}

static bool store_case(CaseBatch *batch, const Workload *workload, size_t runs, size_t *used) {
    Block blocks[MAX_BLOCKS + 1];
    const size_t count = workload_pack(workload, blocks);
    const size_t slot_bytes = runs * workload->queries.count * sizeof(Slot);
    size_t end = *used + sizeof(StoredCase) + slot_bytes;
    for (size_t i = 0; i < count; i++) {
        end += padded(blocks[i].size);
    }
    // Updates change the input, which the next run would need anew.
    if (end > SHARED_BYTES / 2 || (runs > 1 && workload_has_updates(workload))) {
        return false;
    }
    StoredCase *stored = (StoredCase *)(batch->memory + *used);
    *stored = (StoredCase){.query_count = (uint32_t)workload->queries.count, .block_count = (uint32_t)count};
    const Place place = {memset(stored + 1, 0, slot_bytes), workload->queries.count};
    g_array_append_val(batch->places, place);
    char *next = (char *)(stored + 1) + slot_bytes;
    for (size_t i = 0; i < count; next += padded(blocks[i++].size)) {
        stored->sizes[i] = (uint32_t)blocks[i].size;
        if (blocks[i].size > 0) {
            memcpy(next, blocks[i].bytes, blocks[i].size);
        }
    }
    *used = end;
    return true;
}

size_t batch_fill(CaseBatch *batch, Workload *const *cases, size_t count, const int32_t *threads, size_t runs,
                  Request *request) {
    Header *header = (Header *)batch->memory;
    for (size_t run = 0; run < runs; run++) {
        header->threads[run] = threads_of_run(threads, run);
    }
    size_t used = padded(sizeof *header + runs * sizeof *threads);
    g_array_set_size(batch->places, 0);
    while (batch->places->len < count && store_case(batch, cases[batch->places->len], runs, &used)) {
    }
    header->runs_ended = 0;
    header->used = used;
    *request = (Request){
        .kind = REQUEST_CASES, .count = batch->places->len, .iterations = runs, .owner = getpid(), .file = batch->file};
    return batch->places->len;
}

const volatile uint64_t *batch_progress(const CaseBatch *batch) {
    return &((const Header *)batch->memory)->runs_ended;
}

bool batch_read(const CaseBatch *batch, size_t number, size_t run, Answers *answers) {
    const Place place = g_array_index(batch->places, Place, number);
    for (size_t query = 0; query < place.query_count; query++) {
        const Slot slot = place.slots[run * place.query_count + query];
        if (slot.offset == 0 || (uint64_t)slot.offset + slot.size > SHARED_BYTES) {
            break;
        }
        if (!answers_append(answers, (Answer){batch->memory + slot.offset, slot.size}, NULL)) {
            return false;
        }
    }
    return true;
}

// In the worker, which only ever has one batch.
static Header *shared;

static void store_answer(size_t query, Answer answer, void *slots) {
    const uint64_t offset = atomic_fetch_add(&shared->used, answer.size);
    if (offset + answer.size <= SHARED_BYTES) {
        memcpy((char *)shared + offset, answer.bytes, answer.size);
        ((Slot *)slots)[query] = (Slot){(uint32_t)offset, (uint32_t)answer.size};
    }
}

// Returns the next case, or NULL to stop.
static StoredCase *serve_case(Host *host, StoredCase *stored, size_t runs) {
    Slot *slots = (Slot *)(stored + 1);
    char *next = (char *)(slots + runs * stored->query_count);
    Block blocks[MAX_BLOCKS + 1];
    for (size_t i = 0; i < stored->block_count; next += padded(stored->sizes[i++])) {
        blocks[i] = (Block){next, stored->sizes[i]};
    }
    if (!host_load(host, blocks, stored->block_count, NULL)) {
        return NULL;
    }
    for (size_t run = 0; run < runs; run++, slots += stored->query_count) {
        if ((shared->threads[run] > 0 && !host_prepare(host, shared->threads[run], false, 0)) ||
            !host_answer(host, 0, stored->query_count, store_answer, slots) || shared->used > SHARED_BYTES) {
            return NULL;
        }
        shared->runs_ended++;
    }
    return (StoredCase *)next;
}

void batch_serve(Host *host, const Request *request) {
    if (shared == NULL) {
        g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", request->owner, request->file);
        const int file = open(path, O_RDWR | O_CLOEXEC);
        if ((shared = file >= 0 ? (Header *)map_file(file) : NULL) == NULL) {
            fault_set(&host->fault, FAULT_HARNESS, "cannot share memory with a worker: %s", g_strerror(errno));
            return;
        }
        close(file);
    }
    StoredCase *next = (StoredCase *)((char *)shared + padded(sizeof *shared + request->iterations * sizeof(int32_t)));
    const double end = clock_seconds() + REQUEST_SECONDS;
    for (size_t i = 0; i < request->count && next != NULL && (i == 0 || clock_seconds() < end); i++) {
        next = serve_case(host, next, request->iterations);
        if (next != NULL && (i & (i + 1)) == 0) {
            host_save_lines(host); // a later case may crash
        }
    }
    host_save_lines(host);
}
