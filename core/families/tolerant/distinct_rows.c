#include "families/tolerant/distinct_rows.h"

#include "language/codec.h"

int64_t vs_weights_unit(const int64_t *weights, size_t count) {
  int64_t unit = 0;
  for (size_t i = 0; i < count; i++)
    for (int64_t other = weights[i]; other && other != unit;) {
      int64_t rest = unit % other;
      unit = other;
      other = rest;
    }
  return unit ? unit : 1;
}

/* The largest code that a row can have on an axis. */
static uint32_t distinct_last_code(const vs_code_axis *axis) {
  return axis->has_missing || !axis->count ? axis->count : axis->count - 1;
}

static void distinct_pack(vs_buffer *buffer, const uint32_t *numbers, size_t count, unsigned bits) {
  size_t size = (count * bits + 7) / 8;
  char *at = vs_buffer_room(buffer, size + sizeof(uint64_t));
  if (!at || !vs_work(buffer->pool->context, count)) return;
  uint64_t pending = 0;
  for (size_t i = 0, held = 0; i < count; i++) {
    pending |= (uint64_t)numbers[i] << held;
    held += bits;
    memcpy(at, &pending, sizeof pending);
    at += held / 8;
    pending >>= held & ~(size_t)7;
    held %= 8;
  }
  buffer->size += size;
}

static bool distinct_unpack(vs_reader *reader, uint32_t *numbers, size_t count, uint32_t largest) {
  unsigned bits = vs_bits_for(largest);
  const unsigned char *at = (const unsigned char *)vs_get_bytes(reader, (count * bits + 7) / 8);
  if (!at || !vs_work(reader->context, 2 * count)) return false;
  uint64_t pending = 0;
  bool sound = true;
  for (size_t i = 0, held = 0; i < count; i++, pending >>= bits, held -= bits) {
    for (; held < bits; held += 8) pending |= (uint64_t)*at++ << held;
    numbers[i] = (uint32_t)(pending & (((uint64_t)1 << bits) - 1));
    sound &= numbers[i] <= largest;
  }
  return vs_require(reader, sound);
}

/* Weights are packed 32 bits at a time, for as long as the heaviest has any left. */
static void distinct_put_weights(vs_buffer *buffer, const int64_t *weights, size_t count) {
  int64_t unit = vs_weights_unit(weights, count), heaviest = 0;
  for (size_t i = 0; i < count; i++) heaviest = VS_MAX(heaviest, weights[i]);
  uint64_t largest = (uint64_t)(heaviest / unit);
  vs_put_varint(buffer, (uint64_t)unit);
  vs_put_varint(buffer, largest);
  uint32_t *digits = vs_resize(buffer->pool, NULL, count, sizeof *digits);
  for (unsigned shift = 0; digits && shift <= (largest >> 32 ? 32 : 0); shift += 32) {
    for (size_t i = 0; i < count; i++) digits[i] = (uint32_t)(weights[i] / unit >> shift);
    distinct_pack(buffer, digits, count, vs_bits_for(VS_MIN(largest >> shift, UINT32_MAX)));
  }
  vs_drop(buffer->pool, digits);
}

/* Takes what it reads from `room`, the weight that is left below the limit. */
static void distinct_get_weights(vs_reader *reader, vs_pool *pool, int64_t *weights, size_t count,
                                 int64_t *room) {
  int64_t unit = (int64_t)vs_get_varint(reader, VS_MAX_TOTAL_WEIGHT);
  if (!vs_require(reader, unit > 0)) return;
  uint64_t largest = vs_get_varint(reader, (uint64_t)(VS_MAX_TOTAL_WEIGHT / unit));
  uint32_t *digits = vs_resize(pool, NULL, count, sizeof *digits);
  for (unsigned shift = 0; digits && shift <= (largest >> 32 ? 32 : 0); shift += 32) {
    if (!distinct_unpack(reader, digits, count, (uint32_t)VS_MIN(largest >> shift, UINT32_MAX)))
      break;
    for (size_t i = 0; i < count; i++) weights[i] |= (int64_t)digits[i] << shift;
  }
  vs_drop(pool, digits);
  for (size_t i = 0; i < count && vs_require(reader, (uint64_t)weights[i] <= largest); i++) {
    weights[i] *= unit;
    *room -= weights[i];
    vs_require(reader, *room >= 0);
  }
}

void vs_put_distinct_rows(vs_buffer *buffer, const vs_distinct_rows *distinct) {
  const vs_code_lattice *lattice = &distinct->lattice;
  for (size_t c = 0; c < lattice->width; c++)
    if (!vs_axis_is_declared(lattice->schema, c))
      vs_put_values(buffer, lattice->axes[c].values, lattice->axes[c].count);
  vs_put_varint(buffer, distinct->count);
  for (size_t c = 0; c < lattice->width; c++)
    distinct_pack(buffer, vs_distinct_column(distinct, c), distinct->count,
                  vs_bits_for(distinct_last_code(&lattice->axes[c])));
  for (int label = 0; label < 2; label++)
    distinct_put_weights(buffer, distinct->weights[label], distinct->count);
}

static void distinct_get_axis(vs_reader *reader, vs_pool *pool, vs_code_axis *axis) {
  size_t count;
  axis->values = vs_get_sorted_values(reader, pool, &count);
  axis->count = (uint32_t)count;
  for (size_t i = 0; i < count && vs_work(reader->context, 5); i++) {
    const vs_value *value = &axis->values[i];
    bool typed = axis->shape == VS_SHAPE_INTERVAL ? value->type == VS_NUMBER : value->type != 0;
    vs_require(reader, typed && vs_column_admits(axis->column, value));
  }
}

bool vs_get_distinct_rows(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                          vs_distinct_rows *distinct) {
  vs_code_lattice *lattice = &distinct->lattice;
  if (!vs_require(reader, schema->width) || !vs_code_lattice_begin(pool, schema, lattice))
    return false;
  for (size_t c = 0; c < lattice->width; c++)
    if (!vs_axis_is_declared(schema, c)) distinct_get_axis(reader, pool, &lattice->axes[c]);
  size_t most = VS_MIN(8 * vs_reader_left(reader) / (lattice->width + 2), INT32_MAX);
  size_t count = (size_t)vs_get_varint(reader, most);
  distinct->count = count;
  distinct->codes = vs_resize(pool, NULL, count, lattice->width * sizeof *distinct->codes);
  for (int label = 0; label < 2; label++) distinct->weights[label] = VS_NEW(pool, int64_t, count);
  if (!vs_code_lattice_complete(pool, lattice)) return false;
  for (size_t c = 0; c < lattice->width; c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    if (!vs_require(reader, !count || axis->count || axis->has_missing) ||
        !distinct_unpack(reader, distinct->codes + c * count, count, distinct_last_code(axis)))
      return false;
  }
  int64_t room = VS_MAX_TOTAL_WEIGHT;
  for (int label = 0; label < 2; label++)
    distinct_get_weights(reader, pool, distinct->weights[label], count, &room);
  return vs_ok(reader->context);
}
