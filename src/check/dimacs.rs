//! Anyone's DIMACS CNF, as it was written.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::Solution;
use crate::error::{Error, Result};
use crate::model::{Array, Domain, Indices, Lit, Role, require_variables};
use crate::{limits, text};

/// A formula in DIMACS CNF. It is cheap to clone.
///
/// Its solutions are the values of the variables that its `c p show` or `c ind` lines name, or else of all.
///
/// ```
/// let formula = queenc::check::Dimacs::parse("or.cnf", "c p show 1 2 0\np cnf 3 2\n1 2 0\n-1 3 0")?;
/// assert_eq!(queenc::count(&formula, &queenc::Options::new())?.exact(), Some(3));
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Dimacs(Arc<File>);

#[derive(Debug, Default)]
struct File {
    name: String,
    text: String,
    variables: u32,
    lits: Vec<Lit>,
    /// For each clause, where it ends among `lits`, and on which line.
    ends: Vec<(usize, usize)>,
    shown: Option<Vec<Lit>>,
}

impl Dimacs {
    /// The name of its variables.
    pub(crate) const VARIABLES: &str = "x";

    /// Reads a formula from its text. Messages call it `name`.
    pub fn parse(name: &str, text: impl Into<String>) -> Result<Self> {
        let text = text::plain(text.into()).into_owned();
        let file = File::parse(&text).map_err(|error| error.within(name))?;
        Ok(Self(Arc::new(File { name: name.to_owned(), text, ..file })))
    }

    /// Reads a file, which is unpacked if its name ends in `.gz`. `-` is standard input.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&text::name_of(path.as_ref()), text::load(path.as_ref())?)
    }

    /// Whether `path` ends in `.cnf` or `.dimacs`, before any `.gz`.
    pub fn is_named(path: &Path) -> bool {
        let name = path.to_string_lossy().to_lowercase();
        [".cnf", ".dimacs"].iter().any(|ending| name.trim_end_matches(".gz").ends_with(ending))
    }

    /// Whether `text` starts as such a formula does.
    pub fn starts(text: &str) -> bool {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('c'));
        first.is_some_and(|line| line.split_whitespace().take(2).eq(["p", "cnf"]))
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The line `v 1 -2 0` with which a SAT solver would give a `solution` of such a formula.
    pub fn line_of_values(solution: &Solution) -> String {
        let values = solution.values(Self::VARIABLES).into_iter().flatten();
        format!("v {}0", values.map(|(index, value)| format!("{} ", index[0] * (2 * value - 1))).join(""))
    }

    pub(crate) fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn variables(&self) -> u32 {
        self.0.variables
    }

    /// The variables of a solution, in the order in which the file names them, if it does.
    pub(crate) fn shown(&self) -> Option<&[Lit]> {
        self.0.shown.as_deref()
    }

    pub(crate) fn clauses(&self) -> impl ExactSizeIterator<Item = &[Lit]> {
        (0..self.0.ends.len()).map(|position| self.clause(position))
    }

    pub(crate) fn clause(&self, position: usize) -> &[Lit] {
        let start = position.checked_sub(1).map_or(0, |before| self.0.ends[before].0);
        &self.0.lits[start..self.0.ends[position].0]
    }

    pub(crate) fn line_of(&self, position: usize) -> usize {
        self.0.ends[position].1
    }

    /// Holds the values of all the variables against every clause.
    pub(crate) fn check_values(&self, arrays: &[Array]) -> Result<Solution> {
        let values = arrays.iter().flat_map(|array| &array.values).map(|&value| value == 1).collect_vec();
        if values.len() != self.variables() as usize {
            return Err(Error::solver("the values are not those of the formula's variables"));
        }
        if let Some(broken) =
            self.clauses().position(|clause| !clause.iter().any(|lit| lit.holds_in(&values)))
        {
            return Err(Error::solver(format!("the clause on line {} is broken", self.line_of(broken))));
        }
        let shown = self.roles().into_iter().positions(|role| role == Role::Shown).collect_vec();
        let array = Array {
            name: Self::VARIABLES.to_owned(),
            domain: Domain::Boolean,
            values: shown.iter().map(|&index| values[index].into()).collect(),
            indices: Indices::Listed {
                arity: 1,
                tuples: Arc::new(shown.iter().map(|&index| index as i64 + 1).collect()),
            },
        };
        Ok(Solution { arrays: Some(vec![array]), ..Solution::EMPTY })
    }

    pub(crate) fn roles(&self) -> Vec<Role> {
        let usual = if self.shown().is_some() { Role::Helper } else { Role::Shown };
        let mut roles = vec![usual; self.variables() as usize];
        self.shown().into_iter().flatten().for_each(|lit| roles[lit.index()] = Role::Shown);
        roles
    }
}

impl File {
    fn parse(text: &str) -> Result<Self> {
        // SATLIB's files end in `%` and a stray 0.
        let lines = (1..).zip(text.lines().map(str::trim)).take_while(|(_, line)| !line.starts_with('%'));
        let (mut file, mut promised, mut projections) = (Self::default(), None, Vec::new());
        for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
            if line.starts_with('c') {
                projections.extend(projection(line).map(|words| (number, words)));
            } else if promised.is_none() {
                promised = Some(file.start(line)?);
            } else {
                for word in line.split_ascii_whitespace() {
                    match file.literal(word, number)? {
                        Some(lit) => file.lits.push(lit),
                        None => file.ends.push((file.lits.len(), number)),
                    }
                }
            }
        }
        let (promised, clauses) = (promised.ok_or_else(no_header)?, file.ends.len());
        if file.ends.last().map_or(0, |end| end.0) < file.lits.len() {
            return Err(Error::input("its last clause does not end in 0; is it cut short?"));
        }
        if clauses != promised {
            return Err(Error::input(format!(
                "its `p` line promises {promised} clauses, and it has {clauses}"
            )));
        }
        for (number, words) in projections {
            let lits: Vec<_> = words.map(|word| file.literal(word, number)).try_collect()?;
            file.shown.get_or_insert_default().extend(lits.into_iter().flatten());
        }
        let variable = |lit: Lit| lit.signed(lit.is_positive());
        file.shown = file.shown.map(|shown| shown.into_iter().map(variable).unique().collect());
        Ok(file)
    }

    /// Takes the `p` line, and returns the number of clauses that it promises.
    fn start(&mut self, line: &str) -> Result<usize> {
        let Some(("p", "cnf", variables, clauses)) = line.split_whitespace().collect_tuple() else {
            return Err(no_header());
        };
        let variables: u64 = variables.parse().map_err(|_| no_header())?;
        require_variables(variables)?;
        limits::require_memory(32 * variables, format_args!("a formula of {variables} variables"))?;
        self.variables = variables as u32;
        clauses.parse().map_err(|_| no_header())
    }

    /// There is none for the 0 that ends a clause.
    #[inline]
    fn literal(&self, word: &str, line: usize) -> Result<Option<Lit>> {
        match word.parse::<i32>() {
            Ok(0) => Ok(None),
            Ok(number) if number.unsigned_abs() <= self.variables => Ok(Some(Lit::from_dimacs(number))),
            _ => Err(Error::input(format!(
                "line {line}: `{:.40}` is not a literal of the {} variables that its `p` line promises",
                word.escape_debug().to_string(),
                self.variables
            ))),
        }
    }
}

/// What follows `c p show` or `c ind`, unless that is prose.
fn projection(comment: &str) -> Option<impl Iterator<Item = &str>> {
    let words = comment.split_ascii_whitespace();
    let starts = [&["c", "p", "show"][..], &["c", "ind"]];
    let start = starts.into_iter().find(|start| words.clone().take(start.len()).eq(start.iter().copied()))?;
    let rest = words.skip(start.len());
    rest.clone().next()?.parse::<i64>().is_ok().then_some(rest)
}

fn no_header() -> Error {
    Error::input("it does not start with `p cnf VARIABLES CLAUSES`, so it is not DIMACS CNF")
}

impl Lit {
    /// `number` is not 0.
    #[inline]
    pub(crate) fn from_dimacs(number: i32) -> Self {
        Self::positive(number.unsigned_abs() - 1).signed(number > 0)
    }
}
