/* Access chains, extracts and shuffles as a shading language would write them. */
#pragma once
#include "analysis/ide/reader.h"

typedef struct Path {
    Str text;       /* such as "scene.lamps[2].tint.z"; empty if there is none */
    IdRef variable; /* that a pointer's path starts at, or 0 */
    Str offset;     /* in bytes, such as "104" or "16 + 32 * i"; empty without an explicit layout */
} Path;

/* Appends the instruction's path. False, with nothing appended, if it has none, or one that only
 * repeats its words, as "%7.x" does for an extract. */
bool path_write(Builder *out, Reader *reader, InstRef inst);
Path path_of(Reader *reader, InstRef inst);

/* The operands of an OpCompositeExtract or an OpVectorShuffle. */
typedef struct Selection {
    IdRef from[2]; /* only a shuffle has a second */
    const uint32_t *indices;
    uint32_t count;
} Selection;

enum { PATH_MAX_INDICES = 16 };

/* The same as path_write for an instruction that is not in the text, with ids left as they are. */
bool path_write_selection(Builder *out, Reader *reader, Selection selection);
