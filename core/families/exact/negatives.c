#include "families/exact/negatives.h"

#include "base/limits.h"
#include "base/sort.h"

#define PENDING_FIRST_CHUNK 992
#define PENDING_LARGEST_CHUNK ((size_t)4 << 20)

static bool pending_extend(vs_pending *pending, size_t room) {
  size_t capacity = pending->last ? 4 * pending->last->capacity : PENDING_FIRST_CHUNK;
  capacity = VS_MAX(VS_MIN(capacity, PENDING_LARGEST_CHUNK), room);
  vs_pending_chunk *chunk = vs_resize(pending->pool, NULL, sizeof *chunk + capacity, 1);
  if (!chunk) return false;
  *chunk = (vs_pending_chunk){.capacity = capacity};
  *(pending->last ? &pending->last->next : &pending->first) = chunk;
  pending->last = chunk;
  return true;
}

void vs_pending_add(vs_pending *pending, const vs_value *row) {
  const size_t width = pending->schema->width;
  const bool *settled = pending->settled;
  size_t room = 0;
  for (size_t c = 0; c < width; c++) room += settled[c] ? 1 : vs_value_room(&row[c]);
  if (VS_RARELY(!pending->last || pending->last->size + room > pending->last->capacity) &&
      !pending_extend(pending, room))
    return;
  vs_pending_chunk *chunk = pending->last;
  char *at = chunk->bytes + chunk->size;
  pending->latest = at;
  for (size_t c = 0; c < width; c++) {
    unsigned type = settled[c] ? VS_INSIDE : row[c].type;
    if (type >= VS_INSIDE)
      *at++ = (char)type;
    else
      at = vs_store_value(at, &row[c]);
  }
  chunk->size = (size_t)(at - chunk->bytes);
  pending->count++;
}

void vs_pending_clear(vs_pending *pending) {
  for (vs_pending_chunk *chunk = pending->first, *next; chunk; chunk = next) {
    next = chunk->next;
    vs_drop(pending->pool, chunk);
  }
  *pending = (vs_pending){pending->pool, pending->schema, pending->settled};
}

const char *vs_pending_next(vs_pending_cursor *cursor, vs_value *row) {
  if (cursor->chunk && cursor->at == cursor->chunk->bytes + cursor->chunk->size) {
    cursor->chunk = cursor->chunk->next;
    if (cursor->chunk) cursor->at = cursor->chunk->bytes;
  }
  if (!cursor->chunk) return NULL;
  const char *start = cursor->at, *at = start;
  for (size_t c = 0, width = cursor->width; c < width; c++) {
    if ((*at & ~1) == VS_INSIDE)
      row[c] = (vs_value){.type = (uint16_t)*at++};
    else
      at = vs_load_value(at, &row[c]);
  }
  cursor->at = at;
  return start;
}

static int negatives_order(const void *left, const void *right, const void *) {
  const vs_encoded_row *a = left, *b = right;
  int order = memcmp(a->bytes, b->bytes, VS_MIN(a->size, b->size));
  return order ? order : VS_ORDER(a->size, b->size);
}

void vs_put_negatives(vs_buffer *buffer, const vs_pending *pending) {
  vs_context *context = buffer->pool->context;
  vs_encoded_row *rows = VS_NEW(buffer->pool, vs_encoded_row, pending->count);
  vs_value *row = VS_NEW(buffer->pool, vs_value, pending->schema->width);
  vs_pending_cursor cursor = vs_pending_start(pending);
  for (size_t i = 0; i < pending->count && vs_work(context, 3 * cursor.width); i++) {
    rows[i].bytes = vs_pending_next(&cursor, row);
    rows[i].size = (size_t)(cursor.at - rows[i].bytes);
  }
  size_t count =
      vs_sort_distinct(context, rows, pending->count, sizeof *rows, negatives_order, NULL);
  uint64_t size = 0;
  for (size_t i = 0; i < count; i++) size += rows[i].size;
  if (!vs_model_fits(context, size, VS_MAX_MODEL_BYTES)) return;
  vs_put_varint(buffer, count);
  for (size_t i = 0; i < count && vs_work(context, 50); i++)
    vs_put_bytes(buffer, rows[i].bytes, rows[i].size);
}

bool vs_get_negatives(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                      vs_negatives *negatives) {
  size_t count = (size_t)vs_get_varint(reader, vs_reader_left(reader) / schema->width);
  vs_encoded_row *rows = VS_NEW(pool, vs_encoded_row, count);
  *negatives = (vs_negatives){schema, rows, count, vs_buffer_in(pool),
                              VS_NEW(pool, vs_value, schema->width)};
  for (size_t i = 0; i < count && vs_work(reader->context, 10 * schema->width); i++) {
    rows[i].bytes = reader->at;
    for (size_t c = 0; c < schema->width; c++) {
      vs_value value = vs_get_value(reader);
      bool fits = !vs_has_bytes(&value) || vs_schema_shape(schema, c) != VS_SHAPE_INTERVAL;
      vs_require(reader, fits && vs_column_admits(&schema->columns[c], &value));
    }
    rows[i].size = (size_t)(reader->at - rows[i].bytes);
    vs_require(reader, !i || negatives_order(&rows[i - 1], &rows[i], NULL) < 0);
  }
  return vs_ok(reader->context);
}

const vs_value *vs_negative_row(vs_negatives *negatives, size_t index) {
  const char *at = negatives->rows[index].bytes;
  for (size_t c = 0; c < negatives->schema->width; c++) at = vs_load_value(at, &negatives->row[c]);
  return negatives->row;
}

/* The most specific hypothesis for a row covers others only where it has a tree's inner node. */
static bool negatives_is_inner(const vs_column *column, const vs_value *value) {
  return column->kind == VS_TREE && value->type &&
         column->last[(size_t)value->number] > value->number;
}

static bool negatives_any_below(vs_negatives *negatives, const vs_value *row) {
  const vs_schema *schema = negatives->schema;
  vs_context *context = negatives->probe.pool->context;
  for (size_t i = 0; i < negatives->count && vs_work(context, 5 * schema->width); i++) {
    const vs_value *negative = vs_negative_row(negatives, i);
    bool covered = true;
    for (size_t c = 0; covered && c < schema->width; c++) {
      vs_test test = negatives_is_inner(&schema->columns[c], &row[c])
                         ? vs_test_node(schema, c, (uint32_t)row[c].number)
                         : vs_test_equal(c, &row[c]);
      covered = vs_test_holds(&test, &negative[c]);
    }
    if (covered) return true;
  }
  return false;
}

bool vs_negatives_exclude(vs_negatives *negatives, const vs_value *row) {
  negatives->probe.size = 0;
  for (size_t c = 0; c < negatives->schema->width; c++) {
    if (negatives_is_inner(&negatives->schema->columns[c], &row[c]))
      return negatives_any_below(negatives, row);
    vs_put_value(&negatives->probe, &row[c]);
  }
  vs_encoded_row probe = {vs_buffer_text(&negatives->probe), negatives->probe.size};
  if (!vs_ok(negatives->probe.pool->context)) return false;
  for (size_t low = 0, high = negatives->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    int order = negatives_order(&negatives->rows[middle], &probe, NULL);
    if (!order) return true;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return false;
}

/* The values whose most specific condition covers `value`: itself and, in a tree, those above. */
static vs_test negatives_test(vs_pool *pool, const vs_schema *schema, size_t column,
                              const vs_value *value) {
  const vs_column *declared = &schema->columns[column];
  bool node = declared->kind == VS_TREE && value->type;
  size_t count = 1;
  for (uint32_t at = node ? declared->parent[(size_t)value->number] : VS_ABSENT; at != VS_ABSENT;
       at = declared->parent[at])
    count++;
  vs_value *values = VS_NEW(pool, vs_value, count);
  if (!values) return (vs_test){0};
  values[count - 1] = *value;
  for (size_t i = count - 1; i; i--)
    values[i - 1] = vs_integer(declared->parent[(size_t)values[i].number]);
  vs_test test = vs_test_equal(column, values);
  if (node) test.count = count;
  return test;
}

vs_predicate vs_negatives_predicate(vs_negatives *negatives, vs_pool *pool) {
  const vs_schema *schema = negatives->schema;
  vs_predicate any = vs_node(pool, VS_OR, negatives->count);
  for (size_t i = 0; i < negatives->count && vs_work(pool->context, 30 * schema->width); i++) {
    const vs_value *row = vs_negative_row(negatives, i);
    vs_predicate all = vs_node(pool, VS_AND, schema->width);
    for (size_t c = 0; c < schema->width; c++)
      vs_append(&all, vs_leaf(negatives_test(pool, schema, c, &row[c])));
    vs_append(&any, all);
  }
  return any;
}
