% A set variable is a Boolean for each value that it may hold. This takes the place of MiniZinc's own file,
% whose reified `<=` is wrong from release 2.7.6.

function set of int: queenc_members(array[int] of bool: bits) :: promise_total =
  {value | value in index_set(bits) where bits[value]};
function var set of int: queenc_members(array[int] of var bool: bits) :: output_only;

% MiniZinc evaluates a call once, so a set keeps its Booleans.
function var bool: queenc_bit(var set of int: s, int: value) :: promise_total = let { var bool: bit } in bit;

function array[int] of var bool: queenc_bits(var set of int: s) :: promise_total =
  let {
    set of int: span = if ub(s) = {} then 1..0 else min(ub(s))..max(ub(s)) endif;
    array[span] of var bool: bits =
      array1d(span, [if value in ub(s) then queenc_bit(s, value) else false endif | value in span]);
    constraint (s = queenc_members(bits)) :: is_reverse_map;
  } in bits;

predicate mzn_reverse_map_var(var set of int: x) =
  let { array[int] of var bool: bits = queenc_bits(x) } in true;

% Not `ub`, which may have shrunk since the Booleans were made, before they are told.
function set of int: queenc_span(var set of int: s) =
  if is_fixed(s) then fix(s) else index_set(queenc_bits(s)) endif;

function var bool: queenc_has(var set of int: s, int: value) :: promise_total =
  if is_fixed(s) then value in fix(s) elseif value in queenc_span(s) then queenc_bits(s)[value] else false endif;

predicate queenc_holds(var set of int: s, var int: x) =
  if is_fixed(x) then queenc_has(s, fix(x)) elseif is_fixed(s) then x in fix(s) else queenc_bits(s)[x] endif;

predicate queenc_within(var set of int: s, var set of int: t) =
  forall (value in queenc_span(s)) (queenc_has(s, value) -> queenc_has(t, value));

predicate queenc_same(var set of int: s, var set of int: t) =
  forall (value in queenc_span(s) union queenc_span(t)) (queenc_has(s, value) <-> queenc_has(t, value));

% Sets are ordered as their sorted lists are. At the least value that only one has, that one is the lesser,
% unless the other has ended.
function var bool: queenc_precedes(var set of int: s, var set of int: t) :: promise_total =
  let {
    array[int] of int: values = [value | value in queenc_span(s) union queenc_span(t)];
    int: end = length(values) + 1;
    array[1..end] of var bool: s_goes_on;
    array[1..end] of var bool: t_goes_on;
    array[1..end] of var bool: precedes;
    constraint not s_goes_on[end] /\ not t_goes_on[end] /\ not precedes[end];
    constraint forall (i in index_set(values)) (
      let { var bool: in_s = queenc_has(s, values[i]); var bool: in_t = queenc_has(t, values[i]) } in
        (s_goes_on[i] <-> in_s \/ s_goes_on[i + 1]) /\
        (t_goes_on[i] <-> in_t \/ t_goes_on[i + 1]) /\
        (precedes[i] <->
          t_goes_on[i] /\ (not s_goes_on[i] \/ in_s /\ not in_t \/ (in_s <-> in_t) /\ precedes[i + 1]))
    );
  } in precedes[1];

predicate set_in(var int: x, var set of int: s) = queenc_holds(s, x);
predicate set_subset(var set of int: s, var set of int: t) = queenc_within(s, t);
predicate set_superset(var set of int: s, var set of int: t) = queenc_within(t, s);
predicate set_eq(var set of int: s, var set of int: t) = queenc_same(s, t);
predicate set_ne(var set of int: s, var set of int: t) = not queenc_same(s, t);
predicate set_lt(var set of int: s, var set of int: t) = queenc_precedes(s, t);
predicate set_le(var set of int: s, var set of int: t) = not queenc_precedes(t, s);

predicate set_in_reif(var int: x, var set of int: s, var bool: b) = b <-> queenc_holds(s, x);
predicate set_subset_reif(var set of int: s, var set of int: t, var bool: b) = b <-> queenc_within(s, t);
predicate set_superset_reif(var set of int: s, var set of int: t, var bool: b) = b <-> queenc_within(t, s);
predicate set_eq_reif(var set of int: s, var set of int: t, var bool: b) = b <-> queenc_same(s, t);
predicate set_ne_reif(var set of int: s, var set of int: t, var bool: b) = b <-> not queenc_same(s, t);
predicate set_lt_reif(var set of int: s, var set of int: t, var bool: b) = b <-> queenc_precedes(s, t);
predicate set_le_reif(var set of int: s, var set of int: t, var bool: b) = b <-> not queenc_precedes(t, s);

predicate set_card(var set of int: s, var int: x) =
  bool_lin_eq([1 | value in queenc_span(s)], [queenc_has(s, value) | value in queenc_span(s)], x);

predicate set_intersect(var set of int: s, var set of int: t, var set of int: r) =
  forall (value in queenc_span(r) union (queenc_span(s) intersect queenc_span(t))) (
    queenc_has(r, value) <-> queenc_has(s, value) /\ queenc_has(t, value)
  );

predicate set_union(var set of int: s, var set of int: t, var set of int: r) =
  forall (value in queenc_span(r) union queenc_span(s) union queenc_span(t)) (
    queenc_has(r, value) <-> queenc_has(s, value) \/ queenc_has(t, value)
  );

predicate set_diff(var set of int: s, var set of int: t, var set of int: r) =
  forall (value in queenc_span(r) union queenc_span(s)) (
    queenc_has(r, value) <-> queenc_has(s, value) /\ not queenc_has(t, value)
  );

predicate set_symdiff(var set of int: s, var set of int: t, var set of int: r) =
  forall (value in queenc_span(r) union queenc_span(s) union queenc_span(t)) (
    queenc_has(r, value) <-> (queenc_has(s, value) xor queenc_has(t, value))
  );

% An operator's result gets its Booleans at once. MiniZinc would drop a call that it had yet to expand.
function var set of int: set_intersect(var set of int: s, var set of int: t) :: promise_total =
  let { var set of ub(s) intersect ub(t): r; constraint set_intersect(s, t, r) } in r;
function var set of int: set_union(var set of int: s, var set of int: t) :: promise_total =
  let { var set of ub(s) union ub(t): r; constraint set_union(s, t, r) } in r;
function var set of int: set_diff(var set of int: s, var set of int: t) :: promise_total =
  let { var set of ub(s): r; constraint set_diff(s, t, r) } in r;
function var set of int: set_symdiff(var set of int: s, var set of int: t) :: promise_total =
  let { var set of ub(s) union ub(t): r; constraint set_symdiff(s, t, r) } in r;

predicate array_set_element(var int: idx, array[int] of set of int: xs, var set of int: y) =
  idx in index_set(xs) /\
  forall (value in queenc_span(y) union array_union(xs)) (
    queenc_has(y, value) <-> idx in {i | i in index_set(xs) where value in xs[i]}
  );

predicate array_var_set_element(var int: idx, array[int] of var set of int: xs, var set of int: y) =
  idx in index_set(xs) /\
  forall (value in queenc_span(y) union array_union([queenc_span(s) | s in xs])) (
    array_var_bool_element(idx, [queenc_has(s, value) | s in xs], queenc_has(y, value))
  );

annotation set_search(array[int] of var set of int: x, ann: select, ann: choice, ann: explore) =
  let {
    bool: is_descending = choice = indomain_max \/ choice = outdomain_max;
    ann: truth = if choice = outdomain_min \/ choice = outdomain_max then indomain_min else indomain_max endif;
  } in seq_search([
    let { array[int] of var bool: bits = [queenc_has(s, value) | value in queenc_span(s)] } in
      bool_search(if is_descending then reverse(bits) else bits endif, input_order, truth, explore)
    | s in x
  ]);

annotation warm_start(array[int] of var set of int: x, array[int] of set of int: v) =
  let { set of int: given = 1..min(length(x), length(v)) } in warm_start(
    [queenc_has(array1d(x)[i], value) | i in given, value in queenc_span(array1d(x)[i])],
    [value in array1d(v)[i] | i in given, value in queenc_span(array1d(x)[i])]
  );
