# Records a database of this build's models and vs tables, with the answers that they give, for
# releases.test. Run it before the first release of each format version:
#
#     make && tclsh tests/releases/record.tcl
#
# It replaces the file of that version, so never commit its result once the version is released.
source [file join [file dirname [info script]] questions.tcl]

open_fixture :memory:
sql [read_file $root/tests/fault/specimens.sql]
sql {CREATE TABLE models(name PRIMARY KEY, model); CREATE TABLE answers(question, answer)}
set columns {wood, shape, length, grade, size, made}
set instances [list row [list $columns parts] \
  objects {instance {groups WHERE structure = 'objects'}} \
  scene {instance {groups WHERE structure = 'scene'}}]

proc record {question} {
  set answer [sql $question]
  sql {INSERT INTO answers VALUES ($question, $answer)}
}

# What exported SQL selects is pinned, and not its text.
proc record_export {model table} {
  record "SELECT evaluated(vs_sql($model), '$table'), evaluated(vs_sql($model, 'covers'), '$table')"
}

proc record_model {model structure} {
  lassign [dict get $::instances $structure] arguments rows
  record "SELECT vs_status($model), vs_info($model) ->> 'positives', vs_info($model) ->> 'negatives'"
  if {[one "SELECT vs_status($model)"] eq "collapsed"} return
  record "SELECT vs_covers(model, $arguments), vs_predict(model, $arguments),
    round(vs_vote(model, $arguments), 6) FROM (SELECT $model AS model), $rows ORDER BY id"
  if {$structure eq "row"} {record_export $model parts}
}

# Stores a model, and returns the subquery that reads it.
proc stored {name learning} {
  sql "INSERT INTO models SELECT \$name, ($learning)"
  return "(SELECT model FROM models WHERE name = [quote $name])"
}

foreach {name structure learning} [sql {SELECT name, structure, sql FROM specimens}] {
  record_model [stored $name $learning] $structure
}

foreach {name source learning} [sql {SELECT name, source, sql FROM large_specimens}] {
  set model [stored $name $learning]
  record "SELECT covers, predict, round(vote, 6) FROM vs_classify($model, '$source') LIMIT 40"
  record_export $model $source
}

foreach {table option label} {
  exact_table {} {length < 6} tolerant_table errors=auto, noisy rules_table family=rules, either
} {
  sql "CREATE VIRTUAL TABLE $table USING vs($option $columns date);
       INSERT INTO $table SELECT $label, $columns FROM parts WHERE id <= 30;
       DELETE FROM $table WHERE rowid = 7"
  record "SELECT rowid, * FROM $table"
  record_model "(SELECT vs_model FROM $table)" row
}

sql {CREATE VIRTUAL TABLE partitioned_table USING vs(wood partition, length, grade);
     INSERT INTO partitioned_table(label, wood, length, grade)
     SELECT length < iif(wood = 'oak', 4, 8), wood, length, grade FROM parts}
record {SELECT rowid, *, vs_info(vs_model) ->> 'examples', vs_predict(vs_model, 6, grade),
        round(vs_vote(vs_model, 6, grade), 6) FROM partitioned_table}

set path $root/tests/releases/format-[one {SELECT vs_info(model) ->> 'format' FROM models}].db
file delete $path
sql {DROP TABLE readers; DROP TABLE specimens; DROP TABLE large_specimens;
     PRAGMA page_size = 1024; VACUUM INTO $path}
puts $path
file delete -force $scratch
