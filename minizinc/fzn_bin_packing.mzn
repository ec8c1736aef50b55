predicate fzn_bin_packing(int: capacity, array[int] of var int: bin, array[int] of int: weight) =
  if length(bin) > 0 then
    queenc_bin_packing_capa([capacity | b in lb_array(bin)..ub_array(bin)], lb_array(bin), bin, weight)
  endif;
