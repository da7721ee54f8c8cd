#include "render/text/elimination.h"

#include "language/generality.h"
#include "language/literal.h"
#include "render/text/pattern.h"
#include "render/text/wording.h"

const char *vs_action_name(vs_action action) {
  static const char *const names[] = {"removed", "kept", "added"};
  return names[action];
}

static void elimination_id(vs_buffer *buffer, const vs_example_column *ids, size_t example) {
  vs_value id = vs_cell_value(ids, ids->cells[example]);
  vs_put_word(buffer, &id);
}

/* The conditions in which two hypotheses differ: sky from Sunny to ?. */
static void elimination_changes(vs_buffer *buffer, const vs_schema *schema,
                                const vs_predicate *from, const vs_predicate *to) {
  for (size_t i = 0, at = 0, said = 0; i < from->count; i++) {
    const vs_test *old = &from->children[i].test, *now = vs_test_on(to, old->feature, &at);
    const vs_column *column = &schema->columns[old->feature];
    if (vs_test_generalizes(column, old, now)) continue;
    if (said++) vs_put(buffer, ", ");
    vs_put_name(buffer, column->name);
    vs_put(buffer, " from ");
    vs_put_pattern_condition(buffer, column, old);
    vs_put(buffer, " to ");
    vs_put_pattern_condition(buffer, column, now);
  }
}

static void elimination_failures(vs_buffer *buffer, const vs_schema *schema, const vs_move *move,
                                 const char *lead) {
  vs_put(buffer, lead);
  vs_say_failures(buffer, schema, &move->member.hypothesis, move->example.instance.values);
}

static void elimination_positive(vs_buffer *buffer, const vs_schema *schema, const vs_move *move) {
  if (move->action == VS_KEPT) {
    vs_put(buffer, "It covers this positive");
  } else if (move->action == VS_REMOVED) {
    elimination_failures(buffer, schema, move,
                         move->member.side == 'S'
                             ? "Too specific, as it misses this positive: "
                             : "It misses this positive, and can be no more general: ");
  } else if (!move->specific) {
    vs_put(buffer, "The most specific hypothesis that covers the first positive");
  } else {
    vs_put(buffer, "The minimal generalization that covers this positive: it widens ");
    elimination_changes(buffer, schema, move->specific, move->joined);
  }
}

static void elimination_negative(vs_buffer *buffer, const vs_schema *schema, const vs_move *move) {
  if (move->action == VS_KEPT)
    elimination_failures(buffer, schema, move, "It excludes this negative: ");
  else if (move->action == VS_ADDED)
    elimination_failures(buffer, schema, move,
                         move->specific
                             ? "A minimal specialization that excludes this negative and "
                               "still covers S: "
                             : "A minimal specialization that excludes this negative: ");
  else if (move->member.side == 'S')
    vs_put(buffer, "It covers this negative, and can be no more specific");
  else
    vs_put(buffer, "Too general, as it covers this negative");
}

void vs_say_move(vs_buffer *buffer, const vs_schema *schema, const vs_example_column *ids,
                 const vs_move *move) {
  if (!move->step) {
    vs_put(buffer, "At the start G covers everything, and S nothing.");
    return;
  }
  (move->example.positive ? elimination_positive : elimination_negative)(buffer, schema, move);
  vs_put(buffer, ".");
  /* A collapse is told once, with S, if there is one. */
  if (move->conflict == SIZE_MAX || (move->specific && move->member.side == 'G')) return;
  if (move->example.positive) {
    vs_put(buffer, " To cover it S would have to be ");
    vs_put_pattern(buffer, schema, move->joined);
    vs_put(buffer, ", which covers the negative row ");
    elimination_id(buffer, ids, move->conflict);
    vs_put(buffer, ".");
  }
  vs_put(buffer, " The version space has collapsed.");
}

void vs_say_conflict(vs_buffer *buffer, const vs_schema *schema, const vs_example_column *ids,
                     const vs_conflict *conflict, const vs_predicate *joined) {
  size_t count = conflict->witness_count;
  vs_put(buffer,
         count == 1 ? "Whatever covers the positive row " : "Whatever covers the positive rows ");
  for (size_t i = 0; i < count; i++) {
    if (i) vs_put(buffer, i + 1 < count ? ", " : " and ");
    elimination_id(buffer, ids, conflict->witnesses[i]);
  }
  vs_put(buffer, " covers all of ");
  vs_put_pattern(buffer, schema, joined);
  vs_put(buffer, ", and so the negative row ");
  elimination_id(buffer, ids, conflict->negative);
  vs_put(buffer, " too.");
}
