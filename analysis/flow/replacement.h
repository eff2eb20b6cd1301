/* When the uses of one result may be pointed at another that is equal to it. Equal bits are not
 * enough: decorations and the universal validation rules (SPIR-V 2.16) tell some results apart. */
#pragma once
#include "analysis/ir/type.h"

/* Its result may be used only in its own block, as an image or a sampler must be. */
bool replacement_stays_in_block(const Ir *ir, InstRef inst);
/* In a shader, a result with a rounding mode of its own may only be stored. */
bool replacement_has_own_rounding(const Ir *ir, InstRef inst);
/* `source` dominates `inst`, which passes its value on. */
bool replacement_by_source(const Ir *ir, InstRef source, InstRef inst);
/* `twin` dominates `inst`, and computes the same value by itself. */
bool replacement_by_twin(const Ir *ir, InstRef twin, InstRef inst);
/* Whether the decorations of `inst` are still valid on an instruction with this opcode. */
bool replacement_keeps_decorations(const Ir *ir, InstRef inst, uint32_t opcode);
