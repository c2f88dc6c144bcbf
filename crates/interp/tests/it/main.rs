//! The interpreter, the checker and the trace on hand-written IR. `vplay-testing` compares them with LLVM.

mod checker;
mod semantics;
mod trace;

use vplay_ir::Module;

fn parse(text: &str) -> Module {
    let (module, diagnostics) = vplay_ir::parse::parse(text);
    module.unwrap_or_else(|| panic!("{diagnostics:?}\n{text}"))
}
