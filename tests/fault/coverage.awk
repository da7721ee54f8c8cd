# Sums up gcov's listings. A line of a header counts once, and has run if it has in any file.
# Fails below 95%.
BEGIN { FS = ":" }
$3 == "Source" { file = $4 }
file ~ /^(core|ext)\// && $1 ~ /[0-9#]/ && $2 + 0 > 0 {
  line = file ":" ($2 + 0)
  if (!(line in text)) order[++count] = line
  text[line] = substr($0, length($1 $2) + 3)
  if ($1 !~ /#/) ran[line] = 1
}
END {
  printf "" > missed
  for (i = 1; i <= count; i++)
    if (order[i] in ran) covered++
    else print order[i] ":" text[order[i]] > missed
  printf "%d of %d lines in core and ext ran: %.1f%%\n", covered, count, 100 * covered / count
  exit covered < 0.95 * count
}
