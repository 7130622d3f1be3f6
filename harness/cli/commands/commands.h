#ifndef HARNESS_CLI_COMMANDS_COMMANDS_H
#define HARNESS_CLI_COMMANDS_COMMANDS_H

#include "harness/cli/cli.h"

extern const Command run_command;
extern const Command list_command;
extern const Command solve_command;
extern const Command verify_command;
extern const Command replay_command;
extern const Command bench_command;
extern const Command ab_command;
extern const Command history_command;
extern const Command profile_command;
extern const Command report_command;
extern const Command compare_command;
extern const Command merge_command;
extern const Command generate_room_command;
extern const Command generate_map_command;
extern const Command generate_network_command;
extern const Command generate_mesh_command;
extern const Command new_command;
extern const Command map_command;
extern const Command network_command;

#endif
