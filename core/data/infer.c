#include "data/infer.h"

#include "base/bitset.h"
#include "data/header.h"
#include "data/infer_text.h"
#include "language/literal.h"

/* Fewer rows than these can all differ, or run 1, 2, 3, by chance. */
#define INFER_FEWEST_UNIQUE 6
#define INFER_FEWEST_COUNTED 8
#define INFER_FEWEST_NEARLY_UNIQUE 20
/* With fewer different numbers than this, a word among them is one more class: 2, 3, 4, more. */
#define INFER_FEWEST_MEASURED 6
#define INFER_MOST_STRAYS 10
#define INFER_FEWEST_WITH_UNIT 10

typedef struct {
  size_t rows, distinct;
  const vs_value *sample; /* the least, so that the order of rows does not show */
} infer_tally;

typedef struct {
  vs_pool *pool, *scratch;
  const vs_example_column *column;
  size_t rows;
  const char *name;
  vs_naming naming;
  size_t *counts;          /* by code */
  size_t present, numbers; /* rows that are not missing; those that hold a number */
  size_t commonest;        /* the rows of the most frequent text */
  infer_tally markers, texts, looks[VS_LOOKS_COUNT];
  vs_value unit;
  bool units_differ;
} infer_survey;

static void infer_tally_add(infer_tally *tally, infer_tally more) {
  tally->rows += more.rows;
  tally->distinct += more.distinct;
  if (more.sample && (!tally->sample || vs_value_compare(more.sample, tally->sample) < 0))
    tally->sample = more.sample;
}

/* The texts whose look is from `first` to `last`. */
static infer_tally infer_looking(const infer_survey *survey, vs_look first, vs_look last) {
  infer_tally sum = {0};
  for (vs_look look = first; look <= last; look++) infer_tally_add(&sum, survey->looks[look]);
  return sum;
}

static bool infer_is_missing(const vs_value *value) {
  return value->type == VS_MISSING || (value->stored & VS_STORED_MARKER);
}

static bool infer_take_survey(infer_survey *survey) {
  vs_context *context = survey->pool->context;
  const vs_dictionary *dictionary = &survey->column->dictionary;
  const vs_cell *cells = survey->column->cells;
  size_t *counts = survey->counts = VS_NEW(survey->scratch, size_t, dictionary->count);
  if (!counts || !vs_work(context, survey->rows)) return false;
  for (size_t row = 0; dictionary->count && row < survey->rows; row++)
    if (vs_cell_is_coded(cells[row])) counts[(uint32_t)cells[row]]++;
  survey->present = survey->rows;
  for (size_t code = 0; code < dictionary->count && vs_work(context, 200); code++) {
    const vs_value *value = &dictionary->values[code];
    if (infer_is_missing(value)) survey->present -= counts[code];
    if (value->stored & VS_STORED_MARKER)
      infer_tally_add(&survey->markers, (infer_tally){counts[code], 1, value});
    if (infer_is_missing(value) || value->type == VS_NUMBER) continue;
    vs_value unit = vs_missing();
    vs_look look = vs_look_of(value, &unit);
    infer_tally_add(&survey->looks[look], (infer_tally){counts[code], 1, value});
    survey->commonest = VS_MAX(survey->commonest, counts[code]);
    if (look != VS_LOOKS_MEASURE) continue;
    survey->units_differ |= survey->unit.type && !vs_value_equal(&survey->unit, &unit);
    survey->unit = unit;
  }
  survey->texts = infer_looking(survey, 0, VS_LOOKS_COUNT - 1);
  survey->numbers = survey->present - survey->texts.rows;
  return vs_ok(context);
}

/* How many different numbers there are. Stops counting at `enough`. */
static size_t infer_distinct_numbers(const infer_survey *survey, size_t enough) {
  vs_dictionary seen = {0};
  for (size_t row = 0; survey->numbers && row < survey->rows && seen.count < enough; row++) {
    vs_value value = vs_cell_value(survey->column, survey->column->cells[row]);
    if (!vs_work(survey->pool->context, 20)) break;
    if (value.type == VS_NUMBER) vs_dictionary_add(survey->scratch, &seen, &value);
  }
  return seen.count;
}

/* Whether all the numbers are whole, and then their least and greatest. */
static bool infer_whole_span(const infer_survey *survey, vs_span *span) {
  *span = vs_empty_span();
  for (size_t row = 0; row < survey->rows; row++) {
    vs_value value = vs_cell_value(survey->column, survey->column->cells[row]);
    if (value.type != VS_NUMBER) continue;
    if (!(fabs(value.number) <= 0x1p64) ||
        (fabs(value.number) < VS_EXACT_BELOW && value.number != (double)(int64_t)value.number))
      return false;
    vs_span_add(span, &value);
  }
  return vs_work(survey->pool->context, 2 * survey->rows);
}

/* Whether no number repeats, given that all are whole and lie within `size` of `low`. */
static bool infer_never_repeats(const infer_survey *survey, double low, size_t size) {
  uint64_t *seen = VS_NEW(survey->scratch, uint64_t, vs_words(size));
  for (size_t row = 0; seen && row < survey->rows; row++) {
    vs_value value = vs_cell_value(survey->column, survey->column->cells[row]);
    if (value.type != VS_NUMBER) continue;
    size_t place = (size_t)(value.number - low);
    if (vs_bit(seen, place)) return false;
    vs_set_bit(seen, place);
  }
  return true;
}

/* Measurements that fill half of the whole numbers in their span all but surely repeat, so numbers
** that do not were handed out one to a row. Sparser ones are a key only if their name says so. */
static bool infer_is_counter(const infer_survey *survey, const vs_span *span) {
  size_t count = survey->numbers;
  double size = span->high.number - span->low.number + 1;
  if (survey->naming == VS_NAMED_AS_MEASURE || count < 2) return false;
  if (survey->naming == VS_NAMED_PLAINLY && count < INFER_FEWEST_COUNTED) return false;
  if (size <= 2.0 * (double)count && fabs(span->high.number) < VS_EXACT_BELOW)
    return infer_never_repeats(survey, span->low.number, (size_t)size);
  return survey->naming != VS_NAMED_PLAINLY && infer_distinct_numbers(survey, count) == count;
}

static vs_inference infer_left_out(const char *code) {
  return (vs_inference){VS_IGNORE, {code}};
}

/* Whether some values are padded, or the same but for case. */
static bool infer_needs_folding(const infer_survey *survey) {
  const vs_column folding = {.kind = VS_NOCASE, .needs_reading = VS_STORED_WORD};
  const vs_dictionary *dictionary = &survey->column->dictionary;
  vs_dictionary folded = {0};
  for (size_t code = 0; code < dictionary->count && vs_work(survey->pool->context, 100); code++) {
    vs_value value = dictionary->values[code];
    if (value.type != VS_TEXT || infer_is_missing(&value)) continue;
    size_t before = folded.count;
    if (!vs_column_read(&folding, &value, survey->scratch)) break;
    if (value.size != dictionary->values[code].size ||
        vs_dictionary_add(survey->scratch, &folded, &value) != before)
      return true;
  }
  return false;
}

/* Whether values are too seldom shared to make a rule of. One common value redeems a column. */
static bool infer_is_nearly_unique(const infer_survey *survey, size_t distinct) {
  size_t fewest = survey->naming == VS_NAMED_AS_IDENTIFIER ? 2 : INFER_FEWEST_UNIQUE;
  if (distinct == survey->present) return distinct >= fewest;
  bool common = survey->commonest >= 5 && survey->commonest >= survey->present / 20;
  return distinct >= INFER_FEWEST_NEARLY_UNIQUE && distinct > survey->present / 2 && !common;
}

static vs_inference infer_category(const infer_survey *survey, vs_hints hints) {
  size_t distinct = survey->texts.distinct + infer_distinct_numbers(survey, SIZE_MAX);
  if (!hints.wanted && infer_is_nearly_unique(survey, distinct)) {
    if (distinct == survey->present) return infer_left_out("all_different");
    vs_note few = VS_NOTE("few_shared", NULL, vs_integer((int64_t)distinct),
                          vs_integer((int64_t)survey->present));
    return (vs_inference){VS_IGNORE, vs_note_keep(survey->pool, few)};
  }
  vs_inference inference = {hints.nocase || infer_needs_folding(survey) ? VS_NOCASE : VS_CATEGORY};
  size_t codes = survey->looks[VS_LOOKS_CODE].rows;
  if (!survey->texts.rows)
    inference.note.code = "named_as_identifier";
  else if (2 * (survey->numbers + codes) > survey->present)
    inference.note = (vs_note){codes == survey->texts.rows ? "leading_zeros" : "numbers_and_text",
                               NULL, survey->texts.sample, 1};
  else if (survey->markers.rows)
    inference.note = (vs_note){"marker_is_missing", NULL, survey->markers.sample, 1};
  return inference;
}

static vs_inference infer_numeric(const infer_survey *survey, vs_hints hints) {
  vs_span span;
  if (hints.wanted || survey->naming == VS_NAMED_AS_MEASURE || !infer_whole_span(survey, &span))
    return (vs_inference){VS_RANGE};
  if (infer_is_counter(survey, &span)) return infer_left_out("row_counter");
  if (survey->naming == VS_NAMED_AS_IDENTIFIER) return infer_category(survey, hints);
  return (vs_inference){VS_RANGE};
}

/* `problem` has a %s for the sample. */
static vs_inference infer_ambiguous(const infer_survey *survey, infer_tally culprits,
                                    const char *problem, const char *remedy) {
  vs_buffer remark = vs_buffer_in(survey->pool);
  vs_putf(&remark, problem, vs_quote(survey->pool->context, culprits.sample).text);
  vs_inference inference = {VS_CATEGORY, .problem = vs_buffer_text(&remark), remedy, 0};
  vs_cell cell = VS_CELL_CODED | (uint64_t)(culprits.sample - survey->column->dictionary.values);
  while (survey->column->cells[inference.row] != cell) inference.row++;
  return inference;
}

static bool infer_is_most(const infer_survey *survey, size_t rows) {
  return 5 * rows >= 4 * survey->present;
}

static vs_inference infer_bad_dates(const infer_survey *survey) {
  if (survey->looks[VS_LOOKS_OTHER_DATE].rows)
    return infer_ambiguous(survey, survey->looks[VS_LOOKS_OTHER_DATE],
                           "holds dates that are not valid ISO dates, such as %s",
                           "write them as YYYY-MM-DD, so that day and month cannot be confused");
  infer_tally strays = infer_looking(survey, VS_LOOKS_WORD, VS_LOOKS_CODE);
  infer_tally_add(&strays, infer_looking(survey, VS_LOOKS_MEASURE, VS_LOOKS_COMMA));
  if (strays.rows)
    return infer_ambiguous(survey, strays, "holds dates but also %s",
                           "correct such values or set them to NULL");
  vs_inference inference = {VS_CATEGORY, .problem = "holds dates but also plain numbers",
                            "write them all as YYYY-MM-DD", 0};
  while (vs_cell_value(survey->column, survey->column->cells[inference.row]).type != VS_NUMBER)
    inference.row++;
  return inference;
}

static vs_inference infer_written_numbers(const infer_survey *survey) {
  const infer_tally *looks = survey->looks;
  if (looks[VS_LOOKS_COMMA].rows)
    return infer_ambiguous(survey, looks[VS_LOOKS_COMMA],
                           "holds numbers with a decimal comma, such as %s",
                           "write them with a point, as replace(x, ',', '.') does");
  if (looks[VS_LOOKS_GROUPED].rows)
    return infer_ambiguous(
        survey, looks[VS_LOOKS_GROUPED],
        "holds numbers with a thousands separator or a decimal comma, such as %s",
        "leave only the digits and a decimal point, with replace()");
  return infer_ambiguous(survey, looks[VS_LOOKS_SIGNED],
                         "holds numbers with a currency, percent or other sign, such as %s",
                         "leave only the digits, a decimal point and a minus, with replace()");
}

/* Whether the column is of measurements, among which a few words have strayed. */
static bool infer_has_strays(const infer_survey *survey) {
  size_t strays = survey->texts.distinct, enough = VS_MAX(INFER_FEWEST_MEASURED, 4 * strays);
  return 2 * survey->numbers > survey->present && !survey->looks[VS_LOOKS_CODE].rows &&
         (strays <= INFER_MOST_STRAYS || survey->texts.rows <= survey->present / 20) &&
         infer_distinct_numbers(survey, enough) == enough;
}

/* Whether the name and the values alike are several fields that were never split. */
static bool infer_holds_rows(const infer_survey *survey) {
  const char *separator = strpbrk(survey->name, ";\t|");
  const vs_dictionary *dictionary = &survey->column->dictionary;
  size_t rows = 0;
  for (size_t code = 0; separator && code < dictionary->count; code++) {
    const vs_value *value = &dictionary->values[code];
    if (value->type == VS_TEXT && memchr(value->text, *separator, value->size))
      rows += survey->counts[code];
  }
  return infer_is_most(survey, rows);
}

static vs_inference infer_kind(const infer_survey *survey, vs_hints hints) {
  const infer_tally *looks = survey->looks;
  if (!survey->present)
    return hints.wanted ? (vs_inference){VS_UNDECLARED} : infer_left_out("no_values");
  if (!survey->texts.rows) return infer_numeric(survey, hints);
  if (looks[VS_LOOKS_ISO_DATE].rows == survey->present) return (vs_inference){VS_DATE};
  if (infer_holds_rows(survey))
    return infer_ambiguous(survey, survey->texts, "holds whole rows, such as %s",
                           "import the file again with the right .separator");
  if (survey->naming == VS_NAMED_AS_IDENTIFIER) return infer_category(survey, hints);

  if (infer_is_most(survey, infer_looking(survey, VS_LOOKS_ISO_DATE, VS_LOOKS_OTHER_DATE).rows))
    return infer_bad_dates(survey);
  size_t written = infer_looking(survey, VS_LOOKS_SIGNED, VS_LOOKS_COMMA).rows;
  if (written && infer_is_most(survey, written + survey->numbers))
    return infer_written_numbers(survey);
  if (looks[VS_LOOKS_MEASURE].distinct >= INFER_FEWEST_WITH_UNIT && !survey->units_differ &&
      infer_is_most(survey, looks[VS_LOOKS_MEASURE].rows + survey->numbers))
    return infer_ambiguous(survey, looks[VS_LOOKS_MEASURE], "holds numbers with a unit, such as %s",
                           "take the unit off, with replace()");
  if (survey->naming != VS_NAMED_AS_COUNTER && infer_has_strays(survey))
    return infer_ambiguous(survey, survey->texts, "holds numbers but also %s",
                           "correct such values or set them to NULL, as nullif() does");
  return infer_category(survey, hints);
}

vs_inference vs_infer(vs_pool *pool, const vs_examples *table, size_t column, vs_column *entry,
                      vs_hints hints) {
  vs_pool scratch = vs_pool_for(pool->context);
  infer_survey survey = {pool,         &scratch,    &table->columns[column],
                         table->count, entry->name, vs_naming_of(entry->name)};
  vs_inference inference = infer_left_out("primary_key");
  if ((!hints.primary || hints.wanted) && infer_take_survey(&survey))
    inference = infer_kind(&survey, hints);
  vs_pool_clear(&scratch);
  inference.note.column = entry->name;
  entry->kind = inference.kind;
  entry->inferred = entry->kind != VS_UNDECLARED;
  return inference;
}
