# What the tests of the Python package share.
source [file join [file dirname [info script]] packages.tcl]

set wheel [glob $dist/sqlite_vs-$version-py3-none-*.whl]

# Installs without an index: Debian's wheels supply what pip builds with.
proc install {what args} {
  run /usr/bin/python3 -m venv {*}$args venv
  run venv/bin/pip install --no-index --find-links /usr/share/python-wheels $what
}

# Runs files of tests/packages/python, and gives the last word that they print.
proc unit_tests {python args} {
  set output [run env PYTHONPATH=site:$::here/python {*}$python -B -m unittest {*}$args]
  lindex [split $output \n] end
}
