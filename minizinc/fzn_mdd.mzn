include "fzn_cost_mdd.mzn";

predicate fzn_mdd(
  array[int] of var int: xs,
  int: N,
  array[int] of int: level,
  int: E,
  array[int] of int: from,
  array[int] of set of int: label,
  array[int] of int: to
) =
  fzn_cost_mdd(xs, N, level, E, from, label, [0 | e in 1..E], to, 0);
