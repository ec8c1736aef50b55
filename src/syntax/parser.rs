//! The parser's state: where it is among the tokens, and which names are in scope.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::function::Definition;
use super::token::{Class, FOLDS, Token};
use super::{Datum, Flaw, Function, Labelled, Located, NESTING, SLOTS, Span, Tree, Type, Unit};
use crate::wording::suggestion;

#[derive(Default)]
pub(super) struct Parser<'s> {
    tokens: Vec<Token<'s>>,
    pub position: usize,
    pub tree: Tree,
    /// Without it, nothing has a unit.
    pub data: Option<&'s BTreeMap<String, Datum>>,
    /// The data with a header, by the number of its parameter.
    pub sheets: HashMap<usize, Cow<'s, Labelled>>,
    /// Each with the position of the token from which it is known.
    declared: HashMap<&'s str, (Meaning, usize)>,
    /// The index in each slot. A slot is nameless while its own set is being read.
    pub indices: Vec<Index<'s>>,
    /// The indices of this statement that have gone out of scope, each with the word that bound it.
    pub closed: Vec<(String, &'s str)>,
    pub functions: Vec<Definition<'s>>,
    /// The name of the function that is being read.
    pub defining: Option<&'s str>,
    /// The cost of the soft constraints, once it has been used.
    pub penalty: Option<Arc<Function>>,
    pub binders_made: usize,
    nesting: u8,
    /// What is being read, if that may not mention helpers.
    pub helpers_barred: Option<&'static str>,
    pub is_after_solving: bool,
}

/// An index, or a parameter of a function.
#[derive(Clone)]
pub(super) struct Index<'s> {
    pub name: Cow<'s, str>,
    pub ty: Type,
    pub unit: Unit,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Meaning {
    Slot(usize),
    Constant(usize),
    Variable(usize),
    Function(usize),
}

impl<'s> Parser<'s> {
    pub fn new(tokens: Vec<Token<'s>>, data: Option<&'s BTreeMap<String, Datum>>) -> Self {
        Self { tokens, data, ..Self::default() }
    }

    /// Every recursion of the parser passes through here.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Located<T>) -> Located<T> {
        if self.nesting == NESTING {
            return Err(super::typing::too_deep(self.peek().span));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    /// Like [`Self::nested`], for what is read anew at each use. Its own depth was checked where it stands.
    pub fn afresh<T>(&mut self, read: impl FnOnce(&mut Self) -> Located<T>) -> Located<T> {
        let outer = std::mem::take(&mut self.nesting);
        let result = read(self);
        self.nesting = outer;
        result
    }

    /// Reads what the data has no bearing on.
    pub fn without_data<T>(&mut self, read: impl FnOnce(&mut Self) -> Located<T>) -> Located<T> {
        let data = self.data.take();
        let result = read(self);
        self.data = data;
        result
    }

    /// `unit`, if units count.
    pub fn known(&self, unit: &Unit) -> Unit {
        self.data.map(|_| unit.clone()).unwrap_or_default()
    }

    /// The tokens yet to be read. The end is always among them.
    pub fn ahead(&self) -> &[Token<'s>] {
        &self.tokens[self.position..]
    }

    pub fn peek(&self) -> Token<'s> {
        self.tokens[self.position]
    }

    pub fn advance(&mut self) -> Token<'s> {
        let token = self.peek();
        self.position += usize::from(token.class != Class::End);
        token
    }

    /// From `start` to the last token read.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.position - 1].span)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.position += usize::from(is_next);
        is_next
    }

    /// Reads the next token if `table` has it.
    pub fn eat_one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(text, _)| self.eat(text)).map(|&(_, meaning)| meaning)
    }

    pub fn expect(&mut self, text: &str) -> Located<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"), &[text])) }
    }

    pub fn name(&mut self) -> Located<Token<'s>> {
        let token = self.peek();
        match token.class {
            Class::Name => Ok(self.advance()),
            Class::Keyword => Err(token.span.flaw(format!("`{}` is a keyword, not a name", token.text))),
            _ => Err(self.unexpected("a name", &[])),
        }
    }

    /// Reads one of the words of `table`.
    pub fn choice<T: Copy>(&mut self, table: &[(&str, T)]) -> Located<T> {
        self.eat_one_of(table).ok_or_else(|| {
            let words: Vec<&str> = table.iter().map(|(word, _)| *word).collect();
            self.unexpected(&format!("one of `{}`", words.join("`, `")), &words)
        })
    }

    /// Items with commas between, up to and including `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Located<T>) -> Located<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && self.peek().text != close {
                return Err(self.unexpected(&format!("`,` or `{close}`"), &[]));
            }
        }
        Ok(items)
    }

    /// The next token is not what was `wanted`, which one of `words` would have been.
    pub fn unexpected(&self, wanted: &str, words: &[&str]) -> Flaw {
        let Token { class, text, span } = self.peek();
        let advice = match (class, text) {
            (Class::End, _) => return span.flaw(format!("expected {wanted}, but the model ends here")),
            (Class::Name, _) => suggestion(text, words.iter().copied().filter(|word| word.len() > 1)),
            (_, "=") => "; equality is `==`".to_owned(),
            (_, "->") => "; implication is `implies`".to_owned(),
            _ => String::new(),
        };
        span.flaw(format!("expected {wanted}, found `{text}`{advice}"))
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        let slot = self.indices.iter().position(|index| index.name == name);
        let declared = self.declared.get(name).filter(|(_, since)| *since <= self.position);
        slot.map(Meaning::Slot).or(declared.map(|&(meaning, _)| meaning))
    }

    pub fn open_slot(&mut self, name: &'s str, span: Span) -> Located<()> {
        if self.indices.len() == SLOTS {
            return Err(span.excess(format!("more than {SLOTS} indices are in scope here")));
        }
        self.indices.push(Index { name: name.into(), ty: Type::Integer, unit: Unit::default() });
        Ok(())
    }

    /// Shadowing is refused: in a model it is nearly always a slip.
    pub fn require_unused(&self, name: Token<'_>) -> Located<()> {
        match self.meaning(name.text) {
            Some(_) => Err(name.span.flaw(format!("the name `{}` is already in use", name.text))),
            None => Ok(()),
        }
    }

    pub fn declare(&mut self, name: Token<'s>, meaning: Meaning) -> Located<()> {
        self.require_unused(name)?;
        self.declared.insert(name.text, (meaning, self.position));
        Ok(())
    }

    pub fn unknown(&self, name: Token<'_>, functions: impl Iterator<Item = &'s str>) -> Flaw {
        let declares_it = |pair: &[Token<'_>]| {
            matches!(pair[0].text, "param" | "let" | "def" | "var" | "helper") && pair[1].text == name.text
        };
        if self.defining == Some(name.text) {
            return name.span.flaw(format!("`{}` cannot use itself; write a `sum` or `forall`", name.text));
        }
        if let Some((index, word)) = self.closed.iter().rfind(|(index, _)| index == name.text) {
            return name.span.flaw(format!(
                "`{index}` is an index of the `{word}` before it, whose body has ended; put all of the body in brackets, as in `{word}({index} in S) (x[{index}] + c[{index}])`"
            ));
        }
        if self.ahead().windows(2).any(declares_it) {
            return name.span.flaw(format!("`{}` is used before it is declared", name.text));
        }
        let near = match self.peek().text {
            "(" => {
                let defined =
                    self.declared.iter().filter(|(_, (meaning, _))| matches!(meaning, Meaning::Function(_)));
                suggestion(name.text, functions.chain(FOLDS).chain(defined.map(|(name, _)| *name)))
            }
            _ => suggestion(
                name.text,
                self.declared.keys().copied().chain(self.indices.iter().map(|index| &*index.name)),
            ),
        };
        name.span.flaw(format!("unknown name `{}`{near}", name.text))
    }
}
