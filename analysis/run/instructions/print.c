/* DebugPrintf and OpenCL's printf. Each conversion is rebuilt from checked parts before the C
 * library sees it. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/memory.h"

enum { MAX_PRINTED_BYTES = 1 << 20, MAX_FIELD = 200, MAX_STRING = 4096 };

typedef struct PrintConversion {
    char flags[6];
    int width, precision; /* the precision is -1 if there is none */
    char letter;
} PrintConversion;

static bool is_among(Str text, size_t at, const char *set) {
    return at < text.length && text.data[at] && strchr(set, text.data[at]);
}

static int read_number(Str text, size_t *at) {
    int number = 0;
    for (; is_among(text, *at, "0123456789"); ++*at)
        number = number < MAX_FIELD ? number * 10 + (text.data[*at] - '0') : number;
    return number < MAX_FIELD ? number : MAX_FIELD;
}

/* The operand's own type says how long and how wide it is, so "v4" and "l" are passed over. */
static PrintConversion read_conversion(Str format, size_t *at) {
    PrintConversion conversion = {.precision = -1};
    for (size_t count = 0; is_among(format, *at, "-+ #0"); ++*at)
        if (!strchr(conversion.flags, format.data[*at]))
            conversion.flags[count++] = format.data[*at];
    conversion.width = read_number(format, at);
    if (is_among(format, *at, ".")) {
        ++*at;
        conversion.precision = read_number(format, at);
    }
    while (is_among(format, *at, "vhl0123456789"))
        ++*at;
    conversion.letter = *at < format.length ? format.data[(*at)++] : '\0';
    /* DebugPrintf spells a 64-bit integer "%ul". */
    if (conversion.letter == 'u' && is_among(format, *at, "l"))
        ++*at;
    return conversion;
}

static void read_string(Run *run, Scalar pointer, uint64_t lane, Builder *out) {
    static const Footprint byte = {.kind = RUN_INT, .size = 1};
    for (uint32_t i = 0; i < MAX_STRING; i++, pointer.bits++) {
        uint64_t letter =
            memory_read(run, memory_find(run, pointer, 1, lane, false), 0, &byte, 0).bits;
        if (!letter)
            return;
        builder_char(out, (char)letter);
    }
}

static void write_scalar(Builder *out, PrintConversion conversion, NumberFormat format,
                         Scalar value) {
    bool is_float = strchr("aAeEfFgG", conversion.letter),
         is_signed = strchr("di", conversion.letter);
    char letter = is_float || is_signed || strchr("oxX", conversion.letter) ? conversion.letter
                  : conversion.letter == 'p'                                ? 'x'
                                                                            : 'u';
    char pattern[16] = "%";
    strcat(strcat(pattern, conversion.flags), is_float ? "*.*" : "*.*ll");
    pattern[strlen(pattern)] = letter;
    if (taint_is_undefined(value.taint))
        builder_text(out, taint_kind(value.taint) == TAINT_UNSET ? "unset" : "undefined");
    else if (conversion.letter == 'c')
        builder_char(out, (char)value.bits);
    else if (is_float)
        builder_format(out, pattern, conversion.width, conversion.precision,
                       machine_number(format, value.bits));
    else
        builder_format(out, pattern, conversion.width, conversion.precision,
                       is_signed && format.width > 1
                           ? (long long)number_signed(value.bits, format.width)
                           : (long long)value.bits);
}

static void write_argument(Run *run, Builder *out, PrintConversion conversion, Register value,
                           uint64_t lane) {
    if (conversion.letter == 's' && value.footprint->kind == RUN_POINTER) {
        Builder text = {0};
        read_string(run, machine_get(run, value, 0, lane), lane, &text);
        builder_format(out, "%*.*s",
                       strchr(conversion.flags, '-') ? -conversion.width : conversion.width,
                       conversion.precision, text.length ? text.data : "");
        builder_free(&text);
        return;
    }
    for (uint32_t i = 0; i < footprint_scalars(value.footprint) && out->length < MAX_PRINTED_BYTES;
         i++) {
        builder_text(out, !i ? "" : run->is_kernel ? "," : ", ");
        write_scalar(out, conversion, value.footprint->format, machine_get(run, value, i, lane));
    }
}

static void write_formatted(Run *run, const RunOp *op, uint64_t lane, Str format, Builder *out) {
    uint32_t next = 1;
    for (size_t at = 0; at < format.length;) {
        size_t start = at++;
        PrintConversion conversion =
            format.data[start] == '%' ? read_conversion(format, &at) : (PrintConversion){0};
        if (conversion.letter == '%')
            builder_char(out, '%');
        else if (conversion.letter && strchr("aAcdeEfFgGiopsuxX", conversion.letter) &&
                 next < op->count)
            write_argument(run, out, conversion, op->args[next++], lane);
        else
            builder_add(out, str_slice(format, start, at));
    }
}

/* Its data is the format, unless the first argument points to that. */
static void print(Run *run, const RunOp *op, uint64_t lane) {
    machine_fill(run, op->result, lane, 0);
    if (run->subgroup->helpers & lane_bit(lane))
        return;
    if (run->printed_bytes >= MAX_PRINTED_BYTES) {
        run->dropped_prints++;
        return;
    }
    Builder format = {0}, text = {0};
    if (!op->data)
        read_string(run, machine_get(run, op_arg(op, 0), 0, lane), lane, &format);
    write_formatted(run, op, lane, op->data ? *(const Str *)op->data : builder_view(&format),
                    &text);
    run->printed_bytes += text.length + 1;
    array_push(&run->prints, (RunPrint){builder_finish(&text, &run->arena), op->inst,
                                        machine_invocation(run, lane)});
    builder_free(&format);
}

/* Of the sets that have no Code of their own, only DebugPrintf's is executed. */
static void decode_debug_print(RunDecoder *decoder, RunOp *op) {
    const Ir *ir = decoder->ir;
    InstRef string = ir_sound_definition(ir, decoder_arg_id(decoder, op, 0));
    Str format = ir_string(&decoder->run->arena, ir, ir_arg(ir, string, 0));
    op->data = DECODER_KEEP(decoder, format);
    if ((ir_flags(ir, op->inst) & (OP_PRINTS | OP_UNKNOWN)) != OP_PRINTS)
        op->execute = NULL;
    else if (!op->count) /* DebugBreak */
        decoder_as_nothing(decoder, op);
}

static const Handler rows[] = {
    {CODE_OPENCL(OpenCLstd_Printf), .each_lane = print},
    {SpvOpExtInst, decode_debug_print, print},
};

const HandlerTable print_handlers = {rows, COUNT_OF(rows)};
