//! Finding a problem's statement, in whatever form its format keeps it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;
use whorl_package::description::Format;
use whorl_package::read::Yaml;
use whorl_package::{Error, Problem, files};
use whorl_runner::fill_constants;

use crate::{files_within, latex};

static LONE_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:statement|problem|task)(?:[._-](?<language>[a-z]{2}))?\.\w+$")
        .expect("the pattern is valid")
});
const POLYGON_LANGUAGES: [(&str, &str); 3] =
    [("english", "en"), ("russian", "ru"), ("chinese", "zh")];
const POLYGON_SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Markup {
    Markdown,
    Latex,
    Pdf,
}

pub(crate) struct Statement {
    pub title: String,
    /// By language, those that the texts in Markdown had.
    pub titles: BTreeMap<String, String>,
    /// By language. One in Markdown is without its title.
    pub texts: BTreeMap<String, (Markup, Vec<u8>)>,
    /// Pictures and the like, by the paths that the texts use.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Markup {
    fn of(name: &str) -> Option<Self> {
        [Self::Markdown, Self::Latex, Self::Pdf]
            .into_iter()
            .find(|markup| name.ends_with(&format!(".{}", markup.extension())))
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Latex => "tex",
            Self::Pdf => "pdf",
        }
    }
}

impl Statement {
    /// Where there is none, it has only a title.
    pub(crate) fn of(problem: &Problem, losses: &mut Vec<String>) -> Result<Self, Error> {
        let title = problem.title.clone().unwrap_or(problem.name.clone());
        let mut statement =
            Self { title, titles: BTreeMap::new(), texts: BTreeMap::new(), files: Vec::new() };
        statement.read_icpc(problem)?;
        statement.read_polygon(&problem.root)?;
        if statement.texts.is_empty() && !problem.is_builtin() {
            statement.read_lone_files(&problem.root, losses)?;
        }

        if statement.texts.is_empty() {
            losses.push("a statement, since none was found; write it as statement.md".to_owned());
            statement.texts.insert(
                "en".to_owned(),
                (Markup::Markdown, b"The statement is yet to be written.\n".to_vec()),
            );
        }
        Ok(statement)
    }

    pub(crate) fn title_in_latex(&self, language: &str) -> Option<String> {
        let text = String::from_utf8_lossy(&self.texts.get(language)?.1);
        let title = text.split_once("\\problemname{")?.1.split_once('}')?.0.trim();
        (!title.is_empty()).then(|| title.to_owned())
    }

    fn read_icpc(&mut self, problem: &Problem) -> Result<(), Error> {
        let Format::Icpc(package) = &problem.format else { return Ok(()) };
        let folders = ["statement", "problem_statement"].map(|name| problem.root.join(name));
        let folder = folders.iter().find(|folder| folder.is_dir()).unwrap_or(&folders[0]);
        for (name, bytes) in files_within(folder)? {
            let middle = name.strip_prefix("problem.").filter(|rest| !rest.contains('/'));
            let Some((rest, markup)) = middle.zip(Markup::of(&name)) else {
                self.files.push((name, bytes));
                continue;
            };
            let language = rest.rsplit_once('.').map_or("en", |(language, _)| language).to_owned();
            if markup == Markup::Pdf {
                self.texts.entry(language).or_insert((markup, bytes));
            } else {
                let text = fill_constants(&bytes, &package.constants).map_err(Error::at(folder))?;
                self.texts.insert(language, (markup, text));
            }
        }

        let yaml = Yaml::read(&problem.root.join("problem.yaml"), &[])?;
        let by_language = || {
            yaml.get("name")
                .and_then(|names| names.text_at("en").or(names.entries().first()?.1.text()))
        };
        let in_latex = || self.title_in_latex(self.texts.keys().next()?);
        if let Some(title) = yaml.text_at("name").or_else(by_language).or_else(in_latex) {
            self.title = title;
        }
        Ok(())
    }

    fn read_polygon(&mut self, root: &Path) -> Result<(), Error> {
        for (folder, language) in POLYGON_LANGUAGES.into_iter().rev() {
            let mut parts =
                BTreeMap::from_iter(files_within(&root.join("statement-sections").join(folder))?);
            let mut take = |part: &str| {
                let bytes = whorl_checker::normalise(parts.remove(&format!("{part}.tex"))?);
                Some(latex::from_polygon(String::from_utf8_lossy(&bytes).trim()))
            };
            let Some(title) = take("name") else { continue };

            let mut text = format!("\\problemname{{{title}}}\n");
            for (part, heading) in POLYGON_SECTIONS {
                let heading = if heading.is_empty() {
                    String::new()
                } else {
                    format!("\\section*{{{heading}}}\n")
                };
                text.extend(take(part).map(|body| format!("\n{heading}{body}\n")));
            }

            self.title = title;
            self.texts.insert(language.to_owned(), (Markup::Latex, text.into_bytes()));
            self.files.extend(
                parts
                    .into_iter()
                    .filter(|(name, _)| !name.starts_with("example.") && !name.ends_with(".tex")),
            );
        }
        Ok(())
    }

    /// `statement.md` and its kin, with translations such as `statement.sv.md`.
    fn read_lone_files(&mut self, root: &Path, losses: &mut Vec<String>) -> Result<(), Error> {
        let mut found = BTreeMap::new();
        for path in files::entries(root)? {
            let name = files::name_of(&path).to_lowercase();
            if let Some((markup, parts)) = Markup::of(&name).zip(LONE_FILE.captures(&name)) {
                let language = parts.name("language").map_or("en", |language| language.as_str());
                let rank = (
                    markup == Markup::Pdf,
                    !name.starts_with("statement"),
                    markup == Markup::Latex,
                );
                found
                    .entry(language.to_owned())
                    .or_insert_with(Vec::new)
                    .push((rank, path, markup));
            }
        }

        // The last one gives the title.
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|(language, _)| language == "en");
        for (language, files) in found {
            if let Some((_, path, markup)) = files.into_iter().min_by_key(|(rank, ..)| *rank) {
                self.read_lone_file(path, markup, &language, losses)?;
            }
        }
        Ok(())
    }

    fn read_lone_file(
        &mut self,
        path: PathBuf,
        markup: Markup,
        language: &str,
        losses: &mut Vec<String>,
    ) -> Result<(), Error> {
        let root = &path.with_file_name("");
        if markup == Markup::Pdf {
            self.texts
                .insert(language.to_owned(), (markup, whorl_judge::Data::File(path).load_raw()?));
            return Ok(());
        }

        let mut text = files::read_text(&path)?;
        if let Some((title, rest)) = text
            .trim_start()
            .strip_prefix("# ")
            .map(|rest| rest.split_once('\n').unwrap_or((rest, "")))
        {
            self.title = title.trim().to_owned();
            self.titles.insert(language.to_owned(), self.title.clone());
            text = rest.trim_start_matches('\n').to_owned();
        }

        if text.contains("@{") {
            losses.push(format!("what the macros in {} stand for", files::name_of(&path)));
        }

        for name in pictures_in(&text, markup) {
            match files::inside(root, &name).ok().filter(|path| path.is_file()) {
                Some(path) => self.files.push((name, whorl_judge::Data::File(path).load_raw()?)),
                None => {
                    losses.push(format!("the picture {name}, which is not in the problem's folder"))
                }
            }
        }
        self.texts.insert(language.to_owned(), (markup, text.into_bytes()));
        Ok(())
    }
}

fn pictures_in(text: &str, markup: Markup) -> Vec<String> {
    if markup == Markup::Latex {
        let name = |rest: &str| Some(rest.split_once('{')?.1.split_once('}')?.0.to_owned());
        return text.split("\\includegraphics").skip(1).filter_map(name).collect();
    }
    let name = |event| {
        if let Event::Start(Tag::Image { dest_url, .. }) = event {
            Some(dest_url.to_string())
        } else {
            None
        }
    };
    Parser::new(text).filter_map(name).collect()
}
