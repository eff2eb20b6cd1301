#include "analysis/ide/spec.h"

#include "analysis/base/array.h"
#include "analysis/ir/capability.h"

#include <ctype.h>

#define UNIFIED "https://registry.khronos.org/SPIR-V/specs/unified1/"
#define EXTENSIONS "https://github.khronos.org/SPIRV-Registry/"

enum { MAX_ONE_LINE = 80 };

/* Links */

typedef struct Alias {
    const char *name, *target;
} Alias;

/* By the start of a set's name. A page that ends in '#' has an anchor for each instruction. */
static const Alias set_pages[] = {
    {"glsl.std.450", UNIFIED "GLSL.std.450.html#_extended_instructions"},
    {"opencl.std", UNIFIED "OpenCL.ExtendedInstructionSet.100.html#"},
    {"opencl.debuginfo", UNIFIED "OpenCL.DebugInfo.100.html#"},
    {"debuginfo", UNIFIED "DebugInfo.html#"},
    {"nonsemantic.shader.debuginfo", EXTENSIONS "nonsemantic/NonSemantic.Shader.DebugInfo.html#"},
    {"nonsemantic.clspvreflection", EXTENSIONS "nonsemantic/NonSemantic.ClspvReflection.html"},
    {"nonsemantic.debugprintf", EXTENSIONS "nonsemantic/NonSemantic.DebugPrintf.html"},
    {"nonsemantic.debugbreak", EXTENSIONS "nonsemantic/NonSemantic.DebugBreak.html"},
    {"tosa.001000.1", EXTENSIONS "extended/TOSA.001000.1.html"},
    {"spv-amd-gcn-shader", EXTENSIONS "extensions/AMD/SPV_AMD_gcn_shader.html"},
    {"spv-amd-shader-ballot", EXTENSIONS "extensions/AMD/SPV_AMD_shader_ballot.html"},
    {"spv-amd-shader-explicit",
     EXTENSIONS "extensions/AMD/SPV_AMD_shader_explicit_vertex_parameter.html"},
    {"spv-amd-shader-trinary", EXTENSIONS "extensions/AMD/SPV_AMD_shader_trinary_minmax.html"},
};

/* The anchors of operand kinds that are not just the words of the kind's name. */
static const Alias kind_anchors[] = {
    {"BuiltIn", "BuiltIn"},
    {"ComponentType", "Cooperative_Vector_Matrix_Component_Type"},
    {"CooperativeMatrixReduce", "Cooperative_Matrix_Reduce_Mode"},
    {"MemoryAccess", "Memory_Operands"},
    {"MemorySemantics", "Memory_Semantics_-id-"},
    {"NamedMaximumNumberOfRegisters", "Named_Maximum_Number_of_Registers"},
    {"OverflowModes", "Overflow_Mode"},
    {"QuantizationModes", "Quantization_Mode"},
    {"RayQueryCandidateIntersectionType", "Ray_Query_Candidate_Type"},
    {"RayQueryCommittedIntersectionType", "Ray_Query_Committed_Type"},
    {"Scope", "Scope_-id-"},
};

static const char *target_of(const Alias *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (str_starts_with(str_of(name), str_of(table[i].name)))
            return table[i].target;
    return NULL;
}

static void write_kind_anchor(Builder *url, const char *name) {
    const char *anchor = target_of(kind_anchors, COUNT_OF(kind_anchors), name);
    if (anchor) {
        builder_text(url, anchor);
        return;
    }
    for (const char *at = name; *at; at++) {
        if (at > name && isupper((unsigned char)at[0]) && islower((unsigned char)at[1]))
            builder_char(url, '_');
        builder_char(url, *at);
    }
}

/* False if it may have no page: many of Intel's have none, or have moved to another vendor. */
static bool write_extension_url(Builder *url, const char *name) {
    const char *start = name + strlen("SPV_");
    Str vendor = {start, strcspn(start, "_")};
    if (str_equal(vendor, STR("INTEL")) || str_equal(vendor, STR("AMDX")))
        return false;
    builder_format(url, EXTENSIONS "extensions/%.*s/%s.html", STR_ARG(vendor), name);
    return true;
}

/* The core specification describes only the opcodes of its versions, and lacks an anchor for many
 * of the others. Those are described by their extension, or by that of their capability. */
static void write_opcode_url(Builder *url, const GrammarEntry *opcode) {
    if (opcode->version != GRAMMAR_NO_VERSION) {
        builder_format(url, UNIFIED "SPIRV.html#%s", opcode->name);
        return;
    }
    const GrammarEntry *owner = opcode;
    if (!opcode->extension_count && opcode->capability_count)
        owner = capability_entry(opcode->capabilities[0]);
    for (unsigned i = 0; owner && i < owner->extension_count; i++)
        if (write_extension_url(url, owner->extensions[i]))
            return;
}

static void write_url(Builder *url, SpecItem item) {
    if (item.set) {
        const char *page = target_of(set_pages, COUNT_OF(set_pages), grammar.sets[item.set].name);
        builder_text(url, page ? page : "");
        /* A vendor's instruction is not on the set's page. */
        if (page && url->data[url->length - 1] == '#' && !item.kind &&
            !strstr(item.entry->name, "INTEL"))
            builder_text(url, item.entry->name);
    } else if (item.kind) {
        builder_text(url, UNIFIED "SPIRV.html#");
        write_kind_anchor(url, grammar.kinds[item.kind].name);
    } else {
        write_opcode_url(url, grammar_opcode(item.entry->value));
    }
}

static void write_extension(Markup *markup, const char *name) {
    Builder url = {0};
    if (markup->markdown && write_extension_url(&url, name))
        markup_link(markup, str_of(name), builder_view(&url));
    else
        markup_code(markup, str_of(name));
    builder_free(&url);
}

/* Operands */

static void write_slot(Builder *out, const GrammarSlot *slot) {
    const GrammarKind *kind = &grammar.kinds[slot->kind];
    const char *name = slot->name[0] ? slot->name : kind->name;
    if (kind->category == KIND_RESULT_TYPE)
        name = "Result Type";
    builder_format(out, slot->quantifier ? "[%s%s]" : "<%s%s>", name,
                   slot->quantifier == '*' && !strstr(name, "...") ? "..." : "");
}

static void write_signature(Markup *markup, SpecItem item) {
    const GrammarEntry *entry = item.entry;
    Builder text = {0};
    if (item.kind)
        builder_format(&text, "%s ", grammar.kinds[item.kind].name);
    else if (!item.set && grammar_has_result(entry))
        builder_text(&text, "%result = ");
    builder_text(&text, entry->name);
    size_t line_start = 0;
    for (unsigned i = 0; i < entry->slot_count; i++) {
        const GrammarSlot *slot = &entry->slots[i];
        if (grammar.kinds[slot->kind].category == KIND_RESULT)
            continue;
        bool wraps = text.length - line_start + strlen(slot->name) > MAX_ONE_LINE;
        line_start = wraps ? text.length : line_start;
        builder_text(&text, wraps ? "\n    " : " ");
        write_slot(&text, slot);
    }
    markup_block(markup, "spvasm", builder_view(&text));
    builder_free(&text);
}

/* Requirements */

static void write_version(Markup *markup, const char *prefix, uint32_t version) {
    if (version != GRAMMAR_NO_VERSION)
        markup_format(markup, "%s SPIR-V %u.%u", prefix, version >> 16 & 0xFF, version >> 8 & 0xFF);
}

static void write_requirements(Markup *markup, SpecItem item) {
    const GrammarEntry *entry = item.entry;
    markup_item(markup);
    const char *noun = item.set ? "Instruction" : "Opcode";
    bool is_bit = grammar.kinds[item.kind].category == KIND_MASK;
    markup_format(markup, is_bit ? "%s 0x%x" : "%s %u", item.kind ? "Value" : noun, entry->value);
    if (item.set == grammar.glsl || item.set == grammar.opencl)
        markup_format(markup, " of %s", item.set == grammar.glsl ? "GLSL.std.450" : "OpenCL.std");
    else if (item.set)
        markup_format(markup, " of %s", grammar.sets[item.set].name);
    else
        write_version(markup, ", since", entry->version);
    write_version(markup, ", until", entry->last_version);
    bool implies = item.kind && !strcmp(grammar.kinds[item.kind].name, "Capability");
    for (unsigned i = 0; i < entry->capability_count; i++) {
        if (!i) {
            markup_item(markup);
            markup_text(markup, implies ? STR("Also declares ") : STR("Needs the capability "));
        } else {
            markup_text(markup, implies ? STR(" and ") : STR(" or "));
        }
        markup_code(markup, str_of(grammar_enumerant_name("Capability", entry->capabilities[i])));
    }
    for (unsigned i = 0; i < entry->extension_count; i++) {
        if (!i)
            markup_item(markup);
        markup_text(markup, i ? STR(" or ") : STR("From the extension "));
        write_extension(markup, entry->extensions[i]);
    }
}

/* The core kinds come before those of the sets. */
static bool is_core_kind(KindRef kind) {
    ARRAY_EACH (opcode, grammar.opcodes)
        for (uint32_t i = 0; i < opcode->slot_count; i++)
            if (opcode->slots[i].kind >= kind)
                return true;
    return false;
}

void spec_write(Markup *markup, SpecItem item) {
    if (item.set && item.kind && is_core_kind(item.kind))
        item.set = 0;
    write_signature(markup, item);
    const char *summary = spec_summary(item);
    if (summary) {
        markup_text(markup, str_of(summary));
        markup_paragraph(markup);
    }
    write_requirements(markup, item);
    Builder url = {0};
    write_url(&url, item);
    if (url.length) {
        markup_item(markup);
        markup_link(markup, STR("Specification"), builder_view(&url));
    }
    builder_free(&url);
}
