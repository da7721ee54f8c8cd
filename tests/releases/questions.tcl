# The harness, with the SQL function that recorded questions call.
source [file join [file dirname [info script]] ../harness.tcl]

# The values of an expression for the first rows of a table.
proc evaluated {expression table} {db eval "SELECT $expression FROM $table ORDER BY id LIMIT 40"}

proc open_fixture {path} {
  db close
  connect db $path
  db function evaluated evaluated
}
