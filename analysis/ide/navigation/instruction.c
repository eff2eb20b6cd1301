#include "analysis/ide/navigation/instruction.h"

#include "analysis/ir/encode.h"

enum { HEADER_WORDS = 5 };

static FoundInstruction at_byte(Arena *arena, const Ir *ir, uint64_t byte) {
    if (byte / sizeof(uint32_t) < HEADER_WORDS)
        return (FoundInstruction){.problem = STR("that byte is in the module's header")};
    Encoded encoded = encode_instructions(ir, false);
    uint64_t word = byte / sizeof(uint32_t) - HEADER_WORDS, end = 0;
    FoundInstruction found = {0};
    for (InstRef inst = ir_at_index(ir, 0); inst != encoded.stop && !found.inst;
         inst = ir_next(ir, inst)) {
        end += encoded.words.items[end] >> SpvWordCountShift;
        found.inst = word < end ? inst : 0;
    }
    if (!found.inst && encoded.stop)
        found.problem =
            str_format(arena, "the size of line %u is not known, nor any offset below it",
                       ir_line_number(ir, encoded.stop));
    else if (!found.inst)
        found.problem = str_format(arena, "the module ends at byte 0x%zx",
                                   (size_t)(end + HEADER_WORDS) * sizeof(uint32_t));
    array_free(&encoded.words);
    return found;
}

FoundInstruction instruction_find(Arena *arena, const Ir *ir, Str place) {
    bool is_byte = str_starts_with(place, STR("0x")) || str_starts_with(place, STR("0X"));
    /* The assembler would read "010" as octal. */
    while (!is_byte && place.length > 1 && place.data[0] == '0')
        place = str_slice(place, 1, place.length);
    uint64_t number = 0;
    if (number_parse(place, NUMBER_WORD, &number) != NUMBER_OK)
        return (FoundInstruction){
            .problem = STR("expected an index such as 42, or a byte offset such as 0x1f4")};
    if (is_byte)
        return at_byte(arena, ir, number);
    if (number >= ir_count(ir))
        return (FoundInstruction){
            .problem = str_format(arena, "the module has only %u instructions, counted from 0",
                                  ir_count(ir))};
    return (FoundInstruction){.inst = ir_at_index(ir, (uint32_t)number)};
}
