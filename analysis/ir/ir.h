/* The instructions and ids of one buffer, with def-use, kept in step with its text.
 *
 * Handles are 0 for none, and an instruction keeps its handle until an edit changes it. Handle 0
 * reads as an opaque instruction without operands, or as an undefined id, so chains of lookups
 * need no checks. Pointers last until the next edit. Unless noted, a query takes constant time. */
#pragma once
#include "analysis/base/handle.h"
#include "analysis/base/pace.h"
#include "analysis/opcodes/opcodes.h"
#include "analysis/syntax/parser.h"
#include "analysis/syntax/pattern.h"

HANDLE(InstRef);
HANDLE(IdRef);
HANDLE(OperandRef);

typedef struct Operand {
    uint32_t value;  /* an IdRef, a name's value, or a number's low word */
    uint32_t offset; /* from the instruction's start */
    InstRef inst;
    union {
        struct {
            OperandRef previous, next; /* of an id, in one of its lists */
        };
        uint32_t high; /* of a number */
    };
    KindRef kind;  /* 0 if no slot of the grammar took it */
    uint8_t form;  /* an OperandForm */
    uint8_t error; /* a SyntaxError */
} Operand;

typedef struct Inst {
    IdRef result, type;
    InstRef function;    /* the OpFunction that it is or lies in */
    InstRef block;       /* the OpLabel that it is or follows; 0 for OpFunctionEnd */
    OperandRef operands; /* in the order of the text: result, type, arguments */
    uint32_t operand_count;
    uint32_t offset, length, slot;        /* private: see ir_span and ir_index */
    uint16_t opcode;                      /* a SpvOp, or OPCODE_UNKNOWN */
    uint8_t first_arg;                    /* how many operands are the result and the type */
    uint8_t flags;                        /* InstFlags */
    uint8_t error;                        /* a SyntaxError */
    SetRef set;                           /* of an extended instruction */
    bool is_declaration, has_result_word; /* private */
} Inst;

/* The lists are in no particular order. Sort by ir_index whatever a person will see. */
typedef struct Id {
    InstRef definition; /* the first in the text */
    OperandRef definitions;
    OperandRef annotations; /* as the target of a name, decoration or execution mode */
    OperandRef uses;        /* every other mention */
    uint32_t use_count;
    /* Private. */
    uint32_t name, chain, type;
    uint32_t name_length : 30, is_duplicate : 1, is_affected : 1;
} Id;

typedef struct InstList {
    const InstRef *items;
    uint32_t count;
} InstList;

/* What one edit did. Removed instructions stay readable, but for their text, until the next. */
typedef struct IrChanges {
    U32Array removed, added;
    U32Array regrouped;      /* kept instructions that now lie in another function, or in none */
    U32Array left_functions; /* the functions that those lay in */
    U32Array reblocked;      /* kept instructions that now lie in another block of their function */
    /* Ids whose definitions or annotations changed, and the globals that rest on them. Those with
     * a definition come last, in the order of the text. Of a first text, only the globals. */
    U32Array affected;
} IrChanges;

/* Public only so that the accessors below are inline. */
typedef struct Ir {
    ARRAY(Inst) insts; /* `count` bounds a side table by InstRef */
    ARRAY(Operand) operands;
    ARRAY(Id) ids;        /* likewise by IdRef; an id without definitions or mentions is unused */
    uint32_t debug_count; /* of the instructions with INST_DEBUG */
    Text *text;
    /* Of all long work on this buffer. An edit ticks it too, but cannot be given up,
     * and nothing may look at the buffer in its pauses. */
    Pace *pace;
    /* Instructions in the order of the text, with a gap at the last edit. */
    struct IrOrder {
        InstRef *slots;
        uint32_t gap_start, gap_end, capacity;
        uint32_t shift; /* added to the offsets behind the gap */
    } order;
    struct IrStore *store;
} Ir;

/* Takes over the text, and parses it. The pacer may be null. */
Ir *ir_open(Text *text, Pacer *pacer);
void ir_free(Ir *ir);
/* Replaces a span of the text, and re-parses until the parser is back in step. No work on the
 * buffer may be waiting in a pause; the same goes for ir_free. */
const IrChanges *ir_edit(Ir *ir, Span span, Str replacement);

/* The only instructions that went and came, if they have one result and one type. Else both are 0.
 */
typedef struct Redefinition {
    InstRef old, now;
} Redefinition;

Redefinition ir_redefinition(const Ir *ir, const IrChanges *changes);

/* Instructions */

static inline const Inst *ir_inst(const Ir *ir, InstRef inst) {
    return &ir->insts.items[inst];
}

static inline uint32_t ir_count(const Ir *ir) {
    return ir->order.capacity - (ir->order.gap_end - ir->order.gap_start);
}

/* Its place in the text, from 0. */
static inline uint32_t ir_index(const Ir *ir, InstRef inst) {
    uint32_t slot = ir_inst(ir, inst)->slot;
    return slot < ir->order.gap_start ? slot : slot - (ir->order.gap_end - ir->order.gap_start);
}

/* 0 past the end. */
static inline InstRef ir_at_index(const Ir *ir, uint32_t index) {
    if (index < ir->order.gap_start)
        return ir->order.slots[index];
    if (index >= ir_count(ir))
        return 0;
    return ir->order.slots[index + (ir->order.gap_end - ir->order.gap_start)];
}

static inline InstRef ir_next(const Ir *ir, InstRef inst) {
    return ir_at_index(ir, ir_index(ir, inst) + 1);
}

static inline InstRef ir_previous(const Ir *ir, InstRef inst) {
    return ir_at_index(ir, ir_index(ir, inst) - 1);
}

static inline bool ir_is_before(const Ir *ir, InstRef earlier, InstRef later) {
    return ir_inst(ir, earlier)->slot < ir_inst(ir, later)->slot;
}

/* `first` may be 0, which is later than any. Lists are in no order, so this picks from them. */
static inline InstRef ir_earlier(const Ir *ir, InstRef first, InstRef other) {
    return !first || ir_is_before(ir, other, first) ? other : first;
}

/* Whether it belongs to the module as a whole. A type or constant does, even if it has strayed. */
static inline bool ir_is_global(const Ir *ir, InstRef inst) {
    return !ir_inst(ir, inst)->function || ir_inst(ir, inst)->is_declaration;
}

/* Whether its first operand is the word before '=', be that a well-formed id or not. */
static inline bool ir_has_result_word(const Ir *ir, InstRef inst) {
    return ir_inst(ir, inst)->has_result_word;
}

/* From its first word to its last. */
static inline Span ir_span(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    uint32_t start = inst->offset + (inst->slot < ir->order.gap_start ? 0 : ir->order.shift);
    return (Span){start, start + inst->length};
}

/* The line on which it starts, from 1, as people count. Logarithmic time. */
static inline uint32_t ir_line_number(const Ir *ir, InstRef inst) {
    return text_line_number(ir->text, ir_span(ir, inst).start);
}

/* The last instruction that starts at or before `offset`. Logarithmic time. */
InstRef ir_at_offset(const Ir *ir, uint32_t offset);
/* The last instruction of the function or block that `first` starts. Logarithmic time. */
InstRef ir_last_of(const Ir *ir, InstRef first);
/* Empty, at the end of the instruction, if it has no such word. */
Span ir_opcode_span(const Ir *ir, InstRef inst);
/* The VALUE of its "; @assume VALUE". */
Span ir_pin_span(const Ir *ir, InstRef inst);
/* Sorts by the order of the text and drops repeats. */
void ir_sort(const Ir *ir, U32Array *insts);
/* Every OpFunction, in order. */
InstList ir_functions(const Ir *ir);
/* Every capability, extension, import, memory model, entry point and execution mode, in order. */
InstList ir_preamble(const Ir *ir);
/* By an OpCapability of its own, not by implication. Constant time. */
bool ir_declares_capability(const Ir *ir, SpvCapability capability);

/* Raw words that leave the grammar may name any id by its number, and no list of uses shows it. */
static inline bool ir_may_hide_ids(const Inst *inst) {
    return inst->flags & INST_RAW && inst->flags & INST_OPAQUE;
}

/* The first such instruction, or 0. */
InstRef ir_first_hiding_ids(const Ir *ir);

/* Whether it has a hole, and so is only part of a module. A hole hides ids as raw words do. */
bool ir_is_fragment(const Ir *ir);

/* Raw words in place of an opcode may be any instructions, labels and branches too. */
static inline bool ir_may_hide_instructions(const Inst *inst) {
    return inst->flags & INST_RAW && inst->opcode == OPCODE_UNKNOWN;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define IR_EACH_IN_BLOCK(inst, ir, label)                                                          \
    for (InstRef inst = (label); inst && ir_inst(ir, inst)->block == (label);                      \
         inst = ir_next(ir, inst))
#define IR_EACH_IN_FUNCTION(inst, ir, start)                                                       \
    for (InstRef inst = (start); inst && ir_inst(ir, inst)->function == (start);                   \
         inst = ir_next(ir, inst))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Operands. Arguments are those after the result and its type. */

static inline const Operand *ir_operands(const Ir *ir, InstRef inst) {
    return &ir->operands.items[ir_inst(ir, inst)->operands];
}

static inline uint32_t ir_arg_count(const Ir *ir, InstRef inst) {
    return ir_inst(ir, inst)->operand_count - ir_inst(ir, inst)->first_arg;
}

/* Past the last: an operand of FORM_INVALID and value 0. */
static inline const Operand *ir_arg(const Ir *ir, InstRef inst, uint32_t index) {
    if (index >= ir_arg_count(ir, inst))
        return ir->operands.items;
    return ir_operands(ir, inst) + ir_inst(ir, inst)->first_arg + index;
}

/* 0 if that argument is no id. */
static inline IdRef ir_arg_id(const Ir *ir, InstRef inst, uint32_t index) {
    const Operand *operand = ir_arg(ir, inst, index);
    return operand->form == FORM_ID ? operand->value : 0;
}

/* A number's bits or a name's value; 0 for anything else. */
static inline uint64_t ir_arg_literal(const Ir *ir, InstRef inst, uint32_t index) {
    const Operand *operand = ir_arg(ir, inst, index);
    if (operand->form != FORM_NUMBER && operand->form != FORM_NAME)
        return 0;
    return (uint64_t)operand->high << 32 | operand->value;
}

/* Which argument of its instruction this is; negative for the result and its type. */
static inline int32_t ir_arg_index(const Ir *ir, const Operand *operand) {
    return (int32_t)(operand - ir_operands(ir, operand->inst)) -
           ir_inst(ir, operand->inst)->first_arg;
}

/* Takes the time to read the word. */
Span ir_operand_span(const Ir *ir, const Operand *operand);
/* The operand that `offset` is in or just after, or null. Logarithmic time. */
const Operand *ir_operand_at(const Ir *ir, uint32_t offset);
/* The bytes that a string operand stands for; empty for any other. */
Str ir_string(Arena *arena, const Ir *ir, const Operand *operand);
/* What an OpExtInstImport's result selects; all zero for any other id. */
GrammarImport ir_import(const Ir *ir, IdRef id);
/* The state of the grammar after the first `count` of the instruction's operands, result included.
 * Call pattern_advance with each further operand's value to walk on. */
void ir_pattern(const Ir *ir, InstRef ref, uint32_t count, Pattern *pattern);

/* Ids */

static inline const Id *ir_id(const Ir *ir, IdRef id) {
    return &ir->ids.items[id];
}

/* With its '%'. */
Str ir_id_name(const Ir *ir, IdRef id);
/* 0 if the text does not mention it. */
IdRef ir_find_id(const Ir *ir, Str name);
/* Whether the id is only digits, such as "%17". */
bool ir_is_numbered(const Ir *ir, IdRef id);

/* False for a handle that waits to be reused. */
static inline bool ir_is_mentioned(const Ir *ir, IdRef id) {
    return ir_id(ir, id)->definitions || ir_id(ir, id)->uses || ir_id(ir, id)->annotations;
}

/* The first definition: where to take a person. */
static inline InstRef ir_definition(const Ir *ir, IdRef id) {
    return ir_id(ir, id)->definition;
}

static inline bool ir_is_duplicate(const Ir *ir, IdRef id) {
    return ir_id(ir, id)->is_duplicate;
}

/* The definition if it is the only one and not opaque: what an analysis may rely on. */
static inline InstRef ir_sound_definition(const Ir *ir, IdRef id) {
    InstRef inst = ir_definition(ir, id);
    return ir_is_duplicate(ir, id) || ir_inst(ir, inst)->flags & INST_OPAQUE ? 0 : inst;
}

/* These point `operand` at each operand of one of an id's lists. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define IR_EACH_OF(operand, ir, first)                                                             \
    for (const Operand *operand = &(ir)->operands.items[first]; operand != (ir)->operands.items;   \
         operand = &(ir)->operands.items[operand->next])
/* NOLINTEND(bugprone-macro-parentheses) */
#define IR_EACH_USE(operand, ir, id) IR_EACH_OF(operand, ir, ir_id(ir, id)->uses)
#define IR_EACH_ANNOTATION(operand, ir, id) IR_EACH_OF(operand, ir, ir_id(ir, id)->annotations)
#define IR_EACH_DEFINITION(operand, ir, id) IR_EACH_OF(operand, ir, ir_id(ir, id)->definitions)
