//! The shapes of arrays of variables.

use std::iter;

/// The shape of an array of variables, which decides its type.
///
/// | Shape | Array |
/// |---|---|
/// | `n` | `Vec<T>` |
/// | `(rows, columns)`, or three lengths | `Vec<Vec<T>>`, or one level more |
/// | a slice of any number of lengths | `Vec<T>`, with the last index running fastest |
///
/// In answers and exports the items are called `name[1]`, `name[1, 1]` and so on.
///
/// ```
/// use queenc::{Condition, Model, Options};
///
/// let mut model = Model::new();
/// let cell = model.integers("cell", (3, 3), 1..=3)?;
/// for i in 0..3 {
///     model.require("row", Condition::all_different(&cell[i]))?;
///     model.require("column", Condition::all_different(cell.iter().map(|row| row[i])))?;
/// }
/// assert_eq!(queenc::count(&model, &Options::new())?.exact(), Some(12));
/// # Ok::<(), queenc::Error>(())
/// ```
pub trait Shape {
    /// An array of this shape.
    type Of<T>;

    /// Its length along each axis.
    fn lengths(&self) -> Vec<u32>;

    /// An array of the next items. There are enough.
    fn fill<T>(&self, items: &mut impl Iterator<Item = T>) -> Self::Of<T>;
}

impl Shape for () {
    type Of<T> = T;

    fn lengths(&self) -> Vec<u32> {
        Vec::new()
    }

    fn fill<T>(&self, items: &mut impl Iterator<Item = T>) -> T {
        items.next().expect("there are enough")
    }
}

impl Shape for u32 {
    type Of<T> = Vec<T>;

    fn lengths(&self) -> Vec<u32> {
        vec![*self]
    }

    fn fill<T>(&self, items: &mut impl Iterator<Item = T>) -> Vec<T> {
        items.take(*self as usize).collect()
    }
}

impl Shape for (u32, u32) {
    type Of<T> = Vec<Vec<T>>;

    fn lengths(&self) -> Vec<u32> {
        vec![self.0, self.1]
    }

    fn fill<T>(&self, items: &mut impl Iterator<Item = T>) -> Vec<Vec<T>> {
        iter::repeat_with(|| self.1.fill(items)).take(self.0 as usize).collect()
    }
}

impl Shape for (u32, u32, u32) {
    type Of<T> = Vec<Vec<Vec<T>>>;

    fn lengths(&self) -> Vec<u32> {
        vec![self.0, self.1, self.2]
    }

    fn fill<T>(&self, items: &mut impl Iterator<Item = T>) -> Vec<Vec<Vec<T>>> {
        iter::repeat_with(|| (self.1, self.2).fill(items)).take(self.0 as usize).collect()
    }
}

impl Shape for &[u32] {
    type Of<T> = Vec<T>;

    fn lengths(&self) -> Vec<u32> {
        self.to_vec()
    }

    fn fill<T>(&self, items: &mut impl Iterator<Item = T>) -> Vec<T> {
        self.iter().product::<u32>().fill(items)
    }
}
