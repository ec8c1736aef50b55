//! Reads problems, squares and boards in the forms that people have them.

pub(crate) mod text;
