% A table of edges for each level.
predicate fzn_cost_mdd(
  array[int] of var int: xs,
  int: N,
  array[int] of int: level,
  int: E,
  array[int] of int: from,
  array[int] of set of int: label,
  array[int] of int: cost,
  array[int] of int: to,
  var int: total_cost
) =
  let {
    array[int] of var int: word = array1d(xs);
    array[int] of set of int: edges = [{e | e in 1..E where level[from[e]] = i} | i in index_set(word)];
    array[int] of var int: node = [1] ++ [let { var {to[e] | e in out}: next } in next | out in edges];
    array[int] of var int: paid = [let { var {cost[e] | e in out}: price } in price | out in edges];
  } in
    total_cost = sum(paid) /\
    forall (i in index_set(word)) (
      queenc_table(
        [node[i], word[i], node[i + 1], paid[i]],
        [cell | e in edges[i], value in label[e] intersect dom(word[i]), cell in [from[e], value, to[e], cost[e]]]
      )
    );
