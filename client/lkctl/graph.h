/* Graphs from the command line as objects in the daemon. */
#ifndef LKCTL_GRAPH_H
#define LKCTL_GRAPH_H

#include "client/lkctl/session.h"

/* Follows --undirected. For that a loaded graph is copied, never changed. */
enum exit_status graph_upload(const struct session *session, const char *source, lk_graph **graph);

/* {"vertices", "arcs", "directed"} */
json_t *graph_shape(const lk_graph *graph);

#endif
