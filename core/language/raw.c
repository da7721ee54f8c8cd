#include "language/raw.h"

#include "language/literal.h"
#include "language/numeral.h"
#include "language/short_numeral.h"

static const char raw_markers[VS_ALL_MARKERS][6] = {"?",   "na",   "n/a", "nan",  "null", "none",
                                                    "\\n", "<na>", "nat", "#n/a", "-"};

/* The place of the text among `words`, whatever its case, or -1. */
static int raw_among(const vs_value *text, const char (*words)[6], size_t count) {
  for (size_t i = 0; i < count && text->size < sizeof *words; i++)
    if (vs_same_letters(text->text, text->size, words[i], strlen(words[i]))) return (int)i;
  return -1;
}

const char *vs_marker_at(size_t place) {
  return raw_markers[place];
}

bool vs_is_marker(const vs_value *value) {
  if (value->type != VS_TEXT) return false;
  vs_value bare = vs_trimmed(*value);
  return raw_among(&bare, raw_markers, VS_ALL_MARKERS) >= 0;
}

/* The flags of a numeral that was read as `number`, given that it has no exponent. */
VS_INLINE uint16_t raw_numeral_flags(const vs_value *text, double number) {
  bool three_decimals = text->size > 4 && text->text[text->size - 4] == '.';
  return VS_STORED_NUMERAL | (three_decimals && fabs(number) >= 1 ? VS_STORED_THOUSANDS : 0);
}

/* Whether a numeral has only digits around its exponent's letter, as a hexadecimal code may. */
static bool raw_may_be_code(const vs_value *numeral, size_t *letters) {
  size_t digits = 0;
  for (size_t i = 0; i < numeral->size; i++) {
    digits += vs_is_digit(numeral->text[i]);
    *letters += vs_lower(numeral->text[i]) == 'e';
  }
  return *letters && digits + 1 == numeral->size;
}

void vs_read_unusual_text(vs_context *context, vs_value *value, void *origin) {
  double real;
  uint16_t stored = vs_read_short_numeral(value->text, value->size, &real);
  if (stored) {
    *value = vs_real(real);
    value->stored = stored;
    return;
  }
  /* A date, most likely; certainly no numeral. */
  if (value->size > 4 && value->text[4] == '-' && vs_is_digit(value->text[3])) return;
  vs_value bare = vs_trimmed(*value), number;
  uint16_t control = bare.stored & VS_STORED_CONTROL;
  size_t exponents = 0;
  if (!bare.size) {
    *value = (vs_value){.type = VS_MISSING, .stored = VS_STORED_BLANK | control};
  } else if (!vs_read_numeral(context, bare.text, bare.size, origin, &number)) {
    if (raw_among(&bare, raw_markers, VS_WORD_MARKERS) >= 0)
      value->stored = VS_STORED_MARKER | control;
  } else if (raw_may_be_code(&bare, &exponents)) {
    value->stored = VS_STORED_EXPONENT;
  } else {
    *value = number;
    value->stored = exponents ? VS_STORED_NUMERAL : raw_numeral_flags(&bare, number.number);
  }
}

vs_value vs_plainly(vs_context *context, vs_value raw) {
  if (raw.stored & VS_STORED_EXPONENT) {
    vs_value bare = vs_trimmed(raw);
    bool sound = vs_read_numeral(context, bare.text, bare.size, NULL, &raw);
    raw.stored = sound ? VS_STORED_NUMERAL : VS_STORED_WORD;
  }
  raw.stored &= ~VS_STORED_THOUSANDS;
  return raw;
}

int vs_truth_of(const vs_value *label) {
  static const char words[][6] = {"no", "yes", "false", "true", "f", "t", "n", "y", "-", "+"};
  if (label->type == VS_NUMBER) return label->number == 1 ? 1 : label->number == 0 ? 0 : -1;
  if (label->type != VS_TEXT) return -1;
  vs_value bare = vs_trimmed(*label);
  return raw_among(&bare, words, VS_COUNT(words)) % 2;
}

int vs_read_unusual_label(vs_context *context, const vs_value *label) {
  int truth = vs_truth_of(label);
  if (truth >= 0 || label->type == VS_MISSING || (label->stored & VS_STORED_MARKER)) return truth;
  vs_excerpt quoted = vs_quote(context, label);
  vs_fail(context, "label %s is neither yes nor no; pass a comparison, such as outcome = %s",
          quoted.text, quoted.text);
  return -1;
}
