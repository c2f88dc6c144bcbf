//! A slider step: one function, and the views of it that were asked for.

use vplay_ir::print::Names;

use crate::panes::loop_blocks;
use crate::slices::{describe, slice};
use crate::{Error, Estimate, Options, Program, Report, View};

impl Program {
    /// Vectorizes one function, and computes the views that `options` names.
    pub fn vectorize(&self, options: &Options) -> Result<Report, Error> {
        let module = self.accept(options)?;
        let _ = &self.first_choice;
        let _ = self.machine;
        let index = options.function.as_ref().map_or(Ok(0), |name| self.find(name))?;
        if module.functions.is_empty() {
            return Ok(Report::default());
        }
        let run = self.run(module, index, options);
        let wants = |view| options.views.as_deref().unwrap_or(&[View::Vplan, View::Sliced]).contains(&view);
        let mut report = Report { function: Some(run.scalar.signature.name.as_str().into()), ..Report::default() };
        let mut function = run.vector.into_owned();
        let in_loop = loop_blocks(&function, &[]);
        report.ir = self.function_pane(run.scalar, &in_loop);
        report.vector = self.function_pane(&function, &in_loop);
        let names = wants(View::Slices).then(|| Names::of(&function));
        let phis = slice(&mut function, options);
        if let Some(names) = names {
            report.slices = phis.iter().map(|phi| describe(phi, &function, &names, &self.source)).collect();
        }
        report.sliced = self.function_pane(&function, &in_loop);
        Ok(report)
    }

    /// Estimates one loop.
    pub fn estimate(&self, _: &Options) -> Result<Estimate, Error> {
        Err(Error::usage("the function has no loop".into()))
    }
}
