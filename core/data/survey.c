#include "data/survey.h"

#include "language/literal.h"

static void survey_add(vs_texts *texts, vs_texts more) {
  texts->rows += more.rows;
  texts->distinct += more.distinct;
  if (more.sample && (!texts->sample || vs_value_compare(more.sample, texts->sample) < 0))
    texts->sample = more.sample;
}

void vs_survey_count(const vs_survey *survey, size_t code, vs_texts *texts) {
  survey_add(texts, (vs_texts){survey->counts[code], 1, &survey->column.dictionary.values[code]});
}

vs_texts vs_survey_looking(const vs_survey *survey, vs_look first, vs_look last) {
  vs_texts sum = {};
  for (vs_look look = first; look <= last; look++) survey_add(&sum, survey->looks[look]);
  return sum;
}

bool vs_survey_take(vs_survey *survey) {
  vs_context *context = survey->pool->context;
  const vs_dictionary *dictionary = &survey->column.dictionary;
  const vs_cell *cells = survey->column.cells;
  size_t *counts = survey->counts = VS_NEW(survey->scratch, size_t, dictionary->count);
  survey->look_of = VS_NEW(survey->scratch, uint8_t, dictionary->count);
  if (!vs_work(context, survey->rows)) return false;
  for (size_t row = 0; dictionary->count && row < survey->rows; row++)
    if (vs_cell_is_coded(cells[row])) counts[(uint32_t)cells[row]]++;
  survey->present = survey->rows;
  for (size_t code = 0; code < dictionary->count && vs_work(context, 200); code++) {
    const vs_value *value = &dictionary->values[code];
    bool marker = value->stored & VS_STORED_MARKER, missing = marker || value->type == VS_MISSING;
    survey->look_of[code] = VS_LOOKS_COUNT;
    if (missing) survey->present -= counts[code];
    if (marker) vs_survey_count(survey, code, &survey->markers);
    if (missing || value->type == VS_NUMBER) continue;
    survey->look_of[code] = (uint8_t)vs_appearance_of(value).look;
    vs_survey_count(survey, code, &survey->looks[survey->look_of[code]]);
    survey->commonest = VS_MAX(survey->commonest, counts[code]);
  }
  survey->texts = vs_survey_looking(survey, 0, VS_LOOKS_COUNT - 1);
  survey->numbers = survey->present - survey->texts.rows;
  return vs_ok(context);
}

bool vs_survey_read_numbers(vs_survey *survey, const vs_format *format) {
  vs_dictionary *dictionary = &survey->column.dictionary;
  vs_column range = {.kind = VS_RANGE, .format = *format};
  vs_column_prepare(&range);
  vs_value *values = VS_NEW(survey->scratch, vs_value, dictionary->count);
  for (size_t code = 0; code < dictionary->count && vs_work(survey->pool->context, 100); code++) {
    values[code] = dictionary->values[code];
    vs_column_try_read(&range, &values[code], survey->scratch);
  }
  dictionary->values = values;
  survey->numbers = vs_survey_filled(survey);
  return vs_ok(survey->pool->context);
}

size_t vs_survey_distinct_numbers(const vs_survey *survey, size_t enough) {
  vs_dictionary seen = {};
  for (size_t row = 0; survey->numbers && row < survey->rows && seen.count < enough; row++) {
    vs_value value = vs_survey_value(survey, row);
    if (!vs_work(survey->pool->context, 20)) break;
    if (value.type == VS_NUMBER) vs_dictionary_add(survey->scratch, &seen, &value);
  }
  return seen.count;
}

vs_span vs_survey_span(const vs_survey *survey, bool *whole) {
  vs_span span = vs_empty_span();
  if (whole) *whole = true;
  for (size_t row = 0; row < survey->rows && (!whole || *whole); row++) {
    vs_value value = vs_survey_value(survey, row);
    if (value.type != VS_NUMBER) continue;
    double size = fabs(value.number);
    if (whole)
      *whole =
          size < VS_EXACT_BELOW ? value.number == (double)(int64_t)value.number : size <= 0x1p64;
    vs_span_add(&span, &value);
  }
  vs_work(survey->pool->context, 2 * survey->rows);
  return span;
}

vs_inference vs_survey_unsettled(const vs_survey *survey, const vs_value *sample,
                                 const char *problem, const char *remedy) {
  vs_inference inference = {VS_CATEGORY, .remedy = remedy};
  vs_value value = vs_missing();
  for (; inference.row < survey->rows; inference.row++) {
    value = vs_survey_value(survey, inference.row);
    if (sample ? vs_value_equal(&value, sample) : value.type == VS_NUMBER) break;
  }
  vs_buffer words = vs_buffer_in(survey->pool);
  vs_putf(&words, problem, vs_quote(survey->pool->context, &value).text);
  inference.problem = vs_buffer_text(&words);
  return inference;
}
