#include "analysis/check/fixes/fixes.h"

#include "analysis/base/ascii.h"
#include "analysis/check/passes/ids.h"
#include "analysis/check/passes/needs.h"
#include "analysis/check/passes/source.h"
#include "analysis/grammar/spelling.h"
#include "analysis/ir/capability.h"
#include "analysis/ir/opcode.h"

/* Warnings do not count, since they may or may not have been found yet. */
enum { MAX_ERRORS_MENDED = 8 };

typedef struct Mender {
    Arena *arena;
    const Ir *ir;
    Target target;
    const Diagnostic *diagnostic;
    ARRAY(TextEdit) edits; /* of the fix under way */
    ARRAY(Fix) fixes;
    uint32_t offered; /* for this diagnostic */
} Mender;

static void replace(Mender *mender, Span span, Str text) {
    array_push(&mender->edits, (TextEdit){span, str_copy(mender->arena, text)});
}

static void offer(Mender *mender, Str title) {
    text_sort_edits(mender->edits.items, mender->edits.count);
    TextEdits edits = {ARENA_ITEMS(mender->arena, mender->edits), mender->edits.count};
    array_push(&mender->fixes, (Fix){title, edits, *mender->diagnostic, !mender->offered++});
    mender->edits.count = 0;
}

static Str change_to(Mender *mender, Str name) {
    return str_format(mender->arena, "Change to %.*s", STR_ARG(name));
}

/* Spelling */

/* A definition that nothing uses is the likelier one. Numbers all look alike, so only that counts.
 */
static void mend_id(Mender *mender) {
    const Ir *ir = mender->ir;
    const Operand *use = mender->diagnostic->operand;
    Spelling spelling = {.word = ir_id_name(ir, use->value)};
    bool numbered = ir_is_numbered(ir, use->value);
    for (IdRef id = 1; id < ir->ids.count; id++) {
        bool is_used = ir_id(ir, id)->use_count;
        if (ir_definition(ir, id) && !(numbered && is_used) &&
            ids_could_fill(ir, use, ir_definition(ir, id)))
            spelling_offer(&spelling, ir_id_name(ir, id), is_used);
    }
    for (uint32_t i = 0; i < spelling.count; i++) {
        InstRef definition = ir_definition(ir, ir_find_id(ir, spelling.guesses[i]));
        IR_EACH_USE (mention, ir, use->value)
            if (ids_could_fill(ir, mention, definition))
                replace(mender, ir_operand_span(ir, mention), spelling.guesses[i]);
        IR_EACH_ANNOTATION (mention, ir, use->value)
            replace(mender, ir_operand_span(ir, mention), spelling.guesses[i]);
        offer(mender, change_to(mender, spelling.guesses[i]));
    }
}

static void offer_guess(Mender *mender, Span span, Str name) {
    if (str_equal(name, text_view(mender->ir->text, span)))
        return;
    replace(mender, span, name);
    offer(mender, change_to(mender, name));
}

static void mend_word(Mender *mender, Span span, const GrammarTable *table) {
    Spelling spelling = {.word = text_view(mender->ir->text, span)};
    spelling_offer_table(&spelling, table);
    for (uint32_t i = 0; i < spelling.count; i++)
        offer_guess(mender, span, spelling.guesses[i]);
}

/* The "Op" that is left out here counts towards the length, and so allows as many edits. */
static void mend_spec_opcode(Mender *mender, Span span) {
    Str word = text_view(mender->ir->text, span);
    Spelling spelling = {.word = str_format(mender->arena, "Op%.*s", STR_ARG(word))};
    ARRAY_EACH (entry, grammar.opcodes)
        if (opcode_has(entry->value, OP_SPECIALIZABLE))
            spelling_offer(&spelling, str_of(entry->name), entry->is_alias);
    for (uint32_t i = 0; i < spelling.count; i++)
        offer_guess(mender, span, str_of(spelling.guesses[i].data + strlen("Op")));
}

/* The first of the names between '|' that the kind lacks. */
static Span unknown_part(const Ir *ir, Span span, const GrammarTable *table) {
    for (Span part = {span.start, span.start}; part.end <= span.end; part.end++) {
        if (part.end < span.end && text_byte(ir->text, part.end) != '|')
            continue;
        if (!grammar_by_name(table, text_view(ir->text, part)))
            return part;
        part.start = part.end + 1;
    }
    return span;
}

static void mend_name(Mender *mender) {
    static const GrammarEntry imports[] = {{.name = "\"GLSL.std.450\""},
                                           {.name = "\"OpenCL.std\""}};
    const Operand *operand = mender->diagnostic->operand;
    const GrammarKind *kind = &grammar.kinds[operand->kind];
    Span span = mender->diagnostic->span;
    GrammarImport import = ir_import(mender->ir, ir_arg_id(mender->ir, operand->inst, 0));
    if (kind->category == KIND_SPEC_OPCODE)
        mend_spec_opcode(mender, span);
    else if (kind->category == KIND_EXTENDED_OPCODE && import.takes_names)
        mend_word(mender, span, &grammar.sets[import.set].instructions);
    else if (kind->category == KIND_STRING)
        mend_word(mender, span, &(GrammarTable){.items = imports, .count = COUNT_OF(imports)});
    else if (kind->enumerants.count)
        mend_word(mender, unknown_part(mender->ir, span, &kind->enumerants), &kind->enumerants);
}

/* Declarations */

/* Adds a line at the end of a section, indented as the instruction before it is. */
static void declare(Mender *mender, Str line, Section section) {
    const Ir *ir = mender->ir;
    InstRef next = ir_at_index(ir, 0), last = 0;
    for (; next && ir_info(ir, next)->section <= section; next = ir_next(ir, next))
        last = next;
    Span model = ir_span(ir, last ? last : next);
    Span model_line = text_line_at(ir->text, model.start);
    Span indent = {model_line.start, model_line.start};
    while (indent.end < model.start && ascii_is_blank(text_byte(ir->text, indent.end)))
        indent.end++;
    Str margin = text_view(ir->text, indent);
    const char *line_end = text_line_end(ir->text).data;

    uint32_t at = model.start;
    Str text = str_format(mender->arena, "%.*s%s%.*s", STR_ARG(line), line_end, STR_ARG(margin));
    if (last) {
        /* After the comment that ends its line, unless another instruction comes first. */
        at = text_line_at(ir->text, model.end).end;
        at = next && ir_span(ir, next).start < at ? model.end : at;
        text = str_format(mender->arena, "%s%.*s%.*s", line_end, STR_ARG(margin), STR_ARG(line));
    }
    TextEdit *before = mender->edits.count ? &mender->edits.items[mender->edits.count - 1] : NULL;
    if (before && before->span.start == at)
        before->text = str_format(mender->arena, "%s%s", before->text.data, text.data);
    else
        replace(mender, (Span){at, at}, text);
}

static void declare_extension(Mender *mender, const char *name) {
    declare(mender, str_format(mender->arena, "OpExtension \"%s\"", name), SECTION_EXTENSIONS);
}

/* Whether it would make a shader of a kernel, or a kernel of a shader. */
static bool is_of_other_kind(const Ir *ir, uint32_t capability) {
    Map has = capability_all_enabled(ir), adds = {0};
    capability_enable(&adds, capability);
    bool is_kernel = map_get(&has, SpvCapabilityKernel),
         is_shader = map_get(&has, SpvCapabilityShader);
    bool is_other =
        is_kernel ? map_get(&adds, SpvCapabilityShader) != 0
                  : map_get(&adds, SpvCapabilityKernel) || map_get(&adds, SpvCapabilityAddresses);
    map_free(&has);
    map_free(&adds);
    return is_kernel != is_shader && is_other;
}

static void mend_capability(Mender *mender) {
    const GrammarEntry *feature = mender->diagnostic->feature;
    for (uint32_t i = 0; i < feature->capability_count; i++) {
        const GrammarEntry *capability = capability_entry(feature->capabilities[i]);
        if (!capability || is_of_other_kind(mender->ir, capability->value))
            continue;
        declare(mender, str_format(mender->arena, "OpCapability %s", capability->name),
                SECTION_CAPABILITIES);
        const char *extension = needs_extension_for(mender->ir, capability, mender->target.version);
        if (extension)
            declare_extension(mender, extension);
        offer(mender,
              str_format(mender->arena, "Add the capability %s%s%s", capability->name,
                         extension ? " and the extension " : "", extension ? extension : ""));
    }
}

static void mend_nonuniform(Mender *mender) {
    const Ir *ir = mender->ir;
    const GrammarEntry *general = capability_entry(SpvCapabilityShaderNonUniform);
    const GrammarEntry *needed[] = {general, mender->diagnostic->feature};
    const char *extension = needs_extension_for(ir, general, mender->target.version);
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!ir_declares_capability(ir, needed[i]->value))
            declare(mender, str_format(mender->arena, "OpCapability %s", needed[i]->name),
                    SECTION_CAPABILITIES);
    bool adds_capability = mender->edits.count;
    if (extension)
        declare_extension(mender, extension);
    Str id = ir_id_name(ir, mender->diagnostic->operand->value);
    declare(mender, str_format(mender->arena, "OpDecorate %.*s NonUniform", STR_ARG(id)),
            SECTION_ANNOTATIONS);
    offer(mender, str_format(mender->arena, "Decorate %.*s with NonUniform%s", STR_ARG(id),
                             adds_capability ? ", and add the capability" : ""));
}

static void mend_extension(Mender *mender) {
    const GrammarEntry *feature = mender->diagnostic->feature;
    for (uint32_t i = 0; i < feature->extension_count; i++) {
        declare_extension(mender, feature->extensions[i]);
        offer(mender, str_format(mender->arena, "Add the extension %s", feature->extensions[i]));
    }
}

static void mend_interface(Mender *mender) {
    /* An earlier mention renumbers ids, which raw words may name by number. */
    if (ir_first_hiding_ids(mender->ir))
        return;
    Str variable = ir_id_name(mender->ir, mender->diagnostic->operand->value);
    uint32_t end = ir_span(mender->ir, mender->diagnostic->inst).end;
    replace(mender, (Span){end, end}, str_format(mender->arena, " %.*s", STR_ARG(variable)));
    offer(mender,
          str_format(mender->arena, "Add %.*s to the entry point's interface", STR_ARG(variable)));
}

static void mend_header(Mender *mender) {
    const Ir *ir = mender->ir;
    Span header = target_header(ir->text, ir_span(ir, ir_at_index(ir, 0)).start).span;
    TargetOrigin origin = mender->target.origin;
    const Environment *chosen = origin == TARGET_FROM_OPTION || origin == TARGET_FROM_SCRIPT
                                    ? mender->target.environment
                                    : NULL;
    if (chosen && (!target_is_api(chosen) || mender->diagnostic->version > chosen->version))
        return;
    Str version = str_format(mender->arena, "1.%u", TARGET_MINOR(mender->diagnostic->version));
    if (header.end) {
        replace(mender, header, version);
        offer(mender, str_format(mender->arena, "Change the version header to %s", version.data));
    } else if (mender->diagnostic->code == CHECK_VERSION_HEADER || chosen) {
        uint32_t start = text_line_at(ir->text, ir_span(ir, ir_at_index(ir, 0)).start).start;
        start = !start && text_byte(ir->text, 0) == '\xEF' ? (uint32_t)strlen(TEXT_BYTE_ORDER_MARK)
                                                           : start;
        replace(mender, (Span){start, start},
                str_format(mender->arena, "; Version: %s%s", version.data,
                           text_line_end(ir->text).data));
        offer(mender, str_format(mender->arena, "Add a version header for %s", version.data));
    }
}

static void mend_colours(Mender *mender) {
    const Text *text = mender->ir->text;
    for (Span code = {0};
         (code = source_colour_code(text, (Span){code.end, text_length(text)})).end;)
        replace(mender, code, STR(""));
    offer(mender, STR("Remove the colour codes"));
}

static void mend(Mender *mender, const Diagnostic *diagnostic) {
    mender->diagnostic = diagnostic;
    mender->offered = 0;
    switch (diagnostic->code) {
    case CHECK_UNDEFINED_ID:
        mend_id(mender);
        break;
    case CHECK_SYNTAX:
    case CHECK_UNKNOWN_OPCODE:
        if (ir_inst(mender->ir, diagnostic->inst)->opcode == OPCODE_UNKNOWN)
            mend_word(mender, diagnostic->span, &grammar.opcodes);
        break;
    case CHECK_UNKNOWN_NAME:
        mend_name(mender);
        break;
    case CHECK_MISSING_CAPABILITY:
        mend_capability(mender);
        break;
    case CHECK_MISSING_EXTENSION:
        mend_extension(mender);
        break;
    case CHECK_MISSING_INTERFACE:
        mend_interface(mender);
        break;
    case CHECK_MISSING_NONUNIFORM:
        mend_nonuniform(mender);
        break;
    case CHECK_COLOUR_CODES:
        mend_colours(mender);
        break;
    case CHECK_BYTE_ORDER_MARK:
        replace(mender, diagnostic->span, STR(""));
        offer(mender, STR("Remove the byte-order mark"));
        break;
    default:
        break;
    }
    if (diagnostic->version)
        mend_header(mender);
}

/* It mends nothing, so it is never the preferred fix. */
static void offer_to_ignore(Mender *mender, const Diagnostic *diagnostic) {
    const CheckKind *kind = diagnostic_kind(diagnostic->code);
    if (kind->severity != SEVERITY_WARNING || !diagnostic->inst)
        return;
    TextEdit edit = ignore_edit(mender->arena, mender->ir, diagnostic->inst, diagnostic->code);
    if (!edit.text.length)
        return;
    mender->offered++;
    array_push(&mender->edits, edit);
    offer(mender, str_format(mender->arena, "Ignore %s here", kind->code));
}

static Mender mender_new(Arena *arena, Checker *checker) {
    return (Mender){.arena = arena, .ir = checker_ir(checker), .target = checker_target(checker)};
}

static Fixes mender_finish(Mender *mender) {
    array_free(&mender->edits);
    return (Fixes){ARENA_TAKE(mender->arena, mender->fixes), mender->fixes.count};
}

Fixes fixes_for(Arena *arena, Checker *checker, const Diagnostic *diagnostic) {
    Mender mender = mender_new(arena, checker);
    mend(&mender, diagnostic);
    return mender_finish(&mender);
}

Fixes fixes_in(Arena *arena, Checker *checker, Span span) {
    checker_find_errors(checker);
    if (!pace_tick(checker_ir(checker)->pace))
        return (Fixes){0};
    Mender mender = mender_new(arena, checker);
    const Text *text = mender.ir->text;
    Span lines = {text_line_at(text, span.start).start, text_line_at(text, span.end).end};
    Diagnostics diagnostics = checker_diagnostics(checker);
    uint32_t mended = 0;
    ARRAY_EACH (diagnostic, diagnostics)
        if (diagnostic->span.start <= lines.end && diagnostic->span.end >= lines.start &&
            (diagnostic_kind(diagnostic->code)->severity != SEVERITY_ERROR ||
             mended++ < MAX_ERRORS_MENDED)) {
            mend(&mender, diagnostic);
            offer_to_ignore(&mender, diagnostic);
        }
    return mender_finish(&mender);
}
