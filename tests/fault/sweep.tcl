# Sweeps: the same SQL on one new connection after another, with trouble at each point in turn.
source [file join [file dirname [info script]] specimens.tcl]

set image [db serialize]
set loading "SELECT load_extension([quote $library])"
set trouble_codes {allocation 7 allocations 7 preparation 7 heap 7 handler 9 interrupt 9}

# What came of the SQL, what `after` gave next, and how many bytes were left once it was closed.
proc troubled {settings text kind point} {
  set held [memory_used]
  dict with settings {
    sqlite3 victim :memory:
    victim deserialize $::image
    victim enable_load_extension 1
    same [lindex [outcome victim "$loading; $before" $model] 0] 0 $before
    set result [attempt victim $text $model $kind $point]
    lappend result [outcome victim $after $model]
  }
  victim close
  lappend result [expr {[memory_used] - $held}]
}

# The allocations that are worth failing, by number: the first and the last from each call stack.
# Once a file's sweeps have failed a stack this often, the later ones pass over it.
set most_failures_of_a_stack [expr {[is_sanitized] ? 2 : 6}]

proc distinct_allocations {} {
  set stacks [call_stacks]
  set number 0
  foreach stack $stacks {set last($stack) [incr number]}
  set number 0
  set points {}
  foreach stack $stacks {
    if {[incr number] == $last($stack) || [incr seen($stack)] == 1} {dict set points $number $stack}
  }
  return $points
}

# Wherever the trouble strikes, the SQL must fail with the trouble's code or give its usual result.
# Then `after`, by default the same SQL, must give what it usually does, and nothing may leak.
# `next` is an expression for the point that follows $point. Without trouble the SQL must work or,
# if `refusal` is given, fail with a message that matches it. At least one point must fail it.
proc sweep {kind text args} {
  set settings [dict merge [list loading $::loading model "" before "" after $text next {$point + 1} \
    refusal "" codes [dict get $::trouble_codes $kind]] $args]
  set allocating [expr {$kind in {allocation allocations preparation}}]
  lassign [troubled $settings $text [expr {$allocating ? $kind : "none"}] 0] - usual_code usual_rows usual_after
  if {$allocating} {set stacks [distinct_allocations]; set numbers [list 0 {*}[dict keys $stacks]]}
  if {[dict get $settings refusal] eq ""} {
    same [list $usual_code [lindex $usual_after 0]] {0 0} "$text\n  without trouble: $usual_rows, $usual_after"
  } elseif {$usual_code != 1 || ![string match [dict get $settings refusal] $usual_rows]} {
    error "$text\n  is not refused as expected: $usual_rows"
  }
  set failures 0
  for {set point 1} true {set point [expr [dict get $settings next]]} {
    set number $point
    if {$allocating} {
      set number [lindex $numbers $point]
      if {$number eq ""} break
      set tries [incr ::stack_failures($kind,[dict get $stacks $number])]
      if {$failures && $tries > $::most_failures_of_a_stack} continue
    }
    lassign [troubled $settings $text $kind $number] struck code rows after leaked
    set where "$text\n  $kind $number"
    if {$struck && $code in [dict get $settings codes]} {
      incr failures
    } elseif {!$struck || !$code || $code != $usual_code} {
      # SQLite drops an error's message if it cannot copy it.
      same [list $code $rows] [list $usual_code $usual_rows] "$where: the result"
    }
    same $after $usual_after "$where: afterwards"
    same $leaked 0 "$where: bytes leaked"
    if {!$struck} break
  }
  if {!$failures} {error "$text\n  no $kind made it fail"}
}

proc survives {name kind text args} {
  test $name {} -body [list sweep $kind $text {*}$args] -result {}
}
