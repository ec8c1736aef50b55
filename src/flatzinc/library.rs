//! What MiniZinc needs to use queenc as a solver: a configuration, and the library in `minizinc/`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::FlatZinc;
use crate::error::{Error, Result};

macro_rules! embedded {
    ($($name:literal)*) => {
        &[$((concat!($name, ".mzn"), include_str!(concat!("../../minizinc/", $name, ".mzn")))),*]
    };
}

const LIBRARY: &[(&str, &str)] = embedded! {
    "fzn_all_different_int" "fzn_arg_max_int" "fzn_arg_min_int" "fzn_bin_packing" "fzn_bin_packing_capa"
    "fzn_bin_packing_load" "fzn_circuit" "fzn_cost_mdd" "fzn_cost_regular" "fzn_count_eq" "fzn_count_geq"
    "fzn_count_gt" "fzn_count_leq" "fzn_count_lt" "fzn_cumulative" "fzn_cumulative_opt" "fzn_diffn"
    "fzn_diffn_nonstrict" "fzn_disjunctive" "fzn_disjunctive_opt" "fzn_disjunctive_strict"
    "fzn_disjunctive_strict_opt" "fzn_global_cardinality" "fzn_global_cardinality_low_up"
    "fzn_if_then_else_int" "fzn_if_then_else_var_int" "fzn_inverse" "fzn_lex_less_bool" "fzn_lex_less_int"
    "fzn_lex_lesseq_bool" "fzn_lex_lesseq_int" "fzn_mdd" "fzn_mdd_nondet" "fzn_regular" "fzn_regular_nfa"
    "fzn_regular_nfa_set" "fzn_regular_reif" "fzn_regular_set" "fzn_regular_set_reif" "fzn_subcircuit"
    "fzn_table_bool" "fzn_table_bool_reif" "fzn_table_int" "fzn_table_int_reif" "redefinitions"
    "redefinitions-2.0" "redefinitions-2.5.2"
};

/// Beside the configuration. Each release has its own, so that none meets the files of another.
const LIBRARY_FOLDER: &str = concat!("queenc-", env!("CARGO_PKG_VERSION"));

impl FlatZinc {
    /// Writes `queenc.msc` and the solver library into `folder`, and returns the path of the first.
    /// MiniZinc will run `program`, which is a `queenc` binary.
    pub fn install_solver(folder: &Path, program: &Path) -> Result<PathBuf> {
        let program = program.to_str().ok_or_else(|| {
            Error::input(format!("MiniZinc cannot run {}, whose path is not UTF-8", program.display()))
        })?;
        let configuration = json!({
            "id": "org.queenc.queenc",
            "name": "queenc",
            "description": "A compiler to SAT that checks every solution",
            "version": env!("CARGO_PKG_VERSION"),
            "executable": [program, "minizinc", "run"],
            "mznlib": LIBRARY_FOLDER,
            "tags": ["int", "sat"],
            "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
            // The input is FlatZinc by default. Old releases refuse `inputType`, and new ones frown on its forerunners.
            "needsSolns2Out": true,
        });
        let (library, path) = (folder.join(LIBRARY_FOLDER), folder.join("queenc.msc"));
        fs::create_dir_all(&library)
            .and_then(|()| LIBRARY.iter().try_for_each(|(name, text)| fs::write(library.join(name), text)))
            .and_then(|()| fs::write(&path, format!("{configuration:#}\n")))
            .map_err(|cause| Error::from(cause).within(format!("cannot write to {}", folder.display())))?;
        Ok(path)
    }
}
