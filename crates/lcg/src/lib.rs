//! A constraint solver by lazy clause generation.
