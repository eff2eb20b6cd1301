#include "analysis/eval/mode.h"

#include "analysis/base/map.h"
#include "analysis/eval/fold/table.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/capability.h"

enum {
    FAST_MATH_BITS = MODE_STRICT | MODE_NOT_NAN | MODE_NOT_INFINITE | MODE_NO_SIGNED_ZERO,
    WRAP_BITS = MODE_NO_SIGNED_WRAP | MODE_NO_UNSIGNED_WRAP,
    /* An FPFastMathMode decoration replaces the module's default. Never leaves this file. */
    OWN_FAST_MATH = 1 << 30,
    FLOAT_WIDTHS = 3,
};

static Mode fast_math_mode(uint64_t flags) {
    const uint64_t needed = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask |
                            SpvFPFastMathModeNSZMask | SpvFPFastMathModeAllowRecipMask |
                            SpvFPFastMathModeAllowReassocINTELMask;
    if (flags & SpvFPFastMathModeFastMask)
        flags = needed;
    return ((flags & needed) == needed ? 0 : MODE_STRICT) |
           (flags & SpvFPFastMathModeNotNaNMask ? MODE_NOT_NAN : 0) |
           (flags & SpvFPFastMathModeNotInfMask ? MODE_NOT_INFINITE : 0) |
           (flags & SpvFPFastMathModeNSZMask ? MODE_NO_SIGNED_ZERO : 0);
}

/* An index of `by_float_width`; FLOAT_WIDTHS for any other width. */
static unsigned width_index(uint64_t width) {
    return width == 16 ? 0 : width == 32 ? 1 : width == 64 ? 2 : FLOAT_WIDTHS;
}

static unsigned format_index(const Type *type) {
    return type && type->format.encoding == NUMBER_FLOAT ? width_index(type->format.width)
                                                         : FLOAT_WIDTHS;
}

static Mode float_control(uint64_t execution_mode) {
    switch (execution_mode) {
    case SpvExecutionModeDenormPreserve:
        return MODE_DENORMAL_PRESERVE;
    case SpvExecutionModeDenormFlushToZero:
        return MODE_DENORMAL_FLUSH;
    case SpvExecutionModeSignedZeroInfNanPreserve:
        return MODE_STRICT;
    case SpvExecutionModeRoundingModeRTE:
        return MODE_ROUND_NEAREST_EVEN;
    case SpvExecutionModeRoundingModeRTZ:
        return MODE_ROUND_TOWARD_ZERO;
    case SpvExecutionModeRoundingModeRTPINTEL:
        return MODE_ROUND_UP;
    case SpvExecutionModeRoundingModeRTNINTEL:
        return MODE_ROUND_DOWN;
    default:
        return 0;
    }
}

/* Adds an execution mode to `stated`, which is keyed by entry point and width index. */
static void note_execution_mode(const Ir *ir, InstRef inst, Map *stated) {
    uint64_t kind = ir_arg_literal(ir, inst, 1);
    Mode mode = float_control(kind);
    unsigned index = width_index(ir_arg_literal(ir, inst, 2));
    if (kind == SpvExecutionModeFPFastMathDefault) {
        InstRef flags = ir_sound_definition(ir, ir_arg_id(ir, inst, 3));
        bool is_constant = ir_inst(ir, flags)->opcode == SpvOpConstant;
        mode = fast_math_mode(is_constant ? ir_arg_literal(ir, flags, 0) : 0);
        index = format_index(type_declared(ir, ir_arg_id(ir, inst, 2)));
    }
    uint64_t key = map_pair(ir_arg_id(ir, inst, 0), index);
    if (mode)
        map_put(stated, key, map_get(stated, key) | mode);
}

/* A function may run under either entry point: it gets what both promise and what either asks. */
static Mode merge(Mode a, Mode b) {
    Mode merged = (a & b) | ((a | b) & (MODE_STRICT | MODE_ANY_ROUNDING));
    if (!(a & MODE_ANY_ROUNDING) != !(b & MODE_ANY_ROUNDING))
        merged |= MODE_ROUND_NEAREST_EVEN;
    return merged;
}

ModuleModes mode_of_module(const Ir *ir) {
    ModuleModes modes = {0};
    Map stated = {0};
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble) {
        uint32_t opcode = ir_inst(ir, *inst)->opcode;
        if (opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId)
            note_execution_mode(ir, *inst, &stated);
    }
    if (capability_is_declared(ir, SpvCapabilityKernel))
        modes.common = MODE_KERNEL | MODE_STRICT;
    bool is_first = true;
    ARRAY_EACH (inst, preamble) {
        if (ir_inst(ir, *inst)->opcode != SpvOpEntryPoint)
            continue;
        for (unsigned i = 0; i < FLOAT_WIDTHS; i++) {
            Mode own = map_get(&stated, map_pair(ir_arg_id(ir, *inst, 1), i));
            modes.by_float_width[i] = is_first ? own : merge(modes.by_float_width[i], own);
        }
        is_first = false;
    }
    map_free(&stated);
    return modes;
}

typedef struct Gathered {
    const Ir *ir;
    Mode mode;
} Gathered;

static Mode decoration_mode(uint32_t kind, uint64_t parameter) {
    switch (kind) {
    case SpvDecorationRelaxedPrecision:
        return MODE_RELAXED_PRECISION;
    case SpvDecorationNoContraction:
        return MODE_NO_CONTRACTION;
    case SpvDecorationNoSignedWrap:
        return MODE_NO_SIGNED_WRAP;
    case SpvDecorationNoUnsignedWrap:
        return MODE_NO_UNSIGNED_WRAP;
    case SpvDecorationSaturatedConversion:
    case SpvDecorationSaturatedToLargestFloat8NormalConversionEXT:
        return MODE_SATURATED;
    case SpvDecorationFPRoundingMode:
        return parameter <= ROUND_DOWN ? MODE_ROUND_NEAREST_EVEN << parameter : MODE_ANY_ROUNDING;
    case SpvDecorationFPFastMathMode:
        return OWN_FAST_MATH | fast_math_mode(parameter);
    default:
        return 0;
    }
}

static void gather(void *data, Decoration decoration) {
    Gathered *gathered = data;
    uint64_t parameter = annotation_parameter(gathered->ir, decoration);
    gathered->mode |= decoration_mode(decoration.kind, parameter);
}

static bool has_floats(const Type *type) {
    return type && number_is_float(type->format);
}

static Mode controls_of(const ModuleModes *module, const Type *type) {
    unsigned index = format_index(type);
    return index < FLOAT_WIDTHS ? module->by_float_width[index] : 0;
}

/* The module's modes for an instruction that reads or gives floats. */
static Mode float_defaults(const ModuleModes *module, const Type *result, const Type *operand) {
    Mode of_result = controls_of(module, result), of_operand = controls_of(module, operand);
    if (!has_floats(result))
        return of_operand & ~(Mode)MODE_ANY_ROUNDING;
    if (!has_floats(operand))
        return of_result;
    return (of_result & of_operand) | (of_operand & MODE_STRICT) |
           (of_result & (MODE_STRICT | MODE_ANY_ROUNDING | MODE_DENORMAL_FLUSH));
}

Mode mode_of(const Ir *ir, const ModuleModes *module, InstRef inst) {
    IdRef id = ir_inst(ir, inst)->result;
    Gathered gathered = {ir, 0};
    if (ir_id(ir, id)->annotations)
        annotation_visit(ir, id, gather, &gathered);
    Mode own = gathered.mode;
    const Mode *widths = module->by_float_width;
    if (!((own & ~(Mode)MODE_RELAXED_PRECISION) | module->common | widths[0] | widths[1] |
          widths[2]))
        return own;

    uint32_t first_arg;
    Code code = fold_code_of(ir, inst, &first_arg);
    const Semantics *row = fold_semantics(code);
    if (!row || row->laws & LAW_MOVES)
        return own & MODE_RELAXED_PRECISION;
    const Type *result = type_declared(ir, ir_inst(ir, inst)->type);
    const Type *operand = type_of(ir, ir_arg_id(ir, inst, first_arg));
    if (!has_floats(result) && !has_floats(operand)) {
        bool is_remainder = code == SpvOpSRem || code == SpvOpSMod;
        return (own & (MODE_RELAXED_PRECISION | MODE_SATURATED | WRAP_BITS)) |
               (is_remainder ? module->common & MODE_KERNEL : 0);
    }
    Mode defaults = module->common | float_defaults(module, result, operand);
    if (own & OWN_FAST_MATH)
        defaults &= ~(Mode)FAST_MATH_BITS;
    if (own & MODE_ANY_ROUNDING)
        defaults &= ~(Mode)MODE_ANY_ROUNDING;
    return (own | defaults) & ~(Mode)(OWN_FAST_MATH | WRAP_BITS);
}
