/* Samples, fetches and queries. GLSL names a function by its image operands, and packs the depth to
 * compare with into the coordinate. */
#include "analysis/print/spelling.h"

enum { MAX_ARGUMENTS = 24, IMAGE_OPERAND_BITS = 32 };

typedef struct ImageCall {
    const Spelled *at;
    InstRef image; /* its OpTypeImage */
    bool takes_integers;
    uint32_t mask;
    uint32_t places[IMAGE_OPERAND_BITS]; /* of the first parameter of each image operand */
    Expr *args[MAX_ARGUMENTS];
    uint32_t count;
} ImageCall;

static InstRef image_type_of(const Ir *ir, IdRef id) {
    InstRef type = ir_sound_definition(ir, ir_inst(ir, ir_definition(ir, id))->type);
    if (ir_inst(ir, type)->opcode == SpvOpTypeSampledImage)
        type = ir_sound_definition(ir, ir_arg_id(ir, type, 0));
    return ir_inst(ir, type)->opcode == SpvOpTypeImage ? type : 0;
}

static uint64_t dimension_of(const ImageCall *call) {
    return ir_arg_literal(call->at->ir, call->image, 1);
}

static uint32_t coordinate_lanes(const ImageCall *call) {
    uint64_t dim = dimension_of(call);
    bool is_arrayed = ir_arg_literal(call->at->ir, call->image, 3);
    if (dim == SpvDimCube)
        return 3U + (is_arrayed && !call->takes_integers);
    return (dim == SpvDim1D || dim == SpvDimBuffer ? 1U : dim == SpvDim3D ? 3U : 2U) + is_arrayed;
}

static Expr *lanes_of(const Spelled *at, Expr *vector, uint32_t first, uint32_t count) {
    static const uint8_t in_order[] = {0, 1, 2, 3};
    bool fits = vector->numeric.lanes > 1 && vector->numeric.lanes <= EXPR_SWIZZLE_LANES &&
                first + count <= vector->numeric.lanes;
    return fits ? expr_swizzle(at->arena, vector, in_order + first, count) : vector;
}

static void add(ImageCall *call, Expr *arg) {
    if (call->count < MAX_ARGUMENTS)
        call->args[call->count++] = arg;
}

static void add_coordinate(ImageCall *call) {
    const Spelled *at = call->at;
    bool is_projective = opcode_is(at->code, FAMILY_PROJECTIVE_SAMPLE);
    uint32_t lanes = coordinate_lanes(call);
    Expr *whole = expr_cast(at->arena, spelled_operand(at, 1), NUMBER_SIGNED);
    if (!spelled_compares_depth(at)) {
        add(call, lanes_of(at, whole, 0, lanes + is_projective));
        return;
    }
    Expr *parts[EXPR_SWIZZLE_LANES] = {lanes_of(at, whole, 0, lanes)};
    Expr *depth = spelled_operand(at, 2);
    if (at->code == SpvOpImageDrefGather || lanes == EXPR_SWIZZLE_LANES || !whole->numeric.lanes) {
        add(call, parts[0]);
        add(call, depth);
        return;
    }
    uint32_t count = 1;
    /* The depth is never before the third lane. */
    if (lanes == 1)
        parts[count++] = expr_number(at->arena, (NumberFormat){NUMBER_FLOAT, 32}, 0);
    parts[count++] = depth;
    if (is_projective)
        parts[count++] = lanes_of(at, whole, lanes, 1);
    Numeric packed = {whole->numeric.format, (uint8_t)(lanes + count - 1)};
    add(call, expr_vector(at->arena, packed, parts, count));
}

static const GrammarEntry *image_operand(const ImageCall *call, uint32_t mask_index, unsigned bit) {
    const Spelled *at = call->at;
    KindRef kind = ir_arg(at->ir, at->inst, at->first + mask_index)->kind;
    return grammar_by_value(&grammar.kinds[kind].enumerants, 1U << bit);
}

/* Moves the parameters of an image operand to the arguments. False if it is not there. */
static bool take(ImageCall *call, SpvImageOperandsShift bit) {
    if (!(call->mask >> bit & 1))
        return false;
    call->mask ^= 1U << bit;
    for (uint32_t i = 0; i < (bit == SpvImageOperandsGradShift ? 2U : 1U); i++)
        add(call, expr_cast(call->at->arena, spelled_operand(call->at, call->places[bit] + i),
                            NUMBER_SIGNED));
    return true;
}

/* Those that GLSL lacks go by their names: "MinLod(x)", "Nontemporal". */
static void add_other_operands(ImageCall *call, uint32_t mask_index) {
    const Spelled *at = call->at;
    for (unsigned bit = 0; bit < IMAGE_OPERAND_BITS; bit++) {
        const GrammarEntry *entry =
            call->mask >> bit & 1 ? image_operand(call, mask_index, bit) : NULL;
        Expr *parameter =
            entry && entry->slot_count ? spelled_argument(at, call->places[bit]) : NULL;
        if (entry)
            add(call, parameter
                          ? expr_call(at->arena, str_of(entry->name), (Numeric){0}, &parameter, 1)
                          : expr_word(at->arena, str_of(entry->name), 0));
    }
}

static void read_mask(ImageCall *call, uint32_t mask_index) {
    const Spelled *at = call->at;
    call->mask = (uint32_t)spelled_literal(at, mask_index);
    for (uint32_t bit = 0, place = mask_index + 1; bit < IMAGE_OPERAND_BITS; bit++) {
        const GrammarEntry *entry =
            call->mask >> bit & 1 ? image_operand(call, mask_index, bit) : NULL;
        call->places[bit] = place;
        place += entry ? entry->slot_count : 0;
    }
    /* GLSL extends a texel as the image's own type says. */
    const Type *texel = type_declared(at->ir, ir_arg_id(at->ir, call->image, 0));
    if (type_is(texel, TYPE_INT))
        call->mask &= texel->format.encoding == NUMBER_SIGNED
                          ? ~(uint32_t)SpvImageOperandsSignExtendMask
                          : ~(uint32_t)SpvImageOperandsZeroExtendMask;
}

static Expr *finish(const ImageCall *call, Str name) {
    const Spelled *at = call->at;
    Numeric numeric = numeric_of(at->type);
    /* GLSL always reads four lanes. */
    bool is_narrow =
        numeric.lanes && numeric.lanes < EXPR_SWIZZLE_LANES && !spelled_compares_depth(at);
    Expr *texel = expr_call(at->arena, name, numeric, call->args, call->count);
    if (!is_narrow)
        return texel;
    texel->numeric.lanes = EXPR_SWIZZLE_LANES;
    return lanes_of(at, texel, 0, numeric.lanes);
}

Expr *spell_image(const Spelled *at) {
    ImageCall call = {.at = at, .image = image_type_of(at->ir, spelled_id(at, 0))};
    if (!call.image)
        return NULL;
    bool is_gather = at->code == SpvOpImageGather, is_write = at->code == SpvOpImageWrite;
    bool is_subpass = dimension_of(&call) == SpvDimSubpassData;
    uint32_t mask_index = (uint32_t)opcode_info(at->code)->image_operands;
    call.takes_integers = type_is(type_lane(type_of(at->ir, spelled_id(at, 1))), TYPE_INT);
    read_mask(&call, mask_index);
    add(&call, spelled_operand(at, 0));
    /* The coordinate of a subpass is always zero, and then has no tree to be lost. */
    if (!is_subpass || printer_goes_by_name(at->ir, ir_definition(at->ir, spelled_id(at, 1))))
        add_coordinate(&call);
    const char *level = take(&call, SpvImageOperandsLodShift) && !call.takes_integers ? "Lod"
                        : take(&call, SpvImageOperandsGradShift)                      ? "Grad"
                                                                                      : "";
    take(&call, SpvImageOperandsSampleShift);
    const char *offset =
        take(&call, SpvImageOperandsConstOffsetShift) || take(&call, SpvImageOperandsOffsetShift)
            ? "Offset"
        : take(&call, SpvImageOperandsConstOffsetsShift) ? "Offsets"
                                                         : "";
    if (is_write || is_gather)
        add(&call, is_write ? spelled_operand(at, 2)
                            : expr_cast(at->arena, spelled_operand(at, 2), NUMBER_SIGNED));
    take(&call, SpvImageOperandsBiasShift);
    add_other_operands(&call, mask_index);
    Str name = str_of(is_subpass ? "subpassLoad" : at->row->name);
    if (*level || *offset)
        name = str_format(at->arena, "%s%s%s", name.data, level, offset);
    return finish(&call, name);
}

Expr *spell_query(const Spelled *at) {
    InstRef image = image_type_of(at->ir, spelled_id(at, 0));
    if (!image || at->count > 2)
        return NULL;
    Expr *args[2] = {0};
    for (uint32_t i = 0; i < at->count; i++)
        args[i] = expr_cast(at->arena, spelled_operand(at, i), NUMBER_SIGNED);
    Numeric numeric = numeric_of(at->type);
    if (numeric_is_integer(numeric))
        numeric.format.encoding = NUMBER_SIGNED;
    Str name =
        str_format(at->arena, "%s%s", ir_arg_literal(at->ir, image, 5) == 2 ? "image" : "texture",
                   at->row->name);
    return spelled_result(at, expr_call(at->arena, name, numeric, args, at->count));
}

Expr *spell_sampler(const Spelled *at) {
    Expr *call = spell_generic(at);
    call->text = printer_type(at->printer, ir_inst(at->ir, at->inst)->type);
    return call;
}
