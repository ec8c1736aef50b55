predicate fzn_global_cardinality(array[int] of var int: xs, array[int] of int: cover, array[int] of var int: counts) =
  forall (count in counts) (count in 0..length(xs)) /\ queenc_cardinality(xs, cover, counts);
