//! Literals for the bounds on integers that clauses mention. They have no events of their own: an integer's event
//! sets all that it passes. So a reason may use any bound, and only a clause that is kept pays for an atom.

use super::Trail;
use crate::bound::{Bound, Lit, Signed};

impl Trail {
    /// The bound that a literal stands for.
    #[inline]
    pub(crate) fn claim(&self, lit: Lit) -> Bound {
        if self.is_boolean(lit) {
            return lit.is_true();
        }
        let claim = self.claims[lit.variable()];
        if lit.is_positive() { claim } else { !claim }
    }

    /// The literal for a bound that is open at the root, which is made if there is none.
    pub(crate) fn lit(&mut self, bound: Bound) -> Lit {
        if self.is_boolean(bound.of) {
            return bound.of;
        } else if !bound.of.is_positive() {
            return -self.lit(!bound);
        }
        let ladder = &self.ladders[bound.of.variable()];
        let place = match ladder.binary_search_by_key(&bound.least, |rung| rung.0) {
            Ok(place) => return ladder[place].1,
            Err(place) => place,
        };
        self.spend(60 + (ladder.len() - place) / 2);
        let atom = self.spare_atoms.pop().unwrap_or_else(|| self.add_variable(0, 0));
        self.claims[atom.variable()] = bound;
        self.ladders.insert(bound.of.variable(), place, (bound.least, atom));
        for (lit, claim) in [(atom, bound), (-atom, !bound)] {
            self.truths[lit.index()] = self.holds(claim);
            self.sides[claim.of.index()].rung += u32::from(self.truths[lit.index()]);
        }
        atom
    }

    /// The literal for a bound, if it has one.
    #[inline]
    pub(crate) fn known_lit(&self, bound: Bound) -> Option<Lit> {
        if self.is_boolean(bound.of) {
            return Some(bound.of);
        }
        let least = if bound.of.is_positive() { bound.least } else { (!bound).least };
        let ladder = &self.ladders[bound.of.variable()];
        let atom = ladder[ladder.binary_search_by_key(&least, |rung| rung.0).ok()?].1;
        Some(if bound.of.is_positive() { atom } else { -atom })
    }

    /// Sets the atoms that the lower bound has reached.
    pub(super) fn climb(&mut self, of: Signed) {
        let (side, ladder) = (&mut self.sides[of.index()], &self.ladders[of.variable()]);
        while let Some((_, lit)) = rung(ladder, of, side.rung).filter(|rung| rung.0 <= side.lower) {
            self.truths[lit.index()] = true;
            self.fresh.push(lit);
            side.rung += 1;
        }
        self.nanoseconds += 25;
    }

    /// Clears the atoms that the lower bound no longer reaches.
    pub(super) fn descend(&mut self, of: Signed, release: &mut impl FnMut(Lit)) {
        let (side, ladder) = (&mut self.sides[of.index()], &self.ladders[of.variable()]);
        while let Some((_, lit)) =
            rung(ladder, of, side.rung.wrapping_sub(1)).filter(|rung| rung.0 > side.lower)
        {
            self.truths[lit.index()] = false;
            release(lit);
            side.rung -= 1;
        }
    }

    /// At the root, frees the atoms whose variable numbers are not `used`.
    pub(crate) fn drop_atoms(&mut self, used: &[bool]) {
        self.ladders.retain(|variable, (_, atom)| {
            if !used[atom.variable()] {
                let of = Signed::positive(variable);
                self.sides[of.index()].rung -= u32::from(self.truths[atom.index()]);
                self.sides[(-of).index()].rung -= u32::from(self.truths[(-atom).index()]);
                // So it is never decided.
                self.truths[atom.index()] = true;
                self.spare_atoms.push(atom);
            }
            used[atom.variable()]
        });
    }
}

/// A ladder as one sign of its variable sees it.
#[inline]
fn rung(ladder: &[(i64, Lit)], of: Signed, number: u32) -> Option<(i64, Lit)> {
    if of.is_positive() {
        ladder.get(number as usize).copied()
    } else {
        ladder.iter().nth_back(number as usize).map(|&(least, atom)| (1 - least, -atom))
    }
}
