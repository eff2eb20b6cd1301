/* The edits of one rewrite, collected in any order, and the new ids that they mention.
 *
 * An IdRef here is one of the module's or one that the patch minted. Only the functions of this
 * folder know the minted ones; never give one to the IR. */
#pragma once
#include "analysis/flow/module.h"
#include "analysis/rewrite/fresh.h"
#include "analysis/rewrite/spacing.h"

typedef struct Patch {
    Arena *arena;
    Module *module;
    const Ir *ir;
    Spacing spacing;
    Fresh fresh;
    ARRAY(Str) minted;
    ARRAY(struct PatchEdit) edits;
    Map discarded; /* instructions whose operands are gone from the text */
} Patch;

/* The arena owns the result. */
Patch patch_begin(Arena *arena, Module *module);
/* Frees the patch. Insertions at one place keep their order. */
TextEdits patch_finish(Patch *patch);

IdRef patch_mint(Patch *patch, Str wanted);
/* Mints "%base_suffix". */
IdRef patch_derive(Patch *patch, IdRef base, const char *suffix);
Str patch_name(const Patch *patch, IdRef id);

void patch_edit(Patch *patch, TextEdit edit);
void patch_set_operand(Patch *patch, const Operand *operand, IdRef id);
/* Removes the instruction, and the names and decorations of its result. */
void patch_remove(Patch *patch, InstRef inst);
/* For an instruction whose operands the caller replaces as a whole. */
void patch_discard(Patch *patch, InstRef inst);
bool patch_is_discarded(const Patch *patch, InstRef inst);
/* Gives `to` the names and decorations of `from`. */
void patch_copy_annotations(Patch *patch, IdRef from, IdRef to);
/* Repeats for `to` the one annotation that `target` is the target of. */
void patch_copy_annotation(Patch *patch, const Operand *target, IdRef to);

/* New instructions, laid out like the file's. */
typedef struct Lines {
    Patch *patch;
    Str indent; /* for a file that does not align its opcodes */
    Builder text;
} Lines;

/* Indented like `model`. */
Lines lines_like(Patch *patch, InstRef model);
/* Starts an instruction; `result` may be 0. The next two add its operands. */
void lines_start(Lines *lines, IdRef result, uint32_t opcode);
void lines_id(Lines *lines, IdRef id);
void lines_word(Lines *lines, Str word);
/* Starts an instruction with these operands, which end at a 0. */
void lines_add(Lines *lines, IdRef result, uint32_t opcode, const IdRef *ids);
#define LINES_ADD(lines, result, opcode, ...)                                                      \
    lines_add(lines, result, opcode, (const IdRef[]){__VA_ARGS__, 0})
/* Starts a copy of `inst` with another result: its opcode as it is spelled, and its type. */
void lines_start_copy(Lines *lines, InstRef inst, IdRef result);
/* Adds an operand as it is spelled, or `other` in its place if that is not 0. */
void lines_operand(Lines *lines, const Operand *operand, IdRef other);
/* Ends the instruction with the comment that follows `inst` on its line, if there is one. */
void lines_comment(Lines *lines, InstRef inst);
/* Puts the lines after `inst` and its comment, and leaves `lines` empty. */
void lines_insert_after(Lines *lines, InstRef inst);
