/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/jpeg.h"

#include "layout/markers.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
/* These need stdio.h first. */
#include <jpeglib.h>
#include <jerror.h>
#include <turbojpeg.h>

/* libjpeg's decoder reads this many bytes ahead, at most. */
#define READ_AHEAD 8

typedef struct
{
  struct jpeg_error_mgr errors; /* first, for give_up() */
  jmp_buf on_failure;
  struct jpeg_decompress_struct decoder;
  struct jpeg_compress_struct encoder;
  GBytes *picture;
  VipsImage *image;
  guint8 *output;
  unsigned long output_size;
} Codec;

void
jpeg_add_marker (GByteArray *file, guint8 marker)
{
  g_byte_array_append (file, (guint8[]){ 0xff, marker }, 2);
}

void
jpeg_add_app1 (GByteArray *file, Span prefix, Span block)
{
  guint16 size = GUINT16_TO_BE (2 + prefix.size + block.size);

  if (block.size == 0)
    return;
  jpeg_add_marker (file, MARKER_APP1);
  g_byte_array_append (file, (const guint8 *) &size, 2);
  g_byte_array_append (file, prefix.data, prefix.size);
  g_byte_array_append (file, block.data, block.size);
}

/* Its body has the depth, the height, the width and the components. */
static const Part *
find_frame_header (const Layout *jpeg)
{
  FOR_EACH_PART (part, jpeg)
  {
    if (part->marker && strchr (MARKERS_OF_DCT_FRAMES, part->marker) &&
        part->body.size >= 9)
      return part;
  }
  return NULL;
}

gboolean
jpeg_is_readable (const Layout *jpeg)
{
  const Part *header = find_frame_header (jpeg);

  return header && header->body.data[0] == 8;
}

gboolean
jpeg_halves_chroma (const Layout *jpeg)
{
  const Part *header = find_frame_header (jpeg);

  return header && header->body.data[7] == 0x22;
}

static GBytes *
whole_picture (const Layout *jpeg)
{
  gsize size = jpeg->all.size - jpeg->trailer.size;
  GByteArray *file;

  if (!jpeg->lacks_end)
    return g_bytes_new_from_bytes (jpeg->bytes, 0, size);
  /* Its trailer's start is only a guess. */
  size = MIN (size + READ_AHEAD, jpeg->all.size);
  file = g_byte_array_append (g_byte_array_new (), jpeg->all.data, size);
  jpeg_add_marker (file, MARKER_EOI);
  return g_byte_array_free_to_bytes (file);
}

static void
give_up (j_common_ptr common)
{
  longjmp (((Codec *) common->err)->on_failure, 1);
}

/* After any other warning, libjpeg makes up what it could not read. */
static void
judge_warning (j_common_ptr common, int level)
{
  int code = common->err->msg_code;

  if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
      code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
    give_up (common);
}

static Codec *
codec_new (void)
{
  Codec *codec = g_new0 (Codec, 1);

  codec->decoder.err = codec->encoder.err = jpeg_std_error (&codec->errors);
  jpeg_create_decompress (&codec->decoder);
  jpeg_create_compress (&codec->encoder);
  codec->errors.error_exit = give_up;
  codec->errors.emit_message = judge_warning;
  return codec;
}

static void
codec_close (Codec *codec)
{
  jpeg_destroy_decompress (&codec->decoder);
  jpeg_destroy_compress (&codec->encoder);
  g_clear_pointer (&codec->picture, g_bytes_unref);
  g_clear_object (&codec->image);
  free (codec->output);
  g_free (codec);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Codec, codec_close)

static gboolean
codec_fail (Codec *codec, const gchar *what, GError **error)
{
  gchar text[JMSG_LENGTH_MAX];

  codec->errors.format_message ((j_common_ptr) &codec->decoder, text);
  return FAIL (error, "%s (%s)", what, text);
}

/* In its own colour space, at 1 / `shrink` of its size. */
static void
decode (Codec *codec, const Layout *jpeg, guint shrink)
{
  struct jpeg_decompress_struct *decoder = &codec->decoder;
  Span all = span_of (codec->picture = whole_picture (jpeg));

  jpeg_mem_src (decoder, all.data, all.size);
  jpeg_read_header (decoder, TRUE);
  decoder->out_color_space = decoder->jpeg_color_space;
  decoder->scale_denom = shrink;
  /* Encoding averages the chroma again, which should give the same samples. */
  decoder->do_fancy_upsampling = FALSE;
  jpeg_start_decompress (decoder);

  image_set_up ();
  codec->image = vips_image_new_memory ();
  vips_image_init_fields (codec->image, decoder->output_width,
      decoder->output_height, decoder->output_components, VIPS_FORMAT_UCHAR,
      VIPS_CODING_NONE, VIPS_INTERPRETATION_MULTIBAND, 1, 1);
  if (vips_image_write_prepare (codec->image) != 0)
    ERREXIT1 (decoder, JERR_OUT_OF_MEMORY, 0);
  while (decoder->output_scanline < decoder->output_height) {
    JSAMPROW row = VIPS_IMAGE_ADDR (codec->image, 0, decoder->output_scanline);

    jpeg_read_scanlines (decoder, &row, 1);
  }
}

static GBytes *
encode (Codec *codec, Span profile)
{
  struct jpeg_compress_struct *encoder = &codec->encoder;

  if (vips_image_wio_input (codec->image) != 0)
    ERREXIT1 (encoder, JERR_OUT_OF_MEMORY, 0);
  encoder->image_width = codec->image->Xsize;
  encoder->image_height = codec->image->Ysize;
  encoder->optimize_coding = TRUE;
  jpeg_mem_dest (encoder, &codec->output, &codec->output_size);
  jpeg_start_compress (encoder, TRUE);
  if (profile.size > 0)
    jpeg_write_icc_profile (encoder, profile.data, profile.size);
  while (encoder->next_scanline < encoder->image_height) {
    JSAMPROW row = VIPS_IMAGE_ADDR (codec->image, 0, encoder->next_scanline);

    jpeg_write_scanlines (encoder, &row, 1);
  }
  jpeg_finish_compress (encoder);
  return g_bytes_new (codec->output, codec->output_size);
}

gboolean
jpeg_check (Layout *jpeg, GError **error)
{
  g_autoptr (Codec) codec = codec_new ();
  gsize used;

  if (setjmp (codec->on_failure))
    return codec_fail (codec, DAMAGED, error);
  decode (codec, jpeg, 8);
  if (!jpeg->lacks_end)
    return TRUE;
  used =
      g_bytes_get_size (codec->picture) - codec->decoder.src->bytes_in_buffer;
  used = MIN (used, jpeg->all.size);
  /* Zeros decode without a fault. */
  if (span_is_zeros ((Span){ jpeg->all.data + used - 16, 16 }))
    return FAIL (error, "it is cut short: the picture ends in zeros");
  if (used + 2 < jpeg->all.size)
    jpeg->trailer = span_after (jpeg->all, used - READ_AHEAD);
  return TRUE;
}

GBytes *
jpeg_encode (VipsImage *image, const JpegSettings *settings, GError **error)
{
  g_autoptr (Codec) codec = codec_new ();
  struct jpeg_compress_struct *encoder = &codec->encoder;

  if (setjmp (codec->on_failure)) {
    codec_fail (codec, "the output cannot be encoded", error);
    return NULL;
  }
  codec->image = g_object_ref (image);
  encoder->input_components = image->Bands;
  encoder->in_color_space = image->Bands == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults (encoder);
  jpeg_set_quality (encoder, settings->quality, TRUE);
  if (!settings->is_subsampled)
    encoder->comp_info->h_samp_factor = encoder->comp_info->v_samp_factor = 1;
  if (settings->dpi_x >= 1 && settings->dpi_y >= 1) {
    encoder->density_unit = 1;
    encoder->X_density = lrint (MIN (settings->dpi_x, G_MAXUINT16));
    encoder->Y_density = lrint (MIN (settings->dpi_y, G_MAXUINT16));
  }
  return encode (codec, settings->profile);
}

static void
transpose_settings (struct jpeg_compress_struct *encoder)
{
  for (gint i = 0; i < encoder->num_components; i++) {
    jpeg_component_info *component = &encoder->comp_info[i];

    VIPS_SWAP (int, component->h_samp_factor, component->v_samp_factor);
  }
  for (gint i = 0; i < NUM_QUANT_TBLS; i++) {
    JQUANT_TBL *table = encoder->quant_tbl_ptrs[i];

    for (gint y = 0; table && y < DCTSIZE; y++) {
      for (gint x = 0; x < y; x++)
        VIPS_SWAP (UINT16, table->quantval[y * DCTSIZE + x],
            table->quantval[x * DCTSIZE + y]);
    }
  }
}

static GBytes *
encode_again (const Layout *jpeg, Turn turn, GError **error)
{
  g_autoptr (Codec) codec = codec_new ();
  VipsImage *next;

  if (setjmp (codec->on_failure)) {
    codec_fail (codec, DAMAGED, error);
    return NULL;
  }
  decode (codec, jpeg, 1);
  vips_image_set_int (
      codec->image, VIPS_META_ORIENTATION, turn_to_orientation (turn));
  if (!IMAGE_STEP (codec->image, vips_autorot, NULL)) {
    image_fail ("it cannot be turned", error);
    return NULL;
  }
  jpeg_copy_critical_parameters (&codec->decoder, &codec->encoder);
  if (turn_swaps_axes (turn))
    transpose_settings (&codec->encoder);
  if (codec->decoder.progressive_mode)
    jpeg_simple_progression (&codec->encoder);
  return encode (codec, (Span){ 0 });
}

static void
free_transformed (gpointer data)
{
  tjFree (data);
}

/* NULL if it cannot be exact. It tells only of the first warning. */
static GBytes *
transform (const Layout *jpeg, Turn turn, gboolean *has_warned)
{
  static const gint operations[] = { [1] = TJXOP_NONE,
    TJXOP_HFLIP,
    TJXOP_ROT180,
    TJXOP_VFLIP,
    TJXOP_TRANSPOSE,
    TJXOP_ROT90,
    TJXOP_TRANSVERSE,
    TJXOP_ROT270 };
  tjtransform how = { .op = operations[turn_to_orientation (turn)],
    .options = TJXOPT_PERFECT | TJXOPT_COPYNONE };
  g_autoptr (GBytes) picture = whole_picture (jpeg);
  tjhandle turner = allocated (tjInitTransform ());
  Span all = span_of (picture);
  guint8 *result = NULL;
  unsigned long size = 0;
  gboolean is_clean;

  if (find_frame_header (jpeg)->marker == MARKER_SOF2)
    how.options |= TJXOPT_PROGRESSIVE;
  is_clean =
      tjTransform (turner, all.data, all.size, 1, &result, &size, &how, 0) == 0;
  *has_warned = !is_clean && tjGetErrorCode (turner) == TJERR_WARNING;
  tjDestroy (turner);
  /* A failure after a warning counts as the warning, but leaves no end. */
  if ((is_clean || *has_warned) && result && size > 2 &&
      result[size - 2] == 0xff && result[size - 1] == MARKER_EOI)
    return g_bytes_new_with_free_func (result, size, free_transformed, result);
  tjFree (result);
  return NULL;
}

GBytes *
jpeg_turn (Layout *jpeg, Turn turn, gboolean *is_exact, GError **error)
{
  gboolean has_warned = FALSE;
  g_autoptr (GBytes) exact =
      jpeg_is_readable (jpeg) ? transform (jpeg, turn, &has_warned) : NULL;

  *is_exact = exact != NULL;
  if (!exact)
    return encode_again (jpeg, turn, error);
  return !has_warned || jpeg_check (jpeg, error) ? g_steal_pointer (&exact)
                                                 : NULL;
}
