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

use crate::{files_within, latex, read_bytes};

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
        let (_, extension) = name.rsplit_once('.')?;
        [Self::Markdown, Self::Latex, Self::Pdf]
            .into_iter()
            .find(|one| one.extension() == extension)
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
            let text = b"The statement is yet to be written.\n".to_vec();
            statement.texts.insert("en".to_owned(), (Markup::Markdown, text));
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
                let Some(body) = take(part) else { continue };
                text += "\n";
                if !heading.is_empty() {
                    text += &format!("\\section*{{{heading}}}\n");
                }
                text += &format!("{body}\n");
            }

            self.title = title;
            self.texts.insert(language.to_owned(), (Markup::Latex, text.into_bytes()));
            parts.retain(|name, _| !name.starts_with("example.") && !name.ends_with(".tex"));
            self.files.extend(parts);
        }
        Ok(())
    }

    /// `statement.md` and its kin, with translations such as `statement.sv.md`.
    fn read_lone_files(&mut self, root: &Path, losses: &mut Vec<String>) -> Result<(), Error> {
        let mut found = Vec::new();
        for path in files::entries(root)? {
            let name = files::name_of(&path).to_lowercase();
            if let Some((markup, parts)) = Markup::of(&name).zip(LONE_FILE.captures(&name)) {
                let language = parts.name("language").map_or("en", |language| language.as_str());
                let rank = (
                    markup == Markup::Pdf,
                    !name.starts_with("statement"),
                    markup == Markup::Latex,
                );
                found.push((language.to_owned(), rank, path, markup));
            }
        }

        // The best file of each language is read, and the last one gives the title.
        found.sort_by_key(|(language, rank, ..)| (language == "en", language.clone(), *rank));
        found.dedup_by_key(|(language, ..)| language.clone());
        for (language, _, path, markup) in found {
            self.read_lone_file(path, markup, &language, losses)?;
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
            self.texts.insert(language.to_owned(), (markup, read_bytes(&path)?));
            return Ok(());
        }

        let mut text = files::read_text(&path)?;
        if let Some(heading) = text.trim_start().strip_prefix("# ") {
            let (title, rest) = heading.split_once('\n').unwrap_or((heading, ""));
            self.title = title.trim().to_owned();
            self.titles.insert(language.to_owned(), self.title.clone());
            text = rest.trim_start_matches('\n').to_owned();
        }

        if text.contains("@{") {
            losses.push(format!("what the macros in {} stand for", files::name_of(&path)));
        }

        for name in pictures_in(&text, markup) {
            match files::inside(root, &name).ok().filter(|path| path.is_file()) {
                Some(path) => self.files.push((name, read_bytes(&path)?)),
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
    let name = |event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.to_string()),
        _ => None,
    };
    Parser::new(text).filter_map(name).collect()
}
