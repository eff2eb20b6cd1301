/* A module's hints as trailing comments, which change nothing for the assembler. */
#pragma once
#include "analysis/flow/module.h"
#include "analysis/ide/options.h"

typedef struct ExplainOptions {
    HintOptions hints;
    LensOptions lenses; /* those of functions and of blocks are never written */
} ExplainOptions;

/* Gives the whole text with its comments, in pieces that split no character and no CRLF. The module
 * must not have been edited, so that its text is in one piece. Releases each function's facts when
 * it is done with them. With a `marked` instruction it gives only the lines around that. */
void explain_write(Module *module, ExplainOptions options, InstRef marked,
                   void (*drain)(Str piece));
/* The same comments, as edits of the text. */
TextEdits explain_edits(Arena *arena, Module *module, ExplainOptions options);
