// How answers compare with a reference's.
#ifndef HARNESS_MODEL_VERDICT_H
#define HARNESS_MODEL_VERDICT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum Verdict {
    VERDICT_IDENTICAL,
    VERDICT_TIE,
    VERDICT_BETTER,
    VERDICT_WORSE,
    VERDICT_INVALID,
    VERDICT_CRASHED,
    VERDICT_TIMEOUT,
    VERDICT_ACCEPTS, // answers what the reference rejects
    VERDICT_MENDS,   // survives what the reference dies on
} Verdict;

enum {
    ANSWER_VERDICTS = VERDICT_INVALID + 1, // those that a single answer can get
    ALL_VERDICTS = VERDICT_MENDS + 1,
};

// The gravest first.
extern const Verdict verdicts_by_gravity[ALL_VERDICTS];

// A set of verdicts is an unsigned with these bits.
#define VERDICT_BIT(verdict) (1U << (verdict))

// Where the lower is the better.
static inline Verdict verdict_of_costs(double own, double other) {
    return own == other ? VERDICT_TIE : own < other ? VERDICT_BETTER : VERDICT_WORSE;
}

typedef struct Tally {
    uint64_t counts[ANSWER_VERDICTS];
    // Of the better and worse answers, those whose distance from the reference's has a size, in the problem's unit.
    // The others found nothing where the reference found something, or the reverse.
    uint64_t sized;
    double error_sum, error_max;
    double tolerance; // if above 0, tally_add counts errors up to this as ties
} Tally;

// Counts one answer. `error` is how much better or worse it is, not negative, or NAN if that has no size.
void tally_add(Tally *tally, Verdict verdict, double error);
void tally_merge(Tally *tally, const Tally *other);
uint64_t tally_total(const Tally *tally);
Verdict tally_verdict(const Tally *tally);

// Such as "212 of 1,000 answers worse (21.2%); off by 3.1 pixels on average and 40 at most".
const char *tally_describe(const Tally *tally, const char *answer_noun, const char *error_unit);

const char *verdict_name(Verdict verdict);

// Adds those of a list such as "tie,better" to the set. Only kinds that a change can intend are known.
bool verdicts_parse(const char *list, unsigned *set, GError **error);

#endif
