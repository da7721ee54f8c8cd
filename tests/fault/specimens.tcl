# The harness, with the probe's commands and with specimens.sql loaded into `db`. `specimens` maps
# each name to a dictionary of its structure, the SQL that learns it, and the model.

load [file normalize [file join [file dirname [info script]] ../../build/probe.so]]
watch_heap
source [file join [file dirname [info script]] ../harness.tcl]

testConstraint uninstrumented [expr {[file tail $build] ni {coverage sanitized}}]

set specimens_sql [read_file $root/tests/fault/specimens.sql]
sql $specimens_sql
foreach {name structure learning} [sql {SELECT * FROM specimens}] {
  dict set specimens $name [dict create structure $structure learning $learning model [one $learning]]
}

proc specimen {name} {dict get $::specimens $name model}

proc readers {structure} {sql {SELECT sql FROM readers WHERE ifnull(structure = $structure, 1)}}

# The result code, and the values or the error as one string of bytes.
proc outcome {connection text {model ""}} {lrange [attempt $connection $text $model none 0] 1 end}

# A script that learns every specimen and puts it through every reader that takes it.
proc specimens_script {} {
  set script "$::specimens_sql; CREATE TABLE models(name, model);"
  dict for {name specimen} $::specimens {
    dict with specimen {}
    append script "INSERT INTO models SELECT [quote $name], ($learning);"
    foreach reader [readers $structure] {
      if {[lindex [outcome db $reader $model] 0]} continue
      append script [string map [list ?1 "(SELECT model FROM models WHERE name = [quote $name])"] $reader] \;
    }
  }
  return $script
}
