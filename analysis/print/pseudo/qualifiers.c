/* Decorations as GLSL's qualifiers. One that GLSL lacks is an attribute: "[[Alignment(4)]]". */
#include "analysis/print/pseudo/state.h"

typedef enum { SHOWN_AS_ATTRIBUTE, SHOWN_ELSEWHERE, SHOWN_IN_LAYOUT, SHOWN_AS_WORD } Showing;

/* In the order in which they are written. */
static const struct {
    uint32_t kind;
    Showing showing;
    const char *word;
} qualifiers[] = {
    {SpvDecorationSpecId, SHOWN_IN_LAYOUT, "constant_id"},
    {SpvDecorationDescriptorSet, SHOWN_IN_LAYOUT, "set"},
    {SpvDecorationBinding, SHOWN_IN_LAYOUT, "binding"},
    {SpvDecorationLocation, SHOWN_IN_LAYOUT, "location"},
    {SpvDecorationComponent, SHOWN_IN_LAYOUT, "component"},
    {SpvDecorationIndex, SHOWN_IN_LAYOUT, "index"},
    {SpvDecorationInputAttachmentIndex, SHOWN_IN_LAYOUT, "input_attachment_index"},
    {SpvDecorationXfbBuffer, SHOWN_IN_LAYOUT, "xfb_buffer"},
    {SpvDecorationXfbStride, SHOWN_IN_LAYOUT, "xfb_stride"},
    {SpvDecorationStream, SHOWN_IN_LAYOUT, "stream"},
    {SpvDecorationRowMajor, SHOWN_IN_LAYOUT, "row_major"},
    {SpvDecorationNoContraction, SHOWN_AS_WORD, "precise"},
    {SpvDecorationInvariant, SHOWN_AS_WORD, "invariant"},
    {SpvDecorationFlat, SHOWN_AS_WORD, "flat"},
    {SpvDecorationNoPerspective, SHOWN_AS_WORD, "noperspective"},
    {SpvDecorationCentroid, SHOWN_AS_WORD, "centroid"},
    {SpvDecorationSample, SHOWN_AS_WORD, "sample"},
    {SpvDecorationPatch, SHOWN_AS_WORD, "patch"},
    {SpvDecorationCoherent, SHOWN_AS_WORD, "coherent"},
    {SpvDecorationVolatile, SHOWN_AS_WORD, "volatile"},
    {SpvDecorationRestrict, SHOWN_AS_WORD, "restrict"},
    {SpvDecorationNonWritable, SHOWN_AS_WORD, "readonly"},
    {SpvDecorationNonReadable, SHOWN_AS_WORD, "writeonly"},
    {SpvDecorationRelaxedPrecision, SHOWN_AS_WORD, "mediump"},
    /* In names, comments and expressions. */
    {SpvDecorationBuiltIn, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationBlock, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationBufferBlock, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationOffset, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationColMajor, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationMatrixStride, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationNonUniform, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationFPRoundingMode, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationSaturatedConversion, SHOWN_ELSEWHERE, NULL},
    /* Promises and remarks, which change no defined result. */
    {SpvDecorationNoSignedWrap, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationNoUnsignedWrap, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationAliasedPointer, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationUserSemantic, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationUserTypeGOOGLE, SHOWN_ELSEWHERE, NULL},
    {SpvDecorationCounterBuffer, SHOWN_ELSEWHERE, NULL},
};

static size_t row_of(uint32_t kind) {
    size_t row = 0;
    while (row < COUNT_OF(qualifiers) && qualifiers[row].kind != kind)
        row++;
    return row;
}

bool qualifiers_shows(uint32_t kind) {
    size_t row = row_of(kind);
    return row == COUNT_OF(qualifiers) || qualifiers[row].showing != SHOWN_ELSEWHERE;
}

static void write_parameters(Pseudocoder *coder, Builder *out, Decoration decoration,
                             const char *open, const char *close) {
    uint32_t count = ir_arg_count(coder->ir, decoration.inst);
    for (uint32_t i = decoration.first_parameter; i < count; i++) {
        builder_text(out, i == decoration.first_parameter ? open : ", ");
        expr_write(out, printer_argument(&coder->printer, ir_arg(coder->ir, decoration.inst, i)),
                   NULL);
    }
    builder_text(out, decoration.first_parameter < count ? close : "");
}

void qualifiers_write(Pseudocoder *coder, Builder *out, const Decoration *items, uint32_t count,
                      const char *layout) {
    const Decoration *found[COUNT_OF(qualifiers)] = {0};
    for (uint32_t i = 0; i < count; i++) {
        size_t row = row_of(items[i].kind);
        if (row < COUNT_OF(qualifiers)) {
            found[row] = found[row] ? found[row] : &items[i];
            continue;
        }
        builder_format(out, "[[%s", grammar_enumerant_name("Decoration", items[i].kind));
        write_parameters(coder, out, items[i], "(", ")");
        builder_text(out, "]] ");
    }
    size_t start = out->length;
    for (size_t row = 0; qualifiers[row].showing == SHOWN_IN_LAYOUT; row++) {
        if (!found[row])
            continue;
        builder_text(out, out->length == start ? "layout(" : ", ");
        builder_text(out, qualifiers[row].word);
        write_parameters(coder, out, *found[row], " = ", "");
    }
    if (*layout)
        builder_format(out, "%s%s", out->length == start ? "layout(" : ", ", layout);
    builder_text(out, out->length == start ? "" : ") ");
    for (size_t row = 0; row < COUNT_OF(qualifiers); row++)
        if (found[row] && qualifiers[row].showing == SHOWN_AS_WORD)
            builder_format(out, "%s ", qualifiers[row].word);
}

void qualifiers_write_of(Pseudocoder *coder, Builder *out, IdRef id) {
    if (!ir_id(coder->ir, id)->annotations)
        return;
    Decorations decorations = annotation_decorations(&coder->arena, coder->ir, id);
    qualifiers_write(coder, out, decorations.items, decorations.count, "");
}
