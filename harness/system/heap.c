// The program's own malloc takes precedence in every module, plug-ins included. It counts usable sizes, and passes each
// call on to the next allocator, which may be a preloaded one. A sanitizer's allocator offers hooks instead.
// All other memory is found in the kernel's account of the pages, less what malloc holds.
#include "harness/system/heap.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>

// Less than this outside malloc is the harness's own stir.
#define LEAST_PAGE_BYTES (64 << 10)
// The kernel's record of the peak is rough, and holds malloc's overhead.
#define PEAK_SLACK (1 << 20)
// A decoder may ask for gigabytes that it never touches.
#define MOST_FILLED (1 << 20)

static atomic_bool counting;
static _Thread_local bool overlooked, excused;
static _Atomic int64_t live_bytes, peak_bytes, overlooked_bytes, allocations, allocated_bytes;
static bool sees_malloc;
static int filler = -1;

typedef struct Pages {
    int64_t counted, overlooked; // in bytes
} Pages;

// As they were at the reset.
static struct {
    bool taken;
    Pages pages;
    int64_t in_malloc, resident, resident_peak;
} baseline;

static void add_bytes(int64_t bytes) {
    if (overlooked) {
        overlooked_bytes += MAX(bytes, 0);
        return;
    }
    const int64_t live = atomic_fetch_add(&live_bytes, bytes) + bytes;
    int64_t peak = peak_bytes;
    while (live > peak && !atomic_compare_exchange_weak(&peak_bytes, &peak, live)) {
    }
}

static void add_allocation(int64_t bytes) {
    if (bytes > 0 && !overlooked && !excused) {
        allocations++;
        allocated_bytes += bytes;
    }
}

__attribute__((weak)) int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                                                    void (*on_free)(const volatile void *));
__attribute__((weak)) size_t __sanitizer_get_allocated_size(const volatile void *block);
__attribute__((weak)) int __sanitizer_get_ownership(const volatile void *block);

static bool has_hooks(void) {
    return __sanitizer_get_ownership != NULL;
}

static void on_malloc(const volatile void *block, size_t size) {
    (void)block;
    if (counting) {
        add_bytes((int64_t)size);
        add_allocation((int64_t)size);
    }
}

static void on_free(const volatile void *block) {
    if (counting && __sanitizer_get_ownership(block)) {
        add_bytes(-(int64_t)__sanitizer_get_allocated_size(block));
    }
}

__attribute__((constructor)) static void install_hooks(void) {
    if (has_hooks()) {
        __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    }
}

#if !BUILT_WITH_SANITIZER

static struct {
    void *(*malloc)(size_t size);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *block, size_t size);
    int (*posix_memalign)(void **block, size_t alignment, size_t size);
    void (*free)(void *block);
} next;

// The first call comes before there are threads. Should dlsym itself allocate, it copes with a refusal.
static bool find_next(void) {
    static bool searching;
    if (G_UNLIKELY(next.free == NULL) && !searching) {
        searching = sees_malloc = true;
        *(void **)&next.malloc = dlsym(RTLD_NEXT, "malloc");
        *(void **)&next.calloc = dlsym(RTLD_NEXT, "calloc");
        *(void **)&next.realloc = dlsym(RTLD_NEXT, "realloc");
        *(void **)&next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
        *(void **)&next.free = dlsym(RTLD_NEXT, "free");
    }
    return next.free != NULL;
}

static int64_t counted_size(void *block) {
    const bool counts = atomic_load_explicit(&counting, memory_order_relaxed) && !has_hooks() && block != NULL;
    return counts ? (int64_t)malloc_usable_size(block) : 0;
}

// The first `set` bytes of the block have their values.
static void *counted(void *block, int64_t replaced, int64_t set) {
    const int64_t size = counted_size(block);
    if (filler >= 0 && set < MIN(size, MOST_FILLED) && !overlooked) {
        memset((char *)block + set, filler, (size_t)(MIN(size, MOST_FILLED) - set));
    }
    add_allocation(size);
    if (size != replaced) {
        add_bytes(size - replaced);
    }
    return block;
}

// A plug-in that brings its own functions of these names has them, and its memory is found among the pages.
#pragma weak malloc
#pragma weak calloc
#pragma weak realloc
#pragma weak posix_memalign
#pragma weak aligned_alloc
#pragma weak memalign
#pragma weak free

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones
void *malloc(size_t size) {
    return find_next() ? counted(next.malloc(size), 0, 0) : NULL;
}

void *calloc(size_t count, size_t size) {
    return find_next() ? counted(next.calloc(count, size), 0, INT64_MAX) : NULL;
}

void *realloc(void *block, size_t size) {
    const int64_t before = counted_size(block);
    void *moved = find_next() ? next.realloc(block, size) : NULL;
    return counted(moved, moved != NULL || size == 0 ? before : 0, before);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    const int status = find_next() ? next.posix_memalign(block, alignment, size) : ENOMEM;
    counted(status == 0 ? *block : NULL, 0, 0);
    return status;
}

void *aligned_alloc(size_t alignment, size_t size) {
    void *block = NULL;
    const int status = posix_memalign(&block, MAX(alignment, sizeof block), size);
    errno = status != 0 ? status : errno;
    return block;
}

void *memalign(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

void free(void *block) {
    counted(NULL, counted_size(block), 0);
    if (find_next()) {
        next.free(block);
    }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif

static int64_t kibibytes_after(const char *line, const char *key) {
    return g_str_has_prefix(line, key) ? g_ascii_strtoll(line + strlen(key), NULL, 10) * 1024 : 0;
}

static int64_t status_bytes(const char *key) {
    g_autofree char *status = NULL;
    const char *line = g_file_get_contents("/proc/self/status", &status, NULL, NULL) ? strstr(status, key) : NULL;
    return line != NULL ? kibibytes_after(line, key) : -1;
}

// Resident or swapped, without the stack, the code and the constants of the program's modules.
static Pages count_pages(void) {
    FILE *maps = fopen("/proc/self/smaps", "re");
    Pages pages = {0, 0};
    int64_t bytes = 0;
    const char *key = NULL;
    for (char line[PATH_MAX + 128]; maps != NULL && fgets(line, sizeof line, maps) != NULL;) {
        char *end = NULL;
        const uintptr_t start = g_ascii_strtoull(line, &end, 16);
        if (*end == '-') {
            const bool is_module = _dl_find_object((void *)start, &(struct dl_find_object){0}) == 0;
            key = g_str_has_suffix(line, "[stack]\n") ? NULL : is_module ? "Anonymous:" : "Rss:";
        } else if (g_str_has_prefix(line, "VmFlags:")) {
            *(strstr(line, " dd") != NULL && strstr(line, " rr") != NULL ? &pages.overlooked : &pages.counted) += bytes;
            bytes = 0;
        } else if (key != NULL) {
            bytes +=
                kibibytes_after(line, key) + kibibytes_after(line, "Swap:") + kibibytes_after(line, "Private_Hugetlb:");
        }
    }
    if (maps != NULL) {
        fclose(maps);
    }
    return pages;
}

// All that malloc holds is taken to be resident, so that nothing counts twice.
static int64_t bytes_outside_malloc(void) {
    if (!baseline.taken) {
        return 0;
    }
    malloc_trim(0);
    const struct mallinfo2 now = mallinfo2();
    const int64_t in_malloc = MAX((int64_t)(now.arena + now.hblkhd) - baseline.in_malloc, live_bytes);
    const int64_t outside = count_pages().counted - baseline.pages.counted - in_malloc;
    return outside >= LEAST_PAGE_BYTES ? outside : 0;
}

static int64_t resident_bytes(const char *key) {
    return status_bytes(key) - status_bytes("RssFile:");
}

void heap_reset(bool with_pages) {
    live_bytes = peak_bytes = overlooked_bytes = 0;
    baseline.taken = with_pages && !has_hooks(); // a sanitizer's own pages would dwarf the variant's
    if (baseline.taken) {
        malloc_trim(0);
        const struct mallinfo2 now = mallinfo2();
        baseline.in_malloc = (int64_t)(now.uordblks + now.hblkhd);
        baseline.pages = count_pages();
        baseline.resident = resident_bytes("VmRSS:");
        baseline.resident_peak = resident_peak_bytes();
    }
}

void heap_count(bool on) {
    counting = on;
}

void heap_fill(int byte) {
    filler = byte;
}

void heap_overlook(bool on) {
    overlooked = on;
}

// Two harmless pieces of advice mark them in the kernel's list.
void heap_overlook_pages(void *pages, size_t size) {
    if (baseline.taken) {
        madvise(pages, size, MADV_DONTDUMP);
        madvise(pages, size, MADV_RANDOM);
    }
}

void heap_excuse(bool on) {
    excused = on;
}

void heap_read_allocations(int64_t *blocks, int64_t *bytes) {
    *blocks = sees_malloc || has_hooks() ? allocations : -1;
    *bytes = *blocks >= 0 ? allocated_bytes : -1;
}

int64_t heap_live_bytes(void) {
    const int64_t live = live_bytes;
    return MAX(live, 0) + bytes_outside_malloc(); // a variant may free what its module allocated on loading
}

int64_t heap_peak_bytes(void) {
    const int64_t peak = peak_bytes + bytes_outside_malloc();
    if (!baseline.taken || resident_peak_bytes() <= baseline.resident_peak) {
        return peak;
    }
    // A buffer that grows is there twice for a moment.
    const int64_t own = overlooked_bytes + 2 * (count_pages().overlooked - baseline.pages.overlooked);
    const int64_t by_kernel = resident_bytes("VmHWM:") - baseline.resident - own;
    return by_kernel > peak + peak / 4 + PEAK_SLACK ? by_kernel : peak;
}

// Not getrusage, whose maximum is inherited from the supervising process.
int64_t resident_peak_bytes(void) {
    return status_bytes("VmHWM:");
}

bool memory_is_limited(void) {
    struct rlimit space;
    struct rlimit data;
    return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
           (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}
