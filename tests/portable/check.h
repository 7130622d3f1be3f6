// The programs here test a family of libisobench with nothing but the C library, so that they run on every platform.
// Each checks the variants against their reference and prints digests of the answers, which must be the same
// everywhere.
#ifndef TESTS_PORTABLE_CHECK_H
#define TESTS_PORTABLE_CHECK_H

// A build from single files has included its own header already.
#ifndef ISOBENCH_BASE_H
#include "isobench/isobench.h"
#endif

#include "../../datasets/common/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) check_line(condition, #condition, __FILE__, __LINE__)

static inline void check_line(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
        exit(EXIT_FAILURE);
    }
}

// FNV-1a. All platforms that run it are little-endian.
static inline void digest_bytes(uint64_t *digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        *digest = (*digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
}

static inline void print_digest(const char *problem, const char *name, uint64_t digest) {
    printf("%s %s %016" PRIx64 "\n", problem, name, digest);
}

// Neighbours in the list that have the same contract must give the same answers.
static inline void check_variants(const iso_variant *const *variants, size_t count,
                                  uint64_t (*digest_answers)(const iso_variant *variant)) {
    uint64_t previous = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t digest = digest_answers(variants[i]);
        print_digest(variants[i]->problem, variants[i]->name, digest);
        CHECK(i == 0 || strcmp(variants[i]->contract, variants[i - 1]->contract) != 0 || digest == previous);
        previous = digest;
    }
}

static inline iso_context threaded_context(void) {
    iso_context context = iso_default_context();
    // scripts/platforms.sh says which code path it means to test.
    const char *expected = getenv("EXPECTED_CPU");
    CHECK(expected == NULL || strcmp(expected, context.cpu == ISO_CPU_AVX2      ? "avx2"
                                               : context.cpu == ISO_CPU_SIMD128 ? "simd128"
                                                                                : "portable") == 0);
    context.threads = 3;
    return context;
}

typedef struct Instance {
    const iso_variant *variant;
    void *state, *scratch;
} Instance;

static inline Instance instance_begin(const iso_variant *variant, void *input) {
    const iso_context context = threaded_context();
    Instance instance = {variant, input, NULL};
    CHECK(variant->prepare == NULL || variant->prepare(input, &context, &instance.state) == ISO_OK);
    CHECK(variant->create_scratch == NULL ||
          variant->create_scratch(instance.state, &context, &instance.scratch) == ISO_OK);
    return instance;
}

static inline void instance_end(Instance instance) {
    if (instance.variant->release_scratch != NULL) {
        instance.variant->release_scratch(instance.scratch);
    }
    if (instance.variant->release != NULL) {
        instance.variant->release(instance.state);
    }
}

#endif
