#include "analysis/check/diagnostic.h"

#define ERROR(name, text)                                                                          \
    { .code = (name), .summary = (text), .severity = SEVERITY_ERROR }
#define WARNING(name, text)                                                                        \
    { .code = (name), .summary = (text), .severity = SEVERITY_WARNING }
#define FADED(name, text)                                                                          \
    { .code = (name), .summary = (text), .severity = SEVERITY_FADED }
#define TOOLS(name, text, level)                                                                   \
    { .code = (name), .summary = (text), .severity = (level), .from_validator = true }

static const CheckKind kinds[CHECK_CODE_COUNT] = {
    [CHECK_EMPTY_FILE] = ERROR("empty-file", "The file has no instructions"),
    [CHECK_ENCODING] = ERROR("encoding", "The file is UTF-16 or UTF-32"),
    [CHECK_BAD_BINARY] = ERROR("bad-binary", "A binary module is truncated or damaged"),
    [CHECK_NOT_ASSEMBLY] = ERROR("not-assembly", "The text is a module in another notation"),
    [CHECK_COLOUR_CODES] = ERROR("colour-codes", "The text holds a terminal's colour codes"),
    [CHECK_NUL_BYTE] = ERROR("nul-byte", "A NUL byte hides the rest of the file"),
    [CHECK_BYTE_ORDER_MARK] = WARNING("byte-order-mark", "The file starts with a byte-order mark"),
    [CHECK_LONE_CARRIAGE_RETURN] =
        WARNING("lone-carriage-return", "A comment runs on past a carriage return"),
    [CHECK_VERSION_HEADER] =
        WARNING("version-header", "The version header is unknown, too new, or needed"),
    [CHECK_SYNTAX] = ERROR("syntax", "A word does not fit its place"),
    [CHECK_UNKNOWN_OPCODE] = ERROR("unknown-opcode", "The grammar has no such opcode"),
    [CHECK_UNKNOWN_NAME] =
        ERROR("unknown-name", "No such enumerant, extended instruction or instruction set"),
    [CHECK_MISSING_RESULT] = ERROR("missing-result", "An instruction lacks its result id"),
    [CHECK_UNEXPECTED_RESULT] =
        ERROR("unexpected-result", "An instruction without a result is given one"),
    [CHECK_MISSING_OPERAND] = ERROR("missing-operand", "An instruction has too few operands"),
    [CHECK_SURPLUS_OPERAND] = ERROR("surplus-operand", "An instruction has too many operands"),
    [CHECK_BAD_LITERAL] = ERROR("bad-literal", "A number is malformed"),
    [CHECK_LITERAL_RANGE] = ERROR("literal-range", "A number does not fit its type"),
    [CHECK_UNDEFINED_ID] = ERROR("undefined-id", "An id has no definition"),
    [CHECK_DUPLICATE_ID] = ERROR("duplicate-id", "An id has more than one definition"),
    [CHECK_WRONG_KIND] = ERROR("wrong-kind", "An id is not the kind of thing its place needs"),
    [CHECK_USE_BEFORE_DEFINITION] =
        ERROR("use-before-definition", "An id is used above its definition"),
    [CHECK_TYPE_MISMATCH] = ERROR("type-mismatch", "An operand or result has the wrong type"),
    [CHECK_BAD_INDEX] = ERROR("bad-index", "An index selects no part of a composite"),
    [CHECK_DOMINANCE] = ERROR("dominance", "A definition does not dominate its use"),
    [CHECK_PHI_PREDECESSORS] =
        ERROR("phi-predecessors", "A phi does not match the predecessors of its block"),
    [CHECK_MISSING_TERMINATOR] = ERROR("missing-terminator", "A block has no terminator"),
    [CHECK_LAYOUT] = ERROR("layout", "An instruction is out of place, or missing"),
    [CHECK_MISSING_CAPABILITY] = ERROR("missing-capability", "A capability is not declared"),
    [CHECK_MISSING_EXTENSION] = ERROR("missing-extension", "An extension is not declared"),
    [CHECK_VERSION] = ERROR("version", "The target's version of SPIR-V does not allow this"),
    [CHECK_MISSING_INTERFACE] =
        ERROR("missing-interface", "An entry point does not list a variable that it uses"),
    [CHECK_UNDEFINED_RESULT] = WARNING("undefined-result", "The result is undefined"),
    [CHECK_OUT_OF_BOUNDS] = WARNING("out-of-bounds", "An index is out of bounds"),
    [CHECK_UNSET_LOCAL] = WARNING("unset-local", "A local is read before any store"),
    [CHECK_UNSET_OUTPUT] = WARNING("unset-output", "An output is not written"),
    [CHECK_ENDLESS_LOOP] = WARNING("endless-loop", "A loop cannot end"),
    [CHECK_BAD_ASSUMPTION] = WARNING("bad-assumption", "An assumed value does not fit its type"),
    [CHECK_UNUSED_RESULT] = FADED("unused-result", "Nothing uses the result"),
    [CHECK_DEAD_BLOCK] = FADED("dead-block", "The block never runs"),
    [CHECK_DIVERGENT_BARRIER] =
        WARNING("divergent-barrier", "Only some invocations reach a barrier"),
    [CHECK_DIVERGENT_DERIVATIVE] =
        WARNING("divergent-derivative", "Only part of a quad takes a derivative"),
    [CHECK_MISSING_NONUNIFORM] = WARNING(
        "missing-nonuniform", "A resource that differs between invocations lacks NonUniform"),
    [CHECK_SHARED_RACE] =
        WARNING("shared-race", "Two invocations race for a place in workgroup memory"),
    [CHECK_INTERFACE_MISMATCH] =
        WARNING("interface-mismatch", "Two stages of a pipeline do not fit"),
    [CHECK_ASSEMBLER] = TOOLS("assembler", "The assembler rejects the text", SEVERITY_ERROR),
    [CHECK_VALIDATOR] = TOOLS("validator", "The validator rejects the module", SEVERITY_ERROR),
    [CHECK_VALIDATOR_WARNING] = TOOLS("validator-warning", "The validator warns", SEVERITY_WARNING),
    [CHECK_VULKAN_RULE] =
        TOOLS("vulkan-rule", "No Vulkan device would take the shader", SEVERITY_WARNING),
    [CHECK_VALIDATOR_UNFINISHED] =
        TOOLS("validator-unfinished", "Validation did not finish", SEVERITY_NOTE),
    [CHECK_TOO_MANY] = {"too-many", "Further diagnostics are left out", SEVERITY_NOTE, false},
};

const CheckKind *diagnostic_kind(CheckCode code) {
    return &kinds[code];
}
