\ queenc export, format version 1
\ problem: most queens on a board of 6, 1 pin
\ variables: q_ROW_COL is a square, counted from 1 at the top left
\ `queenc decode` reads the next lines; keep them as they are
\ queenc|{"format":"lp","problem":{"board":{"n":6,"pins":[[1,1]],"blocked":[],"diagonals":[],"maximize":true}},"fixed":[[1,1]],"encoding":null,"objective_offset":1,"bloc|
\ queenc|ks":[{"name":"q","domain":"boolean","indices":{"listed":{"arity":2,"tuples":[2,3,2,4,2,5,2,6,3,2,3,4,3,5,3,6,4,2,4,3,4,5,4,6,5,2,5,3,5,4,5,6,6,2,6,3,6,4,6,5]}},|
\ queenc|"first":0,"encoding":null,"prefix":"q","spelled":true}]}|
Maximize
 obj: q_2_3 + q_2_4 + q_2_5 + q_2_6 + q_3_2 + q_3_4 + q_3_5 + q_3_6 + q_4_2 + q_4_3 + q_4_5 + q_4_6 + q_5_2
   + q_5_3 + q_5_4 + q_5_6 + q_6_2 + q_6_3 + q_6_4 + q_6_5
Subject To
 row_2: q_2_3 + q_2_4 + q_2_5 + q_2_6 <= 1
 row_3: q_3_2 + q_3_4 + q_3_5 + q_3_6 <= 1
 row_4: q_4_2 + q_4_3 + q_4_5 + q_4_6 <= 1
 row_5: q_5_2 + q_5_3 + q_5_4 + q_5_6 <= 1
 row_6: q_6_2 + q_6_3 + q_6_4 + q_6_5 <= 1
 col_2: q_3_2 + q_4_2 + q_5_2 + q_6_2 <= 1
 col_3: q_2_3 + q_4_3 + q_5_3 + q_6_3 <= 1
 col_4: q_2_4 + q_3_4 + q_5_4 + q_6_4 <= 1
 col_5: q_2_5 + q_3_5 + q_4_5 + q_6_5 <= 1
 col_6: q_2_6 + q_3_6 + q_4_6 + q_5_6 <= 1
 anti_5: q_2_3 + q_3_2 <= 1
 anti_6: q_2_4 + q_4_2 <= 1
 anti_7: q_2_5 + q_3_4 + q_4_3 + q_5_2 <= 1
 anti_8: q_2_6 + q_3_5 + q_5_3 + q_6_2 <= 1
 anti_9: q_3_6 + q_4_5 + q_5_4 + q_6_3 <= 1
 anti_10: q_4_6 + q_6_4 <= 1
 anti_11: q_5_6 + q_6_5 <= 1
 diag_m3: q_2_5 + q_3_6 <= 1
 diag_m2: q_2_4 + q_3_5 + q_4_6 <= 1
 diag_m1: q_2_3 + q_3_4 + q_4_5 + q_5_6 <= 1
 diag_1: q_3_2 + q_4_3 + q_5_4 + q_6_5 <= 1
 diag_2: q_4_2 + q_5_3 + q_6_4 <= 1
 diag_3: q_5_2 + q_6_3 <= 1
Binaries
 q_2_3 q_2_4 q_2_5 q_2_6 q_3_2 q_3_4 q_3_5 q_3_6 q_4_2 q_4_3 q_4_5 q_4_6 q_5_2 q_5_3 q_5_4 q_5_6 q_6_2
   q_6_3 q_6_4 q_6_5
End
