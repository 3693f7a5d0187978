/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames/deinterlacer.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

static gint
start (Deinterlacer *self, const AVFrame *frame)
{
  g_autofree gchar *description =
      g_strdup_printf ("buffer@entry=video_size=%dx%d:pix_fmt=%d:time_base=1/1,"
                       "bwdif=mode=send_frame:deint=interlaced,buffersink@exit",
          frame->width, frame->height, frame->format);
  gint status;

  self->width = frame->width;
  self->height = frame->height;
  self->format = frame->format;
  self->graph = allocated (avfilter_graph_alloc ());
  status =
      avfilter_graph_parse_ptr (self->graph, description, NULL, NULL, NULL);
  self->entry = avfilter_graph_get_filter (self->graph, "buffer@entry");
  self->exit = avfilter_graph_get_filter (self->graph, "buffersink@exit");
  return status < 0 ? status : avfilter_graph_config (self->graph, NULL);
}

static gint
filter (Deinterlacer *self, const AVFrame *frame, GQueue *frames)
{
  gint status = av_buffersrc_write_frame (self->entry, frame);

  while (status >= 0) {
    g_autoptr (AVFrame) whole = allocated (av_frame_alloc ());

    status = av_buffersink_get_frame (self->exit, whole);
    if (status < 0)
      break;
    /* The filter counts time in fields. */
    whole->pts /= 2;
    g_queue_push_tail (frames, g_steal_pointer (&whole));
  }
  return status == AVERROR (EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

gboolean
deinterlacer_push (
    Deinterlacer *self, const AVFrame *frame, GQueue *frames, GError **error)
{
  gint status = 0;

  if (self->graph &&
      (!frame || frame->width != self->width || frame->height != self->height ||
          frame->format != self->format)) {
    status = filter (self, NULL, frames);
    deinterlacer_clear (self);
  }
  if (status >= 0 && frame && !self->graph && frame_fields (frame))
    status = start (self, frame);
  if (status >= 0 && self->graph)
    status = filter (self, frame, frames);
  else if (frame)
    g_queue_push_tail (frames, allocated (av_frame_clone (frame)));
  return status >= 0 || FAIL_AV (error, status, "it cannot be deinterlaced");
}

void
deinterlacer_clear (Deinterlacer *self)
{
  avfilter_graph_free (&self->graph);
}
