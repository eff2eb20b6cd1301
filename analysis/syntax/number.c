#include "analysis/syntax/number.h"

#include "analysis/syntax/number_float.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Reading */

typedef struct DigitCursor {
    const char *at, *end;
} DigitCursor;

static bool take(DigitCursor *reader, char byte) {
    bool found = reader->at < reader->end && *reader->at == byte;
    reader->at += found;
    return found;
}

/* True for a minus. */
static bool take_sign(DigitCursor *reader) {
    return !take(reader, '+') && take(reader, '-');
}

static bool take_hex_prefix(DigitCursor *reader) {
    bool found = reader->end - reader->at >= 2 && reader->at[0] == '0' &&
                 (reader->at[1] == 'x' || reader->at[1] == 'X');
    reader->at += found ? 2 : 0;
    return found;
}

static bool take_digit(DigitCursor *reader, unsigned base, unsigned *digit) {
    if (reader->at == reader->end)
        return false;
    unsigned byte = (unsigned char)*reader->at;
    unsigned letter = (byte | 0x20) - 'a';
    *digit = byte - '0' < 10 ? byte - '0' : letter < 6 ? letter + 10 : base;
    reader->at += *digit < base;
    return *digit < base;
}

static NumberStatus parse_integer(DigitCursor reader, NumberFormat format, uint64_t *bits) {
    const char *start = reader.at;
    bool negative = take_sign(&reader);
    bool has_sign = reader.at != start;
    unsigned base = 16;
    if (!take_hex_prefix(&reader))
        base = reader.at < reader.end && *reader.at == '0' ? 8 : 10;
    if (reader.at == reader.end)
        return NUMBER_MALFORMED;

    uint64_t magnitude = 0;
    bool overflow = false;
    for (unsigned digit; take_digit(&reader, base, &digit);) {
        overflow |= __builtin_mul_overflow(magnitude, base, &magnitude);
        overflow |= __builtin_add_overflow(magnitude, digit, &magnitude);
    }
    if (reader.at != reader.end)
        return NUMBER_MALFORMED;

    uint64_t mask = number_mask(format.width);
    bool is_signed = format.encoding == NUMBER_SIGNED;
    bool is_pattern = !is_signed || (base == 16 && !has_sign);
    uint64_t limit = is_pattern ? mask : (mask >> 1) + negative;
    if (overflow || magnitude > limit || (negative && !is_signed))
        return NUMBER_OUT_OF_RANGE;
    *bits = (negative ? -magnitude : magnitude) & mask;
    return NUMBER_OK;
}

/* Adds a signed decimal exponent that must end the word. It saturates far beyond any format. */
static bool take_exponent(DigitCursor *reader, int64_t *exponent) {
    bool negative = take_sign(reader);
    const char *start = reader->at;
    int64_t written = 0;
    for (unsigned digit; take_digit(reader, 10, &digit);)
        written = written < INT64_C(1) << 40 ? written * 10 + digit : written;
    *exponent += negative ? -written : written;
    return reader->at != start && reader->at == reader->end;
}

/* The assembler drops the digits that do not fit, and takes the exponent after the largest as a
 * field of all ones, which is how infinities and NaNs are spelled. */
static NumberStatus parse_hex_float(DigitCursor reader, FloatLayout layout, uint64_t *magnitude) {
    uint64_t significand = 0;
    int64_t exponent = 0;
    for (bool after_point = false;; after_point = true) {
        for (unsigned digit; take_digit(&reader, 16, &digit);) {
            bool fits = !(significand >> 60);
            significand = fits ? significand << 4 | digit : significand;
            exponent += (fits ? 0 : 4) - (after_point ? 4 : 0);
        }
        if (after_point || !take(&reader, '.'))
            break;
    }
    if (!take(&reader, 'p') || !take_exponent(&reader, &exponent))
        return NUMBER_MALFORMED;

    *magnitude = 0;
    if (!significand)
        return NUMBER_OK;
    int zeros = __builtin_clzll(significand);
    int64_t field = exponent + 63 - zeros + layout.bias;
    significand = significand << zeros >> (63 - layout.fraction_bits);
    if (field > 2 * layout.bias + 1)
        *magnitude = layout.exponent;
    else if (field > 0)
        *magnitude = ((uint64_t)(field - 1) << layout.fraction_bits) + significand;
    else if (field > -63)
        *magnitude = significand >> (1 - field);
    return NUMBER_OK;
}

/* No tie between two doubles has more significant digits. */
enum { DECISIVE_DIGITS = 780, DECIMAL_SIZE = DECISIVE_DIGITS + 32 };

/* Respells a decimal without its point, so that the C library reads it alike in every locale. */
static bool respell_decimal(DigitCursor reader, char text[DECIMAL_SIZE]) {
    size_t length = 0;
    int64_t exponent = 0;
    bool has_digits = false;
    text[length++] = '0';
    for (bool after_point = false;; after_point = true) {
        for (unsigned digit; take_digit(&reader, 10, &digit); has_digits = true) {
            exponent -= after_point;
            if (length > DECISIVE_DIGITS) {
                exponent++;
                if (digit)
                    text[length - 1] = '1';
            } else if (digit || length > 1) {
                text[length++] = (char)('0' + digit);
            }
        }
        if (after_point || !take(&reader, '.'))
            break;
    }
    bool has_exponent = take(&reader, 'e') || take(&reader, 'E');
    if (has_exponent ? !take_exponent(&reader, &exponent) : reader.at != reader.end)
        return false;
    return has_digits && snprintf(text + length, DECIMAL_SIZE - length, "e%" PRId64, exponent) > 0;
}

/* The assembler reads a narrower format as a single and then truncates it. */
static NumberStatus parse_decimal_float(DigitCursor reader, NumberFormat format,
                                        uint64_t *magnitude) {
    char text[DECIMAL_SIZE];
    if (!respell_decimal(reader, text))
        return NUMBER_MALFORMED;
    double value = format.width == 64 ? strtod(text, NULL) : strtof(text, NULL);
    FloatLayout layout = number_float_layout(format);
    bool above_bias = value >= ldexp(1, layout.bias) * 2;
    if (format.encoding == NUMBER_E4M3 ? value > 448 : above_bias)
        return NUMBER_OUT_OF_RANGE;
    /* It gives the largest E4M3 for every decimal from 256 up. */
    *magnitude = above_bias ? layout.largest : number_from_double(format, value, ROUND_TOWARD_ZERO);
    return NUMBER_OK;
}

static NumberStatus parse_float(DigitCursor reader, NumberFormat format, uint64_t *bits) {
    FloatLayout layout = number_float_layout(format);
    bool negative = take_sign(&reader);
    uint64_t magnitude = 0;
    NumberStatus status = take_hex_prefix(&reader)
                              ? parse_hex_float(reader, layout, &magnitude)
                              : parse_decimal_float(reader, format, &magnitude);
    if (status == NUMBER_OK)
        *bits = magnitude | (negative ? layout.sign : 0);
    return status;
}

NumberStatus number_parse(Str word, NumberFormat format, uint64_t *bits) {
    if (!word.length || format.encoding == NUMBER_NONE)
        return NUMBER_MALFORMED;
    DigitCursor reader = {word.data, word.data + word.length};
    return number_is_float(format) ? parse_float(reader, format, bits)
                                   : parse_integer(reader, format, bits);
}

/* Writing */

enum { MAX_DIGITS = 17 };

/* d.ddd * 10^exponent */
typedef struct Decimal {
    char digits[MAX_DIGITS];
    int count, exponent;
} Decimal;

/* The nearest decimal of `count` digits. False unless it reads back as `magnitude`. */
static bool try_decimal(NumberFormat format, uint64_t magnitude, int count, Decimal *decimal) {
    char text[64];
    int length =
        snprintf(text, sizeof text, "%.*e", count - 1, number_to_double(format, magnitude));
    const char *exponent = strrchr(text, 'e');
    /* What lies after the first digit is the locale's decimal point. */
    *decimal = (Decimal){{text[0]}, count, (int)strtol(exponent + 1, NULL, 10)};
    memcpy(decimal->digits + 1, exponent - (count - 1), (size_t)count - 1);
    if (length > 0)
        length = snprintf(text, sizeof text, "%.*se%d", count, decimal->digits,
                          decimal->exponent - (count - 1));
    uint64_t read;
    return number_parse((Str){text, (size_t)length}, format, &read) == NUMBER_OK &&
           read == magnitude;
}

enum { LEAST_PLAIN_EXPONENT = -5, MAX_PLAIN_EXPONENT = 9 };

/* The same without the C library, for everyday values: a quotient of two exact doubles is rounded
 * as reading its decimal would be (Clinger's fast path). */
static bool quick_decimal(NumberFormat format, uint64_t magnitude, Decimal *decimal) {
    double value = number_to_double(format, magnitude), scale = 1;
    if (format.width < 16 || value >= 1e10)
        return false;
    for (int places = 0; places < 15 && value * scale < 1e15; places++) {
        uint64_t digits = (uint64_t)(value * scale + 0.5), bits;
        double read = (double)digits / scale;
        scale *= 10;
        memcpy(&bits, &read, sizeof bits);
        if (format.width < 64 && (bits & number_mask(29)) == 1U << 28)
            return false; /* halfway between two singles, where rounding twice can go wrong */
        if (format.width < 64)
            read = (float)read;
        if (format.width < 32 ? number_from_double(format, read, ROUND_TOWARD_ZERO) != magnitude
                              : read != value)
            continue;
        decimal->count = snprintf(decimal->digits, sizeof decimal->digits, "%" PRIu64, digits);
        decimal->exponent = decimal->count - 1 - places;
        return true;
    }
    return false;
}

static bool shortest_decimal(NumberFormat format, uint64_t magnitude, Decimal *decimal) {
    if (quick_decimal(format, magnitude, decimal))
        return true;
    /* Digits before the point are all written anyway, so they may as well be the true ones. */
    double value = number_to_double(format, magnitude);
    int count = value >= 1 && value < 1e10 ? (int)log10(value) + 1 : 1;
    while (count <= MAX_DIGITS && !try_decimal(format, magnitude, count, decimal))
        count++;
    return count <= MAX_DIGITS;
}

static void write_decimal(Builder *out, const Decimal *decimal) {
    int exponent = decimal->exponent;
    if (exponent < LEAST_PLAIN_EXPONENT || exponent > MAX_PLAIN_EXPONENT) {
        builder_format(out, "%c%s%.*se%d", decimal->digits[0], decimal->count > 1 ? "." : "",
                       decimal->count - 1, decimal->digits + 1, exponent);
        return;
    }
    int last = exponent - (decimal->count - 1);
    for (int place = exponent > 0 ? exponent : 0; place >= last || place >= -1; place--) {
        if (place == -1)
            builder_char(out, '.');
        if (place <= exponent && place >= last)
            builder_char(out, decimal->digits[exponent - place]);
        else
            builder_char(out, '0');
    }
}

/* Of a magnitude that is neither zero nor a denormal. */
static void write_hex_float(Builder *out, FloatLayout layout, uint64_t magnitude) {
    int digits = (int)(layout.fraction_bits + 3) / 4;
    uint64_t fraction = (magnitude & ~layout.exponent) << (4 * digits - (int)layout.fraction_bits);
    for (; digits && !(fraction & 0xF); digits--)
        fraction >>= 4;
    builder_format(out, "0x1%s%.*" PRIx64 "p%+d", digits ? "." : "", digits, fraction,
                   (int)(magnitude >> layout.fraction_bits) - layout.bias);
}

static void write_float(Builder *out, NumberFormat format, uint64_t bits) {
    FloatLayout layout = number_float_layout(format);
    uint64_t magnitude = bits & (layout.sign - 1);
    if (bits & layout.sign)
        builder_char(out, '-');
    Decimal decimal;
    if (magnitude <= layout.largest && shortest_decimal(format, magnitude, &decimal))
        write_decimal(out, &decimal);
    else
        write_hex_float(out, layout, magnitude);
}

void number_write_literal(Builder *out, NumberFormat format, uint64_t bits) {
    if (number_is_float(format)) {
        write_float(out, format, bits);
    } else if (format.encoding == NUMBER_SIGNED && number_signed(bits, format.width) < 0) {
        builder_char(out, '-');
        builder_number(out, 0 - (uint64_t)number_signed(bits, format.width));
    } else {
        builder_number(out, bits);
    }
}

void number_write(Builder *out, NumberFormat format, uint64_t bits) {
    double value = number_is_float(format) ? number_to_double(format, bits) : 0;
    if (isnan(value)) {
        builder_text(out, "NaN");
    } else if (isinf(value)) {
        builder_text(out, value < 0 ? "-inf" : "inf");
    } else if (number_is_float(format) && format.width == 8) {
        /* These are so coarse that 0.8 would read back as 0.75. */
        NumberFormat single = {NUMBER_FLOAT, 32};
        write_float(out, single, number_from_double(single, value, ROUND_NEAREST_EVEN));
    } else {
        number_write_literal(out, format, bits);
    }
}
