// Navigation meshes as inputs. An input starts with a Network, variants get an iso_navmesh_input, and a query is two
// locations.
#ifndef HARNESS_PROBLEMS_INPUTS_MESH_H
#define HARNESS_PROBLEMS_INPUTS_MESH_H

#include "harness/problems/inputs/network.h"

extern const InputKind mesh_kind;
extern const SuiteInput mesh_suite[];
extern const CaseKind mesh_cases;
extern const QueryKind mesh_trips;

#endif
