/* Algebraic simplification: rows of rules under one matcher. */
#pragma once
#include "analysis/eval/graph/node.h"

struct Rule;

/* The rule tables, parsed and indexed by opcode. One book serves any number of graphs. */
RuleBook *rules_new(void);
void rules_free(RuleBook *book);
/* For a node that was just made and has no exact value. May make further nodes. Prefers an answer
 * that assumes nothing. The answer has the node's type. With `only`, it is what that one
 * row makes of the node, whatever is known of it. */
Simpler rules_simplify(Graph *graph, NodeRef node, const struct Rule *only);
