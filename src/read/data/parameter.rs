//! What a model says of a parameter, which decides how its file is read.

use std::collections::HashSet;
use std::sync::Arc;

use crate::syntax::{Binary, Constant, Expr, Form, Global, Ink, Node, Origin, Tree, Type, Unary};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Table,
    Ragged,
    Set,
    Grid,
    Sheet,
    /// There is no model to ask.
    Unknown,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Parameter<'t> {
    pub name: &'t str,
    pub kind: Kind,
    /// The indices of a table, or the parts of a set's member, if the model's use of it shows them.
    pub arity: Option<usize>,
    /// Its default is a square table.
    pub is_square: bool,
    /// Both its indices run, as over the squares of a board.
    pub is_swept: bool,
    pub takes_names: bool,
}

impl<'t> Parameter<'t> {
    pub fn unknown(name: &'t str) -> Self {
        Self { name, kind: Kind::Unknown, arity: None, is_square: false, is_swept: false, takes_names: true }
    }

    pub fn all(tree: &'t Tree) -> Vec<Self> {
        let mut all: Vec<Self> = tree.constants.iter().map(Self::declared).collect();
        let (mut open, mut called): (Vec<&Expr>, _) = (tree.expressions().collect(), HashSet::new());
        while let Some(expr) = open.pop() {
            open.extend(expr.node.parts());
            match &expr.node {
                Node::Call(function, _) if called.insert(Arc::as_ptr(function)) => open.push(&function.body),
                Node::Entry(table, indices) => {
                    let (table, arity) =
                        (&mut all[*table], indices.len() + usize::from(expr.ty == Type::Table));
                    table.arity = table.arity.max(Some(arity));
                    table.is_swept |= indices.len() == 2 && indices.iter().all(|index| index.slots != 0);
                }
                _ => {}
            }
            for (operand, arity) in arities(tree, expr) {
                if let Node::Constant(number) = operand.node {
                    all[number].arity = all[number].arity.max(Some(arity));
                }
            }
        }
        // Models from before there was a type `grid` show one by drawing it as regions or givens.
        let marks = [Ink::Region, Ink::Given].map(|ink| tree.drawing.as_ref()?.mark(ink));
        open.extend(marks.into_iter().flatten());
        while let Some(expr) = open.pop() {
            open.extend(expr.node.parts());
            if let Node::Entry(table, _) = expr.node
                && (all[table].kind, all[table].is_swept) == (Kind::Table, true)
            {
                all[table].kind = Kind::Grid;
            }
        }
        let declared = all.into_iter().zip(&tree.constants);
        declared.filter(|(_, constant)| constant.origin == Origin::Parameter).map(|(own, _)| own).collect()
    }

    fn declared(constant: &'t Constant) -> Self {
        let kind = match (constant.ty, constant.form) {
            (Type::Set, _) => Kind::Set,
            (Type::Table, Form::Plain) => Kind::Table,
            (_, Form::Ragged) => Kind::Ragged,
            (_, Form::Grid) => Kind::Grid,
            (_, Form::Sheet) => Kind::Sheet,
            _ => Kind::Number,
        };
        Self {
            kind,
            takes_names: constant.takes_names(),
            is_square: constant.value.as_ref().is_some_and(Expr::is_square),
            ..Self::unknown(&constant.name)
        }
    }
}

/// The operands of `expr` that it uses whole, each with the arity that this shows.
fn arities<'t>(tree: &'t Tree, expr: &'t Expr) -> Vec<(&'t Expr, usize)> {
    match &expr.node {
        Node::Unary(Unary::Columns, table) => vec![(table, 2)],
        Node::Unary(Unary::Size, list) if list.ty == Type::Table => vec![(list, 1)],
        Node::Binary(Binary::In, member, set) => vec![(set, member.components().len())],
        Node::Fold(_, binders, _) => {
            binders.iter().map(|binder| (&*binder.set, binder.names.len())).collect()
        }
        Node::Global(Global::Table | Global::Regular, _) => Vec::new(),
        Node::Global(_, lists) => lists.iter().map(|list| (list, 1)).collect(),
        Node::Variable(array, indices) => {
            let sets = &tree.variables[*array].indices;
            sets.iter()
                .filter(|_| expr.ty != Type::Table && sets.len() == indices.len())
                .map(|set| (set, 1))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a header or a key is `name`, but for case, spaces and punctuation.
pub(super) fn is_called(header: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(header) == letters(name)
}
