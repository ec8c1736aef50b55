//! Narrows a conflict of named constraints to the instances of them that are needed.

use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;

use super::conflict::Core;
use super::groups::Groups;
use super::oracle::{Oracle, Verdict};
use super::{Conflict, ConstraintInstance, Part, members, was_stopped};
use crate::compile::Subject;
use crate::control::Control;
use crate::error::Result;
use crate::model::Label;

/// A model may have thousands of instances, each a hard question. So this takes at most this long,
const ALLOWANCE: Duration = Duration::from_secs(3);
/// or this many times as long as the conflict did, if that is more.
const TIMES_THE_CONFLICT: u32 = 3;
/// Among more instances than this, a few less would help no reader.
const READABLE: usize = 16;

/// A named constraint at one index, in the integers that the model is grounded in.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(String, Vec<i64>);

/// Fills in the instances that cannot hold with the squares of `core`, and then the members of their globals.
pub(super) fn narrow_down(
    oracle: &Oracle<'_>,
    core: &Core,
    spent: Duration,
    conflict: &mut Conflict,
) -> Result<()> {
    let is_named = |label: Label<'_>| {
        oracle.member_of(label).is_some_and(|member| matches!(oracle.parts[member], Part::Constraint(_)))
    };
    conflict.are_instances_minimal = true;
    let Some(model) = oracle.model_of(&core.members)? else { return Ok(()) };
    let mut all = BTreeSet::new();
    model.replay(&mut |label, _| {
        all.extend(is_named(label).then(|| Key::of(label)));
        Ok(())
    })?;
    let mut keys = Vec::from_iter(all);

    // Half of a time limit is left for the repair.
    let control = &oracle.options.control;
    let allowance = ALLOWANCE.max(TIMES_THE_CONFLICT * spent);
    let control = control
        .clone()
        .with_time_limit(control.time_left().map_or(allowance, |left| allowance.min(left / 2)));
    let options = oracle.options.clone().control(control.clone());
    // Every name is needed, so one that has a single instance needs that.
    if !keys.iter().map(|key| &key.0).all_unique() {
        let group_of =
            |label: Label<'_>| keys.binary_search(&Key::of(label)).ok().filter(|_| is_named(label));
        let mut groups = Groups::new(model.clone(), group_of, options.clone())?;
        let mut core = Core { members: (0..keys.len()).collect(), word: core.word.clone() };
        conflict.are_instances_minimal = !was_stopped(narrow(&mut groups, &mut core, &control))?;
        if conflict.are_instances_minimal {
            was_stopped(seek_smaller(&mut groups, &mut core, keys.len(), &control))?;
        }
        keys = (0..)
            .zip(keys)
            .filter(|(member, _)| core.members.binary_search(member).is_ok())
            .map(|(_, key)| key)
            .collect();
    }
    conflict.instances = keys.iter().map(|key| key.named_in(oracle.subject)).collect();
    if keys.len() <= READABLE {
        let model = model.filtered(|label| !is_named(label) || keys.contains(&Key::of(label)))?;
        conflict.members = members::needed(oracle, &model, &keys, &options)?;
    }
    Ok(())
}

fn narrow(groups: &mut Groups, core: &mut Core, control: &Control) -> Result<()> {
    groups.trim(core)?;
    core.shrink(|members| groups.ask(members), (control, "narrowing the conflict down"), |_| {})
}

/// The first minimal core is often a roundabout one. Any smaller one lacks one of its members, so this looks
/// for a core without each in turn.
fn seek_smaller(groups: &mut Groups, best: &mut Core, total: usize, control: &Control) -> Result<()> {
    let mut position = 0;
    while let Some(&banned) = best.members.get(position).filter(|_| best.members.len() <= READABLE) {
        position += 1;
        if let Verdict::Refuted(members, word) =
            groups.ask(&(0..total).filter(|&member| member != banned).collect_vec())?
        {
            let mut other = Core { members, word };
            narrow(groups, &mut other, control)?;
            if other.members.len() < best.members.len() {
                (*best, position) = (other, 0);
            }
        }
    }
    Ok(())
}

impl Key {
    pub fn of(label: Label<'_>) -> Self {
        Self(label.name.to_owned(), label.index.to_vec())
    }

    pub fn named_in(&self, subject: Subject<'_>) -> ConstraintInstance {
        let Self(name, index) = self;
        let fields = subject.front_end().instance_names(name, index);
        ConstraintInstance { name: name.clone(), index: index.clone(), fields }
    }
}
