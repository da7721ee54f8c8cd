#include "data/target.h"

#include "language/case_folding.h"
#include "language/literal.h"
#include "language/raw.h"

/* Whole numbers are classes if there are no more of them than this, as with digits or letters. */
#define TARGET_MOST_NUMBERED_CLASSES 32
#define TARGET_LABELS_SHOWN 10
#define TARGET_MOST_NUMERALS (4 * VS_MAX_CLASSES)

typedef struct {
  vs_pool *pool;
  vs_label_column *labels;
  const vs_example_column *cells;
  vs_label *label;
  vs_notes *notes;
  vs_target *target;
  vs_value *distinct; /* raw labels in ascending order, but not all if there are too many */
  size_t distinct_count;
  vs_dictionary classes; /* in lower case */
} target_reader;

/* Lists every different text, and the different numbers until there are too many for classes. */
static bool target_survey(target_reader *reader) {
  vs_dictionary seen = {0};
  const vs_dictionary *coded = &reader->cells->dictionary;
  for (size_t row = 0; row < reader->labels->table->count && seen.count <= VS_MAX_CLASSES; row++) {
    vs_cell cell = reader->cells->cells[row];
    if (vs_cell_is_coded(cell)) continue;
    vs_value number = vs_cell_value(reader->cells, cell);
    if (!vs_work(reader->pool->context, 10)) return false;
    vs_dictionary_add(reader->pool, &seen, &number);
  }
  for (size_t code = 0; code < coded->count && vs_work(reader->pool->context, 50); code++)
    vs_dictionary_add(reader->pool, &seen, &coded->values[code]);
  reader->distinct = vs_dictionary_sorted(reader->pool, &seen);
  reader->distinct_count = seen.count;
  return vs_ok(reader->pool->context);
}

/* Among words NA is one more, as for North America. Among numbers, dates, or yes and no it is R's
** mark for an unknown value. Takes the labels that are missing off the list. */
static void target_settle_na(target_reader *reader, bool of_words) {
  const vs_value *na = NULL;
  size_t words = 0, kept = 0;
  for (size_t i = 0; i < reader->distinct_count; i++) {
    const vs_value *value = &reader->distinct[i];
    if (vs_is_na(value)) na = value;
    words +=
        value->type == VS_TEXT && !(value->stored & VS_STORED_MARKER) && vs_truth_of(value) < 0;
  }
  vs_label *label = reader->label;
  label->na_is_class = of_words && words;
  if (label->na_is_class && na && !vs_is_na(&label->value))
    vs_notes_add(reader->pool, reader->notes, VS_NOTE("na_is_a_class", label->column, *na));
  for (size_t i = 0; i < reader->distinct_count; i++)
    if (!vs_label_is_missing(label, &reader->distinct[i]))
      reader->distinct[kept++] = reader->distinct[i];
  reader->distinct_count = kept;
}

/* Declares the label's column as the user did, or as any other column would be inferred. */
static vs_inference target_declare(target_reader *reader) {
  vs_label_column *labels = reader->labels;
  vs_column *entry = VS_NEW(reader->pool, vs_column, 1);
  vs_inference inference = {VS_CATEGORY};
  if (!entry) return inference;
  if (labels->declared && labels->declared->kind < VS_WEIGHT) *entry = *labels->declared;
  entry->name = reader->label->column;
  labels->hints.wanted = true;
  inference = vs_infer(reader->pool, labels->table, labels->column, entry, labels->hints);
  reader->label->reading = (vs_declaration){entry, 1};
  vs_declaration_complete(reader->pool, &reader->label->reading);
  return inference;
}

static bool target_refuse_ambiguous(target_reader *reader, const vs_inference *inference) {
  reader->labels->failed_row = inference->row;
  return vs_fail(reader->pool->context, "the label's column %.100s %s; %s", reader->label->column,
                 inference->problem, inference->remedy);
}

static bool target_prepare_comparison(target_reader *reader) {
  vs_label *label = reader->label;
  vs_context *context = reader->pool->context;
  vs_inference inference = target_declare(reader);
  if (!vs_ok(context)) return false;
  const vs_column *column = label->reading.columns;
  bool by_size = label->comparison >= VS_LESS && label->comparison <= VS_NOT_LESS;
  bool ordered = vs_is_scale(column->kind) || column->kind == VS_ORDERED;
  if (by_size && inference.remedy) return target_refuse_ambiguous(reader, &inference);
  if (by_size && !ordered && column->kind != VS_UNDECLARED)
    return vs_fail(context,
                   "the label compares %.100s by size, but that holds neither numbers nor dates; "
                   "compare it with = or <>, or declare it ordered(...) with its values in order",
                   label->column);
  if (label->comparison >= VS_IS_NULL) return true;
  target_settle_na(reader, !ordered && column->inferred);
  if (label->na_is_class && vs_is_na(&label->value)) label->value.stored = VS_STORED_WORD;
  /* A date in the label may be ISO 8601, even if the column holds counts since 1970. */
  bool dated = column->kind == VS_DATE && column->format.layout &&
               vs_read_date(&(vs_format){}, &label->value);
  if (!dated && !vs_column_read(column, &label->value, reader->pool)) return false;
  return label->value.type != VS_MISSING ||
         vs_fail(context, "the label compares %.100s with a missing value; test it with IS NULL",
                 label->column);
}

/* The first label that is no word for yes or no, or NULL. */
static const vs_value *target_first_other_word(const target_reader *reader) {
  for (size_t i = 0; i < reader->distinct_count; i++)
    if (vs_truth_of(&reader->distinct[i]) < 0) return &reader->distinct[i];
  return NULL;
}

static bool target_is_few_whole_numbers(const target_reader *reader) {
  int64_t whole;
  for (size_t i = 0; i < reader->distinct_count; i++)
    if (!vs_value_integer(&reader->distinct[i], &whole)) return false;
  return reader->distinct_count <= TARGET_MOST_NUMBERED_CLASSES &&
         2 * reader->distinct_count <= reader->labels->table->count;
}

static bool target_refuse_label(target_reader *reader, const vs_value *example, bool measured) {
  vs_context *context = reader->pool->context;
  const char *name = reader->label->column;
  vs_excerpt quoted = vs_quote(context, example);
  vs_buffer compared = vs_buffer_in(reader->pool);
  vs_put_name(&compared, name);
  if (reader->labels->kinds & VS_TARGET_IN_MEASURE)
    return vs_fail(
        context,
        "%.100s holds %s, which is no number; measure a comparison, such as avg(%.100s = %s)", name,
        quoted.text, vs_buffer_text(&compared), quoted.text);
  vs_put(&compared, " > ");
  vs_put_word(&compared, &reader->distinct[(reader->distinct_count - 1) / 2]);
  if (reader->labels->kinds & VS_TARGET_CLASSES)
    return vs_fail(context,
                   "the label %.100s is a measurement; pass a comparison as the label, such as "
                   "%.200s, or find where it is high with vs_segments. If each value is a class, "
                   "declare classes=on",
                   name, vs_buffer_text(&compared));
  vs_fail(context,
          "the label %.100s holds %s, which is neither yes nor no; pass the value that means yes "
          "as the third argument, such as %s",
          name, quoted.text, quoted.text);
  if (measured)
    vs_add_to_error(context, ", or a comparison as the label, such as %.200s",
                    vs_buffer_text(&compared));
  return false;
}

/* Chooses the kind of a target whose label is a plain column. */
static bool target_choose_kind(target_reader *reader) {
  vs_label *label = reader->label;
  unsigned kinds = reader->labels->kinds;
  bool given = label->value.type != VS_MISSING;
  vs_inference inference = {VS_CATEGORY};
  if (!given || reader->cells->dictionary.count) inference = target_declare(reader);
  if (!vs_ok(reader->pool->context)) return false;
  bool measured = inference.kind == VS_RANGE || inference.remedy;
  target_settle_na(reader, !measured && !vs_is_temporal(inference.kind));
  const vs_value *other = target_first_other_word(reader);
  label->yes_or_no = !other && vs_truth_of(&label->value) >= 0;
  if (given || (!other && kinds & VS_TARGET_BINARY)) return true;
  bool numbered = target_is_few_whole_numbers(reader) || kinds == VS_TARGET_CLASSES;
  if (kinds & VS_TARGET_CLASSES && (!measured || numbered)) {
    reader->target->kind = VS_TARGET_CLASSES;
    return true;
  }
  if (!(kinds & VS_TARGET_NUMBER && measured))
    return target_refuse_label(reader, other ? other : &label->value, measured);
  reader->target->kind = VS_TARGET_NUMBER;
  return !inference.remedy || target_refuse_ambiguous(reader, &inference);
}

vs_value vs_class_key(vs_value class, vs_pool *scratch) {
  if (class.type == VS_TEXT) vs_read_text(scratch->context, class.text, class.size, NULL, &class);
  if (class.type == VS_TEXT) vs_fold_case(&class, VS_UNICODE_CASE, scratch);
  return class;
}

/* The class of a raw label, in the order of arrival. */
static double target_class_of(target_reader *reader, vs_value value) {
  vs_value key = vs_class_key(value, reader->pool);
  uint32_t code = vs_dictionary_add(reader->pool, &reader->classes, &key);
  if (reader->classes.count > VS_MAX_CLASSES)
    vs_fail(reader->pool->context,
            "the label %.100s has more than 1,000 classes, the limit; group them in a SELECT, or "
            "learn one class as yes and the others as no",
            reader->label->column);
  return code;
}

double vs_plain_answer(const vs_label *label, vs_target_kind kind, vs_value value,
                       vs_pool *scratch) {
  if (kind == VS_TARGET_BINARY) {
    int answer = vs_label_read(label, value, scratch);
    return answer < 0 ? NAN : (double)answer;
  }
  if (vs_label_is_missing(label, &value)) return NAN;
  if (!vs_column_read(label->reading.columns, &value, scratch) || !value.type) return NAN;
  if (isinf(value.number))
    vs_fail(scratch->context, "the label %.100s is infinite; correct it, or set it to NULL",
            label->column);
  return value.number;
}

static double target_answer(target_reader *reader, vs_value value) {
  if (reader->target->kind != VS_TARGET_CLASSES)
    return vs_plain_answer(reader->label, reader->target->kind, value, reader->pool);
  return vs_label_is_missing(reader->label, &value) ? NAN : target_class_of(reader, value);
}

/* Reads each different text once. */
static bool target_answer_rows(target_reader *reader) {
  size_t rows = reader->labels->table->count;
  size_t *first = VS_NEW(reader->pool, size_t, reader->cells->dictionary.count); /* row, from 1 */
  double *answers = reader->target->answers = vs_resize(reader->pool, NULL, rows, sizeof *answers);
  for (size_t row = 0; first && answers && row < rows; row++) {
    vs_cell cell = reader->cells->cells[row];
    size_t *same = vs_cell_is_coded(cell) ? &first[(uint32_t)cell] : NULL;
    answers[row] = same && *same ? answers[*same - 1]
                                 : target_answer(reader, vs_cell_value(reader->cells, cell));
    if (same) *same = row + 1;
    if (vs_work(reader->pool->context, 10)) continue;
    reader->labels->failed_row = row;
    break;
  }
  return vs_ok(reader->pool->context);
}

void vs_count_numeral(vs_pool *pool, vs_numerals *numerals, vs_value text) {
  size_t known = numerals->texts.count;
  if (known > TARGET_MOST_NUMERALS ||
      !VS_RESERVE(pool, numerals->rows, numerals->capacity, known + 1))
    return;
  uint32_t code = vs_dictionary_add(pool, &numerals->texts, &text);
  if (code != VS_ABSENT) numerals->rows[code] = code < known ? numerals->rows[code] + 1 : 1;
}

/* `places` has the index of each class, by its code. */
static void target_name_by_numerals(target_reader *reader, const size_t *places) {
  const vs_numerals *numerals = reader->labels->numerals;
  if (!numerals || numerals->texts.count > TARGET_MOST_NUMERALS) return;
  const vs_value *ascending = vs_dictionary_sorted(reader->pool, &numerals->texts);
  size_t *most = VS_NEW(reader->pool, size_t, reader->classes.count);
  for (size_t i = 0; i < numerals->texts.count && vs_work(reader->pool->context, 100); i++) {
    size_t rows = numerals->rows[vs_dictionary_find(&numerals->texts, &ascending[i])];
    vs_value key = vs_class_key(ascending[i], reader->pool);
    uint32_t code = vs_dictionary_find(&reader->classes, &key);
    if (code == VS_ABSENT || rows <= most[code]) continue;
    most[code] = rows;
    reader->target->classes[places[code]] = ascending[i];
  }
}

/* Numbers the classes in order, and names each by its commonest spelling, or the least of those. A
** number is named in text if the column held it so. */
static bool target_name_classes(target_reader *reader) {
  vs_target *target = reader->target;
  size_t count = target->class_count = reader->classes.count;
  const vs_dictionary *coded = &reader->cells->dictionary;
  const vs_value *sorted = vs_dictionary_sorted(reader->pool, &reader->classes);
  size_t *places = VS_NEW(reader->pool, size_t, count), *most = VS_NEW(reader->pool, size_t, count);
  size_t *rows = VS_NEW(reader->pool, size_t, coded->count);
  target->classes = VS_NEW(reader->pool, vs_value, count);
  if (!vs_ok(reader->pool->context)) return false;
  for (size_t i = 0; i < count; i++) places[vs_dictionary_find(&reader->classes, &sorted[i])] = i;
  for (size_t row = 0; row < reader->labels->table->count; row++) {
    if (isnan(target->answers[row])) continue;
    vs_cell cell = reader->cells->cells[row];
    vs_value value = vs_cell_value(reader->cells, cell);
    size_t place = places[(size_t)target->answers[row]];
    size_t seen = vs_cell_is_coded(cell) ? ++rows[(uint32_t)cell] : 1;
    target->answers[row] = (double)place;
    if (seen < most[place] ||
        (seen == most[place] && vs_value_compare(&value, &target->classes[place]) >= 0))
      continue;
    most[place] = seen;
    target->classes[place] = value;
  }
  if (!(reader->cells->stored & VS_STORED_NUMBER)) target_name_by_numerals(reader, places);
  return vs_work(reader->pool->context, 10 * reader->labels->table->count);
}

/* Checks the value that means yes against the labels, and notes those that mean no. */
static bool target_check_positive(target_reader *reader) {
  vs_context *context = reader->pool->context;
  vs_label plain = *reader->label;
  plain.yes_or_no = false;
  vs_value *others = reader->distinct;
  size_t count = 0;
  for (size_t i = 0; i < reader->distinct_count && vs_work(context, 20); i++)
    if (!vs_label_read(&plain, others[i], reader->pool)) others[count++] = others[i];
  /* With too many, which ones were listed would depend on the order of rows. */
  if (count > 1 && reader->distinct_count < VS_MAX_CLASSES)
    vs_notes_add(reader->pool, reader->notes,
                 (vs_note){"labels_for_no", NULL, others, VS_MIN(count, TARGET_LABELS_SHOWN + 1)});
  /* Counting another word for the same answer as no would be wrong, and as yes a guess. */
  bool found = false;
  for (size_t row = 0; !found && row < reader->labels->table->count; row++)
    found = reader->target->answers[row] == 1;
  if (reader->label->yes_or_no) found = count < reader->distinct_count;
  for (size_t i = 0; found && reader->label->yes_or_no && i < count; i++)
    if (vs_truth_of(&others[i]) == vs_truth_of(&plain.value))
      return vs_fail(context,
                     "%.100s holds both %s and %s; to take them for the same, pass NULL as the "
                     "value that means yes, and otherwise select a comparison as the label",
                     plain.column, vs_quote(context, &plain.value).text,
                     vs_quote(context, &others[i]).text);
  if (found || !count) return vs_ok(context);
  vs_fail(context, "%.100s is never %s; pass one of the values that it has: ", plain.column,
          vs_quote(context, &plain.value).text);
  for (size_t i = 0; i < VS_MIN(count, TARGET_LABELS_SHOWN); i++)
    vs_add_to_error(context, "%s%s", i ? ", " : "", vs_quote(context, &others[i]).text);
  return count > TARGET_LABELS_SHOWN && vs_add_to_error(context, ", ...");
}

bool vs_target_read(vs_label_column *labels, vs_provenance *provenance, vs_target *target) {
  vs_label *label = &provenance->label;
  target_reader reader = {
      labels->table->pool, labels, &labels->table->columns[labels->column], label,
      &provenance->notes,  target};
  *target = (vs_target){VS_TARGET_BINARY};
  if (!target_survey(&reader) ||
      !(label->comparison ? target_prepare_comparison : target_choose_kind)(&reader) ||
      !target_answer_rows(&reader))
    return false;
  if (target->kind == VS_TARGET_CLASSES) return target_name_classes(&reader);
  return label->comparison || !label->value.type || target_check_positive(&reader);
}

bool vs_classes_read(const vs_examples *labels, const vs_numerals *numerals, const char *name,
                     vs_target *target) {
  vs_provenance provenance = {.label = {name, .value = vs_missing()}};
  return vs_target_read(
      &(vs_label_column){labels, .kinds = VS_TARGET_CLASSES, .numerals = numerals}, &provenance,
      target);
}
