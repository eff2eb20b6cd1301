#include "server/core/tools/decoding.h"

#include "analysis/check/checker.h"
#include "analysis/embed/host.h"
#include "analysis/syntax/hex.h"
#include "server/core/tools/binary.h"

static void adopt(DecodedFile *file, Builder *text) {
    file->text = text_adopt(text->data, (Span){0, (uint32_t)text->length});
    *text = (Builder){0};
}

static void decode_binary(DecodedFile *file, Arena *arena, Str bytes) {
    Disassembly made = binary_disassemble(arena, bytes);
    file->words = made.words;
    file->problem = made.fault;
    file->damage = made.place;
    file->is_whole = made.is_whole;
    file->is_too_large = made.text.length > TEXT_MAX_BYTES;
    if (file->is_too_large)
        file->problem = STR("its assembly is over the limit of 512 MiB");
    else if (made.text.length)
        adopt(file, &made.text);
    builder_free(&made.text);
}

static void decode_hex(DecodedFile *file, Arena *arena, Str text) {
    enum { MAX_QUOTED = 40 };
    Builder bytes = {0};
    Span stray = hex_read(text, &bytes);
    Str word = str_slice(text, stray.start, stray.end);
    uint32_t line = 1;
    for (uint32_t at = 0; word.length && at < stray.start; at++)
        line += text.data[at] == '\n';
    if (str_equal(word, STR("{")))
        file->problem = str_format(
            arena, "a second array starts on line %u; give each module a file of its own", line);
    else if (word.length)
        file->problem = str_format(
            arena,
            "the module is in hexadecimal, but '%.*s' on line %u is no number like the others",
            word.length < MAX_QUOTED ? (int)word.length : MAX_QUOTED, word.data, line);
    else
        decode_binary(file, arena, builder_view(&bytes));
    builder_free(&bytes);
}

/* A C++ file that starts with such an array, and goes on, is a host. */
static bool is_hex(Str path, Str text) {
    if (!hex_is_module(text))
        return false;
    Builder bytes = {0};
    Span stray = host_language_of_path(path) ? hex_read(text, &bytes) : (Span){0};
    builder_free(&bytes);
    return stray.start == stray.end;
}

DecodedFile decoding_read(Arena *arena, Str path, Builder *bytes) {
    DecodedFile file = {.is_whole = true};
    Str view = builder_view(bytes);
    const char *problem = checker_encoding_problem(view);
    file.is_binary = hex_is_magic(view) || (!problem && is_hex(path, view));
    if (hex_is_magic(view))
        decode_binary(&file, arena, view);
    else if (problem)
        file.problem = str_of(problem);
    else if (file.is_binary)
        decode_hex(&file, arena, view);
    else
        adopt(&file, bytes);
    return file;
}
