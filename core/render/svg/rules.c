/* Rules, each beside bars of the positives and negatives that it covers. */
#include "model/classes.h"
#include "render/svg/classes.h"
#include "render/svg/pictures.h"
#include "render/text/wording.h"

#define BARS_MOST_RULES 40
#define BARS_MOST_CONDITIONS 16
#define BARS_CELLS 56
#define BARS_LEAD_CELLS 7
#define BARS_TEXT (VS_SVG_MARGIN + 28)
#define BARS_START 480
#define BARS_LONGEST 220

/* Positives are solid and negatives hollow, as in a plot. */
static void bars_draw(vs_canvas *canvas, int y, const vs_rule *rule, double most, bool positive) {
  static const char *const nouns[2][2] = {{"negative", "positive"}, {"wrong", "right"}};
  const double count = positive ? rule->positives : rule->negatives;
  if (!(count >= 0)) return;
  int length = count > 0 ? VS_MAX((int)lround(count / most * BARS_LONGEST), 1) : 0;
  vs_svg_rectangle(canvas, (vs_box){BARS_START, y + 2, length, 12},
                   positive ? "fill='" VS_SVG_BLUE "'"
                            : "fill='white' stroke-width='1.5' stroke='" VS_SVG_VERMILION "'");
  vs_buffer text = vs_buffer_in(canvas->pool);
  const char *noun = nouns[rule->class != NULL][positive];
  if (count == floor(count) || count >= 1e9) {
    vs_say_count(&text, (uint64_t)VS_MIN(count, 1e19), noun, noun);
  } else {
    vs_put_fixed(&text, count, 2);
    vs_putf(&text, " %s", noun);
  }
  vs_svg_text(canvas, BARS_START + length + 6, y, "", vs_buffer_text(&text), BARS_CELLS);
}

/* One condition to a line, after "Yes if" or "and". A class has a line of its own. */
static void bars_draw_conditions(vs_canvas *canvas, const vs_rule *rule, int y) {
  const vs_predicate *all = &rule->condition;
  const int x = BARS_TEXT + vs_svg_width("Yes if ", BARS_LEAD_CELLS);
  if (rule->class)
    y = vs_svg_paragraph(
        canvas, BARS_TEXT, y, VS_SVG_BOLD,
        vs_svg_class_words(canvas, "", rule->class, all->count ? "" : " otherwise"), BARS_CELLS);
  for (size_t i = 0; i < VS_MAX(all->count, !rule->class) && i <= BARS_MOST_CONDITIONS; i++) {
    vs_buffer text = vs_buffer_in(canvas->pool);
    vs_say_rule(&text, canvas->schema, all->count ? &all->children[i] : all);
    const char *words = vs_svg_string(&text);
    vs_svg_text(canvas, x - 8, y, "text-anchor='end'",
                i                ? "and"
                : rule->class    ? "if"
                : rule->predicts ? "Yes if"
                                 : "No if",
                BARS_LEAD_CELLS);
    if (i == BARS_MOST_CONDITIONS) words = vs_svg_format(canvas, "%zu more", all->count - i);
    y = vs_svg_paragraph(canvas, x, y, "", words, BARS_CELLS - BARS_LEAD_CELLS);
  }
}

static void bars_draw_rule(vs_canvas *canvas, const vs_rule *rule, size_t number, double most) {
  int y = canvas->bottom + 8;
  vs_svg_line(canvas, VS_SVG_MARGIN, y, BARS_START + BARS_LONGEST + 120, y, "stroke='#dddddd'");
  y += 8;
  vs_svg_text(canvas, VS_SVG_MARGIN, y, VS_SVG_BOLD, vs_svg_format(canvas, "%zu", number), 3);
  bars_draw_conditions(canvas, rule, y);
  bars_draw(canvas, y, rule, most, true);
  bars_draw(canvas, y + VS_SVG_LINE, rule, most, false);
}

void vs_svg_rules(vs_canvas *canvas, vs_model *model) {
  size_t count = 0;
  const vs_rule *rules = model->family->predictor.rules(model->learnt, canvas->pool, &count);
  vs_predicate whole =
      model->family->predictor.predicate(model->learnt, canvas->pool, VS_FORM_RULE);
  if (!vs_ok(canvas->pool->context)) return;
  bool otherwise = count ? !rules->predicts : vs_predicate_holds(&whole, NULL);
  size_t shown = VS_MIN(count, BARS_MOST_RULES);
  double most = 0;
  for (size_t i = 0; i < shown; i++)
    most = VS_MAX(most, VS_MAX(rules[i].positives, rules[i].negatives));
  for (size_t i = 0; i < shown; i++) bars_draw_rule(canvas, &rules[i], i + 1, most);
  vs_buffer note = vs_buffer_in(canvas->pool);
  if (count > shown) {
    vs_say_count(&note, count - shown, "more rule is", "more rules are");
    vs_put(&note, " not drawn. ");
  }
  if (vs_model_classes(model))
    vs_put(&note, count ? "A row gets the class of the first rule that holds."
                        : "There is no example yet.");
  else
    vs_putf(&note, "%s row is a %s.", count ? "Any other" : "There is no rule: every",
            otherwise ? "yes" : "no");
  if (count)
    vs_putf(&note, " Bars count the training rows that each rule %s.",
            rules->class ? "is the first for" : "covers");
  vs_svg_note(canvas, vs_buffer_text(&note));
}
