#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cfenv>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <string>
#include <thread>

int initialised = 7, large[5 << 20];
thread_local int own;
auto seed = std::chrono::steady_clock::now().time_since_epoch().count();
struct Late { ~Late() { std::cout << "destroyed\n"; } } late;

int next() { static std::string text = "a"; return (text += "a").size(); }

long spoil(volatile char *memory, long bytes) {
    long sum = 0;
    for (long at = 0; at < bytes; at += 1000) sum += memory[at], memory[at] = 1;
    return sum;
}

// What lies far below the frames so far is zero in a new process.
[[gnu::noinline]] long spoil_stack() { volatile char frame[1 << 20]; return spoil(frame, 900 << 10); }

int main(int, char **arguments) {
    std::string what = arguments[1], line;
    if (what == "unsynced") std::ios::sync_with_stdio(false);
    char start[8] = "";
    if (what == "raw") write(1, start, read(0, start, 3));
    if (what == "stdio") std::scanf("%3s", start), std::printf("%s %ld\n", start, std::ftell(stdin));
    std::getline(std::cin, line);
    std::cerr << "noise";
    std::cout << line << ++initialised << ++own << next() << std::rand() << ++large[line.size() * 99999] << errno * 0
              << (std::fegetround() == FE_TONEAREST) << 1.0 / 3 << !std::getenv("SET") << std::fixed << '\n';
    setenv("SET", "1", 1);
    if (what == "seeded") std::cout << seed;
    if (what == "globals") std::cout << spoil((char *)large, sizeof large);
    if (what == "heap")
        for (long bytes = 5000; bytes < 9 << 20; bytes *= 2) std::cout << spoil((char *)std::calloc(bytes, 1), bytes);
    if (what == "leak") std::cout << spoil((char *)std::calloc(200000, 1), 9000) + spoil((char *)std::calloc(100000, 1), 9000);
    if (what == "mapping") {
        void *first = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        std::cout << spoil((char *)mremap(first, 1 << 20, 1 << 30, MREMAP_MAYMOVE), 2 << 20);
    }
    if (what == "stack") std::cout << spoil_stack();
    if (what == "rounding") std::fesetround(FE_UPWARD);
    if (what == "cpu") {
        std::cout << (std::clock() < CLOCKS_PER_SEC / 10);
        while (std::clock() < CLOCKS_PER_SEC / 10) {}
    }
    if (what == "signal") std::cout << (std::signal(SIGUSR1, SIG_IGN) == SIG_DFL);
    if (what == "missing") std::cout << !std::fopen("input.txt", "r");
    if (what == "throw") try { throw 1; } catch (int caught) { std::cout << caught; }
    if (what == "exit") std::exit(0);
    if (what == "_exit") _exit(0);
    if (what == "fail") return 3;

    if (what == "thread") std::thread([] { std::cout << ++own; }).join();
    if (what == "file") std::cout << access("left", F_OK) << open("left", O_WRONLY | O_CREAT, 0600);
    if (what == "close") close(0);
    if (what == "reopen") std::cout << open("/dev/null", O_RDONLY);
    if (what == "mapped-input") std::cout << *(char *)mmap(0, 1, PROT_READ, MAP_PRIVATE, 0, 0);
    if (what == "raise") std::signal(SIGALRM, [](int) { own = 9; }), alarm(0), std::cout << own;
    if (what == "long") std::cout << std::string(2 << 20, 'x');
    if (what == "abort") std::abort();
    if (what == "segfault") *(volatile int *)8 = 1;
    for (int chunk = 0; what == "flood" && chunk < 100; chunk++) std::cout << std::string(1 << 20, 'x');
    while (what == "hang") std::this_thread::yield();
}
