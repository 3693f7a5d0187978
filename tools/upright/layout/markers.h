/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The markers of a JPEG's segments. */
#pragma once

enum
{
  MARKER_SOF0 = 0xc0, /* baseline */
  MARKER_SOF1 = 0xc1, /* sequential */
  MARKER_SOF2 = 0xc2, /* progressive */
  MARKER_RST0 = 0xd0,
  MARKER_RST7 = 0xd7,
  MARKER_SOI = 0xd8,
  MARKER_EOI = 0xd9,
  MARKER_SOS = 0xda,
  MARKER_APP0 = 0xe0,
  MARKER_APP1 = 0xe1,
  MARKER_COM = 0xfe,
};

/* Those three, and the same with arithmetic coding. */
#define MARKERS_OF_DCT_FRAMES "\xc0\xc1\xc2\xc9\xca"

/* The segments from APP0 on say nothing about the coded picture. */
#define MARKER_IS_METADATA(marker) ((marker) >= MARKER_APP0)

/* What the bodies of some of them start with. */
#define EXIF_PREFIX "Exif"
#define EXIF_PREFIX_SIZE 6 /* with two zeros */
#define XMP_PREFIX "http://ns.adobe.com/xap/1.0/"
