//! The answer to take away from a measurement.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::modules::WITHOUT_VECTORIZERS;
use super::statistics::tie;
use crate::command::shell_word;
use crate::program::title;
use crate::{
    Advice, Dialect, Experiment, FrontEnd, Language, Measurement, Options, Program, Tail, Variant,
    VariantKind,
};

impl Program {
    /// It rests on the follow-up's samples, as the winner of many was partly lucky in those that chose it.
    pub(super) fn advice(
        &self,
        options: &Options,
        experiment: &Experiment,
        measurement: &Measurement,
    ) -> Option<Advice> {
        let timing = |variant: u32| {
            let mut sweep = measurement.sweep.iter();
            sweep.find(|it| (it.size, it.variant) == (experiment.size, variant) && !it.differs)
        };
        let (clang, ours) = (timing(1)?, timing(measurement.best?)?);
        let best = experiment.variants.get(ours.variant as usize)?;
        let gain = clang.nanoseconds / ours.nanoseconds;

        let (vf, uf) = (best.vf, best.uf);
        let setting = match best.kind {
            VariantKind::Auto => format!("auto, which gives VF {vf} with UF {uf}"),
            _ => format!("VF {vf} with UF {uf}"),
        };
        let mut summary = format!(
            "The best setting is {setting}, at {:.2}× the speed of scalar code. ",
            ours.speed_up
        );
        let mut code = String::new();
        let pragma = measurement
            .follow_up
            .get(3)
            .and_then(|&index| timing(index));
        let is_source = matches!(
            self.info().front_end,
            Some(FrontEnd::Builtin | FrontEnd::Clang)
        );

        if tie(ours, clang) {
            summary += "That ties with `clang -O3`, so leave the loop to clang.";
        } else if gain < 1.0 {
            summary += &format!(
                "`clang -O3` is {:.2}× as fast as that, so leave the loop to clang.",
                1.0 / gain
            );
        } else if let (Some(pragma), Some(line), true) = (pragma, experiment.line, is_source)
            && (tie(pragma, ours) || pragma.nanoseconds < ours.nanoseconds)
            && !tie(pragma, clang)
        {
            summary += &format!(
                "That is {gain:.2}× the speed of `clang -O3`. With this pragma before the loop on line {line}, clang gained {:.2}×:",
                clang.nanoseconds / pragma.nanoseconds
            );
            code = format!("#pragma clang loop vectorize_width({vf}) interleave_count({uf})");
        } else {
            summary += &format!(
                "That is {gain:.2}× the speed of `clang -O3`. To build vplay's output into an object file:"
            );
            code = self.build_commands(options, experiment, best);
        }
        Some(Advice { summary, code })
    }

    fn build_commands(&self, options: &Options, experiment: &Experiment, best: &Variant) -> String {
        let opened = &self.options;
        let unnamed = match (self.info().language, self.info().dialect) {
            (Language::Llvm, _) => "source.ll",
            (_, Some(Dialect::Cpp)) => "source.cpp",
            _ => "source.c",
        };
        let mut words: Vec<String> = Vec::from([
            "vplay".into(),
            opened.name.as_deref().unwrap_or(unnamed).into(),
        ]);
        let mut add = |option: &str, value: &str| words.extend([option.into(), value.into()]);
        add("--target", experiment.target.name());
        let title = title(&experiment.function);
        add(
            "--function",
            if self.find(&title).is_ok() {
                &title
            } else {
                &experiment.function
            },
        );
        if best.kind == VariantKind::Fixed {
            add("--vf", &format!("{}", best.vf));
            add("--uf", &format!("{}", best.uf));
        }
        if options.tail == Tail::Fold {
            add("--tail", "fold");
        }
        if let Some(line) = options.nest_loop {
            add("--nest-loop", &format!("{line}"));
        }
        let lists = [
            ("--std", opened.standard.as_slice()),
            ("-I", &opened.include_folders),
            ("-D", &opened.defines),
            ("--instantiate", &opened.instantiate),
            ("--skip", &options.skip),
        ];
        for (option, values) in lists {
            values.iter().for_each(|value| add(option, value));
        }
        let switches = [
            ("--fast-math", opened.fast_math),
            ("--remainder-loops", opened.remainder_loops),
            ("--in-loop-reductions", options.in_loop_reductions),
            ("--as-llvm", options.as_llvm),
            ("--no-reshape", options.no_reshape),
        ];
        words.extend(switches.iter().filter(|it| it.1).map(|it| it.0.into()));

        let vplay: Vec<String> = words.iter().map(|word| quoted(word)).collect();
        format!(
            "{} -o vector.ll\nclang {} {WITHOUT_VECTORIZERS} -c vector.ll -o vector.o",
            vplay.join(" "),
            self.machine.clang_flags()
        )
    }
}

fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./=".contains(letter);
    match word.chars().all(is_plain) {
        true => word.into(),
        false => shell_word(word),
    }
}
