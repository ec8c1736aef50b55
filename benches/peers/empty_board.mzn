% N queens for Gecode. Its own propagators are named, since some builds of MiniZinc decompose `alldifferent`.
predicate all_different_int(array[int] of var int: x);
predicate all_different_offset(array[int] of int: offset, array[int] of var int: x);

int: n;
array[1..n] of var 1..n: column;

constraint all_different_int(column);
constraint all_different_offset([row | row in 1..n], column);
constraint all_different_offset([-row | row in 1..n], column);

solve :: int_search(column, first_fail, indomain_random) :: restart_luby(500) satisfy;
