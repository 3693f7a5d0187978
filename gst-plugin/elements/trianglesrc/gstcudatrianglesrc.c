/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudatrianglesrc
 * @title: cudatrianglesrc
 *
 * Draws spinning translucent triangles straight into CUDA memory, or on the CPU
 * with the same bytes. A frame depends only on the seed, the caps and its
 * timestamp.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 cudatrianglesrc marker=true ! videoconvert ! autovideosink
 * ]|
 */
#include "gstcudatrianglesrc.h"

#include <gst/base/gstpushsrc.h>

#include "gstcrcapskind.h"
#include "gstcrengine.h"
#include "gstcrformat.h"
#include "gstcrvideo.h"
#include "gstcrtimeline.h"
#include "core/pattern.h"

#define DEFAULT_COUNT 100
#define MAX_COUNT 100000

/* The driver queues about a thousand frames, and stopping waits for them all.
 * So from this many triangles times pixels, each frame is finished at once. */
#define SLOW_FRAME_WORK 2e9

enum
{
  PROP_COUNT = GST_CR_ENGINE_N_PROPERTIES,
  PROP_SEED,
  PROP_MARKER,
  PROP_IS_LIVE,
};

G_DECLARE_FINAL_TYPE (GstCudaTriangleSrc, gst_cuda_triangle_src, GST,
    CUDA_TRIANGLE_SRC, GstPushSrc)

struct _GstCudaTriangleSrc
{
  GstPushSrc parent;

  GstCrEngine engine;

  /* Under the object lock. */
  guint count, seed;
  gboolean marker;
  GstVideoInfo info;

  gint cancelled; /* atomic */

  /* The streaming thread's. */
  CrJob job;
  GstCrTimeline timeline;
};

static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE ("src",
    GST_PAD_SRC, GST_PAD_ALWAYS,
    GST_STATIC_CAPS (GST_CR_VIDEO_CAPS ("RGBA, RGB, NV12", "RGBA, RGB, NV12")));

#define gst_cuda_triangle_src_parent_class parent_class
G_DEFINE_FINAL_TYPE (
    GstCudaTriangleSrc, gst_cuda_triangle_src, GST_TYPE_PUSH_SRC)
GST_ELEMENT_REGISTER_DEFINE (cudatrianglesrc, "cudatrianglesrc", GST_RANK_NONE,
    gst_cuda_triangle_src_get_type ())

static void
gst_cuda_triangle_src_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstCudaTriangleSrc *self = GST_CUDA_TRIANGLE_SRC (object);

  if (gst_cr_engine_set_property (&self->engine, id, value))
    return;
  if (id == PROP_IS_LIVE) {
    gst_base_src_set_live (GST_BASE_SRC (self), g_value_get_boolean (value));
    return;
  }

  GST_OBJECT_LOCK (self);
  switch (id) {
    case PROP_COUNT:
      self->count = g_value_get_uint (value);
      break;
    case PROP_SEED:
      self->seed = g_value_get_uint (value);
      break;
    case PROP_MARKER:
      self->marker = g_value_get_boolean (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (self);
}

static void
gst_cuda_triangle_src_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstCudaTriangleSrc *self = GST_CUDA_TRIANGLE_SRC (object);

  if (gst_cr_engine_get_property (&self->engine, id, value))
    return;
  if (id == PROP_IS_LIVE) {
    g_value_set_boolean (value, gst_base_src_is_live (GST_BASE_SRC (self)));
    return;
  }

  GST_OBJECT_LOCK (self);
  switch (id) {
    case PROP_COUNT:
      g_value_set_uint (value, self->count);
      break;
    case PROP_SEED:
      g_value_set_uint (value, self->seed);
      break;
    case PROP_MARKER:
      g_value_set_boolean (value, self->marker);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (self);
}

static GstCaps *
gst_cuda_triangle_src_get_caps (GstBaseSrc *src, GstCaps *filter)
{
  g_autoptr (GstCaps) caps =
      gst_cr_caps_keep_usable (gst_pad_get_pad_template_caps (src->srcpad));

  gst_caps_set_simple (
      caps, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  return filter
      ? gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST)
      : g_steal_pointer (&caps);
}

/* Takes the memory that the frames are made in, if downstream allows it. */
static GstCaps *
gst_cuda_triangle_src_fixate (GstBaseSrc *src, GstCaps *allowed)
{
  gboolean on_cpu = GST_CUDA_TRIANGLE_SRC (src)->engine.situation.wanted ==
      GST_CR_BACKEND_CPU;
  g_autoptr (GstCaps) home = gst_caps_from_string (
      on_cpu ? "video/x-raw" : "video/x-raw(" GST_CR_CUDA_FEATURE ")");
  GstCaps *caps =
      gst_caps_intersect_full (allowed, home, GST_CAPS_INTERSECT_FIRST);
  GstStructure *structure;

  gst_caps_append (caps, allowed);
  structure = gst_caps_get_structure (caps, 0);
  gst_structure_fixate_field_string (structure, "format", "RGBA");
  gst_structure_fixate_field_nearest_int (structure, "width", 1280);
  gst_structure_fixate_field_nearest_int (structure, "height", 720);
  gst_structure_fixate_field_nearest_fraction (structure, "framerate", 30, 1);
  if (gst_structure_has_field (structure, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (
        structure, "pixel-aspect-ratio", 1, 1);
  return gst_caps_fixate (caps);
}

static CrColorMatrix
rgb_to_yuv (const GstVideoInfo *info)
{
  CrEncoding encoding = gst_cr_format_encoding (info);

  return cr_color_matrix_from_rgb (&encoding);
}

/* The shorter side of the picture as it is shown, in subpixels along one axis.
 * A pixel is n / d times as long on the other axis as on this one. */
static gint32
measure_short_side (gint along, gint across, gint n, gint d)
{
  gdouble side = MIN (along, (gdouble) across * n / d);

  return (gint32) (MAX (side, 1) * CR_SUBPIXELS + 0.5);
}

static gboolean
gst_cuda_triangle_src_set_caps (GstBaseSrc *src, GstCaps *caps)
{
  GstCudaTriangleSrc *self = GST_CUDA_TRIANGLE_SRC (src);
  GstVideoInfo info;

  if (!gst_cr_engine_check_caps_size (&self->engine, "output", caps) ||
      !gst_cr_video_info_from_caps (&info, caps))
    return FALSE;

  GST_OBJECT_LOCK (self);
  self->info = info;
  GST_OBJECT_UNLOCK (self);

  self->job = (CrJob){ .kind = CR_JOB_PATTERN,
    .dst = gst_cr_format_image (&info),
    .pattern = {
        .cancelled = &self->cancelled,
        .width = info.width,
        .height = info.height,
        .side_x = measure_short_side (
            info.width, info.height, info.par_d, info.par_n),
        .side_y = measure_short_side (
            info.height, info.width, info.par_n, info.par_d),
        .format = GST_VIDEO_INFO_IS_YUV (&info) ? CR_PATTERN_NV12
            : GST_VIDEO_INFO_HAS_ALPHA (&info)  ? CR_PATTERN_RGBA
                                                : CR_PATTERN_RGB,
        .to_yuv = rgb_to_yuv (&info),
        .cosited_x = info.chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED,
        .cosited_y = info.chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED,
    } };
  return gst_cr_engine_choose (
      &self->engine, &self->job, gst_cr_caps_memory (caps));
}

static gboolean
gst_cuda_triangle_src_decide_allocation (GstBaseSrc *src, GstQuery *query)
{
  GstCudaTriangleSrc *self = GST_CUDA_TRIANGLE_SRC (src);

  return gst_cr_engine_decide_pool (&self->engine, query, self->info.size);
}

static gboolean
gst_cuda_triangle_src_query (GstBaseSrc *src, GstQuery *query)
{
  GstCudaTriangleSrc *self = GST_CUDA_TRIANGLE_SRC (src);
  GstClockTime latency;

  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return gst_cr_engine_answer_query (&self->engine, query) ||
        GST_BASE_SRC_CLASS (parent_class)->query (src, query);

  /* One frame, as a camera would have. */
  GST_OBJECT_LOCK (self);
  latency = self->info.fps_n
      ? gst_util_uint64_scale (GST_SECOND, self->info.fps_d, self->info.fps_n)
      : 0;
  GST_OBJECT_UNLOCK (self);
  gst_query_set_latency (
      query, gst_base_src_is_live (src), latency, GST_CLOCK_TIME_NONE);
  return TRUE;
}

static void
gst_cuda_triangle_src_get_times (
    GstBaseSrc *src, GstBuffer *buffer, GstClockTime *start, GstClockTime *end)
{
  /* Only a live source waits for the clock. */
  *start = gst_base_src_is_live (src) ? GST_BUFFER_PTS (buffer)
                                      : GST_CLOCK_TIME_NONE;
  *end = GST_CLOCK_TIME_NONE;
}

static gboolean
gst_cuda_triangle_src_is_seekable (GstBaseSrc *src)
{
  return TRUE;
}

static gboolean
gst_cuda_triangle_src_do_seek (GstBaseSrc *src, GstSegment *segment)
{
  GstCudaTriangleSrc *self = GST_CUDA_TRIANGLE_SRC (src);

  segment->time = segment->start;
  self->timeline = (GstCrTimeline){ segment->position, segment->rate < 0 };
  return GST_CLOCK_TIME_IS_VALID (segment->position);
}

static GstFlowReturn
gst_cuda_triangle_src_fill (GstPushSrc *src, GstBuffer *buffer)
{
  GstCudaTriangleSrc *self = GST_CUDA_TRIANGLE_SRC (src);
  CrPattern *pattern = &self->job.pattern;
  GstCrTimeline before = self->timeline;
  GstFlowReturn flow;
  GstCrFrame out;

  if (!gst_cr_timeline_stamp (&self->timeline, &self->info, buffer))
    return GST_FLOW_EOS;
  gst_object_sync_values (GST_OBJECT (self), GST_BUFFER_PTS (buffer));

  GST_OBJECT_LOCK (self);
  pattern->count = (gint32) self->count;
  pattern->seed = self->seed;
  pattern->marker = self->marker;
  GST_OBJECT_UNLOCK (self);
  pattern->microseconds = GST_TIME_AS_USECONDS (GST_BUFFER_PTS (buffer));

  gst_cr_frame_init_video (&out, buffer, &self->info);
  flow = gst_cr_engine_run (&self->engine, &self->job, NULL, &out);
  if (flow == GST_FLOW_OK &&
      (gdouble) pattern->count * pattern->width * pattern->height >=
          SLOW_FRAME_WORK)
    flow = gst_cr_engine_wait (&self->engine);
  if (flow != GST_FLOW_OK || !g_atomic_int_get (&self->cancelled))
    return flow;

  /* The frame may be half drawn, so it is still the next one. */
  self->timeline = before;
  return GST_FLOW_FLUSHING;
}

static gboolean
gst_cuda_triangle_src_unlock (GstBaseSrc *src)
{
  g_atomic_int_set (&GST_CUDA_TRIANGLE_SRC (src)->cancelled, TRUE);
  return TRUE;
}

static gboolean
gst_cuda_triangle_src_unlock_stop (GstBaseSrc *src)
{
  g_atomic_int_set (&GST_CUDA_TRIANGLE_SRC (src)->cancelled, FALSE);
  return TRUE;
}

static GstFlowReturn
gst_cuda_triangle_src_alloc (
    GstBaseSrc *src, guint64 offset, guint size, GstBuffer **buffer)
{
  return gst_cr_engine_check_allocation (&GST_CUDA_TRIANGLE_SRC (src)->engine,
      GST_BASE_SRC_CLASS (parent_class)->alloc (src, offset, size, buffer));
}

static gboolean
gst_cuda_triangle_src_start (GstBaseSrc *src)
{
  return gst_cr_engine_start (&GST_CUDA_TRIANGLE_SRC (src)->engine);
}

static gboolean
gst_cuda_triangle_src_stop (GstBaseSrc *src)
{
  gst_cr_engine_stop (&GST_CUDA_TRIANGLE_SRC (src)->engine);
  return TRUE;
}

static void
gst_cuda_triangle_src_set_context (GstElement *element, GstContext *context)
{
  gst_cr_engine_set_context (&GST_CUDA_TRIANGLE_SRC (element)->engine, context);
  GST_ELEMENT_CLASS (parent_class)->set_context (element, context);
}

static void
gst_cuda_triangle_src_finalize (GObject *object)
{
  gst_cr_engine_clear (&GST_CUDA_TRIANGLE_SRC (object)->engine);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
install_properties (GObjectClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS,
                    live = flags | GST_PARAM_CONTROLLABLE |
      GST_PARAM_MUTABLE_PLAYING;

  gst_cr_engine_install_properties (klass);
  g_object_class_install_property (klass, PROP_COUNT,
      g_param_spec_uint ("count", "Count", "Number of triangles", 0, MAX_COUNT,
          DEFAULT_COUNT, live));
  g_object_class_install_property (klass, PROP_SEED,
      g_param_spec_uint ("seed", "Seed",
          "Picks the triangles' places, sizes, speeds and colours", 0,
          G_MAXUINT32, 0, live));
  g_object_class_install_property (klass, PROP_MARKER,
      g_param_spec_boolean ("marker", "Marker",
          "Draw an arrow that points up, with its barb on the right", FALSE,
          live));
  g_object_class_install_property (klass, PROP_IS_LIVE,
      g_param_spec_boolean ("is-live", "Is live",
          "Give frames at the pace of the clock, as a camera does", FALSE,
          flags));
}

static void
gst_cuda_triangle_src_class_init (GstCudaTriangleSrcClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseSrcClass *src_class = GST_BASE_SRC_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = gst_cuda_triangle_src_set_property;
  G_OBJECT_CLASS (klass)->get_property = gst_cuda_triangle_src_get_property;
  G_OBJECT_CLASS (klass)->finalize = gst_cuda_triangle_src_finalize;
  install_properties (G_OBJECT_CLASS (klass));

  gst_element_class_set_static_metadata (element_class, "CUDA triangle source",
      "Source/Video/Hardware",
      "Draws spinning triangles in GPU memory or on the CPU",
      "The cudarotate developers");
  gst_element_class_add_static_pad_template (element_class, &src_template);
  element_class->set_context = gst_cuda_triangle_src_set_context;

  src_class->start = gst_cuda_triangle_src_start;
  src_class->stop = gst_cuda_triangle_src_stop;
  src_class->unlock = gst_cuda_triangle_src_unlock;
  src_class->unlock_stop = gst_cuda_triangle_src_unlock_stop;
  src_class->get_caps = gst_cuda_triangle_src_get_caps;
  src_class->fixate = gst_cuda_triangle_src_fixate;
  src_class->set_caps = gst_cuda_triangle_src_set_caps;
  src_class->decide_allocation = gst_cuda_triangle_src_decide_allocation;
  src_class->query = gst_cuda_triangle_src_query;
  src_class->get_times = gst_cuda_triangle_src_get_times;
  src_class->is_seekable = gst_cuda_triangle_src_is_seekable;
  src_class->do_seek = gst_cuda_triangle_src_do_seek;
  src_class->alloc = gst_cuda_triangle_src_alloc;
  GST_PUSH_SRC_CLASS (klass)->fill = gst_cuda_triangle_src_fill;
}

static void
gst_cuda_triangle_src_init (GstCudaTriangleSrc *self)
{
  gst_cr_engine_init (&self->engine, GST_ELEMENT (self));
  self->count = DEFAULT_COUNT;
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}
