#include "render/sql/sql.h"

#include "base/limits.h"
#include "model/classes.h"
#include "render/sql/case.h"
#include "render/sql/condition.h"
#include "render/sql/derived.h"
#include "render/sql/dialect.h"
#include "render/sql/literal.h"
#include "render/sql/related.h"

/* SQLite passes a function at most 127 arguments, unless it is new or was built to pass more. */
#define SQL_COLUMNS_PER_ROW 63

static void sql_node(const vs_sql_writer *writer, const vs_predicate *predicate, bool opposite,
                     vs_operator within);

static void sql_terms(const vs_sql_writer *writer, vs_operator op, const vs_predicate *terms,
                      size_t count, bool opposite) {
  vs_buffer *buffer = writer->buffer;
  size_t group = 1;
  while (group * VS_SQL_TERMS_PER_BRACKET < count) group *= VS_SQL_TERMS_PER_BRACKET;
  for (size_t i = 0; i < count && vs_work(buffer->pool->context, 200); i += group) {
    if (i) vs_put(buffer, op == VS_AND ? " AND " : " OR ");
    if (group == 1) {
      sql_node(writer, &terms[i], opposite, op);
    } else {
      vs_put(buffer, "(");
      sql_terms(writer, op, terms + i, VS_MIN(group, count - i), opposite);
      vs_put(buffer, ")");
    }
    if (buffer->size > VS_MAX_OUTPUT_BYTES)
      vs_fail(buffer->pool->context,
              "the SQL would pass the limit of 64 MiB; export the rule form, or call vs_covers");
  }
}

static bool sql_saw_missing(const vs_schema *schema, size_t feature) {
  return vs_saw_missing(&schema->seen[feature]);
}

bool vs_sql_may_be_unreadable(const vs_schema *schema, size_t feature) {
  return vs_is_scale(vs_schema_kind(schema, feature)) || schema->columns[feature].derivation;
}

/* Whether a predicate tests a feature of some sort. */
static bool sql_tests(const vs_schema *schema, const vs_predicate *predicate,
                      bool (*of_sort)(const vs_schema *, size_t)) {
  if (predicate->op == VS_TEST) return of_sort(schema, predicate->test.feature);
  for (size_t i = 0; i < predicate->count; i++)
    if (sql_tests(schema, &predicate->children[i], of_sort)) return true;
  return false;
}

/* NOT would keep a NULL, which here means false. */
static void sql_plain_not(const vs_sql_writer *writer, const vs_predicate *negated) {
  bool nulls = sql_tests(writer->schema, negated, sql_saw_missing);
  vs_put(writer->buffer, nulls ? "(" : "NOT (");
  sql_node(writer, negated, false, VS_NOT);
  vs_put(writer->buffer, ")");
  if (nulls) vs_putf(writer->buffer, " IS NOT %s", vs_sql_spellings_of(writer->dialect)->truth);
}

/* Writes a predicate, or its negation, as an operand of AND or OR. Under NOT it is in brackets
** already. A negation goes down to the tests by De Morgan's laws, since only a test can tell a
** value that fails it from one that cannot be read. */
static void sql_node(const vs_sql_writer *writer, const vs_predicate *predicate, bool opposite,
                     vs_operator within) {
  vs_buffer *buffer = writer->buffer;
  const vs_sql_spellings *dialect = vs_sql_spellings_of(writer->dialect);
  vs_operator op = (predicate->op == VS_AND) != opposite ? VS_AND : VS_OR;
  if (predicate->op == VS_TEST &&
      vs_is_computed(&writer->schema->columns[predicate->test.feature])) {
    vs_sql_derived_test(writer, &predicate->test, opposite);
  } else if (predicate->op == VS_TEST &&
             vs_related_of(&writer->schema->columns[predicate->test.feature])) {
    vs_sql_related_test(writer, &predicate->test, opposite);
  } else if (predicate->op == VS_TEST) {
    vs_sql_test(writer, &predicate->test, opposite);
  } else if (predicate->op == VS_NOT && writer->plain) {
    sql_plain_not(writer, predicate->children);
  } else if (predicate->op == VS_NOT) {
    sql_node(writer, predicate->children, !opposite, within);
  } else if (!predicate->count) {
    vs_put(buffer, op == VS_AND ? dialect->truth : dialect->falsehood);
  } else if (predicate->count == 1) {
    sql_node(writer, predicate->children, opposite, within);
  } else {
    bool bracketed = within != VS_NOT && within != op;
    if (bracketed) vs_put(buffer, "(");
    sql_terms(writer, op, predicate->children, predicate->count, opposite);
    if (bracketed) vs_put(buffer, ")");
  }
}

/* The whole expression is an operand of AND too, so that it can be pasted into any WHERE. */
void vs_sql_predicate(const vs_sql_writer *writer, const vs_predicate *predicate) {
  sql_node(writer, predicate, false, VS_AND);
}

void vs_sql_negation(const vs_sql_writer *writer, const vs_predicate *predicate) {
  sql_node(writer, predicate, true, VS_NOT);
}

static void sql_form(const vs_sql_writer *writer, vs_model *model, vs_form form) {
  vs_pool *pool = writer->buffer->pool;
  if (!vs_ok(pool->context)) return;
  vs_predicate predicate = model->family->predictor.predicate(model->learnt, pool, form);
  if (vs_ok(pool->context)) vs_sql_predicate(writer, &predicate);
}

static void sql_covers(const vs_sql_writer *writer, vs_model *model) {
  vs_buffer *buffer = writer->buffer;
  vs_predicate yes = model->family->predictor.predicate(model->learnt, buffer->pool, VS_FORM_YES);
  if (!vs_ok(buffer->pool->context)) return;
  vs_put(buffer, "CASE WHEN ");
  vs_sql_predicate(writer, &yes);
  vs_put(buffer, " THEN 1 WHEN ");
  sql_form(writer, model, VS_FORM_NO);
  /* A row is no only if it is surely not yes. */
  if (sql_tests(writer->schema, &yes, vs_sql_may_be_unreadable)) {
    vs_put(buffer, " AND ");
    sql_node(writer, &yes, true, VS_AND);
  }
  vs_put(buffer, " THEN 0 END");
}

static void sql_row_pair(const vs_sql_writer *writer, const vs_column *column, size_t place,
                         bool nested) {
  vs_value text = vs_text(column->name, strlen(column->name));
  bool starts = nested && place % SQL_COLUMNS_PER_ROW == 0;
  if (place) vs_put(writer->buffer, starts ? "), " : ", ");
  if (starts) vs_put(writer->buffer, "vs_row(");
  vs_sql_literal(writer, &text, 0);
  vs_put(writer->buffer, ", ");
  if (vs_related_of(column))
    vs_sql_related_value(writer, vs_related_of(column));
  else
    vs_sql_name(writer, column->name);
}

/* Names every column that a refit might test, which includes those that only their values had
** vs_fit leave out. Of related features, it has those that this model tests. */
static void sql_row(const vs_sql_writer *writer, const vs_model *model) {
  const vs_declaration *declaration = &model->schema.declaration;
  size_t derived = model->schema.width - vs_input_count(&model->schema);
  bool nested = declaration->entry_count + derived > SQL_COLUMNS_PER_ROW;
  size_t place = 0;
  vs_put(writer->buffer, "vs_row(");
  for (size_t i = 0; i < declaration->entry_count; i++) {
    const vs_column *entry = &declaration->entries[i];
    if (entry->kind < VS_WEIGHT || (entry->kind == VS_IGNORE && entry->inferred))
      sql_row_pair(writer, entry, place++, nested);
  }
  for (size_t f = 0; f < model->schema.width; f++)
    if (vs_related_of(&model->columns[f]))
      sql_row_pair(writer, &model->columns[f], place++, nested);
  vs_put(writer->buffer, nested ? "))" : ")");
}

static bool sql_choose_dialect(vs_sql_writer *writer, const char *name) {
  for (vs_sql_dialect dialect = 0; dialect < VS_DIALECT_COUNT; dialect++) {
    writer->dialect = dialect;
    if (vs_same_name(name, vs_sql_spellings_of(dialect)->name)) return true;
  }
  return false;
}

void vs_sql_model(vs_sql_writer *writer, vs_model *model, const char *form, const char *dialect) {
  vs_buffer *buffer = writer->buffer;
  vs_context *context = buffer->pool->context;
  if (!sql_choose_dialect(writer, dialect)) {
    vs_fail(context, "unknown dialect '%.60s'; use sqlite, postgresql, duckdb or spark", dialect);
  } else if (model->family->structure != VS_ROW) {
    vs_model_lacks(model, "SQL form, as its instances are not single rows");
  } else if (vs_same_name(form, "arguments")) {
    for (size_t c = 0; c < vs_input_count(&model->schema); c++) {
      if (c) vs_put(buffer, ", ");
      vs_sql_name(writer, model->columns[c].name);
    }
  } else if (vs_same_name(form, "row")) {
    if (writer->dialect != VS_SQLITE)
      vs_fail(context, "the row form calls vs_row, which only SQLite has; leave the dialect out");
    sql_row(writer, model);
  } else if (vs_model_classes(model)) {
    vs_sql_case(writer, model->learnt, form);
  } else if (vs_same_name(form, "S")) {
    sql_form(writer, model, VS_FORM_SHARED);
  } else if (vs_same_name(form, "rule") || vs_same_name(form, "plain")) {
    writer->plain = vs_same_name(form, "plain");
    if (vs_model_usable(model)) sql_form(writer, model, VS_FORM_RULE);
  } else if (!vs_same_name(form, "covers")) {
    vs_fail(context, "unknown form '%.60s'; use rule, plain, covers, S, row or arguments", form);
  } else if (vs_model_usable(model)) {
    sql_covers(writer, model);
  }
}
