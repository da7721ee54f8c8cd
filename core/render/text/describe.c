/* The report answers a reader's questions in the order in which they come: whether to distrust it,
** what was asked, what the rules are, how good they are, and what became of each column. */
#include "render/text/describe.h"

#include "language/literal.h"
#include "model/classes.h"
#include "render/text/classes.h"
#include "render/text/features.h"
#include "render/text/notes.h"
#include "render/text/paragraphs.h"
#include "render/text/statement.h"
#include "render/text/wording.h"

/* Lists of unused columns and of notes are cut short after this many. */
#define DESCRIBE_MOST_LISTED 30
/* With fewer rows than this, counts say more than shares do. */
#define DESCRIBE_ROWS_FOR_SHARES 20

typedef struct {
  vs_paragraphs text;
  vs_buffer *draft; /* the text's */
  vs_pool *pool;
  vs_model *model;
  vs_summary summary;
  vs_notes notes;
  bool by_weight; /* amounts are sums of weights, which are no counts of rows */
} describer;

/* Writes a sentence whose braces stand for numbers; see template.h. */
#define DESCRIBE_SAY(d, words, ...)                                                                \
  describe_numbers(d, words, (const double[DESCRIBE_MOST_NUMBERS]){__VA_ARGS__})
#define DESCRIBE_MOST_NUMBERS 5

static void describe_numbers(describer *d, const char *words, const double *numbers) {
  vs_value values[DESCRIBE_MOST_NUMBERS];
  for (size_t i = 0; i < DESCRIBE_MOST_NUMBERS; i++) values[i] = vs_real(numbers[i]);
  vs_fill_template(d->draft, words, &(vs_note){.values = values, .count = DESCRIBE_MOST_NUMBERS},
                   (vs_note_subject){&d->model->schema});
}

/* Ends a list of names, of which only the first were written. */
static void describe_end_list(describer *d, size_t count, size_t written) {
  if (count > written) DESCRIBE_SAY(d, " and {0 amount} more", (double)(count - written));
  if (count) vs_put(d->draft, ".");
}

static void describe_note(describer *d, const vs_note *note) {
  bool left_out = vs_role_of_note(note) == VS_LEFT_OUT;
  if (left_out) {
    vs_put_name(d->draft, note->column ? note->column : "");
    vs_put(d->draft, ": ");
  }
  vs_say_note(d->draft, note);
  if (left_out) vs_put(d->draft, ".");
}

/* Whether two notes say the same of different columns. */
static bool describe_is_repeat(const vs_note *note, const vs_note *first) {
  if (!note->code || !note->column || !first->column || note->count != first->count ||
      strcmp(note->code, first->code) != 0)
    return false;
  for (size_t i = 0; i < note->count; i++)
    if (!vs_value_equal(&note->values[i], &first->values[i])) return false;
  return true;
}

/* Names the columns of the later notes that repeat one, and strikes those out. */
static void describe_repeats(describer *d, const vs_note *first) {
  size_t count = 0;
  for (vs_note *note = d->notes.items; note < d->notes.items + d->notes.count; note++) {
    if (note <= first || !describe_is_repeat(note, first)) continue;
    note->code = NULL;
    if (count++ >= DESCRIBE_MOST_LISTED) continue;
    vs_put(d->draft, count > 1 ? ", " : " The same goes for ");
    vs_put_name(d->draft, note->column);
  }
  describe_end_list(d, count, DESCRIBE_MOST_LISTED);
}

/* Lists the notes of one role under a title, if there are any. */
static void describe_notes(describer *d, vs_note_role role, const char *title) {
  size_t count = 0;
  for (size_t i = 0; i < d->notes.count && vs_work(d->pool->context, 500); i++) {
    const vs_note *note = &d->notes.items[i];
    if (!note->code || vs_role_of_note(note) != role || count++ >= DESCRIBE_MOST_LISTED) continue;
    if (count == 1) vs_put(d->text.page, title);
    describe_note(d, note);
    if (role == VS_REMARK) describe_repeats(d, note);
    vs_end_item(&d->text, "  - ");
  }
  if (count > DESCRIBE_MOST_LISTED)
    DESCRIBE_SAY(d, "and {0 amount} more, which vs_info lists.",
                 (double)(count - DESCRIBE_MOST_LISTED));
  vs_end_item(&d->text, "  - ");
}

static void describe_yeses(describer *d) {
  const vs_schema *schema = &d->model->schema;
  const double *weights = d->summary.weights;
  bool counted = schema->declaration.weight && !d->by_weight;
  double yeses = counted ? weights[1] : (double)schema->positives;
  double noes = counted ? weights[0] : (double)schema->negatives;
  DESCRIBE_SAY(d, ": {0 amount} yes", yeses);
  if (yeses + noes >= DESCRIBE_ROWS_FOR_SHARES && !d->by_weight)
    DESCRIBE_SAY(d, " ({0 percent})", yeses / (yeses + noes));
  DESCRIBE_SAY(d, " and {0 amount} no.", noes);
  if (d->by_weight && weights[0] + weights[1] > 0)
    DESCRIBE_SAY(d, " All shares are by weight, and by that {0 percent} are yes.",
                 weights[1] / (weights[0] + weights[1]));
}

static void describe_classes(describer *d, const vs_classes_concept *learnt) {
  size_t count = learnt->class_count;
  DESCRIBE_SAY(d, count ? ", in {0 class|classes}:" : ".", (double)count);
  for (size_t c = 0; c < VS_MIN(count, DESCRIBE_MOST_LISTED); c++) {
    vs_put(d->draft, c ? ", " : " ");
    vs_say_class(d->draft, &learnt->classes[c]);
    if (learnt->total > 0)
      DESCRIBE_SAY(d, d->by_weight ? " ({1 percent})" : " ({0 amount})", learnt->totals[c],
                   learnt->totals[c] / learnt->total);
  }
  describe_end_list(d, count, DESCRIBE_MOST_LISTED);
  if (d->by_weight) vs_put(d->draft, " All shares are by weight.");
}

static void describe_examples(describer *d) {
  const vs_schema *schema = &d->model->schema;
  const vs_label *label = &d->model->provenance.label;
  const vs_classes_concept *classes = vs_model_classes(d->model);
  if (label->column) {
    vs_put(d->draft, classes ? "This model predicts " : "This model says whether ");
    if (classes)
      vs_put_name(d->draft, label->column);
    else
      vs_say_label(d->draft, label);
    vs_put(d->draft, ". ");
  }
  vs_put(d->draft, label->column ? "It was learnt from " : "This model was learnt from ");
  DESCRIBE_SAY(d, d->model->family->structure == VS_ROW ? "{0 row|rows}" : "{0 example|examples}",
               (double)(schema->positives + schema->negatives));
  if (schema->declaration.weight && !d->by_weight)
    DESCRIBE_SAY(d, ", whose counts add up to {0 amount}",
                 d->summary.weights[0] + d->summary.weights[1]);
  if (classes)
    describe_classes(d, classes);
  else
    describe_yeses(d);
  if (schema->skipped)
    DESCRIBE_SAY(d, " {0 more had no label and was|more had no label and were} passed over.",
                 (double)schema->skipped);
  vs_end_paragraph(&d->text);
}

/* One condition to a line, so that an "or" within one cannot be misread. */
static void describe_conditions(describer *d, const vs_predicate *predicate) {
  bool split = predicate->op == VS_AND && predicate->count;
  for (size_t i = 0; i < (split ? predicate->count : 1); i++) {
    if (i) vs_put(d->draft, "\nand ");
    vs_say_rule(d->draft, &d->model->schema, split ? &predicate->children[i] : predicate);
  }
}

/* How common a rule's class is in its rows and in all others, and how much of the class it has. */
static void describe_coverage(describer *d, const vs_rule *rule) {
  const double *weights = d->summary.weights, class = rule->predicts;
  double covered = rule->positives + rule->negatives, all = weights[0] + weights[1];
  double right = rule->predicts ? rule->positives : rule->negatives;
  double sought = VS_MAX(weights[rule->predicts], right);
  if (isnan(vs_rule_precision(rule))) return;
  if (all < DESCRIBE_ROWS_FOR_SHARES && !d->by_weight) {
    DESCRIBE_SAY(d, "\n(covers {0 amount} of {1 amount} yes and {2 amount} of {3 amount} no)",
                 rule->positives, weights[1], rule->negatives, weights[0]);
    return;
  }
  DESCRIBE_SAY(d, "\n({0 percent} {1?no|yes}", right / covered, class);
  if (!d->by_weight)
    DESCRIBE_SAY(d, d->model->family->structure == VS_ROW ? " in {0 row|rows}" : " in {0 amount}",
                 covered);
  if (all > covered)
    DESCRIBE_SAY(d, ", against {0 percent} in the rest", (sought - right) / (all - covered));
  if (sought > 0) DESCRIBE_SAY(d, "; {0 percent} of all {1?noes|yeses}", right / sought, class);
  vs_put(d->draft, ")");
}

static void describe_rules(describer *d) {
  vs_model *model = d->model;
  size_t count = 0;
  vs_rule *rules = model->family->predictor.rules(model->learnt, d->pool, &count);
  vs_predicate whole = model->family->predictor.predicate(model->learnt, d->pool, VS_FORM_RULE);
  if (!vs_ok(d->pool->context)) return;
  if (!count || !vs_predicate_conditions(&model->schema, &whole)) {
    DESCRIBE_SAY(d, "Its answer is always {0?yes|no}.", whole.op == VS_OR && !whole.count);
    return;
  }
  DESCRIBE_SAY(d,
               "Its answer is {0?no|yes} if{1?| any of these rules holds}{2?|, the most important "
               "first}:",
               rules->predicts, count > 1, count > 1 && model->format > 1);
  vs_end_item(&d->text, "");
  vs_buffer lead = vs_buffer_in(d->pool);
  for (size_t i = 0; i < count && vs_ok(d->pool->context); i++) {
    lead.size = 0;
    vs_putf(&lead, count > 1 ? "%3u. " : "  ", (unsigned)i + 1);
    describe_conditions(d, &rules[i].condition);
    describe_coverage(d, &rules[i]);
    vs_end_item(&d->text, vs_buffer_text(&lead));
  }
  DESCRIBE_SAY(d, "Otherwise it is {0?yes|no}.", rules->predicts);
}

static void describe_decision_list(describer *d) {
  const vs_classes_concept *learnt = vs_model_classes(d->model);
  const size_t count = learnt->list.rule_count;
  if (count < 2) {
    vs_put(d->draft, count ? "Its answer is always " : "It has no answers yet");
    if (count) vs_say_class(d->draft, &learnt->classes[learnt->list.rules->predicts]);
    vs_put(d->draft, ".");
    return;
  }
  vs_put(d->draft, "Its answer is that of the first of these rules that holds:");
  vs_end_item(&d->text, "");
  vs_buffer lead = vs_buffer_in(d->pool);
  for (size_t i = 0; i < count && vs_ok(d->pool->context); i++) {
    vs_rule rule = vs_list_rule_of(learnt, &learnt->list.rules[i]);
    double taken = rule.positives + rule.negatives;
    vs_say_class(d->draft, rule.class);
    vs_put(d->draft, i + 1 < count ? " if " : " otherwise");
    if (i + 1 < count) describe_conditions(d, &rule.condition);
    if (taken > 0 && rule.class_rows > 0)
      DESCRIBE_SAY(d,
                   d->by_weight
                       ? "\n(right for {0 percent} of its rows; {2 percent} of the class)"
                       : "\n(right for {0 percent} of {1 row|rows}; {2 percent} of the class)",
                   rule.positives / taken, taken, rule.positives / rule.class_rows);
    lead.size = 0;
    vs_putf(&lead, "%3u. ", (unsigned)i + 1);
    vs_end_item(&d->text, vs_buffer_text(&lead));
  }
}

static void describe_collapse(describer *d) {
  vs_model *model = d->model;
  vs_putf(d->draft, "It has collapsed, and so gives no answers: %s.", model->collapse);
  if (model->family->structure != VS_ROW) return;
  vs_add_sentence(&d->text, "vs_fit or vs_learn_rules can learn a concept that has several cases, "
                            "and errors=auto in the declaration allows for wrong labels.");
  vs_predicate shared = model->family->predictor.predicate(model->learnt, d->pool, VS_FORM_SHARED);
  if (!vs_ok(d->pool->context) || !shared.count) return;
  vs_add_sentence(&d->text, "In all the yes rows:");
  vs_end_item(&d->text, "");
  describe_conditions(d, &shared);
  vs_end_item(&d->text, "  ");
}

static void describe_size(describer *d) {
  vs_size size = vs_model_size(d->model);
  int64_t integer;
  if (size.certainty == VS_SIZE_UNDEFINED) return;
  vs_add_sentence(&d->text, "The examples leave ");
  if (vs_size_integer(size, &integer)) {
    vs_say_count(d->draft, (uint64_t)integer, "possible rule.", "possible rules.");
    return;
  }
  bool rounds_to_ten = size.digits >= 9.95;
  vs_put(d->draft, size.certainty == VS_SIZE_ESTIMATED ? "an estimated " : "about ");
  vs_put_fixed(d->draft, rounds_to_ten ? 1 : size.digits, 1);
  vs_putf(d->draft, " x 10^%d possible rules.", size.exponent + rounds_to_ten);
}

/* What the examples leave of a version space. */
static void describe_space(describer *d) {
  vs_status status = vs_model_status(d->model);
  if (status != VS_OPEN && status != VS_CONVERGED) return;
  describe_size(d);
  vs_add_sentence(&d->text,
                  status == VS_OPEN
                      ? "Some cases are still undecided, and vs_covers gives NULL for them."
                      : "No case made of known values is undecided any more.");
}

static void describe_standing(describer *d, bool learnt) {
  vs_model *model = d->model;
  const vs_note *choice = &model->provenance.choice;
  /* The sentence that format 1 stored for a set of rules can contradict them. */
  if (vs_role_of_note(choice) == VS_REMARK &&
      (model->format > 1 || model->family != &vs_rules_family))
    vs_say_note(d->draft, choice);
  if (learnt) describe_space(d);
  vs_statement remarks = {d->pool};
  model->family->predictor.remarks(model->learnt, &remarks);
  vs_say_statement(d->draft, &remarks, (vs_note_subject){&model->schema});
  vs_end_paragraph(&d->text);
}

/* The lists that a column can be in. */
typedef enum {
  DESCRIBE_USED,
  DESCRIBE_RELATED,
  DESCRIBE_UNRELATED,
  DESCRIBE_OTHER,
  DESCRIBE_NONE
} describe_list;

static describe_list describe_list_of(const describer *d, size_t column) {
  const vs_model *model = d->model;
  if (vs_is_computed(&model->schema.columns[column])) return DESCRIBE_NONE;
  if (model->readings[VS_FOR_PREDICTION].tested[column] && !model->collapse) return DESCRIBE_USED;
  if (column >= vs_input_count(&model->schema)) return DESCRIBE_NONE;
  if (!d->summary.findings) return DESCRIBE_OTHER;
  switch (d->summary.findings[column]) {
  case VS_COLUMN_RELATED: return DESCRIBE_RELATED;
  case VS_COLUMN_UNRELATED: return DESCRIBE_UNRELATED;
  default: return DESCRIBE_NONE;
  }
}

static const char *describe_kind(vs_kind kind) {
  switch (kind) {
  case VS_NOCASE: return "category, in any case";
  case VS_SET: return "set of values";
  case VS_TREE: return "hierarchy";
  case VS_RANGE: return "number";
  case VS_TIME: return "time of day";
  default: return vs_kind_name(kind);
  }
}

/* Returns how many columns the list has. */
static size_t describe_columns(describer *d, describe_list list, const char *title) {
  const vs_schema *schema = &d->model->schema;
  size_t count = 0, most = list == DESCRIBE_USED ? SIZE_MAX : DESCRIBE_MOST_LISTED;
  for (size_t c = 0; c < schema->width; c++) {
    if (describe_list_of(d, c) != list || count++ >= most) continue;
    vs_putf(d->draft, "%s ", count > 1 ? "," : title);
    vs_say_feature(d->draft, schema, c);
    if (list == DESCRIBE_USED) vs_putf(d->draft, " (%s)", describe_kind(vs_schema_kind(schema, c)));
  }
  describe_end_list(d, count, most);
  vs_end_item(&d->text, "");
  return count;
}

void vs_put_description(vs_buffer *buffer, vs_model *model) {
  const vs_column *weight = model->schema.declaration.weight;
  describer d = {.text = {buffer, vs_buffer_in(buffer->pool)},
                 .draft = &d.text.draft,
                 .pool = buffer->pool,
                 .model = model,
                 .summary = vs_model_summary(model),
                 .notes = vs_model_notes(model, buffer->pool),
                 .by_weight = weight && !weight->counts_rows};
  bool learnt = !model->family->is_given;
  if (vs_role_of_note(&model->provenance.choice) == VS_CAUTION)
    vs_notes_add(d.pool, &d.notes, model->provenance.choice);
  describe_notes(&d, VS_CAUTION, "Caution:\n");
  vs_end_paragraph(&d.text);
  if (learnt) describe_examples(&d);
  (model->collapse           ? describe_collapse
   : vs_model_classes(model) ? describe_decision_list
                             : describe_rules)(&d);
  vs_end_paragraph(&d.text);
  describe_standing(&d, learnt);
  size_t used = describe_columns(&d, DESCRIBE_USED, "Columns used:");
  describe_columns(&d, DESCRIBE_RELATED, "Related to the answer, but not in a rule:");
  describe_columns(&d, DESCRIBE_UNRELATED, "No clear link to the answer on their own:");
  describe_columns(&d, DESCRIBE_OTHER, used ? "Other columns:" : "Columns:");
  describe_notes(&d, VS_LEFT_OUT, "Columns left out:\n");
  describe_notes(&d, VS_REMARK, "Notes:\n");
  while (buffer->size && buffer->bytes[buffer->size - 1] == '\n') buffer->size--;
}
