/* The family interface. A family is one way to learn and to store a concept; each SQL function is
** written once, against three small interfaces: the learner, the predictor and the version space.
**
** A family has two states. The *learner* takes examples and writes the family's part of a blob.
** The *concept*, `learnt`, is that part decoded. Each lives in the pool that it was made in, beside
** its schema, and has no destructor.
**
** Failure is reported through the pool's context. After one, a learner is never used again, but a
** concept may be. So a concept that computes something lazily keeps it only once it is complete.
**
** Members marked optional may be NULL. */
#ifndef VS_FAMILIES_FAMILY_H
#define VS_FAMILIES_FAMILY_H

#include "data/target.h"
#include "families/statement.h"
#include "language/examples.h"

typedef enum { VS_NO, VS_YES, VS_UNDECIDED } vs_verdict;

typedef enum { VS_OPEN, VS_CONVERGED, VS_COLLAPSED, VS_RULES } vs_status;

typedef enum {
  VS_FORM_RULE,   /* holds where the prediction is 1 */
  VS_FORM_YES,    /* holds where the verdict is yes */
  VS_FORM_NO,     /* holds where it is no; consulted only where the previous one does not hold */
  VS_FORM_SHARED, /* what the positives share; the one form that a collapsed space has */
} vs_form;

/* A number of hypotheses, from vs_size_of(). */
typedef struct {
  enum { VS_SIZE_UNDEFINED, VS_SIZE_EXACT, VS_SIZE_ESTIMATED } certainty;
  double count;    /* the nearest, or infinity */
  int64_t integer; /* the count to the last digit, or -1 if it is estimated or too large */
  /* The count again, as digits * 10^exponent with the digits below ten. */
  double digits;
  int exponent;
} vs_size;

/* Columns whose conditions can be chosen without regard to those of any other column. */
typedef struct {
  size_t *columns; /* ascending */
  size_t count;
  vs_size size; /* the ways to choose them */
} vs_column_group;

/* A member of a boundary, or of the whole space. */
typedef struct {
  char side; /* 'S' or 'G', on a boundary */
  vs_predicate hypothesis;
} vs_member;

/* A lazy listing. A family embeds it at the start of its own state. */
typedef struct vs_listing {
  /* Builds the next member in `pool`. Returns false at the end, or on failure. */
  bool (*next)(struct vs_listing *listing, vs_pool *pool, vs_member *member);
} vs_listing;

typedef struct {
  vs_predicate condition;
  bool predicts;
  /* The training rows that satisfy the condition, or their weight. Negative if unknown. */
  double positives, negatives;
  /* In a decision list, a rule predicts yes for one class, and counts only the rows that no earlier
  ** rule takes. These are that class and all its rows; elsewhere, NULL and zero. */
  const vs_value *class;
  double class_rows;
} vs_rule;

/* The share of a rule's rows that have the class that it predicts. NaN if that is not known. */
VS_INLINE double vs_rule_precision(const vs_rule *rule) {
  double covered = rule->positives + rule->negatives;
  if (rule->positives < 0 || rule->negatives < 0 || covered == 0) return NAN;
  return (rule->predicts ? rule->positives : rule->negatives) / covered;
}

typedef struct {
  vs_instance instance; /* canonical */
  double vote;
} vs_question;

/* What the examples showed of one input column, whether or not a rule tests it. */
typedef enum {
  VS_COLUMN_UNRELATED, /* alone, it tells no more about the label than chance would */
  VS_COLUMN_RELATED,
  VS_COLUMN_LONG_LIST, /* left out: it decides the label only through too long a list of values */
} vs_finding;

/* The examples of a concept, in sum. The arrays are the concept's, and NULL if it has none. */
typedef struct {
  double weights[2];              /* of all negatives and of all positives, as rules count them */
  const double *unique_positives; /* by rule: those that no other rule covers */
  const uint8_t *findings;        /* a vs_finding for each input column */
} vs_summary;

/* Something that vs_info() reports about one family alone. */
typedef struct {
  const char *key;
  enum { VS_FACT_NUMBER, VS_FACT_FLAG, VS_FACT_PREDICATE } type;
  double number; /* also a flag; NaN is null */
  vs_predicate predicate;
} vs_fact;

#define VS_MAX_FACTS 16

/* Learning. The schema is the caller's, who updates it with each example or absorbed model before
** passing that on. An undeclared column can therefore turn from a range into a category between two
** calls. Values are borrowed for the call. */
typedef struct {
  /* Refuses a declaration that the family cannot serve. */
  void *(*begin)(vs_pool *pool, vs_schema *schema);
  void (*add)(void *learner, const vs_example *example);
  /* Optional; by default add() gets each row. Takes a canonical table as the learner's only
  ** examples, without a copy. The table outlives the learner, which may change it. So does the
  ** target, which is NULL unless it is of classes. */
  void (*adopt)(void *learner, vs_examples *examples, const vs_target *target);
  /* Optional. Adds the examples of a concept with the same declaration, keeping no pointers. */
  void (*absorb)(void *learner, void *learnt);
  /* Optional. Flags by column, which the learner keeps up to date: whether no negative's value
  ** there can change the model any more. add() does not look at such a value, so it need not be
  ** read, and the model keeps no statistics of the column. */
  const bool *(*settled)(void *learner);
  /* Optional. A number of bytes that encode() will write at least, whatever examples follow. */
  uint64_t (*least_size)(void *learner);
  /* Optional, for the families that family=auto chooses between. Whether no hypothesis fits the
  ** examples so far, and how many conditions the best rule has. */
  bool (*collapsed)(void *learner);
  size_t (*rule_length)(void *learner);
  /* Writes bytes that depend only on the set of examples. More examples may follow. */
  void (*encode)(void *learner, vs_buffer *buffer);
} vs_learner_interface;

/* Classifying, and showing what was learnt. Results that take a pool are built in it, and may point
** into the concept. */
typedef struct {
  /* Validates what encode() wrote, in full; the reader's bytes outlive the concept. Sets the flag
  ** of each column that covers() and explain() look at. They get no others, and vote() gets only
  ** those of vs_flag_vote_columns() besides. */
  void *(*decode)(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested);

  /* Optional, and cheap. Whether no hypothesis is left, and if so why. Of what follows, only
  ** VS_FORM_SHARED, facts() and remarks() are asked of a collapsed concept. */
  bool (*collapse)(void *learnt, vs_statement *cause);
  vs_status (*status)(void *learnt);

  /* The classes family has neither this nor vote(); see model/classes.h. */
  vs_verdict (*covers)(void *learnt, const vs_instance *instance);
  /* Only where instances are not rows. Otherwise VS_FORM_RULE is evaluated, so that exported SQL
  ** cannot disagree; it must be a conjunction, an OR of them, or the NOT of either. */
  bool (*predict)(void *learnt, const vs_instance *instance);
  double (*vote)(void *learnt, const vs_instance *instance);
  /* States the verdict, and then the reason for it. */
  void (*explain)(void *learnt, const vs_instance *instance, vs_statement *reason);

  vs_predicate (*predicate)(void *learnt, vs_pool *pool, vs_form form);
  /* Optional; by default VS_FORM_YES. A conjunction that, with the best rule, names every value of
  ** a category that the concept tells from others. */
  vs_predicate (*named)(void *learnt, vs_pool *pool);
  vs_rule *(*rules)(void *learnt, vs_pool *pool, size_t *count);
  /* Optional; by default the schema's counts. */
  vs_summary (*summary)(void *learnt);
  /* Fills in at most VS_MAX_FACTS facts, and returns how many. */
  size_t (*facts)(void *learnt, vs_pool *pool, vs_fact *facts);
  /* States what a reader of the model's report should know of it. */
  void (*remarks)(void *learnt, vs_statement *remarks);
} vs_predictor_interface;

/* The version space: all hypotheses that fit the examples. */
typedef struct {
  vs_size (*size)(void *learnt);
  /* S and then G. */
  vs_listing *(*boundary)(void *learnt, vs_pool *pool);
  vs_listing *(*hypotheses)(void *learnt, vs_pool *pool);
  /* Undecided instances, the most informative first; none if nothing is left to learn. */
  vs_question *(*ask)(void *learnt, vs_pool *pool, size_t *count);
  /* Optional. An upper bound on the vote of an undecided instance, far cheaper than the vote. */
  double (*vote_bound)(void *learnt, const vs_instance *instance);
  /* Optional. By column: the vs_text_bit() of each text that a positive had there. */
  const uint64_t *(*positive_texts)(void *learnt, vs_pool *pool);
  /* Optional. The smallest such groups, which hold every column; NULL if they are not known. */
  vs_column_group *(*column_groups)(void *learnt, vs_pool *pool, size_t *count);
} vs_space_interface;

typedef struct {
  const char *name;
  uint8_t tag;            /* in the blob */
  vs_structure structure; /* of its instances */
  bool derives;           /* its models may test features that are derived from the columns */
  bool is_given;          /* its models are written rather than learnt, so it has no learner */
  vs_learner_interface learner;
  vs_predictor_interface predictor;
  const vs_space_interface *space; /* NULL if the family keeps one hypothesis alone */
} vs_family;

extern const vs_family vs_exact_family, vs_rules_family, vs_tolerant_family, vs_objects_family,
    vs_scene_family, vs_classes_family;

/* In a version space a vote needs the columns that a verdict does. Elsewhere it also needs whatever
** else the concept names, which this flags. Returns false on failure. */
VS_INLINE bool vs_flag_vote_columns(const vs_family *family, void *learnt, vs_pool *pool,
                                    bool *tested) {
  if (family->space || !family->predictor.named) return true;
  vs_predicate named = family->predictor.named(learnt, pool);
  if (vs_ok(pool->context)) vs_predicate_columns(&named, tested);
  return vs_ok(pool->context);
}

#endif
