//! Goes from command to command, until one gives IR or errors that are the user's own.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use vplay_ir::parse::MAX_SOURCE_BYTES;
use vplay_ir::{Diagnostic, Module, Severity, Span};

use crate::command::Extras;
use crate::messages::{self, Message};
use crate::places::Places;
use crate::templates::Anchors;
use crate::{Answer, Command, Dialect, Request, headers, spaces, tidy};

/// How far the answers so far lead.
pub enum Outcome {
    /// This command must be run next.
    Needs(Command),
    /// The compiler has had its last word.
    Done(Compiled),
}

/// What a compiler made of a source.
#[derive(Default)]
pub struct Compiled {
    /// The module, unless a diagnostic is an error. Its spans point into the unit's text.
    pub module: Option<Module>,
    /// Errors, warnings, and a note for each template whose arguments vplay picked.
    pub diagnostics: Vec<Diagnostic>,
    /// The instances of templates that were added to the source, such as `softmax<float, 256>`.
    pub instances: Vec<String>,
}

/// Compiles as far as `answer_to` knows what each command did. It is given a command's id.
pub fn compile<'a>(request: &Request, answer_to: &dyn Fn(&str) -> Option<Answer<'a>>) -> Outcome {
    if let Some(message) = refusal(request) {
        return Outcome::Done(Compiled::failed(message));
    }
    let places = Places::new(request.unit, request.dialect);
    // The compiler would take the character that stands for a lost byte to be what the user wrote.
    let mut words = places.syntax.words.iter();
    if let Some(literal) = words.find(|word| word.is_literal() && word.text.contains('\u{FFFD}')) {
        let mut compiled = Compiled::failed(vplay_c::NOT_UTF8.into());
        compiled.diagnostics[0].span = Span::new(literal.start, literal.end());
        return Outcome::Done(compiled);
    }
    let mut anchors = Anchors::new(request, &places);
    let mut extras = Extras::default();
    let mut assumptions = Vec::new();
    // Each round but the last uses up a guess, a header to assume or one of four fallbacks, so this ends.
    loop {
        extras.anchors = anchors.text();
        let command = Command::new(request, &extras);
        let Some(answer) = answer_to(&command.id) else {
            return Outcome::Needs(command);
        };
        let mut messages = messages::read(answer.messages);
        let errors: Vec<Message> = messages
            .iter()
            .filter(|it| it.is_error && !it.is_cutoff())
            .cloned()
            .collect();
        if answer.succeeded {
            if anchors.add_absent_kernels(answer.output) {
                continue;
            }
            if !extras.skips_openmp && answer.output.contains("@__kmpc_alloc_shared") {
                extras.skips_openmp = true;
                continue;
            }
            let is_too_long = answer.output.len() > MAX_SOURCE_BYTES;
            if is_too_long && !extras.keeps_loops_rolled && request.dialect != Dialect::Rust {
                extras.keeps_loops_rolled = true;
                let message =
                    "`#pragma unroll` is ignored, as the IR is larger than 16 MiB with it";
                assumptions.push(Diagnostic::new(
                    Severity::Warning,
                    "compiler",
                    Span::NONE,
                    message,
                ));
                continue;
            }
        } else if !extras.is_old_clang && answer.messages.contains("argument '-opt-disable") {
            extras.is_old_clang = true;
            continue;
        } else if !extras.skips_missing && errors.iter().any(Message::is_about_missing_file) {
            extras.skips_missing = true;
            continue;
        } else if assume_headers(
            &errors,
            &places,
            request.dialect,
            &mut extras,
            &mut assumptions,
        ) {
            continue;
        } else if !errors.is_empty() && errors.iter().all(|error| anchors.is_to_blame(error)) {
            anchors.move_on(&errors);
            continue;
        }
        messages.retain(|message| !anchors.is_to_blame(message) || !message.is_error);
        let mut compiled = conclude(request, &places, answer, &messages);
        compiled.diagnostics.append(&mut assumptions);
        compiled.add_instances(anchors);
        return Outcome::Done(compiled);
    }
}

/// Why no command can serve.
fn refusal(request: &Request) -> Option<String> {
    let target = request.target.unwrap_or_default();
    if request.dialect.is_hip() && !target.is_gpu() {
        let (dialect, target) = (request.dialect.title(), target.name());
        return Some(format!(
            "clang compiles {dialect} only for a GPU, and {target} is none; choose one such as gfx90a"
        ));
    }
    let broken = request
        .instantiate
        .iter()
        .find(|instance| instance.contains(['\n', '\r']))?;
    Some(format!(
        "the instance `{}` must be written on one line",
        broken.trim()
    ))
}

/// Includes the standard headers that define what `errors` say is undeclared. Tells whether there were new ones.
fn assume_headers(
    errors: &[Message],
    places: &Places,
    dialect: Dialect,
    extras: &mut Extras,
    warnings: &mut Vec<Diagnostic>,
) -> bool {
    let before = extras.assumed.len();
    let syntax = &places.syntax;
    for error in errors
        .iter()
        .filter(|error| error.undeclared_name().is_some())
    {
        let Some(byte) = error
            .location
            .as_ref()
            .and_then(|location| places.byte(location))
        else {
            continue;
        };
        // With no header at all, the error is at the `std` of `std::vector`.
        let mut at = syntax.token_from(byte);
        if syntax.text(at) == "std" {
            at += 2;
        }
        let is_in_std = at >= 2 && syntax.text(at - 2) == "std";
        let name = syntax.text(at);
        if let Some(header) = headers::defining(name, is_in_std && dialect.is_cpp())
            && !matches!(dialect, Dialect::OpenCl | Dialect::Rust)
            && !extras.assumed.contains(&header)
        {
            extras.assumed.push(header);
            let message = format!("`{name}` needs `#include <{header}>`, which vplay assumes");
            warnings.push(Diagnostic::new(
                Severity::Warning,
                "missing-include",
                syntax.span(at, at),
                message,
            ));
        }
    }
    extras.assumed.len() > before
}

fn conclude(request: &Request, places: &Places, answer: Answer, messages: &[Message]) -> Compiled {
    let mut compiled = if answer.succeeded {
        read_module(request, places, answer.output)
    } else if messages.iter().any(|message| message.is_error) {
        Compiled::default()
    } else {
        let said = answer.messages.lines().find(|line| !line.trim().is_empty());
        Compiled::failed(format!(
            "the compiler failed: {}",
            said.unwrap_or("it gave no reason")
        ))
    };
    for diagnostic in messages
        .iter()
        .filter_map(|message| message.diagnostic(places))
    {
        // A template repeats its warnings for each instance.
        if !compiled.diagnostics.contains(&diagnostic) {
            compiled.diagnostics.push(diagnostic);
        }
    }
    compiled
}

fn read_module(request: &Request, places: &Places, ir: &str) -> Compiled {
    let (module, diagnostics) = vplay_ir::parse::parse(ir);
    let Some(mut module) = module else {
        let reason = diagnostics.first().map_or("", |error| &error.message);
        return Compiled::failed(format!("vplay cannot read the compiler's IR: {reason}"));
    };
    places.assign(&mut module);
    tidy::run(&mut module);
    if request.dialect != Dialect::Rust && request.target.unwrap_or_default().is_gpu() {
        module.functions.iter_mut().for_each(spaces::infer);
    }
    Compiled {
        module: Some(module),
        ..Compiled::default()
    }
}

impl Compiled {
    fn failed(message: String) -> Compiled {
        Compiled {
            diagnostics: Vec::from([Diagnostic::error("compiler", Span::NONE, message)]),
            ..Compiled::default()
        }
    }

    fn add_instances(&mut self, mut anchors: Anchors) {
        self.diagnostics.append(&mut anchors.warnings);
        for (instance, span, is_guess) in anchors.instances() {
            if is_guess && self.module.is_some() {
                let message =
                    format!("nothing instantiates this template, so vplay picked `{instance}`");
                self.diagnostics
                    .push(Diagnostic::note("instantiated", span, message));
            }
            self.instances.push(instance.into());
        }
    }
}
