//! Items to a [`Flat`]: names become positions, and each call is held against its signature.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::annotations::output_ranges;
use super::grammar::{self, Declaration, Expr, Item, Type};
use super::json;
use super::names::Names;
use super::predicate::{Kind, SIGNATURES, Signature};
use super::{Argument, Call, Flat, Form, Function, Goal, Output, Predicate, Scalar, Variable};
use crate::model::{Comparison, Indices, IntSet};
use crate::syntax::{Located, Span};
use crate::wording::{counted, suggestion};

const NO_FLOATS: &str = "queenc solves models of integers and Booleans only";

/// Reads the text form, or JSON.
pub(crate) fn read(text: &str) -> Located<Flat> {
    let signatures = SIGNATURES.iter().map(|signature| (signature.0, signature)).collect();
    let mut reader =
        Reader { text, signatures, names: Names::new(text), flat: Flat::default(), is_solved: false };
    let items = if text.trim_start().starts_with('{') { json::items } else { grammar::items };
    items(text, |item, place| reader.take(item, place))?;
    if !reader.is_solved {
        let end = Span { start: text.len(), end: text.len() };
        return Err(end.flaw("the file ends with no `solve` item; was it cut short?"));
    }
    let mut flat = reader.flat;
    drop(reader.names);
    flat.order_definitions();
    Ok(flat)
}

pub(super) struct Reader<'t> {
    text: &'t str,
    signatures: FxHashMap<&'static str, &'static Signature>,
    pub names: Names<'t>,
    pub flat: Flat,
    is_solved: bool,
}

impl<'t> Reader<'t> {
    fn take(&mut self, item: Item<'t>, place: Span) -> Located<()> {
        match item {
            _ if self.is_solved => Err(place.flaw("nothing may follow the `solve` item")),
            Item::Predicate => Ok(()),
            Item::Declaration(declaration) => self.declare(declaration),
            Item::Constraint { name, arguments, annotations } => {
                self.constrain(name, arguments, &annotations)
            }
            Item::Solve { annotations, goal } => self.solve(&annotations, goal, place),
        }
    }

    pub fn span(&self, part: &str) -> Span {
        Span::within(self.text, part)
    }

    fn declare(&mut self, declaration: Declaration<'t>) -> Located<()> {
        let Declaration { indices, is_variable, element, name, annotations, value } = declaration;
        let (span, is_boolean) = (self.span(name), matches!(element, Type::Bool(_)));
        let domain = match element {
            Type::Bool(domain) | Type::Int(domain) => Some(domain),
            // An empty array has nothing of its type.
            _ if indices.as_ref().is_some_and(IntSet::is_empty) => Some(IntSet::default()),
            Type::Float if is_variable => return Err(span.flaw(format!("`{name}` is a float; {NO_FLOATS}"))),
            Type::Set if is_variable => {
                return Err(span.flaw(format!(
                    "`{name}` is a set variable; flatten the model with `minizinc --solver queenc -c`, which turns sets into Booleans"
                )));
            }
            Type::Float => return self.name(name, None),
            Type::Set if indices.is_some() => return self.name(name, None),
            Type::Set => None,
        };
        let value = value.map(|value| self.argument(value, span)).transpose()?;
        let kind = match (&domain, indices.is_some(), is_boolean) {
            (None, ..) => Kind::Set,
            (_, true, true) => Kind::Bools,
            (_, true, false) => Kind::Ints,
            (_, false, true) => Kind::Bool,
            (_, false, false) => Kind::Int,
        };
        let argument = match (value, &domain) {
            (Some(value), _) if kind.accepts(&value, &self.flat.variables) => value,
            (None, Some(domain)) if is_variable && indices.is_none() => {
                self.flat.variables.push(Variable { name: span, is_boolean, domain: domain.clone() });
                Argument::Scalar(Scalar::Variable(self.flat.variables.len() - 1))
            }
            _ => return Err(span.flaw(format!("`{name}` needs {} as its value", kind.description()))),
        };
        let items = argument.scalars();
        if indices.is_some_and(|indices| indices != (1..=items.len() as i64).collect()) {
            let count = counted(items.len(), "item");
            return Err(
                span.flaw(format!("`{name}` has {count}, so its index set must be 1..{}", items.len()))
            );
        }
        domain.into_iter().for_each(|domain| self.confine(items, domain, span));
        if let Some(ranges) = annotations.iter().find_map(output_ranges) {
            if Indices::Grid(ranges.clone()).len() != items.len() as u64 {
                return Err(span.flaw(format!("the output annotation of `{name}` does not fit its size")));
            }
            self.flat.outputs.push(Output { name: name.to_owned(), is_boolean, ranges, items: items.into() });
        }
        self.name(name, Some(argument))
    }

    fn name(&mut self, name: &'t str, argument: Option<Argument>) -> Located<()> {
        match self.names.insert(name, argument) {
            false => Err(self.span(name).flaw(format!("`{name}` is declared twice"))),
            true => Ok(()),
        }
    }

    /// The type of a declaration also binds the values that it is given.
    fn confine(&mut self, items: &[Scalar], domain: IntSet, span: Span) {
        let shared = OnceCell::new();
        for &item in items {
            let is_inside = match item {
                Scalar::Constant(value) => domain.contains(value),
                Scalar::Variable(variable) => self.flat.variables[variable].domain.is_subset(&domain),
            };
            if !is_inside {
                let arguments = vec![
                    Argument::Scalar(item),
                    Argument::Set(Arc::clone(shared.get_or_init(|| Arc::new(domain.clone())))),
                ];
                let (predicate, form) = (Predicate::Member, Form::Required);
                self.flat.calls.push(Call {
                    name: "set_in",
                    span,
                    predicate,
                    form,
                    arguments,
                    defines: None,
                });
            }
        }
    }

    fn argument(&self, expr: Expr<'t>, place: Span) -> Located<Argument> {
        match expr {
            Expr::Int(value) => Ok(Argument::Scalar(Scalar::Constant(value))),
            Expr::Set(set) => Ok(Argument::Set(Arc::new(set))),
            Expr::Array(items) => {
                items.into_iter().map(|item| self.scalar(item, place)).try_collect().map(Argument::Array)
            }
            Expr::Name(name) => match self.names.get(name) {
                Some(Some(argument)) => Ok(argument.clone()),
                Some(None) => {
                    Err(self.span(name).flaw(format!("`{name}` holds floats or sets; {NO_FLOATS}")))
                }
                None => Err(self.span(name).flaw(format!("`{name}` is not declared"))),
            },
            Expr::Float => Err(place.flaw(format!("this has a float; {NO_FLOATS}"))),
            Expr::Text(_) | Expr::Call(..) => {
                Err(place.flaw("only an annotation may hold a string or a call"))
            }
        }
    }

    fn scalar(&self, expr: Expr<'t>, place: Span) -> Located<Scalar> {
        match self.argument(expr, place)? {
            Argument::Scalar(scalar) => Ok(scalar),
            _ => Err(place.flaw("this has an array or a set where an integer or a Boolean belongs")),
        }
    }

    fn constrain(
        &mut self,
        written: &'t str,
        arguments: Vec<Expr<'t>>,
        annotations: &[Expr<'t>],
    ) -> Located<()> {
        let span = self.span(written);
        let (base, ending) = match written.rsplit_once('_') {
            Some((base, ending @ ("reif" | "imp"))) => (base, Some(ending)),
            _ => (written, None),
        };
        let known = self.signatures.get(base);
        let Some(&&(name, predicate, kinds)) =
            known.filter(|signature| ending.is_none() || !matches!(signature.1, Predicate::Global(_)))
        else {
            return Err(span.flaw(unknown_predicate(written)));
        };
        // The connectives are reified with no ending, as in `bool_and(a, b, r)`.
        let is_connective = matches!(predicate, Predicate::All | Predicate::Any) || name == "bool_xor";
        let has_control = ending.is_some() || is_connective && arguments.len() > kinds.len();
        let wanted = kinds.len() + usize::from(has_control);
        if arguments.len() != wanted {
            return Err(span.flaw(format!(
                "`{written}` takes {}, not {}",
                counted(wanted, "argument"),
                arguments.len()
            )));
        }
        // Collecting would keep the parser's roomier vector, for every call.
        let (exprs, mut arguments) = (arguments, Vec::with_capacity(wanted));
        for expr in exprs {
            arguments.push(self.argument(expr, span)?);
        }
        for (number, (argument, kind)) in (1..).zip(arguments.iter().zip(kinds.iter().chain([&Kind::Bool]))) {
            if !kind.accepts(argument, &self.flat.variables) {
                return Err(
                    span.flaw(format!("argument {number} of `{written}` must be {}", kind.description()))
                );
            }
        }
        let form = match arguments.pop_if(|_| has_control).map(|control| control.scalars()[0]) {
            None | Some(Scalar::Constant(1)) => Form::Required,
            Some(control) if ending == Some("imp") => Form::Implied(control),
            Some(control) => Form::Reified(control),
        };
        if let (Predicate::Function(Function::Maximum | Function::Minimum), 2) = (predicate, kinds.len()) {
            arguments.reverse();
        }
        let defines = self.annotate(annotations);
        let mut call = Call { name, span, predicate, form, arguments, defines };
        if let Some(wanted) = call.misfit() {
            return Err(span.flaw(format!("`{written}` takes {wanted}")));
        }
        // MiniZinc does not say so, but these are functions.
        if let Predicate::Count(Comparison::Equal)
        | Predicate::Load(Comparison::Equal)
        | Predicate::Function(Function::Choice) = predicate
        {
            call.defines = call.defines.or(call.last().variable());
        }
        self.flat.calls.push(call);
        Ok(())
    }

    fn solve(
        &mut self,
        annotations: &[Expr<'t>],
        goal: Option<(bool, Expr<'t>)>,
        place: Span,
    ) -> Located<()> {
        self.is_solved = true;
        if let Some((maximize, value)) = goal {
            self.flat.goal = Some(Goal { maximize, value: self.scalar(value, place)? });
        }
        annotations.iter().for_each(|annotation| self.advise(annotation));
        Ok(())
    }
}

fn unknown_predicate(name: &str) -> String {
    if name.contains("float") {
        return format!("`{name}` is about floats; {NO_FLOATS}");
    }
    match suggestion(name, SIGNATURES.iter().map(|signature| signature.0)) {
        near if near.is_empty() => {
            format!("unknown predicate `{name}`; flatten the model with `minizinc --solver queenc -c`")
        }
        near => format!("unknown predicate `{name}`{near}"),
    }
}
