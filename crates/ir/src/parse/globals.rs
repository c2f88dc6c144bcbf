//! The top level: variables, aliases, signatures, and the declarations that a paste lacks.

use super::attributes::{Place, is_function_clause};
use super::cursor::{Parser, Result, error, shortened};
use super::lexer::{Kind, Token};
use super::repairs::Repair;
use super::upgrade;
use crate::print::{self, text};
use crate::{
    Attachments, AttributeForm, Attributes, ConstantKind, GlobalVariable, HashMap, HashSet, Module, Name, Parameter,
    Signature, Span, Type,
};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// What the uses of a global say about it.
struct Use {
    name: Name,
    span: Span,
    /// The type of its address, from the first use as a value.
    address: Option<(Type, Span)>,
    /// What its first call implies.
    signature: Option<Signature>,
}

#[derive(Default)]
pub(super) struct Symbols {
    defined: HashSet<Name>,
    comdats: HashSet<Name>,
    /// How many demangled names have come a second time.
    repeats: u32,
    uses: Vec<Use>,
    positions: HashMap<Name, usize>,
}

impl Symbols {
    /// Takes `signature` as the declaration of `name`, should that turn out to have none.
    pub fn called(&mut self, name: &str, signature: impl FnOnce() -> Option<Signature>) {
        if let Some(&position) = self.positions.get(name)
            && self.uses[position].signature.is_none()
            && !self.defined.contains(name)
        {
            self.uses[position].signature = signature();
        }
    }
}

impl<'a> Parser<'a> {
    pub fn module(&mut self) -> Result<Module> {
        let mut module = Module::new(self.context.clone());
        self.seek(0);
        while self.token.kind != Kind::End {
            self.spend(64)?;
            self.top_level(&mut module)?;
        }
        self.declare_missing(&mut module)?;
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
            (Kind::Word, "source_filename") => module.source_filename = (self.advance(), self.assigned_string()?).1,
            (Kind::Word, "module") => {
                self.advance();
                self.expect_word("asm")?;
                module.verbatim.push(["module asm ", &self.string_text()?].concat().into());
            }
            // The order of use lists and a summary for the linker say nothing about what the code does.
            (Kind::Word, "uselistorder" | "uselistorder_bb") | (Kind::Sign(b'^'), _) => self.skip_line(),
            (Kind::Global, _) => self.global(module)?,
            (Kind::Comdat, _) => self.comdat_definition(module)?,
            (Kind::MetadataName, _) => module.named_metadata.push(self.named_metadata()?),
            (Kind::Local | Kind::Label, _) => {
                return error(self.token.span(), "instructions must stand in a function; paste its `define` line too");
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
        line.extend([" = comdat ", self.take(Kind::Word, "a kind of comdat")?.text]);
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

    /// Notes a use of the global in `token`, as a value of type `address` if that is given.
    pub fn use_global(&mut self, token: Token, address: Option<Type>) -> Name {
        let (name, span) = (self.symbol_name(token), token.span());
        let Symbols { uses, positions, .. } = &mut self.symbols;
        let position = *positions.entry(name.clone()).or_insert_with(|| {
            uses.push(Use { name: name.clone(), span, address: None, signature: None });
            uses.len() - 1
        });
        uses[position].address = uses[position].address.or(address.map(|ty| (ty, span)));
        name
    }

    /// Claims the name in `token`. Distinct symbols can demangle alike, so there a repeat gets a name of its own.
    fn define_global(&mut self, token: Token) -> Result<(Name, bool)> {
        let name = self.symbol_name(token);
        self.spend(512)?;
        if self.symbols.defined.insert(name.clone()) {
            return Ok((name, true));
        }
        if !self.lexer.is_demangled || !name.contains([':', '(', ' ']) {
            return error(token.span(), format!("`{}` is defined twice", shortened(token.text)));
        }
        self.repairs.add(Repair::RepeatedName, token.span(), &name);
        self.symbols.repeats += 1;
        Ok((format!("{name}.{}", self.symbols.repeats).into(), false))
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
        let initializer = if is_external { None } else { Some(self.constant(ty)?) };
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
        let quoted = trailing.as_slice().iter().filter(|attribute| attribute.form == AttributeForm::Quoted);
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
        let target = if self.at_type() { self.typed_constant()? } else { self.expression()? };
        line.push_str(", ");
        match target.kind {
            ConstantKind::Expression(_) => print::constant(&mut line, &self.context, &target),
            _ => line.push_str(&self.constant_text(&target)),
        }
        if self.eat_option("partition") {
            line.extend([", partition ", &self.string_text()?]);
        }
        self.attachments(true)?;
        if self.lexer.is_demangled && matches!(&target.kind, ConstantKind::Global(name) if *name == &*token.symbol()) {
            self.repairs.add(Repair::RepeatedName, token.span(), token.bare());
        } else {
            module.aliases.push((self.define_global(token)?.0, line.into()));
        }
        Ok(())
    }

    /// A clause such as `section ".text"` on the symbol `owner`, as it prints.
    fn clause(&mut self, owner: &str) -> Result<Option<String>> {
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

    fn declaration(&mut self, module: &mut Module) -> Result<()> {
        self.advance();
        let metadata = self.attachments(false)?;
        let (signature, _, is_new) = self.signature(Place::Trailing)?;
        if is_new && !upgrade::is_outdated(&self.context, &signature) {
            module.add_declaration(Signature { metadata, ..signature });
        }
        Ok(())
    }

    /// A function's header, the name token of each parameter, and whether no other symbol had its name.
    pub fn signature(&mut self, place: Place) -> Result<(Signature, Vec<Option<Token<'a>>>, bool)> {
        let prefix = self.attributes(Place::Prefix)?;
        let result = if self.eat_void() { Type::VOID } else { self.data_type()? };
        let token = self.take(Kind::Global, "a function's name")?;
        let (name, is_new) = self.define_global(token)?;
        self.expect(b'(')?;
        let (mut parameters, mut names, mut variadic) = (Vec::new(), Vec::new(), false);
        while !variadic && self.has_item(b')', parameters.is_empty())? {
            variadic = self.eat_word("...");
            if variadic {
                self.expect(b')')?;
            } else {
                self.spend(512)?;
                parameters.push(Parameter { ty: self.value_type()?, attributes: self.attributes(Place::Value)? });
                names.push((self.token.kind == Kind::Local).then(|| self.advance()));
            }
        }
        let placement = self.attributes(Place::Placement)?;
        let mut attributes = self.attributes(place)?;
        let mut suffix = String::new();
        while is_function_clause(self.token.text) {
            if let Some(clause) = self.clause(&token.symbol())? {
                suffix.extend([if suffix.is_empty() { "" } else { " " }, &clause]);
            }
            // LLVM takes an alignment among the attributes too.
            let more = self.attributes(place)?;
            if !more.as_slice().is_empty() {
                self.spend(size_of_val(attributes.as_slice()))?;
                attributes = attributes.as_slice().iter().chain(more.as_slice()).cloned().collect();
            }
        }
        let (suffix, metadata, span) = (suffix.into(), Attachments::default(), token.span());
        let signature =
            Signature { name, prefix, result, parameters, variadic, placement, attributes, suffix, metadata, span };
        Ok((signature, names, is_new))
    }

    fn declare_missing(&mut self, module: &mut Module) -> Result<()> {
        for Use { name, span, address, signature } in core::mem::take(&mut self.symbols.uses) {
            if let Some((variable, (ty, span))) = self.context.variable(&name).zip(address) {
                self.previous_end = span.end as usize;
                self.check_type(span.start as usize, Type::pointer(variable.address_space), ty)?;
            }
            // LLVM needs no declaration of an intrinsic.
            if self.symbols.defined.contains(&name) || name.starts_with("llvm.") && address.is_none() {
                continue;
            }
            self.repairs.add(Repair::MissingDeclaration, span, &["@", &name].concat());
            match signature {
                Some(signature) => module.add_declaration(signature),
                None if name.contains("personality") || address.is_none() => {
                    module.add_declaration(Signature { variadic: true, ..Signature::new(name, Type::I32, []) });
                }
                None => module.add_variable(GlobalVariable {
                    name,
                    prefix: Attributes::default(),
                    address_space: address.and_then(|(ty, _)| ty.address_space()).unwrap_or(0),
                    externally_initialized: false,
                    is_constant: false,
                    ty: self.context.array_type(Type::I8, 0),
                    initializer: None,
                    suffix: Name::default(),
                    align: None,
                    metadata: Attachments::default(),
                }),
            }
        }
        // LLVM wants unnamed variables in the order of their numbers.
        if module.variables.iter().any(|variable| text::is_number(&variable.name)) {
            let slots: Vec<_> =
                (0..module.variables.len()).filter(|&at| text::is_number(&module.variables[at].name)).collect();
            let key = |at: usize| (module.variables[at].name.parse::<u32>().map_or(0, u64::from)) << 32 | at as u64;
            let mut order: Vec<u64> = slots.iter().map(|&at| key(at)).collect();
            order.sort_unstable();
            let sorted: Vec<_> = order.iter().map(|&key| module.variables[key as u32 as usize].clone()).collect();
            slots.into_iter().zip(sorted).for_each(|(at, variable)| module.variables[at] = variable);
        }
        Ok(())
    }
}
