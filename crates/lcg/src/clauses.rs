//! Clauses with two watched literals, and sets of literals of which at most one is true.

use crate::bound::{Lit, Signed};
use crate::lists::Lists;
use crate::trail::{Conflict, Reason, Trail};

/// The words before a clause's literals: its length, its glue (0 unless it was learned), the conflict at which it
/// was last used, and where the last search for a watch ended.
const LEN: usize = 0;
const GLUE: usize = 1;
const USED: usize = 2;
const RESUME: usize = 3;
const HEADER: usize = 4;

/// A learned clause with at most this glue is kept for good,
const CORE_GLUE: u32 = 2;
/// and one with at most this, while it was used in the last so many conflicts.
const MIDDLE_TIER: (u32, u32) = (6, 20_000);

const BINARY: u32 = u32::MAX;
/// A watch from this on names a set of which at most one is true.
const EXCLUSIVE: u32 = 1 << 31;

#[derive(Clone, Default)]
pub(crate) struct Clauses {
    /// Those of three literals or more. One that is a reason has its true literal first.
    arena: Vec<Lit>,
    /// By the literal whose truth they wait for.
    watches: Lists<Watch>,
    exclusive: Lists<Lit>,
    sets: usize,
    pub count: usize,
}

#[derive(Clone, Copy)]
struct Watch {
    /// While it is true there is nothing to do.
    blocker: Lit,
    clause: u32,
}

impl Clauses {
    /// The first two literals are watched. It returns the reason that they give for the first.
    pub fn add(&mut self, lits: &[Lit], glue: u32, now: u64) -> Reason {
        self.count += 1;
        if let [first, second] = *lits {
            self.watch(first, second, BINARY);
            return Reason::Lit(-second);
        }
        let clause = self.arena.len() as u32;
        assert!(clause < EXCLUSIVE, "the clauses hold 2^31 literals");
        self.arena.extend([lits.len() as u32, glue, now as u32, 2].map(Signed));
        self.arena.extend_from_slice(lits);
        self.watch(lits[0], lits[1], clause);
        Reason::Clause(clause)
    }

    fn watch(&mut self, first: Lit, second: Lit, clause: u32) {
        self.watches.push((-first).index(), Watch { blocker: second, clause });
        self.watches.push((-second).index(), Watch { blocker: first, clause });
    }

    /// The literals are open, and no two are the same.
    pub fn add_at_most_one(&mut self, lits: &[Lit]) {
        for &lit in lits {
            self.exclusive.push(self.sets, lit);
            self.watches.push(lit.index(), Watch { blocker: -lit, clause: EXCLUSIVE + self.sets as u32 });
        }
        self.sets += 1;
    }

    #[inline]
    pub fn lits(&self, clause: u32) -> &[Lit] {
        &self.arena[clause as usize + HEADER..][..self.arena[clause as usize + LEN].index()]
    }

    pub fn touch(&mut self, clause: u32, now: u64) {
        self.arena[clause as usize + USED] = Signed(now as u32);
    }

    /// `lit` has become true.
    #[inline]
    pub fn propagate(&mut self, lit: Lit, trail: &mut Trail) -> Result<(), Conflict> {
        let range = self.watches.range(lit.index());
        trail.spend(8 + 3 * range.len());
        let (mut kept, mut next, mut result) = (range.start, range.start, Ok(()));
        while next < range.end && result.is_ok() {
            let watch = self.watches.items[next];
            self.watches.items[kept] = watch;
            (kept, next) = (kept + 1, next + 1);
            if trail.is_true(watch.blocker) {
                continue;
            } else if watch.clause >= EXCLUSIVE {
                result = match watch.clause {
                    BINARY => trail.assign(watch.blocker, Reason::Lit(lit)),
                    set => self.exclude((set - EXCLUSIVE) as usize, lit, trail),
                };
                continue;
            }
            let (header, rest) = self.arena[watch.clause as usize..].split_at_mut(HEADER);
            let lits = &mut rest[..header[LEN].index()];
            let other = Signed(lits[0].0 ^ lits[1].0 ^ (-lit).0);
            self.watches.items[kept - 1].blocker = other;
            trail.spend(18);
            if trail.is_true(other) {
                continue;
            }
            let (resume, may_hold) = (header[RESUME].index(), |&lit: &Lit| !trail.is_true(-lit));
            let (found, read) = match lits[resume..].iter().position(may_hold) {
                Some(after) => (Some(resume + after), after),
                None => {
                    let found = lits[2..resume].iter().position(may_hold).map(|after| 2 + after);
                    (found, lits.len() - resume + found.unwrap_or(resume))
                }
            };
            trail.spend(read);
            (lits[0], lits[1]) = (other, -lit);
            if let Some(found) = found {
                header[RESUME] = Signed(found as u32);
                lits.swap(1, found);
                self.watches.push((-lits[1]).index(), Watch { blocker: other, clause: watch.clause });
                kept -= 1;
            } else {
                result = trail.assign(other, Reason::Clause(watch.clause));
            }
        }
        if kept < next {
            self.watches.items.copy_within(next..range.end, kept);
            self.watches.truncate(lit.index(), range.len() - (next - kept));
        }
        result
    }

    fn exclude(&self, set: usize, lit: Lit, trail: &mut Trail) -> Result<(), Conflict> {
        trail.spend(2 * self.exclusive[set].len());
        for &other in &self.exclusive[set] {
            if other != lit && !trail.is_true(-other) {
                trail.assign(-other, Reason::Lit(lit))?;
            }
        }
        Ok(())
    }

    /// At the settled root, drops the older half of the learned clauses that no tier protects, what the root has
    /// made needless, and the atoms that are then unused.
    pub fn reduce(&mut self, trail: &mut Trail, now: u64) {
        trail.spend(6 * self.arena.len() + 2 * self.watches.items.len() + 10 * trail.variables());
        let age = |clause: &[Lit]| {
            let (glue, age) = (clause[GLUE].0, (now as u32).wrapping_sub(clause[USED].0));
            (glue > CORE_GLUE && (glue > MIDDLE_TIER.0 || age > MIDDLE_TIER.1)).then_some(age)
        };
        let arena = std::mem::take(&mut self.arena);
        let mut ages: Vec<u32> = each(&arena).filter_map(age).collect();
        let middle = ages.len() / 2;
        let oldest = if ages.is_empty() { 0 } else { *ages.select_nth_unstable(middle).1 };

        let mut used = vec![false; trail.variables()];
        self.watches.retain(|list, Watch { blocker, clause }| {
            let is_needed = match clause {
                BINARY => !trail.is_true(blocker) && !trail.is_true(-Signed(list as u32)),
                _ => clause >= EXCLUSIVE,
            };
            used[list / 2] |= is_needed;
            is_needed
        });
        let mut open = Vec::new();
        for clause in each(&arena) {
            self.count -= 1;
            if age(clause) <= Some(oldest) && !clause[HEADER..].iter().any(|&lit| trail.is_true(lit)) {
                open.clear();
                open.extend(clause[HEADER..].iter().filter(|&&lit| !trail.is_true(-lit)));
                open.iter().for_each(|lit: &Lit| used[lit.variable()] = true);
                self.add(&open, clause[GLUE].0, clause[USED].0.into());
            }
        }
        trail.drop_atoms(&used);
    }
}

/// Each clause with its header.
fn each(mut arena: &[Lit]) -> impl Iterator<Item = &[Lit]> {
    std::iter::from_fn(move || arena.split_off(..HEADER + arena.get(LEN)?.index()))
}
