//! The checked program: every expression has its type, every conversion is explicit, and constants are folded.

mod constants;
mod float_mode;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
use vplay_ir::Entity;

use crate::lex::{Real, Symbol};
use crate::library::Library;
use crate::location::Loc;
pub use crate::operators::{BinaryOp, Fixity, UnaryOp};
pub use crate::types::LocalId;
use crate::types::{BitField, Type, Types};
pub use constants::Address;
pub use float_mode::{Contraction, FloatMode};

pub struct Program {
    pub types: Types,
    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    pub locals: Vec<Local>,
    pub globals: Vec<Global>,
    pub labels: Vec<Label>,
    /// The functions with a body, in source order.
    pub definitions: Vec<Definition>,
    /// Whether a pragma or an attribute turns fast-math off somewhere.
    pub has_precise_code: bool,
}

vplay_ir::entity!(ExprId);
vplay_ir::entity!(StmtId);
vplay_ir::entity!(GlobalId);
vplay_ir::entity!(LabelId);

macro_rules! arenas {
    ($($id:ident $item:ident $field:ident $add:ident;)*) => {$(
        impl Index<$id> for Program {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                vplay_ir::entry(&self.$field, id)
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                vplay_ir::entry_mut(&mut self.$field, id)
            }
        }

        impl Program {
            pub fn $add(&mut self, item: $item) -> $id {
                self.$field.push(item);
                $id::new(self.$field.len() - 1)
            }
        }
    )*};
}

arenas! {
    ExprId Expr exprs add_expr;
    StmtId Stmt stmts add_stmt;
    LocalId Local locals add_local;
    GlobalId Global globals add_global;
    LabelId Label labels add_label;
}

pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub loc: Loc,
    /// Whether it designates an object or a function.
    pub lvalue: bool,
}

/// A folded number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// Extended by the sign of its type.
    Int(i128),
    Float(f64),
    /// A finite number of a type wider than `double`: whether it is negative, and its magnitude.
    Wide(bool, Real),
}

pub enum ExprKind {
    Error,
    Constant(Constant),
    Local(LocalId),
    Global(GlobalId),
    /// A compound literal inside a function, which initializes its object each time it is reached.
    Literal(LocalId),
    Deref(ExprId),
    /// A pointer and an integer.
    Index(ExprId, ExprId),
    /// A struct or union and the index of a field; or a complex number and 0 or 1.
    Member(ExprId, u32),
    /// A vector and an integer.
    Lane(ExprId, ExprId),
    Swizzle(ExprId, Box<[u8]>),
    Load(ExprId),
    /// The address of an object or function.
    AddressOf(ExprId),
    /// The address of an array's first element.
    Decay(ExprId),
    /// To the type of this expression. A vector converts lane by lane, and a lane's value fills one.
    Convert(ExprId),
    /// The same bits, as the type of this expression.
    Reinterpret(ExprId),
    /// A vector from its lanes and shorter vectors, or a complex number from its parts.
    Compose(Box<[ExprId]>),
    Unary(UnaryOp, ExprId),
    /// The operands have one type, but for a pointer and an integer, or a complex and a real number.
    Binary(BinaryOp, ExprId, ExprId),
    /// `&&` if the flag is set, else `||`, over at least two operands.
    Logical(bool, Vec<ExprId>),
    Conditional(ExprId, ExprId, ExprId),
    /// Comma operators.
    Sequence(Vec<ExprId>),
    Assign(ExprId, ExprId),
    /// A compound assignment, `++` or `--`. The target's value is converted to `working` first.
    Update {
        op: BinaryOp,
        fixity: Fixity,
        target: ExprId,
        operand: ExprId,
        working: Type,
    },
    Call(ExprId, Box<[ExprId]>),
    Builtin(Builtin, Box<[ExprId]>),
    /// GNU's `({ ... })`: the statements, and the last one's value.
    Statements(Box<[StmtId]>, Option<ExprId>),
    /// The bytes in an array type of variable size.
    SizeOf(Type),
}

/// An `atomicrmw`, in LLVM's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Atomic {
    pub operation: &'static str,
    pub order: &'static str,
    /// Empty for the whole system.
    pub scope: &'static str,
    /// Whether clang promises that the memory is the GPU's own, so that `llc` may use the hardware's atomics.
    pub is_on_device_memory: bool,
}

/// An operation that C spells as a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// A call of the intrinsic with this name, without `llvm.` and without types.
    Intrinsic(&'static str),
    /// `memcpy`, `memmove` or `memset`.
    Memory(&'static str),
    /// Two operands and a pointer to the result.
    Overflow(BinaryOp),
    /// What the device library's function of this OpenCL name computes.
    Device(&'static str),
    /// A pointer, a value, and perhaps an order that only needs evaluating.
    Atomic(Atomic),
    /// A barrier of a work-group, with its fences.
    Barrier,
    Alloca,
    Unreachable,
}

pub struct Stmt {
    pub kind: StmtKind,
    pub loc: Loc,
    /// Whether a label is in it, so that it can run without its start being reached.
    pub labelled: bool,
}

pub enum StmtKind {
    Expr(ExprId),
    Declare(LocalId),
    Block(Box<[StmtId]>),
    /// The conditions and bodies of an `if` and its `else if`s, then the last `else`.
    If(Box<[(ExprId, StmtId)]>, Option<StmtId>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Label(LabelId),
    Goto(LabelId),
    Break,
    Continue,
    Return(Option<ExprId>),
    /// A pragma that holds to the end of its block.
    FloatMode(FloatMode),
}

pub struct Label {
    /// Empty for `case` and `default`.
    pub name: Symbol,
    pub is_default: bool,
    /// How many variable-length arrays are in scope at it. A jump to it frees any others.
    pub arrays: usize,
}

pub struct Switch {
    pub value: ExprId,
    pub body: StmtId,
    pub cases: Vec<(i128, LabelId)>,
    pub default: Option<LabelId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopKind {
    For,
    While,
    Do,
}

pub struct Loop {
    pub kind: LoopKind,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: StmtId,
    pub hints: LoopHints,
    /// Locals from this one on are declared inside the loop.
    pub first_local: LocalId,
}

/// What the pragmas before a loop ask for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct LoopHints {
    pub vectorize: Option<bool>,
    pub width: Option<u32>,
    pub scalable: Option<bool>,
    pub interleave: Option<u32>,
    pub predicate: Option<bool>,
    /// Its iterations are promised not to depend on each other through memory.
    pub parallel: bool,
    pub safe_length: Option<u32>,
    /// `enable`, `disable` or `full`.
    pub unroll: Option<&'static str>,
    pub unroll_count: Option<u32>,
    pub distribute: Option<bool>,
}

/// One scalar, or one whole struct, of an initializer. What no element covers is zero.
#[derive(Clone, Copy)]
pub struct Element {
    /// In bytes from the start of the object.
    pub offset: u64,
    pub bits: Option<BitField>,
    pub value: ExprId,
}

/// A parameter, an automatic variable or a temporary.
pub struct Local {
    pub name: Symbol,
    pub ty: Type,
    pub loc: Loc,
    /// The least alignment that an attribute asks for, else 1.
    pub align: u64,
    /// In order of offset.
    pub initializer: Option<Box<[Element]>>,
    /// Whether it is the target of a plain assignment, or has its address taken.
    pub rebound: bool,
    /// For a parameter `[static N]`, the bytes that it points to at least.
    pub dereferenceable: u64,
}

bitflags::bitflags! {
    /// What specifiers and attributes say about a function or variable.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const INLINE = 1;
        const ALWAYS_INLINE = 1 << 1;
        const NO_INLINE = 1 << 2;
        const NO_RETURN = 1 << 3;
        const CONST = 1 << 4;
        const PURE = 1 << 5;
        const MALLOC = 1 << 6;
        const WEAK = 1 << 7;
        const KERNEL = 1 << 8;
        const CONVERGENT = 1 << 9;
        const THREAD_LOCAL = 1 << 10;
        /// HIP's `__shared__`.
        const SHARED = 1 << 11;
        /// HIP's `__constant__`.
        const HOST_SET = 1 << 12;
        const COLD = 1 << 13;
        /// OpenCL's `local`, on the variable itself.
        const LOCAL = 1 << 14;
        /// `optnone`, which turns fast-math off.
        const UNOPTIMIZED = 1 << 20;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// Declared `inline` everywhere, and never `extern`.
    Inline,
    Internal,
    /// A string literal, which may share its address.
    Literal,
    /// A compound literal outside a function.
    CompoundLiteral,
}

/// A function, or an object with static storage.
pub struct Global {
    /// Its name in the output, which may still need a suffix if the linkage is not external.
    pub name: Symbol,
    pub ty: Type,
    pub loc: Loc,
    pub linkage: Linkage,
    pub traits: Traits,
    pub align: u64,
    pub defined: bool,
    /// In order of offset.
    pub initializer: Option<Box<[Element]>>,
    /// What the standard says of the function with this name and type.
    pub library: Option<Library>,
    /// How often it is named, and how often that is to call it.
    pub uses: u32,
    pub calls: u32,
    /// The least and the most work-items in a kernel's work-group.
    pub group_size: Option<GroupSize>,
}

impl Global {
    /// Whether it is a string or compound literal.
    pub fn is_literal(&self) -> bool {
        matches!(self.linkage, Linkage::Literal | Linkage::CompoundLiteral)
    }
}

pub struct Definition {
    pub function: GlobalId,
    pub parameters: Vec<LocalId>,
    /// Starts by setting the lengths of the parameters' array types.
    pub body: Vec<StmtId>,
    pub float_mode: FloatMode,
    /// Whether some of it may watch the floating-point exceptions or change the rounding mode.
    pub is_strict: bool,
    /// The closing brace.
    pub end: Loc,
}

/// What a kernel's attribute says about its work-groups.
#[derive(Clone, Copy, Debug)]
pub enum GroupSize {
    /// The least and the most work-items.
    Between(u32, u32),
    /// The work-items in each dimension.
    Exactly([u32; 3]),
}
