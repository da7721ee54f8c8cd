#include "data/header.h"

#include "language/literal.h"

#define HEADER_NAMES_SHOWN 12

static vs_value header_bare(vs_value text) {
  if (text.size >= 3 && !memcmp(text.text, "\xef\xbb\xbf", 3))
    text = vs_text(text.text + 3, text.size - 3);
  text = vs_trimmed(text);
  /* A mark or a space before a quoted name keeps the importer from taking the quotes off. */
  bool quoted = text.size >= 2 && text.text[0] == '"' && text.text[text.size - 1] == '"';
  return quoted ? vs_text(text.text + 1, text.size - 2) : text;
}

bool vs_spells_name(const vs_value *text, const char *name) {
  if (text->type != VS_TEXT) return false;
  vs_value left = header_bare(*text), right = header_bare(vs_text(name, strlen(name)));
  return vs_same_letters(left.text, left.size, right.text, right.size);
}

size_t vs_header_find(const vs_header *header, const char *name) {
  vs_value text = vs_text(name, strlen(name));
  for (size_t c = 0; c < header->width; c++)
    if (vs_same_name(header->names[c], name)) return c;
  for (size_t c = 0; c < header->width; c++)
    if (vs_spells_name(&text, header->names[c])) return c;
  return SIZE_MAX;
}

/* The separator that sets `name` off within `line`, or zero. */
static char header_separator(const vs_value *line, const char *name) {
  for (const char *separator = ";\t|, "; line->type == VS_TEXT && *separator; separator++)
    for (size_t start = 0, end = 0; end <= line->size; end++) {
      if (end < line->size && line->text[end] != *separator) continue;
      vs_value field = vs_text(line->text + start, end - start);
      /* The importer takes the outermost quotes off a line of quoted fields. */
      if (field.size && *field.text == '"') field.text++, field.size--;
      if (field.size && field.text[field.size - 1] == '"') field.size--;
      if (end - start < line->size && vs_spells_name(&field, name)) return *separator;
      start = end + 1;
    }
  return 0;
}

static bool header_blame_separator(vs_buffer *advice, const vs_header *header, const char *name,
                                   const vs_value *row) {
  vs_context *context = advice->pool->context;
  for (size_t c = 0; c < header->width; c++) {
    vs_value line = vs_text(header->names[c], strlen(header->names[c]));
    char separator[] = {header_separator(&line, name), 0};
    if (!*separator || (*separator == ' ' && header->width > 1)) continue;
    vs_putf(advice, "the column %s holds whole rows", vs_quote(context, &line).text);
    if (row) vs_putf(advice, ", such as %s", vs_quote(context, &row[c]).text);
    vs_putf(advice,
            ", so the file was imported with the wrong separator; drop the table and import it "
            "again, after .mode csv and .separator \"%s\", without --csv",
            *separator == '\t' ? "\\t" : separator);
    return true;
  }
  return false;
}

/* The importer takes a file whose lines end in a bare carriage return for one long header. */
static bool header_blame_line_ends(vs_buffer *advice, const vs_header *header, size_t rows) {
  for (size_t c = 0; !rows && c < header->width; c++) {
    if (!strchr(header->names[c], '\r')) continue;
    vs_put(advice, "the whole file was read as its header, since its lines end in carriage "
                   "returns; save it with line feeds and import it again");
    return true;
  }
  return false;
}

static bool header_blame_title(vs_buffer *advice, const vs_header *header, const char *name,
                               const vs_value *rows, size_t count) {
  for (size_t i = 0; i < count * header->width; i++) {
    if (!vs_spells_name(&rows[i], name) &&
        !(header->width <= 2 && header_separator(&rows[i], name)))
      continue;
    unsigned row = (unsigned)(i / header->width) + 1;
    vs_putf(advice,
            "that name stands in row %u, so the file has lines above its header; drop the table "
            "and import it again with --skip %u",
            row, row);
    return true;
  }
  return false;
}

static void header_list(vs_buffer *advice, const vs_header *header) {
  vs_value first = vs_text(header->names[0], strlen(header->names[0]));
  if ((unsigned char)header->names[0][0] >= 0xfe) {
    vs_put(advice, "the file was UTF-16; save it as UTF-8 and import it again");
  } else if (!strncmp(header->names[0], "sep=", 4)) {
    vs_put(advice, "the file starts with a sep= line; import it again with --skip 1");
  } else if (header->width == 1) {
    vs_putf(advice,
            "its only column is %s. Give it that column or, if it came from a file with a title or "
            "a blank line above its header, import that again with --skip 1 or more",
            vs_quote(advice->pool->context, &first).text);
  } else {
    for (size_t c = 0; c < VS_MIN(header->width, HEADER_NAMES_SHOWN); c++)
      vs_putf(advice, "%s%.40s", c ? ", " : "its columns are ", header->names[c]);
    if (header->width > HEADER_NAMES_SHOWN) vs_put(advice, ", ...");
    vs_put(advice, ". Correct the name, or give a column that name with SELECT ... AS");
  }
}

bool vs_header_refuse(vs_pool *scratch, const vs_header *header, const char *name, const char *role,
                      const vs_value *rows, size_t count) {
  vs_buffer advice = vs_buffer_in(scratch);
  if (!header_blame_line_ends(&advice, header, count) &&
      !header_blame_separator(&advice, header, name, count ? rows : NULL) &&
      !header_blame_title(&advice, header, name, rows, count))
    header_list(&advice, header);
  return vs_fail(scratch->context, "the source has no column %.100s, %s: %s", name, role,
                 vs_buffer_text(&advice));
}

bool vs_is_among(const char *text, size_t size, const char *words) {
  for (const char *end; (end = strchr(words, ' ')) != NULL; words = end + 1)
    if (vs_same_letters(text, size, words, (size_t)(end - words))) return true;
  return false;
}

static bool naming_is_letter(char c) {
  return (vs_lower(c) >= 'a' && vs_lower(c) <= 'z') || (c & 0x80);
}

/* Whether a word ends before `at`: at a sign or digit, or where a capital follows a small
** letter. */
static bool naming_breaks(const char *at) {
  return !naming_is_letter(*at) || (vs_lower(*at) != *at && at[-1] >= 'a' && at[-1] <= 'z');
}

/* What the words of a name say, each by where it stands. The first row that matches decides. */
enum { NAMING_FIRST = 1, NAMING_LAST = 2, NAMING_ONLY = 4, NAMING_ANYWHERE = 8 };

static const struct {
  vs_naming naming;
  unsigned where;
  const char *words;
} naming_table[] = {
    {VS_NAMED_AS_IDENTIFIER, NAMING_FIRST, "id "},
    {VS_NAMED_AS_IDENTIFIER, NAMING_LAST, "id key pk uuid guid rowid "},
    {VS_NAMED_AS_MEASURE, NAMING_ANYWHERE, "cpu duration elapsed latency lines nanos ns total "},
    {VS_NAMED_AS_INSTANT, NAMING_ANYWHERE,
     "created date datetime epoch modified mtime time timestamp ts unix unixtime updated utc "},
    {VS_NAMED_AS_INSTANT, NAMING_LAST, "at "},
    {VS_NAMED_AS_MEASURE, NAMING_ANYWHERE,
     "age amount balance cost count day days depth distance height hour hours income length level "
     "minute minutes month price quantity salary score seconds size speed temp temperature value "
     "week weight width x y year years "},
    {VS_NAMED_AS_CODE, NAMING_ANYWHERE,
     "fips isbn plz postal postalcode postcode sku zip zipcode "},
    {VS_NAMED_AS_CODE, NAMING_LAST, "code errno errorcode phone statuscode telephone "},
    {VS_NAMED_AS_COUNTER, NAMING_LAST, "no nr num number seq serial "},
    /* Data frames write their index under a blank name, or as "Unnamed: 0". */
    {VS_NAMED_AS_COUNTER, NAMING_ONLY, "index idx row rownum rownames unnamed "},
};

/* The next word from `*at` on, which is empty if there is none. */
static vs_value naming_next_word(const char **at, const char *end) {
  while (*at < end && !naming_is_letter(**at)) ++*at;
  const char *word = *at;
  while (*at < end && (*at == word || !naming_breaks(*at))) ++*at;
  return vs_text(word, (size_t)(*at - word));
}

vs_naming vs_naming_of(const char *name) {
  vs_value bare = header_bare(vs_text(name, strlen(name)));
  const char *at = bare.text, *end = at + bare.size;
  vs_value word = naming_next_word(&at, end);
  if (!word.size) return VS_NAMED_AS_COUNTER;
  size_t best = VS_COUNT(naming_table);
  for (bool first = true; word.size; first = false) {
    vs_value next = naming_next_word(&at, end);
    unsigned place = NAMING_ANYWHERE | (first ? NAMING_FIRST : 0);
    if (!next.size) place |= first ? NAMING_LAST | NAMING_ONLY : NAMING_LAST;
    for (size_t row = 0; row < best; row++)
      if (naming_table[row].where & place &&
          vs_is_among(word.text, word.size, naming_table[row].words))
        best = row;
    word = next;
  }
  return best < VS_COUNT(naming_table) ? naming_table[best].naming : VS_NAMED_PLAINLY;
}
