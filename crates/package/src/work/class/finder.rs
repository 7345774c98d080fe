//! From the piles of files that students have handed in to a [`Class`].

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use encoding_rs::Encoding;
use whorl_runner::{Source, Trust, is_header};

use super::assignment::{Assignment, share_out};
use super::identity::{self, Origin, Pile};
use super::listing::{Content, Item, Names, NotCopied};
use super::program::{Assembler, entry_of, path_of};
use super::roster::{self, Person};
use super::{Class, Handin, Intake, NOTHING_HANDED_IN, Student, Work, download, kinds, nested};
use crate::archive::MAX_BYTES;
use crate::description::Format;
use crate::{Error, files};

/// In a large class each gets less: an equal part of what a zip file may unpack to.
const MAX_STUDENT_BYTES: u64 = 64 << 20;
const MAX_NOTES: usize = 5;

struct Finder<'a> {
    all: &'a [Assignment<'a>],
    names: Names,
    class: Class,
    /// Those that lie beside lone files, which may include them.
    headers: Vec<Item>,
    room_of_each: u64,
}

pub(super) fn find(paths: &[PathBuf], all: &[Assignment], intake: &Intake) -> Result<Class, Error> {
    let encoding = intake.encoding.as_deref().map(encoding_called).transpose()?;
    let people = intake.roster.as_ref().map(|path| roster::read(path, encoding)).transpose()?;
    if all.is_empty() {
        return Ok(Class::default());
    }
    let mut finder = Finder {
        all,
        names: Names { encoding, garbled: None },
        class: Class::default(),
        headers: Vec::new(),
        room_of_each: 0,
    };
    let piles = finder.piles(paths)?;
    finder.room_of_each = MAX_STUDENT_BYTES.min(MAX_BYTES / piles.len().max(1) as u64);
    let mut handers = vec![0; people.as_ref().map_or(0, Vec::len)];
    for pile in piles {
        let found = people.as_ref().map(|people| roster::find(people, &pile));
        let mut student = finder.student(pile, paths.len() > 1)?;
        match found.zip(people.as_ref()) {
            Some((Ok((index, doubt)), people)) => {
                student.notes.extend(doubt);
                student.take_name_of(&people[index]);
                handers[index] += 1;
                student.notes.extend(
                    (handers[index] > 1).then(|| "an earlier row is this student's too".to_owned()),
                );
            }
            Some((Err(reason), _)) => student.notes.push(reason.to_owned()),
            None => {}
        }
        finder.class.students.push(student);
    }
    let absent = people.iter().flatten().zip(handers).filter(|(_, count)| *count == 0);
    finder.class.students.extend(absent.map(|(person, _)| Student::absent(person, all.len())));
    Ok(finder.finish())
}

fn encoding_called(label: &str) -> Result<&'static Encoding, Error> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let known = "such as gbk, big5, shift_jis, euc-kr, cp866 or windows-1252";
        Error::at("--encoding".as_ref())(format!("`{label}` is no encoding, {known}"))
    })
}

impl Finder<'_> {
    fn piles(&mut self, paths: &[PathBuf]) -> Result<Vec<Pile>, Error> {
        let mut piles = Vec::new();
        for path in paths {
            let mut download = download::open(path, self.all, &mut self.names)?;
            self.class.has_folders |= download.is_class;
            for (item, reason) in download.strays {
                self.class.passed_over.push((item.shown.clone(), reason));
                self.headers.extend(is_header(item.name().as_ref()).then_some(item));
            }
            if self.all.len() == 1 {
                piles.extend(download.piles);
                continue;
            }
            // A platform has a download for each problem, whose name then says which.
            let name = files::name_of(path);
            if download.is_class && paths.len() > 1 {
                for item in download.piles.iter_mut().flat_map(|pile| &mut pile.items) {
                    item.path = format!("{name}/{}", item.path);
                }
            }
            identity::merge(&mut piles, download.piles);
        }
        Ok(piles)
    }

    fn student(&mut self, mut pile: Pile, is_named_by_path: bool) -> Result<Student, Error> {
        let (mut notes, is_lone) = (Vec::new(), self.is_lone_program(&pile));
        let mut work = if is_lone {
            vec![self.lone_program(&pile.items[0])?]
        } else {
            pile.items = nested::open_zips(pile.items, &mut self.names)?;
            nested::close_environments(&mut pile.items);
            notes = self.notes_on(&pile.items);
            self.programs(&pile)?
        };
        for (work, assignment) in work.iter_mut().zip(self.all) {
            let refusal = work
                .program()
                .filter(|_| self.class.has_folders)
                .and_then(|own| why_not_allowed(own, assignment));
            if let Some(reason) = refusal {
                *work = Work::Nothing(reason);
            }
            match work {
                Work::Program(handin) if is_named_by_path => {
                    handin.entry.name.clone_from(&handin.entry.path)
                }
                Work::Nothing(reason) if reason == NOTHING_HANDED_IN && !notes.is_empty() => {
                    *reason = "nothing that was handed in can be read".to_owned();
                }
                _ => {}
            }
        }
        let submission = if is_named_by_path { pile.shown.clone() } else { pile.member };
        let is_told_by_path =
            is_named_by_path && self.all.len() == 1 && pile.origin == Origin::Folder;
        let is_plain = pile.origin == Origin::File || is_told_by_path;
        Ok(Student {
            label: if is_plain { submission.clone() } else { pile.name.clone() },
            submission,
            path: pile.shown,
            name: pile.name,
            id: pile.id,
            is_late: pile.is_late,
            notes,
            work,
        })
    }

    /// A file that the user has named is taken for a program, whatever its name.
    fn is_lone_program(&self, pile: &Pile) -> bool {
        let ([item], [only]) = (&pile.items[..], self.all) else { return false };
        let is_odd = || {
            !download::is_program(item, only)
                || kinds::without_txt(item.name(), only.languages()).is_some()
        };
        pile.origin == Origin::File && item.is_file() && (item.member == item.shown || !is_odd())
    }

    /// Where the next student's programs are put together.
    fn next_folder(&mut self) -> Result<PathBuf, Error> {
        let made = || tempfile::Builder::new().prefix("whorl-class-").tempdir();
        let stage = self
            .class
            .unpacked
            .take()
            .map_or_else(made, Ok)
            .map_err(Error::at(&std::env::temp_dir()))?;
        Ok(self.class.unpacked.insert(stage).path().join(self.class.students.len().to_string()))
    }

    fn lone_program(&mut self, item: &Item) -> Result<Work, Error> {
        let (mut room, mut unpacked) = (self.room_of_each, PathBuf::new());
        if path_of(item).is_none() {
            let folder = &self.next_folder()?;
            unpacked = folder.join(item.name());
            match item.copy_to(&unpacked, &mut room) {
                Ok(()) => {}
                Err(NotCopied::DiskFull(error)) => return Err(Error::at(folder)(error)),
                Err(NotCopied::Unreadable(error)) => {
                    return Ok(Work::Nothing(format!("it cannot be read: {error}")));
                }
                Err(NotCopied::TooLarge) => {
                    return Ok(Work::Nothing(format!("it takes more than {} MiB", room >> 20)));
                }
            }
            for header in &self.headers {
                // The compiler names one that is missing.
                let _ = header.copy_to(&folder.join(header.name()), &mut room);
            }
        }
        let path = path_of(item).unwrap_or(&unpacked);
        Ok(Work::Program(Box::new(Handin {
            entry: entry_of(item, Source::new(path, Trust::Confined)),
            file: item.name().to_owned(),
            guess: None,
            sources: vec![(item.name().to_owned(), path.to_owned())],
        })))
    }

    fn notes_on(&self, items: &[Item]) -> Vec<String> {
        let note = |item: &Item| match &item.content {
            _ if self.all.iter().all(|own| own.ignores(&item.path)) => None,
            Content::Unreadable(reason) => {
                let name = whorl_checker::excerpt(&item.path, 1, 60).concat();
                Some(format!("{name} was left out: {reason}"))
            }
            _ => None,
        };
        BTreeSet::from_iter(items.iter().filter_map(note)).into_iter().take(MAX_NOTES).collect()
    }

    fn programs(&mut self, pile: &Pile) -> Result<Vec<Work>, Error> {
        let folder = self.next_folder()?;
        let (mut room, mut used, mut work) = (self.room_of_each, BTreeSet::new(), Vec::new());
        let passed_over = &mut self.class.passed_over;
        for (share, assignment) in share_out(&pile.items, self.all).iter().zip(self.all) {
            let folder = folder.join(work.len().to_string());
            let mut assembler =
                Assembler { assignment, folder, room: &mut room, passed_over, used: &mut used };
            let mut made = assembler.assemble(share)?;
            if let (Work::Program(handin), Some(source)) = (&mut made, filed_as(pile, assignment)) {
                handin.entry.source = source;
            }
            work.push(made);
        }
        let has_program = work.iter().any(|own| own.program().is_some());
        for item in pile.items.iter().filter(|item| has_program && !used.contains(&item.shown)) {
            let reason = match item.content {
                _ if self.all.iter().all(|own| own.ignores(&item.path)) => continue,
                Content::Environment => "an environment",
                _ if !item.is_file() => continue,
                _ if self.all.len() > 1 && self.all[0].is_source(item) => {
                    "it is named after no problem"
                }
                _ => "not a part of the program",
            };
            passed_over.push((item.shown.clone(), reason.to_owned()));
        }
        Ok(work)
    }

    fn finish(self) -> Class {
        let mut class = self.class;
        let mut counts: HashMap<String, usize> = HashMap::new();
        for student in &class.students {
            *counts.entry(student.label.clone()).or_default() += 1;
        }
        for student in class.students.iter_mut().filter(|student| counts[&student.label] > 1) {
            let mark = student
                .id
                .as_ref()
                .filter(|_| student.notes.is_empty())
                .unwrap_or(&student.submission);
            student.label = format!("{} ({mark})", student.label);
        }
        let programs = class.students.iter().filter_map(|student| student.work.first()?.program());
        class.entries = programs.map(|handin| handin.entry.clone()).collect();
        class.warnings.extend(self.names.garbled.map(|name| {
            format!("names such as {name} are not in UTF-8; if they look wrong, give their encoding, as in --encoding gbk")
        }));
        class
    }
}

/// A language that the problem does not allow is no fault of the jury's.
fn why_not_allowed(handin: &Handin, assignment: &Assignment) -> Option<String> {
    let Format::Icpc(package) = &assignment.problem?.format else { return None };
    let (language, _) = assignment.runner.identify(&handin.entry.source).ok()?;
    let named = Source::new(&handin.file, Trust::Confined);
    package.require_allowed(&named, language.id()).err().map(|error| error.to_string())
}

/// One of the problem's own submissions is judged where it is, with all that the package says of it.
fn filed_as(pile: &Pile, assignment: &Assignment) -> Option<Source> {
    let mut filed = assignment.problem?.submissions.iter();
    let is_filed = filed.any(|filed| files::is_same(&filed.source.path, pile.shown.as_ref()));
    is_filed.then(|| Source::new(&pile.shown, Trust::Confined))
}

impl Student {
    fn absent(person: &Person, problems: usize) -> Self {
        Self {
            submission: person.name.clone(),
            path: String::new(),
            name: person.name.clone(),
            label: person.name.clone(),
            id: person.id.clone(),
            is_late: None,
            notes: Vec::new(),
            work: vec![Work::Nothing(NOTHING_HANDED_IN.to_owned()); problems],
        }
    }

    fn take_name_of(&mut self, person: &Person) {
        self.name.clone_from(&person.name);
        self.label.clone_from(&person.name);
        self.id = person.id.clone().or(self.id.take());
        self.is_late = self.is_late.max(person.is_late);
    }
}
