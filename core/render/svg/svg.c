#include "render/svg/svg.h"

#include "render/svg/pictures.h"
#include "render/text/wording.h"

/* G can be far too large to count. */
#define SVG_MOST_COUNTED 100

void vs_svg_boundary(vs_model *model, vs_pool *pool, vs_svg_side sides[2]) {
  sides[0] = sides[1] = (vs_svg_side){.counted = true};
  vs_listing *listing = model->family->space->boundary(model->learnt, pool);
  vs_pool *own = vs_subpool(pool); /* of the next member */
  vs_member member;
  while (listing && sides[1].counted && vs_work(pool->context, 2000) &&
         listing->next(listing, own, &member)) {
    vs_svg_side *side = &sides[member.side == 'G'];
    if (side->count < VS_SVG_MOST_MEMBERS) {
      side->members[side->count++] = member.hypothesis;
      own = vs_subpool(pool);
      continue;
    }
    side->counted = member.side == 'S' || side->left_out < SVG_MOST_COUNTED;
    side->left_out += side->counted;
    vs_pool_reset(own);
  }
  if (!sides[0].count) sides[0].members[sides[0].count++] = (vs_predicate){.op = VS_OR};
}

static void svg_say_size(vs_buffer *title, vs_size size) {
  if (size.certainty == VS_SIZE_UNDEFINED) return;
  vs_put(title, size.certainty == VS_SIZE_ESTIMATED || size.count >= 1e15 ? ": about " : ": ");
  if (size.count < 1e15) {
    vs_say_count(title, (uint64_t)llround(size.count), "hypothesis", "hypotheses");
  } else {
    vs_putf(title, "10^%d hypotheses", size.exponent + (size.digits * size.digits >= 10));
  }
}

void vs_put_svg(vs_buffer *buffer, vs_model *model) {
  void (*draw)(vs_canvas *, vs_model *) = vs_svg_lattice;
  vs_buffer title = vs_buffer_in(buffer->pool);
  if (model->collapse) {
    draw = vs_svg_collapse;
    vs_put(&title, "Collapsed version space");
  } else if (model->family == &vs_scene_family) {
    draw = vs_svg_scene;
    vs_put(&title, "Scene description");
  } else if (model->family == &vs_rules_family || model->family == &vs_classes_family) {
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
