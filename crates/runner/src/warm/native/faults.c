/* Linked into C and C++ programs. It names two causes of a segmentation fault.
 *
 * It calls the C library only by reserved names and through `syscall`, because contestants define
 * their own `read`, `write` and `close`. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

extern int __sigaction(int, const struct sigaction *, struct sigaction *);

static char handler_stack[1 << 16];
static unsigned long stack_top, stack_size;

#define SAY(text) syscall(SYS_write, 2, text, sizeof text - 1)

static unsigned long stack_pointer(const ucontext_t *context) {
#if defined(__x86_64__)
    return context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    return context->uc_mcontext.sp;
#else
    return stack_top;
#endif
}

/* Only the main thread has `handler_stack`; another one that overflows never gets here. */
static void explain_fault(int number, siginfo_t *fault, void *context) {
    long pid = syscall(SYS_getpid);
    unsigned long depth = stack_top - stack_pointer((const ucontext_t *)context);
    if (errno == ENOMEM)
        SAY("\nwhorl: allocation failed\n");
    else if (syscall(SYS_gettid) == pid && depth + (1 << 18) > stack_size)
        SAY("\nwhorl: stack overflow\n");
    /* A real fault happens again on return, now without this handler. A sent one does not. */
    if (fault->si_code <= 0) syscall(SYS_kill, pid, number);
}

static void start(int count, char **arguments, char **environment) {
    static struct sigaction action;
    static stack_t stack;
    struct rlimit limit;
    stack_top = (unsigned long)arguments;
    stack_size = syscall(SYS_prlimit64, 0, RLIMIT_STACK, 0, &limit) ? ~0UL : limit.rlim_cur;
    stack.ss_sp = handler_stack;
    stack.ss_size = sizeof handler_stack;
    syscall(SYS_sigaltstack, &stack, 0);
    action.sa_sigaction = explain_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    __sigaction(SIGSEGV, &action, 0);
}

__attribute__((section(".preinit_array"), used)) static void (*const before_constructors)(int, char **, char **) = start;
