# Joins the C files named as arguments into one, which needs only sqlite-vs.h, SQLite's headers and
# the C library. Each header of ours, and xxHash's, stands where it is first included.
#
#   awk -v xxhash=/usr/include/xxhash.h -f amalgamate.awk preamble.h FILE.c... > sqlite-vs.c

function readable(path,    line, status) {
  if (path in copied) return 1
  status = (getline line < path)
  close(path)
  return status >= 0
}

# Searches as the compiler does: beside the including file, then in core and in ext.
function locate(name, from,    beside) {
  beside = from
  sub(/[^\/]*$/, name, beside)
  if (readable(beside)) return beside
  return readable("core/" name) ? "core/" name : "ext/" name
}

function copy(path, title,    line, parts, header) {
  if (path in copied) return
  if (!readable(path)) {
    print "amalgamate.awk: cannot read " path > "/dev/stderr"
    exit 1
  }
  copied[path] = 1
  print "\n/******** " title " ********/"
  while ((getline line < path) > 0) {
    if (path == xxhash || line == "#include \"sqlite-vs.h\"") {
      print line
    } else if (line == "#include <xxhash.h>") {
      copy(xxhash, "xxhash.h")
    } else if (line ~ /^#include "/) {
      split(line, parts, "\"")
      header = locate(parts[2], path)
      copy(header, header)
    } else {
      print line
    }
  }
  close(path)
}

BEGIN {
  while ((getline line < ARGV[1]) > 0) print line
  for (i = 2; i < ARGC; i++) copy(ARGV[i], ARGV[i])
}
