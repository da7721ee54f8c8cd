/* Builds the dataset: bins each column, and says what its conditions cost. */
#include "data/copies.h"
#include "data/dataset.h"
#include "language/related.h"

/* Up to this many bins, bitsets count faster than bytes; fewer if rows are walked in any case. */
#define BUILD_NARROW_BINS 7
#define BUILD_NARROW_BINS_AMONG_WIDE 4
/* Numbers with so few values may be codes, so one of them can be singled out too. */
#define BUILD_CODE_VALUES 12
/* A typical condition is one of 8 on its feature. */
#define BUILD_TYPICAL_CHOICE (3 * VS_LN_2)
/* A test for missing, or for one value of an ordered column, is taken to be 4 times less likely. */
#define BUILD_UNUSUAL_FORM (2 * VS_LN_2)
/* Ten more values in a list are as much to read as one more condition. */
#define BUILD_VALUE_COST 0.1

/* Lists the nodes that hold whole bins. Of those that hold the same, the lowest is kept. */
static void build_branches(vs_pool *pool, const vs_column *tree, vs_binned_feature *feature) {
  const vs_bins *bins = &feature->bins;
  vs_node_bins *branches = feature->branches = VS_NEW(pool, vs_node_bins, 2 * bins->count);
  size_t count = 0;
  for (uint32_t node = 0; branches && node < tree->listed.count && vs_work(pool->context, 50);
       node++) {
    vs_value low = vs_integer(node), beyond = vs_integer(tree->last[node] + 1);
    size_t first = 1 + vs_values_below(bins->first + 1, bins->count - 1, &low);
    size_t last = vs_values_below(bins->last + 1, bins->count - 1, &beyond);
    if (first > last) continue;
    if (count && branches[count - 1].first == first && branches[count - 1].last == last) count--;
    branches[count++] = (vs_node_bins){node, (uint8_t)first, (uint8_t)last};
  }
  feature->branch_count = count;
}

/* A list pays for the choice of its members among all the column's values, and a little more for
** each that has to be read. */
static void build_set_costs(vs_dataset *dataset, vs_binned_feature *feature, double fixed) {
  const vs_bins *bins = &feature->bins;
  size_t values = (bins->ordered ? bins->count - 1 : bins->value_count) + bins->has_missing;
  size_t longest = values - (bins->others ? bins->sizes[bins->others] : 0);
  feature->set_costs = VS_NEW(dataset->pool, double, longest + 1);
  bool any_list = vs_schema_shape(dataset->schema, feature->column) == VS_SHAPE_SUBSET;
  double choices = values > 2 ? VS_LN_2 : 0;
  for (size_t size = 1; feature->set_costs && size <= longest; size++) {
    if (2 * size <= values) choices += vs_ln((double)(values - size + 1) / (double)size);
    feature->set_costs[size] =
        (fixed + choices) / dataset->typical_nats + BUILD_VALUE_COST * (double)(size - 1);
    if (dataset->sample.for_residuals && !any_list && size > VS_MAX_NAMED_VALUES)
      feature->set_costs[size] = INFINITY;
  }
}

/* A condition costs the nats that single it out: a fixed part, its feature, and the choice within
** the feature. Features with many choices, or chosen from many, thus have to show more. */
static void build_costs(vs_dataset *dataset, vs_binned_feature *feature, double fixed) {
  const vs_bins *bins = &feature->bins;
  const vs_column *column = &dataset->schema->columns[feature->column];
  bool tree = column->kind == VS_TREE;
  double typical = dataset->typical_nats;
  unsigned values = bins->count - 1 + bins->has_missing;
  feature->missing_cost = (fixed + BUILD_UNUSUAL_FORM) / typical;
  if (tree) {
    build_branches(dataset->pool, column, feature);
    feature->branch_cost = (fixed + vs_ln((double)feature->branch_count + 1)) / typical;
  } else if (bins->ordered && bins->count > 2) {
    feature->bound_cost = (fixed + vs_ln(2 * (bins->count - 2))) / typical;
  }
  /* A missing minimum is a roundabout way to say that a count is 0. */
  if (vs_is_aggregate(column))
    feature->missing_cost = VS_MAX(feature->missing_cost, feature->bound_cost);
  if (!bins->ordered && vs_is_search(column)) {
    feature->absence_bin = bins->members[0].bin;
    feature->absence_cost = BUILD_UNUSUAL_FORM / typical;
  }
  if (!bins->ordered)
    build_set_costs(dataset, feature, fixed);
  else if (bins->single && bins->count > 3 && tree && values <= VS_MAX_NAMED_VALUES)
    build_set_costs(dataset, feature, fixed + BUILD_UNUSUAL_FORM);
  else if (bins->single && bins->count > 3 && !tree && values <= BUILD_CODE_VALUES &&
           !vs_is_aggregate(column))
    feature->point_cost = (fixed + BUILD_UNUSUAL_FORM + vs_ln(2 * values)) / typical;
}

/* Where most features were chosen from many, as words are, the penalty of a condition would let few
** of them in. So a typical condition is taken to have been chosen too, at half of the mean price,
** which did better on text than none or all of it. Every feature pays that share, and then what
** more it takes to cover its own price and to stay dearer than a plain column. */
static void build_all_costs(vs_dataset *dataset) {
  const vs_column *columns = dataset->schema->columns;
  size_t plain = 0;
  double shared = 0;
  for (size_t f = 0; f < dataset->feature_count; f++) {
    double own = columns[dataset->features[f].column].selection_nats;
    plain += own == 0;
    shared += own / (double)(2 * dataset->feature_count);
  }
  double fixed = VS_READING_NATS + vs_ln((double)VS_MAX(plain, 1U));
  dataset->typical_nats = fixed + BUILD_TYPICAL_CHOICE + shared;
  for (size_t f = 0; f < dataset->feature_count && vs_work(dataset->pool->context, 1000); f++) {
    double own = columns[dataset->features[f].column].selection_nats;
    build_costs(dataset, &dataset->features[f], fixed + VS_MAX(own, shared + own / 2));
  }
}

/* The bits of 64 bytes at position `plane`, as a word. */
VS_INLINE uint64_t build_plane_word(const uint8_t *bytes, unsigned plane) {
  uint64_t word = 0;
  for (unsigned i = 0; i < 64; i += 8)
    word |= ((vs_load_u64(bytes + i) >> plane & 0x0101010101010101U) * 0x0102040810204080U >> 56)
            << i;
  return word;
}

/* `of_bit` holds the bin of each row of the sample, and is spread out to hold that of each bit. */
static bool build_planes(vs_dataset *dataset, vs_binned_feature *feature, uint8_t *of_bit) {
  size_t negatives = dataset->sample.negatives, positives_from = 64 * dataset->negative_words;
  memmove(of_bit + positives_from, of_bit + negatives, dataset->sample.count - negatives);
  memset(of_bit + negatives, 0, positives_from - negatives);
  while (1U << feature->plane_count < feature->bins.count) feature->plane_count++;
  feature->planes = VS_NEW(dataset->pool, uint64_t, feature->plane_count * dataset->words);
  for (size_t w = 0; feature->planes && w < dataset->words; w++)
    for (unsigned plane = 0; plane < feature->plane_count; plane++)
      feature->planes[plane * dataset->words + w] = build_plane_word(of_bit + 64 * w, plane);
  return vs_work(dataset->pool->context, 64 * dataset->words);
}

/* Bins a column, and adds it as a feature unless all its rows are alike. `of_bit` gets the bins. */
static bool build_feature(vs_dataset *dataset, vs_pool *scratch, size_t column, uint8_t *of_bit) {
  const vs_sample *sample = &dataset->sample;
  vs_binned_feature *feature = &dataset->features[dataset->feature_count];
  vs_bins *bins = &feature->bins;
  vs_shape shape = vs_schema_shape(dataset->schema, column);
  double fitting = 2 * sqrt(vs_sample_size(sample));
  unsigned wanted = shape == VS_SHAPE_NODE ? 240 : (unsigned)VS_MIN(VS_MAX(fitting, 64), 240);
  if (shape == VS_SHAPE_NODE || shape == VS_SHAPE_INTERVAL
          ? !vs_bin_numbers(dataset->pool, scratch, sample, column, wanted, bins, of_bit)
          : !vs_bin_categories(dataset->pool, scratch, sample, column, shape == VS_SHAPE_SUBSET,
                               bins, of_bit))
    return false;
  dataset->needs_long_list[column] = bins->needs_long_list;
  if (bins->count - 1 + bins->has_missing < 2 || bins->needs_long_list) return true;
  feature->column = column;
  feature->offset = dataset->bin_count;
  dataset->bin_count += bins->count;
  dataset->feature_count++;
  return build_planes(dataset, feature, of_bit);
}

/* The most bins that a narrow feature has. */
static unsigned build_narrow_bins(const vs_dataset *dataset) {
  if (dataset->sample.weights || dataset->sample.for_residuals) return 0;
  for (size_t f = 0; f < dataset->feature_count; f++)
    if (dataset->features[f].bins.count > BUILD_NARROW_BINS) return BUILD_NARROW_BINS_AMONG_WIDE;
  return BUILD_NARROW_BINS;
}

/* Writes the rows of one bin as the narrow bitset number `at`. */
static void build_narrow(vs_dataset *dataset, const vs_binned_feature *feature, unsigned bin,
                         size_t at, uint64_t *rows) {
  const uint64_t only[VS_MAX_BINS / 64] = {(uint64_t)1 << bin};
  dataset->narrow_offsets[at] = (uint32_t)(feature->offset + bin);
  vs_dataset_select(dataset, feature, only, rows);
  for (size_t w = 0; w < dataset->words; w++)
    dataset->narrow[w * dataset->narrow_count + at] = rows[w];
}

static bool build_for_counting(vs_dataset *dataset) {
  vs_pool *pool = dataset->pool;
  const vs_binned_feature *end = dataset->features + dataset->feature_count;
  const unsigned narrow_bins = build_narrow_bins(dataset);
  for (const vs_binned_feature *feature = dataset->features; feature < end; feature++) {
    bool narrow = feature->bins.count <= narrow_bins;
    dataset->wide_count += !narrow;
    dataset->narrow_count += narrow ? feature->bins.count - !feature->bins.has_missing : 0;
  }
  /* Whole vectors. The spare bitsets count into a spare bin at the end of the histogram. */
  dataset->narrow_count = (dataset->narrow_count + 7) / 8 * 8;
  dataset->wide_offsets = VS_NEW(pool, uint32_t, dataset->wide_count);
  dataset->wide = VS_NEW(pool, uint8_t, 64 * dataset->words * dataset->wide_count);
  dataset->narrow_offsets = VS_NEW(pool, uint32_t, dataset->narrow_count);
  dataset->narrow = VS_NEW(pool, uint64_t, dataset->words * dataset->narrow_count);
  uint64_t *rows = vs_dataset_row_set(dataset);
  size_t wide = 0, narrow = 0;
  for (vs_binned_feature *feature = dataset->features; feature < end; feature++) {
    if (!vs_work(pool->context, 128 * dataset->words)) return false;
    if (feature->bins.count <= narrow_bins) {
      for (unsigned bin = !feature->bins.has_missing; bin < feature->bins.count; bin++)
        build_narrow(dataset, feature, bin, narrow++, rows);
    } else {
      dataset->wide_offsets[wide] = (uint32_t)feature->offset;
      vs_dataset_unpack(dataset, feature, dataset->wide + wide++, dataset->wide_count);
    }
  }
  if (!vs_ok(pool->context)) return false;
  while (narrow < dataset->narrow_count)
    dataset->narrow_offsets[narrow++] = (uint32_t)dataset->bin_count;
  dataset->bin_count++;
  return true;
}

/* Sizes the sets of rows for the sample. Returns a byte for each of their bits, or NULL. */
static uint8_t *build_rows(vs_dataset *dataset) {
  size_t negatives = dataset->sample.negatives, positives = dataset->sample.count - negatives;
  dataset->negative_words = vs_words(negatives);
  dataset->words = dataset->negative_words + vs_words(positives);
  dataset->all = vs_dataset_row_set(dataset);
  if (!dataset->all) return NULL;
  vs_bits_fill(dataset->all, negatives);
  vs_bits_fill(dataset->all + dataset->negative_words, positives);
  return VS_NEW(dataset->pool, uint8_t, 64 * dataset->words);
}

bool vs_dataset_build(vs_pool *pool, const vs_schema *schema, const vs_sample *sample,
                      vs_dataset *dataset) {
  *dataset = (vs_dataset){pool, schema, *sample,
                          .features = VS_NEW(pool, vs_binned_feature, schema->width),
                          .needs_long_list = VS_NEW(pool, bool, schema->width)};
  uint8_t *of_bit = build_rows(dataset);
  if (!vs_ok(pool->context)) return false;
  vs_pool scratch = vs_pool_for(pool->context);
  for (size_t c = 0; dataset->sample.weight[0] && dataset->sample.weight[1] && c < schema->width;
       c++) {
    vs_kind kind = schema->columns[c].kind;
    if (kind == VS_FREE_TEXT || kind == VS_JSON) continue;
    if (!build_feature(dataset, &scratch, c, of_bit)) break;
    vs_pool_reset(&scratch);
  }
  vs_pool_clear(&scratch);
  build_all_costs(dataset);
  return vs_ok(pool->context) && build_for_counting(dataset);
}

bool vs_dataset_like(vs_pool *pool, const vs_dataset *like, const vs_sample *sample,
                     const uint8_t *bins, size_t stride, vs_dataset *dataset) {
  *dataset = (vs_dataset){
      pool,
      like->schema,
      *sample,
      .features = vs_copy(pool, like->features, like->feature_count * sizeof *like->features),
      .feature_count = like->feature_count,
      .bin_count = like->bin_count - 1, /* without the spare one */
      .typical_nats = like->typical_nats};
  uint8_t *of_bit = build_rows(dataset);
  for (size_t f = 0; f < dataset->feature_count && vs_ok(pool->context); f++) {
    for (size_t row = 0; row < sample->count; row++)
      of_bit[row] = bins[f * stride + sample->index[row]];
    dataset->features[f].bins.single = true; /* so that nothing looks at values */
    build_planes(dataset, &dataset->features[f], of_bit);
  }
  return vs_ok(pool->context) && build_for_counting(dataset);
}
