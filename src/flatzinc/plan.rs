//! Which variables need no variable of their own, and in which direction each Boolean is used.

use crate::model::{Comparison, IntSet};
use crate::syntax::flatzinc::{Call, Flat, Form, Predicate, Scalar};

/// Whether the constraints that mention a variable gain from a greater value, and from a lesser.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Polarity {
    pub positive: bool,
    pub negative: bool,
}

/// What the translation does with one variable.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Usage {
    /// It is replaced by what defines it, and the checker works out its value.
    pub is_derived: bool,
    pub is_output: bool,
    pub polarity: Polarity,
    /// Its mentions, apart from the definition that replaces it.
    mentions: u32,
    /// Those of them in clauses that must hold.
    in_clauses: u32,
}

impl Polarity {
    const POSITIVE: Self = Self { positive: true, negative: false };
    const BOTH: Self = Self { positive: true, negative: true };

    fn signed(self, keep: bool) -> Self {
        if keep { self } else { Self { positive: self.negative, negative: self.positive } }
    }
}

impl Usage {
    pub fn is_mentioned_once(self) -> bool {
        self.mentions == 1
    }

    /// Its definition can then stand in that clause, with no literal between them.
    pub fn is_in_one_clause(self) -> bool {
        self.mentions == 1 && self.in_clauses == 1
    }
}

pub(super) struct Plan(Vec<Usage>);

impl Plan {
    pub fn new(flat: &Flat, domains: &[IntSet]) -> Self {
        let mut plan = Self(vec![Usage::default(); flat.variables.len()]);
        let objective = flat.goal.map(|goal| goal.value);
        for item in flat.outputs.iter().flat_map(|output| output.items.iter()) {
            item.variable().inspect(|&variable| plan.0[variable].is_output = true);
            // The objective is mentioned once, whether it is printed or not.
            if Some(*item) != objective {
                plan.mention(*item, Polarity::BOTH);
            }
        }
        let searched =
            flat.search.iter().flat_map(|phase| &phase.variables).map(|&variable| Scalar::Variable(variable));
        searched
            .filter(|&scalar| Some(scalar) != objective)
            .chain(objective)
            .for_each(|scalar| plan.mention(scalar, Polarity::BOTH));

        // Solutions are told apart by the outputs that are declared, so those must settle the derived ones.
        // Only optimal solutions are listed, which settles the objective.
        let mut is_settled: Vec<bool> = plan.0.iter().map(|usage| usage.is_output).collect();
        for (call, variable) in definitions(flat) {
            let follows = Some(Scalar::Variable(variable)) == objective
                || !matches!(call.form, Form::Implied(_))
                    && call.variables().all(|other| other == variable || is_settled[other]);
            plan.0[variable].is_derived = follows || !plan.0[variable].is_output;
            is_settled[variable] |= follows;
        }

        for call in flat.calls.iter().filter(|call| call.defines.is_none()) {
            plan.constraint(call);
        }
        for (call, variable) in definitions(flat).rev() {
            let usage = &mut plan.0[variable];
            // Where truth never hurts, a Boolean that implies a condition may as well equal it.
            usage.is_derived &= !(matches!(call.form, Form::Implied(_)) && usage.polarity.negative);
            if usage.is_derived {
                plan.definition(call, variable, flat, domains)
            } else {
                plan.constraint(call)
            }
        }
        plan
    }

    pub fn of(&self, variable: usize) -> Usage {
        self.0[variable]
    }

    fn mention(&mut self, scalar: Scalar, polarity: Polarity) {
        if let Scalar::Variable(variable) = scalar {
            let usage = &mut self.0[variable];
            usage.mentions = usage.mentions.saturating_add(1);
            usage.polarity.positive |= polarity.positive;
            usage.polarity.negative |= polarity.negative;
        }
    }

    fn constraint(&mut self, call: &Call) {
        match call.form {
            Form::Required => self.arguments(call, Polarity::POSITIVE),
            Form::Reified(Scalar::Constant(truth)) => {
                self.arguments(call, Polarity::POSITIVE.signed(truth == 1))
            }
            Form::Reified(control) => {
                self.mention(control, Polarity::BOTH);
                self.arguments(call, Polarity::BOTH);
            }
            Form::Implied(control) => {
                self.mention(control, Polarity::POSITIVE.signed(false));
                self.arguments(call, Polarity::POSITIVE);
            }
        }
        if let (Form::Required, Predicate::Clause | Predicate::Any) = (call.form, call.predicate) {
            call.variables().for_each(|variable| self.0[variable].in_clauses += 1);
        }
    }

    fn definition(&mut self, call: &Call, variable: usize, flat: &Flat, domains: &[IntSet]) {
        let own = self.0[variable].polarity;
        // What nothing uses is still defined in one direction.
        let mut polarity = if own.negative { own } else { Polarity::POSITIVE };
        // A domain that rules out a truth value is a constraint, of either direction.
        if !(domains[variable].contains(0) && domains[variable].contains(1)) {
            polarity = Polarity::BOTH;
        }
        self.0[variable].polarity = polarity;
        if call.form != Form::Required {
            return self.arguments(call, polarity);
        }
        for other in call.variables().filter(|&other| other != variable) {
            let passed_on = match call.predicate {
                Predicate::Compare(comparison) if flat.variables[other].is_boolean => {
                    polarity.signed(comparison == Comparison::Equal)
                }
                _ => Polarity::BOTH,
            };
            self.mention(Scalar::Variable(other), passed_on);
        }
    }

    /// `polarity` is that of the predicate's truth.
    fn arguments(&mut self, call: &Call, polarity: Polarity) {
        match call.predicate {
            Predicate::Clause => {
                call.array(0).iter().for_each(|&scalar| self.mention(scalar, polarity));
                call.array(1).iter().for_each(|&scalar| self.mention(scalar, polarity.signed(false)));
            }
            Predicate::All | Predicate::Any => {
                call.scalars().for_each(|scalar| self.mention(scalar, polarity))
            }
            Predicate::Compare(Comparison::AtMost | Comparison::Less)
            | Predicate::Linear(Comparison::AtMost) => {
                call.difference()
                    .for_each(|(factor, scalar)| self.mention(scalar, polarity.signed(factor < 0)));
            }
            _ => call.scalars().for_each(|scalar| self.mention(scalar, Polarity::BOTH)),
        }
    }
}

/// Each definition with its variable, after those that it needs.
pub(super) fn definitions(flat: &Flat) -> impl DoubleEndedIterator<Item = (&Call, usize)> {
    flat.definitions
        .iter()
        .filter_map(|&position| Some((&flat.calls[position], flat.calls[position].defines?)))
}
