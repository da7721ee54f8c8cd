#include "language/related.h"

#include "language/codec.h"
#include "language/literal.h"

#define RELATED_LONGEST_WINDOW 36500

size_t vs_path_first_read(const vs_path *path) {
  size_t step = 0;
  while (step + 1 < path->length && !path->steps[step].many) step++;
  return step;
}

size_t vs_path_dated_step(const vs_path *path) {
  for (size_t step = vs_path_first_read(path); step < path->length; step++)
    if (path->steps[step].date) return step;
  return SIZE_MAX;
}

vs_schema vs_related_schema(const vs_related_column *column) {
  return (vs_schema){.declaration.column_count = 1,
                     .width = 1,
                     .columns = &column->column,
                     .seen = (vs_seen *)&column->seen};
}

/* Names the filter as a declaration would write it: status = returned, amount >= 10. */
static void related_name_filter(vs_buffer *name, const vs_related *related) {
  const vs_test *test = &related->test;
  const vs_value none = vs_missing();
  vs_put(name, " where ");
  if (related->filter.step + 1 < related->path->length)
    vs_putf(name, "%s.", related->path->steps[related->filter.step].role);
  vs_put_name(name, related->filter.column->column.name);
  if (test->is_interval) {
    bool lower = test->low.value.type;
    vs_put(name, vs_test_is_point(test) ? " = " : lower ? " >= " : " <= ");
    vs_put_word(name, lower ? &test->low.value : &test->high.value);
  } else {
    vs_put(name, test->negated ? " <> " : " = ");
    vs_put_word(name, test->count ? test->values : &none);
  }
}

/* Different features of one fit have different names, since vs_row passes them by name. */
static const char *related_name(vs_pool *pool, const vs_related *related) {
  static const char *const functions[] = {"", "count(", "min(", "max(", "sum(", "avg("};
  const vs_path *path = related->path;
  vs_buffer name = vs_buffer_in(pool);
  vs_put(&name, functions[related->aggregate]);
  for (size_t step = 0; step < path->length; step++) {
    vs_putf(&name, "%s%s", step ? "." : "", path->steps[step].role);
    if (related->measure.column && related->measure.step == step)
      vs_putf(&name, step + 1 < path->length ? "[%s]" : ".%s",
              related->measure.column->column.name);
  }
  if (related->filter.column) related_name_filter(&name, related);
  if (related->days) vs_putf(&name, ", %u days", related->days);
  if (related->aggregate != VS_VALUE) vs_put(&name, ")");
  return vs_buffer_text(&name);
}

static void related_put_column(vs_buffer *buffer, const vs_related_column *column) {
  vs_put_varint(buffer, column != NULL);
  if (!column) return;
  vs_put_entry(buffer, &column->column);
  vs_put_varint(buffer, column->seen.stored);
  vs_put_span(buffer, &column->seen.span);
}

static void related_put_step(vs_buffer *buffer, const vs_step *step) {
  vs_put_varint(buffer, step->schema != NULL);
  if (step->schema) vs_put_string(buffer, step->schema);
  vs_put_string(buffer, step->table);
  vs_put_string(buffer, step->role);
  vs_put_varint(buffer, step->many);
  vs_put_varint(buffer, step->part_count);
  for (size_t i = 0; i < step->part_count; i++) {
    vs_put_string(buffer, step->parts[i].near);
    vs_put_string(buffer, step->parts[i].far);
    vs_put_varint(buffer, step->parts[i].match);
  }
  related_put_column(buffer, step->date);
}

static void related_put(vs_buffer *buffer, const vs_related *related) {
  const vs_path *path = related->path;
  vs_put_string(buffer, path->source);
  related_put_column(buffer, path->as_of);
  vs_put_varint(buffer, path->length);
  for (size_t step = 0; step < path->length; step++) related_put_step(buffer, &path->steps[step]);
  vs_put_varint(buffer, related->aggregate);
  vs_put_varint(buffer, related->days);
  vs_put_varint(buffer, related->decimals);
  related_put_column(buffer, related->measure.column);
  if (related->measure.column) vs_put_varint(buffer, related->measure.step);
  related_put_column(buffer, related->filter.column);
  if (!related->filter.column) return;
  vs_predicate test = vs_leaf(related->test);
  vs_put_varint(buffer, related->filter.step);
  vs_put_predicate(buffer, &test);
}

vs_column vs_related_feature(vs_pool *pool, const vs_related *related) {
  vs_buffer stored = vs_buffer_in(pool);
  related_put(&stored, related);
  vs_derivation derivation = {VS_PASSED, .argument = vs_blob(stored.bytes, stored.size),
                              .related = vs_copy(pool, related, sizeof *related)};
  vs_column feature = {.kind = VS_RANGE, .inferred = true};
  if (related->aggregate == VS_VALUE) feature = related->measure.column->column;
  feature.name = related_name(pool, related);
  feature.derivation = vs_copy(pool, &derivation, sizeof derivation);
  vs_column_prepare(&feature);
  return feature;
}

#define RELATED_KIND(kind) (1U << VS_##kind)
#define RELATED_FILTERS (RELATED_KIND(CATEGORY) | RELATED_KIND(NOCASE) | RELATED_KIND(RANGE))

/* `kinds` has a bit for each that the column may have. */
static const vs_related_column *related_get_column(vs_reader *reader, vs_pool *pool,
                                                   unsigned kinds) {
  vs_related_column *column = vs_get_varint(reader, 1) ? VS_NEW(pool, vs_related_column, 1) : NULL;
  if (!column || !vs_get_entry(reader, pool, &column->column) ||
      !vs_require(reader,
                  kinds >> column->column.kind & 1 && !vs_column_has_domain(&column->column)))
    return NULL;
  column->seen.stored = (uint16_t)vs_get_varint(reader, VS_STORED_ANY);
  column->seen.span = vs_get_span(reader, &column->column);
  return column;
}

static bool related_get_step(vs_reader *reader, vs_pool *pool, vs_step *step) {
  if (vs_get_varint(reader, 1)) step->schema = vs_get_string(reader, pool);
  step->table = vs_get_string(reader, pool);
  step->role = vs_get_string(reader, pool);
  step->many = vs_get_varint(reader, 1);
  step->part_count = (size_t)vs_get_varint(reader, VS_MAX_KEY_PARTS);
  vs_key_part *parts = VS_NEW(pool, vs_key_part, step->part_count);
  for (size_t i = 0; parts && i < step->part_count; i++) {
    parts[i].near = vs_get_string(reader, pool);
    parts[i].far = vs_get_string(reader, pool);
    parts[i].match = (vs_key_match)vs_get_varint(reader, VS_MATCH_FOLDED);
  }
  step->parts = parts;
  step->date = related_get_column(reader, pool, RELATED_KIND(DATE));
  return vs_require(reader, step->part_count);
}

static bool related_get_path(vs_reader *reader, vs_pool *pool, vs_path *path) {
  path->source = vs_get_string(reader, pool);
  path->as_of = related_get_column(reader, pool, RELATED_KIND(DATE));
  path->length = (size_t)vs_get_varint(reader, VS_MAX_STEPS);
  for (size_t step = 0; step < path->length; step++)
    if (!related_get_step(reader, pool, &path->steps[step]) ||
        !vs_require(reader, path->as_of || !path->steps[step].date))
      return false;
  return vs_require(reader, path->length);
}

static vs_path_column related_get_place(vs_reader *reader, vs_pool *pool, const vs_path *path,
                                        unsigned kinds) {
  vs_path_column place = {related_get_column(reader, pool, kinds)};
  if (place.column) place.step = (size_t)vs_get_varint(reader, path->length - 1);
  vs_require(reader, !place.column || place.step >= vs_path_first_read(path));
  return place;
}

static bool related_get_test(vs_reader *reader, vs_pool *pool, vs_related *related) {
  vs_schema schema = vs_related_schema(related->filter.column);
  vs_predicate leaf = vs_get_predicate(reader, pool, &schema);
  if (!vs_require(reader, leaf.op == VS_TEST)) return false;
  const vs_test *test = &leaf.test;
  related->test = *test;
  if (schema.columns->kind != VS_RANGE)
    return vs_require(reader, !test->is_interval && test->count + test->missing == 1);
  bool one_sided = !test->low.value.type != !test->high.value.type;
  return vs_require(reader, test->is_interval && !test->low.open && !test->high.open &&
                                (one_sided || vs_test_is_point(test)));
}

const vs_related *vs_get_related(vs_pool *pool, const vs_value *argument) {
  vs_reader reader = {pool->context, argument->text, argument->text + argument->size};
  vs_related *related = VS_NEW(pool, vs_related, 1);
  vs_path *path = VS_NEW(pool, vs_path, 1);
  if (!related || !path || !related_get_path(&reader, pool, path)) return NULL;
  related->path = path;
  related->aggregate = (vs_aggregate)vs_get_varint(&reader, VS_MEAN);
  bool single = !path->steps[vs_path_first_read(path)].many;
  bool dated = !single && vs_path_dated_step(path) != SIZE_MAX;
  related->days = (unsigned)vs_get_varint(&reader, dated ? RELATED_LONGEST_WINDOW : 0);
  related->decimals = (unsigned)vs_get_varint(&reader, VS_MAX_DECIMALS);
  related->measure = related_get_place(
      &reader, pool, path,
      single ? RELATED_FILTERS | RELATED_KIND(DATE) | RELATED_KIND(TIME) : RELATED_KIND(RANGE));
  related->filter = related_get_place(&reader, pool, path, single ? 0 : RELATED_FILTERS);
  if (!vs_ok(pool->context) ||
      (related->filter.column && !related_get_test(&reader, pool, related)))
    return NULL;
  bool sound = single == (related->aggregate == VS_VALUE) &&
               !related->measure.column == (related->aggregate == VS_ROW_COUNT);
  return vs_require(&reader, sound && !vs_reader_left(&reader)) ? related : NULL;
}

void vs_accepted_counts(const vs_test *test, double *least, double *most) {
  const vs_bound *low = &test->low, *high = &test->high;
  *least = !low->value.type ? 0
           : low->open      ? floor(low->value.number) + 1
                            : ceil(low->value.number);
  *most = !high->value.type ? INFINITY
          : high->open      ? ceil(high->value.number) - 1
                            : floor(high->value.number);
}

bool vs_as_existence(const vs_related *related, const vs_test *test, vs_existence *existence) {
  if (!test->is_interval || test->negated) return false;
  if (related->aggregate == VS_ROW_COUNT) {
    double least, most;
    vs_accepted_counts(test, &least, &most);
    *existence = (vs_existence){least == 1};
    return least == 1 ? isinf(most) : least <= 0 && most == 0;
  }
  bool minimum = related->aggregate == VS_MINIMUM, lower = test->low.value.type;
  if ((!minimum && related->aggregate != VS_MAXIMUM) || lower == !!test->high.value.type)
    return false;
  *existence = (vs_existence){minimum != lower, {.is_interval = true}};
  vs_bound bound = lower ? test->low : test->high;
  bound.open ^= !existence->wanted;
  *(minimum ? &existence->bound.high : &existence->bound.low) = bound;
  /* Where there is no row, the minimum and maximum are missing. */
  return test->missing != existence->wanted;
}
