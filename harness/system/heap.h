// Counts the memory that a variant allocates, whether through the context, malloc, new or mmap, and on any thread.
#ifndef HARNESS_SYSTEM_HEAP_H
#define HARNESS_SYSTEM_HEAP_H

#include <stdbool.h>
#include <stdint.h>

// Sets both counts to 0.
void heap_reset(void);

// Counting starts switched off, and stays off while anything is timed.
void heap_count(bool on);

// Leaves out what the calling thread allocates and frees, until it says otherwise.
void heap_overlook(bool on);

int64_t heap_live_bytes(void);
int64_t heap_peak_bytes(void);

// The most physical memory that this process has held, or -1.
int64_t resident_peak_bytes(void);

#endif
