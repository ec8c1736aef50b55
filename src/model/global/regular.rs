//! A word that an automaton accepts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::{Context, Decomposition, Map, each};
use crate::error::{Error, Result};
use crate::model::{Builder, Condition, Label, Sum};

/// The most transitions times letters.
const UNROLLED: usize = 10_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Regular<T> {
    pub word: Vec<T>,
    pub automaton: Arc<Automaton>,
}

/// A finite automaton, which need not be deterministic. A word with no transition to take is rejected.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Automaton {
    pub transitions: Vec<Transition>,
    pub start: i64,
    pub accepting: Vec<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Transition {
    pub from: i64,
    pub letter: i64,
    pub to: i64,
}

/// For one place of the word, the letters that lead from a state to a state.
type Layer = BTreeMap<(i64, i64), Vec<i64>>;

impl<T> Regular<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Regular<U>, E> {
        Ok(Regular { word: each(&self.word, f)?, automaton: Arc::clone(&self.automaton) })
    }
}

impl Regular<i64> {
    pub(super) fn holds(&self) -> bool {
        let Automaton { transitions, start, accepting } = &*self.automaton;
        let reached = self.word.iter().fold(BTreeSet::from([*start]), |states, &letter| {
            let steps =
                transitions.iter().filter(|step| step.letter == letter && states.contains(&step.from));
            steps.map(|step| step.to).collect()
        });
        accepting.iter().any(|state| reached.contains(state))
    }
}

impl Decomposition for Regular<Sum> {
    fn condition(&self, builder: &mut Builder, _: Context) -> Result<Condition> {
        let (word, automaton) = (builder.shortened(&self.word)?, &*self.automaton);
        let mut reached = BTreeMap::from([(automaton.start, Condition::Constant(true))]);
        for (letter, layer) in word.iter().zip(unroll(builder, &word, automaton)?) {
            let mut ways = BTreeMap::<i64, Vec<Condition>>::new();
            for ((from, to), letters) in layer {
                let way = Condition::all([reached[&from].clone(), is_any(builder, letter, &letters)?]);
                ways.entry(to).or_default().push(way);
            }
            let named = ways
                .into_iter()
                .map(|(to, ways)| Ok((to, builder.name(Condition::any(ways), Context::Mixed)?)));
            reached = named.collect::<Result<_>>()?;
        }
        Ok(Condition::any(automaton.accepting.iter().filter_map(|state| reached.remove(state))))
    }

    /// Abío, Gange, Mayer-Eichberger and Stuckey, "On CNF encodings of decision diagrams" (2016): a true
    /// node or letter has a true edge, and a true edge has true ends and a true letter.
    fn require(&self, builder: &mut Builder, label: Label<'_>) -> Result<()> {
        let (word, automaton) = (builder.shortened(&self.word)?, &*self.automaton);
        let layers = unroll(builder, &word, automaton)?;
        let is_possible =
            layers.first().map_or(automaton.accepting.contains(&automaton.start), |layer| !layer.is_empty());
        if !is_possible {
            return builder.require(label, Condition::Constant(false));
        }
        let mut sources = BTreeMap::from([(automaton.start, Condition::Constant(true))]);
        for (letter, layer) in word.iter().zip(layers) {
            let (leaving, entering) =
                (layer.keys().counts_by(|ends| ends.0), layer.keys().counts_by(|ends| ends.1));
            let mut targets = BTreeMap::new();
            let mut supports = BTreeMap::<(u8, i64), (Condition, Vec<Condition>)>::new();
            for (&(from, to), letters) in &layer {
                // An edge that is the only one of a node shares the node's variable.
                let source = sources[&from].clone();
                let edge = if leaving[&from] == 1 { source.clone() } else { builder.fresh()?.into() };
                let target = match targets.get(&to) {
                    Some(known) => Condition::clone(known),
                    None if entering[&to] == 1 => edge.clone(),
                    None => builder.fresh()?.into(),
                };
                targets.insert(to, target.clone());
                let is_read = is_any(builder, letter, letters)?;
                builder.require(label, edge.clone().implies(is_read))?;
                let mut supported = vec![((0, from), source), ((1, to), target)];
                for (_, end) in supported.iter().filter(|(_, end)| *end != edge) {
                    builder.require(label, edge.clone().implies(end.clone()))?;
                }
                for &value in letters {
                    supported.push(((2, value), builder.has_value(letter, value)?));
                }
                for (key, cause) in supported {
                    supports.entry(key).or_insert((cause, Vec::new())).1.push(edge.clone());
                }
            }
            let is_readable = builder.member(letter, &layer.values().flatten().copied().collect())?;
            builder.require(label, is_readable)?;
            for (cause, edges) in supports.into_values().filter(|(cause, edges)| !edges.contains(cause)) {
                builder.require(label, cause.implies(Condition::any(edges)))?;
            }
            sources = targets;
        }
        Ok(())
    }
}

fn is_any(builder: &mut Builder, letter: &Sum, values: &[i64]) -> Result<Condition> {
    if builder.reach(letter)?.len() == values.len() as u64 {
        return Ok(Condition::Constant(true));
    }
    values
        .iter()
        .map(|&value| builder.has_value(letter, value))
        .process_results(|values| Condition::any(values))
}

/// The transitions that lie on a path from the start to acceptance.
fn unroll(builder: &mut Builder, word: &[Sum], automaton: &Automaton) -> Result<Vec<Layer>> {
    let (transitions, letters) = (automaton.transitions.len(), word.len());
    if transitions.saturating_mul(letters) > UNROLLED {
        return Err(Error::too_large(format!(
            "{transitions} transitions for each of {letters} letters are past the limit of {UNROLLED} in all"
        )));
    }
    builder.budget.spend((transitions * letters) as u64)?;
    let mut states = BTreeSet::from([automaton.start]);
    let mut layers = Vec::new();
    for letter in word {
        let (reach, mut layer) = (builder.reach(letter)?, Layer::new());
        for step in automaton
            .transitions
            .iter()
            .filter(|step| states.contains(&step.from) && reach.contains(step.letter))
        {
            layer.entry((step.from, step.to)).or_default().push(step.letter);
        }
        layer.values_mut().for_each(|letters| *letters = letters.iter().copied().unique().collect());
        states = layer.keys().map(|ends| ends.1).collect();
        layers.push(layer);
    }
    states = automaton.accepting.iter().copied().collect();
    for layer in layers.iter_mut().rev() {
        layer.retain(|ends, _| states.contains(&ends.1));
        states = layer.keys().map(|ends| ends.0).collect();
    }
    Ok(layers)
}
