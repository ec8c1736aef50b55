//! Reads global constraints. Their names are not keywords: they count only before a `(`.

use itertools::Itertools;

use super::align::common;
use super::parser::Parser;
use super::token::Token;
use super::{Expr, Fold, Global, Located, Node, Sort, Type, named};
use crate::wording::counted;

pub(super) const GLOBALS: [(&str, Global); 13] = [
    ("bin_packing", Global::BinPacking),
    ("cardinality", Global::Cardinality),
    ("circuit", Global::Circuit { may_skip: false }),
    ("cumulative", Global::Cumulative),
    ("disjunctive", Global::Disjunctive),
    ("inverse", Global::Inverse),
    ("lex_less", Global::Lex { is_strict: true }),
    ("lex_lesseq", Global::Lex { is_strict: false }),
    ("rectangles", Global::Rectangles),
    ("regular", Global::Regular),
    ("routes", Global::Routes),
    ("subcircuit", Global::Circuit { may_skip: true }),
    ("table", Global::Table),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    List,
    /// A list with an item for each of the first list's.
    Beside,
    /// Such a list of conditions, which may be left out.
    Present,
    /// An array with two indices.
    Arcs,
    Integer,
    /// A table, or a set of tuples.
    Rows,
    Set,
}

impl Global {
    fn parameters(self) -> &'static [(&'static str, Kind)] {
        use Kind::{Arcs, Beside, Integer, List, Present, Rows, Set};
        const PRESENT: (&str, Kind) = ("present", Present);
        match self {
            Self::AllDifferent => &[("values", List)],
            Self::BinPacking => &[("bins", List), ("sizes", Beside), ("capacities", List)],
            Self::Cardinality => &[("values", List), ("counts", List)],
            Self::Circuit { .. } => &[("successors", List)],
            Self::Cumulative => &[
                ("starts", List),
                ("durations", Beside),
                ("demands", Beside),
                ("capacity", Integer),
                PRESENT,
            ],
            Self::Disjunctive => &[("starts", List), ("durations", Beside), PRESENT],
            Self::Inverse => &[("there", List), ("back", List)],
            Self::Lex { .. } => &[("earlier", List), ("later", Beside)],
            Self::Rectangles => {
                &[("xs", List), ("ys", Beside), ("widths", Beside), ("heights", Beside), PRESENT]
            }
            Self::Regular => &[("word", List), ("transitions", Rows), ("start", Integer), ("accepting", Set)],
            Self::Routes => &[("arcs", Arcs), ("depot", Integer)],
            Self::Table => &[("values", List), ("rows", Rows)],
        }
    }

    /// Whether the argument at `position` holds no variables.
    pub(super) fn is_fixed(self, position: usize) -> bool {
        matches!((self, position), (Self::Regular | Self::Table, 1..) | (Self::BinPacking | Self::Routes, 1))
    }

    /// The arguments that are added to one another, and so have one unit.
    fn measures(self) -> &'static [&'static [usize]] {
        match self {
            Self::BinPacking => &[&[1, 2]],
            Self::Cumulative => &[&[0, 1], &[2, 3]],
            Self::Disjunctive => &[&[0, 1]],
            Self::Rectangles => &[&[0, 2], &[1, 3]],
            _ => &[],
        }
    }
}

impl<'s> Parser<'s> {
    /// What follows the `name` of a global constraint and its `(`.
    pub fn global(&mut self, name: Token<'s>, global: Global) -> Located<Expr> {
        let parameters = global.parameters();
        let needed = parameters.iter().filter(|(_, kind)| *kind != Kind::Present).collect_vec();
        let form = format!("`{}({})`", name.text, needed.iter().map(|(name, _)| name).format(", "));
        let written = match self.at_binders() {
            true => self.item_by_item(parameters, &form)?,
            false => self.list(")", Self::expression)?,
        };
        let span = self.since(name.span);
        if !(needed.len()..=parameters.len()).contains(&written.len()) {
            let (wanted, given) = (counted(needed.len(), "argument"), written.len());
            return Err(span.flaw(format!("`{}` takes {wanted}, not {given}; write {form}", name.text)));
        }
        let mut arguments: Vec<Expr> = Vec::new();
        for (argument, &(parameter, kind)) in written.into_iter().zip(parameters) {
            let argument =
                if matches!(kind, Kind::Integer | Kind::Set) { argument } else { argument.into_row()? };
            let (types, wanted): (&[Type], _) = match kind {
                Kind::List | Kind::Beside | Kind::Present => {
                    (&[Type::Table], "an array's name, `[a, b]` or `list(i in S) x[i]`")
                }
                Kind::Arcs => (
                    if matches!(argument.node, Node::Variable(..)) { &[Type::Table] } else { &[] },
                    "an array's name",
                ),
                Kind::Integer => (&[Type::Integer, Type::Boolean], "an integer"),
                Kind::Rows => (&[Type::Table, Type::Set], "a table or a set of tuples"),
                Kind::Set => (&[Type::Set], "a set"),
            };
            let what = format!("in {form}, `{parameter}`");
            if !types.contains(&argument.ty) {
                return Err(argument.span.flaw(format!("{what} is {wanted}, not {}", argument.ty.noun())));
            }
            if global.is_fixed(arguments.len()) {
                argument.require_fixed(&what)?;
            }
            arguments.push(match kind {
                Kind::Beside | Kind::Present => self.reordered(argument, &arguments[0].unit.axis(0))?,
                _ => argument,
            });
        }
        for measure in global.measures() {
            let scaled =
                Expr::scaled_alike(measure.iter().map(|&position| arguments[position].clone()).collect())?;
            measure.iter().zip(scaled).for_each(|(&position, argument)| arguments[position] = argument);
        }
        self.match_names(global, &mut arguments)?;
        let is_measure = |position| {
            global.measures().concat().contains(&position)
                || matches!(global, Global::Lex { .. } | Global::Table)
        };
        if let Some((_, decimal)) = arguments
            .iter()
            .enumerate()
            .find(|&(position, argument)| argument.unit.places > 0 && !is_measure(position))
        {
            return Err(decimal.span.flaw(format!("in {form}, this cannot hold decimals")));
        }
        Expr::typed(Node::Global(global, arguments), Type::Boolean, span)
    }

    /// `(BINDERS) (a, b, ...)`, which says what the first list, and each beside it, has for one choice.
    fn item_by_item(&mut self, parameters: &[(&str, Kind)], form: &str) -> Located<Vec<Expr>> {
        let misfit = self.peek().span.flaw(format!("write {form}, with a list such as `list(i in S) x[i]`"));
        if parameters.get(1).is_none_or(|(_, kind)| *kind != Kind::Beside) {
            return Err(misfit);
        }
        let body = |parser: &mut Self| {
            if parser.eat("(") { parser.list(")", Self::expression) } else { Err(misfit) }
        };
        let (binders, parts) = self.bound(")", body)?;
        let own: u64 = binders.iter().map(|binder| binder.mask()).sum();
        let argument = |(position, part): (usize, Expr)| match parameters.get(position) {
            Some((name, Kind::List | Kind::Integer)) if position > 0 && part.slots & own != 0 => {
                Err(part.span.flaw(format!("`{name}` is the same for all, so it cannot use these indices")))
            }
            Some((_, Kind::List | Kind::Integer)) if position > 0 => Ok(part),
            _ => Expr::fold(Fold::List, binders.clone(), vec![part.clone()], part.span),
        };
        parts.into_iter().enumerate().map(argument).collect()
    }

    /// Where a value of one argument is a value or an index of another, the two get the same names.
    fn match_names(&mut self, global: Global, arguments: &mut [Expr]) -> Located<()> {
        let names = arguments[0].unit.names.clone();
        match (global, arguments) {
            (Global::Circuit { .. }, [successors]) => {
                require_same(successors, &names, &successors.unit.axis(0))
            }
            (Global::Inverse, [there, back]) => require_same(there, &names, &back.unit.axis(0))
                .and(require_same(back, &back.unit.names, &there.unit.axis(0))),
            (Global::BinPacking | Global::Cardinality, [values, .., limits]) => {
                *limits = self.reordered(limits.clone(), &names)?;
                limits.refuse_words().and(require_same(values, &names, &limits.unit.axis(0)))
            }
            (Global::Routes, [arcs, depot]) => {
                *depot = self.index_into("arcs", &arcs.unit.axis(0), depot.clone())?;
                require_same(arcs, &arcs.unit.axis(0), &arcs.unit.axis(1))
            }
            (Global::Table, [values, rows]) if rows.ty == Type::Set => {
                let words = rows.unit.axes.iter().flatten().any(|names| !names.is_ordered);
                if values.unit.places > 0 || words && names.is_none() {
                    return Err(values
                        .span
                        .flaw("write `(a, b) in Rows`, in which each part has its own unit"));
                }
                *rows = self.renamed_set(rows.clone(), &vec![names; rows.unit.axes.len()])?;
                Ok(())
            }
            (Global::Table, [values, rows]) if let (Some(names), Some(_)) = (&names, &rows.unit.names) => {
                *rows = self.renamed(rows.clone(), names, "")?;
                values.expect_type(Type::Table).map(drop)
            }
            (Global::Table, both) => {
                Expr::scaled_alike(both.to_vec()).map(|scaled| both.clone_from_slice(&scaled))
            }
            (Global::Lex { .. }, both) => {
                both.iter_mut().for_each(|list| list.unit.axes.clear());
                self.unify(both.to_vec()).map(|unified| both.clone_from_slice(&unified))?;
                both[0].refuse_words()
            }
            (Global::Regular, [word, steps, start, accepting]) => {
                let states = match steps.ty {
                    Type::Set => common([steps.unit.axis(0), steps.unit.axis(2)].into_iter()),
                    _ => steps.unit.axis(0),
                };
                if steps.ty == Type::Set {
                    *steps =
                        self.renamed_set(steps.clone(), &[states.clone(), names.clone(), states.clone()])?;
                }
                *start = self.index_into("transitions", &states, start.clone())?;
                *accepting = self.renamed_set(accepting.clone(), &[states])?;
                steps.refuse_words().and(require_same(word, &names, &steps.unit.axis(1)))
            }
            _ => Ok(()),
        }
    }
}

/// The `values` of `expr` serve as positions among `indices`.
fn require_same(expr: &Expr, values: &Sort, indices: &Sort) -> Located<()> {
    match (named(values), named(indices)) {
        (Some(values), Some(indices)) if !values.iter().eq(indices.iter()) => {
            Err(expr.span.flaw("the values here and the indices that they stand for have different names, or another order; use one set for both"))
        }
        (Some(_), None) => expr.refuse_words(),
        _ => Ok(()),
    }
}
