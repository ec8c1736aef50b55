% Ties are broken by clauses, and not by scaling the values.
predicate fzn_minimum_arg_int(array[int] of var int: xs, var int: idx) =
  let { var int: best = min(xs) } in
    idx in index_set(xs) /\
    forall (i in index_set(xs)) ((idx = i -> xs[i] <= best) /\ (idx > i -> xs[i] > best));
