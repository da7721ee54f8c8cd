/* A model of several classes, as it is stored: the classes, and a decision list for them. */
#ifndef VS_FAMILIES_CLASSES_CONCEPT_H
#define VS_FAMILIES_CLASSES_CONCEPT_H

#include "families/classes/decision_list.h"
#include "families/family.h"
#include "language/matcher.h"

/* The pool that it was made in owns all arrays. A model of no rows has no classes and no rules. */
typedef struct {
  const vs_schema *schema;
  const vs_value *classes; /* as the label's column held them */
  size_t class_count;
  vs_decision_list list;
  /* These follow from the above; see vs_classes_add_up(). */
  double *totals; /* the training rows of each class, or their weight */
  double total;
  /* Once decoded. */
  vs_dictionary keys;  /* the vs_class_key() of each class, whose code is its index */
  vs_matcher *matcher; /* of each rule's condition, and then of `familiar` */
} vs_classes_concept;

/* What is asked about a row. Rules that give the same answer are as good as one for it. */
typedef enum { VS_ASK_VERDICT, VS_ASK_CLASS, VS_ASK_VOTES } vs_class_question;

bool vs_classes_add_up(vs_pool *pool, vs_classes_concept *learnt);

/* The training rows that reach a rule and satisfy it: those of its class, and the others. */
vs_rule vs_list_rule_of(const vs_classes_concept *learnt, const vs_list_rule *rule);

/* The end of the run of rules, from `first` on, that answer a question alike. */
size_t vs_list_run_end(const vs_decision_list *list, size_t first, vs_class_question question);

/* The rule that answers a question about a row. NULL if there is no verdict to give, or if the
** answer hangs on a value that could not be read: that is, if the row may satisfy a rule, and
** surely satisfies none in that rule's run. */
const vs_list_rule *vs_classes_answer(vs_classes_concept *learnt, const vs_instance *row,
                                      vs_class_question question);

/* Writes the chance of each class for the rows of a rule. They add up to 1. */
void vs_classes_votes(const vs_classes_concept *learnt, const vs_list_rule *rule, double *votes);

/* A rule may be for a rare class although another is a little commoner among its rows. This raises
** its vote until it is the greatest. */
bool vs_classes_settle_votes(vs_pool *pool, vs_classes_concept *learnt);

void vs_classes_encode(const vs_classes_concept *learnt, vs_buffer *buffer);

/* Members of vs_family, whose comments they follow. All but the first are in report.c. */
void *vs_classes_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested);
void vs_classes_reason(void *state, const vs_instance *instance, vs_statement *reason);
size_t vs_classes_facts(void *state, vs_pool *pool, vs_fact *facts);
void vs_classes_remarks(void *state, vs_statement *remarks);

#endif
