% Every word has a run: a letter that is not in the alphabet leads to the state 0, which is never left.
predicate fzn_regular_set_reif(
  array[int] of var int: xs, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b
) =
  let {
    int: other = max(S) + 1;
    array[0..Q, min(S)..other] of int: next = array2d(
      0..Q, min(S)..other, [if q > 0 /\ letter in S then d[q, letter] else 0 endif | q in 0..Q, letter in min(S)..other]
    );
    array[int] of var min(S)..other: word = [if x in S then x else other endif | x in xs];
    array[0..length(xs)] of var 0..Q: state;
  } in
    state[0] = q0 /\
    forall (i in index_set(word)) (state[i] = next[state[i - 1], word[i]]) /\
    (b <-> state[length(xs)] in F);

predicate fzn_regular_reif(
  array[int] of var int: xs, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b
) =
  fzn_regular_set_reif(xs, Q, S, d, q0, F, b);
