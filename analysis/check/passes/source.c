#include "analysis/check/passes/source.h"

#include "analysis/base/ascii.h"
#include "analysis/check/checker.h"
#include "analysis/syntax/hex.h"

enum { ENCODING_SAMPLE = 8, NOTATION_SAMPLE = 4096 };

const char *checker_encoding_problem(Str start) {
    if (str_starts_with(start, STR("\xFF\xFE\0\0")) || str_starts_with(start, STR("\0\0\xFE\xFF")))
        return "the file is UTF-32; save it as UTF-8";
    bool marked =
        str_starts_with(start, STR("\xFF\xFE")) || str_starts_with(start, STR("\xFE\xFF"));
    /* Without a mark, ASCII still shows as a NUL in every other byte. */
    bool alternates = start.length >= ENCODING_SAMPLE;
    for (size_t i = 1; alternates && i < ENCODING_SAMPLE; i++)
        alternates = !start.data[i] != !start.data[i - 1];
    return marked || alternates ? "the file is UTF-16; save it as UTF-8" : NULL;
}

bool source_begin(Findings *findings) {
    const Text *text = findings->ir->text;
    char bytes[ENCODING_SAMPLE];
    Str start = {bytes, 0};
    for (; start.length < sizeof bytes && start.length < text_length(text); start.length++)
        bytes[start.length] = text_byte(text, (uint32_t)start.length);

    const char *problem = checker_encoding_problem(start);
    if (problem) {
        findings_add(findings, CHECK_ENCODING, (Anchor){0}, "%s", problem);
        return false;
    }
    if (str_starts_with(start, STR(TEXT_BYTE_ORDER_MARK)) && ir_count(findings->ir))
        findings_add(findings, CHECK_BYTE_ORDER_MARK, (Anchor){.span = {0, 3}},
                     "spirv-as rejects this byte-order mark; save the file as UTF-8 without one");
    return true;
}

static bool is_padding(char byte) {
    return !byte || ascii_is_space(byte);
}

/* NULs at the very end, as from dumping a C string, hide nothing. */
static void scan_for_nul(SourceScan *scan, Findings *findings, Str chunk) {
    size_t at = 0;
    if (!scan->nul_end) {
        const char *nul = memchr(chunk.data, 0, chunk.length);
        if (!nul)
            return;
        at = (size_t)(nul - chunk.data);
        scan->nul_end = scan->offset + (uint32_t)at + 1;
    }
    while (at < chunk.length && is_padding(chunk.data[at]))
        at++;
    scan->nul_reported = at < chunk.length;
    if (scan->nul_reported)
        findings_add(findings, CHECK_NUL_BYTE, (Anchor){.span = {scan->nul_end - 1, scan->nul_end}},
                     "spirv-as stops reading at this NUL byte, and silently drops what follows");
}

/* The comment that is open at the carriage return at `offset`, if it starts on that line. */
static Span comment_before(const Ir *ir, uint32_t offset) {
    InstRef inst = ir_at_offset(ir, offset);
    uint32_t code_end = inst ? ir_span(ir, inst).end : 0;
    uint32_t at = text_line_at(ir->text, offset).start;
    at = at > code_end ? at : code_end;
    at = at < offset ? text_find(ir->text, (Span){at, offset}, ';') : offset;
    return at < offset ? (Span){at, offset} : (Span){0};
}

static bool text_follows_in_comment(const Text *text, uint32_t offset) {
    for (; offset < text_length(text) && text_byte(text, offset) != '\n'; offset++)
        if (!is_padding(text_byte(text, offset)))
            return true;
    return false;
}

static void scan_for_lone_return(SourceScan *scan, Findings *findings, Str chunk) {
    const Ir *ir = findings->ir;
    const char *end = chunk.data + chunk.length;
    for (const char *at = chunk.data; (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if (at + 1 < end && at[1] == '\n')
            continue;
        uint32_t offset = scan->offset + (uint32_t)(at - chunk.data);
        Span comment = comment_before(ir, offset);
        if (!comment.end || !text_follows_in_comment(ir->text, offset))
            continue;
        findings_add(findings, CHECK_LONE_CARRIAGE_RETURN, (Anchor){.span = comment},
                     "this line ends in a lone carriage return, which does not end a comment for "
                     "spirv-as, so the next lines are comment too; use LF or CRLF line ends");
        scan->return_reported = true;
        return;
    }
}

bool source_advance(SourceScan *scan, Findings *findings, uint32_t bytes) {
    uint32_t left = text_length(findings->ir->text) - scan->offset;
    if (!left)
        return true;
    Span span = {scan->offset, scan->offset + (bytes < left ? bytes : left)};
    Builder chunk = {0};
    text_append(findings->ir->text, span, &chunk);
    if (!scan->nul_reported)
        scan_for_nul(scan, findings, builder_view(&chunk));
    if (!scan->return_reported)
        scan_for_lone_return(scan, findings, builder_view(&chunk));
    builder_free(&chunk);
    scan->offset = span.end;
    return bytes >= left;
}

Span source_colour_code(const Text *text, Span span) {
    uint32_t length = text_length(text);
    for (uint32_t at = span.start; (at = text_find(text, (Span){at, span.end}, '\033')) < span.end;
         at++) {
        uint32_t end = at + 2;
        while (end < length &&
               (ascii_is_digit(text_byte(text, end)) || text_byte(text, end) == ';'))
            end++;
        if (end < length && text_byte(text, at + 1) == '[' && text_byte(text, end) == 'm')
            return (Span){at, end + 1};
    }
    return (Span){0};
}

static const char *other_notation(const Text *text) {
    Builder start = {0};
    uint32_t length = text_length(text);
    text_append(text, (Span){0, length < NOTATION_SAMPLE ? length : NOTATION_SAMPLE}, &start);
    const char *message = NULL;
    if (hex_is_module(builder_view(&start)))
        message = "this is a binary module in hexadecimal; 'spirv-analyzer disassemble' turns it "
                  "into assembly";
    else if (strstr(start.data, "// Module Version ") ||
             strstr(start.data, "                              MemoryModel "))
        message = "this is glslang's -H listing, which no assembler reads; compile with -V -o "
                  "FILE.spv and open that binary";
    builder_free(&start);
    return message;
}

Diagnostic source_other_form(const Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    if (!(ir_inst(ir, inst)->flags & INST_HAS_ERROR))
        return (Diagnostic){0};
    const char *notation = ir_index(ir, inst) ? NULL : other_notation(ir->text);
    if (notation)
        return (Diagnostic){.code = CHECK_NOT_ASSEMBLY,
                            .span = findings_at_inst(findings, inst).span,
                            .message = str_of(notation)};
    Span colour = source_colour_code(ir->text, ir_span(ir, inst));
    if (!colour.end)
        return (Diagnostic){0};
    return (Diagnostic){
        .code = CHECK_COLOUR_CODES,
        .span = colour,
        .message = STR(
            "the text holds a terminal's colour codes; spirv-dis leaves them out with --no-color")};
}
