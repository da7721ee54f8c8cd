#include "source/rows.h"

#include "language/numeral.h"
#include "render/text/json.h"

/* A join looks up one id after another. If this many had to scan, the rest use a copy in memory. */
#define ROWS_SLOW_LOOKUPS 2

/* A search of an index runs fewer of SQLite's instructions than this, plus a few for each
** column. */
#define ROWS_STEPS_PER_SEARCH 500

static void rows_pack_field(vs_buffer *bytes, vs_field field) {
  vs_put_byte(bytes, (unsigned)field.type);
  if (field.type == SQLITE_INTEGER)
    vs_put_varint(bytes, (uint64_t)field.integer);
  else if (field.type == SQLITE_FLOAT)
    vs_put_bytes(bytes, &field.real, sizeof field.real);
  else if (field.type != SQLITE_NULL)
    vs_put_counted(bytes, field.bytes, field.size);
}

static vs_field rows_unpack_field(const char **at) {
  vs_field field = {*(*at)++};
  uint64_t number;
  if (field.type == SQLITE_FLOAT) {
    memcpy(&field.real, *at, sizeof field.real);
    *at += sizeof field.real;
  } else if (field.type == SQLITE_INTEGER) {
    *at = vs_load_varint(*at, &number);
    field.integer = (int64_t)number;
  } else if (field.type != SQLITE_NULL) {
    field.bytes = vs_load_varint(*at, &number);
    field.size = (uint32_t)number;
    *at = field.bytes + number;
  }
  return field;
}

static void rows_pack(const vs_source *source, vs_buffer *bytes) {
  rows_pack_field(bytes, source->id_sql ? vs_source_field(source, source->reading_count)
                                        : (vs_field){SQLITE_INTEGER, .integer = source->position});
  for (size_t i = 0; i < source->reading_count; i++)
    rows_pack_field(bytes, vs_source_field(source, i));
}

bool vs_rows_keep(vs_source_rows *rows) {
  vs_pool *pool = rows->bytes.pool = rows->source->pool;
  if (!VS_RESERVE(pool, rows->kept, rows->capacity, rows->count + 1)) return false;
  rows->kept[rows->count++] = (vs_kept_row){rows->bytes.size};
  rows_pack(rows->source, &rows->bytes);
  return vs_ok(pool->context);
}

static vs_value rows_kept_id(const vs_source_rows *rows, size_t nth) {
  const char *at = rows->bytes.bytes + rows->kept[nth].offset;
  return vs_field_verbatim(rows_unpack_field(&at));
}

void vs_rows_recall(vs_source_rows *rows, size_t nth) {
  vs_source *source = rows->source;
  const char *at = rows->bytes.bytes + rows->kept[nth].offset;
  rows->current = nth;
  source->id = vs_field_verbatim(rows_unpack_field(&at));
  for (size_t i = 0; i < source->reading_count; i++) {
    vs_field field = rows_unpack_field(&at);
    vs_read_field(source->pool->context, field, &source->row[source->reading[i]]);
    if (source->stored) source->stored[source->reading[i]] = vs_field_verbatim(field);
  }
}

/* The id, or the number that SQLite takes its text for. Unlike a value's, that may start with 0. */
static vs_value rows_numeric(vs_context *context, vs_value id) {
  if (id.type != VS_TEXT) return id;
  vs_value digits = vs_trimmed(id), number;
  bool negative = digits.size && digits.text[0] == '-';
  size_t at = negative || (digits.size && digits.text[0] == '+'), zeros = 0;
  for (; at + 1 < digits.size && digits.text[at] == '0' && vs_is_digit(digits.text[at + 1]); at++)
    zeros++;
  if (!zeros) at = 0;
  if (!vs_read_numeral(context, digits.text + at, digits.size - at, NULL, &number)) return id;
  if (!zeros || !negative) return number;
  int64_t integer;
  return vs_value_integer(&number, &integer) ? vs_integer(-integer) : vs_real(-number.number);
}

/* Chains the rows of each id, in the source's order. */
static bool rows_index(vs_source_rows *rows) {
  vs_pool *pool = rows->source->pool;
  rows->first = VS_NEW(pool, size_t, rows->count);
  for (size_t row = rows->count; row-- && vs_work(pool->context, 50);) {
    vs_value key = rows_numeric(pool->context, rows_kept_id(rows, row));
    size_t known = rows->ids.count;
    uint32_t code = vs_dictionary_add(pool, &rows->ids, &key);
    if (code == VS_ABSENT) break;
    rows->kept[row].next = code == known ? SIZE_MAX : rows->first[code];
    rows->first[code] = row;
  }
  return vs_ok(pool->context);
}

static void rows_find_in_copy(vs_source_rows *rows, vs_value id) {
  vs_context *context = rows->source->pool->context;
  if (!rows->first && !rows_index(rows)) return;
  vs_value key = rows_numeric(context, id);
  uint32_t code = vs_dictionary_find(&rows->ids, &key);
  rows->by_id = true;
  rows->next = code == VS_ABSENT ? SIZE_MAX : rows->first[code];
  for (size_t row = rows->next; id.type == VS_TEXT && !rows->only.type && row != SIZE_MAX;
       row = rows->kept[row].next) {
    vs_value kept = rows_kept_id(rows, row);
    if (vs_value_equal(&kept, &id)) rows->only = kept;
  }
}

static void rows_keep_rest(vs_source_rows *rows) {
  while (vs_source_next(rows->source)) vs_rows_keep(rows);
}

/* Keeps the rows whose id is `value` or, if that is a number, a numeral for it. */
static void rows_query(vs_source_rows *rows, const vs_value *value) {
  vs_source *source = rows->source;
  if (!rows->lookup_sql) {
    /* ?2 is the least text, or NULL, so that an index of numbers rules all numerals out at once. */
    const char *id = source->id_sql;
    vs_buffer sql = vs_buffer_in(source->pool);
    vs_putf(&sql, "%s = ?1", id);
    if (!source->id_is_rowid) vs_putf(&sql, " OR %s >= ?2 AND %s = CAST(?1 AS NUMERIC)", id, id);
    rows->lookup_sql = vs_buffer_text(&sql);
  }
  if (!vs_source_seek(source, rows->lookup_sql)) return;
  vs_value least_text = value->type == VS_NUMBER ? vs_text("", 0) : vs_missing();
  if (vs_bind_value(source->connection, source->statement, 1, value) &&
      (source->id_is_rowid || vs_bind_value(source->connection, source->statement, 2, &least_text)))
    rows_keep_rest(rows);
}

static void rows_find_in_database(vs_source_rows *rows, vs_value id) {
  vs_source *source = rows->source;
  vs_value number = rows_numeric(source->pool->context, id);
  int64_t position;
  if (source->id_sql) {
    rows_query(rows, &id);
    if (!rows->count && number.type != id.type) rows_query(rows, &number);
  } else if (vs_value_integer(&number, &position) && vs_source_seek(source, NULL)) {
    while (source->position < position && vs_source_next(source))
      if (source->position == position) vs_rows_keep(rows);
  }
  if (!source->statement) return;
  sqlite3_reset(source->statement);
  rows->slow_lookups += sqlite3_stmt_status(source->statement, SQLITE_STMTSTATUS_VM_STEP, true) >
                        ROWS_STEPS_PER_SEARCH + 4 * (int)source->header.width;
}

/* Whether a running statement may add to the source. SQLite cannot see what a table function reads,
** so it would let an INSERT ... SELECT read its own new rows, without end. */
static bool rows_may_grow(sqlite3 *db) {
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(db, other));)
    if (sqlite3_stmt_busy(other) && !sqlite3_stmt_readonly(other) &&
        sqlite3_strlike("CREATE%", sqlite3_sql(other), 0))
      return true;
  return false;
}

bool vs_rows_seek(vs_source_rows *rows, sqlite3_value *id) {
  vs_source *source = rows->source;
  vs_context *context = source->pool->context;
  if (!rows->complete) {
    rows->count = rows->bytes.size = 0;
    rows->complete =
        id ? rows->slow_lookups >= ROWS_SLOW_LOOKUPS : rows_may_grow(source->connection->db);
    if ((rows->complete || !id) && !vs_source_seek(source, NULL)) return false;
    if (rows->complete) rows_keep_rest(rows);
  }
  rows->from_copy = rows->complete || id;
  rows->by_id = false;
  rows->next = 0;
  rows->only = vs_missing();
  if (id && vs_ok(context))
    (rows->complete ? rows_find_in_copy : rows_find_in_database)(
        rows, vs_field_verbatim(vs_field_from_sql(context, id)));
  return vs_ok(context);
}

bool vs_rows_next(vs_source_rows *rows) {
  if (!rows->from_copy) return vs_source_next(rows->source);
  while (rows->next < rows->count && vs_work(rows->source->pool->context, 50)) {
    vs_rows_recall(rows, rows->next);
    rows->next = rows->by_id ? rows->kept[rows->next].next : rows->next + 1;
    if (!rows->only.type || vs_value_equal(&rows->source->id, &rows->only)) return true;
  }
  return false;
}

/* The current row, packed. The bytes are borrowed or from `scratch`. */
static vs_buffer rows_packed(const vs_source_rows *rows, vs_pool *scratch) {
  vs_buffer packed = vs_buffer_in(scratch);
  if (rows->from_copy) {
    size_t row = rows->current, start = rows->kept[row].offset;
    packed.bytes = rows->bytes.bytes + start;
    packed.size = (row + 1 < rows->count ? rows->kept[row + 1].offset : rows->bytes.size) - start;
  } else {
    rows_pack(rows->source, &packed);
  }
  return packed;
}

int64_t vs_rows_rowid(const vs_source_rows *rows, vs_pool *scratch) {
  const vs_source *source = rows->source;
  int64_t id;
  if ((source->id_is_rowid || !source->id_sql) && vs_value_integer(&source->id, &id)) return id;
  vs_buffer packed = rows_packed(rows, scratch);
  return (int64_t)(vs_hash(packed.bytes, packed.size, 0) >> 1);
}

void vs_rows_result_json(const vs_source_rows *rows, vs_pool *scratch, sqlite3_context *result) {
  const vs_source *source = rows->source;
  const char *at = rows_packed(rows, scratch).bytes;
  if (!vs_ok(scratch->context)) return;
  rows_unpack_field(&at);
  vs_buffer text = vs_buffer_in(scratch);
  vs_put(&text, "{");
  for (size_t i = 0; i < source->reading_count; i++) {
    vs_field field = rows_unpack_field(&at);
    vs_value value = vs_field_verbatim(field);
    vs_json_next(&text, source->header.names[source->reading[i]]);
    size_t start = text.size;
    vs_json_value(&text, &value);
    if (field.type == SQLITE_FLOAT && vs_ok(scratch->context) &&
        !strpbrk(vs_buffer_text(&text) + start, ".e"))
      vs_put(&text, ".0");
  }
  vs_put(&text, "}");
  vs_result_json(result, &text);
}
