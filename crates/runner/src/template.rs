//! Filling the placeholders of a language's commands. Values are never split or read again.

use std::path::Path;

#[derive(Debug, Clone, Default)]
pub(crate) struct Placeholders {
    values: Vec<(&'static str, Vec<String>)>,
}

impl Placeholders {
    /// A list gives several arguments where its placeholder is a whole argument.
    pub(crate) fn list(
        mut self,
        name: &'static str,
        values: impl IntoIterator<Item = String>,
    ) -> Self {
        self.values.insert(0, (name, values.into_iter().collect()));
        self
    }

    pub(crate) fn text(self, name: &'static str, value: impl ToString) -> Self {
        self.list(name, [value.to_string()])
    }

    pub(crate) fn path(self, name: &'static str, path: &Path) -> Self {
        self.text(name, path.display())
    }

    pub(crate) fn fill_all(&self, template: &[String]) -> Vec<String> {
        let fill = |argument: &String| match self.lookup(argument) {
            Some((values, "")) => values.to_vec(),
            _ => vec![self.fill(argument)],
        };
        template.iter().flat_map(fill).collect()
    }

    pub(crate) fn fill(&self, mut template: &str) -> String {
        let mut filled = String::new();
        while let Some(brace) = template.find('{') {
            filled += &template[..brace];
            template = match self.lookup(&template[brace..]) {
                Some((values, rest)) => {
                    filled += &values.join(" ");
                    rest
                }
                None => {
                    filled.push('{');
                    &template[brace + 1..]
                }
            };
        }
        filled + template
    }

    /// The values of the placeholder that `text` starts with, and the text after it.
    fn lookup<'t>(&self, text: &'t str) -> Option<(&[String], &'t str)> {
        let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
        let (_, values) = self.values.iter().find(|(known, _)| *known == name)?;
        Some((values, rest))
    }
}
