// The program's own malloc takes precedence over the C library's in every module, plug-ins included. It counts usable
// sizes and passes each call on. AddressSanitizer has its own malloc, and offers hooks instead.
#include "harness/system/heap.h"

#include <errno.h>
#include <glib.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

static atomic_bool counting;
static _Thread_local bool overlooked;
static _Atomic int64_t live_bytes, peak_bytes;

static bool is_counting(void) {
    return atomic_load_explicit(&counting, memory_order_relaxed) && !overlooked;
}

static void add_bytes(int64_t bytes) {
    const int64_t live = atomic_fetch_add(&live_bytes, bytes) + bytes;
    int64_t peak = peak_bytes;
    while (live > peak && !atomic_compare_exchange_weak(&peak_bytes, &peak, live)) {
    }
}

#if SANITIZED

int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));
size_t __sanitizer_get_allocated_size(const volatile void *block);

static void on_malloc(const volatile void *block, size_t size) {
    (void)block;
    if (is_counting()) {
        add_bytes((int64_t)size);
    }
}

static void on_free(const volatile void *block) {
    if (is_counting()) {
        add_bytes(-(int64_t)__sanitizer_get_allocated_size(block));
    }
}

__attribute__((constructor)) static void install_hooks(void) {
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

#else

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static void *counted(void *block) {
    if (is_counting()) {
        add_bytes((int64_t)malloc_usable_size(block));
    }
    return block;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones
void *malloc(size_t size) {
    return counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return counted(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
    if (!is_counting()) {
        return __libc_realloc(block, size);
    }
    const size_t before = malloc_usable_size(block);
    void *moved = __libc_realloc(block, size);
    if (moved != NULL || size == 0) {
        add_bytes((int64_t)malloc_usable_size(moved) - (int64_t)before);
    }
    return moved;
}

void *memalign(size_t alignment, size_t size) {
    return counted(__libc_memalign(alignment, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) {
        return EINVAL;
    }
    void *aligned = memalign(alignment, size);
    if (aligned == NULL) {
        return ENOMEM;
    }
    *block = aligned;
    return 0;
}

void free(void *block) {
    if (is_counting()) {
        add_bytes(-(int64_t)malloc_usable_size(block));
    }
    __libc_free(block);
}

// The C library's malloc does not come through these two, so nothing counts twice.
void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    void *mapping = (void *)syscall(SYS_mmap, address, size, protection, flags, descriptor, offset);
    if (mapping != MAP_FAILED && (flags & MAP_FIXED) == 0 && is_counting()) {
        add_bytes((int64_t)size);
    }
    return mapping;
}

int munmap(void *address, size_t size) {
    const int status = (int)syscall(SYS_munmap, address, size);
    if (status == 0 && is_counting()) {
        add_bytes(-(int64_t)size);
    }
    return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif

void heap_reset(void) {
    live_bytes = 0;
    peak_bytes = 0;
}

void heap_count(bool on) {
    counting = on;
}

void heap_overlook(bool on) {
    overlooked = on;
}

int64_t heap_live_bytes(void) {
    const int64_t live = live_bytes;
    return MAX(live, 0); // a variant may free what its module allocated on loading
}

int64_t heap_peak_bytes(void) {
    return peak_bytes;
}

// Not getrusage, whose maximum is inherited from the supervising process.
int64_t resident_peak_bytes(void) {
    g_autofree char *status = NULL;
    const char *line = g_file_get_contents("/proc/self/status", &status, NULL, NULL) ? strstr(status, "VmHWM:") : NULL;
    return line != NULL ? g_ascii_strtoll(line + strlen("VmHWM:"), NULL, 10) * 1024 : -1;
}
