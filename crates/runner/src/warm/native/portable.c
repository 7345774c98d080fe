/* The fork server where serve.c cannot be built, as on macOS or with an old glibc.
 *
 * It calls none of the names that contestants define themselves, such as `read` and `write`. It is
 * linked before the program's own files, so that it runs before their constructors. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol.h"

#ifdef __APPLE__
enum { UNITS_PER_KIB = 1024 };
#elif defined(__GLIBC__)
enum { UNITS_PER_KIB = 1 };
#else
#error "other libraries pass no arguments to a constructor"
#endif

/* Returns only in a child, which goes on to run the program. */
__attribute__((constructor)) static void serve(int count, char **arguments) {
    if (!getenv("WHORL_FORK_SERVER")) return;
    unsetenv("WHORL_FORK_SERVER");
    struct reply reply = {0};
    struct request request;
    struct iovec sent = {&reply, sizeof reply}, received = {&request, sizeof request};
    for (;;) {
        if (writev(REPLIES, &sent, 1) != sizeof reply || readv(REQUESTS, &received, 1) != sizeof request) _exit(0);
        /* An empty reply says that no process can be reused. */
        reply = (struct reply){0};
        if (request.kind != FORK) continue;

        pid_t child = fork();
        if (child == 0) {
            set_argument(count > 1 ? arguments[1] : 0, &request);
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) != child) _exit(1);
        reply.status = status;
        reply.cpu_microseconds = microseconds_of(&usage);
        reply.memory_kib = usage.ru_maxrss / UNITS_PER_KIB;
    }
}
