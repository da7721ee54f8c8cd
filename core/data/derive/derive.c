/* Runs the sources of derived features, of which that for dates is here. */
#include "data/derive/deriver.h"
#include "data/evidence.h"

/* A feature takes 8 bytes a row. The inputs of one kind share this many cells, within limits. */
#define DERIVE_CELLS 24000000
#define DERIVE_FEWEST_FEATURES 24
#define DERIVE_MOST_FEATURES 128
/* The days are counted from a date to each of the next so many in the table. */
#define DERIVE_DATE_PARTNERS 4

bool vs_derives(const vs_declaration *declaration) {
  const vs_option *options = declaration->options;
  vs_given family = options[VS_OPTION_FAMILY].given;
  bool tolerant = options[VS_OPTION_ERRORS].given || options[VS_OPTION_ROUGH].given;
  return !options[VS_OPTION_DERIVE].given && family != VS_GIVEN_EXACT &&
         (family == VS_GIVEN_RULES || family == VS_GIVEN_AUTO || !tolerant);
}

double vs_selection_nats(size_t candidates) {
  return vs_ln((double)VS_MAX(candidates, 2U));
}

static size_t derive_inputs_of(const vs_schema *schema, vs_kind kind) {
  size_t count = 0;
  for (size_t c = 0; c < vs_input_count(schema); c++) count += schema->columns[c].kind == kind;
  return count;
}

size_t vs_deriver_room(const vs_deriver *deriver, vs_kind kind) {
  size_t cells = deriver->examples->count * derive_inputs_of(deriver->schema, kind);
  size_t room = DERIVE_CELLS / VS_MAX(cells, 1U);
  return VS_MIN(VS_MAX(room, DERIVE_FEWEST_FEATURES), DERIVE_MOST_FEATURES);
}

bool vs_deriver_append(vs_deriver *deriver, const vs_derived_column *column) {
  if (!VS_RESERVE(deriver->pool, deriver->made, deriver->capacity, deriver->count + 1))
    return false;
  deriver->made[deriver->count++] = *column;
  return vs_ok(deriver->pool->context);
}

/* The cell of a derived column, given the values of its inputs. */
static vs_cell derive_cell(vs_deriver *deriver, vs_derived_column *column,
                           const vs_derivation *on_pair, const vs_value pair[2]) {
  vs_value value = vs_derive(on_pair, pair, deriver->scratch);
  vs_work(deriver->pool->context, 20 + (vs_has_bytes(pair) ? pair->size / 4 : 0));
  vs_observe(&column->seen, &value);
  if (value.type == VS_NUMBER) return vs_load_u64(&value.number);
  return VS_CELL_CODED | vs_dictionary_add(deriver->pool, &column->cells.dictionary, &value);
}

bool vs_deriver_compute(vs_deriver *deriver, vs_derivation derivation, double selection_nats) {
  vs_pool *pool = deriver->pool;
  const size_t rows = deriver->examples->count;
  const bool unary = vs_operation_arity(derivation.operation) == 1;
  const vs_example_column *first = &deriver->examples->columns[derivation.inputs[0]],
                          *second = &deriver->examples->columns[derivation.inputs[!unary]];
  derivation.argument = vs_value_keep(pool, derivation.argument);
  const vs_derivation on_pair = {derivation.operation, {0, 1}, derivation.argument};
  vs_derived_column column = {vs_derived_feature(pool, deriver->schema->columns, derivation),
                              {.span = vs_empty_span()},
                              {vs_resize(pool, NULL, rows, sizeof(vs_cell))}};
  column.feature.selection_nats = selection_nats;
  /* A text is looked at once, however many rows hold it. */
  size_t codes = unary ? first->dictionary.count : 0;
  vs_cell *by_code = vs_resize(deriver->scratch, NULL, codes + 1, sizeof *by_code);
  for (size_t code = 0; code < codes && vs_ok(pool->context); code++)
    by_code[code] = derive_cell(deriver, &column, &on_pair, &first->dictionary.values[code]);
  for (size_t row = 0; row < rows && vs_ok(pool->context); row++) {
    vs_cell cell = first->cells[row];
    column.cells.cells[row] =
        unary && vs_cell_is_coded(cell)
            ? by_code[(uint32_t)cell]
            : derive_cell(deriver, &column, &on_pair,
                          (vs_value[]){vs_cell_value(first, cell),
                                       vs_cell_value(second, second->cells[row])});
  }
  vs_drop(deriver->scratch, by_code);
  column.cells.stored = column.seen.stored;
  return vs_ok(pool->context) && vs_deriver_append(deriver, &column);
}

/* A part of a date says more than the date itself only if the column's span lets it come round. */
static void derive_date_parts(vs_deriver *deriver, uint32_t input) {
  static const struct {
    vs_operation operation;
    int least_days;
  } parts[] = {{VS_WEEKDAY, 7}, {VS_MONTH, 300}, {VS_HOUR, 1}};
  const vs_span *span = &deriver->schema->seen[input].span;
  for (size_t i = 0; i < VS_COUNT(parts); i++)
    if (span->high.number - span->low.number >= parts[i].least_days * (double)VS_DAY)
      vs_deriver_compute(deriver, (vs_derivation){parts[i].operation, {input}},
                         vs_selection_nats(VS_COUNT(parts)));
}

/* Whether the second date is more often the later one than the earlier. */
static bool derive_dates_in_order(const vs_examples *examples, uint32_t first, uint32_t second) {
  const vs_example_column *from = &examples->columns[first], *to = &examples->columns[second];
  int64_t lead = 0;
  for (size_t row = 0; row < examples->count; row++) {
    vs_value a = vs_cell_value(from, from->cells[row]), b = vs_cell_value(to, to->cells[row]);
    if (a.type && b.type) lead += VS_ORDER(b.number, a.number);
  }
  return lead >= 0;
}

static void derive_from_date(vs_deriver *deriver, uint32_t input) {
  const vs_schema *schema = deriver->schema;
  size_t dates = derive_inputs_of(schema, VS_DATE), partners = 0;
  size_t pairs = VS_MIN(dates * (dates - 1) / 2, dates * DERIVE_DATE_PARTNERS);
  derive_date_parts(deriver, input);
  for (uint32_t other = input + 1; other < vs_input_count(schema); other++) {
    if (schema->columns[other].kind != VS_DATE || partners++ >= DERIVE_DATE_PARTNERS) continue;
    bool in_order = derive_dates_in_order(deriver->examples, input, other);
    vs_derivation days = {VS_DAYS_BETWEEN, {in_order ? input : other, in_order ? other : input}};
    vs_deriver_compute(deriver, days, vs_selection_nats(pairs));
  }
}

static bool derive_extend(const vs_deriver *deriver, vs_schema *schema, vs_examples *examples) {
  vs_pool *pool = deriver->pool;
  const size_t old = schema->width, count = deriver->count;
  vs_column *features = VS_NEW(pool, vs_column, count);
  vs_example_column *columns = VS_NEW(pool, vs_example_column, old + count);
  if (!features || !columns) return false;
  for (size_t f = 0; f < count; f++) features[f] = deriver->made[f].feature;
  if (!vs_schema_extend(pool, schema, features, count)) return false;
  for (size_t f = 0; f < old + count; f++)
    columns[f] = f < old ? examples->columns[f] : deriver->made[f - old].cells;
  for (size_t f = 0; f < count; f++) schema->seen[old + f] = deriver->made[f].seen;
  examples->columns = columns;
  examples->width = schema->width;
  return true;
}

bool vs_derive_features(vs_pool *pool, const vs_target *target, vs_schema *schema,
                        vs_examples *examples) {
  if (!vs_derives(&schema->declaration) || !examples->count) return vs_ok(pool->context);
  vs_pool scratch = vs_pool_for(pool->context);
  vs_deriver deriver = {pool, &scratch, schema, examples, target};
  for (uint32_t input = 0; input < vs_input_count(schema) && vs_ok(pool->context); input++) {
    vs_kind kind = schema->columns[input].kind;
    if (kind == VS_DATE) derive_from_date(&deriver, input);
    if (kind == VS_FREE_TEXT) vs_derive_from_text(&deriver, input);
    if (kind == VS_JSON) vs_derive_from_json(&deriver, input);
    vs_pool_clear(&scratch);
  }
  if (vs_ok(pool->context)) vs_derive_from_pairs(&deriver);
  vs_pool_clear(&scratch);
  return vs_ok(pool->context) && (!deriver.count || derive_extend(&deriver, schema, examples));
}
