//! Reads expressions: one function for each level of precedence, the loosest first.

use itertools::Itertools;

use super::global::GLOBALS;
use super::goal::PENALTY;
use super::parser::{Meaning, Parser};
use super::token::{Class, Token};
use super::{
    Binary, Binder, Comparison, Expr, Fold, Form, Global, Located, Names, Node, Span, Type, Unary, Unit,
};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
];

const PRODUCTS: [(&str, Binary); 3] = [("*", Binary::Times), ("div", Binary::Div), ("mod", Binary::Mod)];

/// These are not keywords, so a model may take their names for its own.
const FUNCTIONS: [&str; 11] =
    ["abs", "size", "rows", "columns", "floor", "ceil", "round", "list", "names", "headers", "column"];

type Level<'s> = fn(&mut Parser<'s>) -> Located<Expr>;

impl<'s> Parser<'s> {
    pub fn expression(&mut self) -> Located<Expr> {
        self.nested(Self::equivalence)
    }

    fn equivalence(&mut self) -> Located<Expr> {
        let left = self.implication()?;
        if !self.eat("iff") {
            return Ok(left);
        }
        let right = self.implication()?;
        if self.peek().text == "iff" {
            return Err(self.peek().span.flaw("`iff` does not chain; add parentheses, or use `and`"));
        }
        Expr::binary(Binary::Iff, left, right)
    }

    fn implication(&mut self) -> Located<Expr> {
        let premise = self.chain("or", Fold::Any, |parser| parser.chain("and", Fold::All, Self::negation))?;
        if !self.eat("implies") {
            return Ok(premise);
        }
        let start = premise.span;
        let items = vec![Expr::unary(Unary::Not, premise, start)?, self.nested(Self::implication)?];
        Expr::fold(Fold::Any, Vec::new(), items, self.since(start))
    }

    fn chain(&mut self, operator: &str, fold: Fold, level: Level<'s>) -> Located<Expr> {
        let first = level(self)?;
        if self.peek().text != operator {
            return Ok(first);
        }
        let start = first.span;
        let mut items = vec![first];
        while self.eat(operator) {
            items.push(level(self)?);
        }
        Expr::fold(fold, Vec::new(), items, self.since(start))
    }

    fn negation(&mut self) -> Located<Expr> {
        let start = self.peek().span;
        if !self.eat("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        Expr::unary(Unary::Not, operand, self.since(start))
    }

    fn comparison(&mut self) -> Located<Expr> {
        let left = self.range()?;
        let start = left.span;
        if self.eat("in") {
            return self.range().and_then(|set| self.membership(left, set));
        }
        if self.eat("not") {
            self.expect("in")?;
            let member = self.range().and_then(|set| self.membership(left, set))?;
            return Expr::unary(Unary::Not, member, self.since(start));
        }
        if self.peek().text == "=" {
            return Err(self.unexpected("an operator", &[]));
        }
        let Some(comparison) = self.eat_one_of(&COMPARISONS) else { return Ok(left) };
        let right = self.range()?;
        let next = self.peek().span;
        if self.eat_one_of(&COMPARISONS).is_some() {
            return Err(next.flaw("comparisons do not chain; use `and`, or `in` with a range"));
        }
        self.compared(comparison, left, right)
    }

    pub fn range(&mut self) -> Located<Expr> {
        let first = self.sum()?;
        if !self.eat("..") {
            return Ok(first);
        }
        let last = self.sum()?;
        // As in `2..last`, one end tells what both are.
        let names = first.unit.names.clone().xor(last.unit.names.clone());
        [&first, &last]
            .into_iter()
            .filter(|end| end.unit.places > 0)
            .try_for_each(|end| end.expect(Type::Integer).map(drop))?;
        let (first, last) = self.ordered(first, last)?;
        let range = Expr::binary(Binary::Range, first, last)?;
        Ok(if names.is_some() { range.with(Unit::over(vec![names])) } else { range })
    }

    fn sum(&mut self) -> Located<Expr> {
        let first = self.product()?;
        if !matches!(self.peek().text, "+" | "-") {
            return Ok(first);
        }
        let start = first.span;
        let mut items = vec![first];
        while let Some(subtracts) = self.eat_one_of(&[("+", false), ("-", true)]) {
            let item = self.product()?;
            let span = item.span;
            items.push(if subtracts { Expr::unary(Unary::Negate, item, span)? } else { item });
        }
        Expr::fold(Fold::Sum, Vec::new(), items, self.since(start))
    }

    fn product(&mut self) -> Located<Expr> {
        let mut product = self.operand()?;
        while let Some(operator) = self.eat_one_of(&PRODUCTS) {
            product = Expr::binary(operator, product, self.operand()?)?;
        }
        Ok(product)
    }

    fn operand(&mut self) -> Located<Expr> {
        let Token { class, text, .. } = self.peek();
        let read: fn(&mut Self, Token<'s>) -> Located<Expr> = match (class, text) {
            (Class::Number, _) => |parser, token| {
                let number = token.number("")?;
                let digits = Expr::integer(number.scaled(number.places()) as i64, token.span);
                Ok(digits.with(parser.known(&Unit::decimal(number.places()))))
            },
            (Class::Quoted, _) => |parser, token| {
                Ok(Expr::integer(1, token.span)
                    .with(parser.known(&Unit::of(Some(Names::of([token.name()], false))))))
            },
            (Class::Name, _) => Self::named,
            (_, "true" | "false") => |_, token| {
                Expr::typed(Node::Literal((token.text == "true").into()), Type::Boolean, token.span)
            },
            (_, "-") => |parser, token| {
                let operand = parser.nested(Self::operand)?;
                Expr::unary(Unary::Negate, operand, parser.since(token.span))
            },
            (_, "(") => Self::parenthesized,
            (_, "{") => |parser, token| {
                let members = parser.list("}", Self::expression)?;
                parser.folded(Fold::Set, Vec::new(), members, parser.since(token.span))
            },
            (_, "[") => |parser, token| {
                let rows = parser.list("]", Self::expression)?;
                parser.folded(Fold::List, Vec::new(), rows, parser.since(token.span))
            },
            (_, "if") => Self::conditional,
            (_, "forall") => |parser, token| parser.fold(Fold::All, Self::equivalence, token),
            (_, "exists") => |parser, token| parser.fold(Fold::Any, Self::equivalence, token),
            (_, "sum") => |parser, token| parser.fold(Fold::Sum, Self::product, token),
            (_, "min") => |parser, token| parser.fold(Fold::Min, Self::product, token),
            (_, "max") => |parser, token| parser.fold(Fold::Max, Self::product, token),
            (_, "set") => |parser, token| parser.fold(Fold::Set, Self::sum, token),
            (_, "union") => |parser, token| parser.fold(Fold::Union, Self::range, token),
            (_, "all_different") => |parser, token| parser.fold(Fold::AllDifferent, Self::sum, token),
            _ => return Err(self.unexpected("an expression", &[])),
        };
        let token = self.advance();
        read(self, token)
    }

    fn parenthesized(&mut self, open: Token<'s>) -> Located<Expr> {
        let first = self.expression()?;
        if !self.eat(",") {
            self.expect(")")?;
            return Ok(Expr { span: self.since(open.span), ..first });
        }
        let mut parts = vec![first];
        parts.extend(self.list(")", Self::expression)?);
        Expr::typed(Node::Tuple(parts), Type::Tuple, self.since(open.span))
    }

    fn conditional(&mut self, keyword: Token<'s>) -> Located<Expr> {
        let condition = self.expression()?;
        self.expect("then")?;
        let then = self.expression()?;
        self.expect("else")?;
        let otherwise = self.expression()?;
        let ty = Expr::choice_type([&condition, &then, &otherwise])?;
        let branches = self.unify(vec![then, otherwise])?;
        let unit = branches[0].unit.clone();
        let parts =
            std::iter::once(condition).chain(branches).collect_array().expect("there are two branches");
        Ok(Expr::typed(Node::If(parts.into()), ty, self.since(keyword.span))?.with(unit))
    }

    /// `(binders) body`, `(item, item, ...)` or `(array)`.
    fn fold(&mut self, fold: Fold, body: Level<'s>, word: Token<'s>) -> Located<Expr> {
        let start = word.span;
        self.expect("(")?;
        let (binders, mut items) = if matches!(fold, Fold::All | Fold::Any | Fold::List)
            || self.at_binders()
            || fold == Fold::Sum && self.lacks_in()
        {
            self.bound(")", |parser| Ok(vec![parser.nested(body)?]))?
        } else {
            (Vec::new(), self.list(")", Self::expression)?)
        };
        self.closed
            .extend(binders.iter().flat_map(|binder| &binder.names).map(|name| (name.clone(), word.text)));
        if let (Fold::Sum | Fold::Min | Fold::Max, [], [whole]) = (fold, &binders[..], &items[..])
            && holds_many(whole)
        {
            return Expr::whole(fold, items.remove(0).into_row()?, self.since(start));
        }
        if fold == Fold::AllDifferent && binders.is_empty() && items.len() == 1 && self.is_list(&items[0]) {
            let list = items.remove(0).into_row()?;
            return Expr::typed(
                Node::Global(Global::AllDifferent, vec![list]),
                Type::Boolean,
                self.since(start),
            );
        }
        self.folded(fold, binders, items, self.since(start))
    }

    /// Whether a new name comes next, which can only be the start of a binder.
    fn lacks_in(&self) -> bool {
        let name = self.peek();
        name.class == Class::Name
            && self.meaning(name.text).is_none()
            && !matches!(self.ahead()[1].text, "(" | "[" | ")")
    }

    fn folded(&mut self, fold: Fold, binders: Vec<Binder>, items: Vec<Expr>, span: Span) -> Located<Expr> {
        let items = match fold {
            Fold::All | Fold::Any | Fold::Sum => items,
            Fold::Set => self.unify_members(items)?,
            _ => self.unify(items)?,
        };
        Expr::fold(fold, binders, items, span)
    }

    /// Whether it is a table, or an array that lacks an index.
    fn is_list(&self, expr: &Expr) -> bool {
        let Node::Variable(number, indices) = &expr.node else { return expr.ty == Type::Table };
        let declared = &self.tree.variables[*number];
        indices.len() < declared.binders.last().map_or(declared.indices.len(), |binder| binder.slots.end)
    }

    fn named(&mut self, name: Token<'s>) -> Located<Expr> {
        let meaning = self.meaning(name.text);
        let is_own = |number: usize| !self.functions[number].plain.parameters.is_empty();
        if self.peek().text == "("
            && !matches!(meaning, Some(Meaning::Function(number)) if is_own(number))
            && let Some(call) = self.built_in(name)?
        {
            return Ok(call);
        }
        match meaning {
            Some(Meaning::Function(number)) => self.call(name, number),
            Some(meaning) => self.indexed(name, meaning),
            None if name.text == PENALTY && !self.tree.softs.is_empty() => self.penalty(name.span),
            None => {
                Err(self
                    .unknown(name, FUNCTIONS.into_iter().chain(GLOBALS.iter().map(|(global, _)| *global))))
            }
        }
    }

    /// The use of the language's own function `name`, if it has one.
    fn built_in(&mut self, name: Token<'s>) -> Located<Option<Expr>> {
        if let Some(&(_, global)) = GLOBALS.iter().find(|(global, _)| *global == name.text) {
            self.expect("(")?;
            return self.global(name, global).map(Some);
        }
        let function = match name.text {
            "list" => return self.fold(Fold::List, Self::sum, name).map(Some),
            "names" | "headers" | "column" => return self.labels(name).map(Some),
            "abs" => Unary::Abs,
            "size" => Unary::Size,
            "rows" => Unary::Rows,
            "columns" => Unary::Columns,
            "floor" | "ceil" | "round" => Unary::Floor,
            _ => return Ok(None),
        };
        self.expect("(")?;
        let argument = self.expression()?;
        self.expect(")")?;
        let span = self.since(name.span);
        let apply = |function, argument| Expr::unary(function, argument, span);
        match name.text {
            "ceil" => apply(Unary::Negate, apply(function, apply(Unary::Negate, argument)?)?),
            "round" => {
                let half = Expr::integer(5, span).with(self.known(&Unit::decimal(1)));
                apply(function, Expr::fold(Fold::Sum, Vec::new(), vec![argument, half], span)?)
            }
            _ => apply(function, argument),
        }
        .map(Some)
    }

    fn indexed(&mut self, name: Token<'s>, mut meaning: Meaning) -> Located<Expr> {
        let mut indices = if self.eat("[") { self.list("]", Self::expression)? } else { Vec::new() };
        let span = self.since(name.span);
        if matches!(self.peek().text, "[" | "(") {
            let advice = format!("write all indices at once and in brackets, as in `{}[r, c]`", name.text);
            return Err(self.peek().span.flaw(advice));
        }
        if let (Meaning::Constant(table), [_, header]) = (meaning, &indices[..])
            && let Some(column) = self.column(table, header)?
        {
            indices.pop();
            meaning = Meaning::Constant(column);
        }
        let mut unit = match meaning {
            Meaning::Variable(number) => self.known(&self.tree.variables[number].unit),
            Meaning::Slot(slot) if indices.is_empty() => {
                let index = &self.indices[slot];
                return Ok(Expr::typed(Node::Slot(slot), index.ty, span)?.with(self.known(&index.unit)));
            }
            Meaning::Constant(number) if indices.is_empty() => return self.constant_at(number, span),
            Meaning::Constant(number) if self.tree.constants[number].ty == Type::Table => {
                self.known(&self.tree.constants[number].unit)
            }
            _ => return Err(name.span.flaw(format!("`{}` is not a table, so it takes no index", name.text))),
        };
        let indices: Vec<Expr> = indices
            .into_iter()
            .enumerate()
            .map(|(axis, index)| self.index_into(name.text, &unit.axis(axis), index))
            .try_collect()?;
        unit.axes.drain(..indices.len().min(unit.axes.len()));
        let element = match meaning {
            Meaning::Variable(number) => {
                let (standing, ty) =
                    (self.tree.variables[number].standing, self.variable_type(number, name)?);
                Expr::variable(Node::Variable(number, indices), standing, ty, span)
            }
            Meaning::Constant(number) => Expr::typed(Node::Entry(number, indices), Type::Integer, span),
            _ => unreachable!("nothing else has indices"),
        };
        Ok(element?.with(unit))
    }

    pub fn constant_at(&self, number: usize, span: Span) -> Located<Expr> {
        let constant = &self.tree.constants[number];
        // A name from the data is checked like one that is written out.
        let is_name = constant.form == Form::Name && constant.given.is_some();
        let node = if is_name { Node::Literal(1) } else { Node::Constant(number) };
        Ok(Expr::typed(node, constant.ty, span)?.with(self.known(&constant.unit)))
    }

    fn variable_type(&self, number: usize, name: Token<'_>) -> Located<Type> {
        let variable = &self.tree.variables[number];
        if let Some(what) = self.helpers_barred.filter(|_| !variable.is_shown()) {
            return Err(name
                .span
                .flaw(format!("`{}` is a helper, and {what} is about solutions", name.text)));
        }
        Ok(if variable.range.is_some() { Type::Integer } else { Type::Boolean })
    }
}

/// Whether it is a set or a table, or may be a row of one or of an array.
fn holds_many(expr: &Expr) -> bool {
    match &expr.node {
        Node::Entry(_, indices) | Node::Variable(_, indices) => indices.iter().all(|index| !index.varies),
        _ => matches!(expr.ty, Type::Set | Type::Table),
    }
}
