#include "harness/worker/host.h"

#include "datasets/common/number.h"
#include "harness/system/heap.h"
#include "harness/system/pinning.h"

#include <omp.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void host_init(Host *host, const Problem *problem, const char *library, const iso_variant *variant) {
    *host = (Host){
        .problem = problem, .library = library, .context = iso_default_context(), .footprint = UNKNOWN_FOOTPRINT};
    host->prepared = (Prepared){.variant = variant, .context = &host->context};
}

bool host_accept(Host *host, iso_status status) {
    if (status == ISO_OUT_OF_MEMORY && memory_is_limited()) {
        return fault_set(&host->fault, FAULT_HARNESS, OVER_THE_LIMIT);
    }
    return status == ISO_OK || fault_set(&host->fault, FAULT_GAVE_UP, "gave up: %s", iso_status_text(status));
}

static bool lack_memory(Host *host, size_t size, const char *purpose) {
    return fault_set(&host->fault, FAULT_HARNESS, "out of memory: %s is needed for %s", format_bytes((double)size).text,
                     purpose);
}

static void release_state(void *data) {
    Host *host = data;
    const iso_variant *variant = host->prepared.variant;
    for (int32_t i = 0; i < host->lane_count; i++) {
        if (host->lanes[i].has_scratch && variant->release_scratch != NULL) {
            variant->release_scratch(host->lanes[i].scratch);
        }
        host->lanes[i].has_scratch = false;
    }
    if (host->has_state && variant->release != NULL) {
        variant->release(host->prepared.state);
    }
    host->has_state = false;
}

static void close_lanes(Host *host) {
    for (int32_t i = 0; i < host->lane_count; i++) {
        fence_close(&host->lanes[i].buffer);
    }
    host->lane_count = 0;
    g_clear_pointer(&host->lanes, g_aligned_free);
}

void host_clear(Host *host) {
    release_state(host);
    close_lanes(host);
    for (size_t i = 0; i < host->block_count; i++) {
        fence_close(&host->blocks[i]);
    }
    host->block_count = 0;
    arena_clear(&host->arena);
    host->input_revoked = false;
    g_clear_pointer(&host->view, g_free);
}

bool host_load(Host *host, const Block *blocks, size_t count, void (*receive)(void *bytes, size_t size)) {
    const Problem *problem = host->problem;
    host_clear(host);
    Block copies[MAX_BLOCKS + 1];
    size_t size = 0;
    for (Fence *fence = host->blocks; host->block_count < count; fence++, blocks++) {
        if (receive != NULL ? !fence_open(fence, blocks->size) : !fence_open_copy(fence, blocks->bytes, blocks->size)) {
            return lack_memory(host, blocks->size, "the input");
        }
        if (receive != NULL) {
            receive(fence->bytes, fence->size);
        }
        fence_protect(fence, PROT_READ);
        size += fence->size;
        copies[host->block_count++] = (Block){fence->bytes, fence->size};
    }
    // What is read but never set is then the same on both sides. It differs among cases, so no value is always right.
    heap_fill(host->is_plain ? -1 : size % 5 == 0 ? 0 : 0xA5);
    const Fence *queries = &host->blocks[host->block_count - 1];
    host->view = problem->kind->unpack(copies);
    host->arguments =
        (Arguments){host->view, queries->bytes, problem->queries->size, queries->size / problem->queries->size};
    g_autoptr(GError) error = NULL;
    if (problem->calls.redraw != NULL &&
        !problem->calls.redraw(problem, host->library, &host->arena, &host->arguments, &error)) {
        return fault_set(&host->fault, FAULT_HARNESS, "%s", error->message);
    }
    arena_seal(&host->arena);
    host->prepared.view = host->arguments.input;
    return true;
}

static void protect_input(Host *host, int protection) {
    for (size_t i = 0; i + 1 < host->block_count; i++) {
        fence_protect(&host->blocks[i], protection);
    }
}

static void revoke_input(Host *host, bool revoked) {
    if (revoked != host->input_revoked) {
        protect_input(host, revoked ? PROT_NONE : PROT_READ);
    }
    host->input_revoked = revoked;
}

static bool open_lanes(Host *host, int32_t count) {
    if (count == host->lane_count) {
        return true;
    }
    close_lanes(host);
    size_t capacity = 0;
    for (size_t i = 0; i < host->arguments.query_count; i++) {
        const size_t needed = answer_capacity_of(host->problem, host->view, host_query(host, i));
        capacity = MAX(capacity, needed);
    }
    host->lanes = g_aligned_alloc((size_t)count, sizeof(Lane), _Alignof(Lane));
    for (; host->lane_count < count; host->lane_count++) {
        if (!lane_open(&host->lanes[host->lane_count], capacity)) {
            close_lanes(host);
            return lack_memory(host, capacity, "an answer");
        }
    }
    return true;
}

void isobench_counted_preparation(void *data) {
    Host *host = data;
    if (host->fault.kind == FAULT_NONE) {
        host->prepared.state = NULL;
        host->has_state = host_accept(
            host, host->prepared.variant->prepare(host->prepared.view, &host->context, &host->prepared.state));
    }
}

static bool make_scratch(Host *host) {
    const iso_variant *variant = host->prepared.variant;
    for (int32_t i = 0; variant->create_scratch != NULL && i < host->lane_count; i++) {
        Lane *lane = &host->lanes[i];
        if (!host_accept(host, variant->create_scratch(host->prepared.state, &host->context, &lane->scratch))) {
            return false;
        }
        lane->has_scratch = true;
    }
    return true;
}

int32_t host_cores(const Host *host) {
    return host->pinned ? (int32_t)MIN(host->footprint.team, pinning_places()) : 1;
}

void host_place_threads(const Host *host) {
    if (host->pinned) {
        pinning_confine(1);
        pinning_confine(host->problem->calls.query_uses_team ? host->context.threads : 1);
    }
}

static void prepare_state(Host *host, uint64_t iterations) {
    // A library with a thread pool of its own starts it now, and its threads inherit this one's processors.
    if (host->pinned) {
        pinning_confine(host->context.threads);
    }
    heap_count(host->counts_memory);
    if (iterations > 0) {
        host->elapsed = stopwatch_read(
            &(Work){isobench_counted_preparation, release_state, host, iterations, .cores = host_cores(host)});
    } else {
        isobench_counted_preparation(host);
    }
    heap_count(false);
    revoke_input(host, host->problem->calls.revokes_input);
}

bool host_prepare(Host *host, int32_t threads, bool pinned, uint64_t iterations) {
    release_state(host);
    revoke_input(host, false);
    host->context.threads = threads;
    host->pinned = pinned;
    host->counts_memory = iterations == 0;
    omp_set_num_threads(threads);
    host->footprint.team = pinned ? pinning_pin_team(threads) : threads;
    if (pinned) {
        fences_stop_reuse();
    }
    if (!open_lanes(host, host->problem->calls.query_uses_team ? 1 : threads)) {
        return false;
    }
    heap_reset(pinned && host->counts_memory);
    host->elapsed = (Elapsed){0};
    host->prepared.state = (void *)host->prepared.view;
    if (host->prepared.variant->prepare != NULL) {
        prepare_state(host, iterations);
    }
    host_place_threads(host);
    host->footprint.kept = heap_live_bytes();
    heap_count(host->counts_memory);
    const bool ready = host->fault.kind == FAULT_NONE && make_scratch(host);
    heap_count(false);
    host->ready_bytes = heap_live_bytes();
    host->footprint.grown = host->footprint.answered = 0;
    host->footprint.scratch = (host->ready_bytes - host->footprint.kept) / MAX(host->lane_count, 1);
    host->footprint.peak = heap_peak_bytes();
    return ready;
}

void *host_set_up(const Host *host, const Lane *lane, const void *query) {
    if (host->prepared.variant->set_up == NULL) {
        return lane->scratch;
    }
    heap_excuse(true);
    void *scratch = host->prepared.variant->set_up(host->prepared.state, query);
    heap_excuse(false);
    return scratch;
}

void host_clean_up(const Host *host, Lane *lane, void *scratch, const void *query) {
    if (host->prepared.variant->clean_up == NULL) {
        return;
    }
    const bool rejected = answer_fault((Answer){lane->output.data, lane->output.size}) != FAULT_NONE;
    heap_excuse(true);
    host->prepared.variant->clean_up(scratch, query, &lane->output);
    heap_excuse(false);
    if (rejected || lane->output.rejected) {
        lane_reject(lane);
    }
}

typedef struct Answering {
    Host *host;
    AnswerTaker take;
    void *user;
    _Atomic iso_status failure;
    atomic_bool overran;
} Answering;

static void answer_one(Answering *answering, Lane *lane, size_t index) {
    const Host *host = answering->host;
    const void *query = host_query(host, index);
    // A rendering must write every element; other answers fill little of their capacity.
    lane_watch(lane, answer_capacity_of(host->problem, host->view, query), host->problem->calls.query_uses_team);
    void *scratch = host_set_up(host, lane, query);
    const iso_status status = host_ask(host, lane, scratch, query);
    host_clean_up(host, lane, scratch, query);
    if (!lane_stayed_inside(lane)) {
        answering->overran = true;
    } else if (status != ISO_OK) {
        answering->failure = status;
    } else {
        heap_overlook(true);
        answering->take(index, (Answer){lane->output.data, lane->output.size}, answering->user);
        heap_overlook(false);
    }
}

static bool has_updates(const Host *host, size_t first, size_t count) {
    for (size_t index = first; host->problem->updates != NULL && index < first + count; index++) {
        if (host->problem->updates->is_update(host_query(host, index))) {
            return true;
        }
    }
    return false;
}

static void apply_update(Answering *answering, size_t index) {
    Host *host = answering->host;
    const void *update = host_query(host, index);
    const bool offered = offers_updates(host->problem, host->prepared.variant);
    if (!offered) {
        release_state(host);
    }
    protect_input(host, PROT_READ | PROT_WRITE);
    host->problem->updates->change_view(host->view, update);
    protect_input(host, PROT_READ);
    if (offered) {
        host->problem->updates->tell_variant(&host->prepared, update);
    } else {
        if (host->prepared.variant->prepare != NULL) {
            isobench_counted_preparation(host);
        }
        if (host->fault.kind == FAULT_NONE) {
            make_scratch(host);
        }
    }
    const size_t size = answer_capacity_of(host->problem, host->view, update);
    answering->take(index, (Answer){memset(host->lanes->output.data, 0, size), size}, answering->user);
}

bool host_answer(Host *host, size_t first, size_t count, AnswerTaker take, void *user) {
    Answering answering = {.host = host, .take = take, .user = user};
    heap_count(host->counts_memory);
    if (host->lane_count == 1 || count == 1 || has_updates(host, first, count)) {
        // Outside any parallel region, so that a query that uses all threads gets the pinned team for itself.
        for (size_t index = first; index < first + count && host->fault.kind == FAULT_NONE; index++) {
            if (has_updates(host, index, 1)) {
                apply_update(&answering, index);
            } else {
                answer_one(&answering, host->lanes, index);
            }
        }
    } else {
#pragma omp parallel for num_threads(host->lane_count) schedule(static, 1)
        for (size_t index = first; index < first + count; index++) {
            answer_one(&answering, &host->lanes[omp_get_thread_num()], index);
        }
    }
    heap_count(false);
    host->footprint.peak = heap_peak_bytes();
    host->footprint.grown = heap_live_bytes() - host->ready_bytes;
    heap_read_allocations(&host->footprint.allocations, &host->footprint.allocated);
    host->footprint.answered += (int64_t)count;
    if (answering.overran) {
        return fault_set(&host->fault, FAULT_STRAY_ACCESS, "wrote outside the buffer for its answer");
    }
    return host->fault.kind == FAULT_NONE && host_accept(host, answering.failure);
}

// gcov writes its counts only at a normal exit, which a worker never reaches. So a copy of the worker exits.
void host_save_lines(Host *host) {
    const pid_t copy = host->counts_lines ? fork() : -1;
    if (copy == 0) {
        alarm(5); // a destructor may wait for threads that the copy lacks
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    host->counts_lines = copy > 0 && waitpid(copy, &status, 0) == copy && WIFEXITED(status);
}

FaultKind host_explain_access(const Host *host, const void *address, const char **detail) {
    for (size_t i = 0; i <= host->block_count; i++) {
        const FenceSide side =
            i < host->block_count ? fence_locate(&host->blocks[i], address) : arena_locate(&host->arena, address);
        if (side == FENCE_BESIDE) {
            *detail = "read or wrote outside its input";
            return FAULT_STRAY_ACCESS;
        }
        if (side == FENCE_INSIDE && host->input_revoked && i + 1 < host->block_count) {
            *detail = "used its input after preparing, when that is gone; it must copy what it needs";
            return FAULT_STRAY_ACCESS;
        }
        if (side == FENCE_INSIDE) {
            *detail = "wrote to its input, which is read-only";
            return FAULT_WROTE_INPUT;
        }
    }
    for (int32_t i = 0; i < host->lane_count; i++) {
        if (fence_locate(&host->lanes[i].buffer, address) == FENCE_BESIDE) {
            *detail = "read or wrote outside the buffer for its answer";
            return FAULT_STRAY_ACCESS;
        }
    }
    return FAULT_NONE;
}
