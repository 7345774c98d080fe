//! Inputs for a search, which may change with every version.
//!
//! The spec's generator only lays out an input that meets the spec. A `design` says what each field
//! is to look like, the `renderer` makes it so during the repair, and the reader has the last word.

mod curve;
mod design;
mod edge_values;
mod enlarge;
mod fields;
mod hints;
mod mutate;
mod network;
mod reach;
mod renderer;
mod shape;
mod spelling;
mod values;

pub use design::Design;
use design::Portion;
use fields::{Fields, Role};
use mutate::Mutator;
use renderer::Renderer;
use whorl_infer::freeform;
use whorl_spec::case::Record;
use whorl_spec::read::Layout;
use whorl_spec::writer::Writer;
use whorl_spec::{Dice, Scale, Spec};

use crate::repair::repair_with;

pub use hints::Hints;
pub use reach::{Reach, Span};

const TRIES: usize = 6;
/// The values that a change may add to an input, besides as many as it has bytes.
const ROOM: usize = 600;
/// A size that is divided stays at least this large, if it may be.
const LEAST_DIVIDED: i128 = 8;
const FEW_CASES: i128 = 2;

/// The size at which a [`Design`] becomes an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Every size is up to this. Of things that have a size of their own there are few, or they are short.
    UpTo(u64),
    /// Every size is this part of its largest; in a spec that has none, every number.
    Part(u64),
    /// Every size is at its largest, in the fewest cases that can fill a bound on their sum.
    FewestCases,
}

/// Makes the inputs that find what uniform ones miss. With a spec, all of them are valid by it.
///
/// ```
/// use whorl_fuzzer::explore::{Explorer, Hints};
/// use whorl_spec::Spec;
///
/// let spec: Spec = "s: [A-Z]{5}".parse()?;
/// let mut hints = Hints::default();
/// hints.add_source(br#"if s == "WHORL": crash()"#);
/// let explorer = Explorer::new(Some(&spec), hints);
/// assert!((0..50).any(|seed| explorer.mutate(b"AAAAA\n", b"AAAAA\n", seed).unwrap() == b"WHORL\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Explorer<'a> {
    spec: Option<&'a Spec>,
    fields: Fields,
    hints: Hints,
    may_leave_spec: bool,
}

impl<'a> Explorer<'a> {
    /// Without a spec, it changes lines and tokens, and knows nothing of what is valid.
    pub fn new(spec: Option<&'a Spec>, hints: Hints) -> Self {
        Self {
            spec,
            fields: spec.map(Fields::of).unwrap_or_default(),
            hints,
            may_leave_spec: spec.is_none(),
        }
    }

    /// Lets some mutations break the spec, for one that is a guess where validators know better.
    pub(crate) fn beyond_spec(self) -> Self {
        Self { may_leave_spec: true, ..self }
    }

    pub fn spec(&self) -> Option<&'a Spec> {
        self.spec
    }

    fn parse(&self, input: &[u8]) -> Option<(&'a Spec, Record)> {
        Some((self.spec?, self.spec?.read(input, Layout::Any, true).ok()?))
    }

    fn styled(
        &self,
        mut case: Record,
        design: &Design,
        reach: i128,
        room: usize,
    ) -> Option<Vec<u8>> {
        let spec = self.spec?;
        repair_with(spec, &mut case, &mut Renderer::new(spec, design, &self.hints, reach, room))?;
        let mut writer = Writer::default();
        case.write(spec, &spec.block, &mut writer);
        spec.validate(&writer.bytes).is_ok().then_some(writer.bytes)
    }

    /// An input of about the same size, with edge values, runs, tiny alphabets and the like.
    pub fn restyle(&self, input: &[u8], seed: u64, scale: Scale) -> Option<Vec<u8>> {
        let (spec, case) = self.parse(input)?;
        let reach = match scale {
            Scale::Within { size, magnitude } if magnitude < u64::MAX => magnitude.max(size).into(),
            _ => i128::MAX,
        };
        let mut dice = Dice::new(seed, 6);
        let tries = if scale == Scale::Largest { 1 } else { TRIES / 2 };
        (0..tries).find_map(|_| {
            let design = Design::suspicious(spec, &self.fields, &mut dice);
            self.styled(case.clone(), &design, reach, ROOM + input.len())
        })
    }

    /// An input that differs a little, and may have a part of `donor`.
    pub fn mutate(&self, input: &[u8], donor: &[u8], seed: u64) -> Option<Vec<u8>> {
        let mut dice = Dice::new(seed, 7);
        let changes = dice.pick(&[1, 1, 1, 1, 2, 2, 3, 5]);
        let leaves_spec = self.may_leave_spec && dice.chance(20);
        let parsed = if leaves_spec { None } else { self.parse(input) };
        let Some((spec, mut case)) = parsed else {
            let mutant = (0..changes)
                .fold(input.to_vec(), |input, _| freeform::mutate(&input, donor, &mut dice));
            return self.may_leave_spec.then_some(mutant);
        };
        let donor = self.parse(donor).map_or_else(|| case.clone(), |(_, donor)| donor);
        let scope = repair_with(spec, &mut case, &mut ())?;
        (0..2 * TRIES).find_map(|attempt| {
            let mut mutant = case.clone();
            let mut design = Design::plain(spec, dice.word());
            if let (Some(field), true) =
                (self.fields.all.get(dice.below(self.fields.all.len())), dice.chance(15))
            {
                design.styles[field.var] =
                    Design::suspicious(spec, &self.fields, &mut dice).styles[field.var];
            } else {
                let mut mutator = Mutator::new(spec, &self.hints, &scope, &mut dice);
                (0..if attempt < TRIES { changes } else { 1 })
                    .for_each(|_| mutator.mutate(&mut mutant, &donor));
            }
            let reach = dice.pick(&[10, 1000, i128::MAX]);
            self.styled(mutant, &design, reach, ROOM + input.len()).filter(|mutant| mutant != input)
        })
    }

    /// An input's numbers, the codes of its characters, and with a spec its strings' lengths.
    pub fn values(&self, input: &[u8]) -> Vec<i128> {
        match self.parse(input) {
            Some((spec, mut case)) => values::of_case(spec, &mut case),
            None => values::of_text(input),
        }
    }

    /// The input with one of its [`Self::values`] set, or as near to that as the spec allows.
    pub fn with_value(&self, input: &[u8], place: usize, value: i128) -> Option<Vec<u8>> {
        let Some((spec, mut case)) = self.parse(input) else {
            return if self.may_leave_spec {
                values::set_in_text(input, place, value)
            } else {
                None
            };
        };
        values::set_in_case(spec, &mut case, place, value)?;
        let changed = self.styled(case, &Design::plain(spec, 0), i128::MAX, 4 * ROOM + input.len());
        changed.filter(|changed| changed != input)
    }

    /// The designs that are known to be slow or to break hashes: sorted and organ-pipe arrays, paths,
    /// stars and grids, periodic and Thue-Morse strings, keys that collide, and others.
    pub fn families(&self, seed: u64) -> Vec<Design> {
        self.spec.map_or(Vec::new(), |spec| Design::families(spec, &self.fields, seed))
    }

    /// The designs that overflow a counter or an array at the largest size: all values equal, and
    /// rising in steps of one.
    pub fn extremes(&self, seed: u64) -> Vec<Design> {
        self.spec.map_or(Vec::new(), |spec| Design::extremes(spec, &self.fields, seed))
    }

    /// What is not random about a design, such as "`a` rising", each with the same design but for that.
    pub fn without_each_feature(&self, design: &Design) -> Vec<(String, Design)> {
        self.spec.map_or(Vec::new(), |spec| design.features(spec, &self.fields))
    }

    /// A design that differs a little.
    pub fn vary(&self, design: &Design, seed: u64) -> Design {
        design.varied(&self.fields, &mut Dice::new(seed, 8))
    }

    /// `None` if the spec allows no such input. The design must be this explorer's.
    pub fn render(&self, design: &Design, extent: Extent) -> Option<Vec<u8>> {
        let spec = self.spec?;
        let mut caps = vec![i128::MAX; spec.variables.len()];
        let is_square = !self.fields.outer_counts.is_empty()
            && (self.fields.has_grid || design.seed.is_multiple_of(4));
        for field in self.measures() {
            let most = field.range.1;
            caps[field.var] = match extent {
                Extent::UpTo(size) if is_square => 2 * i128::from(size.isqrt()),
                Extent::UpTo(_) if self.fields.outer_counts.contains(&field.var) => FEW_CASES,
                Extent::UpTo(size) => size.into(),
                Extent::FewestCases => spec.variables[field.var].fewest_to_fill.unwrap_or(most),
                Extent::Part(parts) => {
                    (most / i128::from(parts.max(1))).max(LEAST_DIVIDED.min(most))
                }
            };
        }

        let singles = self.measures().filter(|field| field.role == Role::Single);
        let reach = singles.map(|field| caps[field.var]).max().unwrap_or(i128::MAX);
        let input = spec.draw_largest(design.seed, &caps)?;
        let case = spec.read(&input, Layout::Strict, true).ok()?;
        self.styled(case, design, reach, ROOM + input.len())
    }

    /// An input whose lists repeat until they are as long as they may be, and end as those of
    /// `ending`. Each repetition has names of its own.
    pub fn enlarged(&self, input: &[u8], ending: &[u8]) -> Option<Vec<u8>> {
        let ((spec, mut case), (_, ending)) = (self.parse(input)?, self.parse(ending)?);
        enlarge::enlarge(spec, &self.fields, &mut case, &ending)?;
        self.styled(case, &Design::plain(spec, 0), i128::MAX, 0)
    }

    /// The start of an input, with half its sizes; in a spec that has none, half its numbers.
    pub fn halved(&self, input: &[u8]) -> Option<Vec<u8>> {
        let (spec, mut case) = self.parse(input)?;
        let mut design = Design::plain(spec, 0);
        self.fields.sizes().for_each(|size| design.styles[size.var].portion = Portion::Half);
        if self.fields.sizes().next().is_none() {
            values::halve_numbers(spec, &mut case);
        }
        self.styled(case, &design, i128::MAX, 0).filter(|half| half != input)
    }

    /// The fields that say how large an input is.
    fn measures(&self) -> impl Iterator<Item = &fields::Field> {
        let has_sizes = self.fields.sizes().next().is_some();
        self.fields.all.iter().filter(move |field| {
            if has_sizes { field.has_size } else { field.role == Role::Single }
        })
    }

    /// The largest that any size may be; in a spec that has none, any number.
    pub(crate) fn largest_size(&self) -> u64 {
        let most = self.measures().map(|field| field.range.1).max().unwrap_or(1);
        most.max(1).try_into().unwrap_or(u64::MAX)
    }

    /// The name and the value of an input's largest size; in a spec that has none, of its largest number.
    pub(crate) fn size_of(&self, input: &[u8]) -> Option<(&'a str, u64)> {
        let sizes = self.sizes_of(input).into_iter();
        sizes.reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    /// As [`Self::size_of`], for all of its sizes.
    pub(crate) fn sizes_of(&self, input: &[u8]) -> Vec<(&'a str, u64)> {
        let Some(spec) = self.spec else { return Vec::new() };
        let reach = Reach::of(self.spec, input);
        let size = |field: &fields::Field| {
            Some((&*spec.variables[field.var].name, reach.most(field.var)?.try_into().ok()?))
        };
        self.measures().filter_map(size).collect()
    }
}
