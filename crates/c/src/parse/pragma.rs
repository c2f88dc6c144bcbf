//! The pragmas that the preprocessor passes on: loop hints, floating-point modes and `pack`.

use alloc::format;
use vplay_ir::Name;

use super::{Parsed, Parser};
use crate::ast::{Contraction, FloatMode};
use crate::lex::{Tok, Token};
use crate::report::Loc;

/// The OpenMP directives that make the iterations of a `simd` loop around them depend on each other.
const ORDERING_WORDS: [&str; 4] = ["ordered", "atomic", "critical", "scan"];

impl Parser<'_> {
    /// Reads a pragma. Gives the new floating-point mode if it sets one.
    pub(super) fn pragma(&mut self) -> Parsed<Option<FloatMode>> {
        let (loc, before) = (self.next().loc, self.float_mode);
        let first = self.word()?;
        let name = if matches!(&*first, "clang" | "GCC" | "STDC") { self.word()? } else { first };
        let read = match &*name {
            "loop" => self.clang_loop(),
            "omp" => self.omp(loc),
            "unroll" if self.peek() != Tok::PragmaEnd => {
                self.count("an unroll count").map(|count| self.hint_unrolling(Some(count)))
            }
            "unroll" | "nounroll" => {
                self.hint_unrolling((name == "nounroll").then_some(1));
                Ok(())
            }
            "fp" => self.clang_fp(),
            "FP_CONTRACT" => self.choice(&["OFF", "ON", "DEFAULT"]).map(|choice| {
                self.float_mode.contraction = [Some(Contraction::Off), Some(Contraction::On), None][choice];
            }),
            "pack" => self.pack(),
            _ => {
                let message =
                    "clang ignores this pragma; `#pragma clang loop vectorize(assume_safety)` is its equivalent";
                self.check.report.warning("ignored", loc, message);
                Ok(())
            }
        };
        // A fault has been reported, and ends with the pragma.
        if read.is_ok() && self.peek() != Tok::PragmaEnd {
            self.check.report.warning("ignored", self.here(), "the rest of this pragma is ignored");
        }
        while !matches!(self.next().kind, Tok::PragmaEnd | Tok::End) {}
        Ok((self.float_mode != before).then_some(self.float_mode))
    }

    fn word(&mut self) -> Parsed<Name> {
        if !self.peek().is_word() {
            return self.expected("a word");
        }
        let symbol = self.next().symbol;
        Ok(self.check.names.shared(symbol))
    }

    /// Reads one of `words`, and gives its index.
    fn choice(&mut self, words: &[&str]) -> Parsed<usize> {
        match words.iter().position(|word| *word == self.text(self.token(0))) {
            Some(index) => self.word().map(|_| index),
            None => self.expected(&format!("one of `{}`", words.join("`, `"))),
        }
    }

    fn positive(&mut self) -> Parsed<u32> {
        let start = self.here();
        match self.count("this argument")? {
            count @ 1..=0x7fff_ffff => Ok(count),
            _ => self.fail(self.since(start), "this argument must be a positive `int`"),
        }
    }

    pub(super) fn hint_unrolling(&mut self, count: Option<u32>) {
        match count {
            None => self.hints.unroll = Some("enable"),
            Some(0 | 1) => self.hints.unroll = Some("disable"),
            count => self.hints.unroll_count = count,
        }
    }

    fn clang_loop(&mut self) -> Parsed<()> {
        const OPTIONS: [&str; 10] = [
            "vectorize",
            "interleave",
            "vectorize_width",
            "interleave_count",
            "vectorize_predicate",
            "unroll",
            "unroll_count",
            "distribute",
            "pipeline",
            "pipeline_initiation_interval",
        ];
        loop {
            let option = OPTIONS[self.choice(&OPTIONS)?];
            self.expect(Tok::LParen)?;
            match option {
                "vectorize" | "interleave" => match self.choice(&["disable", "enable", "assume_safety"])? {
                    0 if option == "vectorize" => self.hints.width = Some(1),
                    0 => self.hints.interleave = Some(1),
                    choice => {
                        (self.hints.vectorize, self.hints.parallel) = (Some(true), self.hints.parallel || choice == 2)
                    }
                },
                "vectorize_width" => {
                    let has_count = !matches!(self.text(self.token(0)), "fixed" | "scalable");
                    if has_count {
                        self.hints.width = Some(self.positive()?);
                    }
                    let has_kind = !has_count || self.eat(Tok::Comma);
                    self.hints.scalable = Some(has_kind && self.choice(&["fixed", "scalable"])? == 1);
                }
                "interleave_count" => self.hints.interleave = Some(self.positive()?),
                "vectorize_predicate" => self.hints.predicate = Some(self.choice(&["disable", "enable"])? == 1),
                "distribute" => self.hints.distribute = Some(self.choice(&["disable", "enable"])? == 1),
                "unroll" => {
                    const MODES: [&str; 3] = ["disable", "enable", "full"];
                    self.hints.unroll = Some(MODES[self.choice(&MODES)?]);
                }
                "unroll_count" => self.hints.unroll_count = Some(self.positive()?),
                "pipeline" => drop(self.choice(&["disable"])?),
                _ => drop(self.positive()?),
            }
            self.expect(Tok::RParen)?;
            if self.peek() == Tok::PragmaEnd {
                return Ok(());
            }
        }
    }

    /// As under clang's `-fopenmp-simd`, only `simd` has an effect, and the program runs on one thread.
    fn omp(&mut self, loc: Loc) -> Parsed<()> {
        let (mut simd, mut independent, mut length) = (false, true, None);
        let declares = self.text(self.token(0)) == "declare";
        while self.peek().is_word() {
            let clause = self.word()?;
            simd |= clause == "simd" && !declares;
            if ORDERING_WORDS.contains(&&*clause) {
                self.flow.orderings += 1;
                simd = false;
                break;
            }
            if matches!(&*clause, "safelen" | "simdlen") && simd {
                self.expect(Tok::LParen)?;
                let count = Some(self.positive()?);
                *(if clause == "safelen" { &mut self.hints.safe_length } else { &mut length }) = count;
                self.expect(Tok::RParen)?;
            } else if self.peek() == Tok::LParen {
                // Without their private copies, these clauses leave the iterations sharing memory.
                let start = self.at;
                self.skip_brackets();
                let is_shared = |token: &Token| self.check.names_memory(token.symbol) || token.kind == Tok::LBracket;
                let copies = matches!(&*clause, "reduction" | "private" | "firstprivate" | "lastprivate" | "linear");
                independent &= !(clause == "if" || copies && self.tokens[start..self.at].iter().any(is_shared));
            }
            self.eat(Tok::Comma);
        }
        while !matches!(self.peek(), Tok::PragmaEnd | Tok::End) {
            self.next();
        }
        if simd {
            self.hints.vectorize = Some(true);
            self.hints.width = length.or(self.hints.safe_length).or(self.hints.width);
            self.hints.parallel |= independent && self.hints.safe_length.is_none();
        } else if !declares {
            self.check.report.warning("ignored", loc, "this pragma is ignored: of OpenMP, only `simd` has an effect");
        }
        Ok(())
    }

    fn clang_fp(&mut self) -> Parsed<()> {
        while self.peek() != Tok::PragmaEnd {
            let option = self.choice(&["contract", "reassociate", "reciprocal"])?;
            self.expect(Tok::LParen)?;
            let choice = self.choice(if option == 0 { &["off", "on", "fast"] } else { &["off", "on"] })?;
            match option {
                0 => self.float_mode.contraction = Some([Contraction::Off, Contraction::On, Contraction::Fast][choice]),
                1 => self.float_mode.reassociate = Some(choice == 1),
                _ => self.float_mode.reciprocal = Some(choice == 1),
            }
            self.expect(Tok::RParen)?;
        }
        Ok(())
    }

    fn pack(&mut self) -> Parsed<()> {
        self.expect(Tok::LParen)?;
        let mut pack = u64::MAX;
        if self.peek() == Tok::Ident {
            let (pushes, current) = (self.choice(&["pop", "push"])? == 1, self.packs[self.packs.len() - 1]);
            self.packs.truncate((self.packs.len() - usize::from(!pushes)).max(1));
            if pushes {
                self.packs.push(current);
            }
            pack = self.packs[self.packs.len() - 1];
            self.eat(Tok::Comma);
        }
        if self.peek() != Tok::RParen {
            pack = self.positive()?.into();
            if !pack.is_power_of_two() {
                return self.fail(self.previous(), "an alignment must be a power of two");
            }
        }
        self.packs.pop();
        self.packs.push(pack);
        self.expect(Tok::RParen)
    }
}
