# Big spaces whose sizes can be found another way, for tests and benchmarks.
#
# Each has one positive of all y. A negative is then a set of columns with n, and a hypothesis is
# consistent if it fixes a column of every negative. Columns come in groups that the negatives
# treat alike, so that a table over the groups counts a space of many more columns. A mask has a
# bit for each group.

proc random_mask {groups weight} {
  tcl::mathop::+ {*}[lmap c [lrange [shuffle [upto $groups]] 1 $weight] {expr {1 << $c}}]
}

# SQL for a row. The members of a group stand far apart.
proc spread {groups members mask} {
  join [lmap c [upto [expr {$groups * $members}]] {
    string cat "iif($mask >> [expr {$c % $groups}] & 1, 'n', 'y')"
  }] ,
}

proc learning {groups members masks} {
  return "SELECT vs_learn('', value = 0, [spread $groups $members value])
          FROM json_each('\[0, [join $masks ,]\]')"
}

# The consistent hypotheses that fix no column of the groups in `free`. It walks the sets of groups
# that are left free, each of which must hold no mask.
proc count_by_groups {groups members masks {free 0}} {
  foreach mask $masks {set bad($mask) 1}
  set level {0 1}
  set count 0
  for {set left $groups} {[dict size $level]} {incr left -1} {
    set next {}
    foreach set [dict keys $level] {
      if {($set & $free) == $free} {incr count [expr {((1 << $members) - 1) ** $left}]}
      for {set bit 1} {$bit < 1 << $groups} {incr bit $bit} {
        if {!($set & $bit)} {dict incr next [expr {$set | $bit}]}
      }
    }
    # A set is good if it is no mask, and all the sets one smaller are good.
    set level [dict filter $next script {set ways} {
      expr {$ways == $groups - $left + 1 && ![info exists bad($set)]}
    }]
  }
  return $count
}
