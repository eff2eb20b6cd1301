/* A debugger's table of lines: where in the embedded source each instruction is, and which
 * instructions a line of that source or of the assembly stands for. It must not outlive an edit. */
#pragma once
#include "analysis/run/run.h"

/* The assembly counts as a file, before the embedded ones. */
enum { LINES_ASSEMBLY = 0 };

typedef struct EmbeddedFile {
    Str name, text;
} EmbeddedFile;

typedef struct LineEntry {
    uint32_t file;   /* from 1; 0 if the instruction has no line in an embedded file */
    uint32_t number; /* from 1 */
    bool starts;     /* control can come to it from another line */
} LineEntry;

typedef struct LineTable {
    const Ir *ir;
    Arena arena;
    ARRAY(EmbeddedFile) files; /* file N is item N - 1 */
    LineEntry *entries;        /* by InstRef */
    bool has_source;           /* some instruction that can run has a line */
} LineTable;

/* Linear time. */
LineTable lines_build(const Ir *ir, const Run *run);
void lines_free(LineTable *table);
/* Appends where a breakpoint on the line stops. A line without code stands for the next that has
 * some. Returns that line, or 0 if the run never gets there. */
uint32_t lines_find(const LineTable *table, const Run *run, uint32_t file, uint32_t line,
                    U32Array *insts);
/* Likewise for the functions that have this name or id. Returns the line of the assembly. */
uint32_t lines_find_function(const LineTable *table, const Run *run, Str name, U32Array *insts);

static inline bool lines_are_same(LineEntry a, LineEntry b) {
    return a.file == b.file && a.number == b.number;
}
