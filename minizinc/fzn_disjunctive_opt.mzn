predicate fzn_disjunctive_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  queenc_disjunctive([deopt(s) | s in start], [duration[i] * occurs(start[i]) | i in index_set(start)]);
