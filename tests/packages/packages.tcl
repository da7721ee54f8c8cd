# What the tests of packages and platforms share, on top of the harness. They run by
# the targets `test-*` of ext/packages/packages.mk, which build what they try.

set here [file dirname [file normalize [info script]]]
source [file join $here .. harness.tcl]
set version [one {SELECT vs_version()}]
set dist [file join $build dist]
set sdist $dist/sqlite_vs-$version.tar.gz
set plugins [file join $build conda plugins bin]
# Builds that the tests start are a user's, and take no settings from the make that runs the tests.
unset -nocomplain env(MAKEFLAGS) env(MAKELEVEL)
# They show that a route works, which takes no optimisation.
set env(CFLAGS) -O0

# Learns <oak, ?>, then classifies an oak and a pine, and so gives 10.
set question {
  WITH pieces(wood, shape, liked) AS
    (VALUES ('oak', 'round', 1), ('oak', 'square', 1), ('pine', 'round', 0))
  SELECT vs_covers(model, 'oak', 'flat') || vs_covers(model, 'pine', 'square')
  FROM (SELECT vs_learn('wood, shape', liked, wood, shape) AS model FROM pieces)
}

proc run {args} {exec {*}$args 2>@1}

# A test whose body runs in a new empty folder outside the checkout.
proc elsewhere {name body result} {
  set folder [exec mktemp -d]
  cd $folder
  try {
    uplevel 1 [list test $name {} -body $body -result $result]
  } finally {
    cd $::root
    file delete -force $folder
  }
}

# Checks that another platform's shell, the command `foreign`, learns the same bytes with its
# library as this one does, and reads them alike. families.sql prints one line for each model.
proc same_on_platform {foreign library} {
  set script [read_file $::here/families.sql]
  set theirs [split [exec {*}$foreign -bail -batch :memory: << ".load '$library'\n$script"] \n]
  set ours [split [shell ".load build/vs\n$script"] \n]
  test "every family is tried" {} -body [list lsort -unique [lmap line $ours {
    lindex [split $line |] 1
  }]] -result {exact objects rules scene tolerant}
  foreach expected $ours actual $theirs {
    test "the same model: [lindex [split $expected |] 0]" {} \
      -body [list string trimright $actual \r] -result $expected
  }
}
