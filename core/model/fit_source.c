#include "model/fit_source.h"

#include <inttypes.h>

#include "base/limits.h"
#include "data/label.h"
#include "language/literal.h"
#include "language/wording.h"
#include "model/fit.h"

#define FIT_LABELS_KEPT 1000
#define FIT_LABELS_SHOWN 10
#define FIT_FEWEST_SUMMED 5

struct vs_source_fit {
  vs_pool *pool;
  vs_fit_request request;
  const vs_column **given; /* by source column: the user's entry, or NULL */
  size_t weight;           /* its source column, or SIZE_MAX */
  size_t *places;          /* by column of the table: its source column */
  vs_value *row;
  vs_examples table;
  size_t positives;
  double label_sum;     /* of those that are numbers */
  vs_dictionary others; /* the labels that mean no, up to FIT_LABELS_KEPT */
  size_t *gaps;         /* for each row passed over, how many examples came before it */
  size_t gap_count, gap_capacity, headers;
  vs_buffer notes;
};

static bool fit_place_given(vs_source_fit *fit, const vs_column *entry) {
  const vs_fit_request *request = &fit->request;
  vs_context *context = fit->pool->context;
  size_t c = vs_header_find(&request->header, entry->name);
  if (c == SIZE_MAX)
    return vs_header_refuse(fit->pool, &request->header, entry->name, "which the declaration names",
                            NULL, 0);
  if (c == request->label && entry->kind != VS_IGNORE && entry->kind != VS_NOCASE)
    return vs_fail(context, "%.100s is the label, and no condition; remove it from the declaration",
                   entry->name);
  if (fit->given[c])
    return vs_fail(context, "column %.100s is declared twice; keep one", entry->name);
  fit->given[c] = entry;
  if (entry->kind == VS_WEIGHT) fit->weight = c;
  return vs_work(context, 10 * request->header.width);
}

vs_source_fit *vs_fit_begin(vs_pool *pool, const vs_fit_request *request, bool *needed) {
  size_t width = request->header.width, kept = 0;
  const vs_option *options = request->given.options;
  if (width > VS_MAX_COLUMNS + 1)
    vs_fail(pool->context,
            "the source has %u columns, and the limit is %d besides the label; pass a SELECT of "
            "fewer",
            (unsigned)width, VS_MAX_COLUMNS);
  if (options[VS_OPTION_OBJECTS].given || options[VS_OPTION_SCENE].given)
    vs_fail(pool->context, "each row of a source is one plain example; learn objects and scenes "
                           "with vs_learn");
  vs_source_fit *fit = VS_NEW(pool, vs_source_fit, 1);
  if (!fit) return NULL;
  *fit = (vs_source_fit){pool,
                         *request,
                         VS_NEW(pool, const vs_column *, width),
                         SIZE_MAX,
                         VS_NEW(pool, size_t, width),
                         VS_NEW(pool, vs_value, width),
                         .notes = vs_buffer_in(pool)};
  for (size_t i = 0; i < request->given.entry_count && vs_ok(pool->context); i++)
    fit_place_given(fit, &request->given.entries[i]);
  if (!vs_ok(pool->context)) return NULL;
  for (size_t c = 0; c < width; c++) {
    vs_kind kind = fit->given[c] ? fit->given[c]->kind : VS_UNDECLARED;
    needed[c] = c == request->label || kind != VS_IGNORE;
    if (c != request->label && kind < VS_WEIGHT) fit->places[kept++] = c;
  }
  return vs_examples_begin(pool, kept, fit->weight != SIZE_MAX, &fit->table) ? fit : NULL;
}

static bool fit_pass_over(vs_source_fit *fit) {
  if (!VS_RESERVE(fit->pool, fit->gaps, fit->gap_capacity, fit->gap_count + 1)) return false;
  fit->gaps[fit->gap_count++] = fit->table.count;
  return true;
}

static bool fit_refuse_label(vs_source_fit *fit, const vs_value *label) {
  vs_context *context = fit->pool->context;
  if (context->code != VS_ERROR) return false;
  context->code = VS_OK; /* the usual message offers a remedy that is not for vs_fit */
  vs_excerpt quoted = vs_quote(context, label);
  return vs_fail(context,
                 "the label %.100s holds %s, which is neither yes nor no; pass the value that "
                 "means yes as the third argument, such as %s%s",
                 fit->request.header.names[fit->request.label], quoted.text, quoted.text,
                 label->type == VS_NUMBER
                     ? ", or compute a label in the source, as in SELECT *, price + 0 > 30 AS dear"
                     : "");
}

/* Whether a row is the line of totals that spreadsheets end with. */
static bool fit_is_total(const vs_source_fit *fit, const vs_value *row) {
  const vs_value *label = &row[fit->request.label];
  if (label->type != VS_NUMBER || label->number != fit->label_sum) return false;
  return label->number > 1 && fit->table.count >= FIT_FEWEST_SUMMED &&
         (vs_spells_name(row, "total") || vs_spells_name(row, "totals") ||
          vs_spells_name(row, "grand total") || vs_spells_name(row, "sum"));
}

bool vs_fit_add(vs_source_fit *fit, const vs_value *row) {
  const vs_fit_request *request = &fit->request;
  vs_context *context = fit->pool->context;
  const vs_value *label = &row[request->label];
  if (vs_repeats_header(&request->header, row, request->label)) {
    fit->headers++;
    return fit_pass_over(fit);
  }
  if (fit_is_total(fit, row))
    return vs_fail(context,
                   "a row starts with %s and its %.100s is the sum of those above, so it is no "
                   "example; delete it, or leave it out with a SELECT",
                   vs_quote(context, row).text, request->header.names[request->label]);
  if (label->type == VS_NUMBER) fit->label_sum += label->number;
  int positive = vs_match_label(context, label, &request->positive);
  if (positive < 0) return vs_ok(context) ? fit_pass_over(fit) : fit_refuse_label(fit, label);
  fit->positives += (size_t)positive;
  if (!positive && fit->others.count < FIT_LABELS_KEPT)
    vs_dictionary_add(fit->pool, &fit->others, label);

  for (size_t c = 0; c < fit->table.width; c++) fit->row[c] = row[fit->places[c]];
  vs_example example = {{fit->row, fit->table.width}, positive, VS_WEIGHT_ONE};
  if (fit->table.weighted)
    example.weight = vs_read_weight(context, fit->given[fit->weight]->name, &row[fit->weight]);
  return vs_examples_add(&fit->table, &example);
}

/* Whether the positive value and every other label is a word for yes or no. */
static bool fit_is_yes_or_no(const vs_source_fit *fit) {
  bool all = vs_truth_of(fit->pool->context, &fit->request.positive) >= 0;
  for (size_t i = 0; all && i < fit->others.count; i++)
    all = vs_truth_of(fit->pool->context, &fit->others.values[i]) >= 0;
  return all;
}

/* Where every label is a word for yes or no, one that says the same as the positive value, or NULL.
** Counting it as no would be wrong, and as yes a guess. */
static const vs_value *fit_find_synonym(const vs_source_fit *fit, const vs_value *others) {
  if (!fit_is_yes_or_no(fit)) return NULL;
  int truth = vs_truth_of(fit->pool->context, &fit->request.positive);
  for (size_t i = 0; i < fit->others.count; i++)
    if (vs_truth_of(fit->pool->context, &others[i]) == truth) return &others[i];
  return NULL;
}

static bool fit_check_labels(vs_source_fit *fit) {
  const vs_value *positive = &fit->request.positive;
  vs_context *context = fit->pool->context;
  const char *name = fit->request.header.names[fit->request.label];
  if (!fit->table.count)
    return fit->gap_count
               ? vs_fail(context, "the label %.100s is missing in every row; label some rows", name)
               : vs_fail(context, "the source has no rows; there is nothing to learn from");
  if (positive->type == VS_MISSING) return true;
  const vs_value *others = vs_dictionary_sorted(fit->pool, &fit->others);
  if (!others) return false;
  vs_buffer list = vs_buffer_in(fit->pool);
  for (size_t i = 0; i < VS_MIN(fit->others.count, FIT_LABELS_SHOWN); i++)
    vs_putf(&list, "%s%s", i ? ", " : "", vs_quote(context, &others[i]).text);
  if (fit->others.count > FIT_LABELS_SHOWN) vs_put(&list, ", ...");
  if (!fit->positives)
    return vs_fail(context, "%.100s is never %s; pass one of the values that it has: %s", name,
                   vs_quote(context, positive).text, vs_buffer_text(&list));
  const vs_value *synonym = fit_find_synonym(fit, others);
  if (synonym)
    return vs_fail(context,
                   "%.100s holds both %s and %s; to take them for the same, pass NULL as the value "
                   "that means yes, and otherwise select a comparison as the label",
                   name, vs_quote(context, positive).text, vs_quote(context, synonym).text);
  /* With too many to keep, which ones were kept would depend on the order of rows. */
  if (fit->others.count > 1 && fit->others.count < FIT_LABELS_KEPT)
    vs_putf(&fit->notes, "The labels that count as no are %s.\n", vs_buffer_text(&list));
  return vs_ok(context);
}

static bool fit_refuse_column(vs_source_fit *fit, const char *name, const vs_inference *inference) {
  uint64_t row = inference->row + 1;
  for (size_t i = 0; i < fit->gap_count; i++) row += fit->gaps[i] <= inference->row;
  vs_buffer quoted = vs_buffer_in(fit->pool);
  vs_put_name(&quoted, name);
  const char *shown = vs_buffer_text(&quoted);
  return vs_fail(fit->pool->context,
                 "column %.100s %s (row %" PRIu64 "); %s, or declare '%.100s category' or '%.100s "
                 "ignore'",
                 shown, inference->remark, row, inference->remedy, shown, shown);
}

/* Gives an entry the kind of a column of the table. Returns why it is left out, or NULL. */
static const char *fit_infer_entry(vs_source_fit *fit, size_t column, vs_column *entry) {
  size_t place = fit->places[column];
  vs_hints hints = fit->request.hints[place];
  hints.wanted = fit->given[place] != NULL;
  vs_inference inference = vs_infer(fit->pool, &fit->table, column, entry->name, hints);
  if (!vs_ok(fit->pool->context)) return NULL;
  if (inference.remedy) fit_refuse_column(fit, entry->name, &inference);
  entry->kind = inference.kind;
  if (entry->kind == VS_IGNORE) return inference.remark;
  entry->inferred = entry->kind != VS_UNDECLARED;
  if (inference.remark) {
    vs_put_name(&fit->notes, entry->name);
    vs_putf(&fit->notes, " %s.\n", inference.remark);
  }
  return NULL;
}

/* Declares every column but the label, in the source's order, and takes those that are left out
** from the table. */
static bool fit_declare(vs_source_fit *fit, vs_declaration *declaration, vs_origin *origin) {
  const vs_header *header = &fit->request.header;
  vs_examples *table = &fit->table;
  declaration->entries = VS_NEW(fit->pool, vs_column, header->width);
  declaration->entry_count = 0;
  origin->left_out = VS_NEW(fit->pool, vs_left_out, header->width);
  size_t column = 0, kept = 0;
  for (size_t c = 0; c < header->width && vs_ok(fit->pool->context); c++) {
    if (c == fit->request.label) continue;
    vs_column *entry = &declaration->entries[declaration->entry_count++];
    if (fit->given[c]) *entry = *fit->given[c];
    entry->name = header->names[c];
    const char *reason = entry->kind == VS_IGNORE ? "the declaration says to ignore it" : NULL;
    if (entry->kind < VS_WEIGHT) {
      if (entry->kind == VS_UNDECLARED) reason = fit_infer_entry(fit, column, entry);
      if (reason)
        vs_drop(fit->pool, table->columns[column++].cells);
      else
        table->columns[kept++] = table->columns[column++];
    }
    if (reason) origin->left_out[origin->left_out_count++] = (vs_left_out){entry->name, reason};
  }
  table->width = kept;
  return vs_ok(fit->pool->context) && vs_declaration_complete(fit->pool, declaration);
}

static bool fit_refuse_nothing_left(vs_context *context, const vs_origin *origin) {
  if (!origin->left_out_count)
    return vs_fail(context, "the source has no column to learn from besides the label; add some");
  return vs_fail(context,
                 "no column is left to learn from: %.100s is left out because %s%s. To learn from "
                 "a column all the same, name it in the declaration",
                 origin->left_out[0].name, origin->left_out[0].reason,
                 origin->left_out_count > 1 ? ", and the others are left out too" : "");
}

bool vs_fit_finish(vs_source_fit *fit, vs_buffer *blob) {
  const vs_fit_request *request = &fit->request;
  vs_declaration declaration = request->given;
  vs_origin origin = {.label = request->header.names[request->label],
                      .positive = request->positive,
                      .yes_or_no = fit_is_yes_or_no(fit)};
  if (!fit_check_labels(fit) || !fit_declare(fit, &declaration, &origin)) return false;
  if (!declaration.column_count) return fit_refuse_nothing_left(fit->pool->context, &origin);
  if (fit->headers) {
    vs_say_count(&fit->notes, fit->headers, "row repeats the column names and was",
                 "rows repeat the column names and were");
    vs_put(&fit->notes, " passed over.\n");
  }
  fit->notes.size -= fit->notes.size > 0; /* the last line break */
  origin.notes = vs_buffer_text(&fit->notes);
  return vs_ok(fit->pool->context) &&
         vs_fit_examples(&declaration, &fit->table, origin, fit->gap_count - fit->headers, blob);
}
