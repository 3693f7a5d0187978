/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/boxes.h"

#include "sphere.h"

#include <fcntl.h>
#include <unistd.h>

#define XMP_UUID \
  "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac"
#define ENGLISH 0x15c7

static Span
find_xmp (const Layout *layout)
{
  FOR_EACH_PART (box, layout)
  {
    if (g_str_equal (box->code, "XMP_"))
      return box->body;
    if (g_str_equal (box->code, "uuid") &&
        span_starts_with (box->body, XMP_UUID))
      return span_after (box->body, strlen (XMP_UUID));
  }
  return (Span){ 0 };
}

static gboolean
append_xmp (int fd, Span xmp)
{
  guint8 head[24] = "....uuid" XMP_UUID;

  GST_WRITE_UINT32_BE (head, sizeof head + xmp.size);
  return xmp.size == 0 ||
      (lseek (fd, 0, SEEK_END) >= 0 && write_all (fd, head, sizeof head) &&
          write_all (fd, xmp.data, xmp.size));
}

/* It takes the room of FFmpeg's own box, so that nothing moves. A long one
 * loses its altitude, which starts at the third sign. */
static gboolean
replace_place (int fd, const Layout *output, const gchar *place)
{
  const Part *box = layout_find (output, "loci");
  g_autofree gchar *text = g_strdup (place), *bytes = NULL;
  gchar *altitude;

  if (!box || !place)
    return TRUE;
  if (strlen (text) > MAX_PLACE_LENGTH) {
    g_ascii_strtod (text, &altitude);
    g_ascii_strtod (altitude, &altitude);
    g_strlcpy (altitude, "/", strlen (altitude) + 1);
  }
  if (4 + strlen (text) > box->body.size)
    return TRUE;
  bytes = g_malloc0 (box->whole.size);
  g_strlcpy (bytes, "\251xyz", box->whole.size);
  GST_WRITE_UINT16_BE (bytes + 4, strlen (text));
  GST_WRITE_UINT16_BE (bytes + 6, ENGLISH);
  g_strlcpy (bytes + 8, text, box->whole.size - 8);
  return pwrite (fd, bytes, box->whole.size - 4,
             box->whole.data + 4 - output->all.data) >= 0;
}

gboolean
boxes_amend (
    const Job *job, const gchar *place, gboolean loses_sphere, GError **error)
{
  const gchar *path = partial_path (job->output);
  g_autoptr (Layout) output = layout_read (path, error);
  const Span xmp = find_xmp (job->input);
  gboolean done;
  int fd;

  if (!output)
    return FALSE;
  fd = open (path, O_WRONLY | O_CLOEXEC);
  done =
      (layout_find (job->input, "loci") || replace_place (fd, output, place)) &&
      ((loses_sphere && sphere_is_in_xmp (xmp)) || append_xmp (fd, xmp));
  if (!done)
    (void) FAIL (error, "the output cannot be written: %s", g_strerror (errno));
  close (fd);
  return done;
}
