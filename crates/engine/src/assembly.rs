//! Runs the code generator on a function and its callees, and describes the result.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use vplay_gcn::{self as gcn, Compiled, Gpu, Limit, Work};
use vplay_ir::print::Names;
use vplay_ir::{self as ir, Arrange, Entity, Function, HashMap, Module, SideTable};

use crate::emit::Transformed;
use crate::limits::Budget;
use crate::source::Offsets;
use crate::{
    AccessCount, Assembly, Block, Emit, Error, HotLoop, LiveValue, OccupancyLimit, OccupancyStep,
    Opcode, Options, Pane, Program, Refusal, Resources,
};

impl Program {
    /// The GPU that `function` gets code for.
    pub(crate) fn gpu_for(&self, function: &Function) -> Result<Gpu, Refusal> {
        let machine = self.machine_for(function);
        Gpu::of(&machine).ok_or_else(|| Refusal {
            message: format!(
                "no assembly for {}: vplay's code generator covers gfx90a, gfx942, and gfx1100 with waves of 32",
                machine.name()
            ),
            span: None,
        })
    }

    /// Compiles `functions` as they are, and after them what they call, vectorized and sliced as `options` say.
    pub(crate) fn generate(
        &self,
        functions: &[&Function],
        options: &Options,
    ) -> Result<Vec<Compiled>, Refusal> {
        let compile = |function: &Function| {
            gcn::compile(function, self.gpu_for(function)?).map_err(|it| self.refusal(&it))
        };
        let mut all = functions
            .iter()
            .map(|function| compile(function))
            .collect::<Result<Vec<_>, _>>()?;
        let module = self.module().map_err(as_refusal)?;
        let mut next = 0;
        while let Some(caller) = all.get(next) {
            for name in caller.callees().cloned().collect::<Vec<_>>() {
                let is_new = !all.iter().any(|known| known.signature.name == name);
                if let Some(callee) = module.function(&name).filter(|_| is_new) {
                    let sliced = self
                        .transformed(module, callee, options, Emit::Sliced)
                        .map_err(as_refusal)?;
                    all.push(compile(&sliced.function)?);
                }
            }
            next += 1;
        }
        gcn::count_callees(&mut all);
        Ok(all)
    }

    /// The whole file for `functions`, which are sliced already, and for what they call.
    pub(crate) fn assembly_file(
        &self,
        functions: &[&Function],
        options: &Options,
    ) -> Result<String, Refusal> {
        let gpus = functions.iter().map(|function| self.gpu_for(function));
        let gpus = gpus.collect::<Result<Vec<_>, _>>()?;
        let Some(&gpu) = gpus
            .first()
            .filter(|&&first| gpus.iter().all(|&gpu| gpu == first))
        else {
            let message =
                "no assembly: a file needs at least one function, and one GPU for all of them"
                    .into();
            return Err(Refusal {
                message,
                span: None,
            });
        };
        let compiled = self.generate(functions, options)?;
        gcn::file(self.module().map_err(as_refusal)?, &compiled, gpu)
            .map_err(|refusal| self.refusal(&refusal))
    }

    /// What `--emit asm` prints.
    pub(crate) fn module_assembly(
        &self,
        module: &Module,
        only: Option<&Function>,
        options: &Options,
    ) -> Result<String, Error> {
        let mut functions = Vec::new();
        let budget = Budget::default();
        let mut launches = String::new();
        // Such a copy of a kernel with local memory has no code of its own, and none is needed.
        let spare = module.spare_kernel_copies();
        for parsed in only.map_or(&module.functions[..], core::slice::from_ref) {
            if only.is_none() && spare.contains(&parsed.signature.name) {
                continue;
            }
            let Transformed { function, launch } =
                self.transformed(module, parsed, options, Emit::Sliced)?;
            launches += &launch;
            budget.spend(parsed, &function)?;
            functions.push(function);
        }
        let functions: Vec<&Function> = functions.iter().collect();
        match self.assembly_file(&functions, options) {
            Ok(file) => Ok(launches + &file),
            Err(refusal) => Err(Error::input(refusal.message)),
        }
    }

    fn refusal(&self, refusal: &gcn::Refusal) -> Refusal {
        let line = self
            .source
            .line(refusal.span)
            .map(|line| format!(" (line {line})"));
        Refusal {
            message: refusal.to_string() + &line.unwrap_or_default(),
            span: self.source.span(refusal.span),
        }
    }

    /// The view of `function`. `hot` lists the blocks of the chosen loop, and `in_loop` those that are not folded away.
    pub(crate) fn assembly(
        &self,
        function: &Function,
        hot: &[ir::Block],
        in_loop: &SideTable<ir::Block, bool>,
        options: &Options,
    ) -> Assembly {
        let gpu = self.machine_for(function).name().into();
        let compiled = match self.generate(&[function], options) {
            Ok(mut all) => all.swap_remove(0),
            Err(refusal) => {
                return Assembly {
                    gpu,
                    refusal: Some(refusal),
                    ..Assembly::default()
                };
            }
        };
        let names = Names::of(function);
        let file = compiled.gpu().register_file();
        let mut steps: Vec<OccupancyStep> = (1..=file.most_waves)
            .rev()
            .map(|waves| OccupancyStep {
                waves,
                vgprs: file.most_for(waves),
            })
            .collect();
        steps.dedup_by_key(|step| step.vgprs);
        Assembly {
            gpu,
            refusal: None,
            pane: self.assembly_pane(&compiled, function, &names, in_loop),
            opcodes: opcodes(&compiled),
            resources: resources(&compiled),
            hot_loop: hot_loop(&compiled, hot),
            live_vgprs: compiled.lines.iter().map(|line| line.live_vgprs).collect(),
            values: self.live_values(&compiled, function, &names),
            steps,
        }
    }

    fn assembly_pane(
        &self,
        compiled: &Compiled,
        function: &Function,
        names: &Names,
        in_loop: &SideTable<ir::Block, bool>,
    ) -> Pane {
        let mut text = format!("{}:\n", compiled.signature.name.escape_debug());
        let (mut lines, mut blocks) = (Vec::new(), Vec::new());
        for block in &compiled.blocks {
            let is_given = block.block.index() < function.block_count();
            let name = if is_given {
                names.label(block.block)
            } else {
                &block.name
            };
            let start = text.len();
            text.extend([&block.label, ": ; ", name, "\n"]);
            for line in &compiled.lines[block.lines.clone()] {
                lines.push((
                    ir::Span::new(text.len() + 2, text.len() + 2 + line.text.len()),
                    line.origin,
                ));
                text.extend(["  ", &line.text, "\n"]);
            }
            blocks.push((
                name,
                ir::Span::new(start, text.len() - 1),
                !in_loop[block.block],
            ));
        }
        let offsets = Offsets::of(&text, self.positions());
        let block = |(name, span, skeleton): (&str, _, _)| Block {
            name: name.into(),
            span: offsets.span(span),
            skeleton,
        };
        Pane {
            items: lines
                .into_iter()
                .map(|(span, origin)| self.item(&offsets, span, origin))
                .collect(),
            mentions: Vec::new(),
            blocks: blocks.into_iter().map(block).collect(),
            text,
        }
    }

    fn live_values(
        &self,
        compiled: &Compiled,
        function: &Function,
        names: &Names,
    ) -> Vec<LiveValue> {
        let mut values = BTreeMap::new();
        for live in &compiled.values {
            let has_name = |value: &ir::Value| {
                value.index() < function.value_count() && !function[*value].ty.is_void()
            };
            let value = values.entry(live.value).or_insert_with(|| LiveValue {
                name: live
                    .value
                    .filter(has_name)
                    .map_or("", |value| names.value(value))
                    .into(),
                source: self.source.span(live.origin.span),
                registers: vec![],
                ranges: vec![],
            });
            value.registers.push(live.register);
            value
                .ranges
                .extend([live.lines.start as u32, live.lines.end as u32 - 1]);
        }
        values.into_values().collect()
    }
}

fn as_refusal(error: Error) -> Refusal {
    Refusal {
        message: error.message,
        span: None,
    }
}

fn opcodes(compiled: &Compiled) -> Vec<Opcode> {
    let mut explanations = HashMap::default();
    for line in &compiled.lines {
        let name = line.text.split(' ').next().unwrap_or_default();
        explanations.insert(name, line.explanation);
    }
    let mut named: Vec<(&str, &str)> = explanations.into_iter().collect();
    named.arrange();
    let opcode = |(name, explanation): (&str, &str)| Opcode {
        name: name.into(),
        explanation: explanation.into(),
    };
    named.into_iter().map(opcode).collect()
}

fn resources(compiled: &Compiled) -> Resources {
    let resources = compiled.resources;
    Resources {
        vgprs: resources.vgprs,
        agprs: resources.agprs,
        total_vgprs: resources.total_vgprs,
        sgprs: resources.sgprs,
        lds_bytes: resources.lds_bytes,
        scratch_bytes: resources.scratch_bytes,
        spills: resources.spilled_vgprs,
        sgpr_spills: resources.spilled_sgprs,
        occupancy: resources.occupancy,
        most_waves: compiled.gpu().register_file().most_waves,
        limited_by: match resources.limit {
            Limit::Hardware => OccupancyLimit::Hardware,
            Limit::Vgprs => OccupancyLimit::Vgprs,
            Limit::Sgprs => OccupancyLimit::Sgprs,
            Limit::Lds => OccupancyLimit::Lds,
            Limit::WorkGroup => OccupancyLimit::WorkGroup,
        },
        uncounted_calls: resources.has_uncounted_calls,
    }
}

/// The outermost loop whose header is among `blocks`.
fn hot_loop(compiled: &Compiled, blocks: &[ir::Block]) -> Option<HotLoop> {
    let mut headers = compiled
        .blocks
        .iter()
        .filter(|listed| blocks.contains(&listed.block));
    let range = headers.find_map(|header| header.repeats.clone())?;
    let lines = &compiled.lines[range.clone()];
    let count = |work: Work| lines.iter().filter(|line| line.work == work).count() as u32;
    let by_width = |kind: fn(u32) -> Work| {
        let all = [16, 12, 8, 4, 2, 1].map(|bytes| AccessCount {
            bytes,
            count: count(kind(bytes)),
        });
        all.into_iter().filter(|width| width.count > 0).collect()
    };
    Some(HotLoop {
        first_item: range.start as u32,
        last_item: range.end as u32 - 1,
        instructions: lines.len() as u32,
        loads: by_width(Work::Load),
        stores: by_width(Work::Store),
        packed: count(Work::Packed),
    })
}
