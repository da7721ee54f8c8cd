# Random tables for the tests of segments and changes.
source [file join [file dirname [info script]] ../harness.tcl]

db function uniform ::tcl::mathfunc::rand
db function normal {apply {{} {expr {sqrt(-2 * log(rand())) * cos(6.283185307 * rand())}}}}

# SQL for one of the first `count` letters.
proc letter {count} {return "char(97 + CAST(uniform() * $count AS INT))"}

# Makes a table of `rows` rows. `columns` is a list of names and expressions, and `derived` is SQL
# for more columns, which may use those.
proc generate {name rows columns {derived ""}} {
  set drawn [join [lmap {column value} $columns {string cat "$value AS $column"}] ", "]
  sql "DROP TABLE IF EXISTS $name; CREATE TABLE $name AS
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $rows),
         drawn AS MATERIALIZED (SELECT $drawn FROM n)
    SELECT * [expr {$derived eq "" ? "" : ", $derived"}] FROM drawn"
}

set usual [list a [letter 3] b [letter 4] c [letter 2] x {CAST(uniform() * 100 AS INT)}]

proc near {actual expected what} {
  if {abs($actual - $expected) > 1e-9 * (1 + abs($expected))} {same $actual $expected $what}
}

# Fails unless the number is within the bounds.
proc within {actual low high what} {
  if {$actual < $low || $actual > $high} {same $actual "from $low to $high" $what}
}
