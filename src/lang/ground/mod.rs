//! Unrolls a syntax tree into a model.
//!
//! It walks the binders and looks up the variables; the model's [`Builder`] does the rest.
//!
//! An integer that can be undefined, such as `t[x]`, leaves the condition for its being defined on a stack.
//! The nearest condition around it takes that up as a conjunct, which is the relational semantics of Frisch
//! and Stuckey (2009).

mod array;
mod call;
mod condition;
mod declarations;
mod global;
mod objective;
mod shown;
mod sum;

pub(super) use declarations::Declarations;

use super::eval::{Evaluator, Walk};
use crate::control::Control;
use crate::model::global::AllDifferent;
use crate::model::{Builder, Condition, Domain, Global, Int, Label};
use crate::syntax::{Binary, Expr, Fold, Located, Node, Scale, Span, Tree, Unary};
use call::Arguments;

pub(super) struct Grounder<'a> {
    pub eval: Evaluator<'a>,
    pub declarations: &'a Declarations,
    pub builder: Builder,
    /// Those of the function that is being grounded.
    arguments: Arguments,
    /// What the integers so far need to be defined.
    provisos: Vec<Condition>,
    /// The values of the binders of the `forall`s around the constraint that is being required.
    instance: Vec<i64>,
}

/// How the constraints of a condition are labelled.
#[derive(Clone, Copy)]
enum Tag<'l> {
    Whole(Label<'l>),
    /// With the indices of each instance.
    Instances(Label<'l>),
}

impl<'l> Tag<'l> {
    fn label(self, instance: &'l [i64]) -> Label<'l> {
        match self {
            Self::Whole(label) => label,
            Self::Instances(label) => Label { index: instance, ..label },
        }
    }
}

impl<'a> Grounder<'a> {
    pub fn new(tree: &'a Tree, declarations: &'a Declarations, control: &Control) -> Self {
        Self {
            eval: Evaluator::new(tree, &declarations.constants, control),
            declarations,
            builder: Builder::new(declarations.variables.clone(), control),
            arguments: Arguments::default(),
            provisos: Vec::new(),
            instance: Vec::new(),
        }
    }

    /// The domains, the constraints and the objective.
    pub fn ground_source(&mut self, scale: &Scale) -> Located<()> {
        let tree = self.eval.tree;
        let conditions = tree.rules.iter().map(|rule| &rule.condition);
        self.eval.foresee(conditions.chain(tree.goals.iter().map(|goal| &goal.value)))?;
        self.ground_domains()?;
        for rule in &tree.rules {
            // This is how the language marks the constraints that take the encoding for diagonals.
            let is_diagonal = rule.name.contains("diagonal") || matches!(&*rule.name, "diag" | "anti");
            let named = Label::named(&rule.name).on_diagonal(is_diagonal);
            let tag = if rule.is_definition { Tag::Whole(Label::DEFINITION) } else { Tag::Instances(named) };
            at(rule.condition.span, self.require(tag, &rule.condition, true))?;
        }
        self.optimize(scale)
    }

    fn ground_domains(&mut self) -> Located<()> {
        for layout in self.declarations.layouts.iter().filter(|layout| layout.domain != Domain::Boolean) {
            for (number, values) in (layout.first..).zip(layout.values()) {
                self.builder.narrow(Int(number), values)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn varies(&self, expr: &Expr) -> bool {
        expr.varies_with(self.arguments.varying)
    }

    /// Requires `condition` to be `wanted`. Conjunctions are posted part by part, never built.
    fn require(&mut self, tag: Tag<'_>, condition: &'a Expr, wanted: bool) -> Located<()> {
        match &condition.node {
            _ if !self.varies(condition) => {
                let holds = self.eval.truth(condition)? == wanted;
                Ok(self.builder.require(tag.label(&self.instance), Condition::Constant(holds))?)
            }
            Node::Unary(Unary::Not, operand) => self.require(tag, operand, !wanted),
            Node::If(parts) if !self.varies(&parts[0]) => {
                self.eval.branch(parts).and_then(|branch| self.require(tag, branch, wanted))
            }
            Node::Fold(fold, binders, items) if *fold == if wanted { Fold::All } else { Fold::Any } => {
                let (outer, mut walk) = (self.instance.len(), Walk::new(binders, items));
                while let Some(item) = walk.next(&mut self.eval)? {
                    self.instance.extend_from_slice(self.eval.choice(binders));
                    self.require(tag, item, wanted)?;
                    self.instance.truncate(outer);
                    // What follows a guard that fails need have no value.
                    if !self.varies(item) && self.eval.truth(item)? != wanted {
                        break;
                    }
                }
                Ok(())
            }
            Node::Fold(Fold::AllDifferent, binders, items) if wanted => {
                let sums = self.sums(binders, items)?;
                self.require_global(tag, &AllDifferent(sums).into())
            }
            Node::Global(global, arguments) if wanted => {
                let global = self.global(*global, arguments)?;
                at(condition.span, self.require_global(tag, &global))
            }
            Node::Call(function, arguments) if wanted => self.call(function, arguments, |this, body| {
                this.require_provisos(tag)?;
                this.require(tag, body, true)
            }),
            Node::Binary(Binary::Iff, left, right) => {
                let (left, right) = (self.condition(left)?, self.condition(right)?);
                Ok(self.builder.require_equivalent(tag.label(&self.instance), left, right.signed(wanted))?)
            }
            _ => {
                let condition = self.condition(condition)?;
                Ok(self.builder.require(tag.label(&self.instance), condition.signed(wanted))?)
            }
        }
    }

    fn require_global(&mut self, tag: Tag<'_>, global: &Global) -> Located<()> {
        self.require_provisos(tag)?;
        Ok(self.builder.require_global(tag.label(&self.instance), global)?)
    }

    fn require_provisos(&mut self, tag: Tag<'_>) -> Located<()> {
        Ok(self.builder.require(tag.label(&self.instance), Condition::all(self.provisos.drain(..)))?)
    }
}

/// Points a flaw that has no place yet, such as a limit that was passed, at `span`.
fn at(span: Span, result: Located<()>) -> Located<()> {
    result.map_err(|flaw| flaw.or_at(span))
}
