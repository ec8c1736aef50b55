//! Breaks the symmetries that a model declares.

use super::ground::Grounder;
use crate::syntax::Located;

pub(super) fn break_declared(grounder: &mut Grounder<'_>) -> Located<()> {
    match grounder.eval.tree.symmetries.first() {
        Some(symmetry) => Err(symmetry.span.flaw("symmetries cannot be broken yet")),
        None => Ok(()),
    }
}
