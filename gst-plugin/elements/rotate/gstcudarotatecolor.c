/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudarotatecolor.h"

#include "geometry/map.h"
#include "gstcrformat.h"
#include "gstcrstereo.h"
#include "gstcrvalues.h"
#include "gstcrvideo.h"

#define SITE "chroma-site"
#define H_COSITED GST_VIDEO_CHROMA_SITE_H_COSITED
#define V_COSITED GST_VIDEO_CHROMA_SITE_V_COSITED

static const gchar *const hdr_fields[] = { "mastering-display-info",
  "content-light-level" };

gboolean
gst_cuda_rotate_same_color_model (
    const GstVideoFormatInfo *a, const GstVideoFormatInfo *b)
{
  return !((a->flags ^ b->flags) &
      (GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB));
}

static gboolean
is_hdr (const GstVideoColorimetry *colorimetry)
{
  return gst_cr_format_transfer (colorimetry) != CR_TRANSFER_SDR;
}

static gboolean
is_hdr_or_wide (const GstVideoColorimetry *colorimetry)
{
  return is_hdr (colorimetry) ||
      gst_cr_format_primaries (colorimetry) != CR_PRIMARIES_BT709;
}

/* Whether both have primaries and transfers that need no conversion. */
static gboolean
same_light (const GstVideoColorimetry *a, const GstVideoColorimetry *b)
{
  return gst_cr_format_transfer (a) == gst_cr_format_transfer (b) &&
      gst_cr_format_primaries (a) == gst_cr_format_primaries (b);
}

gboolean
gst_cuda_rotate_same_site (GstVideoChromaSite a, GstVideoChromaSite b)
{
  return !((a ^ b) & GST_VIDEO_CHROMA_SITE_COSITED);
}

static gint
alpha_bits (const GstVideoFormatInfo *finfo)
{
  return GST_VIDEO_FORMAT_INFO_HAS_ALPHA (finfo)
      ? (gint) finfo->depth[GST_VIDEO_COMP_A]
      : 0;
}

/* Each kind of loss in the list outweighs all that follow it. */
static guint
measure_loss (const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  gboolean has_color = !GST_VIDEO_FORMAT_INFO_IS_GRAY (in);
  gint depth = (gint) in->depth[0] - (gint) out->depth[0],
       alpha = MIN (alpha_bits (in), 8) - MIN (alpha_bits (out), 8),
       chroma = (gint) (out->w_sub[1] + out->h_sub[1]) -
      (gint) (in->w_sub[1] + in->h_sub[1]);
  const gint measures[] = {
    has_color && GST_VIDEO_FORMAT_INFO_IS_GRAY (out),
    MAX (depth, 0),
    MAX (alpha, 0),
    has_color ? MAX (chroma, 0) : 0,
    !gst_cuda_rotate_same_color_model (in, out),
    /* Depth, alpha and chroma that the input does not need. */
    MAX (-depth, 0) / 2 + (alpha < 0) + MAX (-chroma, 0),
    in != out,
  };
  guint loss = 0;

  for (guint i = 0; i < G_N_ELEMENTS (measures); i++)
    loss = loss << 4 | (guint) measures[i];
  return loss;
}

guint
gst_cuda_rotate_choose_format (
    GstStructure *output, const GstVideoFormatInfo *in)
{
  const GValue *formats = gst_structure_get_value (output, "format");
  const GstVideoFormatInfo *best = in;
  guint least = G_MAXUINT;
  const gchar *name;

  for (guint i = 0; (name = gst_cr_string_option (formats, i)); i++) {
    const GstVideoFormatInfo *finfo =
        gst_video_format_get_info (gst_video_format_from_string (name));
    guint loss = measure_loss (in, finfo);

    if (loss < least) {
      least = loss;
      best = finfo;
    }
  }
  gst_structure_set (output, "format", G_TYPE_STRING, best->name, NULL);
  return least;
}

void
gst_cuda_rotate_remove_color (GstStructure *structure)
{
  gst_structure_remove_fields (structure, "format", "colorimetry", SITE,
      hdr_fields[0], hdr_fields[1], NULL);
}

static gboolean
is_repacking (const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  return gst_cuda_rotate_same_color_model (in, out) &&
      in->depth[0] == out->depth[0] && in->w_sub[1] == out->w_sub[1] &&
      in->h_sub[1] == out->h_sub[1];
}

/* What takes only eight bits seldom reads labels, so it gets SDR. Linear light
 * is never converted, and so keeps its label. */
static gboolean
becomes_plain_sdr (const GstVideoInfo *in, const GstVideoFormatInfo *out)
{
  return is_hdr_or_wide (&in->colorimetry) && out->depth[0] == 8 &&
      !is_repacking (in->finfo, out) &&
      in->colorimetry.transfer != GST_VIDEO_TRANSFER_GAMMA10;
}

/* The input's colorimetry, where the output's format can have it. Otherwise
 * `implied`, the output's default, but with the input's primaries and transfer
 * if those look different. */
static GstVideoColorimetry
wanted_colorimetry (const GstVideoInfo *in, const GstVideoInfo *implied)
{
  const GstVideoColorimetry *from = &in->colorimetry;
  GstVideoColorimetry wanted = implied->colorimetry;

  if (becomes_plain_sdr (in, implied->finfo)) {
    if (GST_VIDEO_INFO_IS_YUV (implied))
      gst_video_colorimetry_from_string (&wanted, GST_VIDEO_COLORIMETRY_BT709);
    return wanted;
  }
  if (gst_cuda_rotate_same_color_model (in->finfo, implied->finfo))
    return *from;
  if (is_hdr_or_wide (from) || from->transfer == GST_VIDEO_TRANSFER_GAMMA10) {
    wanted.primaries = from->primaries;
    wanted.transfer = from->transfer;
  }
  if (wanted.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020 &&
      GST_VIDEO_INFO_IS_YUV (implied))
    wanted.matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
  return wanted;
}

/* Transfer and primaries count most, since converting them loses most. */
static gchar *
nearest_colorimetry (const GValue *options, const GstVideoColorimetry *wanted)
{
  const gchar *name, *best = NULL;
  gint most = -1;

  for (guint i = 0; (name = gst_cr_string_option (options, i)); i++) {
    GstVideoColorimetry option = { 0 };
    gint likeness;

    gst_video_colorimetry_from_string (&option, name);
    likeness = 64 *
            ((option.matrix == GST_VIDEO_COLOR_MATRIX_RGB) ==
                (wanted->matrix == GST_VIDEO_COLOR_MATRIX_RGB)) +
        32 * (is_hdr (&option) == is_hdr (wanted)) +
        16 * same_light (&option, wanted) +
        8 * (option.primaries == wanted->primaries) +
        4 * (option.transfer == wanted->transfer) +
        2 * (option.matrix == wanted->matrix) + (option.range == wanted->range);
    if (likeness > most) {
      most = likeness;
      best = name;
    }
  }
  return g_strdup (best);
}

/* Returns whether the output has the light that was wanted. */
static gboolean
settle_colorimetry (GstStructure *output, const GstCrCapsSearch *search)
{
  const GValue *options = gst_structure_get_value (output, "colorimetry");
  const gchar *stated = gst_structure_get_string (
      gst_caps_get_structure (search->input, 0), "colorimetry");
  g_autoptr (GstStructure) bare = gst_structure_copy (output);
  g_autofree gchar *name = NULL;
  GstVideoColorimetry wanted;
  GstVideoInfo implied;

  gst_structure_remove_field (bare, "colorimetry");
  if (!gst_cr_video_info_from_structure (&implied, bare))
    return FALSE;
  wanted = wanted_colorimetry (&search->in, &implied);

  /* Caps without colorimetry get it by their height, which may have changed. */
  if (options)
    name = nearest_colorimetry (options, &wanted);
  else if (stated ||
      !gst_cuda_rotate_same_color_model (search->in.finfo, implied.finfo) ||
      !gst_video_colorimetry_is_equal (&wanted, &implied.colorimetry))
    name = gst_video_colorimetry_to_string (&wanted);
  if (name)
    gst_structure_set (output, "colorimetry", G_TYPE_STRING, name, NULL);
  return gst_cr_video_info_from_structure (&implied, output) &&
      same_light (&implied.colorimetry, &wanted);
}

/* They describe the input's light, so a conversion of that leaves them behind.
 */
static void
keep_hdr_fields (GstStructure *output, const GstCrCapsSearch *search)
{
  const GstStructure *input = gst_caps_get_structure (search->input, 0);
  GstVideoInfo out;

  if (!gst_cr_video_info_from_structure (&out, output) ||
      !is_hdr (&out.colorimetry) ||
      !same_light (&out.colorimetry, &search->in.colorimetry))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (hdr_fields); i++) {
    const GValue *value = gst_structure_get_value (input, hdr_fields[i]);

    if (value && !gst_structure_has_field (output, hdr_fields[i]))
      gst_structure_set_value (output, hdr_fields[i], value);
  }
}

static GstVideoChromaSite
transpose_site (GstVideoChromaSite site)
{
  if (gst_cuda_rotate_same_site (site, H_COSITED))
    return V_COSITED;
  return gst_cuda_rotate_same_site (site, V_COSITED)
      ? H_COSITED
      : GST_VIDEO_CHROMA_SITE_UNKNOWN;
}

void
gst_cuda_rotate_allow_transposed_site (GstStructure *structure)
{
  const gchar *name = gst_structure_get_string (structure, SITE);
  GstVideoChromaSite site =
      name ? transpose_site (gst_video_chroma_site_from_string (name)) : 0;
  g_auto (GValue) other = G_VALUE_INIT;
  GValue both = G_VALUE_INIT;

  if (!site)
    return;
  g_value_take_string (g_value_init (&other, G_TYPE_STRING),
      gst_video_chroma_site_to_string (site));
  gst_value_list_concat (
      &both, gst_structure_get_value (structure, SITE), &other);
  gst_structure_take_value (structure, SITE, &both);
}

/* Whether chroma keeps its site along one axis. In a mirror, centred chroma
 * does if the side is even, and cosited chroma if it is odd. */
static gboolean
survives (gboolean cosited, gboolean mirrored, gint start, gint length)
{
  return start % 2 == 0 && (!mirrored || cosited == length % 2);
}

GstVideoChromaSite
gst_cuda_rotate_turned_site (const GstVideoInfo *in, const GstVideoInfo *to,
    const CrView *view, CrSize picture, CrSize out)
{
  GstVideoChromaSite site = in->chroma_site;
  guint32 turn;
  CrRect window;
  CrMap map;

  if (!in->finfo->h_sub[1] || !to->finfo->h_sub[1] || !transpose_site (site) ||
      !same_light (&in->colorimetry, &to->colorimetry))
    return GST_VIDEO_CHROMA_SITE_UNKNOWN;
  map = cr_map_new (view, picture, out);
  window = map.window;
  map.affine.m[2] -= window.x;
  map.affine.m[5] -= window.y;
  return !map.bent &&
          cr_affine_is_orientation (&map.affine,
              (CrSize){ window.width, window.height, 1 }, out, &turn) &&
          (turn & CR_TRANSPOSE) &&
          survives (!!(site & H_COSITED), !!(turn & CR_FLIP_X), window.x,
              window.width) &&
          survives (!!(site & V_COSITED), !!(turn & CR_FLIP_Y), window.y,
              window.height)
      ? transpose_site (site)
      : GST_VIDEO_CHROMA_SITE_UNKNOWN;
}

/* Returns FALSE if `output` does not allow that site. */
static gboolean
try_site (GstStructure *output, GstVideoChromaSite site)
{
  const GValue *options = gst_structure_get_value (output, SITE);
  g_autofree gchar *name =
      options ? NULL : gst_video_chroma_site_to_string (site);
  const gchar *option;

  for (guint i = 0; !name && (option = gst_cr_string_option (options, i));
       i++) {
    if (gst_cuda_rotate_same_site (
            gst_video_chroma_site_from_string (option), site))
      name = g_strdup (option);
  }
  if (name)
    gst_structure_set (output, SITE, G_TYPE_STRING, name, NULL);
  return name != NULL;
}

/* The default site, too, goes by the height, and on 1.22 by whether the caps
 * have colorimetry. */
static gboolean
needs_site (const GstVideoInfo *in, const GstVideoInfo *implied)
{
  return !gst_cuda_rotate_same_site (implied->chroma_site, in->chroma_site) ||
      (in->chroma_site && !implied->chroma_site &&
          in->height != implied->height);
}

static void
settle_site (GstStructure *output, const GstCrCapsSearch *search, CrSize size)
{
  const GstVideoInfo *in = &search->in;
  GstVideoChromaSite turned;
  GstVideoInfo implied;

  if (!gst_cr_video_info_from_structure (&implied, output) ||
      !implied.finfo->w_sub[1])
    return;
  turned = gst_cuda_rotate_turned_site (in, &implied, &search->view,
      gst_cr_picture_size (in),
      gst_cr_stereo_eye_size (gst_cr_stereo_of (in), size));
  if (turned && try_site (output, turned))
    return;

  if (in->finfo->w_sub[1] &&
      (gst_structure_has_field (output, SITE) ||
          gst_structure_has_field (
              gst_caps_get_structure (search->input, 0), SITE) ||
          needs_site (in, &implied)))
    try_site (
        output, in->chroma_site ? in->chroma_site : GST_VIDEO_CHROMA_SITE_NONE);
}

gboolean
gst_cuda_rotate_settle_color (
    GstStructure *output, const GstCrCapsSearch *search, CrSize size)
{
  gboolean as_wanted = settle_colorimetry (output, search);

  keep_hdr_fields (output, search);
  settle_site (output, search, size);
  return as_wanted;
}
