// Added by Whorl: Hydro reads a verdict from the start of the standard error, as testlib writes it.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

// The program goes on in a child, and this process says what its exit code means.
__attribute__((constructor(101))) static void whorl_say_verdict(void) {
    static char message[1024], rest[4096];
    int32_t ends[2], status;
    pid_t child;
    if (pipe(ends) != 0 || (child = fork()) < 0) _exit(3);
    if (child == 0) {
        dup2(ends[1], 2);
        return;
    }
    close(0);
    close(1);
    close(ends[1]);
    // Hydro builds C as C99, which has no `fdopen`.
    size_t length = 0;
    ssize_t count;
    while ((count = read(ends[0], message + length, sizeof message - 1 - length)) > 0) length += (size_t) count;
    while (read(ends[0], rest, sizeof rest) > 0) continue;
    waitpid(child, &status, 0);
    const int32_t code = WIFEXITED(status) ? WEXITSTATUS(status) : 3;
    // Hydro takes a failure without a message for the jury's.
    if (code == 0 || code == 1 || code == 2 || code == 7)
        fprintf(stderr, "%s%s\n", code == 0 ? "ok " : code == 1 ? "wrong answer " : code == 2 ? "wrong output format " : "", message);
    _exit(code);
}
