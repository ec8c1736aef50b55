predicate fzn_cumulative_opt(
  array[int] of var opt int: start,
  array[int] of var int: duration,
  array[int] of var int: resource,
  var int: capacity
) =
  capacity >= 0 /\
  queenc_cumulative(
    [deopt(s) | s in start], duration, [resource[i] * occurs(start[i]) | i in index_set(start)], capacity
  );
