//! Turns printed functions and plans into panes, whose links count in the caller's units.

use alloc::string::String;

use vplay_ir::print::{self, Local};
use vplay_ir::{self as ir, Cfg, Context, Dominators, Entity, Function, Lane, Loops, Origin, SideTable, Type};

use crate::source::Offsets;
use crate::{Block, Item, Mention, Pane, Program, Role};

pub(crate) fn type_text(context: &Context, ty: Type) -> String {
    let mut text = String::new();
    print::ty(&mut text, context, ty);
    text
}

/// The blocks of the vector loops that start at `headers`; of all loops if there is none.
pub(crate) fn loop_blocks(function: &Function, headers: &[ir::Block]) -> SideTable<ir::Block, bool> {
    let loops = Loops::of(function, &Cfg::of(function), &Dominators::of(function));
    let mut inside = SideTable::default();
    if headers.is_empty() {
        function.blocks().for_each(|block| inside[block] = loops.loop_of(block).is_some());
    }
    for &header in headers {
        match loops.loop_of(header).filter(|&id| loops[id].header == header) {
            Some(id) => loops[id].blocks.iter().for_each(|&block| inside[block] = true),
            // One vector iteration is enough, so the back edge is gone.
            None => core::iter::successors(Some(header), |&block| function.next_block(block))
                .take_while(|&block| !function.block_name(block).starts_with("middle."))
                .for_each(|block| inside[block] = true),
        }
    }
    inside
}

impl Program {
    pub(crate) fn function_pane(&self, function: &Function, in_loop: &SideTable<ir::Block, bool>) -> Pane {
        let printed = print::function(function);
        let offsets = Offsets::of(&printed.text, self.positions());
        let mention = |mention: &print::Mention| {
            let value = match mention.local {
                Local::Value(value) => value.index(),
                Local::Block(block) => function.value_count() + block.index(),
            };
            Mention { span: offsets.span(mention.span), value: value as u32, definition: mention.is_definition }
        };
        let block = |&(block, span): &(ir::Block, ir::Span)| {
            let text = &printed.text[span.start as usize..span.end as usize];
            // An unnamed entry block has no label.
            let label = text.split_once(':').filter(|_| !text.starts_with(' ')).map_or("", |parts| parts.0);
            Block { name: label.into(), span: offsets.span(span), skeleton: !in_loop[block] }
        };
        Pane {
            items: printed
                .instructions
                .iter()
                .map(|&(value, span)| self.item(&offsets, span, function[value].origin))
                .collect(),
            mentions: printed.mentions.iter().map(mention).collect(),
            blocks: printed.blocks.iter().map(block).collect(),
            text: printed.text,
        }
    }

    fn item(&self, offsets: &Offsets, span: ir::Span, origin: Origin) -> Item {
        Item {
            span: offsets.span(span),
            source: self.source.span(origin.span),
            recipe: origin.recipe,
            part: origin.recipe.map(|_| origin.part.into()),
            lane: origin.lane.map(|lane| match lane {
                Lane::FromStart(lane) => lane.into(),
                Lane::FromEnd(back) => -1 - i32::from(back),
            }),
            role: match origin.role {
                ir::Role::Main => Role::Plain,
                ir::Role::Broadcast => Role::Broadcast,
                ir::Role::Pack => Role::Pack,
                ir::Role::Extract => Role::Extract,
                ir::Role::Slice => Role::Slice,
                ir::Role::Check => Role::Check,
            },
        }
    }
}
