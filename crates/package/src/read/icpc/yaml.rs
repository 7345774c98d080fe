//! Reading the format's YAML files, in which real packages write a value in several ways.

use std::path::{Path, PathBuf};

use yaml_serde::Value;

use crate::{Error, files};

/// A value, with where it came from.
#[derive(Debug, Clone, Default)]
pub(super) struct Yaml {
    value: Value,
    file: PathBuf,
    key: String,
}

impl Yaml {
    /// A file that is not there is as good as an empty one.
    pub(super) fn read(file: &Path) -> Result<Self, Error> {
        let text = if file.is_file() { files::read_text(file)? } else { String::new() };
        let mut value: Value = yaml_serde::from_str(&text).map_err(Error::at(file))?;
        value.apply_merge().map_err(Error::at(file))?;
        if !value.is_null() && !value.is_mapping() {
            return Err(Error::at(file)("it must hold keys with values"));
        }
        Ok(Self { value, file: file.to_owned(), key: String::new() })
    }

    pub(super) fn file(&self) -> &Path {
        &self.file
    }

    pub(super) fn error(&self, reason: &str) -> Error {
        Error::at(&self.file)(format!("`{}` {reason}", self.key))
    }

    pub(super) fn get(&self, key: &str) -> Option<Self> {
        let value = self.value.get(key).filter(|value| !value.is_null())?;
        Some(Self { value: value.clone(), file: self.file.clone(), key: key.to_owned() })
    }

    pub(super) fn entries(&self) -> Vec<(String, Self)> {
        let entry = |(key, value): (&Value, &Value)| {
            let key = scalar(key)?;
            Some((key.clone(), Self { value: value.clone(), file: self.file.clone(), key }))
        };
        self.value.as_mapping().into_iter().flatten().filter_map(entry).collect()
    }

    pub(super) fn is_mapping(&self) -> bool {
        self.value.is_mapping()
    }

    pub(super) fn text(&self) -> Option<String> {
        scalar(&self.value)
    }

    /// A list as it is, or one string split at blanks.
    pub(super) fn words(&self) -> Result<Vec<String>, Error> {
        let words = match &self.value {
            Value::Sequence(items) => items.iter().map(scalar).collect(),
            single => {
                scalar(single).map(|text| text.split_whitespace().map(str::to_owned).collect())
            }
        };
        words.ok_or_else(|| self.error("must be a string or a list of strings"))
    }

    pub(super) fn words_at(&self, key: &str) -> Result<Vec<String>, Error> {
        Ok(self.get(key).map(|value| value.words()).transpose()?.unwrap_or_default())
    }

    pub(super) fn number_at(&self, key: &str) -> Result<Option<f64>, Error> {
        let number = |value: Self| {
            value
                .text()
                .and_then(|text| text.parse().ok())
                .filter(|number: &f64| number.is_finite())
                .ok_or_else(|| value.error("must be a number"))
        };
        self.get(key).map(number).transpose()
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}
