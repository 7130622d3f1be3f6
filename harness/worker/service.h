// A user's code other than variants runs in workers too: what a plug-in does as it loads, and a problem's generators
// and judge.
#ifndef HARNESS_WORKER_SERVICE_H
#define HARNESS_WORKER_SERVICE_H

#include "harness/worker/channel.h"

// The strings of a REQUEST_DESCRIBE or a REQUEST_PROBLEMS. Errors leave out the path.
GStrv service_list(RequestKind kind, const Problem *problem, const char *plugin, GError **error);

// What Problem.serve replies to these blocks; NULL with the channel's fault set. Starts a worker if there is none.
GByteArray *service_call(Channel *channel, const Problem *problem, const Block *blocks, size_t count);

#endif
