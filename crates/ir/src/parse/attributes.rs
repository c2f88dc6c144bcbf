//! Attributes. Any word in an attribute's place is one, so that those of later LLVM versions survive.

use super::constants::is_constant_word;
use super::cursor::{Parser, Result, error};
use super::keywords;
use super::lexer::Kind;
use super::repairs::Repair;
use crate::{Attribute, AttributeForm, Attributes, Name, print};
use alloc::string::String;
use alloc::vec::Vec;

/// Where a list of attributes stands, which decides the words that end it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Ahead of a result's type, or of `global`.
    Prefix,
    /// Between a parameter's or argument's type and its value.
    Value,
    /// Between a function's parameters and its attributes.
    Placement,
    /// After a declaration's parameters or a call's arguments, up to the end of the line.
    Trailing,
    /// After a definition's parameters.
    Definition,
    /// In `attributes #0 = { … }`.
    Group,
}

/// Whether `word` starts one of the clauses that follow a function's attributes.
pub(super) fn is_function_clause(word: &str) -> bool {
    matches!(
        word,
        "section" | "partition" | "comdat" | "align" | "gc" | "prefix" | "prologue" | "personality"
    )
}

/// Each use of a group hashes it when printed, and repeats its words in a comment.
fn printing_cost(attribute: &Attribute) -> usize {
    let length = attribute.name.len() + attribute.argument.len();
    4 + if attribute.form == AttributeForm::Quoted {
        length / 8
    } else {
        length
    }
}

impl Parser<'_> {
    pub fn attribute_groups(&mut self) -> Result<()> {
        for name in core::mem::take(&mut self.index.groups) {
            self.seek(name.end());
            self.expect(b'=')?;
            self.expect(b'{')?;
            let attributes = self.attributes(Place::Group)?;
            self.expect(b'}')?;
            let Some(number) = name.slot() else {
                return error(name.span(), "this is not a group's number");
            };
            self.groups.insert(number, attributes);
            self.index.ends.insert(name.start, self.previous_end);
        }
        Ok(())
    }

    fn at_attribute(&self, place: Place) -> bool {
        let word = self.token.text;
        match (self.token.kind, place) {
            (Kind::Word, Place::Placement) => {
                matches!(word, "unnamed_addr" | "local_unnamed_addr" | "addrspace")
            }
            (_, Place::Placement) => false,
            (Kind::String, _) => true,
            (Kind::Group, _) => matches!(place, Place::Trailing | Place::Definition),
            (Kind::Word, Place::Prefix) => {
                let starts_global = matches!(
                    word,
                    "global" | "constant" | "alias" | "ifunc" | "externally_initialized"
                );
                // A word just before the name is a misspelt type.
                !self.at_type() && !starts_global && self.peek().kind != Kind::Global
            }
            (Kind::Word, Place::Value) => !is_constant_word(word) && !self.at_type(),
            (Kind::Word, Place::Trailing) => {
                let starts_next = matches!(
                    word,
                    "to" | "ret" | "br" | "unreachable" | "call" | "store" | "define" | "declare"
                );
                !self.starts_line() && !starts_next && !is_function_clause(word)
            }
            (Kind::Word, Place::Definition) => !is_function_clause(word),
            (kind, _) => kind == Kind::Word,
        }
    }

    pub fn attributes(&mut self, place: Place) -> Result<Attributes> {
        let mut list = Vec::new();
        while self.at_attribute(place) {
            if self.token.kind != Kind::Group {
                self.spend(2 * size_of::<Attribute>())?;
                list.push(self.attribute(place)?);
                continue;
            }
            let token = self.advance();
            match token
                .slot()
                .and_then(|number| self.groups.get(&number))
                .cloned()
            {
                Some(group) if list.is_empty() && !self.at_attribute(place) => {
                    return self
                        .spend(group.as_slice().iter().map(printing_cost).sum())
                        .map(|()| group);
                }
                Some(group) => {
                    let text = group
                        .as_slice()
                        .iter()
                        .map(|attribute| attribute.name.len() + attribute.argument.len());
                    self.spend(2 * size_of_val(group.as_slice()) + text.sum::<usize>())?;
                    list.extend_from_slice(group.as_slice());
                }
                None => self
                    .repairs
                    .add(Repair::LostAttributes, token.span(), token.text),
            }
        }
        Ok(list.into_iter().collect())
    }

    fn attribute(&mut self, place: Place) -> Result<Attribute> {
        let token = self.advance();
        let name = self.intern(&token.content());
        if token.kind == Kind::String {
            let value = if self.eat(b'=') {
                self.take(Kind::String, "a string")?.content()
            } else {
                "".into()
            };
            return Ok(Attribute::quoted(name, self.intern(&value)));
        }
        let known = self.keywords.get_or_init(|| keywords::all().collect());
        if !known.contains(token.text) && !keywords::is_calling_convention(token.text) {
            self.repairs
                .add(Repair::UnknownAttribute, token.span(), token.text);
        }
        let is_spaced = matches!(token.text, "align" | "cc");
        let mut argument = String::new();
        let is_bare = token.text == "cc" || token.text == "align" && !self.at(b'(');
        if place == Place::Group && self.eat(b'=') || is_bare {
            let number = if token.text == "cc" {
                self.unsigned(1023, "a number")?
            } else {
                self.alignment()?
            };
            print::unsigned(&mut argument, number);
        } else if token.text == "addrspace" {
            print::unsigned(&mut argument, self.address_space_number()?.into());
        } else if self.eat(b'(') {
            if matches!(
                token.text,
                "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype"
            ) {
                let ty = self.ty()?;
                print::ty(&mut argument, &self.context, ty);
            } else if matches!(token.text, "align" | "alignstack") {
                print::unsigned(&mut argument, self.alignment()?);
            } else {
                self.copy_balanced(&mut argument, false)?;
            }
            self.expect(b')')?;
        } else {
            return Ok(Attribute {
                name,
                argument: Name::default(),
                form: AttributeForm::Word,
            });
        }
        let form = if is_spaced {
            AttributeForm::Spaced
        } else {
            AttributeForm::Parenthesized
        };
        Ok(Attribute {
            name,
            argument: self.intern(&argument),
            form,
        })
    }
}
