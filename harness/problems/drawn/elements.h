// Answers that are plain arrays: how far two are apart, and how they read.
#ifndef HARNESS_PROBLEMS_DRAWN_ELEMENTS_H
#define HARNESS_PROBLEMS_DRAWN_ELEMENTS_H

#include "harness/model/problem.h"
#include "harness/problems/drawn/choices.h"
#include "isobench/problem.h"

// As iso_element defines it; NAN if that has no size.
double elements_error(iso_element element, Answer answer, Answer reference);

// A set of one choice, with the answer's values. Bytes that make no whole element come as bytes.
Choices *elements_as_choices(iso_element element, Answer answer);
bool elements_parse(iso_element element, const char *field, Answers *answers, GError **error);

void elements_sketch_input(iso_bytes input, GString *text);

// A line for each side's first answer, from near where they first differ.
void elements_sketch(iso_element element, const Comparison *comparison, GString *text);

#endif
