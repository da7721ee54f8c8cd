# Records a database of this build's models and vs tables, with the answers that they give, for
# releases.test. Run it once for each new format version:
#
#     tclsh tests/releases/record.tcl
#
# A file that a release has recorded is never recorded again.
source [file join [file dirname [info script]] .. harness.tcl]

sql [read_file $root/tests/fault/specimens.sql]
sql {CREATE TABLE models(name PRIMARY KEY, model); CREATE TABLE answers(question, answer)}
set instances {
  row {{wood, shape, length, grade, size, made} parts}
  objects {instance {groups WHERE structure = 'objects'}}
  scene {instance {groups WHERE structure = 'scene'}}
}

proc record {question} {
  set answer [sql $question]
  sql {INSERT INTO answers VALUES ($question, $answer)}
}

proc record_model {model structure} {
  lassign [dict get $::instances $structure] arguments rows
  record "SELECT vs_status($model), vs_info($model) ->> 'positives', vs_info($model) ->> 'negatives'"
  if {[one "SELECT vs_status($model)"] eq "collapsed"} return
  record "SELECT vs_covers($model, $arguments), vs_predict($model, $arguments) FROM $rows ORDER BY id"
}

foreach {name structure learning} [sql {SELECT name, structure, sql FROM specimens}] {
  sql "INSERT INTO models SELECT \$name, ($learning)"
  record_model "(SELECT model FROM models WHERE name = [quote $name])" $structure
}

foreach {table option label} {exact_table {} {length < 6} tolerant_table errors=auto, noisy rules_table family=rules, either} {
  set columns [lindex [dict get $instances row] 0]
  sql "CREATE VIRTUAL TABLE $table USING vs($option $columns date);
       INSERT INTO $table SELECT $label, $columns FROM parts WHERE id <= 30;
       DELETE FROM $table WHERE rowid = 7"
  record "SELECT rowid, * FROM $table"
  record_model "(SELECT vs_model FROM $table)" row
}

set path $root/tests/releases/format-[one {SELECT vs_info(model) ->> 'format' FROM models}].db
sql {DROP TABLE readers; DROP TABLE specimens; PRAGMA page_size = 1024; VACUUM INTO $path}
puts $path
file delete -force $scratch
