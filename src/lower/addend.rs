//! A linear constraint as a sum of independent numbers between two bounds.

use itertools::Itertools;

use super::domains::Domains;
use crate::encode::{Class, Extent, binary};
use crate::model::{Int, Lit};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Addend {
    Int(i64, Int),
    /// Weighted literals, by ascending weight, of which at most one is true, or exactly one if it `is_total`.
    Group {
        members: Vec<(i64, Lit)>,
        is_total: bool,
    },
}

#[derive(Debug)]
pub(super) struct Bounded {
    pub addends: Vec<Addend>,
    pub extents: Vec<Extent>,
    /// Each is `None` if no values can break it.
    pub least: Option<i64>,
    pub most: Option<i64>,
    /// The one value that the sum may take, if that is what is asked.
    pub target: Option<i64>,
    pub is_impossible: bool,
}

impl Addend {
    pub fn literal(weight: i64, lit: Lit) -> Self {
        Self::Group { members: vec![(weight, lit)], is_total: false }
    }

    pub fn int(&self) -> Option<Int> {
        match *self {
            Self::Int(_, int) => Some(int),
            Self::Group { .. } => None,
        }
    }

    pub fn extent(&self, domains: &Domains) -> Extent {
        let (a, b, count) = match *self {
            Self::Int(factor, int) => {
                let (min, max) = domains.values(int).bounds();
                (factor * min, factor * max, domains.values(int).len())
            }
            Self::Group { ref members, is_total } => {
                let values = members.iter().map(|member| member.0).merge((!is_total).then_some(0)).dedup();
                values.fold((i64::MAX, i64::MIN, 0), |(min, _, count), value| {
                    (min.min(value), value, count + 1)
                })
            }
        };
        Extent { min: a.min(b), max: a.max(b), count }
    }

    /// How many bits it brings to a network of adders.
    pub fn bits(&self, extent: Extent) -> u64 {
        let bits = |span: u64| binary::width(span.into()) as u64;
        match *self {
            Self::Int(factor, _) => {
                bits(extent.span() / factor.unsigned_abs()) * u64::from(factor.unsigned_abs().count_ones())
            }
            Self::Group { .. } if extent.count == 2 => extent.span().count_ones().into(),
            Self::Group { .. } => bits(extent.span()),
        }
    }
}

/// The members of a group by their weight. If none need be true, 0 is a class with no literal.
pub(super) fn classes(members: &[(i64, Lit)], is_total: bool) -> Vec<Class> {
    let class = |equal: &[(i64, Lit)]| (equal[0].0, equal.iter().map(|member| member.1).collect());
    let classes = members.chunk_by(|a, b| a.0 == b.0).map(class);
    classes.merge_by((!is_total).then_some((0, Vec::new())), |a: &Class, b| a.0 <= b.0).collect()
}

impl Bounded {
    pub fn new(addends: Vec<Addend>, least: Option<i64>, most: Option<i64>, domains: &Domains) -> Self {
        let extents = addends.iter().map(|addend| addend.extent(domains)).collect_vec();
        let (min, max) =
            extents.iter().fold((0, 0), |(min, max), extent| (min + extent.min, max + extent.max));
        Self {
            target: least.filter(|_| least == most),
            is_impossible: least.unwrap_or(min).max(min) > most.unwrap_or(max).min(max),
            least: least.filter(|&least| least > min),
            most: most.filter(|&most| most < max),
            addends,
            extents,
        }
    }

    pub fn is_decided(&self) -> bool {
        self.is_impossible || self.least.is_none() && self.most.is_none()
    }

    /// Each bound as a sign, and the most that the sum times the sign may be.
    pub fn sides(&self) -> impl Iterator<Item = (i64, i64)> + use<> {
        self.most.map(|most| (1, most)).into_iter().chain(self.least.map(|least| (-1, -least)))
    }

    pub fn integers(&self) -> impl Iterator<Item = Int> {
        self.addends.iter().filter_map(Addend::int)
    }
}
