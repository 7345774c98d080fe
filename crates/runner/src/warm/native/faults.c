/* Linked into C and C++ programs. It names two causes of a segmentation fault, and on request
 * turns the process into a fork server; mod.rs has the protocol.
 *
 * It calls the C library only by reserved names and through `syscall`, because contestants define
 * their own `read`, `write` and `close`. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Before 2.34, threads break in a static program. Other libraries pass no arguments to `start`. */
#if !defined(__GLIBC__) || (__GLIBC__ == 2 && __GLIBC_MINOR__ < 34)
#error "needs glibc 2.34"
#endif

#ifdef __cplusplus
extern "C" {
#endif
extern int __sigaction(int, const struct sigaction *, struct sigaction *);
extern pid_t __fork(void);
#ifdef __cplusplus
}
#endif

enum { SOCKET = 3, ARGUMENT_BYTES = 16 };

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

static int starts_with(const char *text, const char *start) {
    while (*start && *text == *start) text++, start++;
    return !*start;
}

/* Returns only in a child, which goes on to run the program. */
static void serve(char *argument) {
    long long reply[3] = {0, 0, 0};
    for (;;) {
        char request[ARGUMENT_BYTES];
        if (syscall(SYS_write, SOCKET, reply, sizeof reply) != sizeof reply ||
            syscall(SYS_read, SOCKET, request, sizeof request) != sizeof request)
            syscall(SYS_exit_group, 0);
        for (int at = 0; argument && request[0] && at < ARGUMENT_BYTES; at++) argument[at] = request[at];
        pid_t child = __fork();
        if (child == 0) {
            syscall(SYS_close, SOCKET);
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) != child)
            syscall(SYS_exit_group, 1);
        reply[0] = status;
        reply[1] = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL +
                   usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
        reply[2] = usage.ru_maxrss;
    }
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

    for (; *environment; environment++) {
        if (starts_with(*environment, "WHORL_FORK_SERVER=")) {
            do environment[0] = environment[1];
            while (*environment++);
            serve(count > 1 ? arguments[1] : 0);
            return;
        }
    }
}

/* This section runs before every constructor, so each case initialises its own globals. */
__attribute__((section(".preinit_array"), used)) static void (*const before_constructors)(int, char **, char **) = start;
