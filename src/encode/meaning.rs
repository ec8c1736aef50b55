//! What an auxiliary variable stands for.

use crate::model::{Claim, Int, Lit};

/// Many encodings need only half of it: that the variable is true if this holds.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Meaning<'a> {
    /// So many of the literals are true, or more.
    AtLeast(usize, &'a [Lit]),
    NoneOf(&'a [Lit]),
    AllOf(&'a [Lit]),
    /// One is true among the first of the literals and those a multiple of the step after it.
    AnyInSteps(&'a [Lit], usize),
    /// This bit is set in the number of the group of the true literal, for groups of a size.
    GroupBit {
        place: u32,
        size: usize,
    },
    Claim(Int, Claim),
    /// This bit is set in an integer less a base.
    Bit {
        place: usize,
        int: Int,
        base: i64,
    },
    /// A sum of some of the constraint's terms is this or more.
    PartialSum(i64),
    /// A noun, for what has no short account in terms of the inputs.
    Part(&'static str),
}
