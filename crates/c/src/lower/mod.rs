//! Lowers the checked program to IR, with clang's names for blocks and values.

mod abi;
mod access;
mod alias;
mod arithmetic;
mod body;
mod builtin;
mod call;
mod complex;
mod condition;
mod convert;
mod expression;
mod global;
mod initialize;
mod loops;
mod place;
mod statement;
mod types;

use alloc::format;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use vplay_ir::{self as ir, Context, HashMap, Module, Name};

use crate::ast::{GlobalId, Linkage, Program};
use crate::dialect::Dialect;
use crate::lex::Names;
use crate::report::{Loc, Report};
use crate::types::{RecordId, Types};
use crate::{Options, limits};

/// The state of lowering one translation unit.
struct Unit<'a> {
    program: &'a Program,
    types: &'a Types,
    names: &'a Names,
    options: &'a Options,
    dialect: Dialect,
    report: &'a mut Report,
    module: Module,
    context: Rc<Context>,
    /// Each record's type, and whether its fields are that type's.
    records: HashMap<RecordId, (ir::Type, bool)>,
    aliasing: alias::Nodes,
    /// The name of each global that the output needs.
    symbols: Vec<Option<Name>>,
    /// Those globals, in the order that they were first needed.
    needed: Vec<GlobalId>,
    /// The names in use, each with the last suffix that was tried on it.
    taken: HashMap<Name, u32>,
    /// Instructions and constants so far.
    size: usize,
}

pub fn lower(program: &Program, names: &Names, options: &Options, dialect: Dialect, report: &mut Report) -> Module {
    let context = Context::new(options.target.triple().into(), options.target.data_layout());
    let external = program.globals.iter().filter(|global| global.linkage == Linkage::External);
    let mut unit = Unit {
        program,
        types: &program.types,
        names,
        options,
        dialect,
        report,
        module: Module::new(context.clone()),
        context,
        records: HashMap::default(),
        aliasing: alias::Nodes::default(),
        symbols: vec![None; program.globals.len()],
        needed: Vec::new(),
        taken: external.map(|global| (Name::new(names.text(global.name)), 0)).collect(),
        size: 0,
    };
    for (id, global) in (0..).map(GlobalId).zip(&program.globals) {
        if global.defined && global.linkage == Linkage::External {
            unit.symbol(id);
        }
    }
    for definition in &program.definitions {
        if !unit.report.halted() {
            let function = body::lower_function(&mut unit, definition);
            unit.module.add_function(function);
        }
    }
    unit.emit_globals();
    unit.module
}

impl Unit<'_> {
    /// `wanted`, with a suffix if that is in use.
    fn unique(&mut self, wanted: &str) -> Name {
        let (base, mut name) = (Name::new(wanted), Name::new(wanted));
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry(base.clone()).or_default();
            *suffix += 1;
            name = format!("{wanted}.{suffix}").into();
        }
        self.taken.insert(name.clone(), 0);
        name
    }

    /// The name of a global, which is now needed.
    fn symbol(&mut self, id: GlobalId) -> Name {
        if let Some(name) = &self.symbols[id.0 as usize] {
            return name.clone();
        }
        let (global, text) = (&self.program[id], self.names.text(self.program[id].name));
        let name = if global.linkage == Linkage::External { Name::new(text) } else { self.unique(text) };
        self.symbols[id.0 as usize] = Some(name.clone());
        self.needed.push(id);
        name
    }

    /// Counts output against its limit.
    fn charge(&mut self, count: usize, loc: Loc) {
        self.size += count;
        if self.size > limits::INSTRUCTIONS && !self.report.halted() {
            let limit = limits::INSTRUCTIONS;
            self.report
                .refuse(loc, format!("the output is larger than the limit of {limit} instructions and constants"));
        }
    }
}
