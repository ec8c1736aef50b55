//! Reads statements. Each starts with its keyword, so nothing has to end one.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::parser::{Meaning, Parser};
use super::token::{Class, STATEMENTS, tokenize};
use super::{
    Binder, Comparison, Constant, Datum, Drawing, Expr, Fact, Flaw, Form, Ink, Located, Node, Origin, Rule,
    Span, Standing, Symmetry, Tree, Type, Unary,
};
use crate::error::{Error, Hint};
use crate::model::Label;

const VERSION: &str = "1";

const TYPES: [(&str, (Type, Form)); 9] = [
    ("int", (Type::Integer, Form::Whole)),
    ("number", (Type::Integer, Form::Plain)),
    ("name", (Type::Integer, Form::Name)),
    ("bool", (Type::Boolean, Form::Plain)),
    ("set", (Type::Set, Form::Plain)),
    ("table", (Type::Table, Form::Plain)),
    ("ragged", (Type::Table, Form::Ragged)),
    ("grid", (Type::Table, Form::Grid)),
    ("sheet", (Type::Table, Form::Sheet)),
];

const INKS: [(&str, (Ink, Type)); 5] = [
    ("queen", (Ink::Queen, Type::Boolean)),
    ("rival", (Ink::Rival, Type::Boolean)),
    ("number", (Ink::Number, Type::Integer)),
    ("region", (Ink::Region, Type::Integer)),
    ("given", (Ink::Given, Type::Boolean)),
];

/// Without data, the tree tells only what the model declares.
pub(crate) fn parse(text: &str) -> Located<Tree> {
    parse_with(text, None)
}

pub(crate) fn parse_with(text: &str, data: Option<&BTreeMap<String, Datum>>) -> Located<Tree> {
    let mut parser = Parser::new(tokenize(text)?, data);
    parser.version()?;
    while parser.peek().class != Class::End {
        parser.statement()?;
        parser.eat(";");
        parser.closed.clear();
    }
    parser.rank_penalty()?;
    if parser.tree.variables.iter().all(|variable| !variable.is_shown()) {
        return Err(parser.peek().span.flaw("a model needs at least one `var`"));
    }
    Ok(parser.tree)
}

impl Parser<'_> {
    /// A model that states no version is of the first.
    fn version(&mut self) -> Located<()> {
        if !self.eat("version") {
            return Ok(());
        }
        match self.peek() {
            number if number.class != Class::Number => Err(self.unexpected("the number of a version", &[])),
            number if number.text != VERSION => Err(number.span.flaw(format!(
                "this is version {} of the language, which needs a newer queenc; this one reads {VERSION}",
                number.text
            ))),
            _ => {
                self.advance();
                self.eat(";");
                Ok(())
            }
        }
    }

    fn statement(&mut self) -> Located<()> {
        let read: fn(&mut Self, Span) -> Located<()> = match self.peek().text {
            "param" => |parser, _| parser.constant(Origin::Parameter),
            "let" => |parser, _| parser.constant(Origin::Let),
            // These two are not keywords: no other statement starts with a name, and none goes on with these.
            "def" => |parser, _| parser.function(),
            "output" => {
                |parser, keyword| parser.without_helpers("an output", |parser| parser.output(keyword))
            }
            "require" => |parser, _| parser.requirement(),
            "var" => |parser, _| parser.variable(Standing::Shown),
            "helper" => |parser, _| parser.variable(Standing::Free),
            "constraint" => |parser, _| parser.rule(),
            "minimize" => |parser, _| parser.goal(false),
            "maximize" => |parser, _| parser.goal(true),
            "symmetry" => |parser, _| parser.without_helpers("a symmetry", Self::symmetry),
            "draw" => |parser, keyword| parser.without_helpers("a drawing", |parser| parser.drawing(keyword)),
            _ => return Err(self.unexpected("a statement", &[&STATEMENTS[..], &["def", "output"]].concat())),
        };
        let keyword = self.advance();
        read(self, keyword.span)
    }

    fn constant(&mut self, origin: Origin) -> Located<()> {
        let name = self.name()?;
        let stated = if self.eat(":") { Some(self.choice(&TYPES)?) } else { None };
        let is_name = self.ahead().get(1).is_some_and(|token| token.class == Class::Quoted)
            && self.ahead()[2].text != "..";
        let given = self.data.and_then(|data| data.get(name.text)).filter(|_| origin == Origin::Parameter);
        let (mut given, mut value) = (given.map(Cow::Borrowed), None);
        match stated {
            Some(_) if origin == Origin::Parameter && self.peek().text != "=" => {}
            Some((_, Form::Sheet)) if self.eat("=") => given = given.or(Some(Cow::Owned(self.written()?))),
            _ if self.eat("=") => {
                let read = |parser: &mut Self| parser.default(&origin, stated);
                value = Some(if given.is_some() { self.without_data(read) } else { read(self) }?);
            }
            None if origin == Origin::Parameter => {
                return Err(self.unexpected("`=` and a default, or `:` and a type", &[]));
            }
            _ => return Err(self.unexpected("`=`", &[])),
        }
        let (ty, form) = match (stated, &value) {
            (Some(stated), _) => stated,
            (_, Some(value)) if value.is_ragged() => (value.ty, Form::Ragged),
            (_, Some(value)) if is_name && value.ty == Type::Integer => (value.ty, Form::Name),
            (_, value) => (value.as_ref().map_or(Type::Integer, |value| value.ty), Form::Plain),
        };
        if ty == Type::Tuple {
            return Err(name.span.flaw("a constant cannot be a tuple; use a table, as in `[1, 2]`"));
        }
        let unit = value.as_ref().map(|value| value.unit.clone()).unwrap_or_default();
        let mut constant = Constant { form, unit, value, ..Constant::new(name.text, name.span, origin, ty) };
        match given {
            Some(datum) => self.give(&mut constant, datum)?,
            None if constant.value.is_none() && self.data.is_some() => {
                let error =
                    Error::input(format!("`{}` has no default; give it a value, or a data file", name.text));
                return Err(Flaw::from(error.with_hint(Hint::Define(constant.name))).or_at(name.span));
            }
            None => {}
        }
        self.declare(name, Meaning::Constant(self.tree.constants.len()))?;
        self.tree.constants.push(constant);
        Ok(())
    }

    /// The value of a `let`, or the default of a parameter.
    fn default(&mut self, origin: &Origin, stated: Option<(Type, Form)>) -> Located<Expr> {
        let value = self.expression()?;
        let value = if matches!(stated, Some((Type::Table, _))) { value.into_row()? } else { value };
        if value.varies && *origin == Origin::Let {
            return Err(value.span.flaw("a constant cannot depend on a variable; name this with `def`"));
        }
        match stated {
            Some((ty, Form::Whole)) => value.expect(ty),
            _ => value.expect_type(stated.map_or(value.ty, |(ty, _)| ty)),
        }?;
        value.require_fixed("a constant").map(|()| value)
    }

    fn requirement(&mut self) -> Located<()> {
        let condition = self.expression()?;
        let ty = condition.expect_fixed(Type::Boolean, "a requirement")?;
        let message = match (self.eat("else"), self.peek().class) {
            (false, _) => "the parameters do not meet this requirement",
            (true, Class::Quoted) => self.advance().name(),
            (true, _) => return Err(self.unexpected("a message in quotes", &[])),
        };
        let (span, origin) = (condition.span, Origin::Requirement(message.to_owned()));
        self.tree.constants.push(Constant { value: Some(condition), ..Constant::new("", span, origin, ty) });
        Ok(())
    }

    fn rule(&mut self) -> Located<()> {
        if self.ahead().get(1).is_none_or(|token| !matches!(token.text, ":" | "weight")) {
            return Err(self.peek().span.flaw("a constraint needs a name, as in `constraint row: ...`"));
        }
        let name = self.name()?;
        if [Label::PIN, Label::BLOCKED, Label::EXCLUDED].contains(&name.text) {
            return Err(name.span.flaw(format!("the constraint name `{}` is reserved", name.text)));
        }
        if self.eat("weight") {
            return self.soft(name);
        }
        self.expect(":")?;
        let condition = self.expression()?;
        condition.expect(Type::Boolean)?;
        self.tree.rules.push(Rule { name: name.text.to_owned(), is_definition: false, condition });
        Ok(())
    }

    fn without_helpers(
        &mut self,
        what: &'static str,
        read: impl FnOnce(&mut Self) -> Located<()>,
    ) -> Located<()> {
        self.helpers_barred = Some(what);
        read(self)?;
        self.helpers_barred = None;
        Ok(())
    }

    fn symmetry(&mut self) -> Located<()> {
        let name = self.name()?;
        let (binders, moves) =
            if self.eat("(") { self.bound(")", Self::moves)? } else { (Vec::new(), self.moves()?) };
        self.tree.symmetries.push(Symmetry { name: name.text.to_owned(), span: name.span, binders, moves });
        Ok(())
    }

    fn moves(&mut self) -> Located<Vec<(Fact, Fact)>> {
        self.expect(":")?;
        let mut moves = Vec::new();
        while moves.is_empty() || self.eat(",") {
            let from = fact(self.expression()?)?;
            self.expect("->")?;
            moves.push((from, fact(self.expression()?)?));
        }
        Ok(moves)
    }

    fn drawing(&mut self, span: Span) -> Located<()> {
        if !self.eat("(") {
            return self.chart(span);
        }
        let (mut layers, marks) = self.bound(")", Self::marks)?;
        let is_plain = |binder: &Binder| binder.names.len() == 1 && binder.filters.is_empty();
        let (Some(column), Some(row)) = (layers.pop().filter(is_plain), layers.pop().filter(is_plain)) else {
            return Err(span.flaw("the last two indices of a drawing are its row and column, with no filter"));
        };
        if column.set.slots & row.mask() != 0 {
            return Err(column.set.span.flaw("the columns of a drawing cannot depend on its row"));
        }
        match self.tree.drawing.replace(Drawing { span, layers, row, column, marks }) {
            None if self.tree.chart.is_none() => Ok(()),
            _ => Err(span.flaw("a model has at most one drawing")),
        }
    }

    fn marks(&mut self) -> Located<Vec<(Ink, Expr)>> {
        self.expect(":")?;
        let mut marks: Vec<(Ink, Expr)> = Vec::new();
        while marks.is_empty() || self.eat(",") {
            let name = self.peek();
            let (ink, ty) = self.choice(&INKS)?;
            if marks.iter().any(|(drawn, _)| *drawn == ink) {
                return Err(name.span.flaw(format!("`{}` is drawn twice", name.text)));
            }
            self.expect(if ty == Type::Boolean { "if" } else { "=" })?;
            let expr = self.expression()?;
            if ink == Ink::Region { expr.expect_type(ty) } else { expr.expect(ty) }?;
            marks.push((ink, expr));
        }
        Ok(marks)
    }
}

fn fact(expr: Expr) -> Located<Fact> {
    let span = expr.span;
    let (subject, negated, value) = match expr.node {
        Node::Unary(Unary::Not, operand) => (*operand, true, None),
        Node::Compare(Comparison::Equal, left, right) if left.ty == Type::Integer && !right.varies => {
            (*left, false, Some(*right))
        }
        _ => (expr, false, None),
    };
    match subject.node {
        Node::Variable(_, ref indices) => {
            for index in indices {
                index.require_fixed("an index in a symmetry")?;
            }
            Ok(Fact { subject, negated, value })
        }
        _ => Err(span.flaw("a symmetry moves `q[...]`, `not q[...]` or, for an integer, `x[...] == value`")),
    }
}
