//! Whose work is whose, where names and numbers could mislead.

use crate::desk::{Desk, needs};
use crate::gradebook::two_problems;
use crate::students::{SUM, homework, marks};

const WRONG: &str = "print(0)\n";

fn moodle(desk: &Desk, download: &str, student: &str, program: &str) {
    desk.write(&format!("{download}/{student}_assignsubmission_file/a.py"), program);
}

#[test]
fn a_name_and_an_id_that_disagree_give_nobody_the_mark() {
    needs!("python3");
    let desk = homework();
    desk.write("roster.csv", "id,name\n7001,Ida Berg\n7002,Omar Aziz\n7003,Jo\n7004,Lu Wen\n");
    for name in ["7002_Ida_Berg", "7002_Ida", "7009_Ida_Berg", "mary-jo", "7001_7002"] {
        desk.zip("class.zip", &[(&format!("{name}.py"), SUM), ("7004_lu_wen_final.py", SUM)]);
        desk.run(
            "judge -p sum class.zip --roster roster.csv --all --csv marks.csv --feedback pages",
        )
        .says(1, &["not settled whose it is", "rename it"]);
        let mut marked = desk.cells("marks.csv", "id|score");
        marked.retain(|row| !row.ends_with('|'));
        marked.sort();
        assert_eq!(marked, ["7004|1", "|1"], "{name}");
        let pages = desk.snapshot("pages");
        assert!(pages.iter().all(|(_, page)| !String::from_utf8_lossy(page).contains(name)));
    }
}

#[test]
fn two_files_that_fit_one_student_are_not_chosen_between() {
    needs!("python3");
    let desk = homework();
    desk.write("roster.csv", "id,name\n7001,Ida Berg\n").write("class/7001.py", SUM);
    desk.write("class/Ida Berg.pdf", "");
    assert_eq!(marks(&desk, "class --roster roster.csv", "student|verdict"), ["Ida Berg|AC"]);
    desk.write("class/ida_berg.py", WRONG);
    let rows = marks(&desk, "class --roster roster.csv", "id|verdict");
    assert_eq!(rows, ["|AC", "|WA", "|", "7001|"]);
}

#[test]
fn the_platforms_number_decides_once_the_roster_is_seen_to_share_it() {
    needs!("python3");
    let desk = homework();
    desk.write("canvas/bergida_101_5001_a.py", SUM).write("canvas/azizomar_102_5002_a.py", WRONG);
    desk.write(
        "roster.csv",
        "Student,ID\n\"Berg-Lund, Ida\",101\n\"Berg, Ida\",104\n\"Aziz, Omar\",102\n",
    );
    assert_eq!(
        marks(&desk, "canvas --roster roster.csv", "id|verdict"),
        ["102|WA", "101|AC", "104|"]
    );
    desk.write("roster.csv", "name,id\nIda Berg,102\nOmar Aziz,101\n");
    assert_eq!(
        marks(&desk, "canvas --roster roster.csv", "id|verdict"),
        ["|WA", "|AC", "102|", "101|"]
    );

    moodle(&desk, "class", "Ida Berg_17", SUM);
    moodle(&desk, "class", "Omar Aziz_19", WRONG);
    desk.write(
        "roster.csv",
        "Identifier,Full name\nParticipant 18,Ida Berg\nParticipant 19,Omar Aziz\n",
    );
    assert_eq!(marks(&desk, "class --roster roster.csv", "id|verdict"), ["17|AC", "19|WA", "18|"]);
    // The worksheet of another assignment has other numbers for all.
    desk.write(
        "roster.csv",
        "Identifier,Full name\nParticipant 48,Ida Berg\nParticipant 49,Omar Aziz\n",
    );
    assert_eq!(marks(&desk, "class --roster roster.csv", "id|verdict"), ["48|AC", "49|WA"]);
}

#[test]
fn a_teams_mark_goes_to_its_members_and_its_number_to_nobody() {
    needs!("python3");
    let desk = homework();
    moodle(&desk, "teams", "Owls_12", SUM);
    moodle(&desk, "teams", "Foxes_11", WRONG);
    let people = [
        "Participant 11,Ida Berg,Owls",
        "Participant 12,Omar Aziz,Foxes",
        "Participant 13,Lu Wen,Owls",
    ];
    desk.write("roster.csv", format!("Identifier,Full name,Group\n{}", people.join("\n")));
    assert_eq!(
        marks(&desk, "teams --roster roster.csv", "student|id|verdict"),
        ["Omar Aziz|12|WA", "Ida Berg|11|AC", "Lu Wen|13|AC"]
    );
    desk.write("roster.csv", format!("Identifier,Full name,Other\n{}", people.join("\n")));
    assert_eq!(
        marks(&desk, "teams --roster roster.csv", "id|verdict"),
        ["|WA", "|AC", "11|", "12|", "13|"]
    );

    moodle(&desk, "members", "Owls-Ida Berg_21", SUM);
    moodle(&desk, "members", "Foxes-Omar Aziz_22", WRONG);
    desk.write("roster.csv", "Ida Berg\nOmar Aziz\n");
    assert_eq!(
        marks(&desk, "members --roster roster.csv", "student|verdict"),
        ["Omar Aziz|WA", "Ida Berg|AC"]
    );
}

#[test]
fn a_worksheet_is_read_in_any_language_and_with_blind_marking() {
    needs!("python3");
    let desk = homework();
    moodle(&desk, "class", "Ida Berg_21", SUM);
    for (headings, word, status, late) in [
        ("ID,Vollständiger Name,E-Mail-Adresse,Status", "Teilnehmer/in", "2 Tage zu spät", "yes"),
        ("Identificador,Nombre completo,Correo,Estado", "Participante", "Enviado", "no"),
        ("Tunniste,Koko nimi,Sähköposti,Tila", "Osallistuja ", "Palautettu", ""),
    ] {
        let rows =
            format!("{word}21,Ida Berg,i@example.org,{status}\n{word}22,Lu Wen,l@example.org,\n");
        desk.write("roster.csv", format!("{headings}\n{rows}"));
        let rows = marks(&desk, "class --roster roster.csv", "student|id|late|verdict|notes");
        assert_eq!(rows[0], format!("Ida Berg|21|{late}|AC|"));
        assert!(rows.len() == 2 && rows[1].starts_with("Lu Wen|22|"), "{rows:?}");
    }

    moodle(&desk, "blind", "Participant_21", SUM);
    desk.write(
        "roster.csv",
        "Identifier,Status\nParticipant 21,Submitted\nParticipant 22,No submission\n",
    );
    assert_eq!(
        marks(&desk, "blind --roster roster.csv", "student|verdict|notes"),
        ["Participant 21|AC|", "Participant 22||"]
    );
}

#[test]
fn a_later_download_replaces_an_earlier_one() {
    needs!("python3");
    let desk = homework();
    moodle(&desk, "first", "Ida Berg_21", WRONG);
    moodle(&desk, "second", "Ida Berg_21", SUM);
    moodle(&desk, "second", "Ida Berg_22", WRONG);
    let rows = marks(&desk, "first second", "id|verdict|notes");
    assert!(rows[0].starts_with("21|AC|second/Ida Berg_21") && rows[0].contains("earlier first/"));
    assert_eq!(rows[1..], ["22|WA|"]);

    // Canvas numbers its files in the order of time.
    desk.write("old/bergida_101_5001_a.py", WRONG).write("new/bergida_LATE_101_6001_a.py", SUM);
    assert_eq!(marks(&desk, "new old", "verdict|late"), ["AC|yes"]);
}

#[test]
fn namesakes_with_ids_have_one_row_each_over_several_downloads() {
    needs!("python3");
    let desk = two_problems();
    for (download, program) in
        [("hw-sum", SUM), ("hw-max", "print(max(map(int, input().split())))")]
    {
        moodle(&desk, download, "Li Wei_1", program);
        moodle(&desk, download, "Li Wei_2", WRONG);
    }
    desk.write("roster.csv", "Identifier,Full name\nParticipant 1,Li Wei\nParticipant 2,Li Wei\n");
    for roster in ["", "--roster roster.csv"] {
        assert_eq!(
            marks(&desk, &format!("-p max hw-sum hw-max {roster}"), "id|total"),
            ["1|12", "2|1"]
        );
    }
}

#[test]
fn one_students_folder_is_one_student() {
    needs!("python3");
    let desk = homework();
    let folder = "Ida Berg_21_assignsubmission_file";
    desk.write(&format!("{folder}/v1.py"), WRONG).write(&format!("{folder}/v2.py"), SUM);
    assert_eq!(marks(&desk, &format!("'{folder}'"), "student|id|verdict"), ["Ida Berg|21|AC"]);
    desk.write("omar/sum.py", SUM).write("omar/report.pdf", "");
    assert_eq!(marks(&desk, "omar", "student|verdict"), ["omar|AC"]);
}

#[test]
fn canvas_names_may_start_with_digits_and_files_end_in_a_uuid() {
    needs!("python3");
    let desk = homework();
    let uuid = "0b1c2d3e-4f50-4617-8899-aabbccddeeff";
    desk.write(
        &format!("class/77ida_101_5001_main-{uuid}.py"),
        "import tools\nprint(tools.total())",
    );
    desk.write(
        &format!("class/77ida_101_5002_tools-{uuid}.py"),
        "def total(): return sum(map(int, input().split()))",
    );
    assert_eq!(marks(&desk, "class", "student|id|verdict"), ["77ida|101|AC"]);
}

#[test]
fn a_copys_number_or_a_problems_name_is_no_login() {
    needs!("python3");
    let desk = homework();
    desk.write(
        "roster.csv",
        "id,email\n7001,ida@example.org\n7002,ida2@example.org\n7003,sum@example.org\n",
    );
    for (file, marked) in
        [("ida (2)", ""), ("ida_2", ""), ("ida2", "7002"), ("ida2 (1)", "7002"), ("sum", "")]
    {
        desk.zip("class.zip", &[(&format!("{file}.py"), SUM), ("nobody.py", WRONG)]);
        let rows = marks(&desk, "class.zip --roster roster.csv", "id|verdict");
        assert!(rows.contains(&format!("{marked}|AC")), "{file}: {rows:?}");
    }
}

#[test]
fn accents_tell_namesakes_apart_and_a_strangers_number_is_no_id() {
    needs!("python3");
    let desk = homework();
    desk.write("roster.csv", "id,name\n21,Lê Hùng\n22,Lê Hưng\n23,Søren Åberg\n");
    moodle(&desk, "class", "Lê Hưng_1", SUM);
    moodle(&desk, "class", "Soren Aberg_2", WRONG);
    moodle(&desk, "class", "Zoe New_21", SUM);
    assert_eq!(
        marks(&desk, "class --roster roster.csv", "id|verdict"),
        ["22|AC", "23|WA", "|AC", "21|"]
    );
}

#[test]
fn a_folder_of_several_students_is_nobodys() {
    needs!("python3");
    let desk = homework();
    desk.write("roster.csv", "id,name\n1,Ida Berg\n2,Omar Aziz\n3,Lu Wen\n");
    desk.write("class/A/ida_berg.py", SUM)
        .write("class/A/omar_aziz.py", WRONG)
        .write("class/lu_wen.py", SUM);
    desk.run("judge -p sum class --roster roster.csv")
        .says(1, &["name each folder of students"])
        .lacks("nothing was handed in");
    let rows = marks(&desk, "class/A class/lu_wen.py --roster roster.csv", "id|verdict");
    assert_eq!(rows, ["1|AC", "2|WA", "3|AC"]);
}

#[test]
fn a_helper_among_all_students_files_serves_only_its_owner() {
    needs!("gcc", "python3");
    let desk = homework();
    desk.write("roster.csv", "id,name\n1,Ida Berg\n2,Omar Aziz\n3,Lu Wen\n4,Di\n");
    let using = |header| format!("#include \"{header}\"\nint main() {{ return puts(THREE) < 0; }}");
    let header = "#include <stdio.h>\n#define THREE \"3\"";
    desk.write("class/ida_berg.c", using("ida_util.h")).write("class/ida_util.h", header);
    desk.write("class/omar_aziz.c", using("ida_util.h")).write("class/lu_wen.c", using("add.h"));
    desk.write("class/add.h", header).write("class/add (1).h", header);
    desk.write("class/di.py", "import di_util\nprint(di_util.total())");
    desk.write("class/di_util.py", "def total(): return sum(map(int, input().split()))");
    assert_eq!(
        marks(&desk, "class --roster roster.csv", "id|verdict"),
        ["4|AC", "1|AC", "3|", "2|CE"]
    );
}
