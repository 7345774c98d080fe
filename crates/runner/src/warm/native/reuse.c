/* Runs many cases in one child of the fork server, by putting it back as it was before the
 * constructors. A seccomp filter hands every system call of the program to calls.h, so nothing
 * changes that is not known here. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"
#include "protocol.h"
#include "pages.h"
#include "calls.h"

struct state {
    void *start_of_case[5];
    char *argument;
    long faults_before;
    struct calls calls;
    struct pages pages;
    char stack[64 << 10] __attribute__((aligned(PAGE)));
};

/* Far from all else and known without a variable, so that a stray write crashes and spoils nothing. */
#define STATE ((struct state *)0x2A0000000000)
#define STACK_TOP (STATE->stack + sizeof STATE->stack)

/* A stray write does not make this value by chance. */
#define REUSED 0x7E05ED7E05ED7E05
static long mode = 1;

/* `std::locale::classic()`: half of a C++ program's start, and the same in every case. */
extern void _ZNSt6locale7classicEv(void) __attribute__((weak));

/* Sends the reply, and runs the next case. */
__attribute__((noreturn)) static void go_on(void) {
    struct calls *calls = &STATE->calls;
    long sent = sizeof calls->reply + calls->reply.length, received = 0;
    calls->reply.is_reused = 1;
    if (CALL(SYS_write, REPLIES, &calls->reply, sent) != sent) give_up();
    calls->reply.length = 0;
    do {
        long more = CALL(SYS_read, REQUESTS, (char *)&calls->request + received, sizeof calls->request + MAX_INPUT_BYTES - received);
        if (more <= 0 || calls->request.kind != REUSE) give_up();
        received += more;
    } while (received < (long)sizeof calls->request + calls->request.length);
    set_argument(STATE->argument, &calls->request);
    reset_floating_point();
    __builtin_longjmp(STATE->start_of_case, 1);
}

/* Fills in the reply's figures, and returns the page faults since the last call. */
static long measure(void) {
    struct calls *calls = &STATE->calls;
    struct rusage usage;
    if (CALL(SYS_getrusage, RUSAGE_SELF, &usage)) give_up();
    long faults = usage.ru_minflt + usage.ru_majflt - STATE->faults_before;
    STATE->faults_before += faults;
    calls->reply.cpu_microseconds = microseconds_of(&usage) - calls->cpu_microseconds_before;
    calls->cpu_microseconds_before += calls->reply.cpu_microseconds;
    calls->reply.memory_kib = usage.ru_maxrss;
    return faults;
}

static void before_first_case(void) {
    save_pages(&STATE->pages);
    /* A kernel that counts no faults would leave pages as the last case had them. */
    if (measure() == 0) give_up();
    go_on();
}

static void after_case(void) {
    long faults = measure();
    undo_calls(&STATE->calls);
    restore_pages(&STATE->pages, faults);
    go_on();
}

__attribute__((noreturn)) static void end_case(int code) {
    STATE->calls.reply.status = (code & 0xFF) << 8;
    call_on_stack(after_case, STACK_TOP);
}

static void on_system_call(int signal, siginfo_t *call, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    long given[] = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10], registers[REG_R8], registers[REG_R9]};
    if (call->si_arch != AUDIT_ARCH_X86_64) give_up();
    if (call->si_syscall == SYS_exit_group) end_case(given[0]);
    registers[REG_RAX] = answer_call(&STATE->calls, call->si_syscall, given);
}

static void trap_system_calls(void) {
    enum { HAS_RESTORER = 0x04000000, ADDRESS = offsetof(struct seccomp_data, instruction_pointer) };
    unsigned long own = (unsigned long)whorl_returned;
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, ADDRESS),
        BPF_JUMP(BPF_JMP | BPF_JEQ, (unsigned)own, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, ADDRESS + 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ, own >> 32, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET, SECCOMP_RET_TRAP),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    stack_t stack = {.ss_sp = STATE->stack, .ss_size = sizeof STATE->stack};
    /* The kernel's `struct sigaction`. The signal stays unblocked, since `end_case` never returns. */
    unsigned long action[] = {(unsigned long)on_system_call, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | HAS_RESTORER, (unsigned long)whorl_sigreturn, 0};
    /* A confined program has this already, and may not ask. */
    CALL(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1);
    if (CALL(SYS_sigaltstack, &stack) || CALL(SYS_rt_sigaction, SIGSYS, action, 0, sizeof action[3]) ||
        CALL(SYS_prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        give_up();
}

/* In the server, since a confined child cannot read its own /proc folder. */
int __whorl_prepare_reuse(void) {
    if (_ZNSt6locale7classicEv) _ZNSt6locale7classicEv();
    long address = CALL(SYS_mmap, STATE, sizeof *STATE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (address != (long)STATE) return 0;
    CALL(SYS_madvise, STATE, sizeof *STATE, MADV_NOHUGEPAGE);
    return find_mappings(&STATE->pages, STATE);
}

/* Returns once for each case. */
void __whorl_reuse(char *argument, long output_limit) {
    struct calls *calls = &STATE->calls;
    STATE->argument = argument;
    calls->output_limit = output_limit < MAX_OUTPUT_BYTES ? output_limit : MAX_OUTPUT_BYTES;
    calls->first_break = CALL(SYS_brk, 0);
    for (int file = 0; file < 3; file++)
        if (CALL(SYS_fstat, file, &calls->status[file])) give_up();
    trap_system_calls();
    mode = REUSED;
    if (!__builtin_setjmp(STATE->start_of_case)) call_on_stack(before_first_case, STACK_TOP);
}

/* The linker sends the C library's own commonest calls here, which saves the signal. Plain `read`
 * and `write` are left alone, since they may be a contestant's. */
extern long __real___read(int, void *, size_t), __real___write(int, const void *, size_t), __real___lseek64(int, long, int);
extern int __real___fstat64(int, struct stat *);
extern void __real__exit(int);

long __wrap___read(int file, void *to, size_t length) {
    return mode == REUSED ? read_input(&STATE->calls, file, to, length) : __real___read(file, to, length);
}

long __wrap___write(int file, const void *from, size_t length) {
    return mode == REUSED ? write_output(&STATE->calls, file, from, length) : __real___write(file, from, length);
}

long __wrap___lseek64(int file, long offset, int whence) {
    return mode == REUSED ? seek_input(&STATE->calls, file, offset, whence) : __real___lseek64(file, offset, whence);
}

int __wrap___fstat64(int file, struct stat *status) {
    return mode == REUSED ? describe_stream(&STATE->calls, file, status) : __real___fstat64(file, status);
}

void __wrap__exit(int code) {
    if (mode == REUSED) end_case(code);
    __real__exit(code);
}
