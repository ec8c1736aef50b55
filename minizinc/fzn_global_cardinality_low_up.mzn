% A count that only has bounds needs no integer of its own.
predicate fzn_global_cardinality_low_up(
  array[int] of var int: xs,
  array[int] of int: cover,
  array[int] of int: lower_bound,
  array[int] of int: upper_bound
) =
  if lower_bound = upper_bound then
    queenc_cardinality(xs, cover, lower_bound)
  else
    forall (i in index_set(cover)) (
      if lower_bound[i] = upper_bound[i] then
        queenc_count_eq(xs, cover[i], lower_bound[i])
      else
        if lower_bound[i] > 0 then queenc_count_ge(xs, cover[i], lower_bound[i]) endif /\
        if upper_bound[i] < length(xs) then queenc_count_le(xs, cover[i], upper_bound[i]) endif
      endif
    )
  endif;
