/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A task's name, element, caps and input. */
#include "trial.h"

#include <stdlib.h>

/* Several times an H100's 50 MB of L2, and a server CPU's L3. */
#define RING_BYTES (256 << 20)

static const gchar *
nick (GType type, gint value)
{
  return g_enum_get_value (g_type_class_ref (type), value)->value_nick;
}

Task
task_shrinking (
    const gchar *format, gboolean turns, gint side, const gchar *settings)
{
  return (Task){ format, UHD, .direction = turns, .settings = settings,
    .to_width = turns ? side * 9 / 16 : side,
    .to_height = turns ? side : side * 9 / 16 };
}

gboolean
task_swaps_axes (Task task)
{
  return task.direction == GST_VIDEO_ORIENTATION_90R ||
      task.direction == GST_VIDEO_ORIENTATION_90L ||
      task.direction >= GST_VIDEO_ORIENTATION_UL_LR;
}

gboolean
task_has (Task task, const gchar *setting)
{
  return task.settings && strstr (task.settings, setting);
}

const gchar *
task_filter (Task task)
{
  return task_has (task, "lanczos")
      ? "lanczos"
      : nick (gst_cr_enum_get_type (&cr_filters), task.filter);
}

gchar *
task_name (Task task)
{
  GString *name = g_string_new (NULL);

  g_string_printf (name, "%dx%d %s%s", task.width, task.height, task.format,
      task.translucent ? " translucent" : "");
  if (task.interlaced)
    g_string_append (name, " interlaced");
  if (task.colorimetry)
    g_string_append_printf (name, " %s", task.colorimetry);
  if (task.direction || (task.angle == 0 && !task.settings))
    g_string_append_printf (
        name, " %s", nick (GST_TYPE_VIDEO_ORIENTATION_METHOD, task.direction));
  if (task.angle != 0)
    g_string_append_printf (name, " %g", task.angle);
  if ((task.angle != 0 || task.filter) && !task_has (task, "interpolation"))
    g_string_append_printf (
        name, " %s", nick (gst_cr_enum_get_type (&cr_filters), task.filter));
  if (task.settings)
    g_string_append_printf (name, " %s", task.settings);
  g_string_replace (name, WITH_LENS, "lens", 1);
  g_string_replace (name, WITH_CORNERS, "corners", 1);
  g_string_replace (name, "input-projection=", "", 1);
  g_string_replace (name, "output-projection=", "to ", 1);
  if (task.moving)
    g_string_append_printf (name, " moving %s", task.moving);
  if (task.regions)
    g_string_append_printf (name, " %d boxes", task.regions);
  if (task.to || task.to_width || task.tensor_side)
    g_string_append (name, " to");
  if (task.to)
    g_string_append_printf (name, " %s", task.to);
  if (task.to_colorimetry)
    g_string_append_printf (name, " %s", task.to_colorimetry);
  if (task.to_width)
    g_string_append_printf (name, " %dx%d", task.to_width, task.to_height);
  if (task.tensor_side)
    g_string_append_printf (name, " %d", task.tensor_side);
  if (task.to_gl)
    g_string_append (name, " into GL");
  return g_string_free (name, FALSE);
}

gchar *
task_element (Task task, const gchar *more)
{
  GString *line = g_string_new (task.tensor ? "cudatensor"
          : task.shakes                     ? "cudastabilize"
                                            : "cudarotate");

  g_string_append_printf (line,
      " name=ours video-direction=%d angle=%g interpolation=%d", task.direction,
      task.angle, task.filter);
  if (task.to_width && !task.crops)
    g_string_append (line, " canvas=fit");
  if (task.tensor_side)
    g_string_append_printf (
        line, " width=%d height=%d", task.tensor_side, task.tensor_side);
  if (task.regions)
    g_string_append_printf (
        line, " max-regions=%d type=float16 canvas=stretch", task.regions);
  g_string_append_printf (
      line, " %s %s", task.settings ? task.settings : "", more);
  return g_string_free (line, FALSE);
}

static GstVideoInfo
describe (
    const gchar *format, const gchar *colorimetry, gint width, gint height)
{
  GstVideoInfo info;

  gst_video_info_set_format (
      &info, gst_video_format_from_string (format), width, height);
  if (GST_VIDEO_INFO_IS_YUV (&info)) {
    /* The only matrix that every peer has. */
    gst_video_colorimetry_from_string (&info.colorimetry, "bt601");
    info.chroma_site = GST_VIDEO_CHROMA_SITE_MPEG2;
  }
  if (colorimetry)
    gst_video_colorimetry_from_string (&info.colorimetry, colorimetry);
  return info;
}

static GstVideoInfo
describe_input (Task task)
{
  GstVideoInfo info =
      describe (task.format, task.colorimetry, task.width, task.height);

  if (task.interlaced) {
    info.interlace_mode = GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
    GST_VIDEO_INFO_FIELD_ORDER (&info) = GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  }
  return info;
}

static GstVideoInfo
describe_output (Task task)
{
  gboolean swaps = task_swaps_axes (task);
  gint width = task.to_width ? task.to_width : task.tensor_side,
       height = task.to_width ? task.to_height : task.tensor_side;
  GstVideoInfo info =
      describe (task.to ? task.to : task.format, task.to_colorimetry,
          width       ? width
              : swaps ? task.height
                      : task.width,
          height      ? height
              : swaps ? task.width
                      : task.height);

  if (task.tensor)
    info.size = (gsize) info.width * info.height * 3 *
        (task.regions ? 2 * (gsize) task.regions : sizeof (gfloat));
  return info;
}

gsize
task_bytes (Task task)
{
  gsize written = describe_output (task).size;

  return written + (task.crops ? written : describe_input (task).size);
}

gboolean
row_begin (Row *row, Task task, const gchar *suffix)
{
  g_autofree gchar *name = task_name (task);

  *row = (Row){ .name = g_strconcat (name, suffix, NULL),
    .bytes = task_bytes (task) };
  if (!report_wants (row->name))
    g_clear_pointer (&row->name, g_free);
  return row->name != NULL;
}

/* Broad slanting stripes under faint noise. Peers with other filters then give
 * a picture that is alike, and one set up for the wrong job does not. */
static GstBuffer *
new_picture (const GstVideoInfo *info, gboolean translucent)
{
  const GstVideoFormatInfo *finfo = info->finfo;
  gsize depth = gst_video_format_get_info (finfo->unpack_format)->bits / 8;
  gint length = 4 * (info->width + info->height);
  g_autofree guint16 *line = g_new (guint16, length);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  GstBuffer *buffer = gst_buffer_new_and_alloc (info->size);
  GstVideoFrame frame;

  /* An unpacked pixel has its alpha first. */
  for (gint i = 0; i < length; i++) {
    gint ramp = abs (i / 4 * (40 + 20 * (i % 4)) % 49152 - 24576);
    guint32 noise = g_rand_int (random);
    guint16 value = i % 4 ? 20000 + ramp + noise % 2048
        : translucent     ? noise
                          : 65535;

    if (depth == 2)
      line[i] = value;
    else
      ((guint8 *) line)[i] = value >> 8;
  }
  g_assert_true (gst_video_frame_map (&frame, info, buffer, GST_MAP_WRITE));
  for (gint y = 0; y < info->height; y++)
    finfo->pack_func (finfo, 0, (guint8 *) line + 4 * depth * (y / 2), 0,
        frame.data, frame.info.stride, 0, y, info->width);
  gst_video_frame_unmap (&frame);
  return buffer;
}

static void
clear_trial (gpointer data)
{
  Trial *trial = data;

  gst_buffer_unref (trial->input);
  gst_clear_buffer (&trial->expected);
}

void
trial_unref (Trial *trial)
{
  g_rc_box_release_full (trial, clear_trial);
}

/* Contenders for the same task come one after another, and share its frames. */
Trial *
trial_get (Task task)
{
  static Trial *last;
  static gchar *last_name;
  g_autofree gchar *name = task_name (task);
  g_autoptr (Trial) before = NULL;

  if (last && g_str_equal (name, last_name) && task.tensor == last->task.tensor)
    return g_rc_box_acquire (last);

  before = last;
  g_free (last_name);
  last_name = g_steal_pointer (&name);
  last = g_rc_box_new0 (Trial);
  last->task = task;
  last->in = describe_input (task);
  last->out = describe_output (task);
  last->input = before && gst_video_info_is_equal (&before->in, &last->in) &&
          before->task.translucent == task.translucent
      ? gst_buffer_ref (before->input)
      : new_picture (&last->in, task.translucent);
  return g_rc_box_acquire (last);
}

static GstCaps *
in_memory (GstCaps *caps, gboolean cuda)
{
  if (cuda)
    gst_caps_set_features (
        caps, 0, gst_caps_features_from_string (GST_CR_CUDA_FEATURE));
  return caps;
}

GstCaps *
trial_input_caps (const Trial *trial, gboolean cuda)
{
  return in_memory (gst_video_info_to_caps (&trial->in), cuda);
}

/* The elements choose the rate and the chroma site. */
static GstCaps *
demanded_caps (const GstVideoInfo *format, const GstVideoInfo *size)
{
  GstCaps *caps = gst_video_info_to_caps (format);

  gst_caps_set_simple (caps, "width", G_TYPE_INT, size->width, "height",
      G_TYPE_INT, size->height, NULL);
  gst_structure_remove_fields (gst_caps_get_structure (caps, 0), "framerate",
      "chroma-site", "interlace-mode", "field-order", NULL);
  return caps;
}

GstCaps *
trial_output_caps (const Trial *trial, gboolean cuda)
{
  GstCaps *caps = in_memory (trial->task.tensor
          ? gst_caps_new_empty_simple ("other/tensors")
          : demanded_caps (&trial->out, &trial->out),
      cuda);

  if (cuda && trial->task.to_gl)
    gst_caps_set_features (
        caps, 0, gst_cr_memory_new_features (GST_CR_MEMORY_GL));
  return caps;
}

GstCaps *
trial_halfway_caps (const Trial *trial, gboolean converts_first, gboolean cuda)
{
  return in_memory (converts_first ? demanded_caps (&trial->out, &trial->in)
                                   : demanded_caps (&trial->in, &trial->out),
      cuda);
}

gint
trial_ring_length (const Trial *trial)
{
  return (gint) CLAMP (
      RING_BYTES / (trial->in.size + trial->out.size), 3, 1024);
}

/* Boxes of 64 to 400 pixels a side, all over the frame. */
GstVideoRectangle
trial_region (const Trial *trial, gint index)
{
  gint width = 64 + 2 * (index * 53 % 169),
       height = 64 + 2 * (index * 97 % 169);

  return (GstVideoRectangle){ index * 433 % (trial->in.width - width),
    index * 277 % (trial->in.height - height), width, height };
}

void
trial_add_regions (const Trial *trial, GstBuffer *buffer, gint frame)
{
  for (gint i = 0; i < trial->task.regions; i++) {
    GstVideoRectangle box =
        trial_region (trial, frame * trial->task.regions + i);

    gst_buffer_add_video_region_of_interest_meta (
        buffer, "box", box.x, box.y, box.w, box.h)
        ->id = i;
  }
}
