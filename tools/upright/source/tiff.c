/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/tiff.h"

#include "source/source.h"

#include <tiffio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TIFF, TIFFClose)

static guint
get_short (TIFF *file, guint tag)
{
  guint16 value = 0;

  TIFFGetFieldDefaulted (file, tag, &value);
  return value;
}

static void
describe (TIFF *file, VipsImage *image)
{
  gdouble unit = get_short (file, TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER
      ? 10
      : 25.4;
  const void *profile;
  guint32 size;
  gfloat x, y;

  vips_image_set_int (
      image, VIPS_META_ORIENTATION, get_short (file, TIFFTAG_ORIENTATION));
  vips_image_set_int (image, VIPS_META_N_PAGES, TIFFNumberOfDirectories (file));
  if (TIFFGetField (file, TIFFTAG_ICCPROFILE, &size, &profile))
    vips_image_set_blob_copy (image, VIPS_META_ICC_NAME, profile, size);
  if (TIFFGetField (file, TIFFTAG_XRESOLUTION, &x) &&
      TIFFGetField (file, TIFFTAG_YRESOLUTION, &y)) {
    image->Xres = x / unit;
    image->Yres = y / unit;
  }
}

/* Asking for the file's own orientation leaves the picture as it is stored. */
static VipsImage *
decode (TIFF *file)
{
  g_autoptr (Image) image = vips_image_new_memory ();
  gboolean has_alpha = get_short (file, TIFFTAG_SAMPLESPERPIXEL) % 2 == 0 &&
      get_short (file, TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_SEPARATED;
  guint32 width = 0, height = 0;
  VipsImage *next;

  TIFFGetField (file, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField (file, TIFFTAG_IMAGELENGTH, &height);
  vips_image_init_fields (image, width, height, 4, VIPS_FORMAT_UCHAR,
      VIPS_CODING_NONE, VIPS_INTERPRETATION_sRGB, 1, 1);
  describe (file, image);
  if (MAX (width, height) > MAX_SIDE || vips_image_write_prepare (image) != 0 ||
      !TIFFReadRGBAImageOriented (file, width, height,
          (guint32 *) VIPS_IMAGE_ADDR (image, 0, 0),
          get_short (file, TIFFTAG_ORIENTATION), TRUE))
    return NULL;
  if (has_alpha ? IMAGE_STEP (image, vips_unpremultiply, NULL) &&
              IMAGE_STEP (image, vips_cast_uchar, NULL)
                : IMAGE_STEP (image, vips_extract_band, 0, "n", 3, NULL))
    return g_steal_pointer (&image);
  return NULL;
}

gboolean
tiff_read_if_rare (const Job *job, VipsImage **image)
{
  g_autoptr (TIFF) file = TIFFOpen (job->path, "r");
  guint compression = file ? get_short (file, TIFFTAG_COMPRESSION) : 0;

  if (!file ||
      !(compression == COMPRESSION_OJPEG ||
          (get_short (file, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
              compression != COMPRESSION_JPEG) ||
          (TIFFIsTiled (file) &&
              get_short (file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)))
    return FALSE;
  if (get_short (file, TIFFTAG_BITSPERSAMPLE) > 8)
    job_note (job, "the depth is now 8 bits");
  *image = decode (file);
  return TRUE;
}
