#include "analysis/check/checker.h"

#include "analysis/check/hazards/hazards.h"
#include "analysis/check/passes/control.h"
#include "analysis/check/passes/ids.h"
#include "analysis/check/passes/interface.h"
#include "analysis/check/passes/nameless.h"
#include "analysis/check/passes/needs.h"
#include "analysis/check/passes/placement.h"
#include "analysis/check/passes/source.h"
#include "analysis/check/passes/syntax.h"
#include "analysis/check/passes/types.h"
#include "analysis/check/passes/unused.h"
#include "analysis/check/passes/warnings.h"
#include "analysis/check/translation.h"
#include "analysis/check/unset/unset.h"
#include "analysis/check/vulkan.h"
#include "analysis/flow/facts.h"
#include "analysis/ir/filecheck.h"

/* Scanning this many bytes costs about as much as checking an instruction. */
enum { BYTES_PER_UNIT = 256, SMALL_BUDGET = 16, LARGE_BUDGET = 1 << 14 };

static const char empty_file[] = "the file is empty: it has no instructions";

typedef enum {
    PHASE_START,
    PHASE_BYTES,
    PHASE_INSTRUCTIONS,
    PHASE_DEFERRED,
    PHASE_INTERFACES,
    PHASE_MODULE,
    PHASE_WARNINGS, /* every error is known from here on */
    PHASE_UNSET,
    PHASE_HAZARDS,
    PHASE_DONE,
} Phase;

/* All that a restart throws away. */
typedef struct CheckRun {
    Phase phase;
    uint32_t next; /* of the instructions, or of `deferred` */
    Findings findings;
    SourceScan source;
    Placement placement;
    Needs needs;
    Interfaces interfaces;
    /* Phis and calls refer to what comes later, and wait until that has been checked. */
    U32Array deferred;
    InstRef block_with_bad_phi;
    UnsetSearch *unset;
    Hazards *hazards;
    Target target;
    uint32_t found_early; /* of the findings, before the analyses */
    bool has_analysed;
    ARRAY(Diagnostic) sorted;
} CheckRun;

struct Checker {
    Module *module;
    CheckOptions options;
    Warnings *warnings;
    CheckRun run;
};

Checker *checker_new(Module *module, CheckOptions options) {
    Checker *checker = memory_zeroed(1, sizeof *checker);
    checker->module = module;
    checker->warnings = warnings_new();
    checker_restart(checker, options);
    return checker;
}

/* Called as each search ends too, so that it adds neither to peak memory nor to the next edit. */
static void free_searches(CheckRun *run) {
    unset_free(run->unset);
    hazards_free(run->hazards);
    needs_free(&run->needs);
    interface_free(&run->interfaces);
    array_free(&run->deferred);
    run->unset = NULL;
    run->hazards = NULL;
}

static void run_free(CheckRun *run) {
    free_searches(run);
    findings_free(&run->findings);
    array_free(&run->sorted);
}

void checker_free(Checker *checker) {
    run_free(&checker->run);
    warnings_free(checker->warnings);
    free(checker);
}

void checker_restart(Checker *checker, CheckOptions options) {
    run_free(&checker->run);
    checker->options = options;
    checker->run = (CheckRun){
        .findings = {.module = checker->module,
                     .ir = module_ir(checker->module),
                     .ignored = options.ignored},
        .target = {target_universal(TARGET_NEWEST), TARGET_NEWEST, TARGET_INFERRED},
    };
    warnings_restart(checker->warnings);
}

static void check_reach(CheckRun *run, const Operand *use) {
    const Ir *ir = run->findings.ir;
    const Inst *user = ir_inst(ir, use->inst);
    const Inst *definition = ir_inst(ir, ir_definition(ir, use->value));
    if (!definition->block)
        interface_note_use(&run->interfaces, &run->findings, use);
    /* The entry dominates everything, so most unoptimised code needs no CFG here. */
    else if (definition->block != user->block && definition->block != run->placement.entry &&
             definition->opcode != SpvOpLabel && user->opcode != SpvOpPhi)
        control_check_dominance(&run->findings, use);
}

/* True if every id that it uses is trusted, and fits. */
static bool check_uses(CheckRun *run, InstRef inst) {
    const Ir *ir = run->findings.ir;
    const Inst *record = ir_inst(ir, inst);
    bool sound = true;
    for (uint32_t i = record->result != 0; i < record->operand_count; i++) {
        const Operand *use = ir_operands(ir, inst) + i;
        if (use->form != FORM_ID)
            continue;
        if (!ids_check_use(&run->findings, use))
            sound = false;
        else if (record->block && !(record->flags & INST_DEBUG) && i >= record->first_arg)
            check_reach(run, use);
    }
    return sound;
}

/* True if nothing stands in the way of analysing it. */
static bool check_readable(Checker *checker, InstRef inst) {
    CheckRun *run = &checker->run;
    Findings *findings = &run->findings;
    const Inst *record = ir_inst(findings->ir, inst);
    if (!check_uses(run, inst))
        return false;
    if (record->opcode == SpvOpPhi || record->opcode == SpvOpFunctionCall)
        array_push(&run->deferred, inst);
    else if (record->opcode == SpvOpEntryPoint)
        array_push(&run->interfaces.entry_points, inst);
    else
        types_check(findings, inst);
    if (checker->options.fade)
        unused_check(findings, inst);
    return true;
}

/* Replaces every diagnostic by one. */
static void report_only(CheckRun *run, CheckCode code, Anchor place, const char *message) {
    Findings *findings = &run->findings;
    findings->items.count = findings->left_out = findings->problems = 0;
    findings_add(findings, code, place, "%s", message);
    run->phase = PHASE_DONE;
}

static void check_inst(Checker *checker, InstRef inst) {
    CheckRun *run = &checker->run;
    Findings *findings = &run->findings;
    const Inst *record = ir_inst(findings->ir, inst);
    if (run->source.nul_end && record->flags & INST_HAS_ERROR &&
        ir_span(findings->ir, inst).end >= run->source.nul_end) {
        run->placement.lost = true;
        return;
    }
    Diagnostic form = source_other_form(findings, inst);
    if (form.message.length) {
        report_only(run, form.code, (Anchor){.span = form.span}, form.message.data);
        return;
    }
    bool is_whole = syntax_check(findings, inst);
    bool in_place = placement_check(&run->placement, findings, inst, is_whole);
    if (is_whole)
        ids_check_result(findings, inst);
    if (is_whole && !(record->flags & INST_OPAQUE)) {
        needs_note(&run->needs, findings, inst);
        if (in_place && check_readable(checker, inst))
            return;
    }
    if (record->function)
        map_put(&findings->broken_functions, record->function, true);
    /* Other results keep their type, whatever became of their operands. */
    if (!is_whole || !in_place || !record->type || record->opcode == SpvOpFunction)
        findings_doubt(findings, record->result);
}

/* Returns its cost. A function's CFG comes first, so that no check pauses half way to build it. */
static uint32_t check_some(Checker *checker, uint32_t budget) {
    CheckRun *run = &checker->run;
    const Ir *ir = run->findings.ir;
    uint32_t left = budget;
    while (left && run->phase != PHASE_DONE && run->next < ir_count(ir)) {
        InstRef inst = ir_at_index(ir, run->next);
        if (ir_inst(ir, inst)->function == inst && !facts_prepare_cfg(checker->module, inst, &left))
            break;
        check_inst(checker, inst);
        run->next++;
        left--;
    }
    return budget - left;
}

static void check_deferred(CheckRun *run, InstRef inst) {
    const Inst *record = ir_inst(run->findings.ir, inst);
    if (record->opcode == SpvOpPhi) {
        /* One wrong branch upsets every phi of the block. */
        if (record->block == run->block_with_bad_phi)
            return;
        if (!control_check_phi(&run->findings, inst)) {
            run->block_with_bad_phi = record->block;
            return;
        }
    }
    types_check(&run->findings, inst);
}

static VersionHeader header_of(const Ir *ir) {
    return target_header(ir->text, ir_span(ir, ir_at_index(ir, 0)).start);
}

/* By the option, the host file or a "; RUN:" line. Null if the module itself must tell. */
static const Environment *named_environment(const Checker *checker) {
    if (checker->options.environment)
        return checker->options.environment;
    const Ir *ir = checker_ir(checker);
    const char *given = text_origin(ir->text)->target;
    return target_environment(given ? str_of(given)
                                    : filecheck_run_option(ir, STR("--target-env")));
}

static Target choose_target(const Checker *checker, VersionHeader header, uint32_t inferred) {
    const Environment *chosen = named_environment(checker);
    if (chosen) {
        bool header_wins = checker->options.keeps_version ||
                           (target_is_api(chosen) && header.version <= chosen->version);
        return (Target){chosen, header.version && header_wins ? header.version : chosen->version,
                        checker->options.environment ? TARGET_FROM_OPTION : TARGET_FROM_SCRIPT};
    }
    uint32_t version = header.version ? header.version : inferred;
    return (Target){target_universal(version), version,
                    header.version ? TARGET_FROM_HEADER : TARGET_INFERRED};
}

static uint32_t count_of(const Findings *findings, CheckCode code) {
    uint32_t count = 0;
    ARRAY_EACH (diagnostic, findings->items)
        count += diagnostic->code == code;
    return count;
}

/* A binary that is cut between two instructions still disassembles. */
static bool is_cut_short(const CheckRun *run) {
    const Ir *ir = run->findings.ir;
    if (ir_functions(ir).count)
        return run->placement.function || run->findings.lacks_function;
    /* Only a library, or a module of graphs, can do without functions. */
    bool is_library = map_get(&run->needs.capabilities, SpvCapabilityLinkage);
    return !run->placement.given_up && (!is_library || !run->placement.has_memory_model ||
                                        count_of(&run->findings, CHECK_UNDEFINED_ID));
}

static void check_header(Checker *checker, VersionHeader header, uint32_t inferred) {
    Findings *findings = &checker->run.findings;
    Target target = checker->run.target;
    const Environment *chosen = named_environment(checker);
    Anchor place = {.span = header.span};
    if (header.span.end && !header.version && (!chosen || target_is_api(chosen)))
        findings_add(findings, CHECK_VERSION_HEADER, place,
                     "'%s' is no version of SPIR-V, so the target is %s",
                     findings_quote(findings, header.span), findings_target(findings, target))
            ->version = chosen && chosen->version < inferred ? chosen->version : inferred;
    else if (target.version > target.environment->version)
        findings_add(findings, CHECK_VERSION, place,
                     "the module is SPIR-V 1.%u, but %s takes no more than 1.%u",
                     TARGET_MINOR(target.version), target.environment->name,
                     TARGET_MINOR(target.environment->version));
    else if (header.version > target.version && target_is_api(target.environment))
        findings_add(
            findings, CHECK_VERSION_HEADER, place,
            "%s takes no more than SPIR-V 1.%u, so the module is checked and assembled as that",
            target.environment->name, TARGET_MINOR(target.version))
            ->version = target.version;
}

static void check_target(Checker *checker) {
    CheckRun *run = &checker->run;
    Findings *findings = &run->findings;
    const Ir *ir = findings->ir;
    Needs *needs = &run->needs;
    needs_bound_versions(needs);
    uint32_t newest = needs->highest;
    if (run->interfaces.lists_too_few && newest >= INTERFACE_WIDENED)
        newest = TARGET_VERSION(3);
    bool consistent = needs->lowest <= newest;
    uint32_t inferred = consistent ? newest : TARGET_NEWEST;
    VersionHeader header = header_of(ir);
    run->target = choose_target(checker, header, inferred);
    check_header(checker, header, inferred);
    if (!run->placement.declarations_in_doubt)
        needs_report(needs, findings, run->target);
    /* Under a version that is too new, the short interface is the same mistake. */
    Target for_interfaces = run->target;
    if (consistent && needs->highest < run->target.version)
        for_interfaces.version = newest;
    if (!ir_is_fragment(ir))
        interface_report(&run->interfaces, findings, for_interfaces, consistent);
}

static void check_module(Checker *checker) {
    CheckRun *run = &checker->run;
    Findings *findings = &run->findings;
    const Ir *ir = findings->ir;
    run->phase = PHASE_WARNINGS;
    if (checker->options.from_binary && is_cut_short(run)) {
        report_only(run, CHECK_BAD_BINARY,
                    ir_count(ir) ? findings_at_inst(findings, ir_at_index(ir, ir_count(ir) - 1))
                                 : (Anchor){0},
                    "the binary module is truncated: it ends between two instructions");
        return;
    }
    if (!ir_count(ir)) {
        report_only(run, CHECK_EMPTY_FILE, (Anchor){0},
                    run->source.return_reported
                        ? "the file is all one comment, since its lines end in a lone carriage "
                          "return; use LF or CRLF line ends"
                        : empty_file);
        return;
    }
    placement_finish(&run->placement, findings);
    check_target(checker);
    nameless_match(findings);
    warnings_check_pins(findings);
    run->found_early = findings->items.count;
}

/* One step of the search for errors. Returns its cost. */
static uint32_t step(Checker *checker, uint32_t budget) {
    CheckRun *run = &checker->run;
    Findings *findings = &run->findings;
    uint32_t work = 0;
    switch (run->phase) {
    case PHASE_START:
        run->phase = source_begin(findings) ? PHASE_BYTES : PHASE_DONE;
        return 1;
    case PHASE_BYTES:
        work = budget < LARGE_BUDGET ? budget : LARGE_BUDGET;
        if (!source_advance(&run->source, findings, work * BYTES_PER_UNIT))
            return work;
        break;
    case PHASE_INSTRUCTIONS:
        work = check_some(checker, budget);
        break;
    case PHASE_DEFERRED:
        for (; run->next < run->deferred.count && work < budget; work += 2)
            check_deferred(run, run->deferred.items[run->next++]);
        break;
    case PHASE_INTERFACES:
        work = interface_advance(&run->interfaces, findings);
        break;
    default:
        check_module(checker);
        return 1;
    }
    if (work && run->phase != PHASE_BYTES)
        return work;
    run->phase++;
    run->next = 0;
    return 1;
}

bool checker_advance_errors(Checker *checker, uint32_t budget) {
    for (uint64_t work = 0; checker->run.phase < PHASE_WARNINGS && work < budget;)
        work += step(checker, budget - (uint32_t)work);
    return checker->run.phase >= PHASE_WARNINGS;
}

bool checker_advance(Checker *checker, uint32_t budget) {
    CheckRun *run = &checker->run;
    if (!checker_advance_errors(checker, budget))
        return false;
    if (run->phase == PHASE_WARNINGS &&
        warnings_advance(checker->warnings, &run->findings, checker->options.fade, budget))
        run->phase = PHASE_UNSET;
    if (run->phase == PHASE_UNSET && unset_advance(&run->unset, &run->findings, budget)) {
        free_searches(run);
        run->phase = PHASE_HAZARDS;
    }
    if (run->phase == PHASE_HAZARDS && hazards_advance(&run->hazards, &run->findings, budget)) {
        free_searches(run);
        run->has_analysed = run->findings.items.count > run->found_early;
        run->phase = PHASE_DONE;
    }
    return run->phase == PHASE_DONE;
}

void checker_find_errors(Checker *checker) {
    /* The pause comes before the look at the phase, since another request may find the rest. */
    while (checker->run.phase < PHASE_WARNINGS) {
        step(checker, SMALL_BUDGET);
        if (!pace_advance(checker_ir(checker)->pace, SMALL_BUDGET))
            break;
    }
}

bool checker_has_errors(Checker *checker) {
    checker_find_errors(checker);
    return checker->run.findings.errors;
}

bool checker_has_analysed(const Checker *checker) {
    return checker->run.has_analysed;
}

bool checker_needs_validator(Checker *checker) {
    return !checker_has_errors(checker) && !ir_is_fragment(checker_ir(checker));
}

Target checker_target(Checker *checker) {
    Target stated = choose_target(checker, header_of(checker_ir(checker)), TARGET_NEWEST);
    if (stated.origin != TARGET_INFERRED)
        return stated;
    checker_find_errors(checker);
    return checker->run.target;
}

Findings *checker_findings(Checker *checker) {
    return &checker->run.findings;
}

const Ir *checker_ir(const Checker *checker) {
    return checker->run.findings.ir;
}

bool checker_suspects_vulkan(const Checker *checker) {
    return !named_environment(checker) && vulkan_is_evident(checker_ir(checker));
}

void checker_add_verdict(Checker *checker, const Verdict *verdict) {
    CheckRun *run = &checker->run;
    checker_find_errors(checker);
    Target target = checker_target(checker);
    /* Only the validator saw this, and no assembler asks it. */
    if (target_universal(verdict->version) && verdict->version < target.version) {
        findings_add(&run->findings, CHECK_VERSION_HEADER,
                     findings_at_inst(&run->findings, ir_at_index(run->findings.ir, 0)),
                     "the module is valid as SPIR-V 1.%u, but not as the 1.%u that it assembles to "
                     "without a version header",
                     TARGET_MINOR(verdict->version), TARGET_MINOR(target.version))
            ->version = verdict->version;
        run->target =
            (Target){target_universal(verdict->version), verdict->version, TARGET_INFERRED};
    }
    translation_report(&run->findings, verdict, run->target, checker->options.from_binary);
}

static void check_syntax(Findings *findings, InstRef inst) {
    Diagnostic form = source_other_form(findings, inst);
    if (form.message.length)
        findings_add(findings, form.code, (Anchor){.span = form.span}, "%s", form.message.data);
    else if (ir_inst(findings->ir, inst)->flags & INST_HAS_ERROR)
        syntax_check(findings, inst);
}

Diagnostic checker_unread_text(Arena *arena, Module *module) {
    const Ir *ir = module_ir(module);
    Findings findings = {.module = module, .ir = ir};
    SourceScan scan = {0};
    while (!source_advance(&scan, &findings, LARGE_BUDGET)) {
    }
    if (!findings.items.count && !ir_count(ir))
        findings_add(&findings, CHECK_EMPTY_FILE, (Anchor){0}, "%s", empty_file);
    for (uint32_t i = 0; !scan.nul_end && !findings.items.count && i < ir_count(ir); i++)
        check_syntax(&findings, ir_at_index(ir, i));
    Diagnostic first = {0};
    if (findings.items.count)
        first = (Diagnostic){.code = findings.items.items->code,
                             .span = findings.items.items->span,
                             .message = str_copy(arena, findings.items.items->message)};
    findings_free(&findings);
    return first;
}

static int compare_places(const void *left, const void *right) {
    const Diagnostic *a = left, *b = right;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    return a->code != b->code ? (int)a->code - (int)b->code
                              : strcmp(a->message.data, b->message.data);
}

Diagnostics checker_diagnostics(Checker *checker) {
    CheckRun *run = &checker->run;
    run->sorted.count = 0;
    ARRAY_EACH (diagnostic, run->findings.items)
        array_push(&run->sorted, *diagnostic);
    if (!run->sorted.count)
        return (Diagnostics){0};
    qsort(run->sorted.items, run->sorted.count, sizeof(Diagnostic), compare_places);
    if (run->findings.left_out) {
        Str message =
            str_format(&run->findings.arena, "only %u problems are listed; %u more are not",
                       FINDINGS_LIMIT, run->findings.left_out);
        Span last = run->sorted.items[run->sorted.count - 1].span;
        array_push(&run->sorted,
                   (Diagnostic){.code = CHECK_TOO_MANY, .span = last, .message = message});
    }
    return (Diagnostics){run->sorted.items, run->sorted.count};
}
