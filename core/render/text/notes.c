/* The words for the notes that models store; see template.h. */
#include "render/text/notes.h"

#include "language/literal.h"
#include "render/text/template.h"
#include "render/text/wording.h"

#define NOTES_LEAK                                                                                 \
  " It may be known only afterwards. If so, leave it out: add '{column} ignore' to the "           \
  "declaration."
#define NOTES_BY_VALUE ", so its values are matched one by one and not compared by size."

typedef struct {
  const char *code;
  vs_note_role role;
  const char *words;
} notes_entry;

/* clang-format off */
static const notes_entry notes_catalogue[] = {
  /* Why the family was chosen. */
  {"family_declared", VS_ROUTINE, "The declaration asked for this family of model."},
  {"rows_weighted", VS_ROUTINE, "The rows have weights, so the model is a short set of rules."},
  {"tables_followed", VS_ROUTINE, "Related tables were followed, so the model is a set of rules."},
  {"several_classes", VS_ROUTINE, "The label holds classes, so the model is a list of rules for "
    "them."},
  {"one_rule_fits", VS_REMARK, "One rule fits every row, so the model is exact: it keeps every "
    "rule that fits, and is sure of a row only where they all agree."},
  {"no_rule_fits", VS_ROUTINE, "No conjunction of single values and ranges fits every row, so the "
    "model is a set of rules."},
  {"rule_too_long", VS_REMARK, "The one rule that fits every row is longer than max_conditions "
    "allows, so the model is a set of rules."},
  {"accident_avoided", VS_REMARK, "A longer rule fits every row, but with so few rows and so many "
    "columns that may be an accident, so it was not taken."},
  {"accident_possible", VS_CAUTION, "One rule fits every row, but with so few rows and so many "
    "columns that may be an accident."},

  /* Columns that give the label away. */
  {"leak_by_presence", VS_CAUTION, "{column} is filled in only, or nearly only, where the answer "
    "is {0?no|yes}." NOTES_LEAK},
  {"leak_by_value", VS_CAUTION, "{column} alone gives the right answer for {0 percent} of the rows."
    NOTES_LEAK},

  /* Why a column is left out. */
  {"ignored", VS_LEFT_OUT, "the declaration says to ignore it"},
  {"unsettled", VS_LEFT_OUT, "it {0 text}; {1 text}"},
  {"is_label", VS_LEFT_OUT, "it is the label"},
  {"refused", VS_LEFT_OUT, "it holds {0}, which its declaration does not allow"},
  {"long_list", VS_LEFT_OUT, "it tells the answer only through a long list of its values, which "
    "would say little about new ones; declare it a set to allow that"},
  {"no_values", VS_LEFT_OUT, "it has no values"},
  {"primary_key", VS_LEFT_OUT, "it is the table's primary key, so it says nothing about new rows"},
  {"foreign_key", VS_LEFT_OUT, "it is a key that links tables"},
  {"row_counter", VS_LEFT_OUT, "it only numbers the rows, so it says nothing about new ones"},
  {"all_different", VS_LEFT_OUT, "no two rows share a value, so it says nothing about new rows"},
  {"few_shared", VS_LEFT_OUT, "few rows share a value ({0 different one|different ones} in "
    "{1 row|rows}), so it says little about new rows"},

  /* How columns were read. */
  {"named_as_identifier", VS_REMARK, "{column} is named like an identifier" NOTES_BY_VALUE},
  {"named_as_code", VS_REMARK, "{column} is named like a code" NOTES_BY_VALUE},
  {"read_as_numbers", VS_REMARK, "{column} is read as numbers: {0} is {1}."},
  {"point_groups", VS_REMARK, "{column} is read with points between thousands: '1.250' is 1250."},
  {"read_as_dates", VS_REMARK, "{column} is read as dates: {0} is {1 text}."},
  {"leading_zeros", VS_REMARK, "{column} holds codes with leading zeros, such as {0}"
    NOTES_BY_VALUE},
  {"numbers_and_text", VS_REMARK, "{column} holds numbers but also text, such as {0}"
    NOTES_BY_VALUE},
  {"distinct_estimated", VS_REMARK, "{column} has so many different values that their number is an "
    "estimate."},
  {"marker_is_missing", VS_REMARK, "{column} holds {0}, which is read as missing; to keep it as a "
    "value, declare the column a category."},

  /* Related tables. */
  {"link", VS_REMARK, "{0 text} refers to {1 text}."},
  {"inferred_link", VS_REMARK, "{0 text} refers to {1 text}, to judge by their names and values."},
  {"no_links", VS_CAUTION, "No table is linked to the source, so follow has no effect. Declare a "
    "foreign key, or give a key the same name in both tables."},
  {"cut_by_date", VS_REMARK, "Rows of {0 name} are left out where their {column} is later than the "
    "example's date."},
  {"not_cut_by_date", VS_REMARK, "{0 name} could not be cut by date, since no column says when its "
    "rows came to be. Some may be later than the example's date."},
  {"no_as_of", VS_REMARK, "{0 row has|rows have} no {column}, and so no dated children."},
  {"related_unsettled", VS_REMARK, "{0 name}.{column} is left out, because it {1 text}; {2 text}."},
  {"too_many_paths", VS_REMARK, "Only the {0 path|paths} nearest the source were followed, which "
    "is the limit."},
  {"join_too_large", VS_REMARK, "The path {0 text} is left out, because it joins each example to "
    "too many rows."},
  {"related_limit", VS_REMARK, "Related tables gave {0 feature|features}. Only the {1 most "
    "promising was|most promising were} searched, which is the limit."},
  {"related_cut_short", VS_REMARK, "The related tables are so wide that some sums and averages "
    "under a condition were not tried."},

  /* Rows and labels. */
  {"labels_for_no", VS_REMARK, "The labels that count as no are {0 list}."},
  {"na_is_a_class", VS_REMARK, "{column} holds {0}, which is taken for a class; if it means that "
    "the label is unknown, set it to NULL."},
  {"repeated_headers", VS_REMARK, "{0 row repeats the column names and was|rows repeat the column "
    "names and were} passed over."},

  /* The sentences that a model of format 1 holds. */
  {"stored_remarks", VS_REMARK, "{0 text}"},
  {"stored_left_out", VS_LEFT_OUT, "{0 text}"},
};
/* clang-format on */

static const notes_entry *notes_find(const vs_note *note) {
  for (size_t i = 0; note->code && i < VS_COUNT(notes_catalogue); i++)
    if (!strcmp(notes_catalogue[i].code, note->code)) return &notes_catalogue[i];
  return NULL;
}

vs_note_role vs_role_of_note(const vs_note *note) {
  const notes_entry *entry = notes_find(note);
  return entry ? entry->role : VS_REMARK;
}

void vs_say_note(vs_buffer *buffer, const vs_note *note) {
  const notes_entry *entry = notes_find(note);
  if (entry)
    vs_fill_template(buffer, entry->words, note, (vs_note_subject){0});
  else if (note->code)
    vs_putf(buffer, "A later release of sqlite-vs noted: %s.", note->code);
}

void vs_say_label(vs_buffer *buffer, const vs_label *label) {
  static const char *const words[][VS_IS_NOT_NULL + 1] = {
      {"", "", "not ", "below ", "at most ", "above ", "at least ", "missing", "filled in"},
      {"", "", "not ", "before ", "up to ", "after ", "on or after ", "missing", "filled in"}};
  const vs_column *column = label->comparison ? label->reading.columns : NULL;
  vs_put_name(buffer, label->column);
  vs_putf(buffer, " is %s", words[column && vs_is_temporal(column->kind)][label->comparison]);
  if (label->comparison >= VS_IS_NULL) return;
  if (column)
    vs_say_value(buffer, column, &label->value);
  else if (label->value.type == VS_MISSING)
    vs_put(buffer, "true (1 or yes)");
  else
    vs_put_word(buffer, &label->value);
}
