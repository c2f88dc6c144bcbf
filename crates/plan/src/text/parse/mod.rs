//! Reads the full form of a plan. This file has the blocks and regions, and the order of the work.

mod compound;
mod header;
mod line;
mod operation;
mod recipe;
mod scope;
mod values;

use alloc::format;
use alloc::vec::Vec;
use core::iter::Peekable;

use vplay_ir::{Arrange, Diagnostic, HashMap, HashSet, SideTable, Span};

use super::Notation;
use super::words::{block_roles, count_names, meaning_of};
use crate::ids::{BlockId, RecipeId};
use crate::plan::{BlockKind, Plan};
use crate::verify::Fault;
use line::{Facts, Parsed, Text};
use recipe::{Draft, RecipeReader};
use scope::{Scope, name_of};
use values::Values;

/// A plan that was read, with the places of its parts in the text.
#[derive(Clone, Debug)]
pub struct ParsedPlan {
    /// The plan. It has not been verified.
    pub plan: Plan,
    recipe_spans: SideTable<RecipeId, Span>,
    block_spans: SideTable<BlockId, Span>,
}

impl ParsedPlan {
    /// `fault` as an error at its line.
    pub fn locate(&self, fault: Fault) -> Diagnostic {
        let span = match fault.recipe {
            Some(recipe) => self.recipe_spans[recipe],
            None => self.block_spans[fault.block],
        };
        Diagnostic::error("plan-fault", span, fault.problem)
    }
}

impl Notation<'_> {
    /// Reads what [`Notation::print_in_full`] prints.
    ///
    /// # Errors
    ///
    /// The first thing that cannot be read, with its place in `text`.
    pub fn parse(&self, text: &str) -> Result<ParsedPlan, Diagnostic> {
        let scope = Scope::of(*self);
        let whole = Text { text, start: 0 };
        let (formulas, lines): (Vec<Text>, Vec<Text>) =
            lines_of(whole).partition(|line| line.text.starts_with('#'));
        let mut lines = lines.into_iter().peekable();
        let (_, end) = whole.split_at(text.trim_end().len());

        let title = lines.next().unwrap_or(end);
        let (code, mut facts) = Facts::split_off(lines.next().unwrap_or(end))?;
        let mut plan = header::empty_plan(&scope, title, &mut facts)?;
        code.expect_end()?;
        let steps = formulas
            .iter()
            .enumerate()
            .map(|(index, &line)| scope.formula_step(line, index));
        plan.formulas = steps.collect::<Parsed<_>>()?;

        let parser = Parser {
            scope: &scope,
            lines,
            end,
            values: Values::new(&scope),
            blocks: HashMap::default(),
            edges: Vec::new(),
            parsed: ParsedPlan {
                plan,
                recipe_spans: SideTable::default(),
                block_spans: SideTable::default(),
            },
        };
        parser.body(facts)
    }
}

/// The lines that are not blank, without their indentation.
fn lines_of(whole: Text<'_>) -> impl Iterator<Item = Text<'_>> {
    let mut rest = whole;
    let lines = whole.text.split_inclusive('\n').map(move |line| {
        let (line, after) = rest.split_at(line.len());
        rest = after;
        line.trimmed()
    });
    lines.filter(|line| !line.is_empty())
}

/// A block's edges by name, which can be made once all blocks exist.
struct Edges<'t> {
    block: BlockId,
    successors: Vec<Text<'t>>,
    /// The order of its predecessors, if it has several.
    from: Option<Text<'t>>,
}

struct Parser<'a, 't> {
    scope: &'a Scope<'a>,
    lines: Peekable<alloc::vec::IntoIter<Text<'t>>>,
    /// The place for errors about text that is missing.
    end: Text<'t>,
    values: Values<'a, 't>,
    blocks: HashMap<&'t str, BlockId>,
    edges: Vec<Edges<'t>>,
    parsed: ParsedPlan,
}

impl<'t> Parser<'_, 't> {
    fn next_line(&mut self, expected: &str) -> Parsed<Text<'t>> {
        self.lines
            .next()
            .ok_or_else(|| self.end.error(format!("the text ends before {expected}")))
    }

    fn body(mut self, mut facts: Facts<'t>) -> Parsed<ParsedPlan> {
        let trips = self.counts()?;
        let first = self.next_line("the first block")?;
        self.blocks_until_brace(first, None)?;
        if let Some(extra) = self.lines.next() {
            return Err(extra.error("this line comes after the plan's closing `}`"));
        }
        self.connect_blocks()?;
        self.expect_all_reachable()?;

        let plan = &mut self.parsed.plan;
        self.values.complete_all(plan)?;
        let count_type = plan.count_type();
        plan.counts.trips = self.values.resolve(plan, trips, count_type)?;
        if let Some(mut text) = facts.get("vector-trips") {
            plan.counts.vector_trips = self.values.resolve(plan, text.value()?, count_type)?;
        }
        facts.expect_all_used()?;
        Ok(self.parsed)
    }

    /// Reads the lines such as `Live-in vp<%0> = VF`, and gives the name of the trip count.
    fn counts(&mut self) -> Parsed<Text<'t>> {
        loop {
            let mut line = self.next_line("the trip count")?;
            line.eat("Live-in");
            let name = line.value()?;
            line.expect("=")?;
            if line.text == "original trip-count" {
                return Ok(name);
            }
            let count = meaning_of(&count_names(self.parsed.plan.counts), line.text);
            self.values.define(
                name,
                count.ok_or_else(|| line.expected("a count, such as `VF * UF`"))?,
            )?;
        }
    }

    /// Reads the blocks of `region`, or of the whole plan, and gives the last.
    fn blocks_until_brace(&mut self, first: Text<'t>, region: Option<BlockId>) -> Parsed<BlockId> {
        let mut last = self.block(first, region)?;
        loop {
            let line = self.next_line("a closing `}`")?;
            if line.text == "}" {
                return Ok(last);
            }
            let block = self.block(line, region)?;
            // An inner loop's blocks can be listed after the block that leaves the region.
            let has_exited = self
                .edges
                .iter()
                .rfind(|edges| edges.block == last)
                .is_some_and(|edges| edges.successors.is_empty());
            if !has_exited {
                last = block;
            }
        }
    }

    fn block(&mut self, line: Text<'t>, parent: Option<BlockId>) -> Parsed<BlockId> {
        let (mut code, mut facts) = Facts::split_off(line)?;
        let replicates = code.eat("<xVFxUF>");
        let is_region = replicates || code.eat("<x1>");
        let name = code.take_until(&[':']);
        if !code.eat(":") {
            return Err(name.error("expected a block's name with a `:`, such as `vector.body:`"));
        }
        let block = self.add_block(name, &mut facts)?;
        self.parsed.plan[block].parent = parent;
        let from = facts.get("from");
        facts.expect_all_used()?;

        if is_region {
            code.expect("{")?;
            code.expect_end()?;
            self.region(block, replicates, name)?;
        } else {
            code.expect_end()?;
            self.recipes(block)?;
        }

        let mut last_line = self.next_line("the block's successors")?;
        if !last_line.eat("No successors") {
            last_line.expect("Successor(s):")?;
        }
        self.edges.push(Edges {
            block,
            successors: last_line.items(),
            from,
        });
        Ok(block)
    }

    fn add_block(&mut self, name: Text<'t>, facts: &mut Facts) -> Parsed<BlockId> {
        let plan = &mut self.parsed.plan;
        let role = block_roles(plan.skeleton)
            .into_iter()
            .find(|(role, _)| facts.has(role));
        let block = match role {
            None if self.blocks.is_empty() => plan.skeleton.entry,
            None => plan.add_block(""),
            Some((_, block))
                if self.parsed.block_spans[block].is_none() && !self.blocks.is_empty() =>
            {
                block
            }
            Some((role, _)) => return Err(name.error(format!("this block cannot be the `{role}`"))),
        };
        if self.blocks.insert(name.text, block).is_some() {
            return Err(name.error(format!("two blocks are called `{}`", name.text)));
        }
        self.parsed.block_spans[block] = name.span();

        plan[block].is_in_dissolved_loop = facts.has("in-loop");
        // `#2` only tells blocks of one name apart.
        let mut rest = name;
        if rest.eat("ir-bb<") {
            let wrapped = self.scope.block(rest.take_until(&['>']))?;
            plan[block].kind = BlockKind::Ir(wrapped);
            plan[block].name = self.scope.function.block_name(wrapped).clone();
        } else {
            plan[block].name = name_of(rest.take_until(&['#']))?;
        }
        Ok(block)
    }

    fn region(&mut self, region: BlockId, replicates: bool, name: Text) -> Parsed<()> {
        // This also bounds how deep the parser recurses.
        let plan = &self.parsed.plan;
        if plan[region]
            .parent
            .is_some_and(|parent| plan[parent].parent.is_some())
        {
            return Err(name.error("regions nest only two deep: replicate regions in the loop"));
        }
        let first = self.next_line("the region's first block")?;
        let known = self.edges.len();
        let exiting = self.blocks_until_brace(first, Some(region))?;
        let plan = &mut self.parsed.plan;
        let mut inner = self.edges[known..].iter().map(|edges| edges.block);
        let entry = inner
            .find(|&block| plan[block].parent == Some(region))
            .expect("one was read");
        plan[region].kind = BlockKind::Region {
            entry,
            exiting,
            replicates,
        };
        Ok(())
    }

    fn recipes(&mut self, block: BlockId) -> Parsed<()> {
        let is_recipe =
            |line: &Text| !line.text.starts_with("Successor(s)") && line.text != "No successors";
        let is_member = |line: &Text| {
            let (before, _) = line.text.rsplit_once(" index ").unwrap_or_default();
            before.ends_with("load from") || before.ends_with(" to")
        };
        while let Some(line) = self.lines.next_if(is_recipe) {
            let mut draft = Draft::start(line, self.scope)?;
            let mut members = Vec::new();
            if draft.title == "INTERLEAVE-GROUP" {
                members.extend(core::iter::from_fn(|| self.lines.next_if(is_member)));
            }
            let reader = RecipeReader {
                scope: self.scope,
                plan: &self.parsed.plan,
            };
            let kind = reader.kind(&mut draft, &members)?;
            let span = draft.facts.line.span();
            let recipe = self.values.add(&mut self.parsed.plan, block, kind, draft)?;
            self.parsed.recipe_spans[recipe] = span;
        }
        Ok(())
    }

    fn named_block(&self, name: Text) -> Parsed<BlockId> {
        let missing = || name.error(format!("the plan has no block `{}`", name.text));
        self.blocks.get(name.text).copied().ok_or_else(missing)
    }

    fn expect_all_reachable(&self) -> Parsed<()> {
        let plan = &self.parsed.plan;
        let error = |block, message| {
            Diagnostic::error("plan-syntax", self.parsed.block_spans[block], message)
        };
        // Walking the plan goes into each region, so an edge back out of one would never end.
        for edges in &self.edges {
            let data = &plan[edges.block];
            if data
                .successors
                .iter()
                .any(|&successor| plan[successor].parent != data.parent)
            {
                return Err(error(edges.block, "an edge crosses the border of a region"));
            }
        }
        let reachable: HashSet<BlockId> = plan.all_blocks().into_iter().collect();
        match self
            .edges
            .iter()
            .find(|edges| !reachable.contains(&edges.block))
        {
            Some(edges) => Err(error(edges.block, "no edge leads to this block")),
            None => Ok(()),
        }
    }

    fn connect_blocks(&mut self) -> Parsed<()> {
        for edges in &self.edges {
            for &name in &edges.successors {
                let successor = self.named_block(name)?;
                self.parsed.plan.connect(edges.block, successor);
            }
        }
        for edges in &self.edges {
            let Some(from) = edges.from else {
                continue;
            };
            let names = from.items().into_iter().map(|name| self.named_block(name));
            let order = names.collect::<Parsed<Vec<BlockId>>>()?;
            let predecessors = &mut self.parsed.plan[edges.block].predecessors;
            let mut sorted = order.clone();
            sorted.arrange();
            predecessors.arrange();
            if sorted[..] != predecessors[..] {
                return Err(from.error("these are not the blocks that lead here"));
            }
            *predecessors = order.into();
        }
        Ok(())
    }
}
