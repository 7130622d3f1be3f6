// Answers as text, and the verdict on one beside another.
#include "harness/problems/walkable/walkable.h"

#include <math.h>

static bool print_answer(const Workload *workload, Answer answer, FILE *stream) {
    (void)workload;
    const Nearest *nearest = answer.bytes;
    if (nearest->found) {
        fprintf(stream, "%d,%d", nearest->pixel.x, nearest->pixel.y);
    }
    return nearest->found;
}

static bool read_answer(const CsvRow *row, void *answers, GError **error) {
    const bool found = *csv_text(row, 0) != '\0' || *csv_text(row, 1) != '\0';
    int64_t x = 0;
    int64_t y = 0;
    if (found && !(csv_integer(row, 0, INT32_MIN, INT32_MAX, &x, error) &&
                   csv_integer(row, 1, INT32_MIN, INT32_MAX, &y, error))) {
        return false;
    }
    return answers_append(answers, (Answer){&(Nearest){found, {(int32_t)x, (int32_t)y}}, sizeof(Nearest)}, error);
}

const AnswerColumns walkable_answer_columns = {(const char *const[]){"x", "y", NULL}, 2, print_answer, read_answer};

iso_point walkable_on_mask(const iso_walkable_query *query, iso_point answer) {
    const int32_t scale = query->place ? query->room.resolution : 1;
    return (iso_point){answer.x / scale, answer.y / scale};
}

// The sum is exact for any pixel of a mask, so equal distances compare equal.
double walkable_distance(const iso_walkable_query *query, iso_point answer) {
    const iso_point start = iso_walkable_start(query);
    const iso_point pixel = walkable_on_mask(query, answer);
    const double dx = (double)pixel.x - start.x;
    const double dy = (double)pixel.y - start.y;
    return sqrt(dx * dx + dy * dy);
}

// From the nearest to the exact answer to the farthest.
typedef enum Standing {
    STANDING_ALLOWED,   // a pixel that the exact contract considers, or rightly none
    STANDING_STRAY,     // beyond the range or the edges, which the legacy contracts read in their own ways
    STANDING_MISSING,   // none, though there is one
    STANDING_FORBIDDEN, // outside the limits, or in the barred rows
    STANDING_BLOCKED,
} Standing;

static Standing pixel_standing(const iso_mask *mask, const iso_walkable_query *query, iso_point answer) {
    const iso_point pixel = walkable_on_mask(query, answer);
    if (!iso_mask_is_walkable(mask, pixel)) {
        return STANDING_BLOCKED;
    }
    if (iso_rect_contains(iso_walkable_window(mask, query), pixel)) {
        return STANDING_ALLOWED;
    }
    const bool off_limits = query->limited && !query->place && !iso_rect_contains(query->limits, pixel);
    return off_limits || (query->bar_top && pixel.y < ISO_BARRED_ROWS) ? STANDING_FORBIDDEN : STANDING_STRAY;
}

const char *walkable_flaw(const iso_mask *mask, const iso_walkable_query *query, iso_point answer) {
    switch (pixel_standing(mask, query, answer)) {
    case STANDING_BLOCKED:
        return iso_rect_contains(iso_mask_bounds(mask), walkable_on_mask(query, answer)) ? "blocked"
                                                                                         : "outside the mask";
    case STANDING_FORBIDDEN:
        return "outside the limits or in the barred rows";
    case STANDING_STRAY:
        return query->place ? "not inside the edges" : "out of range";
    default:
        return NULL;
    }
}

// Only "none" needs the exact answer, and only when it differs from the other; that is too rare to be worth a full
// scan of every query.
static Standing standing(const iso_mask *mask, const iso_walkable_query *query, const Nearest *nearest) {
    if (nearest->found) {
        return pixel_standing(mask, query, nearest->pixel);
    }
    iso_point exact;
    return iso_walkable_row_sweep(mask, query, ISO_CPU_PORTABLE, &exact) ? STANDING_MISSING : STANDING_ALLOWED;
}

void walkable_judge(const Comparison *comparison, size_t query, Tally *tally) {
    const iso_mask *mask = &((const Room *)comparison->workload->input)->mask;
    const iso_walkable_query *asked = workload_query(comparison->workload, query);
    const Nearest *given = nearest_at(comparison->answers, query);
    const Nearest *wanted = nearest_at(comparison->reference, query);
    if (memcmp(given, wanted, sizeof *given) == 0) {
        tally_add(tally, VERDICT_IDENTICAL, 0);
        return;
    }
    const Standing given_standing = standing(mask, asked, given);
    const Standing wanted_standing = standing(mask, asked, wanted);
    if (given_standing == STANDING_BLOCKED ||
        (given_standing == STANDING_FORBIDDEN && wanted_standing != STANDING_FORBIDDEN)) {
        tally_add(tally, VERDICT_INVALID, NAN);
        return;
    }
    const double excess = given->found && wanted->found
                              ? walkable_distance(asked, given->pixel) - walkable_distance(asked, wanted->pixel)
                              : NAN;
    if (given_standing != wanted_standing) {
        tally_add(tally, given_standing < wanted_standing ? VERDICT_BETTER : VERDICT_WORSE, fabs(excess));
    } else if (excess == 0) {
        tally_add(tally, VERDICT_TIE, 0);
    } else {
        tally_add(tally, excess < 0 ? VERDICT_BETTER : VERDICT_WORSE, fabs(excess));
    }
}
