/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Settings, random and as text. */
#include "model.h"

#include "../target.h"

Recipe
random_recipe (void)
{
  static const gchar *const flips[] = { "none", "horizontal", "vertical" };
  static const gchar *const canvases[] = { "keep", "expand", "crop", "fit",
    "fill" };
  static const gchar *const filters[] = { "nearest", "bilinear", "bicubic" };
  static const gchar *const borders[] = { "color", "color", "clamp", "mirror",
    "wrap" };
  Recipe recipe = RECIPE ();

  recipe.direction = random_int (0, 7);
  recipe.flip = random_item (flips);
  recipe.canvas = random_item (canvases);
  recipe.interpolation = random_item (filters);
  recipe.border = random_item (borders);
  recipe.angle = g_test_rand_double_range (-400, 400);
  recipe.center_x = g_test_rand_double ();
  recipe.center_y = g_test_rand_double ();
  recipe.background = (guint32) g_test_rand_int ();
  return recipe;
}

void
randomize_framing (Recipe *recipe, const GstVideoInfo *in)
{
  static const gchar *const canvases[] = { "keep", "fit", "fill", "stretch",
    "crop-fit" };
  gint most = (MIN (in->width, in->height) - 1) / 6;

  recipe->canvas = random_item (canvases);
  recipe->aliased = random_int (0, 3) == 0;
  if (random_int (0, 3) == 0)
    recipe->interpolation = "lanczos";
  for (gint side = 0; side < 4; side++)
    recipe->crop[side] = g_test_rand_bit () ? 2 * random_int (0, most) : 0;
  if (g_test_rand_bit ())
    recipe->zoom = g_test_rand_double_range (0.6, 3);
  if (g_test_rand_bit ()) {
    recipe->pan_x = g_test_rand_double_range (-1, 1);
    recipe->pan_y = g_test_rand_double_range (-1, 1);
  }
}

void
randomize_bend (Recipe *recipe)
{
  gint steps = random_int (1, 7);

  if (steps & 1) {
    recipe->lens_k1 = g_test_rand_double_range (-0.2, 0.2);
    recipe->lens_k2 = g_test_rand_double_range (-0.02, 0.05);
  }
  if (steps & 2) {
    recipe->yaw = g_test_rand_double_range (-15, 15);
    recipe->pitch = g_test_rand_double_range (-15, 15);
  }
  for (gint i = 0; steps & 4 && i < 8; i++)
    recipe->corners[i] += g_test_rand_double_range (-0.1, 0.1);
}

static gboolean
recipe_has_corners (const Recipe *recipe)
{
  for (gint i = 0; i < 8; i++) {
    if (recipe->corners[i] != RECIPE ().corners[i])
      return TRUE;
  }
  return FALSE;
}

gboolean
recipe_bends (const Recipe *recipe)
{
  return recipe->lens || recipe->lens_k1 != 0 || recipe->lens_k2 != 0 ||
      recipe->yaw != 0 || recipe->pitch != 0 || recipe_has_corners (recipe);
}

static gchar *
spell (const Recipe *recipe, gboolean with_defaults)
{
  const struct
  {
    const gchar *name;
    gdouble value, usual;
  } numbers[] = { { "angle", recipe->angle, 0 },
    { "center-x", recipe->center_x, 0.5 },
    { "center-y", recipe->center_y, 0.5 }, { "crop-left", recipe->crop[0], 0 },
    { "crop-right", recipe->crop[1], 0 }, { "crop-top", recipe->crop[2], 0 },
    { "crop-bottom", recipe->crop[3], 0 }, { "zoom", recipe->zoom, 1 },
    { "pan-x", recipe->pan_x, 0 }, { "pan-y", recipe->pan_y, 0 },
    { "lens-k1", recipe->lens_k1, 0 }, { "lens-k2", recipe->lens_k2, 0 },
    { "yaw", recipe->yaw, 0 }, { "pitch", recipe->pitch, 0 },
    { "source-peak", recipe->source_peak, 0 } };
  GString *text = g_string_new (NULL);

  g_string_printf (text,
      "video-direction=%d flip=%s canvas=%s interpolation=%s border=%s "
      "background=%u",
      recipe->direction, recipe->flip, recipe->canvas, recipe->interpolation,
      recipe->border, recipe->background);
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++) {
    if (i < 3 || with_defaults || numbers[i].value != numbers[i].usual)
      g_string_append_printf (
          text, " %s=%.17g", numbers[i].name, numbers[i].value);
  }
  if (with_defaults || recipe->aliased)
    g_string_append_printf (
        text, " antialias=%s", recipe->aliased ? "false" : "true");
  for (gint i = 0; i < 8 && (with_defaults || recipe_has_corners (recipe)); i++)
    g_string_append_printf (text, "%s%.17f%s", i ? "," : " corners=<",
        recipe->corners[i], i == 7 ? ">" : "");
  return g_string_free (text, FALSE);
}

gchar *
recipe_properties (const Recipe *recipe)
{
  return spell (recipe, FALSE);
}

void
recipe_apply (const Recipe *recipe, GstElement *element)
{
  g_autofree gchar *text = spell (recipe, TRUE);

  set_properties (element, text);
  g_object_set (
      element, "lens-file", recipe->lens ? recipe->lens->path : NULL, NULL);
}
