//! Ties each use of a value to its definition, by name alone, so that it works for any recipe.
//!
//! ```text
//! WIDEN ir<%y> = mul ir<%x>, vp<%4>        defines what is before the `=`, and uses the rest
//! ```

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use vplay_ir::{Arrange, HashMap, Span};

use crate::plan::{Mention, Plan, Value};
use crate::values;

/// A line of the plan's text that may name values.
pub(crate) enum Naming {
    LiveIn(Span),
    Reference(Span),
    /// One of the lines of this recipe.
    Recipe(Span, usize),
}

/// A name at some place, before it is known which value it means.
struct Occurrence {
    name: String,
    span: Span,
    recipe: Option<usize>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Use,
    Definition,
    /// The result of an `IR` line. It is `ir<%x>` to the plan, unless a recipe has taken that name.
    IrResult,
}

/// Fills in the values and the mentions of `plan`, and the operands and values of its recipes.
pub(crate) fn link(plan: &mut Plan, namings: &[Naming]) {
    let mut occurrences = Vec::new();
    for naming in namings {
        find_occurrences(plan, naming, &mut occurrences);
    }

    // The definitions come first, as a PHI uses a value that is defined further down.
    let mut defined = Vec::new();
    let mut meanings: HashMap<&str, usize> = HashMap::default();
    for occurrence in &occurrences {
        let value = (occurrence.role == Role::Definition).then(|| define(plan, occurrence));
        if let Some(value) = value {
            meanings.entry(&occurrence.name).or_insert(value);
        }
        defined.push(value);
    }

    let mut ir_results: HashMap<&str, &Occurrence> = HashMap::default();
    for (occurrence, defined) in occurrences.iter().zip(defined) {
        let name = occurrence.name.as_str();
        if let Some(value) = defined {
            // Tests and older releases use a name again. From here on it means this value.
            meanings.insert(name, value);
        } else if occurrence.role == Role::IrResult {
            ir_results.insert(name, occurrence);
        } else {
            let value = match meanings.get(name) {
                Some(&value) if !values::is_wildcard(name) => value,
                Some(_) | None => match ir_results.get(name) {
                    Some(result) => define(plan, result),
                    None => add_value(plan, name, None),
                },
            };
            meanings.insert(name, value);
            add_use(plan, occurrence, value);
        }
    }
    plan.mentions.arrange_by(|mention| mention.span.start);
}

fn add_value(plan: &mut Plan, name: &str, definition: Option<&Occurrence>) -> usize {
    let needs_definition = name.starts_with("vp<") && !values::is_wildcard(name);
    plan.values.push(Value {
        name: name.into(),
        definition: definition.and_then(|occurrence| occurrence.recipe),
        users: Vec::new(),
        is_missing: needs_definition && definition.is_none(),
    });
    plan.values.len() - 1
}

fn define(plan: &mut Plan, occurrence: &Occurrence) -> usize {
    let value = add_value(plan, &occurrence.name, Some(occurrence));
    if let Some(recipe) = occurrence.recipe {
        plan.recipes[recipe].values.push(value);
    }
    plan.mentions.push(Mention {
        span: occurrence.span,
        value,
        is_definition: true,
    });
    value
}

fn add_use(plan: &mut Plan, occurrence: &Occurrence, value: usize) {
    if let Some(recipe) = occurrence.recipe {
        plan.recipes[recipe].operands.push(value);
        let users = &mut plan.values[value].users;
        if users.last() != Some(&recipe) {
            users.push(recipe);
        }
    }
    plan.mentions.push(Mention {
        span: occurrence.span,
        value,
        is_definition: false,
    });
}

fn find_occurrences(plan: &Plan, naming: &Naming, occurrences: &mut Vec<Occurrence>) {
    let (span, recipe) = match *naming {
        Naming::LiveIn(span) | Naming::Reference(span) => (span, None),
        Naming::Recipe(span, recipe) => (span, Some(recipe)),
    };
    let line = plan.excerpt(span);
    let mut add = |name: String, range: Range<usize>, role: Role| {
        let start = span.start as usize;
        occurrences.push(Occurrence {
            name,
            span: Span::new(start + range.start, start + range.end),
            recipe,
            role,
        });
    };
    let equals = match naming {
        Naming::Reference(_) => 0,
        Naming::LiveIn(_) | Naming::Recipe(..) => line.find(" = ").unwrap_or(0),
    };
    if let Some(range) = bare_result(&line[..equals]) {
        let role = match line.starts_with("IR ") {
            true => Role::IrResult,
            false => Role::Definition,
        };
        add(format!("ir<{}>", &line[range.clone()]), range, role);
    }
    for range in values::find(line) {
        let role = match range.end <= equals {
            true => Role::Definition,
            false => Role::Use,
        };
        add(line[range.clone()].into(), range, role);
    }
}

/// The `%x` at the end of `head`. `IR` lines name their result so, as did some recipes of older releases.
fn bare_result(head: &str) -> Option<Range<usize>> {
    if head.contains('<') {
        return None;
    }
    let start = head.rfind(" %")? + 1;
    Some(start..head.trim_end().len())
}
