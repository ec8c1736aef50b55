predicate fzn_bin_packing_capa(array[int] of int: capacity, array[int] of var int: bin, array[int] of int: weight) =
  forall (b in bin) (b in index_set(capacity)) /\
  if length(capacity) > 0 then queenc_bin_packing_capa(capacity, min(index_set(capacity)), bin, weight) endif;
