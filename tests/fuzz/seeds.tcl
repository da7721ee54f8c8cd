# Writes the fuzzers' first inputs, from the specimens, to build/seeds.
source [file join [file dirname [info script]] ../fault/specimens.tcl]

proc plant {fuzzer name bytes} {
  file mkdir $::build/seeds/$fuzzer
  set channel [open $::build/seeds/$fuzzer/[regsub -all {\W+} $name -] wb]
  try {puts -nonewline $channel $bytes} finally {close $channel}
}

foreach name [dict keys $specimens] {
  set model [specimen $name]
  plant blob $name $model
  plant declaration $name [one {SELECT vs_info(@model) ->> 'declaration'}]
}
foreach {id instance} [sql {SELECT id, instance FROM groups
                            UNION ALL SELECT 0, vs_row('grade', 2.5, 'wood', 'oak')}] {
  plant blob "instance $id" $instance
}
plant declaration quotes {"a ""b""" range(-1e3, 1000, 0.5), [c d] set('x, y', `z`, 1, 2, 3, 0), w ignore}
plant declaration options {a, b, family=rules, max_rules=3, max_conditions=2, confidence=0.9, positive_weight=2}

db close
file delete -force $scratch
