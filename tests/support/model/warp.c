/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The whole job. Each component of the input is filtered at the sites of each
 * component of the output, then converted, then laid over the background. */
#include "model.h"

#include <math.h>

typedef struct
{
  Map map;
  const Picture *in;
  gint lobes;
  gchar border; /* as a Filter's */
  gboolean colored, framed; /* background lies outside the picture; the frame */
  gboolean shows_outside[2], aligned, one_to_one, shrinks;
  gboolean windowed; /* each output row and column has a filter of its own */
} Job;

/* The map about one point of the output. */
typedef struct
{
  Pair at, across, down;
} Patch;

static gint
subsampling (const GstVideoInfo *info, gint c, gint axis)
{
  return 1 << (axis ? info->finfo->h_sub : info->finfo->w_sub)[c];
}

/* Where a component's first sample lies. */
static gdouble
site (const GstVideoInfo *info, gint c, gint axis)
{
  gboolean cosited = info->chroma_site &
      (axis ? GST_VIDEO_CHROMA_SITE_V_COSITED
            : GST_VIDEO_CHROMA_SITE_H_COSITED);

  return cosited ? 0.5 : subsampling (info, c, axis) / 2.0;
}

static gboolean
is_whole (gdouble value)
{
  return fabs (value - round (value)) < NOISE;
}

static Job
job_new (const Picture *in, const Recipe *recipe, const GstVideoInfo *out)
{
  Job job = { map_new (recipe, &in->info, out), in,
    .lobes = IS (interpolation, "bilinear") +
        2 * IS (interpolation, "bicubic") + 3 * IS (interpolation, "lanczos"),
    .framed = IS (canvas, "crop-fit") };
  const Map *map = &job.map;

  job.aligned = job.one_to_one = !map->bent;
  for (gint i = 0; i < 2; i++) {
    gdouble step = hypot (map->across.v[i], map->down.v[i]);

    for (gint corner = 0; corner < 4; corner++) {
      gdouble at = map_affine (map,
          (Pair){
              { corner & 1 ? out->width : 0, corner & 2 ? out->height : 0 } })
                       .v[i];

      job.shows_outside[i] |= map->bent || at < map->start.v[i] - NOISE ||
          at > map->end.v[i] + NOISE;
    }
    /* The least angle counts, so this allows only for the rounding of a sine.
     */
    job.aligned &=
        fabs (map->across.v[i] * map->down.v[i]) < 1e-12 * step * step;
    job.one_to_one &=
        job.aligned && fabs (step - 1) < NOISE && is_whole (map->origin.v[i]);
    job.shrinks |= step > map->turn_alone.v[i] + NOISE;
  }
  job.windowed =
      job.aligned && (job.lobes >= 2 || (job.shrinks && !recipe->aliased));
  job.colored = IS (border, "color");
  job.border =
      job.shows_outside[0] || job.shows_outside[1] ? recipe->border[0] : 'c';
  return job;
}

static Patch
patch_at (const Job *job, Pair point)
{
  Patch patch = { map_source (&job->map, point), job->map.across,
    job->map.down };

  if (job->map.bent) {
    Pair right = map_source (
             &job->map, (Pair){ { point.v[0] + 0.01, point.v[1] } }),
         below = map_source (
             &job->map, (Pair){ { point.v[0], point.v[1] + 0.01 } });

    for (gint i = 0; i < 2; i++) {
      patch.across.v[i] = (right.v[i] - patch.at.v[i]) * 100;
      patch.down.v[i] = (below.v[i] - patch.at.v[i]) * 100;
    }
  }
  return patch;
}

/* Input pixels along one axis, for each sample of the output's component. */
static gdouble
step_of (const Job *job, const Patch *patch, gint to, gint axis)
{
  return hypot (patch->across.v[axis] * subsampling (job->map.out, to, 0),
      patch->down.v[axis] * subsampling (job->map.out, to, 1));
}

static Axis
plan_axis (
    const Job *job, const Patch *patch, gint from, gint to, gint i, gint lobes)
{
  const Map *map = &job->map;
  gint sub = subsampling (map->in, from, i);
  gint start = map->bent ? 0 : (gint) map->start.v[i],
       end = map->bent ? (i ? map->in->height : map->in->width)
                       : (gint) map->end.v[i];
  gdouble step = step_of (job, patch, to, i) / sub,
          ratio = step_of (job, patch, 0, i);
  gboolean coarser =
      subsampling (map->out, to, 0) * subsampling (map->out, to, 1) >
      subsampling (map->in, from, 0) * subsampling (map->in, from, 1);
  gboolean shrinks =
      !map->recipe->aliased && (job->shrinks || map->bent) && ratio > 1 + NOISE;
  Axis axis = { start / sub, (end - start + sub - 1) / sub, .stretch = 1 };

  if (shrinks)
    axis.stretch = MAX (1, MIN (step, ratio * (coarser ? 2 : MIN (2, ratio))));
  else if (coarser &&
      (lobes == 3 || (lobes == 2 && job->aligned) ||
          (job->shrinks && !map->recipe->aliased)))
    axis.stretch = CLAMP (step, 1, 2);
  else if (coarser)
    axis.probe = (CLAMP (step, 1, 2) - 1) / 2;
  axis.drops_outside = job->windowed && (!job->one_to_one || lobes >= 2) &&
      (job->colored || !job->shows_outside[i]);
  axis.stretch = MIN (axis.stretch, axis.count);
  return axis;
}

gboolean
has_same_chroma (const GstVideoInfo *a, const GstVideoInfo *b)
{
  for (gint i = 0; i < 2; i++) {
    if (subsampling (a, 1, i) != subsampling (b, 1, i) ||
        site (a, 1, i) != site (b, 1, i))
      return FALSE;
  }
  return TRUE;
}

/* The middle of the pixels that a sample of the output serves. */
static Pair
middle (const Job *job, gint c, gint x, gint y)
{
  return (Pair){ { (x + 0.5) * subsampling (job->map.out, c, 0),
      (y + 0.5) * subsampling (job->map.out, c, 1) } };
}

/* Moves `at` onto a whole sample where chroma is permuted, wherever sited. */
static void
snap_to_lossless (const Job *job, const Patch *patch, gint from, gint to,
    gint x, gint y, Pair *at)
{
  Pair unsited;

  if (!job->one_to_one || from == 0 || to == 0 ||
      !has_same_chroma (job->map.in, job->map.out))
    return;
  unsited = map_source (&job->map, middle (job, to, x, y));
  for (gint i = 0; i < 2; i++) {
    gint sub = subsampling (job->map.in, from, i);

    unsited.v[i] = unsited.v[i] / sub - 0.5;
    if (!is_whole (unsited.v[i]) ||
        fabs (step_of (job, patch, to, i) - sub) > NOISE)
      return;
  }
  *at = unsited;
}

/* Where a border repeats a deeply shrunk picture, the filter may be narrower.
 */
static gboolean
is_far_out (const Filter *filter, Pair at)
{
  gboolean outside = FALSE;

  for (gint i = 0; i < 2; i++)
    outside |= at.v[i] < filter->axis[i].first - 0.5 ||
        at.v[i] > filter->axis[i].first + filter->axis[i].count - 0.5;
  return outside && MAX (filter->axis[0].stretch, filter->axis[1].stretch) > 4;
}

/* Filters the input's components that make component `to`, at sample (x, y) of
 * the output's component `grid`, and adds them to `codes` by a weight. Light is
 * converted for each pixel, and then the codes are the output's. */
static void
add_sample (const Job *job, gint to, gint grid, gint x, gint y, gdouble weight,
    gdouble *codes)
{
  const GstVideoInfo *in = job->map.in, *out = job->map.out;
  Patch patch = patch_at (job,
      (Pair){ { x * subsampling (out, grid, 0) + site (out, grid, 0),
          y * subsampling (out, grid, 1) + site (out, grid, 1) } });
  gboolean mixes = GST_VIDEO_INFO_IS_RGB (in) != GST_VIDEO_INFO_IS_RGB (out) ||
      in->colorimetry.matrix != out->colorimetry.matrix ||
      light_differs (in, out);
  /* Where pixels map one to one, a picture's chroma is always bilinear. */
  gint lobes = !job->one_to_one || job->map.recipe->tensor ? job->lobes : 1;
  gdouble own[4] = { 0 };

  for (gint from = 0; from < job->in->n_components; from++) {
    Filter filter = { job->in, from, lobes, job->border,
      .by_alpha = !job->one_to_one && from < 3 &&
          GST_VIDEO_INFO_HAS_ALPHA (in) && GST_VIDEO_INFO_HAS_ALPHA (out) };
    Pair at;

    if (from != to && !(mixes && from < 3 && to < 3))
      continue;
    for (gint i = 0; i < 2; i++) {
      filter.axis[i] = plan_axis (job, &patch, from, grid, i, filter.lobes);
      at.v[i] =
          (patch.at.v[i] - site (in, from, i)) / subsampling (in, from, i);
    }
    if (!job->colored && !job->aligned && is_far_out (&filter, at)) {
      own[from] = NAN;
      continue;
    }
    snap_to_lossless (job, &patch, from, grid, x, y, &at);
    own[from] = filter_at (&filter, at);
  }
  if (light_differs (in, out))
    convert_codes (in, out, job->map.recipe->source_peak, own);
  for (gint c = 0; c < 4; c++)
    codes[c] += weight * own[c];
}

/* Chroma from RGB, from packed 4:4:4 or from converted light is a mean of the
 * output's own pixels. */
static gboolean
is_made_from_pixels (const Job *job, gint c)
{
  const GstVideoInfo *in = job->map.in;

  return subsampling (job->map.out, c, 0) > 1 &&
      (GST_VIDEO_INFO_IS_RGB (in) || light_differs (in, job->map.out) ||
          (GST_VIDEO_INFO_IS_YUV (in) && GST_VIDEO_INFO_N_PLANES (in) == 1 &&
              subsampling (in, 1, 0) == 1));
}

/* A pixel's share in that mean: 1:2:1 about a cosited sample, or 1:1. Pixel 0
 * is the first that the sample serves. */
static gdouble
pixel_share (const GstVideoInfo *info, gint c, gint axis, gint pixel)
{
  gdouble distance = fabs (pixel + 0.5 - site (info, c, axis));

  if (subsampling (info, c, axis) == 1)
    return pixel == 0;
  return distance > 1 ? 0 : distance == 1 ? 0.25 : 0.5;
}

static gdouble
converted_sample (const Job *job, gint to, gint x, gint y)
{
  const GstVideoInfo *out = job->map.out;
  const gboolean relights = light_differs (job->map.in, out);
  gdouble codes[4] = { 0 };

  if (!is_made_from_pixels (job, to))
    add_sample (job, to, to, x, y, 1, codes);
  for (gint k = 0; is_made_from_pixels (job, to) && k < 9; k++) {
    gint i = k % 3 - 1, j = k / 3 - 1;
    gdouble weight = pixel_share (out, to, 0, i) * pixel_share (out, to, 1, j);

    if (weight > 0)
      add_sample (job, to, 0,
          CLAMP (x * subsampling (out, to, 0) + i, 0, out->width - 1),
          CLAMP (y * subsampling (out, to, 1) + j, 0, out->height - 1), weight,
          codes);
  }
  if (!relights)
    convert_codes (job->map.in, out, 0, codes);
  return codes[to];
}

/* How far a point is from a pair of edges, in samples: positive between them.
 */
static gdouble
depth_between (gdouble start, gdouble end, gdouble at, gdouble step)
{
  return MIN (at - start, end - at) / step;
}

/* An edge is one sample of the output soft. */
static gdouble
straight_coverage (const Job *job, gint c, gint x, gint y)
{
  const Map *map = &job->map;
  Pair point = middle (job, c, x, y);
  Patch patch = patch_at (job, point);
  gdouble coverage = 1;

  for (gint i = 0; i < 2 && job->colored; i++) {
    gdouble side = i ? map->out->height : map->out->width,
            depth = job->framed
        ? depth_between (-map->frame.v[i], map->frame.v[i],
              point.v[i] - side / 2, subsampling (map->out, c, i))
        : depth_between (map->start.v[i], map->end.v[i], patch.at.v[i],
              step_of (job, &patch, c, i));

    if (job->framed ? map->frame.v[i] < side / 2 - NOISE
                    : job->shows_outside[i])
      coverage *= CLAMP (depth + 0.5, 0, 1);
  }
  if (job->lobes == 0 || job->one_to_one)
    return fabs (coverage - 0.5) < 0.01 ? NAN : round (coverage);
  return coverage;
}

static gboolean
shows_picture (const Job *job, Pair point)
{
  const Map *map = &job->map;
  Pair upright = map_affine (map, point), source = map_source (map, point);
  const gint *crop = map->recipe->crop;
  gboolean crops = crop[0] || crop[1] || crop[2] || crop[3];

  for (gint i = 0; i < 2 && job->colored; i++) {
    /* Past the frame a lens may have more to show, unless a crop ends it. */
    if ((crops &&
            depth_between (map->start.v[i], map->end.v[i], upright.v[i], 1) <
                0) ||
        depth_between (
            0, i ? map->in->height : map->in->width, source.v[i], 1) < 0)
      return FALSE;
  }
  return !isnan (source.v[0]);
}

/* Known only where all that lies within two pixels agrees. */
static gdouble
bent_coverage (const Job *job, gint c, gint x, gint y)
{
  Pair point = middle (job, c, x, y);
  gboolean shows = shows_picture (job, point);

  for (gint i = 0; i < 8; i++) {
    Pair near = { { point.v[0] + 2 * cos (i * G_PI / 4),
        point.v[1] + 2 * sin (i * G_PI / 4) } };

    if (shows != shows_picture (job, near))
      return NAN;
  }
  return shows;
}

static gboolean
is_opaque (const Picture *picture)
{
  FOR_EACH_SAMPLE (picture) {
    if (c == GST_VIDEO_COMP_A &&
        AT (picture, c, x, y) < picture_max (picture, c))
      return FALSE;
  }
  return TRUE;
}

Picture *
resample (const Picture *in, const Recipe *recipe, const GstVideoInfo *info)
{
  Job job = job_new (in, recipe, info);
  Picture *out = picture_new (info);
  g_autoptr (Picture) coverages = picture_new (info);
  gboolean opaque = !GST_VIDEO_INFO_HAS_ALPHA (info) ||
      (recipe->background >> 24 == 255 && is_opaque (in));
  gdouble backgrounds[4] = { 0 };

  for (gint c = 0; c < out->n_components; c++)
    backgrounds[c] = background_code (info, recipe->background, c);

  FOR_EACH_SAMPLE (out) {
    gdouble coverage = AT (coverages, c, x, y) =
        c > 0 && info->finfo->w_sub[c] == info->finfo->w_sub[c - 1]
        ? AT (coverages, c - 1, x, y)
        : (job.map.bent ? bent_coverage : straight_coverage) (&job, c, x, y);
    gdouble contrast =
        coverage > 0 ? converted_sample (&job, c, x, y) - backgrounds[c] : 0;

    AT (out, c, x, y) = backgrounds[c] + coverage * contrast;
    if (coverage > 0 && coverage < 1 - NOISE) {
      /* Coverage comes in 256ths, and the sample was rounded before. */
      SLACK (out, c, x, y) = fabs (contrast) * 1.5 / 256 + 0.5;
      if (!opaque && c != GST_VIDEO_COMP_A)
        AT (out, c, x, y) = NAN;
    }
  }
  return out;
}
