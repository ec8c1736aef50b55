% Set variables become Booleans.
include "nosets.mzn";

% From release 2.7.6 its `set_le_reif` leaves the Boolean free where the left set is empty. So sets are ordered by
% `set_lt` alone, and every operator needs a body, since a negated one would become `set_le` again.
function var bool: '<'(var set of $$E: s, var set of $$E: t) = set_lt(s, t);
function var bool: '>'(var set of $$E: s, var set of $$E: t) = set_lt(t, s);
function var bool: '<='(var set of $$E: s, var set of $$E: t) = not set_lt(t, s);
function var bool: '>='(var set of $$E: s, var set of $$E: t) = not set_lt(s, t);

% MiniZinc half-reifies only what is declared.
predicate int_eq_imp(var int: a, var int: b, var bool: r);
predicate int_ne_imp(var int: a, var int: b, var bool: r);
predicate int_le_imp(var int: a, var int: b, var bool: r);
predicate int_lt_imp(var int: a, var int: b, var bool: r);
predicate int_lin_eq_imp(array[int] of int: as, array[int] of var int: bs, int: c, var bool: r);
predicate int_lin_ne_imp(array[int] of int: as, array[int] of var int: bs, int: c, var bool: r);
predicate int_lin_le_imp(array[int] of int: as, array[int] of var int: bs, int: c, var bool: r);
predicate set_in_imp(var int: x, set of int: S, var bool: r);
predicate bool_eq_imp(var bool: a, var bool: b, var bool: r);
predicate bool_le_imp(var bool: a, var bool: b, var bool: r);
predicate bool_lt_imp(var bool: a, var bool: b, var bool: r);
predicate bool_and_imp(var bool: a, var bool: b, var bool: r);
predicate bool_or_imp(var bool: a, var bool: b, var bool: r);
predicate bool_xor_imp(var bool: a, var bool: b, var bool: r);
predicate array_bool_and_imp(array[int] of var bool: as, var bool: r);
predicate array_bool_or_imp(array[int] of var bool: as, var bool: r);
predicate bool_clause_imp(array[int] of var bool: xs, array[int] of var bool: ys, var bool: b);

% The global constraints that queenc encodes itself. FlatZinc's arrays all start at 1, so `first` tells
% where the model's started.
predicate queenc_all_different(array[int] of var int: xs);
predicate queenc_circuit(array[int] of var int: successors, int: first);
predicate queenc_subcircuit(array[int] of var int: successors, int: first);
predicate queenc_inverse(array[int] of var int: xs, int: first_of_xs, array[int] of var int: ys, int: first_of_ys);
predicate queenc_lex_less(array[int] of var int: xs, array[int] of var int: ys);
predicate queenc_lex_lesseq(array[int] of var int: xs, array[int] of var int: ys);
predicate queenc_disjunctive(array[int] of var int: starts, array[int] of var int: durations);
predicate queenc_disjunctive_strict(array[int] of var int: starts, array[int] of var int: durations);
predicate queenc_cumulative(
  array[int] of var int: starts, array[int] of var int: durations, array[int] of var int: demands, var int: capacity
);
predicate queenc_diffn(
  array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy
);
predicate queenc_diffn_nonstrict(
  array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy
);
predicate queenc_bin_packing_capa(
  array[int] of var int: capacities, int: first, array[int] of var int: bins, array[int] of int: weights
);
predicate queenc_bin_packing_load(
  array[int] of var int: loads, int: first, array[int] of var int: bins, array[int] of int: weights
);
predicate queenc_cardinality(array[int] of var int: xs, array[int] of int: values, array[int] of var int: counts);
predicate queenc_choice(var bool: condition, var int: if_true, var int: if_false, var int: y);

% How many of `xs` are `value`, compared with `n`.
predicate queenc_count_eq(array[int] of var int: xs, var int: value, var int: n);
predicate queenc_count_le(array[int] of var int: xs, var int: value, var int: n);
predicate queenc_count_ge(array[int] of var int: xs, var int: value, var int: n);

% Tables come row after row. `next` has a row for each state from 1, and a column for each letter.
predicate queenc_table(array[int] of var int: xs, array[int] of int: cells);
predicate queenc_regular(
  array[int] of var int: word, set of int: letters, array[int] of int: next, int: start, set of int: accepting
);
predicate queenc_int_element2d(
  var int: row, var int: column, set of int: rows, set of int: columns, array[int] of var int: cells, var int: y
);
predicate queenc_bool_element2d(
  var int: row, var int: column, set of int: rows, set of int: columns, array[int] of var bool: cells, var bool: y
);
