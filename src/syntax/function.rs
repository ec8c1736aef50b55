//! Reads `def`s, and their uses.
//!
//! A function's parameters are the first slots of a scope of its own. Whether one varies is up to each call, and
//! so is its unit: the body is read again for each new choice of units.

use std::mem::replace;
use std::sync::Arc;

use super::parser::{Index, Meaning, Parser};
use super::token::Token;
use super::{Expr, Function, Located, Node, Span, Standing, Type, Unary, Unit};
use crate::wording::counted;

const PARAMETER_TYPES: [(&str, Type); 2] = [("int", Type::Integer), ("bool", Type::Boolean)];

pub(super) struct Definition<'s> {
    parameters: Vec<Index<'s>>,
    /// The position of its body among the tokens.
    body: usize,
    /// As it is without data.
    pub plain: Arc<Function>,
    /// As it is for arguments of these units.
    known: Vec<(Vec<Unit>, Arc<Function>)>,
}

impl<'s> Parser<'s> {
    /// What follows `def`.
    pub fn function(&mut self) -> Located<()> {
        let name = self.name()?;
        self.require_unused(name)?;
        if self.peek().text == "[" {
            return Err(self.peek().span.flaw(format!("write `def {}(a, b) = ...`", name.text)));
        }
        if self.eat("(") {
            self.list(")", Self::parameter)?;
        }
        self.expect("=")?;
        let body = self.position;
        self.defining = Some(name.text);
        let plain = self.without_data(Self::body)?;
        self.defining = None;
        let parameters = std::mem::take(&mut self.indices);
        self.declare(name, Meaning::Function(self.functions.len()))?;
        self.functions.push(Definition { parameters, body, plain, known: Vec::new() });
        Ok(())
    }

    fn body(&mut self) -> Located<Arc<Function>> {
        let parameters = self.indices.iter().map(|index| (index.name.to_string(), index.ty)).collect();
        let body = self.expression()?;
        let fixed = match body.ty {
            Type::Tuple => return Err(body.span.flaw("a `def` cannot be a tuple; write one for each part")),
            Type::Set | Type::Table => u64::MAX,
            Type::Boolean | Type::Integer => fixed_slots(&body),
        };
        Ok(Arc::new(Function { parameters, fixed, body }))
    }

    fn parameter(&mut self) -> Located<()> {
        let name = self.name()?;
        self.require_unused(name)?;
        self.open_slot(name.text, name.span)?;
        if self.peek().text == "in" {
            return Err(self.peek().span.flaw("a parameter takes any integer; write `def f(a, b) = ...`"));
        }
        if self.eat(":") {
            let slot = self.indices.len() - 1;
            self.indices[slot].ty = self.choice(&PARAMETER_TYPES)?;
        }
        Ok(())
    }

    /// The function of this `number`, for arguments of these `units`.
    fn suited(&mut self, number: usize, units: Vec<Unit>) -> Located<Arc<Function>> {
        let definition = &self.functions[number];
        if let Some((_, function)) = definition.known.iter().find(|(known, _)| *known == units) {
            return Ok(Arc::clone(function));
        }
        let with_unit = |(index, unit): (&Index<'s>, &Unit)| Index { unit: unit.clone(), ..index.clone() };
        let indices =
            replace(&mut self.indices, definition.parameters.iter().zip(&units).map(with_unit).collect());
        let (position, barred) = (replace(&mut self.position, definition.body), self.helpers_barred.take());
        let function = self.afresh(Self::body)?;
        (self.indices, self.position, self.helpers_barred) = (indices, position, barred);
        self.functions[number].known.push((units, Arc::clone(&function)));
        Ok(function)
    }

    pub fn call(&mut self, name: Token<'s>, number: usize) -> Located<Expr> {
        let mut function = Arc::clone(&self.functions[number].plain);
        let arguments = if self.eat("(") { self.list(")", Self::expression)? } else { Vec::new() };
        let span = self.since(name.span);
        if arguments.len() != function.parameters.len() || self.peek().text == "[" {
            let names: Vec<&str> = function.parameters.iter().map(|(name, _)| name.as_str()).collect();
            let form = if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) };
            let (name, count) = (name.text, counted(names.len(), "argument"));
            return Err(span.flaw(format!("`{name}` takes {count} and no index; write `{name}{form}`")));
        }
        for (slot, (argument, (parameter, ty))) in arguments.iter().zip(&function.parameters).enumerate() {
            argument.expect_type(*ty)?;
            if function.fixed >> slot & 1 == 1 {
                argument.require_fixed(&format!("`{parameter}`, as `{}` uses it,", name.text))?;
            }
        }
        if self.data.is_some() {
            function =
                self.suited(number, arguments.iter().map(|argument| argument.unit.clone()).collect())?;
        }
        self.applied(name.text, function, arguments, span)
    }

    pub fn applied(
        &self,
        name: &str,
        function: Arc<Function>,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Located<Expr> {
        if let Some(what) = self.helpers_barred.filter(|_| function.body.standing != Standing::Shown) {
            return Err(span.flaw(format!("`{name}` uses a helper, and {what} is about solutions")));
        }
        let (ty, unit) = (function.body.ty, self.known(&function.body.unit));
        Ok(Expr::typed(Node::Call(function, arguments), ty, span)?.with(unit))
    }
}

/// The slots that `expr` mentions where no variable may stand.
fn fixed_slots(expr: &Expr) -> u64 {
    let own = match &expr.node {
        _ if expr.ty == Type::Set => return expr.slots,
        Node::Unary(Unary::Size | Unary::Rows | Unary::Columns, _) => return expr.slots,
        Node::Entry(..) | Node::Variable(..) if expr.ty == Type::Table => return expr.slots,
        Node::If(parts) if expr.ty == Type::Table => parts[0].slots,
        Node::Fold(_, binders, _) => slots_of(binders.iter().flat_map(|binder| &binder.filters)),
        Node::Call(function, arguments) => {
            let fixed = arguments.iter().enumerate().filter(|(slot, _)| function.fixed >> slot & 1 == 1);
            slots_of(fixed.map(|(_, argument)| argument))
        }
        Node::Global(global, arguments) => slots_of(
            arguments
                .iter()
                .enumerate()
                .filter(|(position, _)| global.is_fixed(*position))
                .map(|(_, argument)| argument),
        ),
        _ => 0,
    };
    expr.node.parts().into_iter().fold(own, |slots, part| slots | fixed_slots(part))
}

fn slots_of<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> u64 {
    exprs.into_iter().fold(0, |slots, expr| slots | expr.slots)
}
