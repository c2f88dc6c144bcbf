//! Typed indices into arenas, and tables keyed by them.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

/// A typed index.
pub trait Entity: Copy + Eq {
    /// The entity at this position of its arena.
    fn new(index: usize) -> Self;
    /// Its position in its arena.
    fn index(self) -> usize;
}

/// Declares a `u32` index type that implements [`Entity`]. It counts from 1 inside, so that an `Option` of it fits one
/// register.
#[macro_export]
macro_rules! entity {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(core::num::NonZeroU32);

        impl $crate::Entity for $name {
            #[inline]
            fn new(index: usize) -> Self {
                $name(core::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}

/// The entry of `entity` in its arena.
///
/// `Index` tells a panic where it was called, which takes an argument and a record for each of thousands of places. Going
/// through this function spares the WebAssembly module those.
#[inline]
pub fn entry<T>(arena: &[T], entity: impl Entity) -> &T {
    &arena[entity.index()]
}

/// As [`entry`], for changing it.
#[inline]
pub fn entry_mut<T>(arena: &mut [T], entity: impl Entity) -> &mut T {
    &mut arena[entity.index()]
}

/// Something about every entity of a kind. Entries never written read as the default.
#[derive(Clone, Debug)]
pub struct SideTable<K, V> {
    entries: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K, V: Default> Default for SideTable<K, V> {
    fn default() -> Self {
        SideTable {
            entries: Vec::new(),
            default: V::default(),
            key: PhantomData,
        }
    }
}

impl<K: Entity, V> Index<K> for SideTable<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.entries.get(key.index()).unwrap_or(&self.default)
    }
}

impl<K: Entity, V: Default> IndexMut<K> for SideTable<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.index() >= self.entries.len() {
            grow_past(&mut self.entries, key.index());
        }
        entry_mut(&mut self.entries, key)
    }
}

/// Keys mostly arrive in rising order, so it adds many entries at once.
#[cold]
fn grow_past<V: Default>(entries: &mut Vec<V>, index: usize) {
    entries.resize_with((index + 32).max(entries.len() * 2), V::default);
}
