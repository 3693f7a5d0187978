/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "layout/inventory.h"

#include "clip/tags.h"
#include "layout/markers.h"

#define EXIF "the EXIF data"
#define XMP "the XMP data"
#define IPTC "the IPTC data"
#define PROFILE "the ICC profile"
#define COMMENT "the comment"
#define ANIMATION "the animation"

/* Parts that only hold the picture and sound or say how to read them, and parts
 * that reach us as FFmpeg's tags and side data. */
static const gchar structure[] =
    "IHDR PLTE tRNS IDAT IEND pHYs sRGB fcTL fdAT iDOT "
    "VP8  VP8L VP8X ALPH ANMF "
    "avih strh strf strn vprp indx idx1 dmlh JUNK ISFT IDIT INAM IART ICMT "
    "ICOP ICRD IGNR "
    "ftyp moov mdat free skip wide mvhd iods trak tkhd edts tref tapt mdia "
    "mdhd hdlr minf vmhd smhd nmhd gmhd sthd dinf stbl stsd stts ctts cslg "
    "stss stps sdtp stsc stsz stz2 stco co64 sgpd sbgp mvex moof mfra sidx "
    "styp udta meta keys ilst chpl name pasp colr clap fiel btrt mdcv clli "
    "SmDm CoLL st3d sv3d dvcC dvvC avcC hvcC av1C vpcC esds glbl d263 wave "
    "chan chnl dac3 dec3 dOps dfLa alac damr pcmC srat "
    "pitm iloc iinf idat iprp ipco ipma iref dimg cdsc auxl auxC ispe pixi "
    "irot imir "
    "loci covr aART cprt desc ldes disk trkn gnre keyw ---- "
    "\251ART \251alb \251aut \251cmt \251cpy \251day \251enc \251gen \251inf "
    "\251lyr \251mak \251mod \251nam \251swr \251too \251wrt \251xyz";

/* The same thing has one name in every kind of file. A row matches a part with
 * its code, or any JPEG segment if it has none, whose body starts so. */
static const struct
{
  const gchar *code, *start, *name;
} known[] = {
  { "", "JFIF", NULL },
  { "", "Adobe", NULL },
  { "", "MPF", NULL },
  { "", EXIF_PREFIX, EXIF },
  { "", XMP_PREFIX, XMP },
  { "", "http://ns.adobe.com/xmp/extension/", "the extended XMP data" },
  { "", "ICC_PROFILE", PROFILE },
  { "", "urn:iso:std:iso:ts:21496", "the gain map" },
  { "eXIf EXIF", "", EXIF },
  { "XMP  XMP_", "", XMP },
  { "uuid", "\xbe\x7a\xcf\xcb", XMP },
  { "uuid", "\xff\xcc\x82\x63", NULL }, /* the older 360° mark */
  { "iCCP ICCP", "", PROFILE },
  { "acTL ANIM", "", ANIMATION },
  { "tEXt zTXt iTXt", "Raw profile type exif", EXIF },
  { "tEXt zTXt iTXt", "Raw profile type APP1", EXIF },
  { "tEXt zTXt iTXt", "Raw profile type xmp", XMP },
  { "tEXt zTXt iTXt", "XML:com.adobe.xmp", XMP },
  { "tEXt zTXt iTXt", "Raw profile type iptc", IPTC },
  { "tEXt zTXt iTXt", "Description", COMMENT },
  { "thmb", "", "the thumbnail" },
  { "mpvd", "", "the motion photo's clip (mpvd)" },
  { "lhvC", "", "the second eye's picture (lhvC)" },
  { "vexu", "", "the stereo description (vexu)" },
  { "amve", "", "the ambient viewing data (amve)" },
};

static gint
find_known (const Part *part)
{
  for (guint i = 0; i < G_N_ELEMENTS (known); i++) {
    if ((part->marker ? !*known[i].code
                      : code_is_among (part->code, known[i].code)) &&
        span_starts_with (part->body, known[i].start))
      return i;
  }
  return -1;
}

static void
add_name (GPtrArray *names, const gchar *kind, Span text)
{
  GString *name = g_string_new (kind);

  for (gsize i = 0; i < MIN (text.size, 60); i++) {
    if (!g_ascii_isprint (text.data[i]) && text.data[i] != 0xa9)
      break;
    g_string_append_unichar (name, text.data[i]);
  }
  g_ptr_array_add (names, g_strchomp (g_string_free (name, FALSE)));
}

/* Exiv2 carries the IPTC resource and its digest, and no other. */
static void
add_photoshop_resources (GPtrArray *names, Span rest)
{
  const guint8 *at;

  while ((at = memmem (rest.data, rest.size, "8BIM", 4))) {
    rest = span_after (rest, at + 4 - rest.data);
    if (span_starts_with (rest, "\4\4"))
      g_ptr_array_add (names, g_strdup (IPTC));
    else if (!span_starts_with (rest, "\4\x25"))
      g_ptr_array_add (names, g_strdup ("Photoshop's data"));
  }
}

static void
add_unread_keys (GPtrArray *names, Span rest, const AVDictionary *tags)
{
  while (rest.size >= 8) {
    gsize size = CLAMP (GST_READ_UINT32_BE (rest.data), 8, rest.size);
    g_autofree gchar *key = g_strndup ((const gchar *) rest.data + 8, size - 8);

    if (!tag_value (tags, key))
      g_ptr_array_add (names, tags_name (key));
    rest = span_after (rest, size);
  }
}

static void
add_segment (GPtrArray *names, const Part *part)
{
  g_autofree gchar *kind =
      g_strdup_printf ("segment APP%d ", part->marker - MARKER_APP0);

  if (part->marker == MARKER_COM)
    g_ptr_array_add (names,
        g_strdup (
            g_ptr_array_find_with_equal_func (names, COMMENT, g_str_equal, NULL)
                ? "further comments"
                : COMMENT));
  else if (span_starts_with (part->body, "Photoshop 3.0"))
    add_photoshop_resources (names, part->body);
  else
    add_name (
        names, kind, (Span){ part->body.data, MIN (part->body.size, 16) });
}

/* A box in `stsd` is a codec, and a numbered one in `ilst` a key's value. */
static gboolean
is_structure (const Part *part)
{
  return part->marker ? !MARKER_IS_METADATA (part->marker)
                      : code_is_among (part->code, structure) ||
          g_str_equal (part->parent, "stsd") || !part->code[0];
}

static GPtrArray *
list_names (const Layout *layout, const AVDictionary *tags)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  gboolean has_boxes = layout_is_iso (layout) || layout->kind == KIND_HEIF;

  FOR_EACH_PART (part, layout)
  {
    gint row = find_known (part);

    if (g_str_equal (part->code, "keys"))
      add_unread_keys (names, span_after (part->body, 8), tags);
    if (is_structure (part) || (row >= 0 && !known[row].name))
      continue;
    if (row >= 0)
      g_ptr_array_add (names, g_strdup (known[row].name));
    else if (part->marker)
      add_segment (names, part);
    else if (code_is_among (part->code, "tEXt zTXt iTXt"))
      add_name (names, "tag ", part->body);
    else
      add_name (names, has_boxes ? "box " : "chunk ",
          (Span){ (const guint8 *) part->code, 4 });
  }
  if (layout->trailer.size > 0 && !span_is_zeros (layout->trailer))
    g_ptr_array_add (names,
        g_strdup (layout->kind == KIND_JPEG
                ? "what follows the picture (such as a gain map or a clip)"
                : "what follows the file's end"));
  return names;
}

void
inventory_note_lost (
    const Job *job, const Layout *output, const AVDictionary *tags)
{
  g_autoptr (GPtrArray) before = list_names (job->input, tags),
                        after = list_names (output, NULL);
  g_autoptr (GHashTable) kept = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < after->len; i++)
    g_hash_table_add (kept, after->pdata[i]);
  /* A clip has these in its own way; clip/check.c looks for the profile. */
  if (job->type->muxer) {
    g_hash_table_add (kept, ANIMATION);
    g_hash_table_add (kept, PROFILE);
  }
  for (guint i = 0; i < before->len; i++) {
    if (!g_hash_table_contains (kept, before->pdata[i]))
      job_lose (job, "%s", (gchar *) before->pdata[i]);
  }
}

/* A small last letter is PNG's own sign for that. */
gboolean
inventory_can_carry (const Part *chunk)
{
  return code_is_among (chunk->code, "gAMA cHRM sRGB cICP mDCV cLLI tIME") ||
      (g_ascii_islower (chunk->code[3]) && !is_structure (chunk) &&
          find_known (chunk) < 0);
}
