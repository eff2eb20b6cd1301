/* Whether an instruction has the types that its row asks for. No rule speaks of one that has not.
 */
#pragma once
#include "analysis/eval/graph/node.h"

/* Scalars or vectors of this kind that differ in signedness at most. Accepts null. */
bool typing_alike(const Type *a, const Type *b, TypeKind kind);
/* False for any but OpSelect and the instructions that work component by component. */
bool typing_fits(const Graph *graph, const Expression *expression);
bool typing_node_fits(const Graph *graph, NodeRef node);
