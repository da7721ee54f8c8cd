
#include "base/sort.h"
#include "families/objects/concept.h"

#define INQUIRY_STARTS 32
#define INQUIRY_MOST_STEPS 200
/* Hypotheses that the votes of one search may visit, roughly. */
#define INQUIRY_BUDGET 40000000

/* Whether an unlisted column has shown only one value, so that a question has to say "any other"
** with a missing one. */
static bool inquiry_needs_other(const vs_vocabulary *vocabulary, size_t c) {
  const vs_dictionary *known = &vocabulary->unlisted[c];
  return known->count == 1 && known->values[0].type != VS_MISSING;
}

/* The known values that the terms of a hypothesis cover, summed. */
static uint64_t inquiry_breadth(const vs_vocabulary *vocabulary, vs_bag hypothesis) {
  uint64_t breadth = 0;
  for (size_t i = 0; i < hypothesis.count * vocabulary->width; i++) {
    size_t c = i % vocabulary->width;
    vs_term top = hypothesis.terms[i];
    bool any = top == VS_WILDCARD;
    size_t end = any ? vs_term_count(vocabulary, c) : vs_term_last(vocabulary, c, top) + 1;
    for (vs_term term = any ? 0 : top; term < end; term++)
      breadth += vs_term_last(vocabulary, c, term) == term;
    breadth += any && inquiry_needs_other(vocabulary, c);
  }
  return breadth;
}

/* Two hypotheses cover the same instances only if their terms cover the same values, as a node
** with one child does. S is below G, so for them it is enough that the sums agree. */
vs_status vs_objects_status(void *learnt) {
  vs_objects_concept *model = learnt;
  const vs_vocabulary *vocabulary = &model->vocabulary;
  const vs_bags *specific = &model->stored.specific, *general = &model->stored.general;
  if (model->stored.stage == VS_NO_POSITIVE) {
    vs_size size = vs_unrefuted_size(&model->unrefuted);
    return size.certainty && size.count == 0 ? VS_CONVERGED : VS_OPEN;
  }
  bool converged = specific->count == 1 && general->count == 1 &&
                   inquiry_breadth(vocabulary, vs_bags_at(specific, vocabulary->width, 0)) ==
                       inquiry_breadth(vocabulary, vs_bags_at(general, vocabulary->width, 0));
  return converged ? VS_CONVERGED : VS_OPEN;
}

typedef struct {
  vs_objects_concept *model;
  uint64_t seed;
  size_t cells; /* the terms in a question */
} object_inquiry;

typedef struct {
  vs_term *terms;
  double vote;
  /* What may be hard to supply: missing values, and objects that equal an earlier one. */
  size_t oddities;
} object_question;

/* A known value below a term. Each child is as likely as its siblings, however few its leaves. */
static vs_term inquiry_draw(object_inquiry *job, size_t c, vs_term top) {
  const vs_vocabulary *vocabulary = &job->model->vocabulary;
  size_t count = vs_term_count(vocabulary, c);
  if (!vocabulary->schema->columns[c].last) {
    if (top != VS_WILDCARD || !count) return top;
    uint64_t drawn = vs_random(&job->seed) % (count + inquiry_needs_other(vocabulary, c));
    return drawn < count ? (vs_term)drawn : VS_WILDCARD;
  }
  size_t end = top == VS_WILDCARD ? count : vs_term_last(vocabulary, c, top) + 1, children = 0;
  vs_term chosen = top;
  for (vs_term child = top == VS_WILDCARD ? 0 : top + 1; child < end;
       child = vs_term_last(vocabulary, c, child) + 1)
    if (vs_random(&job->seed) % ++children == 0) chosen = child;
  vs_work(job->model->pool->context, 10 * children);
  return children ? inquiry_draw(job, c, chosen) : top;
}

static void inquiry_assess(object_inquiry *job, object_question *question) {
  size_t width = job->model->vocabulary.width;
  question->vote =
      vs_objects_vote(job->model, (vs_bag){question->terms, job->model->vocabulary.wanted});
  question->oddities = 0;
  for (size_t a = 0; a < job->cells; a += width) {
    const vs_term *object = question->terms + a;
    for (size_t c = 0; c < width; c++)
      question->oddities += !vs_term_value(&job->model->vocabulary, c, object[c]).type;
    for (size_t b = 0; b < a; b += width)
      question->oddities += !vs_terms_order(object, question->terms + b, &width);
  }
}

static int inquiry_merit_order(const object_question *a, const object_question *b) {
  int order = VS_ORDER(VS_MIN(b->vote, 1 - b->vote), VS_MIN(a->vote, 1 - a->vote));
  return order ? order : VS_ORDER(a->oddities, b->oddities);
}

static int inquiry_order(const void *a, const void *b, const void *cells) {
  const object_question *left = a, *right = b;
  int order = inquiry_merit_order(left, right);
  return order ? order : vs_terms_order(left->terms, right->terms, cells);
}

/* Fills a hypothesis in with known values, then changes one at a time unless that is worse. */
static void inquiry_climb(object_inquiry *job, object_question *question, size_t steps) {
  vs_context *context = job->model->pool->context;
  size_t width = job->model->vocabulary.width;
  for (size_t i = 0; i < job->cells; i++)
    question->terms[i] = inquiry_draw(job, i % width, question->terms[i]);
  inquiry_assess(job, question);
  for (size_t step = 0; job->cells && step < steps && vs_work(context, 100); step++) {
    size_t cell = (size_t)(vs_random(&job->seed) % job->cells);
    vs_term before = question->terms[cell];
    question->terms[cell] = inquiry_draw(job, cell % width, VS_WILDCARD);
    object_question changed = *question;
    inquiry_assess(job, &changed);
    if (inquiry_merit_order(&changed, question) <= 0)
      *question = changed;
    else
      question->terms[cell] = before;
  }
  vs_sort(context, question->terms, job->model->vocabulary.wanted, width * sizeof(vs_term),
          vs_terms_order, &width);
}

/* Climbs from members of S, of G and of the whole space in turn, and keeps the undecided ends. */
static size_t inquiry_search(object_inquiry *job, vs_pool *pool, object_question *found) {
  vs_objects_concept *model = job->model;
  bool bounded = model->stored.stage == VS_BOUNDED;
  const vs_candidates *starts[] = {&model->specific, &model->general, &model->space};
  if (bounded && !vs_objects_space(model)) return 0;
  size_t steps = bounded ? INQUIRY_BUDGET / INQUIRY_STARTS / model->space.count : 0, count = 0;
  steps = VS_MIN(steps + 4, INQUIRY_MOST_STEPS);
  /* Few instances may be undecided, so the search goes on for longer while it has found none. */
  for (size_t start = 0; start < INQUIRY_STARTS * (count ? 1 : 32); start++) {
    object_question question = {VS_NEW(pool, vs_term, job->cells)};
    if (!vs_ok(pool->context)) return 0;
    const vs_candidates *list = starts[start % VS_COUNT(starts)];
    if (bounded)
      vs_candidate(list, (size_t)(vs_random(&job->seed) % list->count), question.terms);
    else
      memset(question.terms, 0xff, job->cells * sizeof(vs_term));
    inquiry_climb(job, &question, steps);
    if (question.vote > 0 && question.vote < 1) found[count++] = question;
  }
  return vs_sort_distinct(pool->context, found, count, sizeof *found, inquiry_order, &job->cells);
}

vs_question *vs_objects_ask(void *learnt, vs_pool *pool, size_t *count) {
  vs_objects_concept *model = learnt;
  const vs_vocabulary *vocabulary = &model->vocabulary;
  object_inquiry job = {model, 0, vocabulary->wanted * vocabulary->width};
  *count = 0;
  for (size_t c = 0; c < vocabulary->width; c++)
    if (!vs_term_count(vocabulary, c))
      vs_fail(pool->context,
              "no value of column %.100s is known yet; declare its values, add an example, or "
              "pass a source to pick from",
              vocabulary->schema->columns[c].name);
  object_question found[INQUIRY_STARTS];
  size_t size = vs_objects_status(model) == VS_OPEN ? inquiry_search(&job, pool, found) : 0;
  vs_question *questions = VS_NEW(pool, vs_question, size);
  vs_value *values = VS_NEW(pool, vs_value, size * job.cells);
  if (!questions || !values) return NULL;
  for (size_t q = 0; q < size; q++, values += job.cells) {
    for (size_t i = 0; i < job.cells; i++)
      values[i] = vs_term_value(vocabulary, i % vocabulary->width, found[q].terms[i]);
    questions[q] = (vs_question){{values, job.cells}, found[q].vote};
  }
  *count = size;
  return questions;
}
