/* The grammar says what each opcode and enumerant needs. Where SPIRV-Tools lets more through than
 * the grammar does, so do we. */
#include "analysis/check/passes/needs.h"

#include "analysis/check/passes/interface.h"
#include "analysis/ir/capability.h"

#define NEEDS_ONE_OF(text, ...)                                                                    \
    {                                                                                              \
        .name = (text), .capabilities = (const uint32_t[]){__VA_ARGS__},                           \
        .capability_count = COUNT_OF(((const uint32_t[]){__VA_ARGS__})),                           \
        .version = TARGET_VERSION(0), .last_version = GRAMMAR_NO_VERSION,                          \
    }
#define STORAGE_16                                                                                 \
    SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityUniformAndStorageBuffer16BitAccess,        \
        SpvCapabilityStoragePushConstant16, SpvCapabilityStorageInputOutput16,                     \
        SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR

/* What the specification asks in prose. */
static const struct {
    uint32_t opcode, width;
    GrammarEntry feature;
} widths[] = {
    {SpvOpTypeInt, 8,
     NEEDS_ONE_OF("an 8-bit integer type", SpvCapabilityInt8, SpvCapabilityStorageBuffer8BitAccess,
                  SpvCapabilityStoragePushConstant8,
                  SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR)},
    {SpvOpTypeInt, 16, NEEDS_ONE_OF("a 16-bit integer type", SpvCapabilityInt16, STORAGE_16)},
    {SpvOpTypeInt, 64, NEEDS_ONE_OF("a 64-bit integer type", SpvCapabilityInt64)},
    {SpvOpTypeFloat, 16,
     NEEDS_ONE_OF("a 16-bit float type", SpvCapabilityFloat16, SpvCapabilityFloat16Buffer,
                  STORAGE_16)},
    {SpvOpTypeFloat, 64, NEEDS_ONE_OF("a 64-bit float type", SpvCapabilityFloat64)},
};

static const GrammarEntry wide_interface = {
    .name = "listing a variable that is neither Input nor Output",
    .version = INTERFACE_WIDENED,
    .last_version = GRAMMAR_NO_VERSION,
};

#define NEEDS_AT_MOST(text, minor)                                                                 \
    { .name = (text), .version = TARGET_VERSION(0), .last_version = TARGET_VERSION(minor) }

/* What the prose of later versions forbids. */
static const GrammarEntry repeated_interface = NEEDS_AT_MOST("listing a variable twice", 3);
static const GrammarEntry equal_targets = NEEDS_AT_MOST("a branch with two equal targets", 5);
static const GrammarEntry sampled_buffer = NEEDS_AT_MOST("a sampled image of Dim Buffer", 5);

void needs_free(Needs *needs) {
    array_free(&needs->items);
    map_free(&needs->extensions);
    map_free(&needs->noted);
    map_free(&needs->capabilities);
}

static void enable_implied(Map *enabled, const GrammarEntry *capability) {
    for (uint32_t i = 0; capability && i < capability->capability_count; i++)
        capability_enable(enabled, capability->capabilities[i]);
}

static uint64_t extension_key(Str name) {
    return map_pair((uint32_t)name.length, str_hash(name));
}

static bool has_extension(const Needs *needs, const char *name) {
    return map_get(&needs->extensions, extension_key(str_of(name)));
}

static void note_extension(Needs *needs, Arena *arena, const Ir *ir, InstRef inst) {
    map_put(&needs->extensions, extension_key(ir_string(arena, ir, ir_arg(ir, inst, 0))), true);
}

/* Once it is reported, what else needs them follows from the same mistake. */
static void assume_extensions(Needs *needs, const GrammarEntry *feature) {
    for (uint32_t i = 0; i < feature->extension_count; i++)
        map_put(&needs->extensions, extension_key(str_of(feature->extensions[i])), true);
}

static void note(Needs *needs, Need need) {
    const GrammarEntry *feature = need.feature;
    if (!feature || (!feature->capability_count && feature->version == TARGET_VERSION(0) &&
                     feature->last_version == GRAMMAR_NO_VERSION))
        return;
    if (map_get(&needs->noted, (uintptr_t)feature))
        return;
    map_put(&needs->noted, (uintptr_t)feature, true);
    array_push(&needs->items, need);
}

static void note_enumerants(Needs *needs, const Operand *operand) {
    const GrammarKind *kind = &grammar.kinds[operand->kind];
    Need need = {.table = &kind->enumerants, .inst = operand->inst, .operand = operand};
    if (kind->category == KIND_ENUM) {
        need.feature = grammar_by_value(need.table, operand->value);
        note(needs, need);
    }
    for (uint32_t bits = operand->value; kind->category == KIND_MASK && bits; bits &= bits - 1) {
        need.feature = grammar_by_value(need.table, bits & -bits);
        note(needs, need);
    }
}

static void note_width(Needs *needs, const Ir *ir, InstRef inst) {
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    bool half_is_free = has_extension(needs, "SPV_AMD_gpu_shader_half_float") ||
                        has_extension(needs, "SPV_AMD_gpu_shader_half_float_fetch");
    if (opcode == SpvOpTypeFloat &&
        (ir_arg_count(ir, inst) > 1 || (half_is_free && ir_arg_literal(ir, inst, 0) == 16)))
        return;
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (widths[i].opcode == opcode && widths[i].width == ir_arg_literal(ir, inst, 0))
            note(needs, (Need){&widths[i].feature, NULL, inst, ir_arg(ir, inst, 0)});
}

static void note_interface(Needs *needs, const Findings *findings, InstRef entry_point) {
    Map listed = {0};
    for (uint32_t i = 0; i < ir_arg_count(findings->ir, entry_point); i++) {
        const Operand *operand = ir_arg(findings->ir, entry_point, i);
        uint32_t since = operand->form == FORM_ID ? interface_since(findings, operand->value) : 0;
        if (!since)
            continue;
        if (since == INTERFACE_WIDENED)
            note(needs, (Need){&wide_interface, NULL, entry_point, operand});
        if (map_get(&listed, operand->value))
            note(needs, (Need){&repeated_interface, NULL, entry_point, operand});
        map_put(&listed, operand->value, true);
    }
    map_free(&listed);
}

static bool is_buffer_image(const Findings *findings, IdRef id) {
    InstRef image = findings_trusted(findings, id);
    return ir_inst(findings->ir, image)->opcode == SpvOpTypeImage &&
           ir_arg_literal(findings->ir, image, 1) == SpvDimBuffer;
}

void needs_note(Needs *needs, Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (opcode == SpvOpCapability)
        capability_enable(&needs->capabilities, ir_arg(ir, inst, 0)->value);
    else if (opcode == SpvOpExtension)
        note_extension(needs, &findings->arena, ir, inst);
    else if (opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat)
        note_width(needs, ir, inst);
    else if (opcode == SpvOpEntryPoint)
        note_interface(needs, findings, inst);
    else if (opcode == SpvOpBranchConditional && ir_arg_id(ir, inst, 1) == ir_arg_id(ir, inst, 2) &&
             findings_trusted(findings, ir_arg_id(ir, inst, 1)))
        note(needs, (Need){&equal_targets, NULL, inst, ir_arg(ir, inst, 2)});
    else if (opcode == SpvOpTypeSampledImage && is_buffer_image(findings, ir_arg_id(ir, inst, 0)))
        note(needs, (Need){&sampled_buffer, NULL, inst, ir_arg(ir, inst, 0)});
    note(needs, (Need){grammar_opcode(opcode), &grammar.opcodes, inst, NULL});
    if (grammar_is_extended(opcode))
        return;
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        const Operand *operand = ir_arg(ir, inst, i);
        if (operand->form == FORM_NAME)
            note_enumerants(needs, operand);
    }
}

static bool is_enumerant_of(const Need *need, const char *kind) {
    return need->table && need->operand && !strcmp(grammar.kinds[need->operand->kind].name, kind);
}

static bool is_waived(const Need *need) {
    uint32_t value = need->feature->value;
    if (!need->operand)
        return value >= SpvOpGroupIAddNonUniformAMD && value <= SpvOpGroupSMaxNonUniformAMD;
    if (is_enumerant_of(need, "BuiltIn"))
        return value == SpvBuiltInPointSize || value == SpvBuiltInClipDistance ||
               value == SpvBuiltInCullDistance;
    return is_enumerant_of(need, "FPRoundingMode") || is_enumerant_of(need, "GroupOperation") ||
           (is_enumerant_of(need, "Decoration") && value == SpvDecorationFPRoundingMode);
}

/* Older grammars give each alias its own needs, and any one of them will do. Null after the last.
 */
static const GrammarEntry *next_alias(const Need *need, const GrammarEntry *entry) {
    bool more = need->table && entry + 1 < need->table->items + need->table->count;
    return more && entry[1].is_alias ? entry + 1 : NULL;
}

static bool lacks_capability(const Needs *needs, const Need *need, uint32_t version) {
    if (is_waived(need) || is_enumerant_of(need, "Capability"))
        return false;
    bool could_declare = false;
    for (const GrammarEntry *entry = need->feature; entry; entry = next_alias(need, entry)) {
        for (uint32_t i = 0; i < entry->capability_count; i++) {
            if (map_get(&needs->capabilities, entry->capabilities[i]))
                return false;
            const GrammarEntry *capability = capability_entry(entry->capabilities[i]);
            could_declare |=
                capability && (capability->version <= version || capability->extension_count ||
                               capability->capability_count);
        }
    }
    return could_declare;
}

/* The oldest version that allows it, given the extensions; GRAMMAR_NO_VERSION if none does. */
static uint32_t oldest_version(const Needs *needs, const Need *need) {
    const GrammarEntry *feature = need->feature;
    /* An opcode leaves it to its capability, and a reserved name to the validator. */
    if (is_waived(need) ||
        (!need->operand && feature->capability_count &&
         feature->value != SpvOpTerminateInvocation) ||
        (feature->version == GRAMMAR_NO_VERSION && !feature->extension_count))
        return TARGET_VERSION(0);
    uint32_t oldest = GRAMMAR_NO_VERSION;
    for (const GrammarEntry *entry = feature; entry; entry = next_alias(need, entry)) {
        for (uint32_t i = 0; i < entry->extension_count; i++)
            if (has_extension(needs, entry->extensions[i]))
                return TARGET_VERSION(0);
        oldest = entry->version < oldest ? entry->version : oldest;
    }
    return oldest;
}

void needs_bound_versions(Needs *needs) {
    needs->lowest = TARGET_VERSION(0);
    needs->highest = TARGET_NEWEST;
    ARRAY_EACH (need, needs->items) {
        uint32_t oldest = oldest_version(needs, need);
        if (oldest <= TARGET_NEWEST && oldest > needs->lowest)
            needs->lowest = oldest;
        if (need->feature->last_version < needs->highest)
            needs->highest = need->feature->last_version;
    }
}

static Anchor place_of(const Findings *findings, const Need *need) {
    return need->operand ? findings_at(findings, need->operand)
                         : findings_at_opcode(findings, need->inst);
}

/* Of several aliases, the one that the author wrote. */
static const char *name_of(Findings *findings, const Need *need) {
    if (!need->table || (need->operand && grammar.kinds[need->operand->kind].category == KIND_MASK))
        return need->feature->name;
    return findings_quote(findings, place_of(findings, need).span);
}

/* "the capability A", or "one of the capabilities A, B or C". */
static const char *list_choices(Findings *findings, const GrammarEntry *feature, bool extensions) {
    static const char *const openings[2][2] = {
        {"the capability ", "one of the capabilities "},
        {"the extension ", "one of the extensions "},
    };
    uint32_t count = extensions ? feature->extension_count : feature->capability_count;
    Builder out = {0};
    builder_text(&out, openings[extensions][count > 1]);
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            builder_text(&out, i + 1 < count ? ", " : " or ");
        builder_text(&out, extensions
                               ? feature->extensions[i]
                               : grammar_enumerant_name("Capability", feature->capabilities[i]));
    }
    return builder_finish(&out, &findings->arena).data;
}

static void report_capabilities(Needs *needs, Findings *findings, uint32_t version) {
    /* Without Geometry a module also lacks the Shader that it implies: one mistake. */
    ARRAY_EACH (need, needs->items)
        if (need->feature->capability_count == 1 && lacks_capability(needs, need, version))
            enable_implied(&needs->capabilities, capability_entry(need->feature->capabilities[0]));
    /* What leaves no choice goes first, and may settle what does. */
    for (int with_choice = 0; with_choice < 2; with_choice++) {
        ARRAY_EACH (need, needs->items) {
            const GrammarEntry *feature = need->feature;
            if (!feature->capability_count || (feature->capability_count > 1) != with_choice ||
                !lacks_capability(needs, need, version))
                continue;
            findings_add(findings, CHECK_MISSING_CAPABILITY, place_of(findings, need),
                         "%s needs %s", name_of(findings, need),
                         list_choices(findings, feature, false))
                ->feature = feature;
            for (uint32_t i = 0; i < feature->capability_count; i++)
                capability_enable(&needs->capabilities, feature->capabilities[i]);
            assume_extensions(needs, feature);
        }
    }
}

/* Leaves out what a change to `version` would mend anyway. */
static void report_extensions(Needs *needs, Findings *findings, Target target, uint32_t version) {
    ARRAY_EACH (need, needs->items) {
        const GrammarEntry *feature = need->feature;
        uint32_t oldest = oldest_version(needs, need);
        if (!feature->extension_count || oldest <= version)
            continue;
        const char *or_version = "";
        if (oldest <= TARGET_NEWEST)
            or_version = findings_format(findings, ", or SPIR-V 1.%u; the target is %s",
                                         TARGET_MINOR(oldest), findings_target(findings, target));
        Diagnostic *diagnostic = findings_add(
            findings, CHECK_MISSING_EXTENSION, place_of(findings, need), "%s needs %s%s",
            name_of(findings, need), list_choices(findings, feature, true), or_version);
        diagnostic->feature = feature;
        diagnostic->version = oldest <= needs->highest ? oldest : 0;
        assume_extensions(needs, feature);
    }
}

/* How far past the target's version, in one direction, the need would have to go; 0 if it is met.
 */
static uint32_t distance(const Needs *needs, const Need *need, uint32_t version, bool newer) {
    const GrammarEntry *feature = need->feature;
    if (!newer)
        return feature->last_version < version ? version - feature->last_version : 0;
    uint32_t oldest = oldest_version(needs, need);
    bool takes_newer = oldest > version && oldest <= TARGET_NEWEST && !feature->extension_count;
    return takes_newer ? oldest - version : 0;
}

/* A wrong version is one mistake: the error is on what is furthest from it. Returns the version
 * that this needs, or else the target's. */
static uint32_t report_version(const Needs *needs, Findings *findings, Target target, bool newer) {
    const Need *worst = NULL;
    uint32_t furthest = 0;
    ARRAY_EACH (need, needs->items) {
        if (distance(needs, need, target.version, newer) > furthest) {
            furthest = distance(needs, need, target.version, newer);
            worst = need;
        }
    }
    if (!worst)
        return target.version;
    uint32_t version = newer ? target.version + furthest : target.version - furthest;
    Diagnostic *diagnostic = findings_add(
        findings, CHECK_VERSION, place_of(findings, worst),
        "%s needs SPIR-V 1.%u or %s; the target is %s", name_of(findings, worst),
        TARGET_MINOR(version), newer ? "later" : "earlier", findings_target(findings, target));
    diagnostic->version = needs->lowest <= needs->highest ? version : 0;
    ARRAY_EACH (need, needs->items)
        if (need != worst && distance(needs, need, target.version, newer))
            findings_relate(findings, diagnostic, place_of(findings, need).span,
                            "the target does not allow this either");
    return version;
}

void needs_report(Needs *needs, Findings *findings, Target target) {
    report_capabilities(needs, findings, target.version);
    report_extensions(needs, findings, target, report_version(needs, findings, target, true));
    report_version(needs, findings, target, false);
}

const char *needs_extension_for(const Ir *ir, const GrammarEntry *capability, uint32_t version) {
    if (capability->version <= version || !capability->extension_count)
        return NULL;
    Arena arena = {0};
    Needs needs = {0};
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble)
        if (ir_inst(ir, *inst)->opcode == SpvOpExtension)
            note_extension(&needs, &arena, ir, *inst);
    bool missing = oldest_version(&needs, &(Need){capability, NULL, 0, ir_arg(ir, 0, 0)}) > version;
    needs_free(&needs);
    arena_free(&arena);
    return missing ? capability->extensions[0] : NULL;
}
