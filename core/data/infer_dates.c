/* Chooses the format of a column of dates, by trying each layout in the table on its values. */
#include "data/survey.h"

/* A count since 1970 is believed from 1979 to 2103, so that no count fits both units. */
#define DATES_LEAST_SECONDS 3e8
#define DATES_MOST_SECONDS 4.2e9

/* How well a format reads the column. */
typedef struct {
  vs_format format;
  vs_texts unread;
  vs_span span;
  const vs_value *greatest; /* of the texts read, which is likely to have a day above 12 */
} dates_trial;

/* Gives up once more than `most` rows are unread. */
static dates_trial dates_try(const vs_survey *survey, vs_format format, size_t most) {
  const vs_dictionary *dictionary = &survey->column.dictionary;
  dates_trial trial = {format, .span = vs_empty_span()};
  for (size_t code = 0; code < dictionary->count && trial.unread.rows <= most; code++) {
    vs_value value = dictionary->values[code];
    if (!vs_work(survey->pool->context, 100)) break;
    if (survey->look_of[code] >= VS_LOOKS_MARKER) continue;
    if (!vs_read_date(&format, &value)) {
      vs_survey_count(survey, code, &trial.unread);
      continue;
    }
    vs_span_add(&trial.span, &value);
    if (!trial.greatest || vs_value_compare(trial.greatest, &dictionary->values[code]) < 0)
      trial.greatest = &dictionary->values[code];
  }
  return trial;
}

/* Tries a layout with whichever clock reads more. */
static dates_trial dates_try_layout(const vs_survey *survey, unsigned layout, size_t most) {
  dates_trial zoned = dates_try(survey, (vs_format){.layout = (uint8_t)layout}, most);
  if (!zoned.unread.rows || !layout) return zoned;
  dates_trial loose =
      dates_try(survey, (vs_format){.layout = (uint8_t)layout, .clock = VS_CLOCK_LOOSE}, most);
  return loose.unread.rows < zoned.unread.rows ? loose : zoned;
}

static vs_inference dates_refuse_strays(const vs_survey *survey) {
  vs_texts fewest = {SIZE_MAX};
  for (unsigned layout = 0; layout < VS_LAYOUT_COUNT; layout++) {
    if (vs_layout_at(layout)->milliseconds) continue;
    vs_texts unread = dates_try_layout(survey, layout, fewest.rows).unread;
    if (unread.rows < fewest.rows) fewest = unread;
  }
  return vs_survey_unsettled(survey, fewest.sample, "holds dates but also %s", VS_REMEDY_STRAYS);
}

static vs_inference dates_read_as(const vs_survey *survey, vs_format format, vs_value sample) {
  char room[VS_DATE_SIZE];
  vs_value date = sample;
  vs_read_date(&format, &date);
  vs_note note = VS_NOTE("read_as_dates", NULL, sample, vs_format_date(date.number, room));
  return (vs_inference){VS_DATE, vs_note_keep(survey->pool, note), format};
}

/* Whether a layout has its fields in the order that dates= gives. */
static bool dates_is_asked(const vs_survey *survey, const dates_trial *trial) {
  const char *fields = vs_layout_at(trial->format.layout)->fields;
  return survey->hints.dates && vs_lower(*fields) == *vs_given_word(survey->hints.dates);
}

/* Nearly any 31/01/24 could be in the year 31, but then the dates would lie over decades. So the
** year is taken to come first only if that brings them closer together. */
static bool dates_is_rival(const dates_trial *trial, const dates_trial *earlier) {
  return *vs_layout_at(trial->format.layout)->fields != 'y' ||
         trial->span.high.number - trial->span.low.number <
             earlier->span.high.number - earlier->span.low.number;
}

vs_inference vs_infer_dates(const vs_survey *survey) {
  if (survey->looks[VS_LOOKS_ISO_DATE].rows == vs_survey_filled(survey))
    return (vs_inference){VS_DATE};
  const vs_value *sample = vs_survey_looking(survey, VS_LOOKS_WORD, VS_LOOKS_OTHER_DATE).sample;
  if (survey->numbers) return dates_refuse_strays(survey);
  dates_trial first = {};
  const char *remedy = NULL;
  for (unsigned layout = VS_LAYOUT_YMD; layout < VS_LAYOUT_COUNT; layout++) {
    dates_trial trial = dates_try_layout(survey, layout, 0);
    if (trial.unread.rows || !trial.greatest) continue;
    if (dates_is_asked(survey, &trial)) return dates_read_as(survey, trial.format, *trial.greatest);
    if (!first.format.layout)
      first = trial;
    else if (dates_is_rival(&trial, &first))
      remedy = *vs_layout_at(layout)->fields == 'y'
                   ? "add dates=dmy, dates=mdy or dates=ymd to the declaration"
                   : "add dates=dmy or dates=mdy to the declaration";
  }
  if (remedy)
    return vs_survey_unsettled(
        survey, sample, "holds dates such as %s, and none shows which number is the day", remedy);
  return first.format.layout ? dates_read_as(survey, first.format, *first.greatest)
                             : dates_refuse_strays(survey);
}

vs_inference vs_infer_times(const vs_survey *survey) {
  if (survey->looks[VS_LOOKS_TIME].rows == vs_survey_filled(survey)) return (vs_inference){VS_TIME};
  const vs_value *stray = vs_survey_looking(survey, VS_LOOKS_WORD, VS_LOOKS_EXPONENT).sample;
  if (!stray) stray = vs_survey_looking(survey, VS_LOOKS_MONTH, VS_LOOKS_ISO_DATE).sample;
  return vs_survey_unsettled(survey, stray, "holds times of day but also %s", VS_REMEDY_STRAYS);
}

bool vs_infer_epoch(const vs_survey *survey, vs_inference *inference) {
  if (!survey->numbers || survey->numbers < vs_survey_filled(survey)) return false;
  vs_span span = vs_survey_span(survey, NULL);
  for (unsigned layout = 0; layout < VS_LAYOUT_COUNT; layout++) {
    double seconds = vs_layout_at(layout)->milliseconds / 1e3;
    if (!(span.low.number * seconds >= DATES_LEAST_SECONDS &&
          span.high.number * seconds <= DATES_MOST_SECONDS))
      continue;
    *inference = dates_read_as(survey, (vs_format){.layout = (uint8_t)layout}, span.low);
    return true;
  }
  return false;
}
