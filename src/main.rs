//! The `queenc` program.

fn main() {}
