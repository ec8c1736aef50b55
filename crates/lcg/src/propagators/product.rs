//! The product of two integers.

use crate::bound::{Bound, Shifted, Signed};
use crate::propagator::{Propagator, SILENT};
use crate::solver::Solver;
use crate::trail::{Conflict, Trail};

#[derive(Clone)]
struct Product {
    factors: [Shifted; 2],
    result: Shifted,
}

impl Solver {
    /// `result` is the product of the factors.
    pub fn product(&mut self, result: Shifted, factors: [Shifted; 2]) {
        if factors[0] == factors[1] {
            self.clause(&[result.at_least(0)]);
        }
        self.add(Product { factors, result });
    }
}

impl Propagator for Product {
    fn subscriptions(&self) -> Vec<(Signed, u32)> {
        self.factors
            .iter()
            .chain([&self.result])
            .flat_map(|term| [(term.of, SILENT), (-term.of, SILENT)])
            .collect()
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        trail.spend(70);
        let ([mut x, mut y], mut z) = (self.factors, self.result);
        for factor in [&mut x, &mut y] {
            if trail.lower(*factor) < 0 && trail.upper(*factor) <= 0 {
                (*factor, z) = (-*factor, -z);
            }
        }
        if trail.lower(x) < 0 || trail.lower(y) < 0 {
            return with_mixed_signs(x, y, z, trail);
        }
        let signs = [x.at_least(0), y.at_least(0)];
        let least = trail.lower(x).saturating_mul(trail.lower(y));
        trail.imply(z.at_least(least), [trail.bound(x.of), trail.bound(y.of)])?;
        let most = trail.upper(x).saturating_mul(trail.upper(y));
        trail.imply(z.at_most(most), signs.into_iter().chain([trail.bound(-x.of), trail.bound(-y.of)]))?;
        for (own, other) in [(x, y), (y, x)] {
            if let divisor @ 1.. = trail.lower(other) {
                let most = trail.upper(z) / divisor;
                let because = [trail.bound(other.of), z.at_most((most + 1) * divisor - 1)];
                trail.imply(own.at_most(most), because)?;
            }
            if let (1.., divisor @ 1..) = (trail.lower(z), trail.upper(other)) {
                let short = (trail.lower(z) - 1) / divisor;
                let because = [other.at_least(0), trail.bound(-other.of), z.at_least(short * divisor + 1)];
                trail.imply(own.at_least(short + 1), because)?;
            }
        }
        Ok(())
    }
}

/// While a factor can have either sign, the corners bound the product, and a positive factor bounds the other.
fn with_mixed_signs(x: Shifted, y: Shifted, z: Shifted, trail: &mut Trail) -> Result<(), Conflict> {
    let sides: [Bound; 4] = [x, -x, y, -y].map(|side| trail.bound(side.of));
    let [[a, b], [c, d]] = [x, y].map(|factor| [trail.lower(factor), trail.upper(factor)]);
    let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(left, right)| left.saturating_mul(right));
    trail.imply(z.at_least(corners.into_iter().fold(i64::MAX, i64::min)), sides)?;
    trail.imply(z.at_most(corners.into_iter().fold(i64::MIN, i64::max)), sides)?;
    for (own, other, z) in [(x, y, z), (-x, y, -z), (y, x, z), (-y, x, -z)] {
        if trail.lower(other) > 0 {
            let most =
                [trail.lower(other), trail.upper(other)].map(|divisor| trail.upper(z).div_euclid(divisor));
            trail.imply(
                own.at_most(most[0].max(most[1])),
                [other, -other, -z].map(|side| trail.bound(side.of)),
            )?;
        }
    }
    Ok(())
}
