# Runs the benchmarks: the *.bench files beside this one, or those named on the command line.
#
# Each line is a CPU time, the best of several runs that take turns with those of its baseline, and
# their ratio. ROWS sets the usual table size, and ONLY a pattern for the lines to run.

package require sqlite3
set here [file dirname [file normalize [info script]]]
proc setting {name usual} {expr {[info exists ::env($name)] && $::env($name) ne "" ? $::env($name) : $usual}}
set build [file join $here ../.. [setting VS_BUILD build]]
set rows [setting ROWS 1000000]

proc reconnect {} {
  catch {db close}
  sqlite3 db :memory:
  db enable_load_extension 1
  foreach library {vs floor} {db eval {SELECT load_extension($::build || '/' || $library)}}
  db eval {PRAGMA temp_store = MEMORY}
}

proc wanted {name} {string match [setting ONLY *] $name}

# Whether a table is worth making for the lines that are named "shape: ...".
proc needed {shape} {string match [lindex [split [setting ONLY *] :] 0] $shape}

# The best time of each statement. `value` is bound to ?1, as a blob.
proc best_times {statements value} {
  set best [lrepeat [llength $statements] Inf]
  for {set runs 0; set spent 0} {$runs < 2 && $spent < 10 || $runs < 7 && $spent < 2} {incr runs} {
    set best [lmap statement $statements time $best {
      set seconds [db onecolumn {SELECT seconds($statement, @value)}]
      set spent [expr {$spent + $seconds}]
      expr {min($time, $seconds)}
    }]
  }
  return $best
}

proc report {name text} {puts [format "%-62s %s" $name $text]}

proc report_ratio {name time base baseline_name} {
  report $name [format "%9.1f ms %7.2fx %s" [expr {1000 * $time}] [expr {$time / max($base, 1e-6)}] \
    $baseline_name]
}

proc versus {name statement baseline_name baseline {value ""}} {
  if {![wanted $name]} return
  report_ratio $name {*}[best_times [list $statement $baseline] $value] $baseline_name
}

# Times a statement against itself with the floor in place of the extension.
proc against_floor {name statement {value ""}} {
  regsub -all {vs_(learn_rules|learn|merge|objects|scene|tree)\(} $statement floor_learn( floor
  regsub -all {vs_[a-z]+\(} $floor floor_covers( floor
  versus $name $statement floor $floor $value
}

# Times one run of a statement that has no baseline, and whose work a second run would find cached.
proc once {name statement {value ""}} {
  if {![wanted $name]} return
  report $name [format "%9.1f ms" [expr {1000 * [db onecolumn {SELECT seconds($statement, @value)}]}]]
}

proc memory {name statement} {
  if {![wanted $name]} return
  db eval {SELECT peak_bytes(), seconds($statement)}
  report $name [format "%9.2f MB at most" [expr {[db onecolumn {SELECT peak_bytes()}] / 1e6}]]
}

# "c1, c2, ..." or, with a template in which # is the number, a list of those.
proc columns {count {template c#}} {
  for {set i 1} {$i <= $count} {incr i} {lappend all [string map [list # $i] $template]}
  join $all ", "
}

# Creates table `name` of c1, c2, ... from a template for their values, and a label computed from them.
proc generate {name count width value label} {
  db eval "DROP TABLE IF EXISTS $name; CREATE TABLE $name AS
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $count)
    SELECT *, $label AS label FROM (SELECT i, [columns $width "$value AS c#"] FROM n LIMIT -1)"
}

# Learns from a table, stores the model in `models`, and returns it.
proc store {name statement} {
  db eval "CREATE TABLE IF NOT EXISTS models(name PRIMARY KEY, model);
    REPLACE INTO models SELECT \$name, ($statement)"
  db onecolumn {SELECT model FROM models WHERE name = $name}
}

proc stored {name} {return "(SELECT model FROM models WHERE name = '$name')"}

# Values of each type, and a conjunction over them that about one row in eight satisfies.
set planted {
  text {
    {substr('ashelmoakyewfir', 1 + noise(i, #) % 2 * 3 * (1 + noise(i, -#) % 4), 3) || 'wood'}
    {c1 = 'ashwood' AND c3 = 'ashwood' AND c6 = 'ashwood'}
  }
  integer {{noise(i, #) % 1000} {c1 < 500 AND c3 BETWEEN 200 AND 700 AND c6 >= 500}}
  real {{noise(i, #) / 4294967296.0} {c1 < 0.5 AND c3 BETWEEN 0.2 AND 0.7 AND c6 >= 0.5}}
  numeral {{CAST(noise(i, #) % 100000 / 100.0 AS TEXT)} {c1 + 0 < 500 AND c3 + 0 > 500 AND c6 + 0 > 500}}
}

reconnect
puts "SQLite [db version], sqlite-vs [db onecolumn {SELECT vs_version()}], $rows rows"
foreach pattern [expr {[llength $argv] ? $argv : "*"}] {
  foreach path [lsort [glob -directory $here $pattern.bench]] {
    puts "\n[file rootname [file tail $path]]"
    reconnect
    source $path
  }
}
