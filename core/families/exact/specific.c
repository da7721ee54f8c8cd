#include "families/exact/specific.h"

#include "families/questions.h"
#include "language/codec.h"

enum { SHARED_MISSING = 1, SHARED_SEVERAL = 2, SHARED_TEXT = 4, SHARED_OTHER = 8 };

static void sample_consider(vs_pool *pool, vs_least_text *sample, const vs_value *text) {
  if (!text->type) return;
  uint64_t key = vs_least_text_key(text);
  if (sample->value.type &&
      (key != sample->key ? key > sample->key : vs_value_compare(text, &sample->value) >= 0))
    return;
  if (!VS_RESERVE(pool, sample->room, sample->capacity, (size_t)text->size + 1)) return;
  sample->key = key;
  sample->value = *text;
  sample->value.text = memcpy(sample->room, text->text, text->size);
}

bool vs_specific_begin(vs_pool *pool, const vs_schema *schema, vs_specific *specific) {
  *specific = (vs_specific){pool, schema, false, VS_NEW(pool, vs_shared, schema->width)};
  for (size_t c = 0; specific->columns && c < schema->width; c++) {
    vs_shared *shared = &specific->columns[c];
    shared->is_set = schema->columns[c].kind == VS_SET;
    shared->span = vs_empty_span();
    shared->text.key = shared->other.key = UINT64_MAX;
  }
  return specific->columns != NULL;
}

static void specific_add_text(vs_pool *pool, vs_shared *shared, const vs_value *text) {
  shared->several_texts = shared->several_texts ||
                          (shared->text.value.type && !vs_value_equal(&shared->text.value, text));
  sample_consider(pool, &shared->text, text);
}

static void specific_add_member(vs_specific *specific, size_t column, const vs_value *value) {
  vs_dictionary_add(specific->pool, &specific->columns[column].members, value);
  if (vs_specific_watches(specific, column)) vs_specific_note(specific, column, value);
}

void vs_generalize(vs_specific *specific, const vs_value *row) {
  specific->exists = true;
  for (size_t c = 0, width = specific->schema->width; c < width; c++) {
    vs_shared *shared = &specific->columns[c];
    const vs_value *value = &row[c];
    if (VS_RARELY(value->type == VS_MISSING)) {
      shared->missing = true;
    } else if (VS_RARELY(shared->is_set)) {
      specific_add_member(specific, c, value);
    } else if (value->type == VS_NUMBER) {
      vs_span_add(&shared->span, value);
    } else {
      shared->text_bits |= vs_text_bit(value);
      uint64_t key = vs_least_text_key(value);
      bool nothing_new = vs_least_text_surely_is(&shared->text, value, key) |
                         (shared->several_texts & (key > shared->text.key));
      if (VS_RARELY(!nothing_new)) specific_add_text(specific->pool, shared, value);
    }
  }
}

/* Whether the positives have had more than one value, outside a set. */
static bool specific_varies(const vs_shared *shared) {
  bool numbers = !vs_span_is_empty(&shared->span);
  return shared->several_texts || shared->missing + numbers + !!shared->text.value.type > 1 ||
         (numbers && vs_below(&shared->span.low, &shared->span.high));
}

bool vs_specific_watches(const vs_specific *specific, size_t column) {
  const vs_column *declared = &specific->schema->columns[column];
  if (declared->listed.count || declared->kind > VS_SET) return false;
  return declared->kind == VS_SET || !specific_varies(&specific->columns[column]);
}

void vs_specific_note(vs_specific *specific, size_t column, const vs_value *value) {
  vs_shared *shared = &specific->columns[column];
  if (shared->is_set) {
    if (value->type) vs_dictionary_add(specific->pool, &shared->known, value);
  } else if (vs_has_bytes(value) && !vs_value_equal(&shared->text.value, value)) {
    sample_consider(specific->pool, &shared->other, value);
  }
}

static void specific_merge_values(vs_pool *pool, vs_dictionary *into, const vs_value *values,
                                  size_t count) {
  for (size_t i = 0; i < count && vs_work(pool->context, 30); i++)
    vs_dictionary_add(pool, into, &values[i]);
}

void vs_specific_merge(vs_specific *specific, const vs_specific *other) {
  vs_pool *pool = specific->pool;
  specific->exists |= other->exists;
  for (size_t c = 0; c < specific->schema->width; c++) {
    vs_shared *ours = &specific->columns[c];
    const vs_shared *theirs = &other->columns[c];
    ours->missing |= theirs->missing;
    ours->several_texts |= theirs->several_texts;
    ours->text_bits |= theirs->text_bits;
    vs_span_merge(&ours->span, &theirs->span);
    if (theirs->text.value.type) specific_add_text(pool, ours, &theirs->text.value);
    sample_consider(pool, &ours->other, &theirs->other.value);
    specific_merge_values(pool, &ours->members, theirs->members.values, theirs->members.count);
    specific_merge_values(pool, &ours->known, theirs->known.values, theirs->known.count);
  }
}

static bool specific_node_test(const vs_specific *specific, size_t column, vs_test *test) {
  const vs_shared *shared = &specific->columns[column];
  if (shared->missing) return vs_span_is_empty(&shared->span);
  uint32_t node =
      vs_tree_join(&specific->schema->columns[column], (uint32_t)shared->span.low.number,
                   (uint32_t)shared->span.high.number);
  if (node != VS_ABSENT) *test = vs_test_node(specific->schema, column, node);
  return node != VS_ABSENT;
}

bool vs_specific_test(const vs_specific *specific, size_t column, vs_pool *pool, vs_test *test) {
  const vs_shared *shared = &specific->columns[column];
  *test = (vs_test){.feature = (uint32_t)column, .missing = shared->missing};
  switch (vs_schema_shape(specific->schema, column)) {
  case VS_SHAPE_NODE: return specific_node_test(specific, column, test);
  case VS_SHAPE_SUBSET:
    test->values = vs_dictionary_sorted(pool, &shared->members);
    test->count = test->values ? shared->members.count : 0;
    return true;
  case VS_SHAPE_INTERVAL:
    test->is_interval = !vs_span_is_empty(&shared->span);
    test->low.value = shared->span.low;
    test->high.value = shared->span.high;
    return true;
  default:
    if (specific_varies(shared)) return false;
    vs_value only =
        shared->text.value.type ? vs_value_keep(pool, shared->text.value) : shared->span.low;
    test->values = vs_copy(pool, &only, sizeof only);
    test->count = test->values && only.type;
    return true;
  }
}

static void specific_put_values(vs_buffer *buffer, const vs_dictionary *values) {
  const vs_value *sorted = vs_dictionary_sorted(buffer->pool, values);
  if (sorted) vs_put_values(buffer, sorted, values->count);
}

void vs_put_specific(vs_buffer *buffer, const vs_specific *specific) {
  for (size_t c = 0; c < specific->schema->width; c++) {
    const vs_shared *shared = &specific->columns[c];
    if (shared->is_set) specific_put_values(buffer, &shared->known);
    if (!specific->exists) continue;
    bool text = shared->text.value.type;
    bool other = shared->other.value.type && vs_specific_watches(specific, c);
    vs_put_varint(buffer, (shared->missing ? SHARED_MISSING : 0U) |
                              (shared->several_texts ? SHARED_SEVERAL : 0U) |
                              (text ? SHARED_TEXT : 0U) | (other ? SHARED_OTHER : 0U));
    if (shared->is_set)
      specific_put_values(buffer, &shared->members);
    else
      vs_put_span(buffer, &shared->span);
    if (text) vs_put_value(buffer, &shared->text.value);
    if (other) vs_put_value(buffer, &shared->other.value);
    if (shared->several_texts) vs_put_varint(buffer, shared->text_bits);
  }
}

static void specific_get_values(vs_reader *reader, vs_specific *specific, size_t column,
                                vs_dictionary *into) {
  size_t count;
  const vs_value *values = vs_get_sorted_values(reader, specific->pool, &count);
  for (size_t i = 0; i < count; i++)
    vs_require(reader,
               values[i].type && vs_column_admits(&specific->schema->columns[column], &values[i]));
  specific_merge_values(specific->pool, into, values, count);
}

static void specific_get_sample(vs_reader *reader, const vs_schema *schema, size_t column,
                                vs_least_text *sample) {
  vs_value text = vs_get_value(reader);
  if (vs_require(reader, vs_has_bytes(&text) && vs_schema_shape(schema, column) == VS_SHAPE_POINT &&
                             vs_column_admits(&schema->columns[column], &text)))
    *sample = (vs_least_text){.key = vs_least_text_key(&text), .value = text};
}

bool vs_get_specific(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                     vs_specific *specific) {
  if (!vs_specific_begin(pool, schema, specific)) return false;
  specific->exists = schema->positives > 0;
  for (size_t c = 0; c < schema->width && vs_ok(reader->context); c++) {
    vs_shared *shared = &specific->columns[c];
    if (shared->is_set) specific_get_values(reader, specific, c, &shared->known);
    if (!specific->exists) continue;
    uint64_t flags = vs_get_varint(reader, 2 * SHARED_OTHER - 1);
    shared->missing = flags & SHARED_MISSING;
    shared->several_texts = flags & SHARED_SEVERAL;
    if (shared->is_set)
      specific_get_values(reader, specific, c, &shared->members);
    else
      shared->span = vs_get_span(reader, &schema->columns[c]);
    if (flags & SHARED_TEXT) specific_get_sample(reader, schema, c, &shared->text);
    if (flags & SHARED_OTHER) specific_get_sample(reader, schema, c, &shared->other);
    /* Format 1 does not say which texts they were, so any may have been among them. */
    if (shared->several_texts)
      shared->text_bits = reader->format == 1 ? UINT64_MAX : vs_get_varint(reader, UINT64_MAX);
    else if (shared->text.value.type)
      shared->text_bits = vs_text_bit(&shared->text.value);
    bool numbers = !vs_span_is_empty(&shared->span), text = flags & SHARED_TEXT;
    vs_require(reader, (shared->missing || numbers || text || shared->members.count) &&
                           (text || !shared->several_texts));
  }
  return vs_ok(reader->context);
}
