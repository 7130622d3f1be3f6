#include "harness/model/fault.h"

#include <string.h>
#include <sys/wait.h>

static const struct {
    const char *name;
    Verdict verdict;
} kinds[FAULT_KINDS] = {
    [FAULT_NONE] = {NULL, VERDICT_IDENTICAL},
    [FAULT_CRASH] = {"crash", VERDICT_CRASHED},
    [FAULT_EXIT] = {"exit", VERDICT_CRASHED},
    [FAULT_HANG] = {"hang", VERDICT_TIMEOUT},
    [FAULT_GAVE_UP] = {"gave-up", VERDICT_CRASHED},
    [FAULT_RUBBISH] = {"rubbish", VERDICT_INVALID},
    [FAULT_WROTE_INPUT] = {"wrote-input", VERDICT_INVALID},
    [FAULT_STRAY_ACCESS] = {"stray-access", VERDICT_CRASHED},
    [FAULT_UNREPEATABLE] = {"unrepeatable", VERDICT_INVALID},
    [FAULT_THREADS] = {"thread-dependent", VERDICT_INVALID},
    [FAULT_SANITIZER] = {"sanitizer", VERDICT_CRASHED},
    [FAULT_REJECTED] = {"rejected", VERDICT_WORSE},
    [FAULT_HARNESS] = {"harness", VERDICT_CRASHED},
};

bool fault_set(Fault *fault, FaultKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fault->kind = kind;
    g_vsnprintf(fault->detail, sizeof fault->detail, format, arguments);
    va_end(arguments);
    return false;
}

const char *fault_name(FaultKind kind) {
    return kinds[kind].name;
}

Verdict fault_verdict(FaultKind kind) {
    return kinds[kind].verdict;
}

void fault_set_from_exit(Fault *fault, int status) {
    if (WIFSIGNALED(status)) {
        const char *name = sigabbrev_np(WTERMSIG(status));
        fault_set(fault, FAULT_CRASH, "crashed with SIG%s (%s)", name != NULL ? name : "NAL",
                  g_strsignal(WTERMSIG(status)));
    } else {
        fault_set(fault, FAULT_EXIT, "exited with status %d", WEXITSTATUS(status));
    }
}

// Bytes that no answer has by chance, and then the kind.
#define MARK "\x9e\x37\x79\xb9\x7f\x4a\x7c\x15\xf3\x9c\xc0\x60\x5c\xed\xc8"

Answer fault_answer(FaultKind kind) {
    static _Thread_local char bytes[] = MARK;
    bytes[sizeof MARK - 1] = (char)kind;
    return (Answer){bytes, sizeof bytes};
}

FaultKind answer_fault(Answer answer) {
    const uint8_t *bytes = answer.bytes;
    const bool marked = answer.size == sizeof MARK && memcmp(bytes, MARK, sizeof MARK - 1) == 0;
    return marked && bytes[sizeof MARK - 1] < FAULT_KINDS ? (FaultKind)bytes[sizeof MARK - 1] : FAULT_NONE;
}

size_t answers_find_fault(const Answers *answers) {
    size_t query = 0;
    while (query < answers_count(answers) && answer_fault(answers_at(answers, query)) == FAULT_NONE) {
        query++;
    }
    return query;
}
