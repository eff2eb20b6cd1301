/* Lays the blocks of each function out as ops. */
#pragma once
#include "analysis/run/decode/decoder.h"

bool functions_has_body(const Ir *ir, InstRef function);
/* The parameter after an OpFunction or another parameter, or 0. */
InstRef functions_next_parameter(const Ir *ir, InstRef inst);
/* The edge from the block in hand to the one with this label. */
RunEdge *functions_edge(RunDecoder *decoder, IdRef label);
