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
