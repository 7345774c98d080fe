//! Running the other right solutions on the new tests, whose answers only the reference has given.

use std::time::{Duration, Instant};

use whorl_judge::{Program, in_parallel};

use crate::arena::{Arena, is_overload};
use crate::{Dispute, Error, Findings, Witness};

/// For one solution, however short the audit is.
const LEAST_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Opinion {
    dispute: Option<Dispute>,
    warnings: Vec<String>,
}

impl Findings {
    pub(crate) fn find_disputes(&mut self, arena: &Arena, time: Duration) -> Result<(), Error> {
        let mut inputs = std::mem::take(&mut self.proposed);
        inputs.sort_by_key(|witness| witness.input.len());
        // What excuses a mutant of a slow subject excuses no other solution.
        inputs.iter_mut().for_each(|witness| witness.is_too_much_for_subject = false);
        let mut solutions = arena.bench.right_solutions();
        solutions.retain(|(name, _)| !inputs.is_empty() && Some(name) != self.subject.as_ref());
        let (jobs, reference) = (arena.bench.jobs(), arena.bench.rulebook().required_reference()?);
        let each = (time / solutions.len().div_ceil(jobs).max(1) as u32).max(LEAST_TIME);
        let opinions = in_parallel(jobs, solutions.len(), |index| {
            let (name, source) = &solutions[index];
            match arena.build(name, source)? {
                Ok(program) if program.key() == reference.key() => Ok(Opinion::default()),
                Ok(program) => opinion_of(arena, name, &program, &inputs, each),
                Err(warning) => Ok(Opinion { dispute: None, warnings: vec![warning] }),
            }
        });
        for opinion in opinions {
            let Opinion { dispute, warnings } = opinion?;
            self.disputes.extend(dispute);
            warnings.into_iter().for_each(|warning| self.warn(warning));
        }
        Ok(())
    }
}

fn opinion_of(
    arena: &Arena,
    name: &str,
    program: &Program,
    inputs: &[Witness],
    time: Duration,
) -> Result<Opinion, Error> {
    let (judge, started, mut opinion) = (arena.lone_judge()?, Instant::now(), Opinion::default());
    for (done, witness) in inputs.iter().enumerate() {
        if started.elapsed() > time {
            opinion.warnings.push(format!(
                "there was time to run {name} on {done} of the {} new tests; `whorl verify` runs all",
                inputs.len()
            ));
            break;
        }
        let Some(judgement) = arena.rejection(&judge, program, witness)? else { continue };
        if is_overload(judgement.verdict) {
            opinion.warnings.push(overload_of(name));
            continue;
        }
        opinion.dispute = Some(Dispute {
            name: name.to_owned(),
            input: witness.input.clone(),
            verdict: judgement.verdict,
            reason: judgement.reason.unwrap_or_default(),
        });
        break;
    }
    Ok(opinion)
}

pub(crate) fn overload_of(name: &str) -> String {
    format!("{name} exceeds the time or memory limit on a valid input that the reference handles")
}
