//! The state as a model again.

use itertools::Itertools;

use super::state::{DEFINITION, State};
use super::{Keep, Pass, Simplified};
use crate::error::Result;
use crate::model::{
    Bit, Constraint, Int, IntSet, Label, Lit, Model, Objective, Operand, Relation, Role, Rule, Sum, Variables,
};

/// The new number of each variable that stays.
struct Numbers {
    variables: Variables,
    booleans: Vec<Option<Lit>>,
    integers: Vec<Option<Int>>,
}

/// Only the variables that still matter stay, and the declared ones if they are to.
pub(super) fn renumbered(mut state: State<'_>, keep: Keep) -> Pass<Simplified> {
    let original = state.original;
    let mut numbers = Numbers::starting(&original.variables, keep, state.booleans())?;
    let declared = || {
        original
            .variables
            .blocks()
            .filter(|block| block.role != Role::Internal)
            .flat_map(|block| block.operands())
    };
    if keep == Keep::Declared {
        declared().try_for_each(|variable| tie(&mut state, variable))?;
    }
    let mut stays = vec![false; state.slots()];
    state.rules.iter().for_each(|(_, rule)| {
        rule.as_constraint().for_each_operand(|operand| stays[state.slot(operand)] = true)
    });
    state.cost.terms.iter().for_each(|term| stays[state.slot(term.1)] = true);
    // A variable that nothing mentions can have any value, which a count must see.
    for variable in declared().filter(|_| keep != Keep::Optimum) {
        state.resolved(&Sum::of(variable))?.terms.iter().for_each(|term| stays[state.slot(term.1)] = true);
    }
    for slot in stays.into_iter().positions(|stays| stays) {
        match slot.checked_sub(state.booleans()) {
            None if numbers.booleans[slot].is_none() => {
                numbers.booleans[slot] = Some(numbers.variables.fresh()?)
            }
            Some(int) if numbers.integers[int].is_none() => {
                let (min, max) = state.facts.domains[int].bounds();
                numbers.integers[int] = Some(numbers.variables.fresh_integer(min, max)?);
            }
            _ => {}
        }
    }
    let mut booleans = Vec::new();
    for lit in (0..original.variables.booleans()).map(Lit::positive) {
        booleans.push(match (numbers.lit(lit), state.bit(lit)) {
            (Some(own), _) => own.into(),
            (None, Bit::Lit(root)) => numbers.lit(root).map_or(Bit::Constant(!root.is_positive()), Bit::Lit),
            (None, constant) => constant,
        });
    }
    let integers =
        (0..original.variables.integers()).map(|int| numbers.image(&mut state, Int(int))).try_collect()?;
    let mut simplified = Simplified { model: numbers.model(state)?, booleans, integers };
    simplified.model.decisions = simplified.standing_for(original.decisions());
    simplified.model.search =
        original.search.iter().map(|phase| phase.mapped(|sum| simplified.image(sum).ok())).collect();
    Ok(simplified)
}

/// Every variable keeps its number.
pub(super) fn in_place(mut state: State<'_>) -> Pass<Model> {
    let original = state.original;
    let mut variables = original.variables.clone();
    (variables.booleans() as usize..state.booleans()).try_for_each(|_| variables.fresh().map(drop))?;
    variables
        .blocks()
        .flat_map(|block| block.operands())
        .try_for_each(|variable| tie(&mut state, variable))?;
    let booleans = (0..variables.booleans()).map(Lit::positive).map(Some).collect();
    let integers = (0..variables.integers()).map(Int).map(Some).collect();
    let mut model = Numbers { variables, booleans, integers }.model(state)?;
    model.decisions = original.decisions();
    Ok(model)
}

/// For a model with no solution.
pub(super) fn refuted(original: &Model, keep: Keep) -> Result<Simplified> {
    let numbers = Numbers::starting(&original.variables, keep, original.variables.booleans() as usize)?;
    let mut model = Model::over(numbers.variables);
    model.add(Label::named("contradiction"), Constraint::Clause(&[]))?;
    if let Some(objective) = original.objective() {
        model.set_objective(Objective { maximize: objective.maximize, terms: Vec::new(), constant: 0 })?;
    }
    Ok(Simplified {
        model,
        booleans: numbers.booleans.into_iter().map(|lit| lit.map_or(Bit::FALSE, Bit::Lit)).collect(),
        integers: numbers.integers.into_iter().map(|int| int.map_or(Sum::default(), Sum::of)).collect(),
    })
}

/// Adds the rules that give a variable the value of what has replaced it.
fn tie(state: &mut State<'_>, variable: Operand) -> Pass {
    match variable {
        Operand::Lit(lit) => match state.root(lit) {
            root if root == lit => {}
            root => state
                .rules
                .extend([[lit, !root], [!lit, root]].map(|lits| (DEFINITION, Rule::Clause(lits.to_vec())))),
        },
        Operand::Int(int) if state.replacements[int.0 as usize].is_some() => {
            let Sum { terms, constant } = state.resolved(&Sum::of(int))?.plus(-1, &Sum::of(int))?;
            state.rules.push((
                DEFINITION,
                Rule::Linear { terms, relation: Relation::Exactly, bound: -constant, when: None },
            ));
        }
        Operand::Int(_) => {}
    }
    Ok(())
}

impl Numbers {
    /// With the declared variables, if they are to stay in place.
    fn starting(original: &Variables, keep: Keep, booleans: usize) -> Result<Self> {
        let (booleans, integers) = (vec![None; booleans], vec![None; original.integers() as usize]);
        let mut numbers = Self { variables: Variables::default(), booleans, integers };
        for block in original.blocks().filter(|block| keep == Keep::Declared && block.role != Role::Internal)
        {
            let first =
                numbers.variables.declare(&block.name, block.role, block.domain, block.indices.clone())?;
            for (number, variable) in (first..).zip(block.operands()) {
                match variable {
                    Operand::Lit(lit) => numbers.booleans[lit.index()] = Some(Lit::positive(number)),
                    Operand::Int(int) => numbers.integers[int.0 as usize] = Some(Int(number)),
                }
            }
        }
        Ok(numbers)
    }

    fn lit(&self, lit: Lit) -> Option<Lit> {
        self.booleans[lit.index()].map(|number| number.signed(lit.is_positive()))
    }

    /// A variable that does not stay has its least value.
    fn image(&self, state: &mut State<'_>, int: Int) -> Pass<Sum> {
        if let Some(own) = self.integers[int.0 as usize] {
            return Ok(Sum::of(own));
        }
        let Sum { terms, constant } = state.resolved(&Sum::of(int))?;
        let mut image = Sum::constant(constant);
        for (factor, operand) in terms {
            let number = match operand {
                Operand::Lit(lit) => self.lit(lit).map(Sum::of),
                Operand::Int(int) => self.integers[int.0 as usize].map(Sum::of),
            };
            image = image.plus(factor, &number.unwrap_or(Sum::constant(state.facts.bounds(operand).0)))?;
        }
        Ok(image)
    }

    fn model(self, mut state: State<'_>) -> Result<Model> {
        let Self { variables, booleans, integers } = self;
        let new_lit =
            |lit: Lit| booleans[lit.index()].expect("what is mentioned stays").signed(lit.is_positive());
        let new_int = |int: Int| integers[int.0 as usize].expect("what is mentioned stays");
        let mut model = Model::over(variables);
        for (number, truth) in booleans.iter().zip(&state.facts.truth) {
            if let (Some(lit), Some(truth)) = (number, truth) {
                model.add(Label::DEFINITION, Constraint::Clause(&[lit.signed(*truth)]))?;
            }
        }
        for (int, values) in
            integers.iter().zip(&state.facts.domains).filter_map(|(int, values)| Some(((*int)?, values)))
        {
            let (min, max) = model.variables.bounds(int.into());
            if *values != IntSet::range(min, max) {
                model.add(Label::DEFINITION, Constraint::Within(int, values))?;
            }
        }
        for (tag, mut rule) in std::mem::take(&mut state.rules) {
            rule.rename(new_lit, new_int);
            model.add(state.label(tag), rule.as_constraint())?;
        }
        if let Some(objective) = state.original.objective() {
            let Sum { mut terms, constant } = state.cost.times(objective.sign())?;
            terms.iter_mut().for_each(|term| term.1 = term.1.renamed(new_lit, new_int));
            model.set_objective(Objective { maximize: objective.maximize, terms, constant })?;
        }
        Ok(model)
    }
}
