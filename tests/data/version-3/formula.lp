\ queenc export, format version 3
\ problem: the formula or.cnf
Minimize
 obj: 0 x_1
Subject To
 clause_1: x_1 <= 0
 clause_2: x_1 + x_2 >= 1
Binaries
 x_1 x_2
\ `queenc decode` reads the next lines; keep them as they are
\ queenc|{"format":"lp","problem":{"dimacs":{"name":"or.cnf","source":"p cnf 2 2\n-1 0\n1 2 0\n"}},"fixed":[],"encoding":null,"objective_offset":0,"modest":true,"blocks"|
\ queenc|:[{"name":"x","domain":"boolean","indices":{"grid":[[1,2]]},"first":0,"encoding":null,"prefix":"x","spelled":true}]}|
End
