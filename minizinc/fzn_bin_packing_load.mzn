predicate fzn_bin_packing_load(array[int] of var int: load, array[int] of var int: bin, array[int] of int: weight) =
  forall (b in bin) (b in index_set(load)) /\
  if length(load) > 0 then queenc_bin_packing_load(load, min(index_set(load)), bin, weight) endif;
