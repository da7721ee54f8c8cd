/* Each rule is a WHEN. A test on a value that cannot be read is not true, which alone would pass
** the row on to later rules. So each run of rules that give one answer is followed by a WHEN that
** gives NULL unless the row surely fails them all, as vs_classes_answer() does. */
#include "render/sql/case.h"

#include "language/literal.h"
#include "render/sql/dialect.h"
#include "render/sql/literal.h"

typedef struct {
  const vs_sql_writer *writer;
  const vs_classes_concept *learnt;
  vs_class_question question;
  bool as_text;   /* the classes are numbers and text, and the engine wants one type */
  bool *readable; /* by feature: whether it is in every row that comes this far */
  bool begun;
} case_job;

static bool case_answers(const case_job *job, const vs_list_rule *rule) {
  return job->question == VS_ASK_CLASS || rule->sure;
}

static void case_put_class(const case_job *job, const vs_list_rule *rule) {
  const vs_value *class = &job->learnt->classes[rule->predicts];
  const char *quote = job->as_text && class->type == VS_NUMBER ? "'" : "";
  vs_put(job->writer->buffer, quote);
  if (*quote)
    vs_put_literal(job->writer->buffer, class);
  else
    vs_sql_literal(job->writer, class, 0);
  vs_put(job->writer->buffer, quote);
}

static void case_put_when(case_job *job) {
  vs_put(job->writer->buffer, job->begun ? " WHEN " : "CASE WHEN ");
  job->begun = true;
}

/* Gives NULL unless a predicate surely holds or, if it is to be `failed`, surely fails. */
static void case_put_guard(case_job *job, const vs_predicate *predicate, bool failed) {
  case_put_when(job);
  vs_put(job->writer->buffer, "(");
  (failed ? vs_sql_negation : vs_sql_predicate)(job->writer, predicate);
  vs_putf(job->writer->buffer, ") IS NOT %s THEN NULL",
          vs_sql_spellings_of(job->writer->dialect)->truth);
}

static bool case_may_be_unknown(const case_job *job, const vs_predicate *rule) {
  for (size_t i = 0; i < rule->count && !job->writer->plain; i++) {
    size_t feature = rule->children[i].test.feature;
    if (!job->readable[feature] && vs_sql_may_be_unreadable(job->writer->schema, feature))
      return true;
  }
  return false;
}

static void case_put_run(case_job *job, const vs_list_rule *first, const vs_list_rule *end) {
  for (const vs_list_rule *rule = first; rule < end && case_answers(job, rule); rule++) {
    case_put_when(job);
    vs_sql_predicate(job->writer, &rule->condition);
    vs_put(job->writer->buffer, " THEN ");
    case_put_class(job, rule);
  }
  for (const vs_list_rule *rule = first; rule < end; rule++) {
    const vs_predicate *condition = &rule->condition;
    if (case_answers(job, rule) && !case_may_be_unknown(job, condition)) continue;
    case_put_guard(job, condition, true);
    if (condition->count == 1) job->readable[condition->children->test.feature] = true;
  }
}

static void case_put_list(case_job *job) {
  const vs_decision_list *list = &job->learnt->list;
  vs_buffer *buffer = job->writer->buffer;
  const vs_list_rule *last = NULL; /* of those that give an answer */
  for (size_t r = 0; r < list->rule_count; r++)
    if (case_answers(job, &list->rules[r])) last = &list->rules[r];
  if (!last) {
    vs_put(buffer, "NULL");
    return;
  }
  if (job->question == VS_ASK_VERDICT && list->familiar.count)
    case_put_guard(job, &list->familiar, false);
  for (size_t r = 0, end; list->rules + r <= last && vs_ok(buffer->pool->context); r = end) {
    end = vs_list_run_end(list, r, job->question);
    if (end < list->rule_count) {
      case_put_run(job, list->rules + r, list->rules + end);
    } else {
      if (job->begun) vs_put(buffer, " ELSE ");
      case_put_class(job, last);
    }
  }
  if (job->begun) vs_put(buffer, " END");
}

void vs_sql_case(vs_sql_writer *writer, const vs_classes_concept *learnt, const char *form) {
  vs_pool *pool = writer->buffer->pool;
  bool covers = vs_same_name(form, "covers");
  writer->plain = vs_same_name(form, "plain");
  if (!covers && !writer->plain && !vs_same_name(form, "rule"))
    vs_fail(pool->context,
            "a model of several classes has no form '%.60s'; use rule, plain, covers, row or "
            "arguments",
            form);
  case_job job = {writer, learnt, covers ? VS_ASK_VERDICT : VS_ASK_CLASS,
                  .readable = VS_NEW(pool, bool, writer->schema->width)};
  for (size_t c = 0; c < learnt->class_count && writer->dialect != VS_SQLITE; c++)
    job.as_text |= learnt->classes[c].type == VS_TEXT;
  if (vs_ok(pool->context)) case_put_list(&job);
}
