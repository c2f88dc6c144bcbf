//! Tests of the analyses, on loops written as IR.

mod aliases;
mod counts;
mod evaluate;
mod expressions;
mod generate;
mod groups;
mod memory;
mod random_loops;
mod support;
