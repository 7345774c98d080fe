//! The passes that delete cases, queries, elements, nodes, edges and characters.

use std::ops::Range;

use whorl_spec::Spec;
use whorl_spec::case::{Record, Value};
use whorl_spec::expression::Var;
use whorl_spec::model::{Block, Kind};

use super::Shrinker;
use super::cut::Cut;

/// With no more records than this, each is tried alone.
const MAX_ISOLATED: usize = 64;

/// One count in a case: the path of (item, record) steps to its record, and its item there.
#[derive(Clone)]
pub(crate) struct Site {
    path: Vec<(usize, usize)>,
    item: usize,
    var: Var,
}

impl Site {
    /// Every count, outer ones first.
    pub(crate) fn all(spec: &Spec, case: &Record) -> Vec<Self> {
        let mut sites = Vec::new();
        collect(spec, &spec.block, case, &mut Vec::new(), &mut sites);
        sites.sort_by_key(|site| site.path.len());
        sites
    }

    /// `None` once an earlier cut has removed the record.
    fn resolve<'a>(
        &self,
        spec: &'a Spec,
        case: &'a mut Record,
    ) -> Option<(&'a mut Record, &'a Block)> {
        let (record, block) =
            self.path.iter().try_fold((case, &spec.block), |(record, block), &(item, index)| {
                let (Kind::Repeat(repeat), Value::Records(records)) =
                    (&block.get(item)?.kind, &mut record.values[item])
                else {
                    return None;
                };
                let record = records.get_mut(index)?;
                let body = &repeat.bodies[record.body];
                Some((record, body))
            })?;
        (block.get(self.item)?.kind.declared()? == self.var).then_some((record, block))
    }

    pub(crate) fn count(&self, spec: &Spec, case: &mut Record) -> usize {
        match self.resolve(spec, case).map(|(record, _)| &record.values[self.item]) {
            Some(Value::Number(count)) => (*count).try_into().unwrap_or(0),
            Some(Value::Text(text)) => text.len(),
            _ => 0,
        }
    }

    pub(crate) fn cut(&self, spec: &Spec, case: &mut Record, range: Range<usize>, follows: bool) {
        if let Some((record, block)) = self.resolve(spec, case) {
            Cut { spec, var: self.var, range, follows }.apply(record, block);
        }
    }
}

fn collect(
    spec: &Spec,
    block: &Block,
    record: &Record,
    path: &mut Vec<(usize, usize)>,
    sites: &mut Vec<Site>,
) {
    for (index, (item, value)) in block.iter().zip(&record.values).enumerate() {
        match (&item.kind, value) {
            (Kind::Repeat(repeat), Value::Records(records)) => {
                for (place, record) in records.iter().enumerate() {
                    path.push((index, place));
                    collect(spec, &repeat.bodies[record.body], record, path, sites);
                    path.pop();
                }
            }
            (&Kind::Pattern(var, _), _) => {
                sites.push(Site { path: path.clone(), item: index, var })
            }
            (kind, _) => {
                let free = kind.scalar().filter(|(var, bounds)| {
                    spec.variables[*var].is_size && (bounds.low != bounds.high)
                });
                sites.extend(free.map(|(var, _)| Site { path: path.clone(), item: index, var }));
            }
        }
    }
}

impl Shrinker<'_, '_> {
    pub(super) fn delete_ranges(&mut self) {
        let spec = self.spec;
        for site in Site::all(spec, &self.best) {
            if self.is_spent() {
                return;
            }
            if spec.variables[site.var].counts_cases {
                self.isolate(&site);
            }
            self.in_chunks(
                |case| site.count(spec, case),
                |_| 2,
                |case, range, way| site.cut(spec, case, range, way == 0),
            );
        }
    }

    fn isolate(&mut self, site: &Site) {
        let spec = self.spec;
        let count = site.count(self.spec, &mut self.best);
        if count <= MAX_ISOLATED {
            self.first_of(0..count, |case, &kept| {
                site.cut(spec, case, kept + 1..count, true);
                site.cut(spec, case, 0..kept, true);
            });
        }
    }
}
