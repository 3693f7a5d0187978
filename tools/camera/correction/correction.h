/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A correction is a cudarotate element that only holds property values, so the
 * element stays the one authority on names, types and ranges. */
#pragma once

#include <gst/gst.h>

typedef GstElement Correction;
#define correction_free gst_object_unref
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Correction, correction_free)

/* The element's defaults, but for canvas=fit. The plugin must be there. */
Correction *correction_new (void);

/* What a camera without saved settings starts with: canvas=crop-fit, so that an
 * angle leaves no black wedges. */
Correction *correction_new_initial (void);

Correction *correction_copy (Correction *correction);
void correction_assign (Correction *to, Correction *from);

/* Whether one property, or all of them, would be saved alike. */
gboolean correction_agrees (Correction *a, Correction *b, const gchar *name);
gboolean correction_equals (Correction *a, Correction *b);

/* For a property of any numeric type. */
gdouble correction_get_number (Correction *correction, const gchar *name);
void correction_set_number (
    Correction *correction, const gchar *name, gdouble number);

/* The GParamSpecs that a correction holds. */
GPtrArray *correction_list_properties (Correction *correction);

/* The element judges some values only as it starts. This asks it, but for the
 * lens file, which may be away for now. */
gboolean correction_check (Correction *correction, GError **error);

/* Gives properties their defaults; spaces part the names. */
void correction_reset (Correction *correction, const gchar *names);

/* A property's value as a user would type it; NULL for an unset string. */
gchar *correction_get_text (Correction *correction, const gchar *name);

/* Whether an enum property has the value with this nick. */
gboolean correction_is (
    Correction *correction, const gchar *name, const gchar *nick);
