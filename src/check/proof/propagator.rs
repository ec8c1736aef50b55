//! Unit propagation with two watched literals, and nothing else of a solver.

use crate::model::Lit;

/// A clause's place. That of a deleted clause is used again.
pub(super) type Slot = u32;

#[derive(Default)]
pub(crate) struct Propagator {
    clauses: Vec<Box<[Lit]>>,
    free: Vec<Slot>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(Slot, Lit)>>,
    is_true: Vec<bool>,
    /// For each variable that has a value, its place on the trail and the clause that gave it the value.
    causes: Vec<(usize, Option<Slot>)>,
    trail: Vec<Lit>,
    propagated: usize,
    /// A clause that is false without any assumption.
    pub(super) contradiction: Option<Slot>,
}

/// The clause that is broken. There is none if the assumptions contradict each other.
pub(crate) struct Conflict(pub(super) Option<Slot>);

fn code(lit: Lit) -> usize {
    2 * lit.index() + usize::from(lit.is_positive())
}

impl Propagator {
    /// There must be no assumption.
    pub fn add(&mut self, clause: &[Lit]) -> Slot {
        clause.iter().for_each(|&lit| self.make_room(lit));
        let mut lits = clause.to_vec();
        lits.sort_unstable_by_key(|&lit| (self.holds(!lit), lit));
        lits.dedup();
        let slot = self.free.pop().unwrap_or(self.clauses.len() as Slot);
        if let [first, second, ..] = lits[..] {
            self.watches[code(first)].push((slot, second));
            self.watches[code(second)].push((slot, first));
        }
        let open = [0, 1].map(|place| lits.get(place).copied().filter(|&lit| !self.holds(!lit)));
        match self.clauses.get_mut(slot as usize) {
            Some(deleted) => *deleted = lits.into(),
            None => self.clauses.push(lits.into()),
        }
        match open {
            _ if self.contradiction.is_some() => {}
            [None, _] => self.contradiction = Some(slot),
            [Some(unit), None] if !self.holds(unit) => {
                self.assign(unit, Some(slot));
                self.contradiction = self.propagate().err().and_then(|conflict| conflict.0);
            }
            _ => {}
        }
        slot
    }

    /// What the clause has implied stays true.
    pub(super) fn delete(&mut self, slot: Slot) {
        for &lit in std::mem::take(&mut self.clauses[slot as usize]).iter().take(2) {
            let watches = &mut self.watches[code(lit)];
            watches.iter().rposition(|watch| watch.0 == slot).map(|position| watches.swap_remove(position));
        }
        self.free.push(slot);
    }

    /// Makes `lits` false and propagates, until [`Self::undo_to`].
    pub fn falsify(&mut self, lits: &[Lit]) -> Result<(), Conflict> {
        self.contradiction.map_or(Ok(()), |slot| Err(Conflict(Some(slot))))?;
        for &lit in lits {
            self.make_room(lit);
            if self.holds(lit) {
                return Err(Conflict(self.cause(lit).1));
            } else if !self.holds(!lit) {
                self.assign(!lit, None);
            }
        }
        self.propagate()
    }

    pub fn trail(&self) -> &[Lit] {
        &self.trail
    }

    pub fn undo_to(&mut self, length: usize) {
        self.trail.drain(length..).for_each(|lit| self.is_true[code(lit)] = false);
        self.propagated = self.propagated.min(length);
    }

    pub(super) fn clause(&self, slot: Slot) -> &[Lit] {
        &self.clauses[slot as usize]
    }

    pub(super) fn cause(&self, lit: Lit) -> (usize, Option<Slot>) {
        self.causes[lit.index()]
    }

    /// Where `lit` is on the trail, if it is true.
    pub(super) fn place(&self, lit: Lit) -> Option<usize> {
        (self.is_true.get(code(lit)) == Some(&true)).then(|| self.cause(lit).0)
    }

    fn holds(&self, lit: Lit) -> bool {
        self.is_true[code(lit)]
    }

    fn make_room(&mut self, lit: Lit) {
        if lit.index() >= self.causes.len() {
            self.causes.resize(lit.index() + 1, (0, None));
            self.is_true.resize(2 * self.causes.len(), false);
            self.watches.resize(2 * self.causes.len(), Vec::new());
        }
    }

    fn assign(&mut self, lit: Lit, reason: Option<Slot>) {
        self.is_true[code(lit)] = true;
        self.causes[lit.index()] = (self.trail.len(), reason);
        self.trail.push(lit);
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        let mut conflict = None;
        while let (None, Some(&lit)) = (conflict, self.trail.get(self.propagated)) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[code(!lit)]);
            watches.retain_mut(|(slot, other)| {
                if conflict.is_some() || self.is_true[code(*other)] {
                    return true;
                }
                let clause = &mut self.clauses[*slot as usize];
                if clause[0] == !lit {
                    clause.swap(0, 1);
                }
                *other = clause[0];
                if self.is_true[code(*other)] {
                    return true;
                }
                match clause[2..].iter().position(|&open| !self.is_true[code(!open)]) {
                    Some(position) => {
                        clause.swap(1, position + 2);
                        self.watches[code(clause[1])].push((*slot, *other));
                        return false;
                    }
                    None if self.is_true[code(!*other)] => conflict = Some(*slot),
                    None => self.assign(*other, Some(*slot)),
                }
                true
            });
            self.watches[code(!lit)] = watches;
        }
        conflict.map_or(Ok(()), |slot| Err(Conflict(Some(slot))))
    }
}
