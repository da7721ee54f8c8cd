/* Infers the kinds whose conditions are on derived features: json and text. */
#include "data/copies.h"
#include "data/survey.h"
#include "language/json_path.h"

/* The mean number of words that makes a column text, where its values would be too seldom shared
** to be a category, and where they would only be too many to list. */
#define PROSE_WORDS_IF_UNIQUE 3
#define PROSE_WORDS_IF_SHARED 4
/* So that a few long values do not speak for a column. */
#define PROSE_MOST_WORDS 12

/* Words hold a letter, and end at a space, a slash or a double quote, as in paths and in JSON that
** was cut short. Two ideographs count as one. */
static size_t prose_words(const vs_value *text) {
  size_t halves = 0;
  bool counted = false;
  for (size_t i = 0; i < text->size && halves < 2 * PROSE_MOST_WORDS; i++) {
    unsigned char byte = (unsigned char)vs_lower(text->text[i]);
    if (byte <= ' ' || byte == '/' || byte == '"') {
      counted = false;
    } else if (byte >= 0xe3 && byte <= 0xe9) {
      halves++;
    } else if (!counted && ((byte >= 'a' && byte <= 'z') || byte >= 0xc3)) {
      counted = true;
      halves += 2;
    }
  }
  return halves / 2;
}

vs_kind vs_infer_prose(const vs_survey *survey, bool nearly_unique) {
  const vs_dictionary *dictionary = &survey->column.dictionary;
  const bool many = nearly_unique || survey->texts.distinct > VS_MAX_NAMED_VALUES;
  bool objects = !survey->numbers;
  size_t words = 0;
  if (!survey->hints.derives || survey->column.stored & VS_STORED_BLOB) return VS_UNDECLARED;
  for (size_t code = 0; code < dictionary->count && (objects || many); code++) {
    const vs_value *value = &dictionary->values[code];
    if (!vs_work(survey->pool->context, 100 + (objects ? value->size : 0))) break;
    if (value->type != VS_TEXT || survey->look_of[code] == VS_LOOKS_COUNT) continue;
    objects = objects && vs_is_json_object(value);
    words += survey->counts[code] * prose_words(value);
  }
  if (objects) return VS_JSON;
  size_t least = nearly_unique ? PROSE_WORDS_IF_UNIQUE : PROSE_WORDS_IF_SHARED;
  return many && words >= least * survey->present ? VS_FREE_TEXT : VS_UNDECLARED;
}
