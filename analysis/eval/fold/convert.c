/* Conversions, bitcasts, and packing into words. */
#include "analysis/eval/fold/loop.h"

#include <math.h>

/* Variants of a conversion. */
enum { TO_SIGNED = 1, SATURATES = 2 };

static const NumberFormat half = {NUMBER_FLOAT, 16};

static Lane integer_to_integer(FoldSite *at, const Lane *x) {
    unsigned variant = at->row->variant;
    Wide value = lane_wide(x[0], lane_is_signed(at));
    if (variant & SATURATES || at->mode & MODE_SATURATED)
        value = lane_clamp(at, value, variant & TO_SIGNED);
    return lane_bits((uint64_t)value);
}

static double round_to_whole(double value, Mode mode) {
    if (!(mode & MODE_ANY_ROUNDING) || mode & MODE_ROUND_TOWARD_ZERO)
        return trunc(value);
    if (mode & MODE_ROUND_NEAREST_EVEN)
        return isfinite(value) ? value - remainder(value, 1) : value;
    return mode & MODE_ROUND_UP ? ceil(value) : floor(value);
}

static Lane float_to_integer(FoldSite *at, const Lane *x) {
    bool is_signed = at->row->variant & TO_SIGNED;
    double whole = round_to_whole(x[0].real, at->mode);
    Wide value = fabs(whole) < 0x1p63 ? (int64_t)whole
                 : isnan(whole)       ? 0
                                      : (Wide)fmax(-0x1p65, fmin(whole, 0x1p65));
    Wide kept = lane_clamp(at, value, is_signed);
    if (at->mode & MODE_SATURATED || (kept == value && !isnan(whole)))
        return lane_bits((uint64_t)kept);
    Builder reason = {0};
    number_write(&reason, x[0].format, x[0].bits);
    builder_format(&reason, " is out of range for %s %u-bit integer",
                   is_signed ? "a signed" : "an unsigned", at->format.width);
    return lane_undefined(at, builder_finish(&reason, at->arena).data);
}

static Lane to_float(FoldSite *at, double value, double error) {
    double largest = number_to_double(at->format, number_float_layout(at->format).largest);
    if (at->mode & MODE_SATURATED && fabs(value) > largest)
        return lane_real(at, copysign(largest, value));
    return lane_round(at, value, error);
}

static Lane integer_to_float(FoldSite *at, const Lane *x) {
    Wide value = lane_wide(x[0], lane_is_signed(at));
    double nearest = (double)value;
    return to_float(at, nearest, (double)(value - (Wide)nearest));
}

static Lane float_to_float(FoldSite *at, const Lane *x) {
    return to_float(at, x[0].real, 0);
}

/* No rounding mode governs the conversions to half that QuantizeToF16 and PackHalf2x16 make. */
static uint64_t to_half(FoldSite *at, double value) {
    uint64_t bits = number_from_double(half, value, ROUND_NEAREST_EVEN);
    if (isnan(value))
        at->assumes |= ASSUMES_NAN_BITS;
    else if (number_to_double(half, bits) != value)
        at->assumes |= ASSUMES_LAST_BIT;
    return bits;
}

static Lane quantize(FoldSite *at, const Lane *x) {
    double value = x[0].real;
    if (fabs(value) >= 0x1p16)
        return lane_real(at, copysign(INFINITY, value));
    if (fabs(value) < 0x1p-14) {
        at->assumes |= x[0].bits ? ASSUMES_ZERO_SIGN : 0;
        at->assumes |= fabs(value) > 0x1p-14 - 0x1p-24 ? ASSUMES_LAST_BIT : 0;
        return lane_real(at, copysign(0, value));
    }
    return lane_real(at, number_to_double(half, to_half(at, value)));
}

static bool is_numeric(const Type *type) {
    return type_bits(type) && type_lane_count(type) <= MAX_LANES;
}

/* The `width` bits from `start` of the first operand. Lower components hold lower bits. */
static Lane read_bits(FoldSite *at, uint32_t start, uint32_t width) {
    uint32_t stride = at->operation->types[0]->format.width;
    uint64_t bits = 0;
    for (uint32_t done = 0; done < width; done += stride - (start + done) % stride) {
        Lane source = lane_read(at->operation->values[0], (start + done) / stride);
        if (!source.known)
            return source;
        at->assumes |= source.assumes;
        bits |= source.bits >> (start + done) % stride << done;
    }
    return lane_bits(bits & number_mask(width));
}

/* Cuts the operand into one field for each component of the result. */
static const Value *split(FoldSite *at, Lane (*convert)(FoldSite *at, Lane field)) {
    const Type *type = at->operation->type;
    uint32_t width = (uint32_t)type_bits(at->operation->types[0]) / type_lane_count(type);
    const Value *parts[MAX_LANES] = {0};
    for (uint32_t i = 0; i < type_lane_count(type); i++) {
        lane_begin(at, type->format);
        Lane field = read_bits(at, i * width, width);
        field.format.width = (uint8_t)width;
        parts[i] =
            lane_finish(at, type_lane(type), convert && field.known ? convert(at, field) : field);
    }
    return lane_gather(at, type, parts);
}

static const Value *bitcast(FoldSite *at) {
    const Type *to = at->operation->type, *from = at->operation->types[0];
    if (!is_numeric(to) || !is_numeric(from) || type_bits(to) != type_bits(from))
        return NULL;
    return split(at, NULL);
}

static const Value *pack_double(FoldSite *at) {
    const Value *value = bitcast(at);
    if (!value_is_scalar(value) || value->type->kind != TYPE_FLOAT)
        return NULL;
    bool is_finite = isfinite(lane_read(value, 0).real);
    return value_assuming(at->arena, value, is_finite ? 0 : ASSUMES_DEVICE);
}

/* The variant of a packing row: how a field is coded, plus the number of fields. */
enum { FIELD_COUNT = 7, UNORM = 0, SNORM = 8, HALF = 16 };

static bool is_packing(const FoldSite *at, const Type *word, const Type *vector) {
    return word->kind == TYPE_INT && word->format.width == 32 && vector->kind == TYPE_VECTOR &&
           vector->count == (at->row->variant & FIELD_COUNT) &&
           vector->format.encoding == NUMBER_FLOAT && vector->format.width == 32;
}

static uint64_t pack_field(FoldSite *at, double value, unsigned width) {
    if (at->row->variant & HALF) {
        uint64_t bits = to_half(at, value);
        at->assumes |= number_is_denormal(half, bits) ? ASSUMES_DENORMAL : 0;
        return bits;
    }
    bool is_signed = at->row->variant & SNORM;
    at->assumes |= isnan(value) ? ASSUMES_NAN_OPERAND : 0;
    double scaled = fmin(fmax(value, -is_signed), 1) * (double)(number_mask(width) >> is_signed);
    /* The device rounds the product to a single first, which can make a half of it. */
    if (fabs(fabs(scaled - trunc(scaled)) - 0.5) <= fabs(scaled) * 0x1p-23)
        at->assumes |= ASSUMES_TIE;
    return (uint64_t)(int64_t)(scaled - remainder(scaled, 1)) & number_mask(width);
}

static const Value *pack(FoldSite *at) {
    const Type *type = at->operation->type, *vector = at->operation->types[0];
    if (!is_packing(at, type, vector))
        return NULL;
    lane_begin(at, type->format);
    uint64_t bits = 0;
    unsigned width = 32 / vector->count;
    for (uint32_t i = 0; i < vector->count; i++) {
        Lane field = lane_read(at->operation->values[0], i);
        if (!field.known)
            return NULL;
        lane_use(at, field);
        if (at->row->variant & HALF && field.real == 0 && field.bits)
            at->assumes |= ASSUMES_OPEN_ZERO;
        bits |= pack_field(at, field.real, width) << i * width;
    }
    return lane_finish(at, type, lane_bits(bits));
}

static Lane unpack_field(FoldSite *at, Lane field) {
    if (at->row->variant & HALF) {
        at->assumes |= number_is_denormal(half, field.bits) ? ASSUMES_DENORMAL : 0;
        return lane_real(at, number_to_double(half, field.bits));
    }
    bool is_signed = at->row->variant & SNORM;
    at->assumes |= field.bits ? ASSUMES_DIVISION : 0;
    double most = (double)(number_mask(field.format.width) >> is_signed);
    return lane_real(at, fmax((double)lane_wide(field, is_signed) / most, -1));
}

static const Value *unpack(FoldSite *at) {
    return is_packing(at, at->operation->types[0], at->operation->type) ? split(at, unpack_field)
                                                                        : NULL;
}

#define FOLD(names, shapes, ...) LOOP_DEFINE(loop_lanes, NUMBER_FLOAT, shapes __VA_ARGS__)
#include "analysis/opcodes/rows/convert.def"
#undef FOLD

#define FOLD(names, shapes, ...) {shapes __VA_ARGS__, .loop = LOOP_NAME},
const Semantics fold_convert_rows[] = {
#include "analysis/opcodes/rows/convert.def" /* NOLINT(readability-duplicate-include) */
};
