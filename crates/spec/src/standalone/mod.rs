//! A spec as an input validator in C++, for judges that have no Whorl. `runtime.hpp` is the strict
//! reader of `read/` once more, and a test holds the two to the same answers.

mod automaton;
mod literals;

use literals::{expression, quoted};

use crate::Spec;
use crate::expression::{Expr, Var};
use crate::model::Series;
use crate::model::{Array, Block, Bounds, Content, Graph, Item, Kind, Order, Repeat, TreeShape};

const RUNTIME: &str = include_str!("runtime.hpp");

/// A regular expression that makes too large a table, or none.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "the regular expression in `{rule}` is too complex for a validator that runs without Whorl"
)]
pub struct TooComplex {
    /// The field as the spec writes it.
    pub rule: String,
}

impl Spec {
    /// The C++ source of a program that takes just the inputs that [`Self::validate`] takes. With
    /// `--group NAME` it also holds them to that one of `groups`. It exits with the first of
    /// `exit_codes` if the input is valid, and else with the second.
    pub fn to_validator(
        &self,
        groups: &[(&str, &Self)],
        exit_codes: [u8; 2],
    ) -> Result<String, TooComplex> {
        let mut source = RUNTIME.to_owned();
        let mut table = Vec::new();
        for (index, (name, spec)) in [("", self)].iter().chain(groups).enumerate() {
            let mut writer = Writer { spec, text: String::new(), depth: 0 };
            writer.function(index)?;
            source += &format!("\n{}", writer.text);
            table.push(format!("{{{}, spec_{index}}}", quoted(name.as_bytes())));
        }
        let ([valid, invalid], table) = (exit_codes, table.join(", "));
        Ok(format!(
            "{source}\nint main(int argc, char **argv) {{ return is_valid(argc, argv, {{{table}}}) ? {valid} : {invalid}; }}\n"
        ))
    }
}

struct Writer<'s> {
    spec: &'s Spec,
    text: String,
    depth: usize,
}

impl Writer<'_> {
    /// Indents by the braces that it opens and closes.
    fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
        self.depth += usize::from(line.ends_with('{'));
    }

    fn function(&mut self, index: usize) -> Result<(), TooComplex> {
        self.line(format!("static void spec_{index}() {{"));
        self.line(format!("std::vector<Field> field({});", self.spec.variables.len()));
        let state = Vec::from_iter(self.spec.state.iter().map(|var| format!("&field[{var}]")));
        self.line(format!("state = {{{}}};", state.join(", ")));
        self.items(&self.spec.block)?;
        self.line("}");
        Ok(())
    }

    fn items(&mut self, items: &[Item]) -> Result<(), TooComplex> {
        let mut tally = None;
        for item in items {
            self.item(item, tally)?;
            tally = if let Kind::Tally(_, bounds) = &item.kind { Some(bounds) } else { None };
        }
        Ok(())
    }

    fn item(&mut self, item: &Item, tally: Option<&Bounds>) -> Result<(), TooComplex> {
        let rule = &quoted(item.rule.as_bytes());
        match &item.kind {
            Kind::Tally(..) => {}
            Kind::EndOfLine => self.line("end_line();"),
            Kind::Literal(word) => self.line(format!("{};", one_of([word], rule))),
            Kind::Word(words) => self.line(format!("{};", one_of(words, rule))),
            Kind::Require(condition) => {
                self.line(format!("require({}, {rule});", expression(condition)))
            }
            Kind::Let(var, value) => {
                self.line(format!("field[{var}].value = {};", expression(value)))
            }
            Kind::Number(var, bounds) => {
                self.line("{");
                self.number(*var, &range(bounds), rule);
                self.line(format!("field[{var}].value = value;"));
                self.continue_series(*var, "{value, {}}", rule);
                self.line("}");
            }
            Kind::Text(var, alphabet, bounds) => {
                self.line("{");
                self.text(
                    *var,
                    &format!("text({}, {}, {rule})", quoted(alphabet), range(bounds)),
                    rule,
                );
            }
            Kind::Pattern(var, pattern) => {
                let table =
                    automaton::table(pattern).ok_or(TooComplex { rule: item.rule.clone() })?;
                self.line("{");
                self.line(format!("static const Automaton automaton = {table};"));
                self.text(
                    *var,
                    &format!("matching(automaton, {}, {rule})", pattern.holds_blanks),
                    rule,
                );
            }
            Kind::Grid(grid) => {
                let [height, width] = [&grid.height, &grid.width].map(expression);
                let [alphabet, once] = [&grid.alphabet, &grid.once].map(|set| quoted(set));
                self.line(format!(
                    "grid(size({height}), size({width}), {alphabet}, {once}, {rule});"
                ));
            }
            Kind::Array(array) => self.array(array, tally, rule),
            Kind::Repeat(repeat) => self.repeat(repeat, tally, rule)?,
        }
        Ok(())
    }

    /// Declares `value`.
    fn number(&mut self, var: Var, range: &str, rule: &str) {
        let variable = &self.spec.variables[var];
        let decimals = variable.decimals;
        let allows_negative_zero = variable.allows_negative_zero;
        self.line(format!(
            "const Int value = number({range}, {decimals}, {allows_negative_zero}, {rule});"
        ));

        let is_listed =
            |&listed: &i128| format!("value == {}", expression(&Expr::Constant(listed)));
        let listed = Vec::from_iter(variable.sieve.only.iter().map(is_listed)).join(" || ");
        let differs =
            |excepted| format!("differs(value, [&] {{ return {}; }})", expression(excepted));
        let conditions = variable
            .sieve
            .except
            .iter()
            .map(differs)
            .chain(variable.sieve.prime.then(|| "is_prime(value)".to_owned()));
        for condition in conditions.chain((!listed.is_empty()).then_some(listed)) {
            self.line(format!("require({condition}, {rule});"));
        }
    }

    /// Closes the braces that it stands in.
    fn text(&mut self, var: Var, reading: &str, rule: &str) {
        self.line(format!("const string value = {reading};"));
        if self.spec.variables[var].is_balanced {
            self.line(format!("require(is_balanced(value), {rule});"));
        }
        self.line(format!("field[{var}].set(value, {});", self.spec.variables[var].keeps_elements));
        self.continue_series(var, "{0, value}", rule);
        self.line("}");
    }

    fn continue_series(&mut self, var: Var, value: &str, rule: &str) {
        if self.spec.variables[var].series.is_some() {
            self.line(format!("field[{var}].series.add({value}, {rule});"));
        }
    }

    /// Opens the body of a loop, in which `index` counts from 0.
    fn open_loop(
        &mut self,
        count: &Expr,
        tally: Option<&Bounds>,
        is_inline: bool,
        index: Option<Var>,
        rule: &str,
    ) {
        let start = match tally {
            Some(bounds) => format!("unstated({}, {is_inline}, {rule}", range(bounds)),
            None => format!("stated(size({})", expression(count)),
        };
        self.line(format!("{start}, [&](Int index) {{"));
        self.line(
            index.map_or("(void)index;".to_owned(), |var| {
                format!("field[{var}].value = index + 1;")
            }),
        );
    }

    fn array(&mut self, array: &Array, tally: Option<&Bounds>, rule: &str) {
        let [low, high] = [&array.bounds.low, &array.bounds.high].map(expression);
        let bounds = format!("const Int low = {low}, high = {high};");
        self.line("{");
        self.line(format!("Series series = {};", series(array.series())));
        self.line("std::vector<Int> values;");
        if array.index.is_none() {
            self.line(&bounds);
        }

        self.open_loop(&array.length, tally, true, array.index, rule);
        if array.index.is_some() {
            self.line(&bounds);
        }

        self.number(
            array.var,
            if array.content == Content::Parents { "low, low + index" } else { "low, high" },
            rule,
        );
        self.line(format!("series.add({{value, {{}}}}, {rule});"));
        self.line("values.push_back(value);");
        self.line("});");
        self.line(format!("field[{}].set(std::move(values));", array.var));
        self.line("}");
    }

    fn repeat(
        &mut self,
        repeat: &Repeat,
        tally: Option<&Bounds>,
        rule: &str,
    ) -> Result<(), TooComplex> {
        self.line("{");
        for var in repeat.fields() {
            if let Some(rule) = self.spec.variables[var].series {
                self.line(format!("field[{var}].series = {};", series(rule)));
            }
        }

        if let Some(Graph {
            loopless,
            no_repeats,
            connected,
            directed,
            acyclic,
            ordered,
            routed,
            shape,
            first,
            ..
        }) = &repeat.graph
        {
            let [is_path, is_star] =
                [TreeShape::Path, TreeShape::Star].map(|one| *shape == Some(one));
            self.line(format!("Graph graph{{{loopless}, {no_repeats}, {connected}, {directed}, {acyclic}, {ordered}, {routed}, {is_path}, {is_star}, {first}}};"));
            self.line("const size_t first_edge = place.offset;");
        }

        if repeat.distinct {
            self.line("DistinctRecords records;");
        }

        for index in 0..repeat.keys.len() {
            self.line(format!("std::set<std::vector<Int>> key_{index};"));
        }
        for index in 0..repeat.sums.len() {
            self.line(format!("Int total_{index} = 0;"));
            self.line(format!("size_t excess_{index} = SIZE_MAX;"));
        }

        self.open_loop(&repeat.count, tally, repeat.is_inline, repeat.index, rule);
        self.line("const size_t start = place.offset;");
        if repeat.distinct {
            self.line("records.begin();");
        }

        self.record(&repeat.bodies, rule)?;
        self.line("require_progress(start);");
        self.require_of_record(repeat, rule);
        self.line("});");
        for (index, sum) in repeat.sums.iter().enumerate() {
            let rule = quoted(sum.rule.as_bytes());
            self.line(format!(
                "require_of_record(excess_{index} == SIZE_MAX, excess_{index}, {rule});"
            ));
        }

        if let Some(graph) = &repeat.graph {
            self.line(format!(
                "require_of_record(graph.is_complete({}), first_edge, {rule});",
                expression(&graph.nodes)
            ));
        }
        self.line("}");
        Ok(())
    }

    fn record(&mut self, bodies: &[Block], rule: &str) -> Result<(), TooComplex> {
        if let [only] = bodies {
            return self.items(only);
        }

        let first_word = |body: &'_ Block| {
            if let Kind::Literal(word) = &body[0].kind { word.clone() } else { String::new() }
        };
        self.line(format!(
            "switch ({}) {{",
            one_of(&Vec::from_iter(bodies.iter().map(first_word)), rule)
        ));
        for (index, body) in bodies.iter().enumerate() {
            self.line(format!("case {index}: {{"));
            self.items(&body[1..])?;
            self.line("} break;");
        }
        self.line("}");
        Ok(())
    }

    fn require_of_record(&mut self, repeat: &Repeat, rule: &str) {
        if let Some(graph) = &repeat.graph {
            let ends = repeat.bodies[0][graph.ends_at..]
                .iter()
                .take(2)
                .filter_map(|end| end.kind.declared());
            let ends = Vec::from_iter(ends.map(|var| format!("field[{var}].value"))).join(", ");
            self.line(format!("require_of_record(graph.takes({ends}), start, {rule});"));
        }

        if repeat.distinct {
            self.line(format!("require_of_record(records.is_new(), start, {rule});"));
        }

        for (index, key) in repeat.keys.iter().enumerate() {
            let rule = quoted(key.rule.as_bytes());
            for parts in key.parts.chunks(if key.is_pooled { 1 } else { key.parts.len() }) {
                let parts = Vec::from_iter(parts.iter().map(expression)).join(", ");
                self.line(format!("require_of_record(key_{index}.insert(std::vector<Int>{{{parts}}}).second, start, {rule});"));
            }
        }
        for (index, sum) in repeat.sums.iter().enumerate() {
            let term = expression(&sum.term);
            let limit = expression(&sum.limit);
            self.line(format!("total_{index} = add(total_{index}, {term});"));
            self.line(format!("excess_{index} = total_{index} <= {limit} ? SIZE_MAX : std::min(excess_{index}, start);"));
        }
    }
}

fn range(bounds: &Bounds) -> String {
    format!("{}, {}", expression(&bounds.low), expression(&bounds.high))
}

fn one_of<'w>(words: impl IntoIterator<Item = &'w String>, rule: &str) -> String {
    let words = Vec::from_iter(words.into_iter().map(|word| quoted(word.as_bytes())));
    format!("one_of({{{}}}, {rule})", words.join(", "))
}

fn series(Series { order, distinct }: Series) -> String {
    let order = match order {
        Order::Any => "ANY",
        Order::Rising => "RISING",
        Order::Falling => "FALLING",
    };
    format!("Series({order}, {distinct})")
}
