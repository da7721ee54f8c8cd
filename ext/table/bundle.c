/* Changing rows. A statement on the shadow table costs more than a plain table's whole INSERT, so
** neighbouring rows are stored together, and the bundle that is being changed stays in memory.
** It is written before anything could miss it: a read, a change elsewhere, a savepoint or the
** commit. */
#include "table.h"

/* Four fit on a database page of the usual size. A longer row has a bundle to itself. */
#define BUNDLE_BYTES 1000

/* Where a rowid's entry is, or would go. */
typedef struct {
  size_t from, to;  /* equal if there is no such row */
  int64_t previous; /* the rowid before it, unless `from` is zero */
} bundle_place;

/* One long row is no reason to hold its memory for as long as the connection lasts. */
static void bundle_empty(vs_buffer *buffer) {
  buffer->size = 0;
  if (buffer->capacity <= (size_t)16 * BUNDLE_BYTES) return;
  vs_drop(buffer->pool, buffer->bytes);
  *buffer = vs_buffer_in(buffer->pool);
}

void vs_bundle_forget(vs_table *table) {
  vs_bundle *bundle = &table->bundle;
  bundle->open = bundle->changed = bundle->knows_largest = false;
  bundle_empty(&bundle->entries);
  bundle_empty(&table->record);
}

static bool bundle_write(vs_table *table, int64_t last, const char *entries, size_t size) {
  sqlite3_stmt *statement = vs_shadow_take_for(table, VS_SHADOW_PUT, last);
  if (!statement) return false;
  vs_check(table->connection, sqlite3_bind_blob64(statement, 2, entries, size, SQLITE_STATIC),
           NULL);
  if (!vs_shadow_write(table, VS_SHADOW_PUT, statement)) return false;
  table->bundle.supersedes &= last != table->bundle.high;
  return true;
}

/* Rows that cannot be written stay in memory, so that the commit fails rather than lose them. */
bool vs_bundle_flush(vs_table *table) {
  vs_bundle *bundle = &table->bundle;
  if (bundle->changed && bundle->entries.size)
    bundle_write(table, bundle->last, bundle->entries.bytes, bundle->entries.size);
  if (bundle->changed && bundle->supersedes)
    vs_shadow_write(table, VS_SHADOW_DELETE,
                    vs_shadow_take_for(table, VS_SHADOW_DELETE, bundle->high));
  if (!vs_ok(&table->connection->context)) return false;
  bundle->open = bundle->changed = false;
  return true;
}

bool vs_bundle_survey(vs_table *table) {
  vs_bundle *bundle = &table->bundle;
  if (bundle->knows_largest) return true;
  sqlite3_stmt *statement =
      vs_bundle_flush(table) ? vs_shadow_take(table, VS_SHADOW_LARGEST_ROWID) : NULL;
  bundle->table_is_empty = !vs_shadow_step(table, statement);
  bundle->largest = bundle->table_is_empty ? 0 : sqlite3_column_int64(statement, 0);
  vs_shadow_give_back(table, VS_SHADOW_LARGEST_ROWID, statement);
  bundle->knows_largest = vs_ok(&table->connection->context);
  return bundle->knows_largest;
}

/* Opens the first bundle that reaches a rowid or, past the end of the table, a new one. */
static bool bundle_open(vs_table *table, int64_t rowid) {
  vs_bundle *bundle = &table->bundle;
  if (!vs_bundle_flush(table)) return false;
  bundle->entries.size = 0;
  bundle->low = rowid;
  bundle->high = INT64_MAX;
  bundle->supersedes = false;
  if (!bundle->knows_largest || rowid <= bundle->largest) {
    sqlite3_stmt *scan = vs_shadow_take_for(table, VS_SHADOW_FORWARDS, rowid);
    vs_entries entries;
    if (vs_shadow_next_bundle(table, scan, &entries)) {
      vs_put_bytes(&bundle->entries, entries.at, (size_t)(entries.end - entries.at));
      int64_t first = vs_entry_at(entries.at).rowid;
      bundle->low = VS_MIN(rowid, first);
      bundle->high = bundle->last = sqlite3_column_int64(scan, 0);
      bundle->supersedes = true;
    }
    vs_shadow_give_back(table, VS_SHADOW_FORWARDS, scan);
  }
  bundle->open = vs_ok(&table->connection->context);
  return bundle->open;
}

VS_INLINE bool bundle_seek(vs_table *table, int64_t rowid, bundle_place *place) {
  const vs_bundle *bundle = &table->bundle;
  if (!(bundle->open && rowid >= bundle->low && rowid <= bundle->high) &&
      !bundle_open(table, rowid))
    return false;
  *place = (bundle_place){bundle->entries.size, bundle->entries.size, bundle->last};
  if (!bundle->entries.size || rowid > bundle->last) return true;
  for (place->from = 0;; place->from = place->to) {
    vs_entry entry = vs_entry_at(bundle->entries.bytes + place->from);
    place->to = entry.rowid > rowid ? place->from : (size_t)(entry.end - bundle->entries.bytes);
    if (entry.rowid >= rowid) return true;
    place->previous = entry.rowid;
  }
}

/* Puts `size` bytes, for which there is room, in place of a stretch of the entries. */
VS_INLINE void bundle_splice(vs_bundle *bundle, bundle_place place, const char *bytes,
                             size_t size) {
  char *all = bundle->entries.bytes;
  size_t after = bundle->entries.size - place.to;
  if (after) memmove(all + place.from + size, all + place.to, after);
  if (size) memcpy(all + place.from, bytes, size);
  bundle->entries.size = place.from + size + after;
  bundle->changed |= size || place.from < place.to;
}

bool vs_bundle_has(vs_table *table, int64_t rowid) {
  bundle_place place;
  return bundle_seek(table, rowid, &place) && place.from < place.to;
}

bool vs_bundle_put(vs_table *table, int64_t rowid) {
  vs_bundle *bundle = &table->bundle;
  bundle_place place;
  if (!bundle_seek(table, rowid, &place)) return false;
  size_t size, after = bundle->entries.size - place.to;
  const char *entry = vs_record_entry(&table->record, rowid, &size);
  /* What no longer fits is split off the front: the rows before this one, and then this one. */
  if (place.from && place.from + size + after > BUNDLE_BYTES) {
    if (!bundle_write(table, place.previous, bundle->entries.bytes, place.from)) return false;
    bundle_splice(bundle, (bundle_place){0, place.from}, NULL, 0);
    place = (bundle_place){0, place.to - place.from};
    bundle->low = rowid;
  }
  if (size + after > BUNDLE_BYTES) {
    if (!bundle_write(table, rowid, entry, size)) return false;
    bundle_splice(bundle, place, NULL, 0);
    if (!vs_bundle_flush(table)) return false;
  } else {
    if (!vs_buffer_room(&bundle->entries, size)) return false;
    bundle_splice(bundle, place, entry, size);
    if (!after) bundle->last = rowid;
  }
  if (bundle->table_is_empty || rowid > bundle->largest) bundle->largest = rowid;
  bundle->table_is_empty = false;
  return true;
}

void vs_bundle_remove(vs_table *table, int64_t rowid) {
  vs_bundle *bundle = &table->bundle;
  bundle_place place;
  if (!bundle_seek(table, rowid, &place) || place.from == place.to) return;
  bundle_splice(bundle, place, NULL, 0);
  if (rowid == bundle->last) bundle->last = place.previous;
  bundle->knows_largest &= rowid != bundle->largest;
}
