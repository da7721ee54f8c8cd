# What every test file starts with: tcltest, a connection `db` with the extension loaded, and the
# helpers below. A file ends with `finish`. VS_BUILD names the folder of the build under test.

package require Tcl 8.6
package require tcltest 2.5
package require sqlite3
namespace import tcltest::*
encoding system utf-8

set root [file dirname [file dirname [file normalize [info script]]]]
set build [file join $root [expr {[info exists env(VS_BUILD)] ? $env(VS_BUILD) : "build"}]]
set library [file join $build vs]
set scratch [file join $build scratch [pid]]
file delete -force $scratch
file mkdir $scratch
configure -tmpdir $scratch {*}$argv
source [file join $root tests random.tcl]

proc is_sanitized {} {expr {[file tail $::build] eq "sanitized"}}

# Opens a connection as the command `name`. NULL reads as the word NULL.
proc connect {name {path :memory:} args} {
  sqlite3 $name $path {*}$args
  $name nullvalue NULL
  $name enable_load_extension 1
  $name eval {SELECT load_extension($::library)}
  $name eval {PRAGMA trusted_schema = OFF}
  $name function unguarded unguarded
}

# Exported SQL without its commonest guards, for tests of what was learnt. Also an SQL function.
proc unguarded {text} {
  set text [regsub -all {lower\(trim\(([^,()]+), char\([0-9,]+\)\)\)} $text {\1}]
  set text [regsub -all {BETWEEN (\S+) AND 9e999} $text {>= \1}]
  regsub -all { COLLATE BINARY| AND \S+ <= 9e999} $text {}
}

# Runs SQL on `db` in the caller's scope, and returns all values in one flat list.
proc sql {text} {uplevel 1 [list db eval $text]}

# The first value of the first row. Bind a blob as @name.
proc one {text} {uplevel 1 [list db onecolumn $text]}

# Checks that SQL gives the list `expected`, however that is laid out.
proc check {name text expected} {
  uplevel 1 [list test $name {} -body [list db eval $text] -result [list {*}$expected]]
}

# Checks that SQL fails with a message that matches the glob pattern.
proc refuses {name text pattern} {
  uplevel 1 [list test $name {} -body [list db eval $text] -returnCodes error -match glob \
    -result $pattern]
}

# For properties: fails the enclosing test unless the two are the same string.
proc same {actual expected {what ""}} {
  if {$actual ne $expected} {error "$what\n  expected: $expected\n  actual:   $actual"}
}

# Text as an SQL literal.
proc quote {text} {return '[string map {' ''} $text]'}

proc read_file {path} {
  set channel [open $path]
  try {read $channel} finally {close $channel}
}

proc write_file {path text} {
  set channel [open $path w]
  try {puts -nonewline $channel $text} finally {close $channel}
}

# Runs a script in the sqlite3 shell, in the scratch folder, and returns what it prints. The build
# under test takes the place of `.load build/vs`, and sql/ is the checkout's.
proc shell {script {database :memory:}} {
  set script [string map [list ".load build/vs" ".load '$::library'"] $script]
  if {![file exists $::scratch/sql]} {file link -symbolic $::scratch/sql $::root/sql}
  set previous [pwd]
  cd $::scratch
  try {exec sqlite3 -bail -batch -init /dev/null $database << $script 2>@1} finally {cd $previous}
}

# Runs sql/NAME.sql on a new database, reopens `db` on it, and returns what the recipe printed.
proc recipe {name} {
  set database [file join $::scratch $name.db]
  db close
  file delete $database
  try {shell [read_file $::root/sql/$name.sql] $database} finally {connect db $database}
}

proc finish {} {
  db close
  file delete -force {*}[glob -nocomplain -directory $::scratch *]
  cleanupTests
  file delete -force $::scratch
}

connect db
