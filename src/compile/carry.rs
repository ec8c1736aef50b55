//! Carries values forward, from the model as it was written to the form that a solver has.

use rustc_hash::FxHashMap;

use super::Compiled;
use crate::front_end::NamedValue;
use crate::model::{Assignment, Constraint, Int, Operand, Sum};

impl Compiled<'_> {
    /// A solution in the variables of [`Self::model`]. Those that it does not settle have their least values.
    pub fn carry_over(&self, written: &Assignment) -> Assignment {
        let variables = &self.model().variables;
        let integers = (0..variables.integers()).map(|int| variables.bounds(Int(int).into()).0).collect();
        let mut carried = Assignment { booleans: vec![false; variables.booleans() as usize], integers };
        let all = self.ground.model.variables.blocks().flat_map(|block| block.operands());
        for (variable, value) in all.filter_map(|variable| self.carry(variable, written.value(variable))) {
            match variable {
                Operand::Lit(lit) => carried.booleans[lit.index()] = value == 1,
                Operand::Int(int) => carried.integers[int.0 as usize] = value,
            }
        }
        _ = self.model().replay(&mut |_, constraint| {
            if let Constraint::Atom(atom) = constraint {
                carried.booleans[atom.lit.index()] =
                    atom.claim.holds(carried.value(atom.int.into())) == atom.lit.is_positive();
            }
            Ok(())
        });
        carried
    }

    /// The model's own hint and the `named` values, for the variables of [`Self::model`] that can have them.
    pub fn hint(&self, named: &[NamedValue]) -> Vec<(Operand, i64)> {
        let named = self.subject.front_end().declared_values(named);
        let named: FxHashMap<(&str, &[i64]), i64> =
            named.iter().map(|(name, index, value)| ((&**name, &**index), *value)).collect();
        let mut given = self.ground.model.hint.clone();
        for block in self.ground.model.variables.blocks().filter(|_| !named.is_empty()) {
            let value = |position| named.get(&(&*block.name, &*block.indices.tuple(position))).copied();
            given.extend(
                (0..)
                    .zip(block.operands())
                    .filter_map(|(position, variable)| Some((variable, value(position)?))),
            );
        }
        given.into_iter().filter_map(|(variable, value)| self.carry(variable, value)).collect()
    }

    /// The variable that stands for a `written` one, and the value that gives that one `value`.
    fn carry(&self, written: Operand, value: i64) -> Option<(Operand, i64)> {
        let sum = Sum::of(written);
        let image = self
            .simplified
            .as_ref()
            .map_or_else(|| sum.clone().merged(), |simplified| simplified.image(&sum))
            .ok()?;
        let rest = value.checked_sub(image.constant)?;
        let (variable, value) = match image.terms[..] {
            [(factor, variable)] => (variable, (rest.checked_rem(factor)? == 0).then(|| rest / factor)?),
            // A dissolved integer has a literal for each value.
            _ if self.model().is_propositional() => (image.terms.iter().find(|term| term.0 == rest)?.1, 1),
            _ => return None,
        };
        let variable = self.shuffle.as_ref().map_or(variable, |shuffle| shuffle.operand(variable));
        let (min, max) = self.model().variables.bounds(variable);
        (min..=max).contains(&value).then_some((variable, value))
    }
}
