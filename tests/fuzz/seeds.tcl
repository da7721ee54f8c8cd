# Writes the fuzzers' first inputs, from the specimens, to build/seeds.
source [file join [file dirname [info script]] ../fault/specimens.tcl]

proc plant {fuzzer name bytes} {
  file mkdir $::build/seeds/$fuzzer
  set channel [open $::build/seeds/$fuzzer/[regsub -all {\W+} $name -] wb]
  try {puts -nonewline $channel $bytes} finally {close $channel}
}

foreach {name learning} [sql {SELECT name, sql FROM large_specimens}] {
  dict set specimens $name model [one $learning]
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
# The declaration fuzzer picks a statement by the size of its input.
foreach text {
  classes=on {follow=2, as_of=made} {length > 3} {folds=3, group=wood} {time=made} sum(length)
  {<oak, [1, 3] or missing, not {a, b}>} {{"length": {"min": 1, "below": 4}, "shape": ["a", null]}}
} {
  foreach padding [upto 10] {plant declaration "$text $padding" $text[string repeat " " $padding]}
}

# The first character picks one of the declarations in values.c, and # is a digit that grows.
foreach {declarations pattern} {
  {2 3 :} {$#,250.75} {2 ;} {#.250,5 kg} {2 :} {(#)} {2 3} {#.5%} {2 3} 170000000# {2 9} {Word #}
  {2 3 6} {2024-0#-1#T1#:30:00+02:00} {2 7} {2#.0#.2024} {2 6} {Mar #, 2024 #:05 PM} {2 8} {#:15 AM}
  {2 4} {error # at node a#: timeout after #00 ms} {2 5} {{"a": {"b": #}, "c": "x#", "d": [#]}}
} {
  set lines [lmap digit {1 2 3 4 5 6 7 8 9} {string map [list # $digit] $pattern}]
  foreach first $declarations {plant values "[incr number]" $first[join $lines \n]}
}

db close
file delete -force $scratch
