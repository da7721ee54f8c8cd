#include "render/sql/related.h"

#include "render/sql/condition.h"
#include "render/sql/literal.h"

/* One subquery that is being written. */
typedef struct {
  const vs_sql_writer *writer;
  const vs_related *related;
  const char *names[VS_MAX_STEPS + 1]; /* of the source, and then of each step's table */
} subquery;

/* A column of one of its tables. It points into itself. */
typedef struct {
  vs_schema schema;
  vs_sql_writer writer;
  vs_sql_operand operand;
} subquery_column;

/* A table that comes twice gets a number the second time. */
static subquery subquery_for(const vs_sql_writer *writer, const vs_related *related) {
  const vs_path *path = related->path;
  subquery query = {writer, related, {path->source}};
  for (size_t s = 0; s < path->length; s++) {
    const char *name = path->steps[s].table;
    for (size_t other = 0, number = 2; other <= s && vs_ok(writer->buffer->pool->context);) {
      if (!vs_same_name(name, query.names[other++])) continue;
      vs_buffer alias = vs_buffer_in(writer->buffer->pool);
      vs_putf(&alias, "%s_%u", path->steps[s].table, (unsigned)number++);
      name = vs_buffer_text(&alias);
      other = 0;
    }
    query.names[s + 1] = name;
  }
  return query;
}

/* `table` is a place among the names. */
static vs_sql_operand *subquery_operand(const subquery *query, size_t table,
                                        const vs_related_column *column, subquery_column *room) {
  vs_buffer name = vs_buffer_in(query->writer->buffer->pool);
  vs_sql_writer naming = *query->writer;
  naming.buffer = &name;
  vs_sql_name(&naming, query->names[table]);
  vs_put(&name, ".");
  vs_sql_name(&naming, column->column.name);
  room->schema = vs_related_schema(column);
  room->writer = *query->writer;
  room->writer.schema = &room->schema;
  room->operand = vs_sql_operand_for(&room->writer, 0);
  room->operand.expression = vs_buffer_text(&name);
  return &room->operand;
}

static void subquery_spell_key(const subquery *query, size_t table, const char *name,
                               const char *form) {
  const vs_related_column key = {{name, VS_RANGE}, {VS_STORED_NUMERAL}};
  subquery_column room;
  vs_sql_spell(subquery_operand(query, table, &key, &room), form);
}

/* Matches keys as keys.c does. The far key stands bare wherever it can, so that its index
** serves. */
static void subquery_put_key(const subquery *query, size_t step, const vs_key_part *part) {
  const vs_sql_spellings *dialect = vs_sql_spellings_of(query->writer->dialect);
  const char *far = "%c", *near = "%c";
  if (query->writer->plain) {
    /* As if the keys were clean. */
  } else if (part->match == VS_MATCH_FOLDED) {
    far = "%f", near = "nullif(%f, '')";
  } else if (part->match == VS_MATCH_NUMBER && dialect->strict) {
    far = near = dialect->long_number;
  } else if (part->match == VS_MATCH_NUMBER) {
    near = "CAST(%c AS NUMERIC) AND %c = CAST(%c AS NUMERIC)";
  } else if (!dialect->strict) {
    near = "nullif(%c, '')";
  } else if (part->match == VS_MATCH_TEXT) {
    near = "%c AND %t <> ''";
  }
  subquery_spell_key(query, step + 1, part->far, far);
  vs_put(query->writer->buffer, " = ");
  subquery_spell_key(query, step, part->near, near);
}

static void subquery_put_keys(const subquery *query, size_t s) {
  const vs_step *step = &query->related->path->steps[s];
  for (size_t i = 0; i < step->part_count; i++) {
    if (i) vs_put(query->writer->buffer, " AND ");
    subquery_put_key(query, s, &step->parts[i]);
  }
}

/* Compares a step's date with the example's, less some days. */
static void subquery_compare_dates(const subquery *query, size_t step, const char *comparison,
                                   unsigned days) {
  const vs_path *path = query->related->path;
  vs_buffer *buffer = query->writer->buffer;
  subquery_column rooms[2];
  const vs_sql_operand *dates[] = {subquery_operand(query, step + 1, path->steps[step].date, rooms),
                                   subquery_operand(query, 0, path->as_of, rooms + 1)};
  bool strict = dates[0]->dialect->strict;
  bool typed = strict && query->writer->plain && vs_sql_is_calendar(dates[0]) &&
               vs_sql_is_calendar(dates[1]);
  for (size_t i = 0; i < VS_COUNT(dates); i++) {
    if (i) vs_put(buffer, comparison);
    if (typed)
      vs_sql_spell(dates[i], "%c");
    else
      vs_sql_reading(dates[i]);
  }
  if (days)
    vs_putf(buffer, typed ? " - INTERVAL '%u' DAY" : strict ? " - %u * 864e5" : " - %u", days);
}

static void subquery_put_dates(const subquery *query) {
  const vs_path *path = query->related->path;
  vs_buffer *buffer = query->writer->buffer;
  for (size_t s = 0; s < path->length; s++) {
    if (!path->steps[s].date) continue;
    bool many = path->steps[s].many;
    vs_put(buffer, many ? " AND " : " AND (");
    subquery_compare_dates(query, s, many ? " <= " : " > ", 0);
    if (!many) vs_putf(buffer, ") IS NOT %s", vs_sql_spellings_of(query->writer->dialect)->truth);
  }
  if (!query->related->days) return;
  vs_put(buffer, " AND ");
  subquery_compare_dates(query, vs_path_dated_step(path), " > ", query->related->days);
}

static void subquery_put_test(const subquery *query, vs_path_column column, vs_test test) {
  subquery_column room;
  vs_put(query->writer->buffer, " AND ");
  vs_sql_test_on(subquery_operand(query, column.step + 1, column.column, &room), test);
}

/* Writes from FROM to the end of the conditions. */
static void subquery_put_rows(const subquery *query) {
  const vs_related *related = query->related;
  const vs_sql_writer *writer = query->writer;
  for (size_t s = 0; s < related->path->length; s++) {
    const vs_step *step = &related->path->steps[s];
    vs_put(writer->buffer, s ? " JOIN " : " FROM ");
    if (step->schema && writer->dialect == VS_SQLITE) {
      vs_sql_name(writer, step->schema);
      vs_put(writer->buffer, ".");
    }
    vs_sql_name(writer, step->table);
    if (query->names[s + 1] != step->table) {
      vs_put(writer->buffer, " AS ");
      vs_sql_name(writer, query->names[s + 1]);
    }
    if (s) vs_put(writer->buffer, " ON ");
    if (s) subquery_put_keys(query, s);
  }
  vs_put(writer->buffer, " WHERE ");
  subquery_put_keys(query, 0);
  subquery_put_dates(query);
  if (related->filter.column) subquery_put_test(query, related->filter, related->test);
}

static void subquery_put_aggregate(const subquery *query, vs_sql_operand *measure) {
  const vs_related *related = query->related;
  vs_buffer *buffer = query->writer->buffer;
  bool strict = measure->dialect->strict, is_sum = related->aggregate == VS_SUM;
  bool rounds = related->decimals && !query->writer->plain;
  /* PostgreSQL rounds no doubles. SQLite's sum() can overflow, and its total() of nothing is 0. */
  bool casts = rounds && query->writer->dialect == VS_POSTGRESQL;
  static const char *const functions[] = {
      [VS_MINIMUM] = "min(", [VS_MAXIMUM] = "max(", [VS_SUM] = "total(", [VS_MEAN] = "avg("};
  if (rounds) vs_put(buffer, casts ? "round(CAST(" : "round(");
  vs_put(buffer, strict && is_sum ? "coalesce(sum(" : functions[related->aggregate]);
  /* Booleans cannot be added up. */
  measure->typed &= !measure->is_flag;
  vs_sql_reading(measure);
  vs_put(buffer, strict && is_sum ? "), 0)" : ")");
  if (rounds) vs_putf(buffer, "%s, %u)", casts ? " AS numeric)" : "", related->decimals);
}

void vs_sql_related_value(const vs_sql_writer *writer, const vs_related *related) {
  subquery query = subquery_for(writer, related);
  subquery_column room;
  vs_path_column measure = related->measure;
  vs_put(writer->buffer, "(SELECT ");
  if (related->aggregate == VS_ROW_COUNT)
    vs_put(writer->buffer, "count(*)");
  else if (related->aggregate == VS_VALUE)
    vs_sql_spell(subquery_operand(&query, measure.step + 1, measure.column, &room), "%c");
  else
    subquery_put_aggregate(&query,
                           subquery_operand(&query, measure.step + 1, measure.column, &room));
  subquery_put_rows(&query);
  vs_put(writer->buffer, ")");
}

static void subquery_put_existence(const vs_sql_writer *writer, const vs_related *related,
                                   const vs_existence *existence) {
  subquery query = subquery_for(writer, related);
  vs_put(writer->buffer, existence->wanted ? "EXISTS (SELECT 1" : "NOT EXISTS (SELECT 1");
  subquery_put_rows(&query);
  if (related->measure.column) subquery_put_test(&query, related->measure, existence->bound);
  vs_put(writer->buffer, ")");
}

void vs_sql_related_test(const vs_sql_writer *writer, const vs_test *test, bool opposite) {
  const vs_related *related = vs_related_of(&writer->schema->columns[test->feature]);
  vs_existence existence;
  if (vs_as_existence(related, test, &existence)) {
    existence.wanted ^= opposite;
    subquery_put_existence(writer, related, &existence);
    return;
  }
  vs_buffer value = vs_buffer_in(writer->buffer->pool);
  vs_sql_writer inner = *writer, outer = *writer;
  inner.buffer = &value;
  vs_sql_related_value(&inner, related);
  /* An aggregate is a number or NULL, and so needs no guards. */
  outer.plain |= related->aggregate != VS_VALUE;
  vs_sql_operand operand = vs_sql_operand_for(&outer, test->feature);
  operand.expression = vs_buffer_text(&value);
  operand.is_flag &= related->aggregate == VS_VALUE;
  vs_test wanted = *test;
  wanted.negated ^= opposite;
  wanted.missing = wanted.missing != opposite && vs_may_be_missing(related);
  vs_sql_test_on(&operand, wanted);
}
