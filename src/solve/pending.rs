//! A worker of the portfolio is built when its turn has come, on the form of the model that it takes.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Options;
use super::portfolio::Entry;
use super::scheduler::{Turn, Worker};
use super::scoreboard::Scoreboard;
use crate::compile::{Compiled, Recipe};
use crate::error::{Error, Result};
use crate::model::Takes;

pub(super) struct Forms<'c> {
    written: &'c Compiled<'c>,
    listed_values: u64,
    all: Vec<Form<'c>>,
}

/// The model, decomposed and simplified for the workers that take the same parts of it whole.
struct Form<'c> {
    recipe: Recipe,
    /// The work of compiling, which cannot be cut short. Those who need the form first pay it off in their turns.
    debt: AtomicU64,
    is_claimed: AtomicBool,
    compiled: OnceLock<Result<Compiled<'c>>>,
}

impl<'c> Forms<'c> {
    pub fn new(
        written: &'c Compiled<'c>,
        recipe: Recipe,
        wanted: impl Iterator<Item = Takes>,
    ) -> Result<Self> {
        let mut forms = Self { written, listed_values: written.model().listed_values(), all: Vec::new() };
        for takes in wanted {
            if forms.serving(takes).is_none() {
                // Nobody has anything to do before the first.
                let debt = if forms.all.is_empty() { 0 } else { written.model().decomposed_size(takes)? };
                let (recipe, is_claimed, compiled) =
                    (Recipe { takes, ..recipe }, false.into(), OnceLock::new());
                forms.all.push(Form { recipe, debt: debt.into(), is_claimed, compiled });
            }
        }
        Ok(forms)
    }

    /// A decomposition makes wholes of its own, so only once it is done can it be seen to suit another's wishes.
    fn serving(&self, takes: Takes) -> Option<&Form<'c>> {
        let wholes = || self.written.model().wholes();
        let is_untouched = |takes: Takes| wholes().all(|whole| takes.includes(whole));
        self.all.iter().find(|Form { recipe, compiled, .. }| match compiled.get() {
            _ if std::ptr::fn_addr_eq(takes.0, recipe.takes.0) => true,
            _ if is_untouched(takes) && is_untouched(recipe.takes) => true,
            Some(Ok(compiled)) => {
                compiled.model().wholes().all(|whole| takes.includes(whole))
                    && wholes().all(|whole| recipe.takes.includes(whole) || !takes.includes(whole))
            }
            _ => false,
        })
    }
}

pub(super) struct Pending<'c> {
    entry: Entry,
    forms: &'c Forms<'c>,
    scoreboard: Scoreboard<'c>,
    options: Options,
    waited: u64,
    worker: Option<Box<dyn Worker + 'c>>,
}

impl<'c> Pending<'c> {
    pub fn new(entry: Entry, forms: &'c Forms<'c>, scoreboard: Scoreboard<'c>, options: Options) -> Self {
        Self { entry, forms, scoreboard, options, waited: 0, worker: None }
    }
}

impl Worker for Pending<'_> {
    fn step(&mut self, budget: u64) -> Result<Turn> {
        let Self { entry, forms, scoreboard, options, waited, worker } = self;
        if let Some(worker) = worker {
            return scoreboard.judge(|| worker.step(budget));
        }
        // Waiting holds back even a thread that has nothing else to do, which paying does not.
        if *waited < (entry.wait)(forms.listed_values, scoreboard.best_cost().is_some()) {
            *waited += budget;
            return Ok(Turn::Waiting);
        }
        let form = forms.serving(entry.takes).expect("each entry has a form");
        if form.debt.try_update(Relaxed, Relaxed, |debt| debt.checked_sub(budget)).is_ok() {
            return Ok(Turn::Worked(budget));
        } else if form.compiled.get().is_none() && form.is_claimed.swap(true, Relaxed) {
            return Ok(Turn::Waiting);
        }
        let compiled = form.compiled.get_or_init(|| forms.written.recompiled(form.recipe, &options.control));
        let compiled = compiled.as_ref().map_err(|error| Error::new(error.kind(), error))?;
        *worker = Some((entry.start)(scoreboard.on(compiled)?, options.clone())?);
        self.step(budget)
    }

    fn weight(&self) -> f64 {
        self.worker.as_ref().map_or(1.0, |worker| worker.weight())
    }
}
