/* Linked into C, C++ and Rust programs. On request it turns the process into a fork server.
 *
 * As in faults.c, the C library is called only by reserved names and through `syscall`. */
#define _GNU_SOURCE
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "protocol.h"

/* Before 2.34, threads break in a static program. Other libraries pass no arguments to `start`. */
#if !defined(__GLIBC__) || (__GLIBC__ == 2 && __GLIBC_MINOR__ < 34)
#error "needs glibc 2.34"
#endif

extern pid_t __fork(void);
/* From reuse.c, in a static program. */
extern int __whorl_prepare_reuse(void) __attribute__((weak));
extern void __whorl_reuse(char *argument, long output_limit) __attribute__((weak));
/* From the runtime of a traced build. */
extern void __whorl_open_trace(void) __attribute__((weak));

static int starts_with(const char *text, const char *start) {
    while (*start && *text == *start) text++, start++;
    return !*start;
}

/* Returns only in a child, which goes on to run the program. */
static void serve(char *argument) {
    struct reply reply = {0};
    if (__whorl_open_trace) __whorl_open_trace();
    int can_reuse = __whorl_prepare_reuse && __whorl_prepare_reuse();
    for (;;) {
        struct request request;
        if (syscall(SYS_write, REPLIES, &reply, sizeof reply) != sizeof reply ||
            syscall(SYS_read, REQUESTS, &request, sizeof request) != sizeof request ||
            (request.kind != FORK && request.kind != START_REUSE))
            syscall(SYS_exit_group, 0);
        pid_t child = __fork();
        if (child == 0 && request.kind == FORK) {
            set_argument(argument, &request);
            syscall(SYS_close, REQUESTS);
            syscall(SYS_close, REPLIES);
            return;
        }
        if (child == 0) {
            if (!can_reuse) syscall(SYS_exit_group, 0);
            __whorl_reuse(argument, request.length);
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) != child) syscall(SYS_exit_group, 1);
        reply.status = status;
        reply.cpu_microseconds = microseconds_of(&usage);
        reply.memory_kib = usage.ru_maxrss;
    }
}

static void start(int count, char **arguments, char **environment) {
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
