// The readers of single formats, which network_load chooses from. Errors start with the path.
#ifndef DATASETS_NETWORKS_READERS_H
#define DATASETS_NETWORKS_READERS_H

#include "datasets/networks/network.h"

Network *network_read_json(const char *path, GError **error);
Network *network_read_moving_ai(const char *path, GError **error);
Network *network_read_dimacs(const char *path, GError **error);

#endif
