#include "analysis/ide/debug/lines.h"

#include "analysis/cfg/cfg.h"
#include "analysis/ir/names.h"
#include "analysis/ir/source_line.h"

typedef struct LineReader {
    LineTable *table;
    const Run *run;
    Sources sources;
    Map files;   /* from the id of a file to its number, plus one */
    Map by_name; /* from the hash of a name to the last file that has it */
} LineReader;

/* An OpString and a DebugSource may stand for the same file. */
static uint32_t add_file(LineReader *reader, IdRef id) {
    LineTable *table = reader->table;
    Builder text = {0};
    if (!source_line_write_file(&text, &reader->sources, id)) {
        builder_free(&text);
        return 0;
    }
    Str name = source_line_text(&table->arena, &reader->sources, (SourceLine){id, 1}).file;
    EmbeddedFile file = {str_copy(&table->arena, name), builder_finish(&text, &table->arena)};
    uint32_t twin = map_get(&reader->by_name, str_hash(name));
    if (twin && str_equal(table->files.items[twin - 1].name, name) &&
        str_equal(table->files.items[twin - 1].text, file.text))
        return twin;
    array_push(&table->files, file);
    map_put(&reader->by_name, str_hash(name), table->files.count);
    return table->files.count;
}

static LineEntry line_set_by(LineReader *reader, InstRef inst) {
    SourceLine line = source_line_set_by(reader->table->ir, inst);
    if (!line.file)
        return (LineEntry){0};
    if (!map_get(&reader->files, line.file))
        map_put(&reader->files, line.file, add_file(reader, line.file) + 1);
    uint32_t file = map_get(&reader->files, line.file) - 1;
    return (LineEntry){.file = file, .number = file ? line.number : 0};
}

static void read_lines(LineReader *reader) {
    LineTable *table = reader->table;
    const Ir *ir = table->ir;
    LineEntry line = {0};
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        uint32_t opcode = ir_inst(ir, inst)->opcode;
        if (source_line_is_set_or_cleared(ir, inst))
            line = line_set_by(reader, inst);
        table->entries[inst] = line;
        table->has_source |= line.file && run_executes(reader->run, inst);
        if (opcode_has(opcode, OP_TERMINATOR) || opcode == SpvOpFunctionEnd)
            line = (LineEntry){0};
    }
}

/* The line that all predecessors below `limit` end on, if they agree. */
static LineEntry common_line(const Block *block, const LineEntry *ends, BlockRef limit) {
    uint32_t count = cfg_count_below(block->predecessors, limit);
    LineEntry line = count ? ends[block->predecessors.items[0]] : (LineEntry){0};
    for (uint32_t i = 1; i < count; i++)
        if (!lines_are_same(line, ends[block->predecessors.items[i]]))
            return (LineEntry){0};
    return line;
}

/* Returns the line on which the block ends, given the one from which it is entered. */
static LineEntry mark_block(LineReader *reader, const Block *block, LineEntry line) {
    IR_EACH_IN_BLOCK (inst, reader->table->ir, block->label) {
        LineEntry *entry = &reader->table->entries[inst];
        if (entry->file && run_executes(reader->run, inst)) {
            entry->starts = !lines_are_same(*entry, line);
            line = *entry;
        }
    }
    return line;
}

/* A line such as "for (i = 0; i < n; i++)" lies in several blocks, yet starts once an iteration.
 * The second pass takes the back edges into account. */
static void mark_starts(LineReader *reader, InstRef function) {
    Arena arena = {0};
    const Cfg *cfg = cfg_build(&arena, reader->table->ir, function);
    LineEntry *ends = ARENA_NEW(&arena, LineEntry, cfg->block_count + 1);
    for (unsigned pass = 0; pass < 2; pass++) {
        for (BlockRef ref = 1; ref <= cfg->reachable_count; ref++) {
            const Block *block = &cfg->blocks[ref];
            BlockRef limit = pass ? cfg->reachable_count + 1 : ref;
            ends[ref] = mark_block(reader, block, common_line(block, ends, limit));
        }
    }
    arena_free(&arena);
}

LineTable lines_build(const Ir *ir, const Run *run) {
    LineTable table = {.ir = ir};
    table.entries = ARENA_NEW(&table.arena, LineEntry, ir->insts.count);
    LineReader reader = {.table = &table, .run = run, .sources = {.ir = ir}};
    read_lines(&reader);
    InstList functions = table.has_source ? ir_functions(ir) : (InstList){0};
    ARRAY_EACH (function, functions)
        mark_starts(&reader, *function);
    source_line_free(&reader.sources);
    map_free(&reader.files);
    map_free(&reader.by_name);
    return table;
}

void lines_free(LineTable *table) {
    array_free(&table->files);
    arena_free(&table->arena);
}

/* Takes the first instruction that runs, from `inst` to the end of its block. */
static uint32_t find_from(const Ir *ir, const Run *run, InstRef inst, U32Array *insts) {
    for (; ir_inst(ir, inst)->function; inst = ir_next(ir, inst)) {
        if (run_executes(run, inst)) {
            array_push(insts, inst);
            return ir_line_number(ir, inst);
        }
        uint32_t opcode = ir_inst(ir, inst)->opcode;
        if (opcode_has(opcode, OP_TERMINATOR) || opcode == SpvOpFunctionEnd)
            break;
    }
    return 0;
}

static uint32_t find_in_assembly(const Ir *ir, const Run *run, uint32_t line, U32Array *insts) {
    uint32_t low = 0, high = ir_count(ir);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (ir_line_number(ir, ir_at_index(ir, middle)) < line)
            low = middle + 1;
        else
            high = middle;
    }
    return find_from(ir, run, ir_at_index(ir, low), insts);
}

static bool starts_by(const LineTable *table, InstRef function, uint32_t file, uint32_t line) {
    IR_EACH_IN_FUNCTION (inst, table->ir, function)
        if (table->entries[inst].file == file && table->entries[inst].number <= line)
            return true;
    return false;
}

uint32_t lines_find(const LineTable *table, const Run *run, uint32_t file, uint32_t line,
                    U32Array *insts) {
    const Ir *ir = table->ir;
    if (file == LINES_ASSEMBLY)
        return find_in_assembly(ir, run, line, insts);
    uint32_t nearest = UINT32_MAX, count = insts->count;
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        LineEntry entry = table->entries[inst];
        if (!entry.starts || entry.file != file || entry.number < line || entry.number > nearest)
            continue;
        if (entry.number < nearest)
            insts->count = count;
        nearest = entry.number;
        array_push(insts, inst);
    }
    /* A line of a function that is never called does not stand for the next function. */
    if (insts->count > count &&
        !starts_by(table, ir_inst(ir, insts->items[count])->function, file, line))
        insts->count = count;
    return insts->count > count ? nearest : 0;
}

uint32_t lines_find_function(const LineTable *table, const Run *run, Str name, U32Array *insts) {
    const Ir *ir = table->ir;
    InstList functions = ir_functions(ir);
    uint32_t line = 0;
    ARRAY_EACH (function, functions) {
        IdRef id = ir_inst(ir, *function)->result;
        if (names_match(ir, id, name) || str_equal(ir_id_name(ir, id), name)) {
            uint32_t found = find_from(ir, run, *function, insts);
            line = line ? line : found;
        }
    }
    return line;
}
