//! What a value is: an argument, a constant or one of the instructions.

use crate::{Attributes, Constant, Intrinsic, Name, Type};
use alloc::rc::Rc;
use alloc::vec::Vec;

/// Declares an enum whose variants are spelled by one keyword each.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`.")] $variant),*
        }

        impl $name {
            /// How it is written.
            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }

            /// The variant written `word`.
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

keywords! {
    /// An operation on two values of one type.
    BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    }
}

impl BinaryOp {
    /// Whether it works on floating-point numbers.
    pub fn is_float(self) -> bool {
        self >= BinaryOp::FAdd
    }

    /// Whether it is an integer division or remainder, which can trap.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    /// Whether its operands can change places.
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::FAdd | Self::FMul)
    }
}

keywords! {
    /// A conversion.
    CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext", FPTrunc = "fptrunc", FPExt = "fpext",
        FPToUI = "fptoui", FPToSI = "fptosi", UIToFP = "uitofp", SIToFP = "sitofp",
        PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
        BitCast = "bitcast", AddrSpaceCast = "addrspacecast",
    }
}

keywords! {
    /// A comparison of integers or pointers.
    IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> IntPredicate {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The same comparison with its operands exchanged.
    pub fn swapped(self) -> IntPredicate {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// Whether it reads its operands as signed.
    pub fn is_signed(self) -> bool {
        self >= IntPredicate::Sgt
    }
}

keywords! {
    /// A comparison of floating-point numbers. As a number, its bits say whether it holds for equal (1), greater (2),
    /// less (4) and unordered (8) operands.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

impl FloatPredicate {
    fn from_bits(bits: u8) -> FloatPredicate {
        use FloatPredicate::*;
        [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True][usize::from(bits)]
    }

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> FloatPredicate {
        FloatPredicate::from_bits(self as u8 ^ 15)
    }

    /// The same comparison with its operands exchanged.
    pub fn swapped(self) -> FloatPredicate {
        let bits = self as u8;
        FloatPredicate::from_bits(bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1)
    }
}

/// How a load or store touches memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The address's alignment in bytes.
    pub align: u64,
    /// Whether it is `volatile`.
    pub volatile: bool,
    /// The text of an atomic access's scope and ordering, such as `syncscope("agent") monotonic`; else empty.
    pub ordering: Name,
}

impl Access {
    /// An access that is neither volatile nor atomic.
    pub fn aligned(align: u64) -> Access {
        Access { align, volatile: false, ordering: Name::default() }
    }

    /// Whether it is neither volatile nor atomic.
    pub fn is_simple(&self) -> bool {
        !self.volatile && self.ordering.is_empty()
    }
}

/// What a call calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// A function, by name.
    Direct(Name),
    /// The call's last operand.
    Indirect,
    /// Inline assembly, as text from `asm` to the constraints.
    Assembly(Name),
}

/// An operand bundle such as `"align"(ptr %p, i64 16)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// Its tag.
    pub tag: Name,
    /// How many of the call's operands it takes.
    pub operand_count: u32,
}

/// Everything about a call but its operands, which are the arguments, the bundles' operands, then an indirect callee.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    /// What it calls.
    pub callee: Callee,
    /// The intrinsic that the callee is, if vplay knows it.
    pub intrinsic: Option<Intrinsic>,
    /// `tail`, `musttail`, `notail` or empty.
    pub tail: Name,
    /// The callee's type, where it is variadic and so must be written.
    pub variadic_type: Option<Type>,
    /// What stands before the result type: the calling convention and the result's attributes.
    pub prefix: Attributes,
    /// The attributes of each argument. Missing entries are empty.
    pub argument_attributes: Vec<Attributes>,
    /// The call's function attributes.
    pub attributes: Attributes,
    /// Its operand bundles.
    pub bundles: Vec<Bundle>,
}

impl CallSite {
    /// A call with no attributes.
    pub fn new(callee: Callee) -> CallSite {
        let intrinsic = if let Callee::Direct(name) = &callee { Intrinsic::from_name(name) } else { None };
        CallSite::with_intrinsic(callee, intrinsic)
    }

    pub(crate) fn with_intrinsic(callee: Callee, intrinsic: Option<Intrinsic>) -> CallSite {
        CallSite {
            callee,
            intrinsic,
            tail: Name::default(),
            variadic_type: None,
            prefix: Attributes::default(),
            argument_attributes: Vec::new(),
            attributes: Attributes::default(),
            bundles: Vec::new(),
        }
    }

    /// The name of a direct callee.
    pub fn name(&self) -> Option<&Name> {
        if let Callee::Direct(name) = &self.callee { Some(name) } else { None }
    }

    /// The arguments among the call's `operands`.
    pub fn arguments<'a, T>(&self, operands: &'a [T]) -> &'a [T] {
        let bundled: u32 = self.bundles.iter().map(|bundle| bundle.operand_count).sum();
        &operands[..operands.len().saturating_sub(bundled as usize + usize::from(self.callee == Callee::Indirect))]
    }
}

/// A stretch of an [`Opaque`] instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OpaquePiece {
    /// Text that prints as it is.
    Text(Name),
    /// A type.
    Type(Type),
    /// The operand at this position, without its type.
    Operand(u32),
    /// The block at this position, without the word `label`.
    Block(u32),
}

/// An instruction or debug record that vplay does not model, kept so that it prints back with its operands renamed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    /// Its first word, such as `atomicrmw`, `landingpad` or `#dbg_value`.
    pub mnemonic: Name,
    /// What follows that word.
    pub pieces: Vec<OpaquePiece>,
    /// Whether it ends its block.
    pub is_terminator: bool,
}

/// What a value is. Operands and blocks are listed in the order that the [`Instruction`](crate::Instruction) holds them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The function's parameter at this position.
    Argument(u32),
    /// A constant.
    Constant(Rc<Constant>),
    /// Left, right.
    Binary(BinaryOp),
    /// The number to negate.
    FNeg,
    /// The value to convert.
    Cast(CastOp),
    /// Left, right.
    ICmp(IntPredicate),
    /// Left, right.
    FCmp(FloatPredicate),
    /// Condition, value if true, value if false.
    Select,
    /// The value to freeze.
    Freeze,
    /// One operand and one block for each incoming edge.
    Phi,
    /// Base, then indices into this type.
    Gep(Type),
    /// Address.
    Load(Access),
    /// Value, address.
    Store(Access),
    /// Optionally the number of elements.
    Alloca {
        /// The type of each element.
        element: Type,
        /// The alignment in bytes.
        align: u64,
    },
    /// See [`CallSite`].
    Call(Rc<CallSite>),
    /// Vector, index.
    ExtractElement,
    /// Vector, element, index.
    InsertElement,
    /// Two vectors. Each mask entry picks a lane, or poison if -1. A scalable shuffle has `min` equal entries.
    Shuffle(Rc<[i32]>),
    /// Aggregate.
    ExtractValue(Rc<[u32]>),
    /// Aggregate, member.
    InsertValue(Rc<[u32]>),
    /// One block; or a condition, and the blocks for true and false.
    Branch,
    /// The value, then each case's constant; the default block, then each case's.
    Switch,
    /// Optionally the result.
    Return,
    /// Nothing.
    Unreachable,
    /// As a call; the normal and the unwind block.
    Invoke(Rc<CallSite>),
    /// As its pieces say.
    Opaque(Rc<Opaque>),
}

impl Op {
    /// The opcode as written.
    pub fn mnemonic(&self) -> &str {
        match self {
            Op::Argument(_) => "argument",
            Op::Constant(_) => "constant",
            Op::Binary(op) => op.keyword(),
            Op::FNeg => "fneg",
            Op::Cast(op) => op.keyword(),
            Op::ICmp(_) => "icmp",
            Op::FCmp(_) => "fcmp",
            Op::Select => "select",
            Op::Freeze => "freeze",
            Op::Phi => "phi",
            Op::Gep(_) => "getelementptr",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::Alloca { .. } => "alloca",
            Op::Call(_) => "call",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::Shuffle(_) => "shufflevector",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::Branch => "br",
            Op::Switch => "switch",
            Op::Return => "ret",
            Op::Unreachable => "unreachable",
            Op::Invoke(_) => "invoke",
            Op::Opaque(opaque) => &opaque.mnemonic,
        }
    }

    /// Whether it ends a block.
    pub fn is_terminator(&self) -> bool {
        match self {
            Op::Opaque(opaque) => opaque.is_terminator,
            op => matches!(op, Op::Branch | Op::Switch | Op::Return | Op::Unreachable | Op::Invoke(_)),
        }
    }

    /// Whether it is a `phi`.
    pub fn is_phi(&self) -> bool {
        matches!(self, Op::Phi)
    }

    /// Whether it handles an exception, and so must follow its block's PHIs directly.
    pub fn is_exception_pad(&self) -> bool {
        matches!(self, Op::Opaque(_))
            && matches!(self.mnemonic(), "landingpad" | "catchpad" | "cleanuppad" | "catchswitch")
    }

    /// Whether it only tells a debugger about a variable or label.
    pub fn is_debug_record(&self) -> bool {
        match self {
            Op::Opaque(opaque) => opaque.mnemonic.starts_with("#dbg_"),
            Op::Call(call) => call.name().is_some_and(|name| name.starts_with("llvm.dbg.")),
            _ => false,
        }
    }

    /// The intrinsic that it calls.
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        if let Op::Call(call) = self { call.intrinsic } else { None }
    }
}
