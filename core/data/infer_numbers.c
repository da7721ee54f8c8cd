/* Chooses the format of a column of numbers: its decimal mark, its affix and its other signs. */
#include "data/survey.h"

/* So many numbers such as 1,250, and none such as 1,25, are no accident. */
#define NUMBERS_FEWEST_GROUPED 10

/* What all of a column's values show. */
typedef struct {
  unsigned marks;
  vs_texts either, written; /* those such as 1,250; those that are no plain numerals */
  vs_texts commas, affixed; /* those with a comma whose use is plain; those with an affix */
  vs_value affix;           /* the least */
  bool affixes_differ;
} numbers_evidence;

static void numbers_add_text(const vs_survey *survey, size_t code, numbers_evidence *evidence) {
  vs_appearance seen = vs_appearance_of(&survey->column.dictionary.values[code]);
  evidence->marks |= seen.marks;
  vs_survey_count(survey, code, &evidence->written);
  if (seen.marks & VS_MARKS_EITHER) vs_survey_count(survey, code, &evidence->either);
  if (seen.marks & (VS_MARKS_COMMA_DECIMAL | VS_MARKS_COMMA_GROUP))
    vs_survey_count(survey, code, &evidence->commas);
  if (!seen.affix.type) return;
  vs_survey_count(survey, code, &evidence->affixed);
  int order = evidence->affix.type ? vs_value_compare(&seen.affix, &evidence->affix) : 0;
  evidence->affixes_differ |= order != 0;
  if (order <= 0) evidence->affix = seen.affix;
}

/* The marks of the numbers that are cells themselves, which leaves out those such as 1.250. */
static unsigned numbers_marks_of_cells(const vs_survey *survey) {
  unsigned marks = survey->column.has_decimal_point ? VS_MARKS_POINT_DECIMAL : 0;
  for (size_t row = 0; row < survey->rows && !(marks & VS_MARKS_POINT_DECIMAL); row++) {
    if (vs_cell_is_coded(survey->column.cells[row])) continue;
    double size = fabs(vs_survey_value(survey, row).number);
    if (size != floor(size)) marks |= VS_MARKS_POINT_DECIMAL;
    if (size >= 100) marks |= size < 1000 ? VS_MARKS_BARE_HUNDREDS : VS_MARKS_BARE_THOUSANDS;
  }
  vs_work(survey->pool->context, 3 * survey->rows);
  return marks;
}

static bool numbers_is_written(const vs_survey *survey, size_t code) {
  return survey->look_of[code] >= VS_LOOKS_CODE && survey->look_of[code] <= VS_LOOKS_NUMBER;
}

static numbers_evidence numbers_gather(const vs_survey *survey) {
  const vs_dictionary *dictionary = &survey->column.dictionary;
  numbers_evidence evidence = {.affix = vs_missing()};
  for (size_t code = 0; code < dictionary->count && vs_work(survey->pool->context, 300); code++) {
    const vs_value *value = &dictionary->values[code];
    if (numbers_is_written(survey, code)) numbers_add_text(survey, code, &evidence);
    if (!(value->stored & VS_STORED_THOUSANDS)) continue;
    evidence.marks |= VS_MARKS_POINT_EITHER;
    if ((int64_t)round(value->number * 1000) % 10 == 0) evidence.marks |= VS_MARKS_TRAILING_ZERO;
    vs_survey_count(survey, code, &evidence.either);
  }
  if (evidence.marks || survey->hints.decimal) evidence.marks |= numbers_marks_of_cells(survey);
  return evidence;
}

bool vs_survey_has_one_unit(const vs_survey *survey) {
  return !numbers_gather(survey).affixes_differ;
}

/* Decimals are written to a fixed length or without trailing zeros, so 850 beside 12,300 shows that
** the mark is between groups. */
static bool numbers_are_surely_grouped(const numbers_evidence *evidence) {
  unsigned wanted = VS_MARKS_TRAILING_ZERO | VS_MARKS_BARE_HUNDREDS;
  return (evidence->marks & (wanted | VS_MARKS_BARE_THOUSANDS)) == wanted &&
         (evidence->marks & VS_MARKS_EITHER) != VS_MARKS_EITHER &&
         evidence->either.distinct >= NUMBERS_FEWEST_GROUPED;
}

/* The decimal mark: VS_GIVEN_COMMA, VS_GIVEN_POINT, or zero if nothing settles it. */
static vs_given numbers_decimal_mark(const vs_survey *survey, const numbers_evidence *evidence) {
  unsigned marks = evidence->marks;
  if (marks & (VS_MARKS_COMMA_DECIMAL | VS_MARKS_POINT_GROUP)) return VS_GIVEN_COMMA;
  if (marks & (VS_MARKS_POINT_DECIMAL | VS_MARKS_COMMA_GROUP)) return VS_GIVEN_POINT;
  if (survey->hints.decimal) return survey->hints.decimal;
  if (numbers_are_surely_grouped(evidence))
    return marks & VS_MARKS_COMMA_EITHER ? VS_GIVEN_POINT : VS_GIVEN_COMMA;
  if (marks & VS_MARKS_POINT_CURRENCY) return VS_GIVEN_POINT;
  /* 1.250 is a plain numeral, but as money it is as likely to be 1250. */
  bool money = marks & VS_MARKS_CURRENCY && marks & VS_MARKS_POINT_EITHER;
  return marks & VS_MARKS_COMMA_EITHER || money ? 0 : VS_GIVEN_POINT;
}

static uint32_t numbers_mark_rewrites(const vs_survey *survey, unsigned marks, vs_given decimal) {
  unsigned commas = VS_MARKS_COMMA_DECIMAL | VS_MARKS_COMMA_GROUP | VS_MARKS_COMMA_EITHER;
  /* Numbers that are stored as numbers keep their short SQL, whatever the option says. */
  bool asked = survey->hints.decimal == decimal && survey->column.stored & VS_STORED_NUMERAL;
  if (decimal == VS_GIVEN_POINT) return marks & commas || asked ? vs_grouped_rewrites(false) : 0;
  if (marks & VS_MARKS_POINT_DECIMAL) return 1U << VS_REWRITE_DECIMAL_COMMA;
  bool shown = marks & (commas | VS_MARKS_POINT_GROUP | VS_MARKS_POINT_EITHER);
  return shown || asked ? vs_grouped_rewrites(true) : 0;
}

/* Whether a comma or a point is both the decimal mark and the mark between groups. */
static bool numbers_conflict(unsigned marks) {
  bool grouped = marks & (VS_MARKS_COMMA_GROUP | VS_MARKS_POINT_GROUP);
  return grouped && marks & (VS_MARKS_COMMA_DECIMAL | VS_MARKS_POINT_GROUP) &&
         marks & (VS_MARKS_POINT_DECIMAL | VS_MARKS_COMMA_GROUP);
}

/* Whether a unit or percent sign is left off some numbers, which may then be on another scale, as
** 500 is beside 1k. Zero is the same on all. */
static bool numbers_lack_unit(const vs_survey *survey, const numbers_evidence *evidence) {
  if (!evidence->affix.type || evidence->marks & VS_MARKS_CURRENCY) return false;
  size_t infinite = 0;
  for (size_t code = 0; code < survey->column.dictionary.count; code++) {
    const vs_value *value = &survey->column.dictionary.values[code];
    if (numbers_is_written(survey, code) && vs_rewrites_in(value) >> VS_REWRITE_INFINITY)
      infinite += survey->counts[code];
  }
  vs_span span = vs_survey_span(survey, NULL);
  return evidence->affixed.rows + infinite < evidence->written.rows ||
         (survey->numbers && (span.low.number != 0 || span.high.number != 0));
}

/* Adds the rewrites that some text needs, and returns the texts that still are no numbers. */
static vs_texts numbers_complete(const vs_survey *survey, vs_format *format) {
  vs_context *context = survey->pool->context;
  const vs_format bare = *format;
  vs_texts strays = {};
  for (size_t code = 0; code < survey->column.dictionary.count && vs_work(context, 300); code++) {
    vs_value value = survey->column.dictionary.values[code];
    vs_look look = survey->look_of[code];
    if (look == VS_LOOKS_EXPONENT || look >= VS_LOOKS_MARKER) continue;
    bool written = numbers_is_written(survey, code);
    if (written && vs_read_number(context, &bare, &value)) continue;
    vs_format own = bare;
    if (written) own.rewrites |= vs_rewrites_in(&value);
    format->rewrites |= own.rewrites;
    if (!written || !vs_read_number(context, &own, &value)) vs_survey_count(survey, code, &strays);
  }
  return strays;
}

/* Shows how a value was read, if any is written in another way than the plain one. */
static vs_note numbers_note(const vs_survey *survey, const numbers_evidence *evidence,
                            const vs_format *format) {
  const vs_value *sample =
      evidence->either.sample ? evidence->either.sample : evidence->written.sample;
  if (sample && sample->type == VS_NUMBER) sample = evidence->written.sample;
  if (!sample)
    return (vs_note){evidence->either.rows && vs_rewrites(format, VS_REWRITE_POINT_GROUPS)
                         ? "point_groups"
                         : NULL};
  vs_value number = *sample;
  vs_read_number(survey->pool->context, format, &number);
  return vs_note_keep(survey->pool, VS_NOTE("read_as_numbers", NULL, *sample, number));
}

vs_inference vs_infer_numbers(const vs_survey *survey) {
  numbers_evidence evidence = numbers_gather(survey);
  vs_given decimal = numbers_decimal_mark(survey, &evidence);
  if (evidence.affixes_differ || numbers_lack_unit(survey, &evidence))
    return vs_survey_unsettled(survey, evidence.affixed.sample,
                               "holds numbers that do not all have the sign or unit of %s",
                               "convert them to one unit in a SELECT");
  if (numbers_conflict(evidence.marks))
    return vs_survey_unsettled(survey, evidence.commas.sample,
                               "holds numbers with a decimal comma and others with a decimal "
                               "point, among them %s",
                               "write them all in one way");
  if (!decimal)
    return vs_survey_unsettled(survey, evidence.either.sample,
                               "holds numbers such as %s, whose mark may be a decimal mark or a "
                               "thousands separator",
                               "add decimal=comma or decimal=point to the declaration");
  vs_inference inference = {VS_RANGE};
  vs_format *format = &inference.format;
  format->rewrites = numbers_mark_rewrites(survey, evidence.marks, decimal);
  if (evidence.affix.type) memcpy(format->affix, evidence.affix.text, evidence.affix.size);
  vs_texts strays = numbers_complete(survey, format);
  if (strays.rows)
    return vs_survey_unsettled(survey, strays.sample, "holds numbers but also %s",
                               VS_REMEDY_STRAYS);
  inference.note = numbers_note(survey, &evidence, format);
  return inference;
}
