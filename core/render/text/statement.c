/* The words for the notes that families give; see template.h. Each is a clause, and follows the one
** before after a space, unless it starts with punctuation or a line feed. */
#include "render/text/statement.h"

/* clang-format off */
static const struct {
  const char *code, *words;
} statement_catalogue[] = {
  {"verdict", "{0?No|Yes|Undecided}:"},
  {"passes", "{passes}"},
  {"failures", "{failures}"},
  {"no_positive", "there is no positive example yet"},
  {"end", "."},
  {"comma", ","},
  {"semicolon", ";"},
  {"and", "and"},
  {"or_else", "; or"},
  {"and_so_on", "..."},

  /* Reasons of rule sets. */
  {"sure", "{0?No|Yes}"},
  {"leaning", "Undecided, leaning to {0?no|yes}"},
  {"by_rule", "by rule {0 amount}, because {passes}"},
  {"by_no_rule", "because no rule for {0?no|yes} applies: the nearest is rule {1 amount}, but "
    "{failures}"},
  {"without_rules", "as for every row, because no rule was found"},
  {"unfamiliar", "; there was no training row in which {predicate}"},
  {"rows_like_it", "; of training rows like it, {0 amount} in {1 amount} were {2?no|yes}"},

  /* Reasons of decision lists. */
  {"sure_class", "It is {0}"},
  {"leaning_class", "Undecided, leaning to {0}"},
  {"by_first_rule", "by rule {0 amount}, the first that applies, because {passes}"},
  {"by_last_rule", "by the last rule, because no other applies"},
  {"rows_of_class", "; of training rows like it, {0 amount} in {1 amount} were {2}"},
  {"no_classes", "Undecided, because there is no example yet"},

  /* Reasons of the exact family. */
  {"same_as_negative", "a negative example has these very values"},
  {"nothing_shared", "the positive examples have nothing in common, and there is no negative"},
  {"like_positives", "like every positive example, {passes}"},
  {"like_negative", "{failures}; any rule that allowed this would also cover a negative example"},
  {"untested", "{failures}, and no example shows whether this matters; the best rule says "
    "{0?no|yes}"},

  /* The reason and the remark of the hypothesis family. */
  {"covers_everything", "the hypothesis covers everything"},
  {"given", "The rule was given rather than learnt, and no example stands behind it."},

  /* Reasons of the tolerant family. */
  {"takes_all", "the best rule takes {0?no|every} row"},
  {"all_agree", ", and {0?no|every} rule"},
  {"allowance", "within the allowance of {0 mistakes}"},
  {"weighted_allowance", "within the allowance of {0}"},
  {"covers_row", "covers this row"},
  {"the_rules", "the rules"},
  {"best_says", "{0?were not proved to agree|disagree}; the best says {1?no|yes}, since"},

  /* Reasons of the objects family. */
  {"too_few_objects", "it has {0 object|objects}, and the concept needs {1}"},
  {"inside_negative", "whatever covers it covers a negative example too"},
  {"has_objects", "it has {predicate}"},
  {"lacks_object", "it has no {0?|further }object where {predicate}"},
  {"besides_objects", ", besides {predicate}"},
  {"no_other_covers", ", and no other hypothesis covers it either"},
  {"not_ruled_out", "no negative example rules it out"},
  {"unlike_positives", ", but unlike the positive examples"},

  /* Reasons of the scene family. */
  {"recalled", "it is one of the {0?negative|positive} examples"},
  {"link", "{predicate}"},
  {"link_unusual", "the link ({predicate}) {0?is missing|is in no positive example}"},
  {"link_demanded", "the link ({predicate}) {0?is required but missing|is forbidden}"},
  {"none_of_links", "at least one of these {0?must hold, and none does|links must be there, and "
    "none is}:"},
  {"link_option", "{0?|not }({predicate})"},
  {"match_cut_short", "the search for the closest match ran out of its budget"},
  {"no_common_link", "the positive examples have no link in common"},
  {"no_near_miss", ", but no near miss shows that this rules it out"},
  {"lets_in", "; but a near miss matches the description too, as vs_describe shows"},

  /* Why a version space has collapsed. */
  {"negative_inside", "no single conjunction fits, since a negative example has all that the "
    "positives share (vs_sql(model, 'S') selects it)"},
  {"none_stays", "no conjunction stays"},
  {"best_found", "; the best that was found makes {0 mistakes}"},
  {"negative_shares_all", "whatever the positive examples share, a negative example has too"},
  {"short_positive", "a positive example has fewer objects than objects= asks for"},

  /* Remarks on rule sets. */
  {"one_class", "It has rows of only one kind, so there is nothing to tell apart."},
  {"only_chance", "Nothing sets the yeses apart by more than chance could, so there is no rule. "
    "More rows, or other columns, may show one."},
  {"maybe_counts", "If each weight is a number of rows, declare it a count."},
  {"no_rules", "No rule did clearly better than giving every row the same answer. vs_segments "
    "shows where yes is at least more common."},
  {"rules_together", "Together the rules, which can overlap, find {1 percent} of the "
    "{0?noes|yeses}. Of the rows that they pick, {2 percent} are {0?no|yes}, against {3 percent} "
    "of the rest."},
  {"training_accuracy", "The answer is right for {0 percent} of all rows; always saying {1?no|yes} "
    "would get {2 percent}."},
  {"rare_class", "{2?Missing a|Since it is the rarer answer, missing a} {0?no|yes} was counted as "
    "{1 amount} false alarms; declare positive_weight=1 to aim at accuracy alone."},
  {"declared_cost", "Missing a {0?no|yes} was counted as {1 amount} false alarms, as declared."},
  {"try_new_rows", "On new rows it may do worse, which vs_evaluate with folds can measure."},
  {"sampled", "The search looked at a sample of {0 row|rows}, which keeps rare classes whole. The "
    "counts are {1?estimates from it|of all the rows}."},
  {"copies", "Many rows look like copies of others, as after a join, so they were taken as the "
    "evidence of {0 independent row|independent rows}."},
  {"within_shared", "With so few examples, the rules stay inside what all the yeses share."},
  {"cut_short", "The search reached its work limit, so better rules may exist."},
  {"training_decided", "\n\nvs_predict answers for every row. vs_covers answers only where it "
    "should be right at least {0 percent} of the time: for {1 percent} of these rows."},
  {"never_decided", "\n\nvs_predict answers for every row. vs_covers gives NULL, since nowhere "
    "is it sure to be right {0 percent} of the time."},

  /* Remarks on decision lists. */
  {"class_accuracy", "The answer is right for {0 percent} of all rows; always saying {1} would get "
    "{2 percent}."},
  {"never_predicted", "No rule was found for {0 list}."},
  {"no_class_rules", "No rule did clearly better than giving every row the same answer. "
    "vs_segments shows where one class is at least more common."},

  /* Remarks on version spaces. */
  {"always_no", "There is no positive example yet, so every prediction is no."},
  {"no_negative", "There is no negative example yet, so the rule is all that the positives share."},
  {"maybe_shorter", "The search for a shorter rule ran out of its budget, so there may be one."},
  {"decided_if", "A row is decided only if all rules"},
  {"agree_on_it", "agree on it."},
  {"fewest_mistakes", "The best rule makes {0 mistakes} on the examples, and no single rule makes "
    "fewer."},
  {"maybe_fewer", "The best rule makes {0 mistakes} on the examples. The search ran out of its "
    "budget, so a better one may exist."},
  {"too_many_rules", "Too many rules are within the allowance to go through them all, so some rows "
    "stay undecided on which they may agree."},
  {"maybe_no_rule", "No rule within the allowance was found, and there may be none."},
  {"conflicting_rows", "{0 distinct row is|distinct rows are} labelled both yes and "
    "no{1?|, and taken as no|, and taken as yes}."},
  {"object_count", "A hypothesis describes {0 object of an instance|different objects of an "
    "instance, in any order}."},

  /* Remarks on scenes. */
  {"no_description", "There is no positive example yet, and so no description."},
  {"open_demands", "Some near misses differ in several links at once, so it is not known which of "
    "those matters. A scene is ruled out if it"},
  {"link_fails", "{0?lacks|has} ({predicate})"},
  {"unexcluded", "The description cannot exclude {0 near miss|near misses}; check the labels, add "
    "the links that tell them from the positives, declare attributes such as colour, or add a "
    "positive example with no spare parts:"},
  {"near_miss", "{{children}{0?|, ...}}{1?| matches it in full}"},
};
/* clang-format on */

static const char *statement_words(const char *code) {
  for (size_t i = 0; i < VS_COUNT(statement_catalogue); i++)
    if (*statement_catalogue[i].code == *code && !strcmp(statement_catalogue[i].code, code))
      return statement_catalogue[i].words;
  return code;
}

void vs_say_statement(vs_buffer *buffer, const vs_statement *statement, vs_note_subject subject) {
  for (size_t i = 0; i < statement->notes.count && vs_work(buffer->pool->context, 200); i++) {
    const vs_note *note = &statement->notes.items[i];
    const char *words = statement_words(note->code);
    bool punctuation = strspn(words, ",;\n") || !strcmp(words, ".");
    if (buffer->size && !punctuation) vs_put(buffer, " ");
    vs_fill_template(buffer, words, note, subject);
  }
}
