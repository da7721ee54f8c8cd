# Tables with a planted concept, for the tests of rule sets.

# Fills table `t` with rows from `makers`, a dictionary of column names and scripts that give an SQL
# value. Column `truth` is the concept, and `y` is that but wrong in a share `noise` of the rows.
proc plant {count makers concept {noise 0}} {
  sql "DROP TABLE IF EXISTS t; CREATE TABLE t([join [dict keys $makers] ,], truth, y)"
  set rows [lmap _ [upto $count] {
    string cat ( [join [lmap maker [dict values $makers] {eval $maker}] ,] ", 0, [chance $noise])"
  }]
  sql "INSERT INTO t VALUES [join $rows ,];
    UPDATE t SET truth = ($concept) IS TRUE, y = (($concept) IS TRUE) <> y"
}

# Learns rules for `y` from the rows of a table that meet a condition.
proc learnt {{declaration ""} {where 1} {table t}} {
  set source "SELECT * FROM $table WHERE $where"
  set declaration [string trimright "truth ignore, family=rules, $declaration" ", "]
  one {SELECT vs_fit($source, 'y', NULL, $declaration)}
}

proc conditions {model} {one {SELECT sum(conditions) FROM vs_rules(@model)}}

# The share of the rows that meet a condition for which a model gives the planted concept.
proc agreement {model {where 1}} {
  set source "SELECT * FROM t WHERE $where"
  one {SELECT avg(predict = row ->> 'truth') FROM vs_classify(@model, $source)}
}

proc at_least {actual least what} {
  if {$actual < $least} {error "$what: $actual is below $least"}
}

set mixed {
  wood {quote [pick {oak ash elm yew fir}]}
  shape {quote [pick {round flat square}]}
  length {between 0 999}
  width {expr {[between 0 9999] / 100.0}}
  knots {between 0 5}
  damp {between 0 1}
}
set cases {wood = 'oak' AND length >= 400 OR shape <> 'flat' AND width < 25 OR knots >= 5 AND damp}
# No short rule set says this exactly.
set slanted {length / 10.0 + width + 10 * knots > 125}
