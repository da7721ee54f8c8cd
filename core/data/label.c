#include "data/label.h"

int vs_truth_of(vs_context *context, const vs_value *label) {
  if (!vs_ok(context)) return -1;
  int truth = vs_read_label(context, label);
  if (context->code == VS_ERROR) context->code = VS_OK;
  return truth;
}

int vs_match_label(vs_context *context, const vs_value *label, const vs_value *positive) {
  if (positive->type == VS_MISSING) return vs_read_label(context, label);
  if (label->type == VS_TEXT && positive->type == VS_TEXT) {
    vs_value left = vs_trimmed(*label), right = vs_trimmed(*positive);
    if (vs_same_letters(left.text, left.size, right.text, right.size)) return 1;
  }
  if (label->type == VS_MISSING || (label->stored & VS_STORED_MARKER)) return -1;
  return vs_value_equal(label, positive);
}

bool vs_repeats_header(const vs_header *header, const vs_value *row, size_t label) {
  if (!vs_spells_name(&row[label], header->names[label])) return false;
  bool witnessed = header->width == 1;
  for (size_t c = 0; c < header->width; c++) {
    /* A name such as 2024 reads as a number, but no measurement is in a row of names. */
    bool numeral = row[c].stored & VS_STORED_NUMERAL && vs_is_digit(header->names[c][0]);
    if (row[c].type != VS_MISSING && !numeral && !vs_spells_name(&row[c], header->names[c]))
      return false;
    witnessed |= c != label && row[c].type != VS_MISSING;
  }
  return witnessed;
}
