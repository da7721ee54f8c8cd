# Runs the test files named on the command line (such as `exact` or `rules*`), or all of them,
# each in a process of its own, and closes with one line of totals.

set directory [file dirname [file normalize [info script]]]
set patterns [expr {[llength $argv] ? $argv : "*"}]
set totals {passed 0 failed 0 skipped 0}

foreach path [lsort [glob -directory $directory {*}[lmap p $patterns {string cat $p .test}]]] {
  set started [clock milliseconds]
  set crashed [catch {exec [info nameofexecutable] $path 2>@1} output]
  set summary {(?n)^\S+:\tTotal\t\d+\tPassed\t(\d+)\tSkipped\t(\d+)\tFailed\t(\d+)$}
  if {![regexp $summary $output -> passed skipped failed]} {
    lassign {0 0 0 1} passed skipped failed crashed
  }
  incr failed $crashed
  if {$failed} {puts $output}
  puts [format "%-24s %4d ok %s %6.1f s" [file tail $path] $passed \
    [expr {$failed ? "$failed FAILED" : ""}] [expr {([clock milliseconds] - $started) / 1000.0}]]
  foreach count {passed failed skipped} {dict incr totals $count [set $count]}
}

dict with totals {
  puts "$passed passed, $failed failed, $skipped skipped"
  exit [expr {$failed > 0 || $passed == 0}]
}
