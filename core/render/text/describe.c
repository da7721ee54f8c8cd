#include "render/text/describe.h"

#include "base/limits.h"
#include "language/literal.h"
#include "language/numeral.h"
#include "render/text/notes.h"
#include "render/text/statement.h"
#include "render/text/wording.h"

#define DESCRIBE_WIDTH 78
#define DESCRIBE_UNUSED_SHOWN 30

typedef struct {
  vs_buffer *report;
  vs_buffer draft; /* the paragraph being written */
  vs_model *model;
  vs_context *context;
} describer;

/* Where a line that starts at `at` and has room for `room` characters ends. */
static const char *describe_line_end(const char *at, const char *end, size_t room) {
  const char *space = NULL;
  for (size_t used = 0; at < end && *at != '\n'; at++) {
    if (*at == ' ' && (used <= room || !space)) space = at;
    used += (*at & 0xc0) != 0x80;
    if (used > room && space) return space;
  }
  return at;
}

/* Moves the draft to the report, wrapped, with `lead` before its first line and as many spaces
** before the others. */
static void describe_flush(describer *d, const char *lead) {
  const char *at = vs_buffer_text(&d->draft), *end = at + (*at ? d->draft.size : 0);
  int indent = (int)strlen(lead);
  if (d->report->size + d->draft.size > VS_MAX_OUTPUT_BYTES)
    vs_fail(d->context, "the report is longer than the limit of 64 MiB; use vs_rules or vs_info");
  for (; at < end && vs_work(d->context, 300); lead = "") {
    const char *stop = describe_line_end(at, end, DESCRIBE_WIDTH - (size_t)indent);
    vs_putf(d->report, "%*s", indent, lead);
    vs_put_bytes(d->report, at, (size_t)(stop - at));
    vs_put(d->report, "\n");
    at = stop + (stop < end);
  }
  d->draft.size = 0;
}

/* Ends a paragraph, with a blank line. */
static void describe_break(describer *d) {
  describe_flush(d, "");
  vs_buffer *report = d->report;
  if (report->size >= 2 && report->bytes[report->size - 2] != '\n') vs_put(report, "\n");
}

static void describe_sentence(describer *d, const char *sentence) {
  if (!sentence || !*sentence) return;
  if (d->draft.size) vs_put(&d->draft, " ");
  vs_put(&d->draft, sentence);
}

static void describe_examples(describer *d) {
  const vs_schema *schema = &d->model->schema;
  const vs_label *label = &d->model->provenance.label;
  vs_buffer *draft = &d->draft;
  if (label->column) {
    vs_put(draft, "This model says whether ");
    vs_say_label(draft, label);
    vs_put(draft, ". ");
  }
  bool rows = d->model->family->structure == VS_ROW;
  vs_put(draft, label->column ? "It was learnt from " : "This model was learnt from ");
  vs_say_count(draft, schema->positives + schema->negatives, rows ? "row" : "example",
               rows ? "rows" : "examples");
  vs_put(draft, ": ");
  vs_say_count(draft, schema->positives, "yes and ", "yes and ");
  vs_say_count(draft, schema->negatives, "no.", "no.");
  if (schema->skipped) {
    vs_put(draft, " ");
    vs_say_count(draft, schema->skipped, "more had no label and was passed over.",
                 "more had no label and were passed over.");
  }
  describe_break(d);
}

/* Counts of rows are whole; sums of weights need not be. */
static void describe_amount(vs_buffer *draft, double amount, const char *after) {
  if (amount == floor(amount) && amount < VS_EXACT_BELOW) {
    vs_say_count(draft, (uint64_t)amount, after, after);
  } else {
    vs_put_real(draft, amount);
    vs_putf(draft, " %s", after);
  }
}

/* One condition to a line, so that an "or" within one cannot be misread. */
static void describe_conditions(describer *d, const vs_predicate *predicate) {
  bool split = predicate->op == VS_AND && predicate->count;
  for (size_t i = 0; i < (split ? predicate->count : 1); i++) {
    if (i) vs_put(&d->draft, "\nand ");
    vs_say_predicate(&d->draft, &d->model->schema, split ? &predicate->children[i] : predicate);
  }
}

static void describe_rule(describer *d, const vs_rule *rule, const char *lead) {
  vs_buffer *draft = &d->draft;
  describe_conditions(d, &rule->condition);
  double total = rule->positives + rule->negatives;
  if (rule->positives >= 0 && rule->negatives >= 0 && total > 0) {
    double right = rule->predicts ? rule->positives : rule->negatives;
    vs_put(draft, "\n(right for ");
    describe_amount(draft, right, "of the ");
    describe_amount(draft, total, d->model->schema.declaration.weight ? "by weight" : "");
    if (!d->model->schema.declaration.weight) vs_put(draft, total == 1 ? "row" : "rows");
    /* Rounded down, so that 100% means all. */
    vs_putf(draft, " that it covers: %d%%)", (int)(100 * (right / total) + 1e-9));
  }
  describe_flush(d, lead);
}

static void describe_rules(describer *d) {
  vs_model *model = d->model;
  size_t count = 0;
  vs_rule *rules = model->family->predictor.rules(model->learnt, d->draft.pool, &count);
  vs_predicate whole =
      model->family->predictor.predicate(model->learnt, d->draft.pool, VS_FORM_RULE);
  if (!vs_ok(d->context)) return;
  if (!count || !vs_predicate_conditions(&model->schema, &whole)) {
    vs_putf(&d->draft, "Its answer is always %s.",
            whole.op == VS_OR && !whole.count ? "no" : "yes");
    return;
  }
  vs_putf(&d->draft, "Its answer is %s if%s:", rules->predicts ? "yes" : "no",
          count > 1 ? " any of these rules holds" : "");
  describe_flush(d, "");
  vs_buffer lead = vs_buffer_in(d->draft.pool);
  for (size_t i = 0; i < count && vs_ok(d->context); i++) {
    lead.size = 0;
    vs_putf(&lead, count > 1 ? "%3u. " : "  ", (unsigned)i + 1);
    describe_rule(d, &rules[i], vs_buffer_text(&lead));
  }
  vs_putf(&d->draft, "Otherwise it is %s.", rules->predicts ? "no" : "yes");
}

static void describe_collapse(describer *d) {
  vs_model *model = d->model;
  vs_putf(&d->draft, "It has collapsed, and so gives no answers: %s.", model->collapse);
  if (model->family->structure != VS_ROW) return;
  describe_sentence(d, "vs_fit or vs_learn_rules can learn a concept that has several cases, and "
                       "errors=auto in the declaration allows for wrong labels.");
  vs_predicate shared =
      model->family->predictor.predicate(model->learnt, d->draft.pool, VS_FORM_SHARED);
  if (!vs_ok(d->context) || !shared.count) return;
  describe_sentence(d, "In all the yes rows:");
  describe_flush(d, "");
  describe_conditions(d, &shared);
  describe_flush(d, "  ");
}

static void describe_size(describer *d) {
  vs_buffer *draft = &d->draft;
  vs_size size = vs_model_size(d->model);
  int64_t integer;
  if (size.certainty == VS_SIZE_UNDEFINED) return;
  describe_sentence(d, "The examples leave ");
  if (vs_size_integer(size, &integer)) {
    vs_say_count(draft, (uint64_t)integer, "possible rule.", "possible rules.");
    return;
  }
  bool rounds_to_ten = size.digits >= 9.95;
  vs_put(draft, size.certainty == VS_SIZE_ESTIMATED ? "an estimated " : "about ");
  vs_put_fixed(draft, rounds_to_ten ? 1 : size.digits, 1);
  vs_putf(draft, " x 10^%d possible rules.", size.exponent + rounds_to_ten);
}

static void describe_standing(describer *d) {
  vs_model *model = d->model;
  vs_status status = vs_model_status(model);
  vs_say_note(&d->draft, &model->provenance.choice);
  if (status == VS_OPEN || status == VS_CONVERGED) describe_size(d);
  if (status == VS_OPEN)
    describe_sentence(d, "Some cases are still undecided, and vs_covers gives NULL for them.");
  if (status == VS_CONVERGED)
    describe_sentence(d, "No case made of known values is undecided any more.");
  vs_statement remarks = {d->draft.pool};
  model->family->predictor.remarks(model->learnt, &remarks);
  vs_say_statement(&d->draft, &remarks, (vs_note_subject){&model->schema});
  describe_break(d);
}

static void describe_columns(describer *d, bool used, const char *title) {
  static const char *const kinds[] = {
      [VS_CATEGORY] = "category", [VS_NOCASE] = "category, in any case",
      [VS_SET] = "set of values", [VS_TREE] = "hierarchy",
      [VS_RANGE] = "number",      [VS_ORDERED] = "ordered",
      [VS_DATE] = "date",         [VS_TIME] = "time of day"};
  const vs_schema *schema = &d->model->schema;
  const bool *tested = d->model->readings[VS_FOR_PREDICTION].tested;
  size_t count = 0, most = used ? SIZE_MAX : DESCRIBE_UNUSED_SHOWN;
  for (size_t c = 0; c < schema->width; c++) {
    if ((tested[c] && !d->model->collapse) != used || count++ >= most) continue;
    vs_putf(&d->draft, "%s ", count > 1 ? "," : title);
    vs_put_name(&d->draft, schema->columns[c].name);
    vs_putf(&d->draft, " (%s)", kinds[vs_schema_kind(schema, c)]);
  }
  if (count > most) vs_putf(&d->draft, " and %u more", (unsigned)(count - most));
  if (count) vs_put(&d->draft, ".");
  describe_flush(d, "");
}

static void describe_notes(describer *d, vs_note_role role, const char *title) {
  const vs_notes *notes = &d->model->provenance.notes;
  for (size_t i = 0; i < notes->count && vs_work(d->context, 500); i++) {
    const vs_note *note = &notes->items[i];
    if (vs_role_of_note(note) != role) continue;
    vs_put(d->report, title);
    title = "";
    if (role == VS_LEFT_OUT) {
      vs_put_name(&d->draft, note->column ? note->column : "");
      vs_put(&d->draft, ": ");
    }
    vs_say_note(&d->draft, note);
    if (role == VS_LEFT_OUT) vs_put(&d->draft, ".");
    describe_flush(d, "  - ");
  }
}

void vs_put_description(vs_buffer *buffer, vs_model *model) {
  describer d = {buffer, vs_buffer_in(buffer->pool), model, buffer->pool->context};
  describe_notes(&d, VS_CAUTION, "Caution:\n");
  describe_break(&d);
  describe_examples(&d);
  (model->collapse ? describe_collapse : describe_rules)(&d);
  describe_break(&d);
  describe_standing(&d);
  describe_columns(&d, true, "Columns used:");
  describe_columns(&d, false, model->collapse ? "Columns:" : "Columns considered but not needed:");
  describe_notes(&d, VS_LEFT_OUT, "Columns left out:\n");
  describe_notes(&d, VS_REMARK, "Notes:\n");
  while (buffer->size && buffer->bytes[buffer->size - 1] == '\n') buffer->size--;
}
