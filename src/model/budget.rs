//! Bounds the work of grounding, and with it the size of the model.

use crate::control::Control;
use crate::error::{Error, Result};

/// The most steps. One is a variable, a member that a binder tries, or a term of a constraint.
const STEPS: u64 = 100_000_000;

const STEPS_BETWEEN_POLLS: u64 = 1 << 14;

/// Room for what one step adds to the model, and for the array that takes it to double.
const BYTES_PER_STEP: u64 = 16;

pub(crate) struct Budget {
    pub control: Control,
    spent: u64,
    next_poll: u64,
    next_memory_check: u64,
}

impl Budget {
    pub fn new(control: &Control) -> Self {
        Self { control: control.clone(), spent: 0, next_poll: 0, next_memory_check: 0 }
    }

    /// Once this has failed it keeps failing, so a caller that tries another way cannot hide it.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent >= self.next_poll { self.poll() } else { Ok(()) }
    }

    /// Refuses at once work that is sure to take too many steps.
    pub fn foresee(&self, steps: u64) -> Result<()> {
        if self.spent.saturating_add(steps) > STEPS {
            return Err(Error::too_large(format!(
                "the model is too large: grounding it takes over {STEPS} steps"
            )));
        }
        Ok(())
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        self.foresee(0)?;
        self.control.proceed()?;
        if self.spent >= self.next_memory_check {
            self.control.require_memory(self.spent * BYTES_PER_STEP, "grounding more of the model")?;
            self.next_memory_check = self.spent + self.spent / 4;
        }
        self.next_poll = (self.spent + STEPS_BETWEEN_POLLS).min(STEPS + 1);
        Ok(())
    }
}
