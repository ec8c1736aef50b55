include "fzn_disjunctive_opt.mzn";
include "fzn_disjunctive_strict_opt_decomp.mzn";

% An absent task is one that takes no time, so none that is present may.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  if forall (d in duration) (lb(d) > 0) then
    fzn_disjunctive_opt(start, duration)
  else
    fzn_disjunctive_strict_opt_decomp(start, duration)
  endif;
