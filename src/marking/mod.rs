//! Marks someone's formula: has it exactly the solutions of a problem?
