//! The plan, and the values and blocks that it owns.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use smallvec::SmallVec;
use vplay_ir::{
    Block, Constant, Context, ElementCount, Ends, Entity, Function, HashMap, Links, Name, Type,
    Value,
};

use crate::formulas::FormulaStep;
use crate::ids::{BlockId, RecipeId, ValueId};
use crate::recipe::Recipe;

/// Where a value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    /// A value of the function that exists before the loop.
    LiveIn(Value),
    /// A constant.
    Constant(Constant),
    /// One of the [`Counts`], until VF and UF are known and it can be computed.
    Symbol,
    /// A result of this recipe.
    Recipe(RecipeId),
}

/// What a value is called in the notation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Label {
    /// `vp<%4>`.
    #[default]
    Numbered,
    /// `vp<%cmp.n>`. Its instruction gets this name too.
    Named(Name),
    /// `ir<%x>`, after the instruction that it stands for.
    Ir(Value),
}

/// A value.
#[derive(Clone, Debug)]
pub struct PlanValue {
    /// Where it comes from.
    pub definition: Definition,
    /// The type of one lane.
    pub ty: Type,
    /// What it is called.
    pub label: Label,
    pub(crate) users: SmallVec<[RecipeId; 4]>,
}

/// What a node of the plan's graph is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// A list of recipes.
    Basic,
    /// A list of recipes that are added to this block of the function.
    Ir(Block),
    /// A graph with one way in and one way out.
    Region {
        /// Its first block.
        entry: BlockId,
        /// Its last block.
        exiting: BlockId,
        /// Whether it runs once for each lane. Otherwise it is a loop, with an implicit back edge.
        replicates: bool,
    },
}

/// A basic block or a region.
#[derive(Clone, Debug)]
pub struct PlanBlock {
    /// Its name, which is for the reader alone.
    pub name: Name,
    /// What it is.
    pub kind: BlockKind,
    /// The region that holds it.
    pub parent: Option<BlockId>,
    /// Whether it was part of the loop region when that was dissolved into plain blocks.
    pub is_in_dissolved_loop: bool,
    /// Where it goes next, the true edge first.
    pub successors: SmallVec<[BlockId; 2]>,
    /// Where it is reached from, in the order of its PHIs' operands.
    pub predecessors: SmallVec<[BlockId; 2]>,
    pub(crate) recipes: Ends<RecipeId>,
}

/// The counts that every plan has.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    /// The lanes in one part.
    pub vf: ValueId,
    /// The lanes in all parts.
    pub vf_x_uf: ValueId,
    /// The iterations of the scalar loop that the vector loop does.
    pub vector_trips: ValueId,
    /// The trip count less one.
    pub backedges: ValueId,
    /// The iterations of the scalar loop.
    pub trips: ValueId,
}

/// The blocks that every plan has.
///
/// ```text
/// entry ──► vector preheader ──► vector loop ──► middle ──► exit
///   │                                              │
///   └──────────────► scalar preheader ◄────────────┘
///                           │
///                     scalar header
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Skeleton {
    /// The scalar loop's old preheader.
    pub entry: BlockId,
    /// `vector.ph`.
    pub vector_preheader: BlockId,
    /// `vector.body`, the first block of the vector loop.
    pub header: BlockId,
    /// `middle.block`.
    pub middle: BlockId,
    /// `scalar.ph`. No edge leads to it if the scalar loop is not needed.
    pub scalar_preheader: BlockId,
    /// The scalar loop's header.
    pub scalar_header: BlockId,
}

/// The scalar loop that a plan was built from. It does the remainder, or is removed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OriginalLoop {
    /// Its first block.
    pub header: Block,
    /// The block with its back edge.
    pub latch: Block,
    /// All its blocks.
    pub blocks: Rc<[Block]>,
}

/// How a folded tail keeps the lanes past the last iteration off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TailMask {
    /// Each lane's iteration number is compared with the backedge-taken count.
    Compare,
    /// `llvm.get.active.lane.mask` gives the mask, which also ends the loop.
    ActiveLaneMask,
    /// There is no mask: loads, stores and reductions take the number of lanes.
    ExplicitVectorLength,
}

/// What happens to the iterations that do not fill a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remainder {
    /// The scalar loop does them.
    Scalar,
    /// The scalar loop does them, and always at least one iteration.
    ScalarAlways,
    /// The vector loop does them, with some lanes off.
    Folded(TailMask),
}

/// How to vectorize one loop. Index it with a value, a recipe or a block.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The module's types.
    pub context: Rc<Context>,
    /// The loop that it was built from.
    pub original: OriginalLoop,
    /// The VFs that it is valid for, in rising order.
    pub vfs: Vec<ElementCount>,
    /// Its UF, once that is chosen.
    pub uf: Option<u32>,
    /// What happens to the last iterations.
    pub remainder: Remainder,
    /// Whether each part does one iteration, with a record's fields as its lanes.
    pub is_narrowed: bool,
    /// Whether the target's count of leading false lanes can come out above the VF.
    pub clamps_lane_counts: bool,
    /// The strides for which another vector loop stands ready. This one is skipped if all are 1.
    pub delegated_strides: Vec<Value>,
    /// The steps that its expansions and runtime checks point into.
    pub formulas: Rc<[FormulaStep]>,
    /// Its counts.
    pub counts: Counts,
    /// Its fixed blocks.
    pub skeleton: Skeleton,
    /// What [`Plan::public_id`] adds to an index, so that the plans of one function share no id.
    pub first_id: u32,
    pub(crate) values: Vec<PlanValue>,
    pub(crate) recipes: Vec<Recipe>,
    pub(crate) blocks: Vec<PlanBlock>,
    pub(crate) links: Links<RecipeId>,
    /// The live-ins and constants, so that each has one value.
    outside: HashMap<Definition, ValueId>,
}

macro_rules! arena {
    ($id:ty, $field:ident, $data:ty) => {
        impl Index<$id> for Plan {
            type Output = $data;

            #[inline]
            fn index(&self, id: $id) -> &$data {
                vplay_ir::entry(&self.$field, id)
            }
        }

        impl IndexMut<$id> for Plan {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $data {
                vplay_ir::entry_mut(&mut self.$field, id)
            }
        }
    };
}

arena!(ValueId, values, PlanValue);
arena!(RecipeId, recipes, Recipe);
arena!(BlockId, blocks, PlanBlock);

impl PlanBlock {
    pub(crate) fn new(name: Name, kind: BlockKind) -> PlanBlock {
        PlanBlock {
            name,
            kind,
            parent: None,
            is_in_dissolved_loop: false,
            successors: SmallVec::new(),
            predecessors: SmallVec::new(),
            recipes: Ends::default(),
        }
    }
}

impl Plan {
    /// A plan with the skeleton's blocks, empty and unconnected, and symbols for its counts.
    pub fn new(context: Rc<Context>, original: OriginalLoop, count_type: Type) -> Plan {
        let symbol = PlanValue {
            definition: Definition::Symbol,
            ty: count_type,
            label: Label::Numbered,
            users: SmallVec::new(),
        };
        let values = alloc::vec![symbol; 5];
        let counts = Counts {
            vf: ValueId::new(0),
            vf_x_uf: ValueId::new(1),
            vector_trips: ValueId::new(2),
            backedges: ValueId::new(3),
            trips: ValueId::new(4),
        };

        let mut blocks = Vec::new();
        let mut add_block = |name: &'static str| {
            blocks.push(PlanBlock::new(name.into(), BlockKind::Basic));
            BlockId::new(blocks.len() - 1)
        };
        let skeleton = Skeleton {
            entry: add_block("entry"),
            vector_preheader: add_block("vector.ph"),
            header: add_block("vector.body"),
            middle: add_block("middle.block"),
            scalar_preheader: add_block("scalar.ph"),
            scalar_header: add_block("scalar.header"),
        };

        Plan {
            context,
            original,
            vfs: Vec::new(),
            uf: None,
            remainder: Remainder::Scalar,
            is_narrowed: false,
            clamps_lane_counts: false,
            delegated_strides: Vec::new(),
            formulas: Rc::default(),
            counts,
            skeleton,
            first_id: 0,
            values,
            recipes: Vec::new(),
            blocks,
            links: Links::default(),
            outside: HashMap::default(),
        }
    }

    /// The type of its counts.
    pub fn count_type(&self) -> Type {
        self[self.counts.vf].ty
    }

    /// Whether the vector loop also does the last iterations.
    pub fn folds_tail(&self) -> bool {
        matches!(self.remainder, Remainder::Folded(_))
    }

    /// Whether it folds the tail by an explicit vector length.
    pub fn has_explicit_length(&self) -> bool {
        self.remainder == Remainder::Folded(TailMask::ExplicitVectorLength)
    }

    /// The lowest of its VFs, which is the only one once a VF is chosen.
    pub fn vf(&self) -> ElementCount {
        self.vfs.first().copied().unwrap_or(ElementCount::fixed(1))
    }

    /// Its UF, or 1 until that is chosen.
    pub fn parts(&self) -> u32 {
        self.uf.unwrap_or(1)
    }

    /// VF × UF, with `vscale` taken as 1.
    pub fn least_step(&self) -> u32 {
        self.vf().min * self.parts()
    }

    /// The id by which the origins of instructions name `recipe`.
    pub fn public_id(&self, recipe: RecipeId) -> u32 {
        self.first_id + recipe.index() as u32
    }

    /// How many recipes it has ever had.
    pub fn recipe_count(&self) -> usize {
        self.recipes.len()
    }

    pub(crate) fn add_value(&mut self, definition: Definition, ty: Type, label: Label) -> ValueId {
        let users = SmallVec::new();
        self.values.push(PlanValue {
            definition,
            ty,
            label,
            users,
        });
        ValueId::new(self.values.len() - 1)
    }

    fn outside_value(&mut self, definition: Definition, ty: Type, label: Label) -> ValueId {
        if let Some(&value) = self.outside.get(&definition) {
            return value;
        }
        let value = self.add_value(definition.clone(), ty, label);
        self.outside.insert(definition, value);
        value
    }

    /// The one value that stands for `value`, which `function` defines before the loop.
    pub fn live_in(&mut self, function: &Function, value: Value) -> ValueId {
        if let Some(constant) = function.as_constant(value) {
            return self.constant(constant.clone());
        }
        let ty = function[value].ty;
        self.outside_value(Definition::LiveIn(value), ty, Label::Ir(value))
    }

    /// The one value that stands for `constant`.
    pub fn constant(&mut self, constant: Constant) -> ValueId {
        let ty = constant.ty;
        self.outside_value(Definition::Constant(constant), ty, Label::Numbered)
    }

    /// An integer constant.
    pub fn int(&mut self, ty: Type, value: i128) -> ValueId {
        self.constant(Constant::int(ty, value))
    }

    /// The mask with all lanes on, or with all off.
    pub fn truth(&mut self, is_true: bool) -> ValueId {
        self.int(Type::BOOL, is_true.into())
    }

    /// The constant that `value` is.
    pub fn as_constant(&self, value: ValueId) -> Option<&Constant> {
        if let Definition::Constant(constant) = &self[value].definition {
            Some(constant)
        } else {
            None
        }
    }

    /// The signed value of an integer constant.
    pub fn as_signed(&self, value: ValueId) -> Option<i128> {
        self.as_constant(value)?.as_signed()
    }

    /// Whether a constant mask or condition is true.
    pub fn as_truth(&self, value: ValueId) -> Option<bool> {
        Some(self.as_signed(value)? != 0)
    }
}
