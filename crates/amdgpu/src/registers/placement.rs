//! Which values live in vector registers, and how many each takes.

use alloc::vec::Vec;
use vplay_ir::{Function, Intrinsic, Op, SideTable, Value};

/// The vector registers of each value.
pub(super) struct Placement {
    is_vector: SideTable<Value, bool>,
}

/// Whether all work-items of a group get the same result.
fn is_uniform(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, WorkGroupIdX | WorkGroupIdY | WorkGroupIdZ | DispatchPtr | ImplicitArgPtr)
}

impl Placement {
    /// A value is in vector registers if it differs between work-items, or if only the vector unit computes it.
    pub fn of(function: &Function) -> Placement {
        let is_kernel = function.signature.prefix.has("amdgpu_kernel");
        let is_source = |&value: &Value| match &function[value].op {
            &Op::Argument(at) => !is_kernel && !function.signature.parameters[at as usize].attributes.has("inreg"),
            Op::Call(call) => {
                let is_lanewise = call.intrinsic.is_some_and(Intrinsic::is_lanewise);
                !call.intrinsic.is_some_and(is_uniform) && (function[value].ty.is_float() || !is_lanewise)
            }
            Op::Load(_) => function[function.operands(value)[0]].ty.address_space() != Some(4),
            Op::Binary(op) => op.is_float(),
            Op::Cast(_) => function[value].ty.is_float(),
            Op::Opaque(_) | Op::Invoke(_) => true,
            _ => false,
        };
        let mut pending: Vec<Value> =
            function.arguments().chain(function.all_instructions()).filter(is_source).collect();
        let mut is_vector = SideTable::default();
        while let Some(value) = pending.pop() {
            if !core::mem::replace(&mut is_vector[value], true) {
                pending.extend(function.users(value));
            }
        }
        Placement { is_vector }
    }

    /// How many vector registers `value` takes.
    pub fn registers(&self, function: &Function, value: Value) -> u32 {
        let ty = function[value].ty;
        // Conditions are masks in scalar registers.
        if !self.is_vector[value] || ty.int_bits() == Some(1) {
            return 0;
        }
        let lanes = u64::from(ty.lanes.map_or(1, |lanes| lanes.min));
        let registers = match function.context.layout.element_bits(ty) {
            0 => function.context.store_size(ty).div_ceil(4),
            16 => lanes.div_ceil(2),
            bits => lanes * u64::from(bits.div_ceil(32)),
        };
        registers.min(1 << 12) as u32
    }
}
