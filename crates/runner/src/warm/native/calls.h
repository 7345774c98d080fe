/* The system calls of a case in a reused process. Each is answered from memory, or made and undone
 * later, or changes nothing. Any other gives the case up. */

enum { MAX_INPUT_BYTES = 256 << 10, MAX_OUTPUT_BYTES = 1 << 20 };

struct calls {
    /* Of the three standard streams. */
    struct stat status[3];
    long position, error_bytes, output_limit;
    long first_break, cpu_microseconds_before;
    int has_moved_break, has_timer;
    unsigned long handled_signals;
    struct ranges mappings;
    /* Each message is followed by its bytes, and so takes one call. */
    struct request request;
    char input[MAX_INPUT_BYTES];
    struct reply reply;
    char output[MAX_OUTPUT_BYTES];
};

static void undo_calls(struct calls *calls) {
    static const struct itimerval never;
    FOR_EACH(range, calls->mappings) CALL(SYS_munmap, range->start, range->end - range->start);
    if (calls->has_moved_break && CALL(SYS_brk, calls->first_break) != calls->first_break) give_up();
    if (calls->has_timer) CALL(SYS_setitimer, ITIMER_PROF, &never);
    calls->position = calls->error_bytes = 0;
    calls->has_moved_break = calls->has_timer = calls->handled_signals = calls->mappings.count = 0;
}

static long read_input(struct calls *calls, int file, void *to, unsigned long wanted) {
    if (file != 0) give_up();
    unsigned long left = calls->request.length - calls->position, length = wanted < left ? wanted : left;
    copy(to, calls->input + calls->position, length);
    calls->position += length;
    return length;
}

static long write_output(struct calls *calls, int file, const void *from, unsigned long length) {
    unsigned long room = calls->output_limit - calls->reply.length - calls->error_bytes;
    if ((file != 1 && file != 2) || length > room) give_up();
    if (file == 2) {
        calls->error_bytes += length;
    } else {
        copy(calls->output + calls->reply.length, from, length);
        calls->reply.length += length;
    }
    return length;
}

static long write_parts(struct calls *calls, int file, const struct iovec *parts, int count) {
    long length = 0;
    for (int part = 0; part < count; part++) length += write_output(calls, file, parts[part].iov_base, parts[part].iov_len);
    return length;
}

static long seek_input(struct calls *calls, int file, long offset, int whence) {
    long position = offset + (whence == SEEK_CUR ? calls->position : whence == SEEK_END ? calls->request.length : 0);
    if (file != 0 || whence < SEEK_SET || whence > SEEK_END || position < 0 || position > calls->request.length) give_up();
    return calls->position = position;
}

static long describe_stream(struct calls *calls, int file, struct stat *status) {
    if (file < 0 || file > 2) give_up();
    copy(status, &calls->status[file], sizeof *status);
    status->st_size = file == 0 ? calls->request.length : file == 1 ? calls->reply.length : 0;
    return 0;
}

static long note_mapping(struct calls *calls, long address, long length) {
    char *start = (char *)address, *end = start + ((length + PAGE - 1) & -PAGE);
    if (address < 0) return address;
    FOR_EACH(range, calls->mappings) if (range->start <= start && end <= range->end) return address;
    add_range(&calls->mappings, start, end);
    return address;
}

static void require_own_mapping(struct calls *calls, long address, unsigned long length) {
    char *start = (char *)address;
    FOR_EACH(range, calls->mappings)
        if (range->start <= start && start < range->end && length <= (unsigned long)(range->end - start)) return;
    give_up();
}

/* No handler is really set, so its signal ends the process, and a slower way takes the case. */
static long pretend_to_handle(struct calls *calls, int number, const void *new_action, void *old_action) {
    enum { KERNEL_ACTION_BYTES = 32 };
    if (number < 1 || number > 31 || number == SIGKILL || number == SIGSTOP) give_up();
    if (old_action && calls->handled_signals >> number & 1) give_up();
    if (old_action) zero(old_action, KERNEL_ACTION_BYTES);
    if (new_action) calls->handled_signals |= 1UL << number;
    return 0;
}

static long read_clock(struct calls *calls, int clock, struct timespec *time) {
    if (clock < 0) give_up();
    long result = CALL(SYS_clock_gettime, clock, time);
    if (result == 0 && (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)) {
        long own = time->tv_sec * 1000000000 + time->tv_nsec - 1000 * calls->cpu_microseconds_before;
        *time = (struct timespec){own / 1000000000, own % 1000000000};
    }
    return result;
}

static int is_same_text(const char *one, const char *other) {
    while (*one && *one == *other) one++, other++;
    return *one == *other;
}

static long make_call(long number, const long *given) {
    return CALL(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}

/* For a look at a path. Templates try files that are not there; one that is may be a standard stream. */
static long expect_failure(long number, const long *given) {
    long result = make_call(number, given);
    if (result >= 0) give_up();
    return result;
}

static long answer_call(struct calls *calls, long number, const long *given) {
    switch (number) {
    case SYS_read: return read_input(calls, given[0], (void *)given[1], given[2]);
    case SYS_write: return write_output(calls, given[0], (void *)given[1], given[2]);
    case SYS_writev: return write_parts(calls, given[0], (struct iovec *)given[1], given[2]);
    case SYS_lseek: return seek_input(calls, given[0], given[1], given[2]);
    case SYS_fstat: return describe_stream(calls, given[0], (struct stat *)given[1]);
    case SYS_newfstatat:
        if (*(char *)given[1] || !(given[3] & AT_EMPTY_PATH)) return expect_failure(number, given);
        return describe_stream(calls, given[0], (struct stat *)given[2]);
    case SYS_openat:
        /* Rust looks for its stack there, and does without, as in any confined fork. */
        if (is_same_text((char *)given[1], "/proc/self/maps")) return -EACCES;
        if (given[2] & (O_ACCMODE | O_CREAT | O_TRUNC)) give_up();
        return expect_failure(number, given);
    case SYS_access: return expect_failure(number, given);

    case SYS_brk:
        calls->has_moved_break = 1;
        return make_call(number, given);
    case SYS_mmap:
        if ((given[3] & ~(MAP_NORESERVE | MAP_STACK)) != (MAP_PRIVATE | MAP_ANONYMOUS)) give_up();
        return note_mapping(calls, make_call(number, given), given[1]);
    case SYS_mremap:
        if (given[3] & ~MREMAP_MAYMOVE) give_up();
        require_own_mapping(calls, given[0], given[1]);
        return note_mapping(calls, make_call(number, given), given[2]);
    case SYS_munmap:
    case SYS_mprotect:
    case SYS_madvise:
        require_own_mapping(calls, given[0], given[1]);
        return make_call(number, given);

    case SYS_rt_sigaction: return pretend_to_handle(calls, given[0], (void *)given[1], (void *)given[2]);
    case SYS_sigaltstack:
        if (given[1]) *(stack_t *)given[1] = (stack_t){.ss_flags = SS_DISABLE};
        return 0;
    case SYS_setitimer:
        if (given[0] != ITIMER_PROF) give_up();
        calls->has_timer = 1;
        return make_call(number, given);
    case SYS_clock_gettime: return read_clock(calls, given[0], (struct timespec *)given[1]);

    case SYS_prlimit64:
        if (given[2]) give_up();
        return make_call(number, given);
    case SYS_ioctl:
        if ((int)given[1] != TCGETS) give_up();
        return make_call(number, given);
    case SYS_clock_nanosleep:
    case SYS_futex:
    case SYS_getrandom:
    case SYS_gettid:
    case SYS_gettimeofday:
    case SYS_poll:
    case SYS_sched_getaffinity:
    case SYS_sched_yield:
    case SYS_sysinfo:
    case SYS_time: return make_call(number, given);
    default: give_up();
    }
}
