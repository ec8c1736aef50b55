% The last condition is `true`. Each choice is a function, where MiniZinc's own decomposition has implications.
predicate fzn_if_then_else_var_int(array[int] of var bool: c, array[int] of var int: x, var int: y) =
  queenc_first_true(array1d(c), array1d(x), 1, y);

predicate queenc_first_true(array[int] of var bool: c, array[int] of var int: x, int: from, var int: y) =
  if from = length(c) then
    y = x[from]
  elseif from + 1 = length(c) then
    queenc_choice(c[from], x[from], x[from + 1], y)
  else
    let { var int: rest } in
      queenc_first_true(c, x, from + 1, rest) /\ queenc_choice(c[from], x[from], rest, y)
  endif;
