#include "analysis/eval/mode.h"

#include "analysis/base/map.h"
#include "analysis/eval/fold/table.h"
#include "analysis/ir/annotation.h"

enum {
    FAST_MATH_BITS = MODE_STRICT | MODE_ANY_FAST_MATH_FLAG | MODE_KEEPS_SPECIALS |
                     MODE_KEEPS_ORDER | MODE_UNFUSED,
    WRAP_BITS = MODE_NO_SIGNED_WRAP | MODE_NO_UNSIGNED_WRAP,
    FLOAT_WIDTHS = 3,
    /* These two never leave this file. An FPFastMathMode decoration replaces the module's default,
     * and SignedZeroInfNanPreserve binds only some instructions. */
    OWN_FAST_MATH = 1 << 30,
    PRESERVES_SPECIALS = 1 << 29,
};

static Mode fast_math_mode(uint64_t flags) {
    const uint64_t needed = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask |
                            SpvFPFastMathModeNSZMask | SpvFPFastMathModeAllowRecipMask |
                            SpvFPFastMathModeAllowReassocINTELMask;
    const uint64_t fuses =
        SpvFPFastMathModeAllowContractFastINTELMask | SpvFPFastMathModeAllowReassocINTELMask;
    if (flags & SpvFPFastMathModeFastMask)
        flags = needed;
    return MODE_KEEPS_SPECIALS | ((flags & needed) == needed ? 0 : MODE_STRICT) |
           (flags & SpvFPFastMathModeNotNaNMask ? MODE_NOT_NAN : 0) |
           (flags & SpvFPFastMathModeNotInfMask ? MODE_NOT_INFINITE : 0) |
           (flags & SpvFPFastMathModeNSZMask ? MODE_NO_SIGNED_ZERO : 0) |
           (flags & SpvFPFastMathModeAllowReassocINTELMask ? 0 : MODE_KEEPS_ORDER) |
           (flags & fuses ? 0 : MODE_UNFUSED);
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
        return MODE_DENORMAL_FLUSH | MODE_SOME_FLUSH;
    case SpvExecutionModeSignedZeroInfNanPreserve:
        return MODE_STRICT | PRESERVES_SPECIALS;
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

static void add_stated(Map *stated, IdRef entry_point, unsigned index, Mode mode) {
    uint64_t key = map_pair(entry_point, index);
    if (mode)
        map_put(stated, key, map_get(stated, key) | mode);
}

/* Adds an execution mode to `stated`, which is keyed by entry point and width index. */
static void note_execution_mode(const Ir *ir, InstRef inst, Map *stated) {
    IdRef entry_point = ir_arg_id(ir, inst, 0);
    uint64_t kind = ir_arg_literal(ir, inst, 1);
    if (kind == SpvExecutionModeContractionOff) {
        for (unsigned i = 0; i < FLOAT_WIDTHS; i++)
            add_stated(stated, entry_point, i, MODE_UNFUSED);
    } else if (kind == SpvExecutionModeFPFastMathDefault) {
        InstRef flags = ir_sound_definition(ir, ir_arg_id(ir, inst, 3));
        unsigned opcode = ir_inst(ir, flags)->opcode;
        /* Flags that are not known promise nothing, and allow nothing. */
        Mode mode = opcode == SpvOpConstant       ? fast_math_mode(ir_arg_literal(ir, flags, 0))
                    : opcode == SpvOpConstantNull ? fast_math_mode(0)
                                                  : MODE_STRICT;
        add_stated(stated, entry_point, format_index(type_declared(ir, ir_arg_id(ir, inst, 2))),
                   mode);
    } else {
        add_stated(stated, entry_point, width_index(ir_arg_literal(ir, inst, 2)),
                   float_control(kind));
    }
}

/* What both promise, and what either demands. It leaves the rounding to the caller. */
static Mode weakest(Mode a, Mode b) {
    Mode both = (a & b) | ((a | b) & (MODE_STRICT | MODE_SOME_FLUSH));
    if ((a ^ b) & MODE_ANY_FAST_MATH_FLAG)
        both &= ~(Mode)MODE_KEEPS_SPECIALS;
    return both & ~(Mode)MODE_ANY_ROUNDING;
}

/* A function may run under either entry point. One that states no rounding allows any. */
static Mode merge(Mode a, Mode b) {
    Mode rounding = (a | b) & MODE_ANY_ROUNDING;
    if (!(a & MODE_ANY_ROUNDING) != !(b & MODE_ANY_ROUNDING))
        rounding = rounding == MODE_ROUND_NEAREST_EVEN ? 0 : rounding | MODE_ROUND_NEAREST_EVEN;
    return weakest(a, b) | rounding;
}

ModuleModes mode_of_module(const Ir *ir) {
    return mode_of_entry_point(ir, 0);
}

ModuleModes mode_of_entry_point(const Ir *ir, IdRef function) {
    ModuleModes modes = {0};
    Map stated = {0};
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble) {
        uint32_t opcode = ir_inst(ir, *inst)->opcode;
        if (opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId)
            note_execution_mode(ir, *inst, &stated);
    }
    bool is_kernel = ir_declares_capability(ir, SpvCapabilityKernel);
    modes.common = is_kernel ? MODE_KERNEL : 0;
    const Mode unstated = is_kernel ? MODE_STRICT | MODE_KEEPS_SPECIALS | MODE_KEEPS_ORDER : 0;
    for (unsigned i = 0; i < FLOAT_WIDTHS; i++)
        modes.by_float_width[i] = unstated;
    bool is_first = true;
    ARRAY_EACH (inst, preamble) {
        if (ir_inst(ir, *inst)->opcode != SpvOpEntryPoint ||
            (function && ir_arg_id(ir, *inst, 1) != function))
            continue;
        for (unsigned i = 0; i < FLOAT_WIDTHS; i++) {
            Mode own = map_get(&stated, map_pair(ir_arg_id(ir, *inst, 1), i));
            own |= own & MODE_KEEPS_SPECIALS ? 0 : unstated;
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
        return MODE_NO_CONTRACTION | MODE_KEEPS_ORDER | MODE_UNFUSED;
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
    if (index < FLOAT_WIDTHS)
        return module->by_float_width[index];
    return module->common & MODE_KERNEL ? MODE_STRICT : 0;
}

/* The module's modes for an instruction that reads or gives floats. */
static Mode float_defaults(const ModuleModes *module, const Type *result, const Type *operand) {
    Mode of_result = controls_of(module, result), of_operand = controls_of(module, operand);
    if (!has_floats(result))
        return of_operand & ~(Mode)MODE_ANY_ROUNDING;
    if (!has_floats(operand))
        return of_result;
    return weakest(of_result, of_operand) | (of_result & (MODE_ANY_ROUNDING | MODE_DENORMAL_FLUSH));
}

/* An instruction's own flags in the place of the default ones. */
static Mode with_own_flags(Mode defaults, Mode own) {
    /* A kernel may fuse unless its entry point says otherwise. */
    if (defaults & MODE_KERNEL && !(defaults & MODE_UNFUSED))
        own &= ~(Mode)MODE_UNFUSED;
    if (own & ~defaults & (MODE_KEEPS_ORDER | MODE_UNFUSED))
        own |= MODE_NO_CONTRACTION;
    return (defaults & ~(Mode)FAST_MATH_BITS) | own;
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
    Code code = ir_code(ir, inst, &first_arg);
    const Semantics *row = fold_semantics(code);
    if (!row || row->laws & LAW_MOVES)
        return own & (MODE_RELAXED_PRECISION | MODE_ANY_FAST_MATH_FLAG | MODE_STRICT);
    const Type *result = type_declared(ir, ir_inst(ir, inst)->type);
    const Type *operand = type_of(ir, ir_arg_id(ir, inst, first_arg));
    if (!has_floats(result) && !has_floats(operand)) {
        bool is_remainder = code == SpvOpSRem || code == SpvOpSMod;
        return (own & (MODE_RELAXED_PRECISION | MODE_SATURATED | WRAP_BITS)) |
               (is_remainder ? module->common & MODE_KERNEL : 0);
    }
    Mode defaults = module->common | float_defaults(module, result, operand);
    if (defaults & PRESERVES_SPECIALS && row->laws & LAW_KEEPS_SPECIALS)
        defaults |= MODE_KEEPS_SPECIALS;
    if (own & MODE_ANY_ROUNDING)
        defaults &= ~(Mode)MODE_ANY_ROUNDING;
    Mode mode = own & OWN_FAST_MATH ? with_own_flags(defaults, own) : defaults | own;
    return mode & ~(Mode)(OWN_FAST_MATH | PRESERVES_SPECIALS | WRAP_BITS);
}
