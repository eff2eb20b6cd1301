/* What hover, hints and lenses look up more than once in a request. It must not outlive an edit. */
#pragma once
#include "analysis/flow/facts.h"
#include "analysis/flow/scev/trip.h"
#include "analysis/ir/layout.h"
#include "analysis/ir/source_line.h"
#include "analysis/print/view.h"

enum { READER_RECENT_NOTES = 64 };

/* The instruction whose note writes `inst` out, at this width of notes. */
typedef struct RecentRoot {
    InstRef inst, root;
    uint32_t width;
    uint32_t depth; /* how many sole users lie above `inst` */
} RecentRoot;

typedef struct Reader {
    Module *module;
    const Ir *ir;
    Arena arena;   /* owns every result that is made with the reader */
    Builder draft; /* see reader_keep */
    Arena lasting; /* for what is below, so that results can be released */
    Layouts layouts;
    Sources sources;
    Map label_places; /* from a numbered global to its place in `labels`, plus one */
    ARRAY(Str) labels;
    /* By index. The instructions above one ask what its note says, before it is shown itself. */
    const struct FittedNote *recent_notes[READER_RECENT_NOTES];
    RecentRoot recent_roots[READER_RECENT_NOTES];
    struct KeptNotes *kept_notes; /* from earlier requests; null unless the caller sets it */
    CountedLoop counted;
    Viewer viewer; /* see reader_viewer */
} Reader;

Reader reader_open(Module *module);
void reader_close(Reader *reader);
/* Ends the life of all results so far, and gives back their memory. */
void reader_release(Reader *reader);
/* Copies the draft into the arena and empties it, but keeps its memory for the next text. */
Str reader_keep(Reader *reader);
/* What is known of an id's value; null also for an id with several definitions. */
const Value *reader_value(Reader *reader, IdRef id);

/* Opens it on first use, after which the reader must not move. Its trees are in `arena`. */
Viewer *reader_viewer(Reader *reader);
/* Appends the scope, the memory semantics or the ray flags that an id operand stands for, if they
 * are known. Returns their kind, or 0. */
KindRef reader_write_enumerants(Builder *out, Reader *reader, const Operand *operand);
