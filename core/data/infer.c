#include "data/infer.h"

#include "data/survey.h"

/* Fewer rows than these can all differ, or run 1, 2, 3, by chance. */
#define INFER_FEWEST_UNIQUE 6
#define INFER_FEWEST_COUNTED 8
#define INFER_FEWEST_NEARLY_UNIQUE 20
/* A counter that starts again more often than this is more likely a rank, such as a visit's. */
#define INFER_MOST_RESTARTS 10
/* With fewer different numbers than this, a word among them is one more class: 2, 3, 4, more. */
#define INFER_FEWEST_MEASURED 6
#define INFER_MOST_STRAYS 10
#define INFER_FEWEST_WITH_UNIT 10
/* Numbers with leading zeros are measurements if they are many and small, as times such as 0625
** are. Postal and most other codes are longer. */
#define INFER_FEWEST_PADDED 20
#define INFER_GREATEST_PADDED 9999

/* Whether the numbers, which are whole and lie within `size` of `low`, never repeat or, if the name
** allows it, make up a few runs from `low` of different lengths. */
static bool infer_runs_up(const vs_survey *survey, double low, size_t size) {
  uint8_t *counts = VS_NEW(survey->scratch, uint8_t, size), greatest = 0;
  bool restarts = (survey->naming == VS_NAMED_AS_COUNTER ||
                   (survey->naming == VS_NAMED_AS_IDENTIFIER && survey->hints.two_sources)) &&
                  size >= INFER_FEWEST_NEARLY_UNIQUE;
  for (size_t row = 0; counts && row < survey->rows; row++) {
    vs_value value = vs_survey_value(survey, row);
    if (value.type != VS_NUMBER) continue;
    uint8_t count = ++counts[(size_t)(value.number - low)];
    greatest = VS_MAX(greatest, count);
    if (greatest > (restarts ? INFER_MOST_RESTARTS : 1)) return false;
  }
  for (size_t i = 1; greatest > 1 && i < size; i++)
    if (counts[i] > counts[i - 1]) return false;
  return greatest <= 1 || counts[size - 1] < greatest;
}

/* Measurements that fill half of the whole numbers in their span all but surely repeat, so numbers
** that do not were handed out one to a row. Sparser ones are a key only if their name says so. */
static bool infer_is_counter(const vs_survey *survey, const vs_span *span) {
  size_t count = survey->numbers;
  double size = span->high.number - span->low.number + 1;
  bool named = survey->naming == VS_NAMED_AS_COUNTER || survey->naming == VS_NAMED_AS_IDENTIFIER;
  if (count < (named ? 2 : INFER_FEWEST_COUNTED)) return false;
  /* A sample is as dense as the source would be, had it kept all the rows. */
  named |= size * (double)survey->rows <= 2.0 * (double)count * (double)survey->hints.sampled_from;
  if (size <= 2.0 * (double)count && fabs(span->high.number) < VS_EXACT_BELOW)
    return infer_runs_up(survey, span->low.number, (size_t)size);
  return named && vs_survey_distinct_numbers(survey, count) == count;
}

static vs_inference infer_left_out(const char *code) {
  return (vs_inference){VS_IGNORE, {code}};
}

/* The format of a column whose values are matched one by one. */
static vs_format infer_word_format(const vs_survey *survey) {
  const vs_dictionary *dictionary = &survey->column.dictionary;
  vs_format format = {.verbatim = survey->looks[VS_LOOKS_EXPONENT].rows > 0};
  for (size_t code = 0; code < dictionary->count && !format.letters; code++) {
    const vs_value *value = &dictionary->values[code];
    if (value->type != VS_TEXT || !vs_work(survey->pool->context, value->size)) continue;
    if (vs_has_unicode_case(value)) format.letters = VS_UNICODE_CASE;
  }
  return format;
}

/* Whether some values are padded, or the same but for case. */
static bool infer_needs_folding(const vs_survey *survey, vs_case letters) {
  const vs_dictionary *dictionary = &survey->column.dictionary;
  vs_dictionary folded = {};
  for (size_t code = 0; code < dictionary->count && vs_work(survey->pool->context, 100); code++) {
    vs_value value = dictionary->values[code];
    if (value.type != VS_TEXT || survey->look_of[code] == VS_LOOKS_COUNT) continue;
    size_t before = folded.count;
    if (vs_trimmed(value).size != value.size) return true;
    if (!vs_fold_case(&value, letters, survey->scratch)) break;
    if (vs_dictionary_add(survey->scratch, &folded, &value) != before) return true;
  }
  return false;
}

/* Whether values are too seldom shared to make a rule of. One common value redeems a column. */
static bool infer_is_nearly_unique(const vs_survey *survey, size_t distinct) {
  size_t fewest = survey->naming == VS_NAMED_AS_IDENTIFIER ? 2 : INFER_FEWEST_UNIQUE;
  if (distinct == survey->present) return distinct >= fewest;
  bool common = survey->commonest >= 5 && survey->commonest >= survey->present / 20;
  return distinct >= INFER_FEWEST_NEARLY_UNIQUE && distinct > survey->present / 2 && !common;
}

static vs_note infer_category_note(const vs_survey *survey) {
  size_t codes = survey->looks[VS_LOOKS_CODE].rows;
  if (!survey->texts.rows)
    return (vs_note){survey->naming == VS_NAMED_AS_CODE ? "named_as_code" : "named_as_identifier"};
  if (2 * (survey->numbers + codes) > survey->present)
    return (vs_note){codes == survey->texts.rows ? "leading_zeros" : "numbers_and_text", NULL,
                     survey->texts.sample, 1};
  return (vs_note){survey->markers.rows ? "marker_is_missing" : NULL, NULL, survey->markers.sample,
                   1};
}

static vs_inference infer_category(const vs_survey *survey) {
  size_t distinct = survey->texts.distinct + vs_survey_distinct_numbers(survey, SIZE_MAX);
  bool nearly_unique = infer_is_nearly_unique(survey, distinct);
  vs_kind prose = vs_infer_prose(survey, nearly_unique);
  if (prose != VS_UNDECLARED) return (vs_inference){prose};
  if (!survey->hints.wanted && nearly_unique) {
    if (distinct == survey->present) return infer_left_out("all_different");
    vs_note few = VS_NOTE("few_shared", NULL, vs_integer((int64_t)distinct),
                          vs_integer((int64_t)survey->present));
    return (vs_inference){VS_IGNORE, vs_note_keep(survey->pool, few)};
  }
  vs_format format = infer_word_format(survey);
  bool folds = survey->hints.nocase || infer_needs_folding(survey, format.letters);
  return (vs_inference){folds ? VS_NOCASE : VS_CATEGORY, infer_category_note(survey), format};
}

static bool infer_is_named_as_label(const vs_survey *survey) {
  return survey->naming == VS_NAMED_AS_IDENTIFIER || survey->naming == VS_NAMED_AS_CODE;
}

static bool infer_is_named_as_scale(const vs_survey *survey) {
  return survey->naming == VS_NAMED_AS_MEASURE || survey->naming == VS_NAMED_AS_INSTANT;
}

/* For a column that is taken to hold numbers, which may yet be dates, a counter or codes. */
static vs_inference infer_numeric(const vs_survey *survey) {
  vs_inference inference = vs_infer_numbers(survey);
  if (survey->naming == VS_NAMED_AS_INSTANT && vs_infer_epoch(survey, &inference)) return inference;
  if (inference.remedy || infer_is_named_as_scale(survey)) return inference;
  vs_survey read = *survey;
  bool whole;
  if (!vs_survey_read_numbers(&read, &inference.format)) return inference;
  vs_span span = vs_survey_span(&read, &whole);
  if (!whole) return inference;
  bool codes = survey->looks[VS_LOOKS_CODE].rows > 0;
  if (codes && (span.high.number > INFER_GREATEST_PADDED || survey->naming != VS_NAMED_PLAINLY ||
                vs_survey_distinct_numbers(&read, INFER_FEWEST_PADDED) < INFER_FEWEST_PADDED))
    return infer_category(survey);
  if (survey->hints.wanted) return inference;
  if (infer_is_counter(&read, &span)) return infer_left_out("row_counter");
  return infer_is_named_as_label(survey) ? infer_category(survey) : inference;
}

/* Whether the column is of measurements, among which a few words have strayed. */
static bool infer_has_strays(const vs_survey *survey) {
  size_t strays = survey->texts.distinct, enough = VS_MAX(INFER_FEWEST_MEASURED, 4 * strays);
  return 2 * survey->numbers > survey->present && !survey->looks[VS_LOOKS_CODE].rows &&
         (strays <= INFER_MOST_STRAYS || survey->texts.rows <= survey->present / 20) &&
         survey->naming != VS_NAMED_AS_COUNTER &&
         vs_survey_distinct_numbers(survey, enough) == enough;
}

/* Whether some text is a whole number too long for 64 bits, which only a code is. */
static bool infer_has_long_codes(const vs_survey *survey) {
  const vs_dictionary *dictionary = &survey->column.dictionary;
  for (size_t code = 0; code < dictionary->count; code++) {
    if (survey->look_of[code] != VS_LOOKS_NUMBER) continue;
    vs_value text = vs_trimmed(dictionary->values[code]);
    size_t digits = 0;
    while (digits < text.size && vs_is_digit(text.text[digits])) digits++;
    if (digits == text.size) return true;
  }
  return false;
}

/* Whether a column that has some text is one of numbers all the same. */
static bool infer_holds_numbers(const vs_survey *survey) {
  const vs_texts *looks = survey->looks;
  size_t written = looks[VS_LOOKS_NUMBER].rows;
  size_t numbers = survey->numbers + written + looks[VS_LOOKS_EXPONENT].rows;
  size_t padded = numbers + looks[VS_LOOKS_CODE].rows;
  if (written && infer_has_long_codes(survey)) return false;
  if (padded == vs_survey_filled(survey)) return padded > 0;
  if (written && vs_survey_is_most(survey, numbers)) return true;
  if (looks[VS_LOOKS_MEASURE].distinct >= INFER_FEWEST_WITH_UNIT &&
      vs_survey_is_most(survey, looks[VS_LOOKS_MEASURE].rows + survey->numbers))
    return vs_survey_has_one_unit(survey);
  return infer_has_strays(survey);
}

/* Whether the name and the values alike are several fields that were never split. */
static bool infer_holds_rows(const vs_survey *survey) {
  const char *separator = strpbrk(survey->name, ";\t|");
  const vs_dictionary *dictionary = &survey->column.dictionary;
  size_t rows = 0;
  for (size_t code = 0; separator && code < dictionary->count; code++) {
    const vs_value *value = &dictionary->values[code];
    if (value->type == VS_TEXT && memchr(value->text, *separator, value->size))
      rows += survey->counts[code];
  }
  return vs_survey_is_most(survey, rows);
}

/* Months and times look much like seasons (2012-13) and durations (45:10). So values that cannot be
** read as such are strays only if they are words, and otherwise the column is a category. */
static vs_inference infer_unless_other(const vs_survey *survey, vs_inference inference) {
  if (!inference.remedy || !vs_ok(survey->pool->context)) return inference;
  vs_value stray = vs_survey_value(survey, inference.row);
  for (size_t i = 0; stray.type == VS_TEXT && i < stray.size; i++)
    if (vs_is_digit(stray.text[i])) return infer_category(survey);
  return inference;
}

static vs_inference infer_kind(const vs_survey *survey) {
  if (!survey->present)
    return survey->hints.wanted ? (vs_inference){VS_UNDECLARED} : infer_left_out("no_values");
  if (!survey->texts.rows) return infer_numeric(survey);
  if (survey->looks[VS_LOOKS_ISO_DATE].rows == survey->present) return (vs_inference){VS_DATE};
  if (infer_holds_rows(survey))
    return vs_survey_unsettled(survey, survey->texts.sample, "holds whole rows, such as %s",
                               "import the file again with the right .separator");
  if (infer_is_named_as_label(survey)) return infer_category(survey);
  size_t days = vs_survey_looking(survey, VS_LOOKS_OTHER_DATE, VS_LOOKS_ISO_DATE).rows;
  if (vs_survey_is_most(survey, days)) return vs_infer_dates(survey);
  if (vs_survey_is_most(survey, days + survey->looks[VS_LOOKS_MONTH].rows))
    return infer_unless_other(survey, vs_infer_dates(survey));
  if (vs_survey_is_most(survey, survey->looks[VS_LOOKS_TIME].rows))
    return infer_unless_other(survey, vs_infer_times(survey));
  return infer_holds_numbers(survey) ? infer_numeric(survey) : infer_category(survey);
}

/* Finds the format of a column whose kind is declared. */
static vs_inference infer_format(const vs_survey *survey, const vs_column *entry) {
  vs_inference inference = {.format = entry->format};
  if (!vs_survey_filled(survey) || entry->listed.count) return inference;
  switch (entry->kind) {
  case VS_RANGE: return vs_infer_numbers(survey);
  case VS_TIME: return vs_infer_times(survey);
  case VS_DATE: return vs_infer_epoch(survey, &inference) ? inference : vs_infer_dates(survey);
  case VS_CATEGORY:
  case VS_SET: inference.format.verbatim = survey->looks[VS_LOOKS_EXPONENT].rows > 0; break;
  case VS_NOCASE: inference.format = infer_word_format(survey); break;
  default: break;
  }
  return inference;
}

vs_inference vs_infer(vs_pool *pool, const vs_examples *table, size_t column, vs_column *entry,
                      vs_hints hints) {
  vs_pool scratch = vs_pool_for(pool->context);
  vs_survey survey = {pool,         &scratch,    table->columns[column],
                      table->count, entry->name, vs_naming_of(entry->name),
                      hints};
  bool declared = entry->kind != VS_UNDECLARED;
  vs_inference inference = infer_left_out(hints.primary ? "primary_key" : "foreign_key");
  if ((!(hints.primary || hints.links) || hints.wanted) && vs_survey_take(&survey))
    inference = declared ? infer_format(&survey, entry) : infer_kind(&survey);
  vs_pool_clear(&scratch);
  inference.note.column = entry->name;
  entry->format = inference.format;
  if (!declared) entry->kind = inference.kind;
  entry->inferred = !declared && entry->kind != VS_UNDECLARED;
  inference.kind = entry->kind;
  return inference;
}
