//! Executes the plan's formulas: trip counts, steps and runtime checks.
//!
//! Each step is made once, by the first recipe that needs it. That is right because those recipes
//! stand in one line of blocks in front of the loop, each of which dominates the next.

use alloc::vec::Vec;

use vplay_ir::{Arrange, HashSet, Value};
use vplay_plan::Term;

use super::recipes::Values;
use super::state::State;

impl State<'_, '_> {
    /// The value of `result`. `lanes` is VF × UF, if a runtime check asks.
    pub fn formula(&mut self, result: &Term, lanes: Option<Value>) -> Value {
        let plan = self.plan;
        for index in self.missing_steps(result) {
            let step = &plan.formulas[index];
            let operands: Values = step
                .operands
                .iter()
                .map(|term| self.term(term, lanes))
                .collect();
            let builder = self.builder.named(step.name.clone()).flagged(step.flags);
            let value = builder.build(step.op.clone(), step.ty, &operands);
            self.formula_values[index] = Some(value);
        }
        self.term(result, lanes)
    }

    /// The steps that `result` needs and that have not been made, each after its operands.
    fn missing_steps(&self, result: &Term) -> Vec<usize> {
        let mut missing = HashSet::default();
        let mut pending = alloc::vec![result];
        while let Some(term) = pending.pop() {
            if let &Term::Step(index) = term
                && self.formula_values[index].is_none()
                && missing.insert(index)
            {
                pending.extend(&self.plan.formulas[index].operands);
            }
        }
        let mut in_order: Vec<usize> = missing.into_iter().collect();
        in_order.arrange();
        in_order
    }

    fn term(&mut self, term: &Term, lanes: Option<Value>) -> Value {
        match term {
            Term::LiveIn(value) => *value,
            Term::Constant(constant) => self.builder.function.constant((**constant).clone()),
            Term::Step(index) => {
                self.formula_values[*index].expect("a step uses only earlier ones")
            }
            Term::Lanes => lanes.expect("only a runtime check depends on VF and UF"),
        }
    }
}
