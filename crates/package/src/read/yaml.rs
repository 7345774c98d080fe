//! Reading YAML files, in which real packages write a value in several ways.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::UserMessageFormatter;
use serde_saphyr::options::NonFiniteFloatPolicy;

use super::values::unknown_key;
use crate::{Error, files};

#[derive(Clone, Default)]
enum Value {
    #[default]
    Null,
    Text(Rc<str>),
    /// A number or a truth value. It is read as a text is: where a key wants one, it may be quoted.
    Bare(Rc<str>),
    List(Rc<[Value]>),
    Map(Rc<[(String, Value)]>),
}

#[derive(Clone)]
pub struct Yaml {
    value: Value,
    file: Rc<Path>,
    key: String,
}

impl Default for Yaml {
    fn default() -> Self {
        Self { value: Value::Null, file: Path::new("").into(), key: String::new() }
    }
}

impl Yaml {
    /// A file that is not there is as good as an empty one. The parser's own limits hold: 64 levels
    /// and 250,000 values.
    pub fn read(file: &Path, constants: &[(String, String)]) -> Result<Self, Error> {
        Self::parse(file, &files::read_text_if_any(file)?, constants)
    }

    pub fn parse(file: &Path, text: &str, constants: &[(String, String)]) -> Result<Self, Error> {
        let text =
            whorl_runner::fill_constants(text.as_bytes(), constants).map_err(Error::at(file))?;
        let options = serde_saphyr::options! {
            strict_booleans: true,
            leading_zero_numbers_as_strings: true,
            allow_numeric_underscores: false,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            with_snippet: false,
        };
        let parsed = serde_saphyr::from_slice_with_options(&text, options);
        let for_users =
            |error: serde_saphyr::Error| error.render_with_formatter(&UserMessageFormatter);
        let value: Value = parsed.map_err(for_users).map_err(Error::at(file))?;
        if !matches!(value, Value::Null | Value::Map(_)) {
            return Err(Error::at(file)("it must hold keys with values"));
        }
        Ok(Self { value, file: file.into(), key: String::new() })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn error(&self, reason: &str) -> Error {
        self.error_at(&self.key, reason)
    }

    pub(crate) fn error_at(&self, key: &str, reason: &str) -> Error {
        Error::at(&self.file)(format!("`{key}` {reason}"))
    }

    fn pairs(&self) -> &[(String, Value)] {
        if let Value::Map(pairs) = &self.value { pairs } else { &[] }
    }

    fn within(&self, (key, value): &(String, Value)) -> Self {
        Self { value: value.clone(), file: Rc::clone(&self.file), key: key.clone() }
    }

    /// `None` also for a key without a value.
    pub fn get(&self, key: &str) -> Option<Self> {
        let is_meant =
            |(name, value): &&(String, Value)| name == key && !matches!(value, Value::Null);
        self.pairs().iter().find(is_meant).map(|pair| self.within(pair))
    }

    pub fn entries(&self) -> Vec<(String, Self)> {
        self.pairs().iter().map(|pair| (pair.0.clone(), self.within(pair))).collect()
    }

    /// A warning for each key that is not among the `known`, which are parted by blanks.
    pub(crate) fn unknown_keys(&self, known: &str) -> Vec<String> {
        let keys = self.pairs().iter().map(|(key, _)| key);
        let unknown = keys.filter(|key| !known.split_whitespace().any(|known| known == *key));
        unknown.map(|key| unknown_key(&self.file, key)).collect()
    }

    pub(crate) fn is_mapping(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.pairs().iter().any(|(name, _)| name == key)
    }

    /// `None` for anything but a list.
    pub fn items(&self) -> Option<Vec<Self>> {
        let Value::List(items) = &self.value else { return None };
        Some(items.iter().map(|item| Self { value: item.clone(), ..self.clone() }).collect())
    }

    pub(crate) fn items_at(&self, key: &str) -> Result<Vec<Self>, Error> {
        let items = |list: Self| list.items().ok_or_else(|| list.error("must be a list"));
        self.get(key).map_or(Ok(Vec::new()), items)
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.value.to_json()
    }

    /// A mapping as the text of a file of its own.
    pub fn to_text(&self) -> String {
        let line = |(key, value): &(String, Value)| format!("{key}: {}\n", value.to_json());
        self.pairs().iter().map(line).collect()
    }

    pub fn text(&self) -> Option<String> {
        self.value.text()
    }

    pub fn text_at(&self, key: &str) -> Option<String> {
        self.get(key)?.text()
    }

    /// A list as it is, or one string split at blanks.
    pub fn words(&self) -> Result<Vec<String>, Error> {
        let words = match &self.value {
            Value::List(items) => items.iter().map(Value::text).collect(),
            single => {
                single.text().map(|text| text.split_whitespace().map(str::to_owned).collect())
            }
        };
        words.ok_or_else(|| self.error("must be a string or a list of strings"))
    }

    pub(crate) fn words_at(&self, key: &str) -> Result<Vec<String>, Error> {
        Ok(self.get(key).map(|value| value.words()).transpose()?.unwrap_or_default())
    }

    pub fn number(&self) -> Result<f64, Error> {
        match self.text().map(|text| text.parse::<f64>()) {
            Some(Ok(number)) if number.is_finite() => Ok(number),
            _ => Err(self.error("must be a number")),
        }
    }

    pub(crate) fn number_at(&self, key: &str) -> Result<Option<f64>, Error> {
        self.get(key).map(|value| value.number()).transpose()
    }

    /// The `score` of Hydro and Luogu.
    pub(crate) fn score(&self) -> Result<Option<f64>, Error> {
        let score = self.number_at("score")?;
        if score.is_some_and(|score| !(0.0..1e15).contains(&score)) {
            return Err(self.error_at("score", "must be a number from 0 up"));
        }
        Ok(score)
    }

    /// Packages are written for a reader of YAML 1.1, which takes more words for a truth value.
    pub(crate) fn truth(&self) -> Result<bool, Error> {
        let index = self.one_of(&["true", "yes", "on", "false", "no", "off"]);
        Ok(index.map_err(|_| self.error("must be true or false"))? < 3)
    }

    /// The index of the value among `words`, in any letter case.
    pub fn one_of(&self, words: &[&str]) -> Result<usize, Error> {
        let text = self.text().unwrap_or_default();
        let index = words.iter().position(|word| word.eq_ignore_ascii_case(&text));
        index.ok_or_else(|| self.error(&format!("must be {}", words.join(" or "))))
    }
}

impl Value {
    fn text(&self) -> Option<String> {
        if let Self::Text(text) | Self::Bare(text) = self { Some(text.to_string()) } else { None }
    }

    fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Null => serde_json::Value::Null,
            Self::Text(text) => (**text).into(),
            Self::Bare(text) => text.parse().unwrap_or_else(|_| (**text).into()),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(pairs) => pairs.iter().map(|(key, value)| (key, value.to_json())).collect(),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(Value::Bare(truth.to_string().into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Bare(number.to_string().into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Bare(number.to_string().into()))
    }

    /// `Debug` keeps the point of `5.0`, which matters where a constant goes into a source.
    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Bare(format!("{number:?}").into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut pairs = Vec::new();
        while let Some((key, value)) = entries.next_entry::<Value, Value>()? {
            pairs.push((key.text().unwrap_or_default(), value));
        }
        Ok(Value::Map(pairs.into()))
    }
}
