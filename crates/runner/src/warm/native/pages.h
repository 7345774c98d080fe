/* Putting a process's memory back as it was before the constructors.
 *
 * A page that had content is copied back. A blank one is dropped, unless the program touches it in
 * case after case: then it is kept and zeroed, which costs a thirtieth of a page fault. A dropped
 * page cannot be touched without a fault, so after a case with none there is nothing to drop. */

enum { MAX_RANGES = 128, MAX_SAVED_BYTES = 4 << 20, PAGES_AT_ONCE = 4096 };
/* The kept pages are forgotten and learned anew, so that one large case does not slow all later ones. */
enum { CASES_PER_ROUND = 512, LESSONS_PER_ROUND = 4 };

struct ranges {
    int count;
    struct range {
        char *start, *end;
    } each[MAX_RANGES];
};

struct pages {
    /* The writable mappings, with and without a file behind them. */
    struct ranges of_files, anonymous;
    /* Where the stack may grow. */
    struct range below_stack;
    struct ranges saved, blank;
    /* These two share out the blank pages. */
    struct ranges kept, dropped;
    long cases, lessons, earlier_faults[2];
    unsigned char is_resident[PAGES_AT_ONCE];
    char content[MAX_SAVED_BYTES] __attribute__((aligned(PAGE)));
};

static void add_range(struct ranges *ranges, char *start, char *end) {
    if (ranges->count > 0 && ranges->each[ranges->count - 1].end == start)
        ranges->each[ranges->count - 1].end = end;
    else if (ranges->count < MAX_RANGES)
        ranges->each[ranges->count++] = (struct range){start, end};
    else
        give_up();
}

#define FOR_EACH(range, ranges) for (struct range *range = (ranges).each; range < (ranges).each + (ranges).count; range++)

static unsigned long hexadecimal(const char **text) {
    unsigned long value = 0;
    for (char digit; (digit = *(*text)++) >= '0';) value = 16 * value + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    return value;
}

/* Reads proc_pid_maps(5), and leaves out the mapping at `own`. */
static int find_mappings(struct pages *pages, const void *own) {
    long file = CALL(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY), length = 0, more;
    while ((more = CALL(SYS_read, file, pages->content + length, MAX_SAVED_BYTES - length)) > 0) length += more;
    CALL(SYS_close, file);
    char *last_end = 0, *here = (char *)&file;
    for (const char *text = pages->content; more == 0 && text < pages->content + length;) {
        char *start = (char *)hexadecimal(&text), *end = (char *)hexadecimal(&text);
        int is_writable = text[1] == 'w' && text[3] == 'p';
        for (int fields = 3; fields > 0; fields -= *text++ == ' ') {}
        if (is_writable && start != own) add_range(*text == '0' ? &pages->anonymous : &pages->of_files, start, end);
        if (start <= here && here < end) pages->below_stack = (struct range){last_end, start};
        last_end = end;
        while (*text++ != '\n') {}
    }
    return pages->below_stack.start != 0;
}

/* Once there are `most` ranges of resident pages, the rest count as absent. */
static void sort_pages(struct pages *pages, struct range range, struct ranges *resident, struct ranges *absent, int most) {
    while (range.start < range.end && resident->count < most) {
        long count = (range.end - range.start) / PAGE;
        if (count > PAGES_AT_ONCE) count = PAGES_AT_ONCE;
        if (CALL(SYS_mincore, range.start, count * PAGE, pages->is_resident)) give_up();
        for (long page = 0; page < count && resident->count < most; page++, range.start += PAGE)
            add_range(pages->is_resident[page] & 1 ? resident : absent, range.start, range.start + PAGE);
    }
    if (range.start < range.end) add_range(absent, range.start, range.end);
}

static void save_pages(struct pages *pages) {
    pages->saved = pages->of_files;
    FOR_EACH(range, pages->anonymous) {
        /* The kernel would fill in the rest of a huge page without a fault. */
        CALL(SYS_madvise, range->start, range->end - range->start, MADV_NOHUGEPAGE);
        sort_pages(pages, *range, &pages->saved, &pages->blank, MAX_RANGES + 1);
    }
    pages->dropped = pages->blank;
    char *content = pages->content;
    FOR_EACH(range, pages->saved) {
        if (range->end - range->start > pages->content + MAX_SAVED_BYTES - content) give_up();
        copy(content, range->start, range->end - range->start);
        content += range->end - range->start;
    }
}

static void drop(struct range range) {
    CALL(SYS_madvise, range.start, range.end - range.start, MADV_DONTNEED);
}

/* `faults` are those since the last call. */
static void restore_pages(struct pages *pages, long faults) {
    int is_new_round = ++pages->cases % CASES_PER_ROUND == 0;
    int is_habit = faults > 0 && faults <= 2 * pages->earlier_faults[0] && faults <= 2 * pages->earlier_faults[1];
    pages->earlier_faults[pages->cases % 2] = faults;
    if (is_new_round) {
        pages->lessons = pages->kept.count = 0;
        pages->dropped = pages->blank;
    } else if (is_habit && pages->lessons++ < LESSONS_PER_ROUND) {
        pages->kept.count = pages->dropped.count = 0;
        FOR_EACH(range, pages->blank) sort_pages(pages, *range, &pages->kept, &pages->dropped, MAX_RANGES / 2);
    }
    if (faults > 0 || is_new_round) {
        FOR_EACH(range, pages->dropped) drop(*range);
        drop(pages->below_stack);
    }
    FOR_EACH(range, pages->kept) zero(range->start, range->end - range->start);
    char *content = pages->content;
    FOR_EACH(range, pages->saved) {
        copy(range->start, content, range->end - range->start);
        content += range->end - range->start;
    }
}
