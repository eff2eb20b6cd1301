#include "server/core/tools/binary.h"

#include "analysis/base/array.h"
#include "analysis/base/ascii.h"
#include "analysis/grammar/grammar.h"
#include "analysis/grammar/spirv.h"
#include "analysis/syntax/disassembler.h"
#include "server/core/tools/tools.h"

/* Each fault costs a pass over the module. After this many, the rest stays raw. */
enum { MAX_FAULTS = 8, RAW_WORDS_IN_LINE = 8, WORD = sizeof(uint32_t) };

typedef struct BinaryReader {
    Arena *arena;
    const uint32_t *words;
    uint32_t count;
    Disassembly result;
} BinaryReader;

static uint32_t length_at(const BinaryReader *reader, uint32_t at) {
    return reader->words[at] >> SpvWordCountShift;
}

/* Where the last instruction ends that has all its words. */
static uint32_t end_of_instructions(const BinaryReader *reader) {
    uint32_t at = TOOLS_HEADER_WORDS;
    while (at < reader->count && length_at(reader, at) &&
           length_at(reader, at) <= reader->count - at)
        at += length_at(reader, at);
    return at;
}

static const char *name_at(const BinaryReader *reader, uint32_t at) {
    uint32_t opcode = reader->words[at] & SpvOpCodeMask;
    const GrammarEntry *entry = grammar_opcode(opcode);
    return entry ? entry->name : str_format(reader->arena, "opcode %u", opcode).data;
}

static void note_fault(BinaryReader *reader, Str fault, Span place) {
    if (!reader->result.fault.length) {
        reader->result.fault = fault;
        reader->result.place = place;
    }
}

/* Returns the span of the first line. */
static Span add_raw(BinaryReader *reader, uint32_t start, uint32_t end) {
    Builder *text = &reader->result.text;
    Span first = {(uint32_t)text->length, (uint32_t)text->length};
    for (uint32_t at = start; at < end; at++) {
        builder_format(text, "!0x%08x", reader->words[at]);
        first.end = at - start < RAW_WORDS_IN_LINE ? (uint32_t)text->length : first.end;
        bool ends_line = at + 1 == end || (at + 1 - start) % RAW_WORDS_IN_LINE == 0;
        builder_char(text, ends_line ? '\n' : ' ');
    }
    reader->result.is_whole = false;
    return first;
}

static Str words_of(const uint32_t *words, uint32_t count) {
    return (Str){(const char *)words, (size_t)count * WORD};
}

/* False, with no text, if any instruction cannot be read. */
static bool read_sound(BinaryReader *reader, uint32_t end) {
    Builder functions = {0};
    uint32_t before = disassembler_write_functions(&functions, reader->words, end);
    bool is_read = tools_disassemble(words_of(reader->words, before), &reader->result.text);
    if (is_read)
        builder_add(&reader->result.text, builder_view(&functions));
    builder_free(&functions);
    return is_read;
}

/* The disassembler gives all or nothing. So the instructions that it cannot read are taken out one
 * by one, and put back as raw words where the text of those before them ends. */
static void read_damaged(BinaryReader *reader, uint32_t end) {
    uint32_t *kept = arena_copy(reader->arena, reader->words, end, WORD);
    uint32_t removed = 0;
    size_t copied = 0;
    for (int faults = 1;; faults++) {
        ToolsOutput parsed = tools_parse(reader->arena, words_of(kept, end - removed));
        Builder before = {0};
        if (!tools_disassemble(words_of(kept, parsed.offset), &before)) {
            note_fault(reader,
                       str_format(reader->arena, "the binary module's header cannot be read: %.*s",
                                  STR_ARG(parsed.bytes)),
                       (Span){0});
            return;
        }
        builder_add(&reader->result.text, str_slice(builder_view(&before), copied, before.length));
        copied = before.length;
        builder_free(&before);
        if (parsed.ok)
            return;
        uint32_t at = parsed.offset + removed;
        uint32_t next = faults < MAX_FAULTS ? at + length_at(reader, at) : end;
        note_fault(reader,
                   str_format(reader->arena, "SPIRV-Tools %s cannot read the %s at byte %u: %.*s",
                              tools_version(), name_at(reader, at), at * WORD,
                              STR_ARG(parsed.bytes)),
                   add_raw(reader, at, next));
        memcpy(kept + parsed.offset, reader->words + next, (size_t)(end - next) * WORD);
        removed += next - at;
    }
}

static bool is_line_ends(Str bytes) {
    while (bytes.length && ascii_is_line_end(bytes.data[bytes.length - 1]))
        bytes.length--;
    return !bytes.length;
}

/* What is left after the last whole instruction, which ends at the word `end`. */
static void read_tail(BinaryReader *reader, Str bytes, uint32_t end) {
    Arena *arena = reader->arena;
    Str tail = str_slice(bytes, (size_t)end * WORD, bytes.length);
    uint32_t last = (uint32_t)reader->result.text.length;
    if (is_line_ends(tail)) {
        note_fault(reader,
                   str_format(arena,
                              "a stray newline follows the binary module, as if it was saved "
                              "as text; only its first %u bytes belong to it",
                              end * WORD),
                   (Span){last, last});
        return;
    }
    Span place = add_raw(reader, end, reader->count);
    if (end < reader->count && !length_at(reader, end))
        note_fault(reader,
                   str_format(arena, "cannot read the %s at byte %u: its word count is 0",
                              name_at(reader, end), end * WORD),
                   place);
    else
        note_fault(
            reader,
            str_format(arena,
                       "the binary module is truncated: it ends after %zu bytes, inside %s %s",
                       bytes.length, end < reader->count ? "its last" : "an",
                       end < reader->count ? name_at(reader, end) : "instruction"),
            place);
}

Disassembly binary_disassemble(Arena *arena, Str bytes) {
    uint32_t count = (uint32_t)(bytes.length / WORD);
    if (count < TOOLS_HEADER_WORDS)
        return (Disassembly){
            .fault = str_format(
                arena, "the binary module is truncated: it ends after %zu bytes, inside its header",
                bytes.length)};
    uint32_t *words = arena_copy(arena, bytes.data, count, WORD);
    if (words[0] != SpvMagicNumber)
        for (uint32_t i = 0; i < count; i++)
            words[i] = __builtin_bswap32(words[i]);
    BinaryReader reader = {arena, words, count, {.is_whole = true}};
    uint32_t end = end_of_instructions(&reader);
    reader.result.words = words_of(words, end);
    if (!read_sound(&reader, end))
        read_damaged(&reader, end);
    if (reader.result.text.length && (size_t)end * WORD < bytes.length)
        read_tail(&reader, bytes, end);
    return reader.result;
}
