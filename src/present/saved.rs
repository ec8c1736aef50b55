//! Someone's answer, held against a model.

use std::fmt::Display;

use itertools::Itertools;

use super::Findings;
use crate::board::Mark;
use crate::check::Solution;
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::front_end::FrontEnd;
use crate::lang::{Field, Instance};
use crate::model::Label;
use crate::read::{SavedAnswer, Shown};
use crate::solve::{Options, broken_constraints, solve};
use crate::syntax::Written;

impl Findings {
    /// Why `answer` is not a solution of `instance`, or not worth what it says. Whether a better one exists
    /// is not looked into.
    ///
    /// ```
    /// use queenc::format::Reader;
    /// use queenc::present::Findings;
    /// use queenc::read::Input;
    /// use queenc::{Data, Instance, Program};
    ///
    /// let source = "var x[1..3]: 1..9  constraint rising: forall(i in 1..2) x[i] < x[i + 1]";
    /// let instance = Instance::new(Program::parse("rising.qc", source)?, Data::new())?;
    /// let answer = Reader::new().answer(Input::text("answer", "x[1..3] = 2 7 4"))?;
    /// let findings = Findings::of_answer(&instance, &answer)?;
    /// assert_eq!(findings.first()[0].text, "the constraint `rising 2` is broken");
    /// # Ok::<(), queenc::Error>(())
    /// ```
    pub fn of_answer(instance: &Instance, answer: &SavedAnswer) -> Result<Self> {
        let mut findings = Self::default();
        // A mistake in the model is no fault of the answer.
        instance.ground(false, &Control::new())?;
        let completed = match &answer.drawing {
            Some(rows) => findings.solved(instance, &Shown::Drawing(rows.clone())),
            None if answer.values.is_empty() => Err(Error::input("the answer holds no values")),
            None => findings.completed(instance, &answer.values),
        };
        let Some(solution) = completed? else { return Ok(findings) };
        findings.objective = solution.objective();
        let mut levels = answer.objectives.iter().zip(solution.objectives());
        if let Some((level, (&stated, best))) = levels.find_position(|(stated, best)| *stated != best) {
            // What the answer does not show may have been worse than it need be.
            let has_slack = answer.drawing.is_some() || instance.has_free_objective();
            if !(has_slack && (level > 0 || (stated < best) == instance.maximizes())) {
                findings.add(format!("the objective is {best}, not {stated}"));
            }
        }
        Ok(findings)
    }

    /// The best solution that has these values, or else the faults.
    fn completed(&mut self, instance: &Instance, values: &[Written]) -> Result<Option<Solution>> {
        let mut broken = |name: &str, index: &[i64]| {
            let names = instance.instance_names(name, index);
            let label = match names.iter().any(|name| matches!(name, Field::Name(_))) {
                true => format!("{name} ({})", names.iter().format(", ")),
                false => Label::indexed(name, index).to_string(),
            };
            self.add_broken(label)
        };
        let checked = match instance.arrays(values).and_then(|arrays| instance.inspect(&arrays, &mut broken))
        {
            Ok(_) if self.total() > 0 => return Ok(None),
            Ok(sorted) if instance.has_helpers() => return self.solved(instance, &Shown::Values(sorted)),
            inspected => inspected.and_then(|sorted| instance.check(sorted)),
        };
        match checked {
            Err(fault) if fault.kind() == ErrorKind::Solver => self.add(fault.to_string()),
            checked => return checked.map(Some),
        }
        Ok(None)
    }

    /// Has a solver look for the values that are not shown.
    fn solved(&mut self, instance: &Instance, shown: &Shown) -> Result<Option<Solution>> {
        let (fixed, options) = (instance.clone().showing(shown.clone()), Options::new());
        let Some(solution) = solve(&fixed, &options)?.solution().cloned() else {
            broken_constraints(&fixed, &options)?.iter().for_each(|name| self.add_broken(name));
            if self.total() == 0 {
                self.add("no solution of the model looks like this".to_owned());
            }
            return Ok(None);
        };
        match shows(instance, &solution, shown)? {
            true => Ok(Some(solution)),
            false => {
                Err(Error::solver("the solver's solution differs from the answer that it was to complete"))
            }
        }
    }

    fn add_broken(&mut self, label: impl Display) {
        self.add(format!("the constraint `{label}` is broken"));
    }
}

fn shows(instance: &Instance, solution: &Solution, shown: &Shown) -> Result<bool> {
    Ok(match shown {
        Shown::Values(arrays) => {
            let found = solution.arrays().unwrap_or_default().iter().map(|array| &array.values);
            found.eq(arrays.iter().map(|array| &array.values))
        }
        Shown::Drawing(rows) => {
            let marks = instance
                .pictures(Some(solution))?
                .into_iter()
                .flat_map(|picture| picture.cells)
                .map(|cell| cell.mark);
            let plain = marks.map(|mark| if mark == Mark::Blocked { Mark::Empty } else { mark });
            plain.collect_vec() == rows.concat()
        }
    })
}
