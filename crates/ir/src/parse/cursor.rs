//! The parser's state, and the steps over tokens that all its parts share.

use super::index::Index;
use super::lexer::{Kind, Lexer, Token};
use super::repairs::Repairs;
use super::symbols::Symbols;
use super::types::Types;
use super::{GivenTarget, MAX_MODULE_BYTES, MAX_NESTING, target};
use crate::{Attributes, Context, Diagnostic, HashMap, HashSet, Name, Span};
use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use core::cell::OnceCell;

pub(super) type Result<T> = core::result::Result<T, Box<Diagnostic>>;

pub(super) struct Parser<'a> {
    pub lexer: Lexer<'a>,
    /// The next token to be read.
    pub token: Token<'a>,
    /// The end of the token before it.
    pub previous_end: usize,
    pub context: Rc<Context>,
    pub index: Index<'a>,
    pub repairs: Repairs,
    pub types: Types<'a>,
    pub symbols: Symbols,
    pub groups: HashMap<u32, Attributes>,
    /// The numbered nodes that are defined, along with all that they refer to.
    pub whole_nodes: HashSet<u32>,
    /// Whether the function being read holds a constant expression that LLVM has since removed.
    pub has_old_expression: bool,
    /// The words that LLVM 22 takes in an attribute's place. A parser of one constant never needs them.
    pub keywords: OnceCell<HashSet<&'static str>>,
    names: HashSet<Name>,
    depth: u32,
    spent_bytes: usize,
}

pub(super) fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Diagnostic::error("ir-syntax", span, message)))
}

pub(super) fn too_large<T>(span: Span, message: &str) -> Result<T> {
    Err(Box::new(Diagnostic::error("too-large", span, message)))
}

/// The start of `text`, short enough for a message.
pub(super) fn shortened(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(60)];
    [shown, if shown.len() < text.len() { "…" } else { "" }].concat()
}

impl<'a> Parser<'a> {
    pub fn new(mut lexer: Lexer<'a>, given: Option<GivenTarget>) -> Parser<'a> {
        let (index, mut repairs) = (Index::of(lexer.clone()), Repairs::default());
        Parser {
            context: target::context(&index, given, &mut repairs),
            token: lexer.next(),
            lexer,
            previous_end: 0,
            index,
            repairs,
            types: Types::default(),
            symbols: Symbols::default(),
            groups: HashMap::default(),
            whole_nodes: HashSet::default(),
            has_old_expression: false,
            keywords: OnceCell::new(),
            names: HashSet::default(),
            depth: 0,
            spent_bytes: 0,
        }
    }

    /// Moves on, and returns the token passed.
    pub fn advance(&mut self) -> Token<'a> {
        self.previous_end = self.token.end();
        core::mem::replace(&mut self.token, self.lexer.next())
    }

    /// Moves on, and returns `meaning`: what the token passed stands for.
    #[inline]
    pub fn pass<T>(&mut self, meaning: T) -> T {
        self.advance();
        meaning
    }

    /// The token after the next.
    pub fn peek(&self) -> Token<'a> {
        self.lexer.clone().next()
    }

    pub fn seek(&mut self, position: usize) {
        (self.lexer.position, self.previous_end) = (position, position);
        self.token = self.lexer.next();
    }

    pub fn skip_line(&mut self) {
        self.seek(self.lexer.line_end(self.token.start));
    }

    /// From `start` to the end of the last token passed.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.previous_end.max(start))
    }

    pub fn starts_line(&self) -> bool {
        self.lexer.text[self.previous_end..self.token.start].contains(['\n', '\r'])
    }

    #[inline]
    pub fn at(&self, sign: u8) -> bool {
        self.token.kind == Kind::Sign(sign)
    }

    #[inline]
    pub fn eat(&mut self, sign: u8) -> bool {
        self.at(sign) && self.pass(true)
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.token.text == word && self.pass(true)
    }

    /// Passes a comma and `word`, if both come next.
    pub fn eat_option(&mut self, word: &str) -> bool {
        self.at(b',') && self.peek().text == word && self.eat(b',') && self.eat_word(word)
    }

    pub fn expect(&mut self, sign: u8) -> Result<()> {
        if self.eat(sign) {
            Ok(())
        } else {
            self.expected(&format!("`{}`", char::from(sign)))
        }
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) {
            Ok(())
        } else {
            self.expected(&format!("`{word}`"))
        }
    }

    pub fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind {
            Ok(self.advance())
        } else {
            self.expected(what)
        }
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        Err(self.unexpected(what))
    }

    #[cold]
    fn unexpected(&self, what: &str) -> Box<Diagnostic> {
        let (span, message) = match self.token.kind {
            Kind::Unclosed => (self.token.span(), "this string has no closing quote".into()),
            Kind::End => {
                let last = self
                    .lexer
                    .text
                    .floor_char_boundary(self.previous_end.saturating_sub(1));
                (
                    Span::new(last, self.previous_end),
                    format!("expected {what}, but the input ends here"),
                )
            }
            _ => (
                self.token.span(),
                format!("expected {what}, found `{}`", shortened(self.token.text)),
            ),
        };
        Box::new(Diagnostic::error("ir-syntax", span, message))
    }

    /// Whether a list that `close` ends has another item. Passes the comma before it, or `close`.
    pub fn has_item(&mut self, close: u8, is_first: bool) -> Result<bool> {
        match self.eat(close) {
            true => Ok(false),
            false if is_first || self.eat(b',') => Ok(true),
            false => self.expected(&format!("`,` or `{}`", char::from(close))),
        }
    }

    /// A number from 0 to `max`.
    pub fn unsigned(&mut self, max: u64, what: &str) -> Result<u64> {
        match self.token.text.parse() {
            Ok(number) if number <= max => Ok(self.pass(number)),
            _ => self.expected(what),
        }
    }

    pub fn alignment(&mut self) -> Result<u64> {
        let span = self.token.span();
        let align = self.unsigned(1 << 32, "an alignment")?;
        if align.is_power_of_two() {
            Ok(align)
        } else {
            error(span, "an alignment must be a power of two")
        }
    }

    /// A name that shares its text with all equal ones.
    pub fn intern(&mut self, text: &str) -> Name {
        self.names.get_or_insert_with(text, Name::new).clone()
    }

    /// Appends the next token, after one space if blanks stand before it.
    fn copy_token(&mut self, out: &mut String) {
        if !out.is_empty() && self.token.start > self.previous_end {
            out.push(' ');
        }
        let text = self.advance().text;
        match text.is_ascii() {
            true => out.push_str(text),
            false => out.extend(text.chars().map(|character| {
                if character == '\u{a0}' {
                    ' '
                } else {
                    character
                }
            })),
        }
    }

    /// Appends the tokens up to a closing bracket, or also to a comma, that no bracket among them encloses.
    pub fn copy_balanced(&mut self, out: &mut String, stops_at_comma: bool) -> Result<()> {
        let mut depth = 0_u32;
        loop {
            match self.token.kind {
                Kind::Sign(b')' | b'}' | b']') if depth == 0 => return Ok(()),
                Kind::Sign(b',') if depth == 0 && stops_at_comma => return Ok(()),
                Kind::Sign(b'(' | b'{' | b'[') => depth += 1,
                Kind::Sign(b')' | b'}' | b']') => depth -= 1,
                Kind::Sign(b',' | b'|')
                | Kind::Word
                | Kind::Label
                | Kind::Number
                | Kind::String => {}
                Kind::MetadataNumber if depth > 0 => {}
                _ => return self.expected("`)`"),
            }
            self.copy_token(out);
        }
    }

    /// Goes one level deeper into a type, constant or node, until [`Parser::leave`].
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        self.check_nesting(self.depth - 1)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn check_nesting(&self, depth: u32) -> Result<()> {
        if depth > MAX_NESTING {
            too_large(self.token.span(), "this nests more than 256 levels deep")
        } else {
            Ok(())
        }
    }

    pub fn refund(&mut self, bytes: usize) {
        self.spent_bytes = self.spent_bytes.saturating_sub(bytes);
    }

    /// Accounts for memory that the module or its printed form will take. Short text can stand for much.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent_bytes += bytes;
        if self.spent_bytes > MAX_MODULE_BYTES {
            return too_large(
                self.token.span(),
                "the module is too large: it would take more than 200 MiB",
            );
        }
        Ok(())
    }
}
