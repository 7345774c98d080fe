/* What reuse.c needs of x86-64. None of it touches the C library, whose state is being replaced. */
#ifndef __x86_64__
#error "needs x86-64"
#endif

enum { PAGE = 4096 };

/* The filter lets through only the one `syscall` instruction here. */
__asm__(".pushsection .text\n"
        "whorl_call: mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
        "    mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9\n"
        "whorl_enter: syscall\n"
        "whorl_returned: ret\n"
        "whorl_sigreturn: mov $15, %eax; jmp whorl_enter\n"
        ".popsection");
#define LOCAL __attribute__((visibility("hidden")))
extern LOCAL long whorl_call(long number, long, long, long, long, long, long);
extern LOCAL void whorl_returned(void);
extern LOCAL void whorl_sigreturn(void);

/* A system call with up to six arguments. It returns an error as its negative number. */
#define CALL(...) CALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL_PADDED(number, a, b, c, d, e, f, ...) \
    whorl_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* A reused process that ends with 0 has the case run again in a fork. */
__attribute__((noreturn)) static void give_up(void) {
    for (;;) CALL(SYS_exit_group, 0);
}

static void copy(void *to, const void *from, unsigned long length) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(length) : : "memory");
}

static void zero(void *to, unsigned long length) {
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(length) : "a"(0) : "memory");
}

/* The rounding modes and exception flags that the ABI promises a new process. */
static void reset_floating_point(void) {
    static const unsigned control = 0x1F80;
    __asm__ volatile("fninit; ldmxcsr %0" : : "m"(control));
}

/* `top` is a multiple of 16. */
__attribute__((noreturn)) static void call_on_stack(void (*function)(void), char *top) {
    __asm__ volatile("mov %1, %%rsp; call *%0" : : "r"(function), "r"(top) : "memory");
    __builtin_unreachable();
}
