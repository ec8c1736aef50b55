//! Model source to a syntax tree, with positions.
