% A table of transitions for each letter.
predicate fzn_regular_nfa(
  array[int] of var int: xs, int: Q, set of int: S, array[int, int] of set of int: d, int: q0, set of int: F
) =
  let {
    array[int] of int: moves = [cell | q in 1..Q, letter in S, next in d[q, letter], cell in [q, letter, next]];
    array[int] of var int: word = array1d(xs);
    array[0..length(xs)] of var 1..Q: state;
  } in
    state[0] = q0 /\
    forall (i in index_set(word)) (queenc_table([state[i - 1], word[i], state[i]], moves)) /\
    state[length(xs)] in F;
