//! The models that are built into the crate.

macro_rules! models {
    ($($name:literal,)+) => {
        &[$(($name, include_str!(concat!("../../models/", $name, ".qc")))),+]
    };
}

/// Each name with its source, whose first line is a comment that sums it up.
pub(super) const MODELS: &[(&str, &str)] = models![
    "queens",
    "queens-permutation",
    "domination",
    "independent-domination",
    "peaceable",
    "toroidal",
    "superqueens",
    "cube",
    "regions",
    "star-battle",
    "sudoku",
    "colouring",
    "weighted-queens",
    "knights-tour",
    "nonogram",
    "job-shop",
    "flexible-job-shop",
    "roster",
    "delivery",
];
