//! What annotations say. Most are only advice, so one that is unknown or malformed is passed over.

use itertools::Itertools;

use super::grammar::Expr;
use super::resolve::Reader;
use super::{Origin, Scalar, Search};
use crate::model::{ValueChoice, VariableChoice};

impl<'t> Reader<'t> {
    /// Keeps the origin of the next call, and returns the variable that it is said to define.
    pub fn annotate(&mut self, annotations: &[Expr<'t>]) -> Option<usize> {
        let (mut defined, mut origin) = (None, Origin { name: None, path: None });
        for annotation in annotations {
            let Expr::Call(name, arguments) = annotation else { continue };
            match (*name, &arguments[..]) {
                ("defines_var", [variable, ..]) => {
                    defined = defined.or(self.scalars_in(variable).into_iter().find_map(Scalar::variable))
                }
                ("mzn_constraint_name", [Expr::Text(name)]) => origin.name = Some(self.span(name)),
                ("mzn_path", [Expr::Text(path)]) => origin.path = Some(self.span(path)),
                _ => {}
            }
        }
        if origin.name.or(origin.path).is_some() {
            self.flat.origins.insert(self.flat.calls.len(), origin);
        }
        defined
    }

    /// Keeps what an annotation of the `solve` item says.
    pub fn advise(&mut self, annotation: &Expr<'t>) {
        match annotation {
            Expr::Call("int_search" | "bool_search", arguments)
                if let [variables, next, value, ..] = &arguments[..] =>
            {
                let variables = self.scalars_in(variables).into_iter().filter_map(Scalar::variable).collect();
                self.flat.search.push(Search {
                    variables,
                    next: variable_choice(next),
                    value: value_choice(value),
                });
            }
            Expr::Call("warm_start", arguments) if let [variables, values] = &arguments[..] => {
                let pairs = self.scalars_in(variables).into_iter().zip(self.scalars_in(values));
                self.flat
                    .warm_start
                    .extend(pairs.filter_map(|(item, value)| item.variable().zip(value.constant())));
            }
            Expr::Call(_, parts) | Expr::Array(parts) => parts.iter().for_each(|part| self.advise(part)),
            _ => {}
        }
    }

    fn scalars_in(&self, expr: &Expr<'t>) -> Vec<Scalar> {
        match expr {
            Expr::Int(value) => vec![Scalar::Constant(*value)],
            Expr::Name(name) if let Some(Some(argument)) = self.names.get(name) => {
                argument.scalars().to_vec()
            }
            Expr::Array(items) => items.iter().flat_map(|item| self.scalars_in(item)).collect(),
            _ => Vec::new(),
        }
    }
}

/// The nearest that queenc has.
fn variable_choice(choice: &Expr<'_>) -> VariableChoice {
    match choice {
        Expr::Name("first_fail" | "most_constrained") => VariableChoice::FirstFail,
        Expr::Name("anti_first_fail") => VariableChoice::AntiFirstFail,
        Expr::Name("smallest") => VariableChoice::Smallest,
        Expr::Name("largest") => VariableChoice::Largest,
        Expr::Name("dom_w_deg" | "impact" | "occurrence") => VariableChoice::Active,
        _ => VariableChoice::InOrder,
    }
}

fn value_choice(choice: &Expr<'_>) -> ValueChoice {
    match choice {
        Expr::Name("indomain_max" | "outdomain_min") => ValueChoice::Max,
        Expr::Name("indomain_median" | "indomain_middle") => ValueChoice::Median,
        Expr::Name("indomain_random" | "indomain_split_random" | "outdomain_random") => ValueChoice::Random,
        Expr::Name("indomain_split" | "indomain_interval") => ValueChoice::LowerHalf,
        Expr::Name("indomain_reverse_split") => ValueChoice::UpperHalf,
        _ => ValueChoice::Min,
    }
}

pub(super) fn output_ranges(annotation: &Expr<'_>) -> Option<Vec<(i64, i64)>> {
    let range = |set: &Expr<'_>| if let Expr::Set(set) = set { set.bounds() } else { (1, 0) };
    match annotation {
        Expr::Name("output_var") => Some(Vec::new()),
        Expr::Call("output_array", arguments) if let [Expr::Array(sets)] = &arguments[..] => {
            Some(sets.iter().map(range).collect())
        }
        _ => None,
    }
}

impl Origin {
    /// The constraint's name or else its file and line, with the values of the loops around the call.
    ///
    /// A path has a step for each enclosing expression: `FILE|LINE|COLUMN|LINE|COLUMN|WHAT;`.
    pub fn label(self, text: &str) -> (String, Vec<i64>) {
        let [name, path] = [self.name, self.path].map(|span| span.map(|span| &text[span.start..span.end]));
        let steps = path.unwrap_or_default().split(';').map(|step| step.split('|').collect_vec());
        let steps = steps.filter(|step| step.len() > 5).collect_vec();
        let own = steps.iter().filter(|step| step[0] == steps[0][0]);
        let index = own.filter_map(|step| step[5].split_once('=')?.1.parse().ok()).collect();
        let file = |step: &[&str]| step[0].rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let line = steps.first().map(|step| format!("{}:{}", file(step), step[1]));
        let name = name.map(|name| serde_json::from_str(&format!("\"{name}\"")).unwrap_or(name.to_owned()));
        (name.or(line).unwrap_or_default(), index)
    }
}
