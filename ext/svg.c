/* vs_svg. */
#include "render/svg/svg.h"
#include "data/label.h"
#include "function.h"
#include "language/literal.h"
#include "register.h"
#include "source/model.h"

#define PICTURE_NAMED_COLUMNS 12

static void picture_of_model(vs_call *call) {
  vs_model *model = vs_call_model(call);
  if (!model) return;
  vs_buffer text = vs_buffer_in(call->scratch);
  vs_put_svg(&text, model);
  vs_result_text(call->result, &text);
}

/* The model's column that an argument names, or SIZE_MAX after failing. */
static size_t picture_column(vs_call *call, vs_model *model, size_t argument, const char *what) {
  const vs_schema *schema = &model->schema;
  const char *name = vs_read_sql_string(call->connection, call->arguments[argument], what);
  size_t column = name ? vs_declaration_find(&schema->declaration, name) : SIZE_MAX;
  if (!name || column != SIZE_MAX) return column;
  vs_buffer names = vs_buffer_in(&model->pool);
  for (size_t c = 0; c < VS_MIN(vs_input_count(schema), PICTURE_NAMED_COLUMNS); c++) {
    if (c) vs_put(&names, ", ");
    vs_put_name(&names, schema->columns[c].name);
  }
  vs_value given = vs_text(name, strlen(name));
  vs_fail(call->context, "the model has no column %s; name one of its own: %s%s",
          vs_quote(call->context, &given).text, vs_buffer_text(&names),
          vs_input_count(schema) > PICTURE_NAMED_COLUMNS ? ", ..." : "");
  return SIZE_MAX;
}

static bool picture_choose_columns(vs_call *call, vs_model *model, vs_plot *plot) {
  if (model->family->structure != VS_ROW)
    return vs_fail(call->context, "an example of the %s family is not one row; call vs_svg(model)",
                   model->family->name);
  plot->columns[0] = picture_column(call, model, 2, "the name of the x column");
  plot->columns[1] = picture_column(call, model, 3, "the name of the y column");
  if (plot->columns[0] == plot->columns[1])
    vs_fail(call->context, "x and y are the same column; name two");
  return vs_ok(call->context);
}

/* Finding what made a space collapse takes a label and all the model's columns. */
static bool picture_can_blame(vs_model_source *reader) {
  bool all = reader->model->collapse && reader->label != SIZE_MAX;
  for (size_t c = 0; all && c < reader->model->schema.width; c++)
    all = vs_model_source_need(reader, c, NULL) && reader->places[c] != SIZE_MAX;
  return all;
}

static bool picture_read_value(vs_model_source *reader, size_t column, vs_value *value) {
  *value = reader->source.row[reader->places[column]];
  return vs_column_read(&reader->model->columns[column], value,
                        &reader->source.connection->scratch) ||
         vs_source_blame_row(&reader->source);
}

static bool picture_read_rows(vs_model_source *reader, vs_plot *plot) {
  vs_source *source = &reader->source;
  if (!vs_model_source_need(reader, plot->columns[0], "which is x") ||
      !vs_model_source_need(reader, plot->columns[1], "which is y") ||
      !vs_model_source_need_label(reader, false))
    return false;
  size_t width = picture_can_blame(reader) ? reader->model->schema.width : 0;
  vs_example example = {{VS_NEW(source->pool, vs_value, width), width}};
  if (!vs_examples_begin(source->pool, 3, false, &plot->rows) ||
      !vs_examples_begin(source->pool, width, false, &plot->examples) ||
      !vs_ok(source->pool->context) || !vs_source_seek(source, NULL))
    return false;
  vs_value values[3];
  vs_example row = {{values, 3}};
  vs_pool *scratch = &source->connection->scratch;
  while (vs_source_next(source)) {
    if (vs_repeats_header(&source->header, source->row, reader->places[plot->columns[0]])) continue;
    int label = vs_model_source_label(reader, &values[2]);
    values[2] = label < 0 ? vs_missing() : vs_integer(label);
    for (int a = 0; a < 2; a++)
      if (!picture_read_value(reader, plot->columns[a], &values[a])) return false;
    vs_examples_add(&plot->rows, &row);
    for (size_t c = 0; c < width && label >= 0; c++)
      if (!picture_read_value(reader, c, &example.instance.values[c])) return false;
    example.positive = label == 1;
    if (width && label >= 0) vs_examples_add(&plot->examples, &example);
    if (scratch->used) vs_pool_reset(scratch);
  }
  return vs_ok(source->pool->context);
}

static void picture_draw_rows(vs_call *call, vs_model *model) {
  vs_pool pool = vs_pool_for(call->context);
  vs_model_source reader = {
      .model = model, .places = VS_NEW(&pool, size_t, model->schema.width), .label = SIZE_MAX};
  vs_plot plot = {0};
  if (reader.places && picture_choose_columns(call, model, &plot) &&
      vs_source_open(call->connection, &pool, call->arguments[1], NULL, &reader.source) &&
      picture_read_rows(&reader, &plot)) {
    vs_buffer text = vs_buffer_in(&pool);
    vs_put_svg_plot(&text, model, &plot);
    vs_result_text(call->result, &text);
  }
  vs_source_close(&reader.source);
  vs_pool_clear(&pool);
}

/* The source's SQL may call this extension and so empty the cache, hence the retaining. */
static void picture_of_rows(vs_call *call) {
  vs_model *model = vs_model_retain(vs_call_model(call));
  if (model) picture_draw_rows(call, model);
  vs_model_release(model);
}

int vs_register_svg(vs_connection *connection) {
  static const char parameters[] = "model [, source, x, y]";
  static const vs_function functions[] = {
      {"vs_svg", parameters, 1, 1, .overloaded = true, .run = picture_of_model},
      {"vs_svg", parameters, 4, 4, .takes_source = true, .run = picture_of_rows},
  };
  return vs_register_functions(connection, functions, VS_COUNT(functions));
}
