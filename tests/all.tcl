# Runs test files, each in a process of its own and several at once, and closes with one line of
# totals. The arguments are patterns for a file's name or its path, such as `exact*`, `render/*` or
# `packages/c`. With none, it runs all but the packages' tests. VS_JOBS says how many run at once.

set directory [file dirname [file normalize [info script]]]
set totals {passed 0 failed 0 skipped 0}

proc is_wanted {name} {
  if {![llength $::argv]} {return [expr {![string match packages/* $name]}]}
  foreach pattern $::argv {
    if {[string match $pattern $name] || [string match $pattern [file tail $name]]} {return 1}
  }
  return 0
}

proc report {name output crashed seconds} {
  set summary {(?n)^\S+:\tTotal\t\d+\tPassed\t(\d+)\tSkipped\t(\d+)\tFailed\t(\d+)$}
  if {![regexp $summary $output -> passed skipped failed]} {
    lassign {0 0 0 1} passed skipped failed crashed
  }
  incr failed $crashed
  if {$failed} {puts $output}
  puts [format "%-40s %4d ok %s %6.1f s" $name $passed [expr {$failed ? "$failed FAILED" : ""}] $seconds]
  foreach count {passed failed skipped} {dict incr ::totals $count [set $count]}
}

# A coroutine that runs files until none is waiting.
proc run_files {} {
  while {[llength $::waiting]} {
    set ::waiting [lassign $::waiting name]
    set started [clock milliseconds]
    set channel [open |[list [info nameofexecutable] $::directory/$name.test 2>@1]]
    chan configure $channel -blocking 0
    chan event $channel readable [info coroutine]
    for {set output ""} {![eof $channel]} {append output [read $channel]} yield
    chan configure $channel -blocking 1
    report $name $output [catch {close $channel}] [expr {([clock milliseconds] - $started) / 1000.0}]
  }
  incr ::running -1
}

set names [lmap path [lsort [glob -tails -directory $directory */*.test */*/*.test]] {file rootname $path}]
set waiting [lmap name $names {expr {[is_wanted $name] ? $name : [continue]}}]
set jobs [expr {[info exists env(VS_JOBS)] ? $env(VS_JOBS) : [exec getconf _NPROCESSORS_ONLN]}]
set running $jobs
for {set job 0} {$job < $jobs} {incr job} {coroutine job$job run_files}
while {$running} {vwait running}

dict with totals {
  puts "$passed passed, $failed failed, $skipped skipped"
  exit [expr {$failed > 0 || $passed == 0}]
}
