//! Checks values by evaluating a model's source.
