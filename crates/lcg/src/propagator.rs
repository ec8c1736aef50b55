//! What a constraint must do to take part in the search.

use std::any::Any;
use std::marker::PhantomData;

use crate::bound::{Bound, Signed};
use crate::trail::{Conflict, Past, Trail};

/// A subscription with this tag wakes its propagator without a call of [`Propagator::notify`].
pub const SILENT: u32 = u32::MAX;

/// A constraint that narrows bounds, and explains why. It must report a conflict at the latest when its variables
/// are fixed, and count its work with [`Trail::spend`].
pub trait Propagator: Any + Send + Duplicate {
    /// The signed variables whose lower bounds wake it by rising, each with a tag for [`Self::notify`].
    fn subscriptions(&self) -> Vec<(Signed, u32)>;

    /// How long it waits for the others.
    fn priority(&self) -> Priority {
        Priority::Quick
    }

    /// Whether other constraints rule out all that it does. It then runs less often while it finds nothing.
    fn is_redundant(&self) -> bool {
        false
    }

    /// Hears that a bound has risen, by its own doing too, and tells whether it should run.
    fn notify(&mut self, _tag: u32, _trail: &Trail) -> bool {
        true
    }

    /// It also runs once when it is added.
    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict>;

    /// For [`Trail::imply_lazily`]: adds to `reason` some bounds that held in the `past`, and that imply `bound`.
    /// That may be weaker than the one that was implied.
    fn explain(&mut self, _bound: Bound, _hint: u32, _past: Past<'_>, _reason: &mut Vec<Bound>) {
        unreachable!("it gives its reasons at once")
    }

    /// Decisions were undone, after it had run or been notified under them. It is no longer due to run.
    fn backjump(&mut self, _trail: &Trail) {}
}

/// A propagator runs only when those of all earlier priorities are at rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    /// Before the long sums.
    Quick,
    /// After them.
    Slow,
    /// After everything else.
    Last,
}

/// Names a propagator of a solver, and of that solver's copies.
pub struct PropagatorId<P>(pub(crate) usize, pub(crate) PhantomData<fn() -> P>);

impl<P> Clone for PropagatorId<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for PropagatorId<P> {}

/// Any propagator that is `Clone` has this.
pub trait Duplicate {
    fn duplicate(&self) -> Box<dyn Propagator>;
}

impl<P: Propagator + Clone> Duplicate for P {
    fn duplicate(&self) -> Box<dyn Propagator> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Propagator> {
    fn clone(&self) -> Self {
        (**self).duplicate()
    }
}
