#include "server/core/validator.h"

/* The text follows. Both ends are the same program, so structs go as they are. */
typedef struct Question {
    char environment[24];
    uint32_t version, origin, flags;
} Question;

static void reply(Str bytes, Builder *answer) {
    const Question *question = (const void *)bytes.data;
    Target target = {tools_environment(str_of(question->environment)), question->version,
                     (TargetOrigin)question->origin};
    Arena arena = {0};
    Verdict verdict = tools_validate(&arena, str_slice(bytes, sizeof *question, bytes.length),
                                     target, question->flags);
    builder_add(answer, (Str){(const char *)&verdict, sizeof verdict});
    builder_add(answer, verdict.message);
    arena_free(&arena);
}

void validator_main(void) {
    child_serve(reply);
}

void validator_ask(Validator *validator, Checker *checker, ValidatorOptions options) {
    Target target = checker_target(checker);
    Question question = {
        .version = target.version, .origin = target.origin, .flags = options.flags};
    strncpy(question.environment, target.environment->name, sizeof question.environment - 1);
    Builder bytes = {0};
    builder_add(&bytes, (Str){(const char *)&question, sizeof question});
    text_append_edited(checker_ir(checker)->text, (TextEdits){0}, &bytes);
    if (validator->child && child_failure(validator->child))
        validator_stop(validator);
    if (!validator->child)
        validator->child = child_start(validator->loop, VALIDATOR_ARGUMENT, validator->waker);
    child_ask(validator->child, bytes,
              (ChildLimits){options.seconds ? options.seconds : VALIDATOR_DEFAULT_SECONDS,
                            options.megabytes ? options.megabytes : VALIDATOR_DEFAULT_MEGABYTES});
}

bool validator_take(Validator *validator, Checker *checker) {
    Str answer;
    Verdict verdict;
    if (child_answer(validator->child, &answer)) {
        memcpy(&verdict, answer.data, sizeof verdict);
        verdict.message.data = answer.data + sizeof verdict;
    } else if (child_failure(validator->child)) {
        verdict = (Verdict){VERDICT_UNFINISHED, .message = str_of(child_failure(validator->child))};
    } else {
        return false;
    }
    checker_add_verdict(checker, &verdict);
    return true;
}

void validator_stop(Validator *validator) {
    if (validator->child)
        child_stop(validator->child);
    validator->child = NULL;
}
