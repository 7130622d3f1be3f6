// The report's exhibits on what the legacy navigation code gets wrong.
#ifndef HARNESS_PROBLEMS_NAV_STUDIES_H
#define HARNESS_PROBLEMS_NAV_STUDIES_H

#include "harness/model/problem.h"

void snap_study(Study *study, const Workload *workload);
void route_study(Study *study, const Workload *workload);

#endif
