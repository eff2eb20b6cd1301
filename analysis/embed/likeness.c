#include "analysis/embed/likeness.h"

#include "analysis/base/ascii.h"
#include "analysis/base/scan.h"
#include "analysis/grammar/grammar.h"
#include "analysis/syntax/lexer.h"

enum { SAMPLED_LINES = 8, MAX_SAMPLED_BYTES = 200 };

bool likeness_has_opcode(Str text) {
    for (size_t at = 0; (at = scan_find(text, at, 'O')) + 2 < text.length; at++)
        if (text.data[at + 1] == 'p' && text.data[at + 2] >= 'A' && text.data[at + 2] <= 'Z')
            return true;
    return false;
}

static Str word_at(Str text, Word word) {
    return str_slice(text, word.span.start, word.span.end);
}

/* The word after "%id =", or a null Str if the text does not start so. */
static Str opcode_after_result(Str text) {
    Word result = lexer_next(text, 0), equals = lexer_next(text, result.span.end);
    if (!result.id_length || !str_equal(word_at(text, equals), STR("=")))
        return (Str){0};
    return word_at(text, lexer_next(text, equals.span.end));
}

bool likeness_starts_instruction(Str text) {
    Str line = scan_line(text, &(size_t){0});
    const GrammarEntry *opcode =
        grammar_by_name(&grammar.opcodes, word_at(line, lexer_next(line, 0)));
    return opcode ? !grammar_has_result(opcode) : opcode_after_result(line).data != NULL;
}

typedef struct LineSample {
    char line[MAX_SAMPLED_BYTES]; /* the start of the one being read, without its indentation */
    uint32_t length;
    uint32_t instructions, others;
} LineSample;

/* "OpTypeInt must have a width" is a message about an instruction. */
static bool has_prose(Str line) {
    unsigned run = 0;
    for (Word word = lexer_next(line, 0); word.span.end > word.span.start && run < 2;
         word = lexer_next(line, word.span.end)) {
        char first = line.data[word.span.start];
        run = first >= 'a' && first <= 'z' ? run + 1 : 0;
    }
    return run >= 2;
}

static void judge_line(LineSample *sample) {
    Str line = {sample->line, sample->length};
    sample->length = 0;
    Str first = word_at(line, lexer_next(line, 0)), opcode = opcode_after_result(line);
    if (!first.length)
        return;
    bool is_instruction = opcode.data ? likeness_has_opcode(opcode)
                                      : grammar_by_name(&grammar.opcodes, first) != NULL;
    if (is_instruction && !has_prose(line))
        sample->instructions++;
    else if (!lexer_is_hole(first) && !lexer_is_hole(opcode))
        sample->others++;
}

static bool is_decided(const LineSample *sample) {
    return sample->instructions >= SAMPLED_LINES / 2 || sample->others > SAMPLED_LINES / 2;
}

static void feed(LineSample *sample, Str text) {
    for (size_t at = 0; at < text.length && !is_decided(sample);) {
        while (!sample->length && at < text.length && ascii_is_blank(text.data[at]))
            at++;
        Str line = scan_line(text, &at);
        size_t room = sizeof sample->line - sample->length;
        size_t taken = line.length < room ? line.length : room;
        memcpy(sample->line + sample->length, line.data, taken);
        sample->length += (uint32_t)taken;
        if (line.data + line.length < text.data + text.length)
            judge_line(sample);
    }
}

bool likeness_is_assembly(const HostScan *survey, const Recipe *recipe, Str source) {
    if (recipe->is_declared)
        return true;
    LineSample sample = {0};
    /* One instruction in an ordinary string is mostly what a test expects in a message. */
    uint32_t needed = 2;
    for (uint32_t i = 0; i < recipe->part_count && !is_decided(&sample); i++) {
        uint32_t part = survey->parts.items[recipe->first_part + i];
        if (!part_is_literal(part)) {
            feed(&sample, part == PART_HOLE ? STR(" " LEXER_HOLE "\n") : STR("\n"));
            continue;
        }
        const Literal *literal = &survey->literals.items[part];
        Str bytes = str_slice(source, literal->span.start, literal->span.end);
        for (uint32_t at = 0; at < bytes.length && !is_decided(&sample);) {
            Decoded piece = literal_decode(literal, bytes, at);
            feed(&sample, piece.text);
            at += piece.length;
        }
        needed = literal->quoting == QUOTING_ESCAPED ? needed : 1;
    }
    judge_line(&sample);
    return sample.instructions >= needed && sample.instructions >= sample.others;
}

/* The first word of the last line that has one. */
static Str last_opening_word(Str text) {
    for (size_t end = text.length, start = end; end; end = start -= start != 0) {
        while (start && !scan_ends_line(text, start - 1))
            start--;
        Str line = str_slice(text, start, end), word = word_at(line, lexer_next(line, 0));
        if (word.length)
            return word;
    }
    return STR("");
}

bool likeness_is_whole(Str text) {
    Word word = lexer_next(text, 0);
    if (!str_equal(word_at(text, word), STR("OpCapability")))
        return false;
    bool is_library = false;
    for (; !str_equal(word_at(text, word), STR("OpMemoryModel"));
         word = lexer_next(text, word.span.end)) {
        Str next = word_at(text, word);
        if (!next.length || str_starts_with(next, STR("OpType")))
            return false;
        is_library |= str_equal(next, STR("Linkage"));
    }
    Str last = last_opening_word(text);
    /* A library needs no function, but must finish those that it starts. */
    return str_equal(last, STR("OpFunctionEnd")) ||
           (is_library && str_starts_with(last, STR("%")) &&
            scan_search(text, STR("OpFunction ")) == text.length);
}
