//! One test of `generators.yaml`.

use sha2::{Digest, Sha512};
use whorl_runner::{Source, Trust, fill_constants};

use crate::description::{Format, Script, Tool};
use crate::read::yaml::Yaml;
use crate::{Error, Problem, files};

const MAX_COUNT: usize = 100;
const MAX_RETRIES: f64 = 1000.0;
const SEEDS: u32 = 1 << 31;
const OWN_KEYS: [&str; 4] = ["generate", "copy", "count", "match"];
const TEXT_EXTENSIONS: &[&str] = Script::EXTENSIONS.split_at(9).0;

/// What a test takes from the folders around it, unless it says otherwise.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    solution: Option<Source>,
    salt: String,
    attempts: u32,
}

impl Inherited {
    pub(super) fn with(&self, yaml: &Yaml, problem: &Problem) -> Result<Self, Error> {
        let mut inherited = self.clone();
        if yaml.has_key("solution") {
            let path =
                |name: String| files::inside(&problem.root, name.trim().trim_start_matches('/'));
            let path = yaml.text_at("solution").map(path).transpose()?;
            inherited.solution = path.map(|path| Source::new(path, Trust::Confined));
        }
        if let Some(salt) = yaml.text_at("random_salt") {
            inherited.salt = salt;
        }
        if let Some(attempts) = yaml.number_at("retries")? {
            inherited.attempts = attempts.min(MAX_RETRIES) as u32;
        }
        Ok(inherited)
    }
}

/// Anything else is a folder.
pub(super) fn is_test(yaml: &Yaml) -> bool {
    !yaml.is_mapping() || OWN_KEYS.iter().chain(TEXT_EXTENSIONS).any(|key| yaml.has_key(key))
}

pub(super) fn unread_keys(yaml: &Yaml) -> Vec<String> {
    let known = [&OWN_KEYS, TEXT_EXTENSIONS, &["solution", "random_salt", "retries"]].concat();
    let mut warnings = yaml.unknown_keys(&known.join(" "));
    if yaml.has_key("match") {
        warnings.push(format!("{}: `match` is not checked", yaml.file().display()));
    }
    warnings
}

/// The values of `{count}`, one for each test that the entry makes.
pub(super) fn counts(yaml: &Yaml) -> Result<Vec<i64>, Error> {
    let Some(count) = yaml.get("count") else { return Ok(vec![1]) };
    let number = |text: &str| text.parse::<i64>().ok();
    let of_range = |text: String| {
        let (first, last) = text.split_once("..=").unwrap_or(("1", &text));
        Some((number(first)?..=number(last)?).take(MAX_COUNT + 1).collect())
    };
    let counts: Option<Vec<_>> = match count.items() {
        Some(items) => items.iter().map(|item| number(&item.text()?)).collect(),
        None => count.text().and_then(of_range),
    };
    counts.filter(|counts| (1..=MAX_COUNT).contains(&counts.len())).ok_or_else(|| {
        count.error(&format!(
            "must be a number, a list or a range such as 1..=5, for up to {MAX_COUNT} tests"
        ))
    })
}

pub(super) fn script(
    yaml: &Yaml,
    count: i64,
    inherited: &Inherited,
    assembled: &Yaml,
    problem: &Problem,
) -> Result<Script, Error> {
    let (command, copy) = match yaml.text() {
        Some(text) if text.ends_with(".in") => (None, text.strip_suffix(".in").map(str::to_owned)),
        Some(text) => (Some(text), None),
        None => (yaml.text_at("generate"), yaml.text_at("copy")),
    };

    let mut script = Script { solution: inherited.solution.clone(), ..Script::default() };
    script.copy =
        copy.map(|stem| files::inside(&problem.root.join("generators"), &stem)).transpose()?;
    if let Some(command) = command {
        let mut command = with_constants(&command, yaml, problem)?;
        if yaml.get("count").is_some() {
            command = command.replace("{count}", &count.to_string());
        }
        let words = files::split_words(yaml.file(), &command)?;
        let (name, arguments) =
            words.split_first().ok_or_else(|| yaml.error("names no generator"))?;
        let first_seed = seed(&inherited.salt, count, &command);
        let attempt = |attempt: u32| {
            let seed = ((first_seed + attempt) % SEEDS).to_string();
            arguments.iter().map(|argument| filled(argument, &seed)).collect()
        };
        let attempts = (0..inherited.attempts.max(1)).map(attempt).collect();
        script.generator = Some((generator(name, assembled, problem)?, attempts));
    }

    for &extension in TEXT_EXTENSIONS {
        let Some(value) = yaml.get(extension) else { continue };
        let linked = value.text_at("link");
        if let Some(mut text) = value.text() {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            script.texts.push((extension, text));
        } else if extension == "yaml" {
            script.texts.push((extension, value.to_text()));
        } else if let Some(target) =
            TEXT_EXTENSIONS.iter().find(|extension| linked.as_deref() == Some(extension))
        {
            script.links.push((extension, target));
        } else {
            return Err(value.error("must be a text, or a `link` to another of the test's files"));
        }
    }

    if script.generator.is_none() && script.copy.is_none() && script.texts.is_empty() {
        return Err(yaml.error("needs `generate`, `copy` or `in`"));
    }
    Ok(script)
}

fn with_constants(command: &str, yaml: &Yaml, problem: &Problem) -> Result<String, Error> {
    let Format::Icpc(package) = &problem.format else { return Ok(command.to_owned()) };
    let filled = fill_constants(command.as_bytes(), &package.constants);
    Ok(String::from_utf8_lossy(&filled.map_err(Error::at(yaml.file()))?).into_owned())
}

/// The last 31 bits of a SHA-512 hash, as BAPCtools has it.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let of_count = if count == 1 { String::new() } else { format!(":{}", count.saturating_sub(1)) };
    let hash = Sha512::digest(format!("{salt}{of_count}{}", command.trim()));
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) % SEEDS
}

/// Fills in `{name}`, and `{seed}` or such as `{seed:7}`.
fn filled(argument: &str, seed: &str) -> String {
    let argument = argument.replace("{name}", Script::STEM);
    let is_number =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|next| next.is_ascii_digit());
    if let Some((before, rest)) = argument.split_once("{seed")
        && let Some((label, after)) = rest.split_once('}')
        && (label.is_empty() || label.strip_prefix(':').is_some_and(is_number))
    {
        return format!("{before}{seed}{after}");
    }
    argument
}

fn generator(name: &str, assembled: &Yaml, problem: &Problem) -> Result<Tool, Error> {
    let folder = problem.root.join("generators");
    let mut names = assembled.items_at(name)?.into_iter().filter_map(|item| item.text());
    let first = names.next().unwrap_or(name.to_owned());
    let mut source = problem.tool(folder.join(&first));
    source.added_files = names.map(|name| folder.join(name)).collect();
    if !source.added_files.is_empty() {
        source.entry = Some(first.into());
    }
    Ok(Tool::Source(source.into()))
}
