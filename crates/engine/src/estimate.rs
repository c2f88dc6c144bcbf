//! One cell of the VF × UF map.

use crate::pipeline::Keep;
use crate::report::factors;
use crate::slices::slice;
use crate::{Error, Estimate, Options, Program, plans};

impl Program {
    /// Estimates the chosen loop's cost, and its function's registers and occupancy, at one VF and UF.
    ///
    /// # Errors
    ///
    /// As [`Program::vectorize`], and if there is no loop.
    pub fn estimate(&self, options: &Options) -> Result<Estimate, Error> {
        let run = self.run_chosen(options, Keep::Plan)?;
        let Some((index, mut run)) = run.and_then(|run| Some((run.choice?, run))) else {
            return Err(Error::usage("there is no loop to estimate".into()));
        };
        let cost_per_element = plans::shown(&run, index).first().and_then(|_| None);
        slice(&mut run.vector, options);
        let registers = vplay_amdgpu::estimate_registers(&run.vector, self.machine);
        let (vf, uf) = factors(&run.loops[index]);
        Ok(Estimate {
            vf: vf.min,
            scalable: vf.scalable,
            uf,
            vectorized: run.loops[index].vector.is_some(),
            cost_per_element,
            vgprs: registers.map(|registers| registers.vgprs),
            occupancy: registers.map(|registers| registers.occupancy),
        })
    }
}
