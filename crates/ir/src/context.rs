//! What the functions of one module share: the layout, compound types, symbols and numbered metadata.

use crate::{
    Arrange, Compound, CompoundId, DataLayout, Entity, GlobalVariable, HashMap, Metadata,
    MetadataNode, Name, Scalar, Signature, Type,
};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

/// What a global name stands for.
#[derive(Clone, Debug)]
pub enum Symbol {
    /// A function, declared or defined.
    Function(Rc<Signature>),
    /// A global variable.
    Variable(Rc<GlobalVariable>),
}

#[derive(Debug)]
struct CompoundEntry {
    compound: Rc<Compound>,
    is_sized: bool,
    size: u64,
    align: u64,
    field_offsets: Vec<u64>,
}

/// The shared part of a module. Its tables only grow, so they can be added to through `&self`.
#[derive(Debug, Default)]
pub struct Context {
    /// Sizes and alignments.
    pub layout: DataLayout,
    /// The target triple; empty where the module has none.
    pub triple: Name,
    compounds: RefCell<Vec<CompoundEntry>>,
    compound_ids: RefCell<HashMap<Rc<Compound>, CompoundId>>,
    symbols: RefCell<HashMap<Name, Symbol>>,
    numbered_metadata: RefCell<HashMap<u32, Rc<MetadataNode>>>,
    next_metadata_number: Cell<u32>,
}

impl Context {
    /// An empty context for a target.
    pub fn new(triple: Name, layout: DataLayout) -> Rc<Context> {
        Rc::new(Context {
            layout,
            triple,
            ..Context::default()
        })
    }

    /// The type for `compound`. Its parts exist already, so no type contains itself.
    pub fn intern(&self, compound: Compound) -> Type {
        if let Some(&id) = self.compound_ids.borrow().get(&compound) {
            return Scalar::Compound(id).into();
        }
        let entry = self.lay_out(Rc::new(compound));
        let id = CompoundId::new(self.compounds.borrow().len());
        self.compound_ids
            .borrow_mut()
            .insert(entry.compound.clone(), id);
        self.compounds.borrow_mut().push(entry);
        Scalar::Compound(id).into()
    }

    fn lay_out(&self, compound: Rc<Compound>) -> CompoundEntry {
        let round_up = |size: u64, align| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let (mut size, mut align, mut field_offsets) = (0, 1, Vec::new());
        match &*compound {
            &Compound::Array { element, count } => {
                (size, align) = (
                    self.alloc_size(element).saturating_mul(count),
                    self.align(element),
                );
            }
            Compound::Struct {
                fields: Some(fields),
                packed,
                ..
            } => {
                for &field in fields {
                    let field_align = if *packed { 1 } else { self.align(field) };
                    let offset = round_up(size, field_align);
                    field_offsets.push(offset);
                    (size, align) = (
                        offset.saturating_add(self.alloc_size(field)),
                        align.max(field_align),
                    );
                }
            }
            _ => {}
        }
        let is_sized = match &*compound {
            Compound::Array { element, .. } => self.is_sized(*element),
            Compound::Struct {
                fields: Some(fields),
                ..
            } => fields.iter().all(|&field| self.is_sized(field)),
            Compound::Other(text) => *text != "token",
            _ => false,
        };
        CompoundEntry {
            compound,
            is_sized,
            size: round_up(size, align),
            align,
            field_offsets,
        }
    }

    /// `[count x element]`.
    pub fn array_type(&self, element: Type, count: u64) -> Type {
        self.intern(Compound::Array { element, count })
    }

    /// The literal struct of these fields.
    pub fn struct_type(&self, fields: Vec<Type>) -> Type {
        self.intern(Compound::Struct {
            name: Name::default(),
            fields: Some(fields),
            packed: false,
        })
    }

    fn with_entry<T>(&self, ty: Type, read: impl FnOnce(&CompoundEntry) -> T) -> Option<T> {
        let Scalar::Compound(id) = ty.scalar else {
            return None;
        };
        Some(read(&self.compounds.borrow()[id.index()]))
    }

    /// What a compound type is made of.
    pub fn compound(&self, ty: Type) -> Option<Rc<Compound>> {
        self.with_entry(ty, |entry| entry.compound.clone())
    }

    /// Every compound type, each after its parts.
    pub fn compound_types(&self) -> impl Iterator<Item = Type> + use<> {
        (0..self.compounds.borrow().len())
            .map(|index| Scalar::Compound(CompoundId::new(index)).into())
    }

    /// The fields of a struct.
    pub fn fields(&self, ty: Type) -> Option<Vec<Type>> {
        if let Compound::Struct { fields, .. } = &*self.compound(ty)? {
            fields.clone()
        } else {
            None
        }
    }

    /// The type and byte offset of a struct's field, or of an array's or vector's element.
    pub fn member(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        let repeated = |element| Some((element, self.alloc_size(element).wrapping_mul(index)));
        if ty.is_vector() {
            return repeated(ty.element());
        }
        match &*self.compound(ty)? {
            Compound::Array { element, .. } => repeated(*element),
            Compound::Struct { fields, .. } => {
                let index = usize::try_from(index).ok()?;
                Some((
                    *fields.as_ref()?.get(index)?,
                    self.with_entry(ty, |entry| entry.field_offsets[index])?,
                ))
            }
            _ => None,
        }
    }

    /// The type that `extractvalue` reaches with these indices.
    pub(crate) fn nested_member(&self, ty: Type, indices: &[u32]) -> Option<Type> {
        indices.first()?;
        indices
            .iter()
            .try_fold(ty, |ty, &index| match *self.compound(ty)? {
                Compound::Array { count, .. } if u64::from(index) >= count => None,
                _ => Some(self.member(ty, index.into())?.0),
            })
    }

    /// Whether values of `ty` can be in memory.
    pub fn is_sized(&self, ty: Type) -> bool {
        self.with_entry(ty, |entry| entry.is_sized)
            .unwrap_or(!ty.is_void() && ty != Type::METADATA)
    }

    /// The bytes that a load or store of `ty` touches, with `vscale` taken as 1.
    pub fn store_size(&self, ty: Type) -> u64 {
        self.with_entry(ty, |entry| entry.size)
            .unwrap_or_else(|| self.layout.bits(ty).div_ceil(8))
    }

    /// The bytes from one array element of `ty` to the next.
    pub fn alloc_size(&self, ty: Type) -> u64 {
        self.store_size(ty)
            .checked_next_multiple_of(self.align(ty))
            .unwrap_or(u64::MAX)
    }

    /// The ABI alignment in bytes.
    pub fn align(&self, ty: Type) -> u64 {
        self.with_entry(ty, |entry| entry.align)
            .unwrap_or_else(|| self.layout.align(ty))
    }

    /// Says what `name` stands for, in place of anything said before.
    pub(crate) fn declare(&self, name: Name, symbol: Symbol) {
        self.symbols.borrow_mut().insert(name, symbol);
    }

    /// What `name` stands for.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.borrow().get(name).cloned()
    }

    /// The function called `name`.
    pub fn signature(&self, name: &str) -> Option<Rc<Signature>> {
        if let Symbol::Function(signature) = self.symbol(name)? {
            Some(signature)
        } else {
            None
        }
    }

    /// The global variable called `name`.
    pub fn variable(&self, name: &str) -> Option<Rc<GlobalVariable>> {
        if let Symbol::Variable(variable) = self.symbol(name)? {
            Some(variable)
        } else {
            None
        }
    }

    /// Defines `!number`.
    pub fn define_metadata(&self, number: u32, node: Rc<MetadataNode>) {
        self.numbered_metadata.borrow_mut().insert(number, node);
        self.next_metadata_number
            .update(|next| next.max(number + 1));
    }

    /// Forgets `!number`, to which nothing may refer any more.
    pub fn remove_metadata(&self, number: u32) {
        self.numbered_metadata.borrow_mut().remove(&number);
    }

    /// One more than the highest number of a node.
    pub(crate) fn next_metadata_number(&self) -> u32 {
        self.next_metadata_number.get()
    }

    /// The number of each node, in order.
    pub fn metadata_numbers(&self) -> impl Iterator<Item = u32> + use<> {
        // Widened, because each type that is sorted adds a copy of the sort to the wasm module.
        let mut numbers: Vec<u64> = self
            .numbered_metadata
            .borrow()
            .keys()
            .map(|&number| number.into())
            .collect();
        numbers.arrange();
        numbers.into_iter().map(|number| number as u32)
    }

    /// The node that `metadata` is or refers to.
    pub fn node(&self, metadata: &Metadata) -> Option<Rc<MetadataNode>> {
        match metadata {
            Metadata::Numbered(number) => self.numbered_metadata.borrow().get(number).cloned(),
            Metadata::Node(node) => Some(node.clone()),
            _ => None,
        }
    }
}
