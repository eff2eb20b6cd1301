#include "server/core/tools/validator.h"

/* Both ends are the same program, so structs go as they are, and their pointers are made anew. A
 * question is followed by its module. An answer is verdicts, each followed by its message. */
typedef struct Question {
    Validation validation;
    char environment[24];
} Question;

static void reply(Str bytes, Builder *answer) {
    Question question = *(const Question *)(const void *)bytes.data;
    question.validation.target.environment = target_environment(str_of(question.environment));
    question.validation.module = str_slice(bytes, sizeof question, bytes.length);
    Arena arena = {0};
    Verdicts verdicts = {0};
    validation_run(&arena, &question.validation, &verdicts);
    ARRAY_EACH (verdict, verdicts) {
        builder_add(answer, (Str){(const char *)verdict, sizeof *verdict});
        builder_add(answer, verdict->message);
    }
    array_free(&verdicts);
    arena_free(&arena);
}

void validator_main(void) {
    child_serve(reply);
}

static void append_text(const void *text, uint32_t start, uint32_t end, Builder *out) {
    text_append(text, (Span){start, end}, out);
}

void validator_ask(Validator *validator, Checker *checker, Str binary, ValidatorOptions options) {
    Target target = checker_target(checker);
    Question question = {.validation = {.is_binary = binary.length,
                                        .tries_vulkan = checker_suspects_vulkan(checker),
                                        .target = target,
                                        .rules = options.rules}};
    strncpy(question.environment, target.environment->name, sizeof question.environment - 1);
    Builder bytes = {0};
    builder_add(&bytes, (Str){(const char *)&question, sizeof question});
    builder_add(&bytes, binary);
    if (validator->child && child_failure(validator->child))
        validator_stop(validator);
    if (!validator->child)
        validator->child = child_start(validator->loop, VALIDATOR_ARGUMENT, validator->waker);
    const Text *text = checker_ir(checker)->text;
    child_ask(validator->child, builder_view(&bytes),
              (ChildFeed){append_text, text, binary.length ? 0 : text_length(text)},
              (ChildLimits){options.seconds ? options.seconds : VALIDATOR_DEFAULT_SECONDS,
                            options.megabytes ? options.megabytes : VALIDATOR_DEFAULT_MEGABYTES});
    builder_free(&bytes);
}

bool validator_take(Validator *validator, Checker *checker) {
    Str answer;
    if (!child_answer(validator->child, &answer)) {
        const char *failure = child_failure(validator->child);
        if (failure)
            checker_add_verdict(checker,
                                &(Verdict){VERDICT_UNFINISHED, .message = str_of(failure)});
        return failure;
    }
    Verdict verdict;
    for (size_t at = 0; at < answer.length; at += sizeof verdict + verdict.message.length) {
        memcpy(&verdict, answer.data + at, sizeof verdict);
        verdict.message.data = answer.data + at + sizeof verdict;
        checker_add_verdict(checker, &verdict);
    }
    return true;
}

void validator_stop(Validator *validator) {
    if (validator->child)
        child_stop(validator->child);
    validator->child = NULL;
}
