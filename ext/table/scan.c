/* The stored rows within a range of rowids, in either direction.
**
** The range shrinks past each row, so none comes twice, however its bundle is changed meanwhile. */
#include "table.h"

static vs_shadow_query scan_query(const vs_table_scan *scan) {
  return scan->backwards ? VS_SHADOW_BACKWARDS : VS_SHADOW_FORWARDS;
}

void vs_table_scan_begin(vs_table *table, vs_table_scan *scan) {
  scan->entries = (vs_entries){0};
  scan->spent = scan->low > scan->high;
  scan->record.width = table->width;
  scan->record.reader.context = &table->connection->context;
  vs_bundle_flush(table);
  scan->statement =
      vs_shadow_take_for(table, scan_query(scan), scan->backwards ? scan->high : scan->low);
}

void vs_table_scan_end(vs_table *table, vs_table_scan *scan) {
  vs_shadow_give_back(table, scan_query(scan), scan->statement);
  scan->statement = NULL;
}

/* The bundle's first entry from `low` on, if it has one. */
static bool scan_forwards(vs_table_scan *scan, vs_entry *entry) {
  while (scan->entries.at < scan->entries.end) {
    *entry = vs_entry_at(scan->entries.at);
    scan->entries.at = entry->end;
    if (entry->rowid >= scan->low) return true;
  }
  return false;
}

/* Its last entry up to `high`. */
static bool scan_backwards(const vs_table_scan *scan, vs_entry *entry) {
  const char *at = scan->entries.at;
  for (vs_entry next; at < scan->entries.end && (next = vs_entry_at(at)).rowid <= scan->high;
       at = next.end)
    *entry = next;
  return at != scan->entries.at;
}

bool vs_table_scan_next(vs_table *table, vs_table_scan *scan) {
  vs_entry entry = {0};
  if (scan->spent) return false;
  while (!(scan->backwards ? scan_backwards(scan, &entry) : scan_forwards(scan, &entry)))
    if (!vs_shadow_next_bundle(table, scan->statement, &scan->entries)) return false;
  if (entry.rowid < scan->low || entry.rowid > scan->high) return false;
  scan->spent = entry.rowid == (scan->backwards ? scan->low : scan->high);
  if (!scan->spent && scan->backwards) scan->high = entry.rowid - 1;
  if (!scan->spent && !scan->backwards) scan->low = entry.rowid + 1;
  vs_record_begin(&scan->record, entry);
  return true;
}
