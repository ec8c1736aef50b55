% The costs are one sum, not a chain of running totals.
predicate fzn_cost_regular(
  array[int] of var int: xs,
  int: Q,
  int: S,
  array[int, int] of int: d,
  int: q0,
  set of int: F,
  array[int, int] of int: cost,
  var int: total_cost
) =
  let {
    array[int] of int: moves =
      [cell | q in 1..Q, letter in 1..S where d[q, letter] > 0, cell in [q, letter, d[q, letter], cost[q, letter]]];
    array[int] of var int: word = array1d(xs);
    array[0..length(xs)] of var 1..Q: state;
    array[index_set(word)] of var {price | price in cost}: paid;
  } in
    state[0] = q0 /\
    forall (i in index_set(word)) (queenc_table([state[i - 1], word[i], state[i], paid[i]], moves)) /\
    state[length(xs)] in F /\
    total_cost = sum(paid);
