//! The top level: the header lines, comdats, variables and aliases.

use super::attributes::Place;
use super::cursor::{Parser, Result, error};
use super::lexer::{Kind, Token};
use super::repairs::Repair;
use crate::print::{self, text};
use crate::{Arrange, AttributeForm, Attributes, ConstantKind, GlobalVariable, Module, Name};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

/// LLVM wants unnamed variables in the order of their numbers. Named ones keep their places.
fn sort_unnamed(variables: &mut [Rc<GlobalVariable>]) {
    let places: Vec<_> = (0..variables.len())
        .filter(|&at| text::is_number(&variables[at].name))
        .collect();
    let number_then_place =
        |&at: &usize| variables[at].name.parse::<u32>().map_or(0, u64::from) << 32 | at as u64;
    let mut keys: Vec<u64> = places.iter().map(number_then_place).collect();
    keys.arrange();
    let sorted: Vec<_> = keys
        .iter()
        .map(|&key| variables[key as u32 as usize].clone())
        .collect();
    for (at, variable) in places.into_iter().zip(sorted) {
        variables[at] = variable;
    }
}

impl Parser<'_> {
    pub fn module(&mut self) -> Result<Module> {
        let mut module = Module::new(self.context.clone());
        self.seek(0);
        while self.token.kind != Kind::End {
            self.spend(64)?;
            self.top_level(&mut module)?;
        }
        self.declare_missing(&mut module)?;
        sort_unnamed(&mut module.variables);
        Ok(module)
    }

    fn top_level(&mut self, module: &mut Module) -> Result<()> {
        if self.token.text == "attributes" && self.peek().kind == Kind::Group {
            self.advance();
        }
        if let Some(&end) = self.index.ends.get(&self.token.start) {
            self.seek(end);
            return Ok(());
        }
        match (self.token.kind, self.token.text) {
            (Kind::Word, "define") => module.add_function(self.definition()?),
            (Kind::Word, "declare") => self.declaration(module)?,
            (Kind::Word, "target") => {
                self.advance();
                if !self.eat_word("triple") && !self.eat_word("datalayout") {
                    return self.expected("`triple` or `datalayout`");
                }
                self.assigned_string()?;
            }
            (Kind::Word, "source_filename") => {
                self.advance();
                module.source_filename = self.assigned_string()?;
            }
            (Kind::Word, "module") => {
                self.advance();
                self.expect_word("asm")?;
                module
                    .verbatim
                    .push(["module asm ", &self.string_text()?].concat().into());
            }
            // The order of use lists and a summary for the linker say nothing about what the code does.
            (Kind::Word, "uselistorder" | "uselistorder_bb") | (Kind::Sign(b'^'), _) => {
                self.skip_line()
            }
            (Kind::Global, _) => self.global(module)?,
            (Kind::Comdat, _) => self.comdat_definition(module)?,
            (Kind::MetadataName, _) => module.named_metadata.push(self.named_metadata()?),
            (Kind::Local | Kind::Label, _) => {
                return error(
                    self.token.span(),
                    "instructions must stand in a function; paste its `define` line too",
                );
            }
            _ => return self.expected("a function, a global or metadata"),
        }
        Ok(())
    }

    fn assigned_string(&mut self) -> Result<Name> {
        self.expect(b'=')?;
        Ok(Name::new(&self.take(Kind::String, "a string")?.content()))
    }

    /// The string that comes next, as it prints.
    pub fn string_text(&mut self) -> Result<String> {
        let mut out = String::new();
        text::quoted(&mut out, &self.take(Kind::String, "a string")?.content());
        Ok(out)
    }

    fn comdat_definition(&mut self, module: &mut Module) -> Result<()> {
        let (token, mut line) = (self.advance(), String::new());
        let name = self.symbol_name(token);
        text::symbol(&mut line, '$', &name);
        let is_new = self.symbols.comdats.insert(name);
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        line.extend([
            " = comdat ",
            self.take(Kind::Word, "a kind of comdat")?.text,
        ]);
        module.verbatim.extend(is_new.then(|| line.into()));
        Ok(())
    }

    /// The clause after the word `comdat` on the symbol `owner`; `None` if the input lacks that comdat.
    fn comdat_clause(&mut self, word: Token, owner: &str) -> Result<Option<String>> {
        let (mut clause, mut name) = (String::from("comdat"), Name::new(owner));
        if self.eat(b'(') {
            let token = self.take(Kind::Comdat, "a comdat")?;
            name = self.symbol_name(token);
            self.expect(b')')?;
            clause.push('(');
            text::symbol(&mut clause, '$', &name);
            clause.push(')');
        }
        if self.index.comdats.contains(name.as_str()) {
            return Ok(Some(clause));
        }
        self.repairs.add(Repair::LostComdat, word.span(), &name);
        Ok(None)
    }

    fn global(&mut self, module: &mut Module) -> Result<()> {
        let token = self.advance();
        self.expect(b'=')?;
        let mut prefix = self.attributes(Place::Prefix)?;
        if matches!(self.token.text, "alias" | "ifunc") {
            return self.alias(module, token, &prefix);
        }
        let address_space = prefix.number("addrspace").unwrap_or(0) as u32;
        prefix.remove("addrspace");
        let externally_initialized = self.eat_word("externally_initialized");
        let is_constant = self.eat_word("constant");
        if !is_constant && !self.eat_word("global") {
            return self.expected("`global` or `constant`");
        }
        let (name, ty) = (self.define_global(token)?.0, self.data_type()?);
        let is_external = prefix.has("external") || prefix.has("extern_weak");
        let initializer = if is_external {
            None
        } else {
            Some(self.constant(ty)?)
        };
        let (mut suffix, mut align, mut pairs) = (String::new(), None, Vec::new());
        while self.at(b',') {
            if self.eat_option("align") {
                align = Some(self.alignment()?);
            } else if self.peek().kind == Kind::MetadataName {
                self.advance();
                pairs.extend(self.attachment()?);
            } else {
                self.advance();
                if let Some(clause) = self.clause(&token.symbol())? {
                    suffix.extend([", ", &clause]);
                }
            }
        }
        // The printer tells these from the linkage by their quotes, and puts them back at the end.
        let trailing = self.attributes(Place::Trailing)?;
        let quoted = trailing
            .as_slice()
            .iter()
            .filter(|attribute| attribute.form == AttributeForm::Quoted);
        self.spend(size_of_val(trailing.as_slice()))?;
        let prefix = prefix.as_slice().iter().chain(quoted).cloned().collect();
        module.add_variable(GlobalVariable {
            name,
            prefix,
            address_space,
            externally_initialized,
            is_constant,
            ty,
            initializer,
            suffix: suffix.into(),
            align,
            metadata: pairs.into_iter().collect(),
        });
        Ok(())
    }

    fn alias(&mut self, module: &mut Module, token: Token, prefix: &Attributes) -> Result<()> {
        let mut line = String::new();
        print::attributes(&mut line, &self.context, prefix);
        line.extend([" ", self.advance().text, " "]);
        let ty = self.ty()?;
        print::ty(&mut line, &self.context, ty);
        self.expect(b',')?;
        // An expression stands here without its type.
        let target = if self.at_type() {
            self.typed_constant()?
        } else {
            self.expression()?
        };
        line.push_str(", ");
        match target.kind {
            ConstantKind::Expression(_) => print::constant(&mut line, &self.context, &target),
            _ => line.push_str(&self.constant_text(&target)),
        }
        if self.eat_option("partition") {
            line.extend([", partition ", &self.string_text()?]);
        }
        self.attachments(true)?;
        if self.lexer.is_demangled
            && matches!(&target.kind, ConstantKind::Global(name) if *name == &*token.symbol())
        {
            self.repairs
                .add(Repair::RepeatedName, token.span(), token.bare());
        } else {
            module
                .aliases
                .push((self.define_global(token)?.0, line.into()));
        }
        Ok(())
    }

    /// A clause such as `section ".text"` on the symbol `owner`, as it prints.
    pub fn clause(&mut self, owner: &str) -> Result<Option<String>> {
        let word = self.take(Kind::Word, "a property such as `align`")?;
        let argument = match word.text {
            "comdat" => return self.comdat_clause(word, owner),
            "align" => format!("{}", self.alignment()?),
            "prefix" | "prologue" | "personality" => {
                let constant = self.typed_constant()?;
                self.constant_text(&constant)
            }
            "section" | "partition" | "gc" | "code_model" => self.string_text()?,
            _ => return Ok(Some(word.text.into())),
        };
        Ok(Some([word.text, " ", &argument].concat()))
    }
}
