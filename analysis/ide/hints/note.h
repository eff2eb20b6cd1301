/* Hints that say what an instruction does. They stand where a reader needs them: on what a source
 * would have as a statement, on samples, calls and phis, and on each value that another such hint
 * mentions by its id or by a name. */
#pragma once
#include "analysis/ide/hints/hint.h"

/* Each gives a hint without a label if the instruction has none. */

/* "scene.lamps[i].tint", for an access chain, or for an extract or a shuffle if that adds a name.
 */
Hint note_path(Reader *reader, InstRef inst, uint32_t width);
/* "color = a * b", "if i < n", "else" or "texture(map, uv)". A result that `is_explained` by
 * another hint gets one only if it is a call or a sample. */
Hint note_expression(Reader *reader, InstRef inst, uint32_t width, bool is_explained);
/* A hint of the draft and the tree, with its names linked, cut short past `width` bytes. */
Hint note_of_tree(Reader *reader, Expr *tree, uint32_t width);
