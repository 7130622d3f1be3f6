// Counts the memory that a variant uses, however it was obtained and on any thread.
#ifndef HARNESS_SYSTEM_HEAP_H
#define HARNESS_SYSTEM_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define BUILT_WITH_SANITIZER 1
#elif defined(__has_feature)
#define BUILT_WITH_SANITIZER (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define BUILT_WITH_SANITIZER 0
#endif

// Sets both counts to 0. They hold the blocks of malloc and its kin. `with_pages` adds whatever else becomes resident
// from now on, such as mappings and static arrays, and makes each reading take about a millisecond.
void heap_reset(bool with_pages);

// Counting starts switched off, and stays off while anything is timed or the counts are read.
void heap_count(bool on);

// While counting, new blocks hold this byte, as far as their first megabyte. -1, as at the start, leaves them alone.
void heap_fill(int byte);

// Leaves out what the calling thread allocates and frees, until it says otherwise.
void heap_overlook(bool on);

// Leaves out pages that the harness has mapped for itself.
void heap_overlook_pages(void *pages, size_t size);

// The blocks that were allocated while counting, freed or not, and their bytes; -1 if a plug-in has its own allocator.
void heap_read_allocations(int64_t *blocks, int64_t *bytes);

// Leaves the calling thread's blocks out of those two figures alone, until it says otherwise.
void heap_excuse(bool on);

int64_t heap_live_bytes(void);
int64_t heap_peak_bytes(void);

// The most physical memory that this process has held, or -1.
int64_t resident_peak_bytes(void);

// Whether this process runs under a limit such as `ulimit -v`. Safe in a signal handler.
bool memory_is_limited(void);

#endif
