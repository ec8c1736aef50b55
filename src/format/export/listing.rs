//! A formula in memory, with what its variables and clauses mean.

use itertools::Itertools;
use serde::Serialize;

use super::legend::{Legend, Told, signed};
use super::{Export, Lowered, Manifest, shown_variables};
use crate::board::Square;
use crate::compile::Subject;
use crate::error::Result;
use crate::limits;

/// The formula of a DIMACS export, for people to read. Literals are as in the file.
///
/// ```
/// use queenc::{Amo, Encoding, Export, Format, Problem};
///
/// let export = Export::new(Format::Dimacs).encoding(Encoding::new().amo(Amo::Sequential));
/// let listing = export.listing(&Problem::new(4)?)?;
/// let row = &listing.constraints[0];
/// assert_eq!((&row.name[..], &listing.spell(&row.clauses[1])[..]), ("row 1", "not q[1,1] or aux17"));
/// assert_eq!(listing.variables[18].meaning, "some queen in row 1, up to column 3");
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The variables, from number 1.
    pub variables: Vec<Variable>,
    /// Those that make up a solution.
    pub shown: Vec<i32>,
    /// The clauses in their order, by what they encode.
    pub constraints: Vec<Encoded>,
}

/// A variable of a [`Listing`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Variable {
    /// Such as `q[1,2]`, `x[3] >= 5` or `aux17`.
    pub name: String,
    /// What it says when it is true.
    pub meaning: String,
    /// The square of a board that it stands for.
    pub square: Option<Square>,
}

/// A constraint of a [`Listing`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Encoded {
    /// Such as `row 3`, `pin 4,2` or `definitions`.
    pub name: String,
    /// Its clauses.
    pub clauses: Vec<Vec<i32>>,
}

impl Listing {
    /// The name of the clauses that define the model's own variables.
    pub const DEFINITIONS: &'static str = "definitions";

    /// One of its clauses, by the names of the variables.
    pub fn spell(&self, clause: &[i32]) -> String {
        let spelled = |&lit: &i32| {
            self.variable(lit).map_or(lit.to_string(), |variable| signed(lit > 0, &variable.name))
        };
        clause.iter().map(spelled).join(" or ")
    }

    /// The squares that a clause mentions.
    pub fn squares(&self, clause: &[i32]) -> Vec<Square> {
        clause.iter().filter_map(|&lit| self.variable(lit)?.square).collect()
    }

    fn variable(&self, lit: i32) -> Option<&Variable> {
        self.variables.get((lit.unsigned_abs() as usize).checked_sub(1)?)
    }
}

impl Export {
    /// The clauses of [`Self::clauses`], with their meaning.
    pub fn listing<'s>(&self, subject: impl Into<Subject<'s>>) -> Result<Listing> {
        let compiled = self.compile(subject.into())?;
        let question = self.question(&compiled)?;
        let lowered = Lowered::Clauses(self.plain_cnf(&question)?);
        let Lowered::Clauses(cnf) = &lowered else { unreachable!() };
        limits::require_memory(200 * cnf.size.variables + 64 * cnf.size.clauses, "listing the formula")?;
        let manifest = Manifest::new(self, &compiled, &lowered);
        let legend = Legend::new(&manifest, compiled.subject, &cnf.model)?;
        let own = |lit| Variable {
            name: legend.name(lit),
            meaning: legend.meaning(lit),
            square: legend.square(lit),
        };
        let (mut variables, mut constraints) =
            (legend.variables().map(own).collect_vec(), Vec::<Encoded>::new());
        legend.tell(cnf, true, &self.control, &mut |told| {
            match (told, constraints.last_mut()) {
                (Told::Constraint(name), _) => constraints.push(Encoded {
                    name: name.unwrap_or(Listing::DEFINITIONS).to_owned(),
                    clauses: Vec::new(),
                }),
                (Told::Auxiliary(lit, meaning), _) => variables.push(Variable {
                    name: legend.name(lit),
                    meaning: meaning.to_owned(),
                    square: None,
                }),
                (Told::Clause(lits), last) => last
                    .into_iter()
                    .for_each(|last| last.clauses.push(lits.iter().map(|lit| lit.to_dimacs()).collect())),
            }
            Ok(())
        })?;
        let shown = shown_variables(&compiled, &manifest, cnf).map(|lit| lit.to_dimacs()).collect();
        Ok(Listing { variables, shown, constraints })
    }
}
