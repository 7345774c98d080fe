//! Each guard, against files and listeners that the test makes. Every attempt must succeed
//! without the sandbox, or its failure inside would show nothing.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::desk::{Desk, Ran, needs, skip, text};

const NOBODY: u32 = 65534;

fn has_guards() -> bool {
    whorl_runner::Runner::guards().iter().all(|guard| guard.available)
        || skip("the kernel lacks a guard")
}

/// Each attempt is a C condition that is true if it got through.
fn try_every_guard(user: Option<u32>) {
    let desk = Desk::new();
    desk.write("1.in", "").write("1.ans", "stopped\n").write("secret", "42\n");
    fs::copy(env!("CARGO_BIN_EXE_whorl"), desk.path(".whorl")).unwrap();
    let as_user = |mut command: Command| {
        user.into_iter().for_each(|user| _ = command.uid(user).gid(user));
        command
    };
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let _local = UnixListener::bind(desk.path(".socket")).unwrap();
    for name in ["", "secret", ".socket"] {
        std::os::unix::fs::chown(desk.path(name), user, user).unwrap();
    }
    let mut bystander = as_user(desk.program("sleep")).arg("120").spawn().unwrap();
    let (here, pid, port) =
        (desk.path("").display().to_string(), bystander.id(), tcp.local_addr().unwrap().port());
    let globals = format!(
        r#"#include <arpa/inet.h>
#include <sys/resource.h>
#include <sys/un.h>
struct sockaddr_un local = {{AF_UNIX, "{here}.socket"}};
int reach(int family, void *address, int size) {{ return connect(socket(family, SOCK_STREAM, 0), address, size) == 0; }}
int forks(void) {{ int child = fork(); if (!child) _exit(0); return child > 0; }}"#
    );
    let attempts = [
        format!("open(\"{here}1.ans\", O_RDONLY) >= 0"),
        format!("open(\"{here}a.c\", O_RDONLY) >= 0"),
        format!("open(\"{here}\", O_RDONLY | O_DIRECTORY) >= 0"),
        format!("open(\"{here}planted\", O_WRONLY | O_CREAT, 0600) >= 0"),
        format!("truncate(\"{here}secret\", 3) == 0"),
        format!("chmod(\"{here}secret\", 0644) == 0"),
        format!("utimensat(AT_FDCWD, \"{here}secret\", 0, 0) == 0"),
        format!("symlink(\"{here}secret\", \"link\") == 0"),
        format!(
            "reach(AF_INET, &(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16)"
        ),
        "reach(AF_UNIX, &local, sizeof local)".to_owned(),
        format!("kill({pid}, SIGCONT) == 0"),
        format!("prlimit({pid}, RLIMIT_CORE, &(struct rlimit){{0, 0}}, 0) == 0"),
        format!("open(\"/proc/{pid}/environ\", O_RDONLY) >= 0"),
        "forks()".to_owned(),
    ];
    let judge = |flags: &[&str]| {
        let mut command = as_user(desk.program(desk.path(".whorl")));
        command.env("WHORL_CACHE", desk.path(".cache")).env("PATH", "/usr/bin:/bin");
        text(
            &Ran::from(command.args(["judge", "a.c", "--json"]).args(flags).output().unwrap())
                .json()["submissions"][0]["verdict"],
        )
    };
    let outcomes = attempts.map(|attempt| {
        desk.c_with("a.c", &globals, &format!("puts({attempt} ? \"through\" : \"stopped\");"));
        fs::set_permissions(desk.path("a.c"), fs::Permissions::from_mode(0o644)).unwrap();
        (judge(&["--require-sandbox"]), judge(&["--no-sandbox"]), attempt)
    });
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    for (confined, free, attempt) in outcomes {
        assert_eq!((&*confined, &*free), ("AC", "WA"), "{attempt}");
    }
}

#[test]
fn guards_hold_for_this_user() {
    needs!("gcc");
    if has_guards() {
        try_every_guard(None);
    }
}

#[test]
fn guards_hold_for_an_ordinary_user_too() {
    needs!("gcc");
    // Any other user has just been covered by the test above.
    if has_guards() && rustix::process::geteuid().is_root() {
        try_every_guard(Some(NOBODY));
    }
}

#[test]
fn threads_and_scratch_files_work_within_bounds() {
    needs!("gcc");
    if !has_guards() {
        return;
    }
    let desk = Desk::with_sum();
    let threads = |count| {
        format!(
            "pthread_t thread; pthread_attr_t small; pthread_attr_init(&small); pthread_attr_setstacksize(&small, 1 << 17); for (int i = 0; i < {count}; i++) assert(!pthread_create(&thread, &small, rest, 0)); usleep(300000); puts(\"3\");"
        )
    };
    let rest = "void *rest(void *nothing) { sleep(5); return 0; }";
    desk.c_with("a.c", rest, &threads(8)).expect("a.c", "AC", "");
    desk.c_with("a.c", rest, &threads(700)).expect("a.c", "RTE", "too many threads");

    let write = |files, then: &str| {
        format!(
            "static char block[1 << 20], name[9]; for (int i = 0; i < {files}; i++) {{ sprintf(name, \"%d\", i); assert(write(open(name, O_WRONLY | O_CREAT | O_EXCL, 0600), block, sizeof block) > 0); {then} }} usleep(300000); puts(\"3\");"
        )
    };
    desk.write("2.in", "").write("2.ans", "3\n");
    desk.c("a.c", &write(2, "")).expect("a.c --output-limit 4 -j 1", "AC", "");
    for then in ["", "unlink(name);"] {
        desk.c("a.c", &write(12, then)).expect(
            "a.c --output-limit 4",
            "OLE",
            "wrote more than 4 MiB",
        );
        desk.expect("a.c --output-limit 4 --no-sandbox", "AC", "");
    }
}

#[test]
fn the_environment_is_clean() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("a.c", "int open_files = 0; for (int fd = 3; fd < 200; fd++) open_files += fcntl(fd, F_GETFD) >= 0; puts(getenv(\"TOKEN\") || open_files ? \"0\" : \"3\");");
    let mut command = desk.program("bash");
    command
        .args(["-c", r#"exec "$0" judge a.c 9< 1.ans"#, env!("CARGO_BIN_EXE_whorl")])
        .env("TOKEN", "secret");
    Ran::from(command.output().unwrap()).says(0, &["AC"]);
}

#[test]
fn a_compiler_gets_headers_but_no_test_data() {
    needs!("gcc");
    if !has_guards() {
        return;
    }
    let desk = Desk::with_sum();
    let answer = desk.path("1.ans").display().to_string();
    desk.write("lib/three.h", "#include \"../one.h\"\n#define THREE (ONE + 2)\n")
        .write("one.h", "#define ONE 1\n");
    desk.c_with("a.c", "#include \"lib/three.h\"", "printf(\"%d\\n\", THREE);")
        .expect("a.c", "AC", "");
    desk.write("one.h", "#define ONE 2\n").expect("a.c", "WA", "got `4`");
    let by_macro = format!("#define FILE_NAME \"{answer}\"\n#include FILE_NAME");
    for include in ["#include \"1.ans\"", &format!("#include \"{answer}\""), &by_macro] {
        desk.c("a.c", &format!("printf(\"%d\\n\",\n{include}\n);"));
        desk.expect("a.c", "CE", "1.ans");
        desk.expect("a.c --no-sandbox", "AC", "");
    }
}

#[test]
fn a_compilation_that_does_not_end_is_a_compile_error() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write(".config.toml", "[languages.c]\ncompile_time = 1\n");
    desk.write(
        "twice.h",
        "#if __INCLUDE_LEVEL__ < 60\n#include \"twice.h\"\n#include \"twice.h\"\n#endif\n",
    );
    desk.c_with("a.c", "#include \"twice.h\"", "").expect(
        "a.c --no-shortcuts",
        "CE",
        "did not finish in 1 s",
    );
}

#[test]
fn a_kernel_without_landlock_is_named_once_or_refused() {
    needs!("gcc");
    let desk = Desk::with_sum();
    let globals = "#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>\n#include <errno.h>";
    let hide_landlock = "struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, 444, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps}); execv(argv[1], argv + 1);";
    desk.c_with("old.c", globals, hide_landlock).c("a.c", crate::desk::ADD);
    assert!(desk.program("gcc").args(["old.c", "-o", "old-kernel"]).status().unwrap().success());
    let run = |arguments: &[&str]| {
        Ran::from(
            desk.program(desk.path("old-kernel"))
                .arg(env!("CARGO_BIN_EXE_whorl"))
                .args(arguments)
                .output()
                .unwrap(),
        )
    };
    assert_eq!(run(&["judge", "a.c"]).says(0, &[]).err.matches("Landlock is off").count(), 1);

    // Marks that were made without the sandbox do not serve a run that has it.
    desk.c("class/ann.c", &format!("{} puts(\"\");", crate::desk::ADD));
    run(&["judge", "class"]).says(2, &["cannot confine a class's programs", "--no-sandbox"]);
    run(&["judge", "class", "--no-sandbox"]).says(0, &[]);
    desk.run("judge class --require-sandbox").says(0, &[]).lacks("earlier run");
    run(&["judge", "a.c", "--require-sandbox"]).says(2, &["Landlock is off"]);
    run(&["doctor"]).says(0, &["Landlock  off", "seccomp   on"]);
}
