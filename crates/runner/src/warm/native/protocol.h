/* The messages of ../channel.rs. */
enum { REQUESTS = 3, REPLIES = 4, ARGUMENT_BYTES = 16 };
enum { FORK = 1, START_REUSE = 2, REUSE = 3 };

struct request {
    long long kind, length;
    char argument[ARGUMENT_BYTES];
};

struct reply {
    long long status, cpu_microseconds, memory_kib, is_reused, length;
};

static long long microseconds_of(const struct rusage *usage) {
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000LL + usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
}

static void set_argument(char *argument, const struct request *request) {
    for (int at = 0; argument && request->argument[0] && at < ARGUMENT_BYTES; at++) argument[at] = request->argument[at];
}
