#include "render/svg.h"

#include "language/wording.h"
#include "render/svg_pictures.h"

/* G can be far too large to count. */
#define SVG_MOST_COUNTED 100

/* A listing may reset the pool that it builds in, so each member has its own. */
bool vs_svg_next_member(vs_listing *listing, vs_pool *pool, vs_member *member) {
  vs_pool *own = listing && vs_work(pool->context, 100) ? vs_subpool(pool) : NULL;
  return own && listing->next(listing, own, member);
}

void vs_svg_boundary(vs_model *model, vs_pool *pool, vs_svg_side sides[2]) {
  sides[0] = sides[1] = (vs_svg_side){.counted = true};
  vs_listing *listing = model->family->boundary(model->learnt, pool);
  vs_member member;
  while (sides[1].counted && vs_svg_next_member(listing, pool, &member)) {
    vs_svg_side *side = &sides[member.side == 'G'];
    if (side->count < VS_SVG_MOST_MEMBERS)
      side->members[side->count++] = member.hypothesis;
    else if (member.side == 'G' && side->left_out == SVG_MOST_COUNTED)
      side->counted = false;
    else
      side->left_out++;
  }
  if (!sides[0].count) sides[0].members[sides[0].count++] = (vs_predicate){.op = VS_OR};
}

const char *vs_svg_left_out(vs_pool *pool, const vs_svg_side *side, char name) {
  vs_buffer text = vs_buffer_in(pool);
  vs_put(&text, side->counted ? "and " : "and over ");
  vs_say_count(&text, side->left_out, "more member", "more members");
  vs_putf(&text, " of %c", name);
  return vs_buffer_text(&text);
}

static void svg_say_size(vs_buffer *title, vs_size size) {
  if (size.certainty == VS_SIZE_UNDEFINED) return;
  vs_put(title, size.certainty == VS_SIZE_ESTIMATED || size.count >= 1e15 ? ": about " : ": ");
  if (size.count < 1e15) {
    vs_say_count(title, (uint64_t)llroundl(size.count), "hypothesis", "hypotheses");
  } else {
    vs_putf(title, "10^%ld hypotheses", lroundl(log10l(size.count)));
  }
}

void vs_put_svg(vs_buffer *buffer, vs_model *model) {
  void (*draw)(vs_canvas *, vs_model *) = vs_svg_lattice;
  vs_buffer title = vs_buffer_in(buffer->pool);
  if (model->collapse) {
    draw = vs_svg_collapse;
    vs_put(&title, "Collapsed version space");
  } else if (model->family->structure == VS_SCENE) {
    draw = vs_svg_scene;
    vs_put(&title, "Scene description");
  } else if (!model->family->boundary) {
    draw = vs_svg_rules;
    vs_put(&title, "Rules");
  } else {
    vs_put(&title, "Version space");
    svg_say_size(&title, vs_model_size(model));
  }
  if (!vs_ok(buffer->pool->context)) return;
  vs_canvas canvas = vs_svg_begin(buffer->pool, model, vs_svg_string(&title));
  draw(&canvas, model);
  vs_svg_finish(&canvas, buffer);
}
