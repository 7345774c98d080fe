//! The invariants of a class, over generated rosters and downloads.

use std::collections::BTreeSet;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use whorl_classroom::{Class, Intake};
use whorl_package::Problem;
use whorl_runner::Runner;
use whorl_workflow::Workbench;

use crate::desk::{Desk, needs};
use crate::students::homework;

const FIRST_NAMES: [&str; 6] = ["Ann", "Mary-Ann", "Bo", "José", "Wei", "Max"];
const SURNAMES: [&str; 5] = ["Lee", "Lee-Smith", "Kim", "Li", "van Dyk"];
const HIDDEN_INPUT: &str = "918273";
const HIDDEN_ANSWER: &str = "918274";

#[derive(Clone, Copy, PartialEq, Debug)]
enum Platform {
    Moodle,
    MoodleTeams,
    Canvas,
    Typed,
}

struct Person {
    first: &'static str,
    last: &'static str,
    /// The school's number, and the platform's.
    id: u32,
    number: u32,
    /// The index of the work that should earn their mark. A team shares one.
    work: usize,
    is_listed: bool,
}

struct Course {
    people: Vec<Person>,
    heading: &'static str,
    roster: Vec<String>,
    files: Vec<(String, String)>,
    /// The ids of those whom nothing could be mistaken for.
    plain_cases: Vec<String>,
}

fn signature(work: usize) -> String {
    format!("work_{work}_end")
}

impl Course {
    fn generate(seed: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let platforms =
            [Platform::Moodle, Platform::MoodleTeams, Platform::Canvas, Platform::Typed];
        let platform = platforms[seed as usize % platforms.len()];
        let size = rng.random_range(4..=8);
        let person = |index: usize| Person {
            first: FIRST_NAMES.choose(rng).unwrap(),
            last: SURNAMES.choose(rng).unwrap(),
            id: 2_023_001 + index as u32,
            number: 101 + index as u32,
            work: if platform == Platform::MoodleTeams { index / 2 } else { index },
            // The first two are always there, and show what kind of numbers the roster has.
            is_listed: index < 2 || rng.random_bool(0.85),
        };
        let people = Vec::from_iter((0..size).map(person));

        let is_german = rng.random_bool(0.3);
        let heading = match platform {
            Platform::Typed => "name,id",
            Platform::Canvas => "Student,ID,SIS User ID",
            _ if is_german => "ID,Vollständiger Name,Matrikelnummer,Gruppe",
            _ => "Identifier,Full name,ID number,Group",
        };
        let mut course = Self {
            people,
            heading,
            roster: Vec::new(),
            files: Vec::new(),
            plain_cases: Vec::new(),
        };
        let mut typo_targets = Vec::new();
        for (index, person) in course.people.iter().enumerate() {
            let Person { first, last, id, number, work, .. } = person;
            let word = if is_german { "Teilnehmer/in" } else { "Participant " };
            let team = if platform == Platform::MoodleTeams {
                format!("Team {work}")
            } else {
                String::new()
            };
            if person.is_listed {
                course.roster.push(match platform {
                    Platform::Typed => format!("{first} {last},{id}"),
                    Platform::Canvas => format!("\"{last}, {first}\",{number},{id}"),
                    _ => format!("{word}{number},{first} {last},{id},{team}"),
                });
            }
            if (index >= 2 && rng.random_bool(0.2))
                || (platform == Platform::MoodleTeams && index % 2 == 1)
            {
                continue;
            }

            // A mistyped id can be seen only if its owner has another name.
            let other = course.people.choose(rng).unwrap();
            let is_namesake = (other.first, other.last) == (first, last);
            let has_typo = platform == Platform::Typed
                && person.is_listed
                && !is_namesake
                && rng.random_bool(0.2);
            let typed_id = if has_typo { other.id } else { *id };
            if has_typo {
                typo_targets.push(other.id);
            }
            let squeezed = format!("{last}{first}").to_lowercase().replace([' ', '-'], "");
            let name = match platform {
                Platform::Moodle => format!("{first} {last}_{number}_assignsubmission_file/a.py"),
                // A team's number is of another series, and may be any participant's.
                Platform::MoodleTeams => {
                    format!("{team}_{}_assignsubmission_file/a.py", 102 + work)
                }
                Platform::Canvas => format!("{squeezed}_{number}_{}_a.py", 5000 + index),
                Platform::Typed => format!("{typed_id}_{first}_{last}.py"),
            };
            if course.files.iter().any(|(known, _)| *known == name) {
                continue;
            }
            let program = format!(
                "import sys\nline = input()\nprint(line, file=sys.stderr)\nprint(line, {})\n",
                signature(*work)
            );
            course.files.push((name, program));
            if person.is_listed && !has_typo {
                let shown_id = if platform == Platform::Canvas { number } else { id };
                course.plain_cases.push(shown_id.to_string());
            }
        }
        course
            .plain_cases
            .retain(|id| !typo_targets.iter().any(|target| target.to_string() == *id));
        course
    }

    fn save(&mut self, desk: &Desk, order: u64) {
        let rng = &mut ChaCha8Rng::seed_from_u64(order);
        self.files.shuffle(rng);
        self.roster.shuffle(rng);
        desk.zip(
            "class.zip",
            &Vec::from_iter(self.files.iter().map(|(name, text)| (&**name, &**text))),
        );
        desk.write("roster.csv", format!("{}\n{}\n", self.heading, self.roster.join("\n")));
    }

    fn person_with(&self, id: &str) -> Option<&Person> {
        let has_id =
            |person: &&Person| person.id.to_string() == id || person.number.to_string() == id;
        self.people.iter().find(has_id)
    }
}

/// Each row's name, id and program.
fn rows(desk: &Desk, bench: &Workbench) -> BTreeSet<(String, Option<String>, Option<String>)> {
    let intake = Intake { roster: Some(desk.path("roster.csv")), ..Intake::default() };
    let class =
        Class::find(&[desk.path("class.zip")], std::slice::from_ref(bench), &intake).unwrap();
    let row = |student: &whorl_classroom::Student| {
        let program = student.work[0].program().map(|handin| &handin.sources[0].1);
        (
            student.name.clone(),
            student.id.clone(),
            program.map(|path| std::fs::read_to_string(path).unwrap()),
        )
    };
    class.students.iter().map(row).collect()
}

#[test]
fn nobody_gets_anothers_mark_and_the_order_of_files_changes_nothing() {
    let desk = homework();
    let problem = Problem::open(&desk.path("sum")).unwrap();
    let runner = Runner::new(Default::default()).unwrap();
    let bench = Workbench::new(&problem, &runner, 1);
    let mut marked = 0;
    for seed in 0..400 {
        let mut course = Course::generate(seed);
        course.save(&desk, 1);
        let first = rows(&desk, &bench);
        course.save(&desk, 2);
        assert_eq!(first, rows(&desk, &bench), "seed {seed}");

        let context = format!("seed {seed}: {:#?}\n{first:#?}", course.roster);
        for (name, id, program) in &first {
            let (Some(id), Some(program)) = (id, program) else { continue };
            // An unlisted team's row has the team's number.
            let Some(person) = course.person_with(id).filter(|_| !name.starts_with("Team")) else {
                continue;
            };
            assert!(
                program.contains(&signature(person.work)),
                "{name} has another's work; {context}"
            );
            marked += 1;
        }
        for id in &course.plain_cases {
            let has_mark = first.iter().any(|row| row.1.as_ref() == Some(id) && row.2.is_some());
            assert!(has_mark, "{id} has no mark; {context}");
        }
    }
    assert!(marked > 1500, "{marked}");
}

#[test]
fn no_page_holds_anothers_code_or_anything_of_a_hidden_test() {
    needs!("python3");
    let desk = homework();
    desk.write("sum/tests/far.in", format!("{HIDDEN_INPUT} 1\n"))
        .write("sum/tests/far.ans", HIDDEN_ANSWER);
    desk.write("sum/whorl.toml", "visible = 'test*'");
    let mut signed = 0;
    for seed in 0..8 {
        let mut course = Course::generate(seed);
        course.save(&desk, seed);
        desk.run("judge -p sum class.zip --roster roster.csv --feedback pages").says(1, &[]);

        // The folder is used again, so a page of an earlier course would show here too.
        for (path, page) in desk.snapshot("pages") {
            let page = String::from_utf8(page).unwrap();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            assert!(
                ![HIDDEN_INPUT, HIDDEN_ANSWER, "far"].iter().any(|secret| page.contains(secret)),
                "{page}"
            );

            let works = Vec::from_iter((0..8).filter(|&work| page.contains(&signature(work))));
            assert!(works.len() <= 1, "seed {seed}: {stem} has {works:?}");
            let owner = stem.split('_').find_map(|part| course.person_with(part));
            if let (Some(owner), [work], false) = (owner, &works[..], stem.starts_with("Team")) {
                assert_eq!(owner.work, *work, "seed {seed}: {stem}");
                signed += 1;
            }
        }
    }
    assert!(signed > 20, "{signed}");
}
