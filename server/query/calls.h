/* A run's call tree, a function's callers and callees, and folded stacks: see docs/api/calls.md. */
#pragma once

#include "analysis/calls/call_tree.h"
#include "query/request.h"

gboolean query_calls(Request *request, GError **error);
gboolean query_function_calls(Request *request, GError **error);
gboolean query_folded_stacks(Request *request, GError **error);
gboolean query_pprof(Request *request, GError **error);

/* For other queries that show a call tree. The first reads all but `sides`, and the request keeps what it
 * needs. The second writes what a node is, without its figures. */
gboolean call_query_parse(Request *request, CallQuery *query, GError **error);
void write_call_node_identity(Writer *writer, const CallQuery *query, const CallNode *node);
