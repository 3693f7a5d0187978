/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudarotate's pictures beside the model's. */
#pragma once

#include "rig.h"

/* With a random matrix, range and chroma site. */
GstVideoInfo random_video_info (GstVideoFormat format, gint width, gint height);

/* Noise of 32 codes, or codes of 10 bits if `deep`, about a random colour. On
 * it, positions in 256ths cost a small part of such a code. */
Picture *picture_new_gentle_noise (const GstVideoInfo *info, gboolean deep);

/* Makes alpha noise too, but leaves enough for every colour to count. */
void picture_make_translucent (Picture *picture);

/* In 16 bits: red and green tell where a pixel's centre is, and blue is full.
 */
Picture *picture_new_coordinates (gint width, gint height);
#define CODES_A_PIXEL 32

gboolean is_deep (const GstVideoInfo *info);

/* What downstream asks for. The size is left free unless the canvas scales. */
GstCaps *caps_for (const Recipe *recipe, const GstVideoInfo *out);

/* One picture through a new element, with `more` properties. */
Picture *render (const Picture *input, const Recipe *recipe,
    const GstVideoInfo *out, const gchar *more);

/* Holds the target to the model, and to the CPU's bytes. The tolerance is in
 * 255ths. */
void assert_renders_right (const Picture *input, const Recipe *recipe,
    const GstVideoInfo *out, gdouble tolerance);

/* The standard deviation of the first component, in the middle half. */
gdouble picture_contrast (const Picture *picture);
