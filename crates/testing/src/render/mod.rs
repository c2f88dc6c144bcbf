//! A kernel as source text.

pub(crate) mod c;
pub(crate) mod ir;
mod ir_expressions;
