// Figures and phrases that several sections share.
#ifndef HARNESS_REPORT_WORDING_H
#define HARNESS_REPORT_WORDING_H

#include "harness/report/survey.h"

// To three digits: "0.25", "41.7", "12,300"; "1.25×"; "21.3%" for 0.213.
NumberText format_rounded(double value);
NumberText format_ratio(double ratio);
const char *share_text(double share);

// "1,250", and with a noun "1 thread" or "4 threads".
const char *count_text(uint64_t count);
const char *counted(uint64_t count, const char *noun);

// These are empty where there is nothing to show. An interval is an aside.
Text time_text(double nanoseconds);
Text bytes_text(int64_t bytes);
Text time_estimate_text(Estimate time);
Text speedup_text(Estimate speedup);

// Only an input of bytes that is a single query has one.
Text throughput_text(const Case *measured, const Measurement *measurement);

// Its name, with a remark if its times are not taken as the others' are.
Text variant_text(const Measurement *measurement);

// "Time per query" or "Time with preparation".
const char *time_label(const CaseView *view);

// Such as "walkable, room.png, 1 thread".
const char *case_subtitle(const CaseView *view);

// "crashed", "timeout", "worse" and the like; and what went wrong, such as "killed by SIGSEGV".
const char *failure_name(const Measurement *failed);
const char *describe_failure(const Case *measured, const Judgement *check);

// Such as "21.2% worse, 3% tie"; empty if all are identical.
const char *describe_differences(const Tally *tally);

// How it departs from what it was judged by, such as "36% differ from ags362"; NULL if it does not.
const char *describe_straying(const Measurement *variant);

// Marks the estimate in the variant's series, or else its failure.
void plot_variant(Plot *plot, const Survey *survey, const Measurement *variant, double place, Estimate estimate);

// The same in a new row, named after the variant.
void plot_variant_row(Plot *plot, const Survey *survey, const Measurement *variant, const char *remark,
                      Estimate estimate);

#endif
