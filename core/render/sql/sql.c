#include "render/sql/sql.h"

#include "base/limits.h"
#include "render/sql/condition.h"
#include "render/sql/dialect.h"
#include "render/sql/literal.h"

/* Hosts limit the depth of an expression, and a flat list is as deep as it is long. */
#define SQL_TERMS_PER_BRACKET 64

static void sql_operand(const vs_sql_writer *writer, const vs_predicate *predicate,
                        vs_operator within);

static void sql_terms(const vs_sql_writer *writer, vs_operator op, const vs_predicate *terms,
                      size_t count) {
  vs_buffer *buffer = writer->buffer;
  size_t group = 1;
  while (group * SQL_TERMS_PER_BRACKET < count) group *= SQL_TERMS_PER_BRACKET;
  for (size_t i = 0; i < count && vs_work(buffer->pool->context, 200); i += group) {
    if (i) vs_put(buffer, op == VS_AND ? " AND " : " OR ");
    if (group == 1) {
      sql_operand(writer, &terms[i], op);
    } else {
      vs_put(buffer, "(");
      sql_terms(writer, op, terms + i, VS_MIN(group, count - i));
      vs_put(buffer, ")");
    }
    if (buffer->size > VS_MAX_OUTPUT_BYTES)
      vs_fail(buffer->pool->context,
              "the SQL would pass the limit of 64 MiB; export the rule form, or call vs_covers");
  }
}

/* Writes a predicate as an operand of AND or OR. As an operand of NOT it is in brackets already. */
static void sql_operand(const vs_sql_writer *writer, const vs_predicate *predicate,
                        vs_operator within) {
  vs_buffer *buffer = writer->buffer;
  const vs_sql_spellings *dialect = vs_sql_spellings_of(writer->dialect);
  if (predicate->op == VS_TEST) {
    vs_sql_test(writer, &predicate->test);
  } else if (predicate->op == VS_NOT) {
    /* NOT would keep a NULL, which here means false. */
    vs_put(buffer, "(");
    sql_operand(writer, predicate->children, VS_NOT);
    vs_putf(buffer, ") IS NOT %s", dialect->truth);
  } else if (!predicate->count) {
    vs_put(buffer, predicate->op == VS_AND ? dialect->truth : dialect->falsehood);
  } else if (predicate->count == 1) {
    sql_operand(writer, predicate->children, within);
  } else {
    bool bracketed = within != VS_NOT && within != predicate->op;
    if (bracketed) vs_put(buffer, "(");
    sql_terms(writer, predicate->op, predicate->children, predicate->count);
    if (bracketed) vs_put(buffer, ")");
  }
}

/* The whole expression is an operand of AND too, so that it can be pasted into any WHERE. */
void vs_sql_predicate(const vs_sql_writer *writer, const vs_predicate *predicate) {
  sql_operand(writer, predicate, VS_AND);
}

static void sql_form(const vs_sql_writer *writer, vs_model *model, vs_form form) {
  vs_pool *pool = writer->buffer->pool;
  if (!vs_ok(pool->context)) return;
  vs_predicate predicate = model->family->predictor.predicate(model->learnt, pool, form);
  if (vs_ok(pool->context)) vs_sql_predicate(writer, &predicate);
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
    for (size_t c = 0; c < model->schema.width; c++) {
      if (c) vs_put(buffer, ", ");
      vs_sql_name(writer, model->columns[c].name);
    }
  } else if (vs_same_name(form, "S")) {
    sql_form(writer, model, VS_FORM_SHARED);
  } else if (vs_same_name(form, "rule")) {
    if (vs_model_usable(model)) sql_form(writer, model, VS_FORM_RULE);
  } else if (!vs_same_name(form, "covers")) {
    vs_fail(context, "unknown form '%.60s'; use rule, covers, S or arguments", form);
  } else if (vs_model_usable(model)) {
    vs_put(buffer, "CASE WHEN ");
    sql_form(writer, model, VS_FORM_YES);
    vs_put(buffer, " THEN 1 WHEN ");
    sql_form(writer, model, VS_FORM_NO);
    vs_put(buffer, " THEN 0 END");
  }
}
