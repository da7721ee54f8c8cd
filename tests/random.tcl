# Seeded random choices for property tests.

proc seed {number} {
  expr {srand($number * 7919 + 1)}
  # The first draws after nearby seeds are alike.
  foreach _ {1 2 3} {expr {rand()}}
}

# A whole number from `low` to `high`.
proc between {low high} {expr {$low + int(rand() * ($high - $low + 1))}}

proc chance {share} {expr {rand() < $share}}

proc pick {items} {lindex $items [between 0 [expr {[llength $items] - 1}]]}

proc shuffle {items} {
  lmap pair [lsort -real -index 0 [lmap item $items {list [expr {rand()}] $item}]] {lindex $pair 1}
}

# The numbers of a property test's trials. The sanitized build looks for faults of memory, which show
# in the first few, so it takes a tenth of them.
proc trials {count} {upto [expr {[is_sanitized] ? ($count + 9) / 10 : $count}]}

# 0, 1, ..., count - 1.
proc upto {count} {
  set numbers {}
  for {set i 0} {$i < $count} {incr i} {lappend numbers $i}
  return $numbers
}
