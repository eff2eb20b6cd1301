#include "analysis/check/findings.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_RELATED = 8, MAX_NAMELESS = 16, LONGEST_WORD = 80, LONGEST_MESSAGE = 4096 };

void findings_free(Findings *findings) {
    arena_free(&findings->arena);
    array_free(&findings->items);
    array_free(&findings->nameless);
    map_free(&findings->doubted);
    map_free(&findings->broken_functions);
    layout_free(&findings->layouts);
}

Layouts *findings_layouts(Findings *findings) {
    findings->layouts.ir = findings->ir;
    return &findings->layouts;
}

static Span first_line_of(const Ir *ir, Span span) {
    Span line = text_line_at(ir->text, span.start);
    return (Span){span.start, span.end < line.end ? span.end : line.end};
}

Anchor findings_at_inst(const Findings *findings, InstRef inst) {
    return (Anchor){.span = first_line_of(findings->ir, ir_span(findings->ir, inst)), .inst = inst};
}

Anchor findings_at_opcode(const Findings *findings, InstRef inst) {
    Span span = first_line_of(findings->ir, ir_opcode_span(findings->ir, inst));
    return (Anchor){.span = span, .inst = inst};
}

Anchor findings_at(const Findings *findings, const Operand *operand) {
    Span span = first_line_of(findings->ir, ir_operand_span(findings->ir, operand));
    return (Anchor){span, operand->inst, operand};
}

/* Counts it, and says whether there is room. A first error, and SPIRV-Tools' word, always fit. */
static bool admit(Findings *findings, const CheckKind *kind) {
    if (kind->severity == SEVERITY_FADED)
        return findings->faded++ < FINDINGS_LIMIT;
    bool first_error = kind->severity == SEVERITY_ERROR && !findings->errors++;
    bool fits = findings->problems < FINDINGS_LIMIT || first_error || kind->from_validator ||
                kind->severity == SEVERITY_NOTE;
    findings->problems += fits;
    findings->left_out += !fits;
    return fits;
}

Diagnostic *findings_add(Findings *findings, CheckCode code, Anchor place, const char *format,
                         ...) {
    const CheckKind *kind = diagnostic_kind(code);
    InstRef function = ir_inst(findings->ir, place.inst)->function;
    if (kind->severity == SEVERITY_ERROR && function)
        map_put(&findings->broken_functions, function, true);
    bool is_ignored = kind->severity != SEVERITY_ERROR &&
                      (findings->ignored >> code & 1 ||
                       (place.inst && ignore_is_asked(findings->ir, place.inst, code)));
    if (is_ignored || !admit(findings, kind))
        return &findings->spare;

    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    array_push(&findings->items, (Diagnostic){
                                     .code = code,
                                     .span = place.span,
                                     .message = str_copy(&findings->arena, str_of(message)),
                                     .inst = place.inst,
                                     .operand = place.operand,
                                 });
    return &findings->items.items[findings->items.count - 1];
}

void findings_relate(Findings *findings, Diagnostic *diagnostic, Span span, const char *message) {
    if (diagnostic == &findings->spare || diagnostic->related_count == MAX_RELATED)
        return;
    Related *related = ARENA_NEW(&findings->arena, Related, diagnostic->related_count + 1);
    for (uint32_t i = 0; i < diagnostic->related_count; i++)
        related[i] = diagnostic->related[i];
    related[diagnostic->related_count++] = (Related){span, str_of(message)};
    diagnostic->related = related;
}

void findings_relate_inst(Findings *findings, Diagnostic *diagnostic, InstRef inst,
                          const char *message) {
    findings_relate(findings, diagnostic, findings_at_inst(findings, inst).span, message);
}

void findings_relate_definition(Findings *findings, Diagnostic *diagnostic, IdRef id) {
    InstRef definition = ir_definition(findings->ir, id);
    if (!definition || definition == diagnostic->inst)
        return;
    const char *message =
        findings_format(findings, "%s is defined here", findings_id(findings, id));
    findings_relate(findings, diagnostic,
                    ir_operand_span(findings->ir, ir_operands(findings->ir, definition)), message);
}

void findings_note_nameless(Findings *findings, InstRef inst, uint32_t opcode) {
    if (findings->items.count && !findings->left_out && findings->nameless.count < MAX_NAMELESS)
        array_push(&findings->nameless, (Nameless){findings->items.count - 1, inst, opcode});
}

void findings_doubt(Findings *findings, IdRef id) {
    if (id)
        map_put(&findings->doubted, id, true);
}

InstRef findings_trusted(const Findings *findings, IdRef id) {
    if (findings->doubted.count && map_get(&findings->doubted, id))
        return 0;
    return ir_sound_definition(findings->ir, id);
}

const Type *findings_declared_type(const Findings *findings, IdRef id) {
    return findings_trusted(findings, id) ? type_declared(findings->ir, id) : NULL;
}

const Type *findings_type_of(const Findings *findings, IdRef id) {
    const Inst *definition = ir_inst(findings->ir, findings_trusted(findings, id));
    return findings_declared_type(findings, definition->type);
}

const char *findings_escape(Findings *findings, Str text, size_t most) {
    Builder out = {0};
    size_t at = 0;
    for (; at < text.length && out.length < most; at++) {
        unsigned char byte = (unsigned char)text.data[at];
        if (byte >= ' ' && byte <= '~')
            builder_char(&out, (char)byte);
        else
            builder_format(&out, "\\x%02X", byte);
    }
    builder_text(&out, at < text.length ? "..." : "");
    return builder_finish(&out, &findings->arena).data;
}

const char *findings_format(Findings *findings, const char *format, ...) {
    Builder out = {0};
    va_list arguments;
    va_start(arguments, format);
    builder_format_list(&out, format, arguments);
    va_end(arguments);
    return builder_finish(&out, &findings->arena).data;
}

const char *findings_quote(Findings *findings, Span span) {
    return findings_escape(findings, text_view(findings->ir->text, span), LONGEST_WORD);
}

const char *findings_id(Findings *findings, IdRef id) {
    return findings_escape(findings, ir_id_name(findings->ir, id), LONGEST_WORD);
}

const char *findings_block(Findings *findings, const Cfg *cfg, BlockRef block) {
    return findings_id(findings, ir_inst(findings->ir, cfg->blocks[block].label)->result);
}

const char *findings_type(Findings *findings, const Type *type) {
    const char *id = findings_id(findings, type->id);
    Builder readable = {0};
    type_write(&readable, findings->ir, type->id);
    const char *name = findings_escape(findings, builder_view(&readable), LONGEST_WORD);
    builder_free(&readable);
    if (!strcmp(id + 1, name) || !strcmp(id, name))
        return id;
    return findings_format(findings, "%s (%s)", id, name);
}

const char *findings_opcode(Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    const Operand *name = ir_arg(ir, inst, 1);
    if (grammar_is_extended(ir_inst(ir, inst)->opcode) && name->form == FORM_NAME)
        return findings_quote(findings, ir_operand_span(ir, name));
    return findings_quote(findings, ir_opcode_span(ir, inst));
}

const char *findings_target(Findings *findings, Target target) {
    static const char *const origins[] = {
        [TARGET_FROM_OPTION] = "as chosen",
        [TARGET_FROM_SCRIPT] = "as the script or the RUN line says",
        [TARGET_FROM_HEADER] = "from the header",
        [TARGET_INFERRED] = "inferred",
    };
    Builder out = {0};
    const char *name = target.environment->name, *origin = origins[target.origin];
    if (target.version != target.environment->version)
        builder_format(&out, "%s, %s, with SPIR-V 1.%u from the header", name, origin,
                       TARGET_MINOR(target.version));
    else if (target_is_api(target.environment))
        builder_format(&out, "%s with SPIR-V 1.%u, %s", name, TARGET_MINOR(target.version), origin);
    else
        builder_format(&out, "%s, %s", name, origin);
    return builder_finish(&out, &findings->arena).data;
}
