#include "render/text/features.h"

#include "language/literal.h"
#include "render/text/related.h"

/* Writes a phrase in which 1 and 2 stand for the inputs, and * for the argument. */
static void features_say(vs_buffer *buffer, const vs_schema *schema,
                         const vs_derivation *derivation, const char *phrase) {
  for (; *phrase; phrase++) {
    if (*phrase == '1' || *phrase == '2')
      vs_put_name(buffer, schema->columns[derivation->inputs[*phrase - '1']].name);
    else if (*phrase == '*')
      vs_put_literal(buffer, &derivation->argument);
    else
      vs_put_byte(buffer, (unsigned char)*phrase);
  }
}

void vs_say_feature(vs_buffer *buffer, const vs_schema *schema, size_t feature) {
  static const char *const subjects[VS_OPERATION_COUNT] = {
      [VS_WEEKDAY] = "the weekday of 1",
      [VS_MONTH] = "the month of 1",
      [VS_HOUR] = "the hour of 1",
      [VS_DAYS_BETWEEN] = "the number of days from 1 to 2",
      [VS_CONTAINS] = "1 contains *",
      [VS_STARTS_WITH] = "1 starts with *",
      [VS_LENGTH] = "the length of 1",
      [VS_DIGIT_RUN] = "the longest run of digits in 1",
      [VS_COMPARISON] = "1 against 2",
      [VS_EQUALITY] = "1 is the same as 2",
      [VS_JSON_PATH] = "1",
  };
  const vs_derivation *derivation = schema->columns[feature].derivation;
  if (!vs_is_computed(&schema->columns[feature])) {
    if (derivation)
      vs_say_related(buffer, derivation->related);
    else
      vs_put_name(buffer, schema->columns[feature].name);
    return;
  }
  features_say(buffer, schema, derivation, subjects[derivation->operation]);
  if (derivation->operation == VS_JSON_PATH) /* without the $ */
    vs_put_bytes(buffer, derivation->argument.text + 1, derivation->argument.size - 1);
}

const char *vs_calendar_name(const vs_column *feature, const vs_value *value) {
  static const char *const days[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                     "Friday", "Saturday", "Sunday"};
  static const char *const months[] = {"January",   "February", "March",    "April",
                                       "May",       "June",     "July",     "August",
                                       "September", "October",  "November", "December"};
  if (!feature->derivation || value->type != VS_NUMBER || value->number < 1) return NULL;
  vs_operation operation = feature->derivation->operation;
  if (operation == VS_WEEKDAY && value->number <= 7) return days[(int)value->number - 1];
  return operation == VS_MONTH && value->number <= 12 ? months[(int)value->number - 1] : NULL;
}

bool vs_say_relation(vs_buffer *buffer, const vs_schema *schema, const vs_test *test) {
  /* By the set of accepted values, as vs_test_accepts() gives it. */
  static const char *const phrases[VS_OPERATION_COUNT][8] = {
      [VS_CONTAINS] = {"nothing", "1 does not contain *", "1 contains *", "anything"},
      [VS_STARTS_WITH] = {"nothing", "1 does not start with *", "1 starts with *", "anything"},
      [VS_EQUALITY] = {"nothing", "1 differs from 2", "1 is the same as 2",
                       "neither 1 nor 2 is missing"},
      [VS_COMPARISON] = {"nothing", "1 is below 2", "1 equals 2", "1 is at most 2", "1 is above 2",
                         "1 differs from 2", "1 is at least 2", "neither 1 nor 2 is missing"},
  };
  const vs_derivation *derivation = schema->columns[test->feature].derivation;
  if (derivation && derivation->related) return vs_say_having(buffer, derivation->related, test);
  if (!derivation || !phrases[derivation->operation][0]) return false;
  uint32_t accepted = vs_test_accepts(test, derivation->operation == VS_COMPARISON ? -1 : 0, 1);
  bool gap = test->missing && vs_operation_arity(derivation->operation) == 2;
  if (gap && !accepted) {
    features_say(buffer, schema, derivation, "1 or 2 is missing");
    return true;
  }
  features_say(buffer, schema, derivation, phrases[derivation->operation][accepted]);
  if (gap && vs_saw_missing(&schema->seen[test->feature]))
    vs_put(buffer, " (or either is missing)");
  return true;
}
