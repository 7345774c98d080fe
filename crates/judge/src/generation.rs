//! Running a generator.

use whorl_checker::printable;
use whorl_runner::{Argument, Execution, Limits, Run};

use crate::ending::{blame, fault};
use crate::jury::built;
use crate::program::Body;
use crate::warm::Call;
use crate::{Error, Program, Session};

impl Session<'_> {
    /// What a generator prints, or with `file` what it writes under that name.
    pub fn generate(
        &mut self,
        generator: &Program,
        arguments: &[String],
        file: Option<&str>,
    ) -> Result<Vec<u8>, Error> {
        let program = match &generator.body {
            Body::Function(function) => {
                return Ok(
                    function(arguments, b"").map_err(|reason| blame(generator, reason, b""))?
                );
            }
            Body::Built(program) => program,
        };
        if let ([seed], None) = (arguments, file)
            && !seed.is_empty()
            && generator.files.is_empty()
        {
            let call =
                Call { seed: Some(seed), ..Call::new(program, &[], self.generator_limits()) };
            if let Some((output, _)) = self.run_warm(&call, b"")? {
                return Ok(output);
            }
        }

        let mut execution = self.generate_files(generator, arguments, file.as_slice())?;
        let Some(name) = file else { return Ok(execution.output) };
        execution.collected.pop().flatten().ok_or_else(|| {
            let reason = format!("it did not write the file {}", printable(name));
            blame(generator, reason, &execution.errors).into()
        })
    }

    /// A run of a generator that has ended well, with those of `files` that it wrote.
    pub fn generate_files(
        &self,
        generator: &Program,
        arguments: &[String],
        files: &[&str],
    ) -> Result<Execution, Error> {
        let mut run = Run::new(b"", self.generator_limits());
        run.arguments = arguments.iter().cloned().map(Argument::Text).collect();
        run.files = generator.files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
        run.collect = files.to_vec();
        let _shared = self.judge.share_cores();
        let execution = self.judge.runner().run(built(generator)?, &run)?;
        fault(generator, &execution, run.limits).map_or(Ok(execution), |fault| Err(fault.into()))
    }

    fn generator_limits(&self) -> Limits {
        Limits::for_tool(self.judge.rules().checker_time.saturating_mul(3))
    }
}
