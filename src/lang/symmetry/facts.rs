//! What symmetries move: facts, such as "q[1, 2] is true" and "x[1] is 2".
//!
//! Transposing a permutation moves no variable to another, but it does move facts to facts.

use std::collections::HashMap;
use std::ops::Not;

use crate::error::Result;
use crate::lang::ground::Grounder;
use crate::model::{self, Atom, Budget, Constraint, Int, Lit, Model, Operand, Role};
use crate::syntax::{Located, Standing};

/// A fact or its denial: twice the fact's number, plus one to deny it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Claim(pub u32);

/// Numbers the facts of a model: those of a solution, those of defined helpers, and the rest.
pub(super) struct Facts {
    pub shown: usize,
    /// The number of facts that a solution determines, its own included.
    pub determined: usize,
    pub count: usize,
    booleans: Vec<Claim>,
    /// The number of each integer's first fact, and its bounds.
    integers: Vec<(u32, i64, i64)>,
}

/// The image of each of the first so many facts.
#[derive(Clone)]
pub(super) struct Permutation(pub Vec<Claim>);

impl Claim {
    pub fn of(fact: usize) -> Self {
        Self(2 * fact as u32)
    }

    pub fn fact(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_denial(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn denied_if(self, deny: bool) -> Self {
        Self(self.0 ^ u32::from(deny))
    }
}

impl Not for Claim {
    type Output = Self;

    fn not(self) -> Self {
        self.denied_if(true)
    }
}

impl Facts {
    pub fn of(model: &Model, grounder: &mut Grounder<'_>) -> Result<Self> {
        let defined = defined_literals(grounder);
        let budget = &mut grounder.eval.budget;
        // A literal that says an integer has a value is that fact, not another.
        let mut equalities = HashMap::new();
        model.replay(&mut |_, constraint| {
            if let Constraint::Atom(Atom { int, claim: model::Claim::Equals(value), lit }) = constraint {
                equalities.insert(lit, (int, value));
            }
            Ok(())
        })?;

        let variables = &model.variables;
        let booleans = vec![Claim(0); variables.booleans() as usize];
        let integers = vec![(0, 0, 0); variables.integers() as usize];
        let mut facts = Self { shown: 0, determined: 0, count: 0, booleans, integers };
        variables.shown().try_for_each(|operand| facts.add(operand, model, budget))?;
        facts.shown = facts.count;
        defined.iter().try_for_each(|&lit| facts.add(lit.into(), model, budget))?;
        facts.determined = facts.count;
        for operand in
            variables.blocks().filter(|block| block.role != Role::Shown).flat_map(|block| block.operands())
        {
            let is_numbered = |lit| equalities.contains_key(&lit) || defined.binary_search(&lit).is_ok();
            if !matches!(operand, Operand::Lit(lit) if is_numbered(lit)) {
                facts.add(operand, model, budget)?;
            }
        }
        for (lit, (int, value)) in equalities {
            facts.booleans[lit.index()] =
                facts.value(int, value).expect("a value out of range folds to false");
        }
        Ok(facts)
    }

    fn add(&mut self, operand: Operand, model: &Model, budget: &mut Budget) -> Result<()> {
        let (min, max) = model.variables.bounds(operand);
        let count = match operand {
            Operand::Lit(lit) => {
                self.booleans[lit.index()] = Claim::of(self.count);
                1
            }
            Operand::Int(int) => {
                self.integers[int.0 as usize] = (self.count as u32, min, max);
                max.abs_diff(min) + 1
            }
        };
        budget.spend(count)?;
        self.count += count as usize;
        Ok(())
    }

    pub fn literal(&self, lit: Lit) -> Claim {
        self.booleans[lit.index()].denied_if(!lit.is_positive())
    }

    pub fn value(&self, int: Int, value: i64) -> Option<Claim> {
        let (first, min, max) = self.integers[int.0 as usize];
        (min..=max).contains(&value).then(|| Claim::of(first as usize + value.abs_diff(min) as usize))
    }

    /// Each value of `int`, ascending, with the claim that it has it.
    pub fn values(&self, int: Int) -> impl Iterator<Item = (i64, Claim)> + use<> {
        let (first, min, max) = self.integers[int.0 as usize];
        (min..=max).zip((first as usize..).map(Claim::of))
    }
}

fn defined_literals(grounder: &Grounder<'_>) -> Vec<Lit> {
    let layouts = grounder.eval.tree.variables.iter().zip(&grounder.declarations.layouts);
    let defined = layouts.filter(|(variable, _)| variable.standing == Standing::Defined);
    defined
        .flat_map(|(_, layout)| (layout.first..).take(layout.indices.len() as usize))
        .map(Lit::positive)
        .collect()
}

/// A literal for each fact that a solution determines, in order.
pub(super) fn determined_literals(grounder: &mut Grounder<'_>) -> Located<Vec<Lit>> {
    let variables = &grounder.declarations.variables;
    let mut lits = Vec::new();
    for operand in variables.shown() {
        match (operand, variables.bounds(operand)) {
            (Operand::Lit(lit), _) => lits.push(lit),
            (Operand::Int(int), (min, max)) => {
                for value in min..=max {
                    lits.push(grounder.builder.atom(int, model::Claim::Equals(value))?);
                }
            }
        }
    }
    lits.extend(defined_literals(grounder));
    Ok(lits)
}

impl Permutation {
    pub fn facts(&self) -> usize {
        self.0.len()
    }

    pub fn apply(&self, claim: Claim) -> Claim {
        self.0[claim.fact()].denied_if(claim.is_denial())
    }

    pub fn then(&self, next: &Self) -> Self {
        Self(self.0.iter().map(|&claim| next.apply(claim)).collect())
    }

    /// Whether it moves the first `facts` among themselves.
    pub fn is_closed_on(&self, facts: usize) -> bool {
        self.0[..facts].iter().all(|image| image.fact() < facts)
    }

    /// Each of `facts` with its image, as literals. A fixed fact cannot be the first to differ from
    /// its image, nor can the later of two that swap, so those are left out.
    pub fn deciding_pairs(&self, facts: impl Iterator<Item = usize>, lits: &[Lit]) -> Vec<(Lit, Lit)> {
        let can_decide = |&(fact, image): &(usize, Claim)| {
            let swaps_with_earlier = image.fact() < fact && self.apply(image) == Claim::of(fact);
            image != Claim::of(fact) && !swaps_with_earlier
        };
        let pairs = facts.map(|fact| (fact, self.0[fact])).filter(can_decide);
        pairs.map(|(fact, image)| (lits[fact], lits[image.fact()].signed(!image.is_denial()))).collect()
    }
}
