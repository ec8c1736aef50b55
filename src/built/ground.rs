//! Leads a model's expressions through the expression builder.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::tree::{Fold, Op, Tree};
use super::{Model, Owner, instances};
use crate::control::Control;
use crate::error::Result;
use crate::model::{self, Builder, Condition, Label, Operand, Partial, Subscript, Sum};

/// A condition with more parts than this is named before it joins another. That bounds how deep the builder
/// recurses, and what a shared part costs each time it is used.
const INLINED_PARTS: usize = 200;

#[derive(Clone)]
enum Value {
    Number(Partial),
    Truth(Condition),
}

struct Grounder<'m> {
    builder: Builder,
    owner: &'m Owner,
}

impl Model {
    /// The declared variables keep their numbers, and those of expressions come after them.
    pub(crate) fn ground(&self, control: &Control) -> Result<Cow<'_, model::Model>> {
        if self.required.is_empty()
            && self.sparse.is_empty()
            && self.preferred.is_empty()
            && self.goals.is_empty()
        {
            return Ok(Cow::Borrowed(&self.plain));
        }
        let mut builder = Builder::new(Default::default(), control);
        builder.model = self.plain.clone();
        self.sparse.iter().try_for_each(|(int, values)| builder.narrow(*int, values))?;
        let (mut grounder, mut fold) = (Grounder { builder, owner: &self.owner }, Fold::new());
        for ((name, tree), index) in
            self.required.iter().zip(instances(self.required.iter().map(|(name, _)| name)))
        {
            grounder
                .require(Label::indexed(name, index.as_slice()), tree, &mut fold)
                .map_err(|error| error.within(format!("the constraint `{name}`")))?;
        }
        if self.has_objective() {
            grounder.optimize(self, &mut fold).map_err(|error| error.within("the objective"))?;
        }
        Ok(Cow::Owned(grounder.builder.finish()?))
    }

    /// Bounds on an expression.
    pub(super) fn range(&self, tree: &Tree) -> Result<(i64, i64)> {
        let builder = Builder::new(self.plain.variables.clone(), &Control::new());
        let mut grounder = Grounder { builder, owner: &self.owner };
        let value = grounder.value(tree, &mut Fold::new())?;
        let sum = grounder.number(value)?.value.merged()?;
        grounder.builder.bounds(&sum)
    }
}

impl Grounder<'_> {
    /// What must hold has stronger encodings than what may be negated, so the top of the tree is taken apart.
    fn require<'t>(&mut self, label: Label<'_>, root: &'t Tree, fold: &mut Fold<'t, Value>) -> Result<()> {
        let (mut conjuncts, mut seen) = (vec![root], FxHashSet::default());
        while let Some(tree) = conjuncts.pop() {
            match (tree.op(), tree.arguments()) {
                _ if !seen.insert(tree.address()) => {}
                (Op::All, parts) => conjuncts.extend(parts.iter().rev()),
                (Op::Iff, [left, right]) => {
                    let (left, right) = (self.value(left, fold)?, self.value(right, fold)?);
                    self.builder.require_equivalent(label, left.truth(), right.truth())?;
                }
                (Op::Global(global), arguments) => {
                    let values = arguments.iter().map(|argument| self.value(argument, fold)).try_collect()?;
                    let (sums, defined) = self.sums(values)?;
                    self.builder.require(label, defined)?;
                    self.builder.require_global(label, &global.map(|&at| sums[at].clone()))?;
                }
                _ => {
                    let condition = self.value(tree, fold)?.truth();
                    self.builder.require(label, condition)?;
                }
            }
        }
        Ok(())
    }

    fn optimize<'t>(&mut self, model: &'t Model, fold: &mut Fold<'t, Value>) -> Result<()> {
        let mut cost = Sum::default();
        for ((_, tree), weight) in &model.preferred {
            let holds = self.value(tree, fold)?.truth();
            cost = cost.plus(*weight, &self.builder.indicator(!holds)?)?;
        }
        let mut sums = Vec::from_iter((!model.preferred.is_empty()).then_some(cost));
        for goal in &model.goals {
            let value = self.value(&goal.tree, fold)?;
            let Partial { value, defined } = self.number(value)?;
            self.builder.require(Label::named("objective"), defined)?;
            sums.push(value);
        }
        self.builder.model.set_objective(model.scale()?.objective(&sums)?)
    }

    fn value<'t>(&mut self, tree: &'t Tree, fold: &mut Fold<'t, Value>) -> Result<Value> {
        fold.over(tree, |op, arguments| self.apply(op, arguments))
    }

    fn apply(&mut self, op: &Op, mut arguments: Vec<Value>) -> Result<Value> {
        self.builder.budget.spend(1)?;
        Ok(match op {
            Op::Constant(value) => Value::Number(total(Sum::constant(*value))),
            Op::Variable(variable) => match self.owner.open(*variable)? {
                Operand::Lit(lit) => Value::Truth(lit.into()),
                int => Value::Number(total(Sum::of(int))),
            },
            Op::Not => Value::Truth(!arguments.remove(0).truth()),
            Op::All | Op::Any => {
                let parts: Vec<_> =
                    arguments.into_iter().map(|part| self.small(part.truth())).try_collect()?;
                Value::Truth(Condition::join(matches!(op, Op::Any), parts))
            }
            Op::Iff => {
                let (left, right) = (arguments.remove(0).truth(), arguments.remove(0).truth());
                Value::Truth(self.builder.equivalence(left, right)?)
            }
            Op::Compare(comparison) => {
                self.claim(arguments, |builder, sums| builder.compare(&sums[0], *comparison, &sums[1]))?
            }
            Op::Member(values) => self.claim(arguments, |builder, sums| builder.member(&sums[0], values))?,
            Op::Global(global) => {
                self.claim(arguments, |builder, sums| builder.global(&global.map(|&at| sums[at].clone())))?
            }
            Op::Sum => self.function(arguments, |builder, sums| add(builder, sums).map(total))?,
            Op::Product => {
                self.function(arguments, |builder, sums| builder.product(&sums[0], &sums[1]).map(total))?
            }
            Op::Quotient(rounding) => {
                self.function(arguments, |builder, sums| builder.quotient(&sums[0], &sums[1], *rounding))?
            }
            Op::Remainder(rounding) => {
                self.function(arguments, |builder, sums| builder.remainder(&sums[0], &sums[1], *rounding))?
            }
            Op::Absolute => self.function(arguments, |builder, sums| {
                builder.absolute(&sums[0].clone().merged()?).map(total)
            })?,
            Op::Minimum => self.function(arguments, |builder, sums| builder.minimum(&sums).map(total))?,
            Op::Maximum => self.function(arguments, |builder, sums| builder.maximum(&sums).map(total))?,
            Op::Choice => Value::Number(self.choice(arguments)?),
            Op::Element => Value::Number(self.element(arguments)?),
        })
    }

    /// A condition on numbers, which is false unless they all have values.
    fn claim(
        &mut self,
        arguments: Vec<Value>,
        build: impl FnOnce(&mut Builder, Vec<Sum>) -> Result<Condition>,
    ) -> Result<Value> {
        let (sums, defined) = self.sums(arguments)?;
        Ok(Value::Truth(Condition::all([defined, build(&mut self.builder, sums)?])))
    }

    /// A function of numbers, which has no value unless they all do.
    fn function(
        &mut self,
        arguments: Vec<Value>,
        build: impl FnOnce(&mut Builder, Vec<Sum>) -> Result<Partial>,
    ) -> Result<Value> {
        let (sums, are_defined) = self.sums(arguments)?;
        let Partial { value, defined } = build(&mut self.builder, sums)?;
        Ok(Value::Number(Partial { value, defined: self.small(Condition::all([are_defined, defined]))? }))
    }

    fn choice(&mut self, mut arguments: Vec<Value>) -> Result<Partial> {
        let test = self.small(arguments.remove(0).truth())?;
        let (then, otherwise) = (self.number(arguments.remove(0))?, self.number(arguments.remove(0))?);
        let value = self.builder.choose(test.clone(), &then.value, &otherwise.value)?;
        let defined =
            Condition::all([test.clone().implies(then.defined), (!test).implies(otherwise.defined)]);
        Ok(Partial { value, defined: self.small(defined)? })
    }

    fn element(&mut self, mut arguments: Vec<Value>) -> Result<Partial> {
        let Partial { value: index, defined } = self.number(arguments.remove(0))?;
        let (index, mut defined, mut items) = (self.builder.short(&index)?, vec![defined], Vec::new());
        for (position, item) in (0..).zip(arguments) {
            let item = self.number(item)?;
            if item.defined != Condition::Constant(true) {
                defined.push(self.builder.has_value(&index, position)?.implies(item.defined));
            }
            items.push(item.value);
        }
        let element =
            self.builder.element(&[Subscript { index, first: 0, last: items.len() as i64 - 1 }], &items)?;
        defined.push(element.defined);
        Ok(Partial { value: element.value, defined: self.small(Condition::all(defined))? })
    }

    /// The numbers, and whether they all have values.
    fn sums(&mut self, values: Vec<Value>) -> Result<(Vec<Sum>, Condition)> {
        let numbers = values.into_iter().map(|value| self.number(value));
        let (sums, defined): (_, Vec<_>) =
            numbers.map_ok(|number| (number.value, number.defined)).collect::<Result<_>>()?;
        Ok((sums, Condition::all(defined)))
    }

    fn number(&mut self, value: Value) -> Result<Partial> {
        match value {
            Value::Number(number) => Ok(number),
            Value::Truth(condition) => self.builder.indicator(condition).map(total),
        }
    }

    fn small(&mut self, condition: Condition) -> Result<Condition> {
        fn parts(condition: &Condition) -> usize {
            match condition {
                Condition::All(inner) | Condition::Any(inner) => 1 + inner.iter().map(parts).sum::<usize>(),
                _ => 1,
            }
        }
        Ok(if parts(&condition) <= INLINED_PARTS {
            condition
        } else {
            self.builder.literal(condition)?.into()
        })
    }
}

impl Value {
    fn truth(self) -> Condition {
        match self {
            Self::Truth(condition) => condition,
            Self::Number(_) => unreachable!("only a `Condition` can be given where one is wanted"),
        }
    }
}

fn total(value: Sum) -> Partial {
    Partial { value, defined: Condition::Constant(true) }
}

/// Appends to the longest, and merges only once that has grown by half, so that a sum built term by term takes
/// linear time, and one that is added to itself stays short.
fn add(builder: &mut Builder, mut sums: Vec<Sum>) -> Result<Sum> {
    let Some(longest) = sums.iter().position_max_by_key(|sum| sum.terms.len()) else {
        return Ok(Sum::default());
    };
    let longest = sums.swap_remove(longest);
    let before = longest.terms.len();
    let sum = sums.iter().try_fold(longest, |sum, other| sum.plus(1, other))?;
    let appended = sum.terms.len() - before;
    builder.budget.spend(appended as u64)?;
    if 2 * appended >= before { sum.merged() } else { Ok(sum) }
}
