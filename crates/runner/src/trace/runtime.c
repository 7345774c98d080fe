/* Linked into the traced build of a C or C++ program; mod.rs has the layout of the trace.
 *
 * `sites.h` is written for each program by assembly.rs. It sets BLOCKS, COMPARISONS and LINES, and
 * SITES names a function for each place in the program's own code. As in the shim, the C library is
 * called only through `syscall`. */
#define _GNU_SOURCE
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "sites.h"

enum { TRACE_FILE = 5, LESS = 0, EQUAL = 1, GREATER = 2 };

struct comparison {
    int64_t outcomes[3], closest[2], last[2];
};

/* The last comparison stands for all of `memcmp` and `strcmp`. */
static struct trace {
    int64_t step_limit, cpu_milliseconds, steps;
    int64_t blocks[BLOCKS];
    struct comparison comparisons[COMPARISONS + 1];
} before_start = {INT64_MAX}, *trace = &before_start, *shared;

static const int64_t description[] = {BLOCKS, COMPARISONS + 1, LINES};

/* The server calls this once, before any case. */
void __whorl_open_trace(void) {
    long address = syscall(SYS_mmap, 0L, sizeof *trace, (long)(PROT_READ | PROT_WRITE), (long)MAP_SHARED, (long)TRACE_FILE, 0L);
    if (address == -1) syscall(SYS_exit_group, 1);
    shared = (struct trace *)address;
    syscall(SYS_close, TRACE_FILE);
}

__attribute__((constructor(101))) static void start(void) {
    struct itimerval timer = {{0, 0}, {0, 0}};
    trace = shared;
    if (trace->step_limit == 0) {
        syscall(SYS_write, 1, description, sizeof description);
        syscall(SYS_exit_group, 0);
    }
    timer.it_value.tv_sec = trace->cpu_milliseconds / 1000;
    timer.it_value.tv_usec = trace->cpu_milliseconds % 1000 * 1000;
    syscall(SYS_setitimer, ITIMER_PROF, &timer, 0L);
}

/* The library's code keeps this name, and so is only counted. */
void __sanitizer_cov_trace_pc(void) {
    if (++trace->steps >= trace->step_limit) syscall(SYS_exit_group, 1);
}

__attribute__((noinline)) static void enter(int block) {
    trace->blocks[block]++;
    __sanitizer_cov_trace_pc();
}

static uint64_t distance(int64_t left, int64_t right) {
    return left < right ? (uint64_t)right - left : (uint64_t)left - right;
}

__attribute__((noinline)) static void compare(int site, int64_t left, int64_t right) {
    struct comparison *seen = &trace->comparisons[site];
    if (left != right) {
        int is_first = seen->outcomes[LESS] + seen->outcomes[GREATER] == 0;
        if (is_first || distance(left, right) < distance(seen->closest[0], seen->closest[1]))
            seen->closest[0] = left, seen->closest[1] = right;
        seen->last[0] = left, seen->last[1] = right;
    }
    seen->outcomes[left < right ? LESS : left == right ? EQUAL : GREATER]++;
}

static int64_t whole_part(double value) {
    return value > -9e18 && value < 9e18 ? (int64_t)value : INT64_MAX;
}

static int compare_bytes(const unsigned char *left, const unsigned char *right, size_t length, int ends_at_zero) {
    for (size_t at = 0; at < length; at++) {
        __sanitizer_cov_trace_pc();
        compare(COMPARISONS, left[at], right[at]);
        if (left[at] != right[at]) return left[at] - right[at];
        if (ends_at_zero && !left[at]) break;
    }
    return 0;
}

int __whorl_memcmp(const void *left, const void *right, size_t length) {
    return compare_bytes(left, right, length, 0);
}

int __whorl_strcmp(const void *left, const void *right) {
    return compare_bytes(left, right, SIZE_MAX, 1);
}

#define BLOCK(site) \
    void __whorl_block_##site(void) { enter(site); }
#define INTEGERS(site, type) \
    void __whorl_comparison_##site(uint64_t left, uint64_t right) { compare(site, (type)left, (type)right); }
#define REALS(site, type) \
    void __whorl_comparison_##site(type left, type right) { compare(site, whole_part(left), whole_part(right)); }

SITES
