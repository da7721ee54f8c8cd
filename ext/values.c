#include "values.h"

#include "language/literal.h"

bool vs_read_sql_values(vs_connection *connection, vs_pool *pool, sqlite3_value **from,
                        size_t count, vs_instance *values) {
  *values = (vs_instance){VS_NEW(pool, vs_value, count), count};
  for (size_t i = 0; values->values && i < count; i++)
    vs_read_sql(connection, from[i], &values->values[i]);
  return vs_ok(&connection->context);
}

const char *vs_read_sql_string(vs_connection *connection, sqlite3_value *from, const char *what) {
  int type = sqlite3_value_type(from);
  if (type == SQLITE_NULL || type == SQLITE_BLOB) {
    vs_fail(&connection->context, "%s is %s; pass it as text, in single quotes", what,
            type == SQLITE_NULL ? "NULL" : "a blob");
    return NULL;
  }
  const char *text = (const char *)sqlite3_value_text(from);
  if (!text) vs_stop(&connection->context, VS_NO_MEMORY);
  return text;
}

vs_model *vs_refuse_model(vs_connection *connection, sqlite3_value *from) {
  if (sqlite3_value_type(from) == SQLITE_NULL) return NULL;
  vs_value value;
  vs_read_sql(connection, from, &value);
  vs_fail(&connection->context,
          "%s is not a model; pass the blob from vs_learn, vs_learn_rules or vs_fit",
          value.type ? vs_quote(&connection->context, &value).text : "blank text");
  return NULL;
}

vs_model *vs_read_big_model(vs_connection *connection, const void *bytes, size_t size,
                            sqlite3_context *scalar) {
  vs_model *model = sqlite3_get_auxdata(scalar, 0);
  if (model) return model;
  model = vs_cache_get(&connection->cache, &connection->context, bytes, size);
  if (model) sqlite3_set_auxdata(scalar, 0, vs_model_retain(model), vs_model_release);
  return model;
}

size_t vs_longest_model(vs_connection *connection) {
  int longest = sqlite3_limit(connection->db, SQLITE_LIMIT_LENGTH, -1);
  return (size_t)VS_MIN(longest, VS_MAX_MODEL_BYTES);
}

bool vs_bind_value(vs_connection *connection, sqlite3_stmt *statement, int parameter,
                   const vs_value *value) {
  int64_t integer;
  int code;
  if (value->type == VS_MISSING)
    code = sqlite3_bind_null(statement, parameter);
  else if (value->type == VS_TEXT)
    code = sqlite3_bind_text(statement, parameter, value->text, (int)value->size, SQLITE_TRANSIENT);
  else if (value->type == VS_BLOB)
    code = sqlite3_bind_blob(statement, parameter, value->text, (int)value->size, SQLITE_TRANSIENT);
  else if (vs_value_integer(value, &integer))
    code = sqlite3_bind_int64(statement, parameter, integer);
  else
    code = sqlite3_bind_double(statement, parameter, value->number);
  return vs_check(connection, code, NULL);
}

void vs_result_text(sqlite3_context *result, const vs_buffer *text) {
  if (vs_ok(text->pool->context))
    sqlite3_result_text64(result, text->size ? text->bytes : "", text->size, SQLITE_TRANSIENT,
                          SQLITE_UTF8);
}

void vs_result_json(sqlite3_context *result, const vs_buffer *text) {
  vs_result_text(result, text);
  sqlite3_result_subtype(result, 'J');
}

void vs_result_blob(sqlite3_context *result, const vs_buffer *blob) {
  if (vs_ok(blob->pool->context))
    sqlite3_result_blob64(result, blob->bytes, blob->size, SQLITE_TRANSIENT);
}

void vs_result_model(sqlite3_context *result, vs_model *model) {
  const char *bytes = vs_model_lend(model);
  if (bytes) sqlite3_result_blob64(result, bytes, model->size, vs_model_take_back);
}

void vs_result_value(sqlite3_context *result, const vs_value *value) {
  int64_t integer;
  if (value->type == VS_MISSING)
    sqlite3_result_null(result);
  else if (value->type == VS_TEXT)
    sqlite3_result_text64(result, value->text, value->size, SQLITE_TRANSIENT, SQLITE_UTF8);
  else if (value->type == VS_BLOB)
    sqlite3_result_blob64(result, value->text, value->size, SQLITE_TRANSIENT);
  else if (vs_value_integer(value, &integer))
    sqlite3_result_int64(result, integer);
  else
    sqlite3_result_double(result, value->number);
}
