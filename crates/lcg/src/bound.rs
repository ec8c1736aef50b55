//! Variables, and the bounds on them that serve as literals.

use std::ops::{Add, Neg, Not};

/// No variable's value is larger in magnitude.
pub const LARGEST: i64 = 1 << 61;

/// A variable, or minus one. An upper bound is then a lower bound on the other sign. A Boolean is a variable from
/// 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signed(pub(crate) u32);

/// A signed variable plus a constant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shifted {
    /// The variable.
    pub of: Signed,
    /// The constant.
    pub offset: i64,
}

/// `of >= least`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bound {
    /// What is bounded.
    pub of: Signed,
    /// Its least value.
    pub least: i64,
}

/// What a clause holds: a Boolean, or an atom that stands for a bound on an integer. Both are numbered among the
/// variables, and minus is their negation.
pub(crate) type Lit = Signed;

impl Signed {
    /// The constant 0, which every solver has.
    pub const ZERO: Self = Self(0);

    /// The variable with this number.
    pub fn positive(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    /// The number of its variable.
    #[inline]
    pub fn variable(self) -> usize {
        self.0 as usize / 2
    }

    /// Its place among both signs of all variables.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it is the variable itself.
    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// 1 or -1.
    #[inline]
    pub fn sign(self) -> i64 {
        if self.is_positive() { 1 } else { -1 }
    }

    /// `self >= least`
    #[inline]
    pub fn at_least(self, least: i64) -> Bound {
        Bound { of: self, least: least.clamp(-LARGEST, LARGEST + 1) }
    }

    /// `self <= most`
    #[inline]
    pub fn at_most(self, most: i64) -> Bound {
        (-self).at_least(most.saturating_neg())
    }

    /// For a Boolean, that it is 1; for minus one, that it is 0.
    #[inline]
    pub fn is_true(self) -> Bound {
        Bound { of: self, least: self.is_positive().into() }
    }
}

impl Shifted {
    /// `self >= least`
    #[inline]
    pub fn at_least(self, least: i64) -> Bound {
        self.of.at_least(least.saturating_sub(self.offset))
    }

    /// `self <= most`
    #[inline]
    pub fn at_most(self, most: i64) -> Bound {
        self.of.at_most(most.saturating_sub(self.offset))
    }
}

impl Bound {
    /// It always holds.
    pub const TRUE: Self = Self { of: Signed::ZERO, least: 0 };
    /// It never holds.
    pub const FALSE: Self = Self { of: Signed(1), least: 1 };
}

impl From<Signed> for Shifted {
    #[inline]
    fn from(of: Signed) -> Self {
        Self { of, offset: 0 }
    }
}

impl Add<i64> for Signed {
    type Output = Shifted;

    fn add(self, offset: i64) -> Shifted {
        Shifted { of: self, offset }
    }
}

impl Neg for Signed {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Neg for Shifted {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        -self.of + -self.offset
    }
}

impl Not for Bound {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self { of: -self.of, least: 1 - self.least }
    }
}
