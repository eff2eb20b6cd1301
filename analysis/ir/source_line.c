#include "analysis/ir/source_line.h"

#include "analysis/base/ascii.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

enum { MAX_LOOK_BACK = 4096, MAX_RUNS = 1024, MAX_TEXT = 1024, FIRST_MODERN_GLSL = 330 };
enum { MAX_SKIPPED = 100000 }; /* lines that #line directives may leave out of a whole file */

/* One string of an embedded source, without its quotes. */
typedef struct Piece {
    Span span;
    uint32_t buffer_line;
    uint32_t first_row, last_row; /* rows count the lines of the embedded text from 0 */
} Piece;

/* Rows that have consecutive line numbers. Each #line directive starts another run. */
typedef struct LineRun {
    uint32_t first_row, end_row, first_number;
    bool is_own; /* its lines are the file's own */
} LineRun;

typedef struct SourceFile {
    Str name;
    ARRAY(Piece) pieces;
    ARRAY(LineRun) runs;
    bool counts_from_next; /* before GLSL 3.30, "#line 1" is followed by line 2 */
} SourceFile;

static bool is_debug_info(const Ir *ir, InstRef inst, uint32_t instruction) {
    const Inst *at = ir_inst(ir, inst);
    return at->set && !(at->flags & INST_OPAQUE) && ir_arg_literal(ir, inst, 1) == instruction &&
           str_starts_with(str_of(grammar.sets[at->set].name), STR("nonsemantic.shader.debuginfo"));
}

SourceLine source_line_set_by(const Ir *ir, InstRef inst) {
    SourceLine line = {0};
    if (ir_inst(ir, inst)->opcode == SpvOpLine && !(ir_inst(ir, inst)->flags & INST_OPAQUE)) {
        line = (SourceLine){ir_arg_id(ir, inst, 0), (uint32_t)ir_arg_literal(ir, inst, 1)};
    } else if (is_debug_info(ir, inst, NonSemanticShaderDebugInfo100DebugLine)) {
        InstRef number = ir_sound_definition(ir, ir_arg_id(ir, inst, 3));
        if (ir_inst(ir, number)->opcode == SpvOpConstant)
            line = (SourceLine){ir_arg_id(ir, inst, 2), (uint32_t)ir_arg_literal(ir, number, 0)};
    }
    return line.number ? line : (SourceLine){0};
}

bool source_line_is_set_or_cleared(const Ir *ir, InstRef inst) {
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    return opcode == SpvOpLine || opcode == SpvOpNoLine ||
           is_debug_info(ir, inst, NonSemanticShaderDebugInfo100DebugLine) ||
           is_debug_info(ir, inst, NonSemanticShaderDebugInfo100DebugNoLine);
}

SourceLine source_line_of(const Ir *ir, InstRef inst) {
    for (unsigned steps = 0; inst && steps < MAX_LOOK_BACK; steps++) {
        if (source_line_is_set_or_cleared(ir, inst))
            return source_line_set_by(ir, inst);
        inst = ir_previous(ir, inst);
        uint32_t opcode = ir_inst(ir, inst)->opcode;
        if (opcode_has(opcode, OP_TERMINATOR) || opcode == SpvOpFunctionEnd)
            break;
    }
    return (SourceLine){0};
}

bool source_line_changes(const Ir *ir, InstRef inst) {
    SourceLine line = source_line_set_by(ir, inst);
    InstRef function = ir_inst(ir, inst)->function;
    if (!line.file || !function)
        return false;
    for (InstRef at = ir_previous(ir, inst); at != function; at = ir_previous(ir, at)) {
        SourceLine last = source_line_set_by(ir, at);
        if (last.file)
            return last.file != line.file || last.number != line.number;
    }
    return true;
}

/* The embedded text */

/* Adds the string that ends the instruction, without reading it. */
static void add_piece(const Ir *ir, SourceFile *file, InstRef inst, uint32_t index) {
    const Operand *string = ir_arg(ir, inst, index);
    if (string->form != FORM_STRING || ir_inst(ir, inst)->flags & INST_OPAQUE)
        return;
    Span whole = ir_span(ir, inst);
    Piece piece = {.span = {whole.start + string->offset + 1, whole.end - 1}};
    piece.buffer_line = text_line_of(ir->text, piece.span.start);
    piece.first_row = file->pieces.count ? file->pieces.items[file->pieces.count - 1].last_row : 0;
    piece.last_row = piece.first_row + text_line_of(ir->text, piece.span.end) - piece.buffer_line;
    array_push(&file->pieces, piece);
}

static InstRef string_at(const Ir *ir, InstRef inst, uint32_t index) {
    InstRef string = ir_sound_definition(ir, ir_arg_id(ir, inst, index));
    return ir_inst(ir, string)->opcode == SpvOpString ? string : 0;
}

/* A file's uses are mostly OpLine, so its OpSource is sooner found from the top of the module. */
static void find_starts(Sources *sources) {
    const Ir *ir = sources->ir;
    sources->has_starts = true;
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        uint32_t opcode = ir_inst(ir, inst)->opcode;
        if (grammar_is_type(opcode) || ir_inst(ir, inst)->function)
            break;
        if (opcode == SpvOpSource && ir_arg_count(ir, inst) > 3)
            map_put(&sources->starts, ir_arg_id(ir, inst, 2), inst);
    }
}

static void read_pieces(Sources *sources, SourceFile *file, IdRef id) {
    const Ir *ir = sources->ir;
    InstRef inst = ir_sound_definition(ir, id), name = 0;
    if (ir_inst(ir, inst)->opcode == SpvOpString) {
        name = inst;
    } else if (is_debug_info(ir, inst, NonSemanticShaderDebugInfo100DebugSource)) {
        name = string_at(ir, inst, 2);
        add_piece(ir, file, string_at(ir, inst, 3), 0);
        for (inst = ir_next(ir, inst);
             is_debug_info(ir, inst, NonSemanticShaderDebugInfo100DebugSourceContinued);
             inst = ir_next(ir, inst))
            add_piece(ir, file, string_at(ir, inst, 2), 0);
    }
    file->name = name ? ir_string(&sources->arena, ir, ir_arg(ir, name, 0)) : ir_id_name(ir, id);
    if (!name || file->pieces.count)
        return;
    if (!sources->has_starts)
        find_starts(sources);
    inst = map_get(&sources->starts, ir_inst(ir, name)->result);
    add_piece(ir, file, inst, 3);
    while (inst && ir_inst(ir, inst = ir_next(ir, inst))->opcode == SpvOpSourceContinued)
        add_piece(ir, file, inst, 0);
}

static uint32_t first_piece_of(const SourceFile *file, uint32_t row) {
    uint32_t low = 0, high = file->pieces.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (file->pieces.items[middle].last_row < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef enum { ROW_START, ROW_WHOLE } RowPart;

/* Appends a row, which may run over several pieces, or its start without the indent. Returns its
 * first part's span. */
static Span read_row(Builder *out, const Ir *ir, const SourceFile *file, uint32_t row,
                     RowPart part) {
    size_t most = part == ROW_WHOLE ? SIZE_MAX : MAX_TEXT;
    Span first = {0};
    for (uint32_t i = first_piece_of(file, row); i < file->pieces.count && out->length < most;
         i++) {
        const Piece *piece = &file->pieces.items[i];
        if (row < piece->first_row)
            break;
        Span span = text_line(ir->text, piece->buffer_line + row - piece->first_row);
        span.start = row == piece->first_row ? piece->span.start : span.start;
        span.end = row == piece->last_row ? piece->span.end : span.end;
        first = first.end > first.start ? first : span;
        Str raw = text_view(ir->text, span);
        for (size_t at = 0; at < raw.length && out->length < most; at++) {
            if (raw.data[at] == '\\' && ++at == raw.length)
                break;
            if (part == ROW_WHOLE || out->length || !ascii_is_blank(raw.data[at]))
                builder_char(out, raw.data[at]);
        }
    }
    return first;
}

/* Skips blanks and `word`, and returns what follows them, or null. */
static const char *after(const char *text, const char *word) {
    if (!text)
        return NULL;
    text += strspn(text, " \t");
    return strncmp(text, word, strlen(word)) ? NULL : text + strlen(word);
}

static void read_directive(SourceFile *file, const char *text, uint32_t row) {
    const char *version = after(after(text, "#"), "version"),
               *line = after(after(text, "#"), "line");
    char *rest = NULL;
    if (version)
        file->counts_from_next =
            strtoul(version, &rest, 10) < FIRST_MODERN_GLSL && !after(rest, "es");
    LineRun *last = &file->runs.items[file->runs.count - 1];
    if (!line || row < last->first_row)
        return;
    uint32_t number = (uint32_t)strtoul(line, &rest, 10) + file->counts_from_next;
    LineRun run = {row + 1, UINT32_MAX, number, last->is_own};
    const char *name = after(rest, "\"");
    if (name)
        run.is_own = str_equal((Str){name, strcspn(name, "\"")}, file->name);
    run.is_own &= rest != line;
    last->end_row = row;
    array_push(&file->runs, run);
}

static void read_runs(const Ir *ir, SourceFile *file) {
    Builder text = {0};
    read_row(&text, ir, file, 0, ROW_START);
    /* glslang puts its options in front of the source, and "#line 1" after them. */
    bool has_preface = str_starts_with(builder_view(&text), STR("// OpModuleProcessed"));
    array_push(&file->runs, (LineRun){0, UINT32_MAX, 1, true});
    ARRAY_EACH (piece, file->pieces) {
        Str raw = text_view(ir->text, piece->span);
        for (const char *at = raw.data, *end = at + raw.length;
             at < end && (at = memchr(at, '#', (size_t)(end - at)));) {
            uint32_t line = text_line_of(ir->text, piece->span.start + (uint32_t)(at - raw.data));
            uint32_t row = piece->first_row + line - piece->buffer_line;
            builder_free(&text);
            read_row(&text, ir, file, row, ROW_START);
            read_directive(file, text.data, row);
            at = row == piece->last_row
                     ? end
                     : raw.data + (text_line(ir->text, line).end - piece->span.start);
        }
    }
    if (has_preface && file->runs.count > 1)
        file->runs.items[0].is_own = false;
    if (file->runs.count > MAX_RUNS)
        file->runs.count = 0;
    builder_free(&text);
}

static const SourceFile *file_of(Sources *sources, IdRef id) {
    uint32_t place = map_get(&sources->places, id);
    if (place)
        return sources->files.items[place - 1];
    SourceFile *file = ARENA_NEW(&sources->arena, SourceFile, 1);
    read_pieces(sources, file, id);
    read_runs(sources->ir, file);
    array_push(&sources->files, file);
    map_put(&sources->places, id, sources->files.count);
    return file;
}

static uint32_t row_count(const SourceFile *file) {
    return file->pieces.count ? file->pieces.items[file->pieces.count - 1].last_row + 1 : 0;
}

SourceText source_line_text(Arena *arena, Sources *sources, SourceLine line) {
    const Ir *ir = sources->ir;
    const SourceFile *file = file_of(sources, line.file);
    uint32_t rows = row_count(file), matches = 0, row = 0;
    ARRAY_EACH (run, file->runs) {
        uint64_t candidate = (uint64_t)run->first_row + (line.number - run->first_number);
        if (run->is_own && line.number >= run->first_number && candidate < run->end_row &&
            candidate < rows) {
            matches++;
            row = (uint32_t)candidate;
        }
    }
    InstRef definition = ir_definition(ir, line.file);
    SourceText found = {file->name, {0}, definition ? ir_span(ir, definition) : (Span){0}};
    if (matches == 1) {
        Builder text = {0};
        found.span = read_row(&text, ir, file, row, ROW_START);
        found.text = builder_finish(&text, arena);
    }
    return found;
}

bool source_line_write_file(Builder *out, Sources *sources, IdRef id) {
    const SourceFile *file = file_of(sources, id);
    uint32_t rows = row_count(file), written = 0, skipped = 0;
    ARRAY_EACH (run, file->runs) {
        uint32_t end = run->end_row < rows ? run->end_row : rows;
        if (!run->is_own || run->first_row >= end)
            continue;
        if (run->first_number <= written || run->first_number - written > MAX_SKIPPED - skipped)
            return false;
        for (; written + 1 < run->first_number; written++, skipped++)
            builder_char(out, '\n');
        for (uint32_t row = run->first_row; row < end; row++, written++) {
            read_row(out, sources->ir, file, row, ROW_WHOLE);
            builder_char(out, '\n');
        }
    }
    return written;
}

void source_line_free(Sources *sources) {
    ARRAY_EACH (file, sources->files) {
        array_free(&(*file)->pieces);
        array_free(&(*file)->runs);
    }
    array_free(&sources->files);
    map_free(&sources->places);
    map_free(&sources->starts);
    arena_free(&sources->arena);
}
