/* Bits of an integer that are known although its value is not. */
#pragma once
#include "analysis/eval/graph/node.h"

/* For a node that was just made, from the known bits and exact values of its arguments. */
KnownBits known_bits_infer(const Graph *graph, NodeRef node);
/* Of any node, constants included. */
KnownBits known_bits_of(const Graph *graph, NodeRef node);
