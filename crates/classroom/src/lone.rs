//! A program that is one file. It is judged where it lies, unless it must be unpacked, recoded or
//! kept from other students' headers.

use std::fs;
use std::path::{Path, PathBuf};

use whorl_package::Error;
use whorl_runner::{Source, Trust};

use crate::assignment::Assignment;
use crate::helpers::Headers;
use crate::listing::{Item, NotCopied};
use crate::program::entry_of;
use crate::{Handin, Work, encoding};

/// A larger file is no source that a person has typed.
const MAX_EXAMINED_BYTES: u64 = 1 << 20;

pub(crate) struct LoneFile<'a> {
    pub item: &'a Item,
    /// All that it may include. `None` if everything beside it is its author's.
    pub headers: Option<Headers<'a>>,
    pub assignment: &'a Assignment<'a>,
}

impl LoneFile<'_> {
    pub(crate) fn assemble(
        &self,
        mut room: u64,
        new_folder: impl FnOnce() -> Result<PathBuf, Error>,
    ) -> Result<Work, Error> {
        if let Some(doubt) = self.headers.as_ref().and_then(|headers| headers.doubt(self.item)) {
            return Ok(Work::Unsettled(doubt));
        }
        if let Some(path) = self.item.on_disk() {
            let is_undecoded = self.is_in_unstated_encoding(path);
            let can_be_decoded = is_undecoded && self.assignment.recoder.encoding.is_some();
            if !can_be_decoded && !self.could_include_others(path) {
                return Ok(self.program_at(path, is_undecoded));
            }
        }

        let folder = new_folder()?;
        let copy = folder.join(self.item.name());
        match self.item.copy_to(&copy, &mut room) {
            Ok(()) => {}
            Err(NotCopied::DiskFull(error)) => return Err(Error::at(&folder)(error)),
            Err(NotCopied::Unreadable(error)) => {
                return Ok(Work::Unusable(format!("it cannot be read: {error}")));
            }
            Err(NotCopied::TooLarge) => {
                return Ok(Work::Unusable(format!("it takes more than {} MiB", room >> 20)));
            }
        }
        for header in self.headers.iter().flat_map(|headers| &headers.allowed) {
            // The compiler names one that cannot be read.
            let copied = header.copy_to(&folder.join(&header.path), &mut room);
            if let Err(NotCopied::DiskFull(error)) = copied {
                return Err(Error::at(&folder)(error));
            }
        }

        let is_undecoded = self.assignment.is_source(self.item)
            && self.assignment.recoder.recode(&copy, self.assignment.languages())?;
        Ok(self.program_at(&copy, is_undecoded))
    }

    fn is_in_unstated_encoding(&self, path: &Path) -> bool {
        self.assignment.is_source(self.item)
            && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_EXAMINED_BYTES)
            && fs::read(path).is_ok_and(|text| encoding::is_unstated(path, &text))
    }

    fn could_include_others(&self, path: &Path) -> bool {
        let language = self.assignment.languages().of_file(path);
        self.headers.is_some()
            && self.assignment.runner.settings().sandbox
            && language.is_ok_and(|language| language.is_of_c_family())
    }

    fn program_at(&self, path: &Path, is_undecoded: bool) -> Work {
        let name = self.item.name().to_owned();
        Work::Program(Box::new(Handin {
            entry: entry_of(self.item, Source::new(path, Trust::Confined)),
            file: name.clone(),
            guess: None,
            in_unknown_encoding: is_undecoded.then(|| name.clone()),
            sources: vec![(name, path.to_owned())],
        }))
    }
}
