/* vs_status, vs_size, vs_sql, vs_info, vs_describe and vs_version. */
#include "function.h"
#include "register.h"
#include "render/sql/sql.h"
#include "render/text/describe.h"
#include "render/text/info.h"
#include "sqlite-vs.h"

static void inspect_status(vs_call *call) {
  vs_model *model = vs_call_model(call);
  if (model)
    sqlite3_result_text(call->result, vs_status_name(vs_model_status(model)), -1, SQLITE_STATIC);
}

static void inspect_size(vs_call *call) {
  vs_model *model = vs_call_model(call);
  if (!model) return;
  vs_size size = vs_model_size(model);
  int64_t integer;
  if (vs_size_integer(size, &integer))
    sqlite3_result_int64(call->result, integer);
  else if (size.certainty != VS_SIZE_UNDEFINED)
    sqlite3_result_double(call->result, size.count);
}

/* An optional argument, for which NULL means the default too. */
static const char *inspect_choice(vs_call *call, size_t argument, const char *what,
                                  const char *usual) {
  if (argument >= call->count || sqlite3_value_type(call->arguments[argument]) == SQLITE_NULL)
    return usual;
  return vs_read_sql_string(call->connection, call->arguments[argument], what);
}

static void inspect_sql(vs_call *call) {
  vs_model *model = vs_call_model(call);
  const char *form = inspect_choice(call, 1, "the form", "rule");
  const char *dialect = inspect_choice(call, 2, "the dialect", "sqlite");
  if (!model || !form || !dialect) return;
  vs_buffer text = vs_buffer_in(call->scratch);
  vs_sql_writer writer = {
      .buffer = &text, .schema = &model->schema, .is_keyword = sqlite3_keyword_check};
  vs_sql_model(&writer, model, form, dialect);
  vs_result_text(call->result, &text);
}

static void inspect_info(vs_call *call) {
  vs_model *model = vs_call_model(call);
  if (!model) return;
  vs_buffer text = vs_buffer_in(call->scratch);
  vs_put_info(&text, model);
  vs_result_json(call->result, &text);
}

static void inspect_describe(vs_call *call) {
  vs_model *model = vs_call_model(call);
  if (!model) return;
  vs_buffer text = vs_buffer_in(call->scratch);
  vs_put_description(&text, model);
  vs_result_text(call->result, &text);
}

static void inspect_version(vs_call *call) {
  sqlite3_result_text(call->result, SQLITE_VS_VERSION, -1, SQLITE_STATIC);
}

int vs_register_inspecting(vs_connection *connection) {
  static const vs_function functions[] = {
      {"vs_status", "model", 1, 1, .run = inspect_status},
      {"vs_size", "model", 1, 1, .run = inspect_size},
      {"vs_sql", "model [, form [, dialect]]", 1, 3, .run = inspect_sql},
      {"vs_info", "model", 1, 1, .gives_json = true, .run = inspect_info},
      {"vs_describe", "model", 1, 1, .run = inspect_describe},
      {"vs_version", "", 0, 0, .run = inspect_version},
  };
  return vs_register_functions(connection, functions, VS_COUNT(functions));
}
