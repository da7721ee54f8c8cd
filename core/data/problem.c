#include "data/problem.h"

#include "base/limits.h"
#include "data/derive.h"
#include "data/sampling/reservoir.h"
#include "language/literal.h"

/* Fewer labels than this can add up to the next by chance. */
#define LOADER_FEWEST_SUMMED 5
/* Where an error that lists columns takes no more of each, so as to end within its 1,024 bytes. */
#define LOADER_ROOM_FOR_CAUSES 600
#define LOADER_ROOM_FOR_NAMES 800

/* The table has the columns that may be conditions, and after them these. */
enum { LOADER_ID, LOADER_LABEL, LOADER_WEIGHT };

struct vs_loader {
  vs_pool *pool;
  vs_request request;
  const vs_column **given; /* by source column: the user's entry, or NULL */
  const vs_column *weight; /* the user's entry, or NULL */
  size_t *places;          /* by column of the table: its source column */
  size_t conditions;       /* how many of those may be conditions */
  vs_value *row;
  vs_examples table;
  vs_reservoir reservoir;                 /* fills the table */
  size_t first_count;                     /* rows of the table that are the first of two sources */
  size_t *row_places, row_place_capacity; /* as in a problem */
  double label_sum;                       /* of those that are numbers */
  vs_numerals numerals;
  bool has_other_label; /* whether one is a number other than 0 and 1 */
  uint64_t skipped, headers;
  vs_inference *unsettled; /* of the columns that their values do not settle */
  size_t unsettled_count;
};

static bool loader_place_given(vs_loader *loader, const vs_column *entry) {
  const vs_request *request = &loader->request;
  vs_context *context = loader->pool->context;
  size_t c = vs_header_find(&request->header, entry->name);
  if (c == SIZE_MAX)
    return vs_header_refuse(loader->pool, &request->header, entry->name,
                            "which the declaration names", NULL, 0);
  bool compared = request->label.comparison && entry->kind < VS_WEIGHT;
  if (c == request->label_place && !compared && entry->kind != VS_IGNORE &&
      entry->kind != VS_NOCASE)
    return vs_fail(context, "%.100s is the label, and no condition; remove it from the declaration",
                   entry->name);
  if (loader->given[c])
    return vs_fail(context, "column %.100s is declared twice; keep one", entry->name);
  loader->given[c] = entry;
  if (entry->kind == VS_WEIGHT) loader->weight = entry;
  return vs_work(context, 10 * request->header.width);
}

static bool loader_check_request(vs_context *context, const vs_request *request) {
  const vs_option *options = request->given.options;
  if (request->header.width > VS_MAX_COLUMNS + 1)
    vs_fail(context,
            "the source has %u columns, and the limit is %d besides the label; pass a SELECT of "
            "fewer",
            (unsigned)request->header.width, VS_MAX_COLUMNS);
  if (options[VS_OPTION_OBJECTS].given || options[VS_OPTION_SCENE].given)
    vs_fail(context, "each row of a source is one plain example; learn objects and scenes with "
                     "vs_learn");
  if (request->label.comparison && request->positive.type && vs_truth_of(&request->positive) != 1)
    vs_fail(context, "the label is a comparison, which itself says what is yes; pass NULL as the "
                     "third argument");
  if (options[VS_OPTION_CLASSES].given && (request->label.comparison || request->positive.type))
    vs_fail(context,
            "classes=on learns every class of a label, so nothing means yes; remove it, or "
            "pass a plain column as the label and NULL as the third argument");
  return vs_ok(context);
}

/* A row's class, as far as its raw label shows it. Measurements have strata by their size. */
static uint64_t loader_stratum(const void *detail, const vs_example *example) {
  const vs_loader *loader = detail;
  const vs_request *request = &loader->request;
  const vs_value *label = &example->instance.values[loader->conditions + LOADER_LABEL],
                 *given = &request->label.value;
  if (request->sampling == VS_SAMPLE_EVENLY) return 0;
  uint64_t stratum = vs_value_key(label) + label->type;
  if (request->label.comparison >= VS_IS_NULL)
    stratum = label->type == VS_MISSING || label->stored & VS_STORED_MARKER ? stratum : 1;
  else if (label->type == VS_NUMBER && given->type == VS_NUMBER)
    stratum = (uint64_t)(VS_ORDER(label->number, given->number) + 3);
  else if (label->type == VS_NUMBER && label->number != floor(label->number))
    stratum = vs_magnitude(label->number);
  if (!loader->weight) return stratum;
  const vs_value *weight = &example->instance.values[loader->conditions + LOADER_WEIGHT];
  return vs_mix(stratum) + (weight->type == VS_NUMBER ? vs_magnitude(weight->number) : 0);
}

vs_loader *vs_loader_new(vs_pool *pool, const vs_request *request, bool *needed) {
  size_t width = request->header.width, kept = 0;
  vs_loader *loader = VS_NEW(pool, vs_loader, 1);
  if (!loader || !loader_check_request(pool->context, request)) return NULL;
  *loader = (vs_loader){pool, *request, VS_NEW(pool, const vs_column *, width),
                        .places = VS_NEW(pool, size_t, width + LOADER_WEIGHT + 1),
                        .row = VS_NEW(pool, vs_value, width + LOADER_WEIGHT + 1)};
  for (size_t i = 0; i < request->given.entry_count && vs_ok(pool->context); i++)
    loader_place_given(loader, &request->given.entries[i]);
  if (!vs_ok(pool->context)) return NULL;
  if (!request->label.comparison) loader->request.label.value = request->positive;
  for (size_t c = 0; c < width; c++) {
    vs_kind kind = loader->given[c] ? loader->given[c]->kind : VS_UNDECLARED;
    needed[c] = c == request->label_place || kind != VS_IGNORE || request->keeps_all;
    if (c != request->label_place && kind != VS_WEIGHT && needed[c]) loader->places[kept++] = c;
  }
  loader->conditions = kept;
  if (request->label.column) loader->places[kept + LOADER_LABEL] = request->label_place;
  if (loader->weight)
    loader->places[kept + LOADER_WEIGHT] = vs_header_find(&request->header, loader->weight->name);
  size_t all = kept + LOADER_WEIGHT + (loader->weight != NULL);
  loader->reservoir = (vs_reservoir){&loader->table,
                                     request->sampling ? vs_sample_limit(&request->given, width)
                                                       : (vs_row_limits){SIZE_MAX, SIZE_MAX},
                                     loader_stratum, loader, .unhashed = kept + LOADER_ID + 1};
  return vs_examples_begin(pool, all, false, &loader->table) ? loader : NULL;
}

/* Whether a row is the line of totals that spreadsheets end with. */
static bool loader_is_total(const vs_loader *loader, const vs_value *row, const vs_value *label) {
  if (label->type != VS_NUMBER || label->number != loader->label_sum) return false;
  return label->number > 1 && loader->reservoir.count >= LOADER_FEWEST_SUMMED &&
         (vs_spells_name(row, "total") || vs_spells_name(row, "totals") ||
          vs_spells_name(row, "grand total") || vs_spells_name(row, "sum"));
}

bool vs_loader_add(vs_loader *loader, const vs_value *row, const vs_value *id) {
  const vs_request *request = &loader->request;
  vs_context *context = loader->pool->context;
  size_t place = loader->places[loader->conditions + LOADER_LABEL];
  if (vs_repeats_header(&request->header, row, place)) {
    loader->headers++;
    return true;
  }
  if (request->label.column) {
    if (row[place].type == VS_MISSING && vs_label_is_missing(&request->label, &row[place])) {
      loader->skipped++;
      return true;
    }
    if (!request->keeps_all && loader_is_total(loader, row, &row[place]))
      return vs_fail(context,
                     "a row starts with %s and its %.100s is the sum of those above, so it is no "
                     "example; delete it, or leave it out with a SELECT",
                     vs_quote(context, row).text, request->label.column);
    if (row[place].type == VS_NUMBER) {
      loader->label_sum += row[place].number;
      loader->has_other_label |= row[place].number * (row[place].number - 1) != 0;
    }
  }
  vs_examples *table = &loader->table;
  const size_t count = (size_t)loader->reservoir.count;
  uint64_t before = loader->reservoir.count + loader->skipped + loader->headers;
  if (request->given.options[VS_OPTION_FOLLOW].given &&
      VS_RESERVE(loader->pool, loader->row_places, loader->row_place_capacity, count + 1))
    loader->row_places[count] = (size_t)before;
  for (size_t c = 0; c < table->width; c++) loader->row[c] = row[loader->places[c]];
  loader->row[loader->conditions + LOADER_ID] =
      request->with_ids || id->type == VS_NUMBER ? *id : vs_integer((int64_t)before + 1);
  return vs_reservoir_add(&loader->reservoir, &(vs_example){{loader->row, table->width}});
}

void vs_loader_add_numeral(vs_loader *loader, vs_value text) {
  vs_count_numeral(loader->pool, &loader->numerals, text);
}

void vs_loader_next_source(vs_loader *loader) {
  loader->reservoir.first_count = loader->reservoir.count;
  loader->first_count = loader->table.count;
  loader->label_sum = 0;
}

static vs_value loader_value(const vs_loader *loader, size_t extra, size_t row) {
  const vs_example_column *column = &loader->table.columns[loader->conditions + extra];
  return vs_cell_value(column, column->cells[row]);
}

/* Adds a row's id to the error that it caused. Returns false. */
static bool loader_blame(const vs_loader *loader, size_t row) {
  vs_value id = loader_value(loader, LOADER_ID, row);
  return vs_add_to_error(loader->pool->context, " (row %s)",
                         vs_quote(loader->pool->context, &id).text);
}

/* Keeps a column's cells in the rows that have an answer, and forgets the values of the others. */
static void loader_keep_answered(vs_examples *table, vs_example_column *column,
                                 const double *answers) {
  const vs_example_column all = *column;
  uint16_t possible = 0;
  column->dictionary = (vs_dictionary){0};
  for (size_t row = 0, kept = 0; row < table->count && vs_work(table->pool->context, 20); row++) {
    if (isnan(answers[row])) continue;
    vs_cell cell = all.cells[row];
    vs_value value = vs_cell_value(&all, cell);
    possible |= value.type == VS_NUMBER ? VS_STORED_NUMBER | VS_STORED_NUMERAL | VS_STORED_THOUSANDS
                : value.type            ? value.stored
                                        : VS_STORED_NULL | VS_STORED_BLANK | VS_STORED_CONTROL;
    if (vs_cell_is_coded(cell))
      cell = VS_CELL_CODED | vs_dictionary_add(table->pool, &column->dictionary, &value);
    column->cells[kept++] = cell;
  }
  column->stored &= possible;
}

static vs_hints loader_hints(const vs_loader *loader, size_t place) {
  vs_hints hints = loader->request.hints[place];
  hints.two_sources = loader->first_count > 0;
  hints.sampled_from = loader->table.stands_for ? vs_examples_total(&loader->table) : 0;
  hints.wanted = loader->given[place] != NULL;
  hints.derives = vs_derives(&loader->request.given);
  hints.decimal = loader->request.given.options[VS_OPTION_DECIMAL].given;
  hints.dates = loader->request.given.options[VS_OPTION_DATES].given;
  return hints;
}

static bool loader_read_target(vs_loader *loader, vs_problem *problem) {
  const vs_request *request = &loader->request;
  vs_examples *table = &loader->table;
  vs_label_column labels = {table,
                            loader->conditions + LOADER_LABEL,
                            loader->given[request->label_place],
                            loader_hints(loader, request->label_place),
                            request->targets & ~(unsigned)VS_TARGET_NONE,
                            SIZE_MAX,
                            &loader->numerals};
  if (request->given.options[VS_OPTION_CLASSES].given && labels.kinds & VS_TARGET_CLASSES)
    labels.kinds = VS_TARGET_CLASSES;
  if (!vs_target_read(&labels, &problem->provenance, &problem->target))
    return labels.failed_row != SIZE_MAX && loader_blame(loader, labels.failed_row);
  double *answers = problem->target.answers;
  size_t kept = 0;
  for (size_t row = 0; row < table->count; row++) kept += !isnan(answers[row]);
  for (size_t row = loader->first_count; row--;) loader->first_count -= isnan(answers[row]) != 0;
  for (size_t c = 0; kept < table->count && c < table->width; c++)
    loader_keep_answered(table, &table->columns[c], answers);
  for (size_t row = 0, to = 0; row < table->count; row++) {
    loader->skipped += isnan(answers[row]) ? vs_stands_for(table, row) : 0;
    if (isnan(answers[row])) continue;
    if (table->stands_for) table->stands_for[to] = table->stands_for[row];
    table->positive[to] = answers[row] == 1;
    if (loader->row_places) loader->row_places[to] = loader->row_places[row];
    answers[to++] = answers[row];
  }
  table->count = kept;
  return vs_ok(loader->pool->context);
}

static bool loader_read_weights(vs_loader *loader) {
  vs_examples *table = &loader->table;
  table->weighted = true;
  table->weights = vs_resize(loader->pool, NULL, table->capacity, sizeof *table->weights);
  for (size_t row = 0; table->weights && row < table->count; row++) {
    vs_value weight = loader_value(loader, LOADER_WEIGHT, row);
    table->weights[row] = vs_read_weight(loader->pool->context, loader->weight->name, &weight);
    if (!vs_work(loader->pool->context, 10)) return loader_blame(loader, row);
  }
  return vs_ok(loader->pool->context);
}

/* Says what is wrong with one column, and names the later ones that have the same remedy. Takes
** them off the list, and returns how many it had no room for. */
static size_t loader_put_unsettled(vs_loader *loader, size_t first, vs_buffer *message) {
  const vs_inference inference = loader->unsettled[first];
  vs_value id = loader_value(loader, LOADER_ID, inference.row);
  size_t named = 0, unnamed = 0;
  bool fits = message->size < LOADER_ROOM_FOR_CAUSES;
  for (size_t i = first; i < loader->unsettled_count; i++) {
    vs_inference *other = &loader->unsettled[i];
    if (!other->remedy || strcmp(other->remedy, inference.remedy) != 0) continue;
    other->remedy = NULL;
    if (!fits || (named && message->size + strlen(other->note.column) > LOADER_ROOM_FOR_NAMES)) {
      unnamed++;
      continue;
    }
    vs_put(message, named > 1 ? ", " : named ? ", and likewise " : first ? ". Column " : "column ");
    vs_put_name(message, other->note.column);
    if (!named++)
      vs_putf(message, " %s (row %s)", inference.problem,
              vs_quote(loader->pool->context, &id).text);
  }
  if (fits) vs_putf(message, "; %s", inference.remedy);
  return unnamed;
}

static bool loader_refuse_unsettled(vs_loader *loader) {
  vs_buffer message = vs_buffer_in(loader->pool), name = vs_buffer_in(loader->pool);
  size_t unnamed = 0;
  for (size_t i = 0; i < loader->unsettled_count; i++)
    if (loader->unsettled[i].remedy) unnamed += loader_put_unsettled(loader, i, &message);
  if (unnamed) vs_putf(&message, ". vs_profile lists %u more", (unsigned)unnamed);
  vs_put_name(&name, loader->unsettled->note.column);
  const char *shown = vs_buffer_text(&name);
  return vs_fail(
      loader->pool->context, "%s%s '%.100s category' or '%.100s ignore'", vs_buffer_text(&message),
      loader->unsettled_count > 1 ? ". Or declare a column, as in" : ", or declare", shown, shown);
}

/* Gives an entry the kind and format of a column of the table, and returns what there is to say of
** it. A column that its values do not settle is left out. */
static vs_note loader_infer(vs_loader *loader, size_t column, vs_column *entry) {
  vs_hints hints = loader_hints(loader, loader->places[column]);
  vs_inference inference = vs_infer(loader->pool, &loader->table, column, entry, hints);
  if (!inference.remedy || !vs_ok(loader->pool->context)) return inference.note;
  *entry = (vs_column){.name = entry->name, .kind = VS_IGNORE};
  loader->unsettled[loader->unsettled_count++] = inference;
  return vs_note_keep(loader->pool, VS_NOTE("unsettled", entry->name,
                                            vs_text(inference.problem, strlen(inference.problem)),
                                            vs_text(inference.remedy, strlen(inference.remedy))));
}

static void loader_drop(vs_loader *loader, size_t column) {
  if (!loader->request.keeps_all) vs_drop(loader->pool, loader->table.columns[column].cells);
}

static vs_example_column *loader_all_columns(const vs_loader *loader) {
  vs_example_column *all = VS_NEW(loader->pool, vs_example_column, loader->request.header.width);
  for (size_t c = 0; all && c < loader->table.width; c++) {
    bool labels = c == loader->conditions + LOADER_LABEL;
    if (labels ? loader->request.label.column != NULL : c != loader->conditions + LOADER_ID)
      all[loader->places[c]] = loader->table.columns[c];
  }
  return all;
}

/* Declares every column but the label, in the source's order, and leaves only the conditions in the
** table. */
static bool loader_declare(vs_loader *loader, vs_declaration *declaration, vs_notes *notes) {
  const vs_header *header = &loader->request.header;
  vs_examples *table = &loader->table;
  declaration->entries = VS_NEW(loader->pool, vs_column, header->width);
  declaration->entry_count = 0;
  loader->unsettled = VS_NEW(loader->pool, vs_inference, header->width);
  size_t column = 0, kept = 0;
  for (size_t c = 0; c < header->width && vs_ok(loader->pool->context); c++) {
    if (c == loader->request.label_place) continue;
    vs_column *entry = &declaration->entries[declaration->entry_count++];
    if (loader->given[c]) *entry = *loader->given[c];
    entry->name = header->names[c];
    if (entry->kind == VS_IGNORE)
      vs_notes_add(loader->pool, notes, (vs_note){"ignored", entry->name});
    if (column == loader->conditions || loader->places[column] != c) continue;
    if (entry->kind != VS_IGNORE)
      vs_notes_add(loader->pool, notes, loader_infer(loader, column, entry));
    if (entry->kind == VS_IGNORE)
      loader_drop(loader, column++);
    else
      table->columns[kept++] = table->columns[column++];
  }
  for (size_t c = loader->conditions + LOADER_LABEL; c < table->width; c++) loader_drop(loader, c);
  table->width = kept;
  if (loader->unsettled_count && !loader->request.keeps_all) return loader_refuse_unsettled(loader);
  return vs_ok(loader->pool->context) && vs_declaration_complete(loader->pool, declaration);
}

/* Makes the table the reservoir's sample. */
static bool loader_draw(vs_loader *loader, bool evenly) {
  vs_draw draw;
  if (!vs_reservoir_draw(&loader->reservoir, evenly, loader->pool, &draw)) return false;
  vs_reservoir_close(&loader->reservoir);
  loader->table = draw.examples;
  const size_t count = draw.examples.count, *all_places = loader->row_places;
  if (all_places) loader->row_places = VS_NEW(loader->pool, size_t, count);
  loader->first_count = 0;
  for (size_t i = 0; i < count; i++) {
    loader->first_count += draw.arrivals[i] < loader->reservoir.first_count;
    if (all_places && loader->row_places) loader->row_places[i] = all_places[draw.arrivals[i]];
  }
  return vs_ok(loader->pool->context);
}

/* Whether the function takes a measurement, and the label may be one. */
static bool loader_may_measure(const vs_loader *loader) {
  const vs_request *request = &loader->request;
  return request->targets & VS_TARGET_NUMBER && !request->label.comparison &&
         !request->positive.type && loader->has_other_label;
}

bool vs_loader_finish(vs_loader *loader, vs_problem *problem) {
  const vs_request *request = &loader->request;
  vs_context *context = loader->pool->context;
  *problem =
      (vs_problem){request->given, .target = {VS_TARGET_NONE}, .provenance = {request->label}};
  vs_notes *notes = &problem->provenance.notes;
  if (loader->reservoir.sampler && !loader_draw(loader, loader_may_measure(loader))) return false;
  if (loader->table.count && request->label.column && !loader_read_target(loader, problem))
    return false;
  if (!loader->table.count)
    return loader->skipped
               ? vs_fail(context, "the label %.100s is missing in every row; label some rows",
                         request->label.column)
               : vs_fail(context, "the source has no rows; there is nothing to learn from");
  problem->header = request->header;
  problem->label_place = request->label_place;
  if (request->keeps_all) problem->all_columns = loader_all_columns(loader);
  if ((loader->weight && !loader_read_weights(loader)) ||
      !loader_declare(loader, &problem->declaration, notes))
    return false;
  if (loader->headers)
    vs_notes_add(loader->pool, notes,
                 VS_NOTE("repeated_headers", NULL, vs_integer((int64_t)loader->headers)));
  problem->examples = loader->table;
  problem->ids = loader->table.columns[loader->conditions + LOADER_ID];
  problem->places = loader->row_places;
  problem->skipped = loader->skipped;
  problem->first_count = loader->first_count;
  return vs_ok(context);
}
