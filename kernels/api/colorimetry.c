/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "api/colorimetry.h"

#include <string.h>

#define MAX_SD_HEIGHT 576

/* What a word settles. */
enum
{
  MATRIX = 1,
  LIGHT = 2,
  PRIMARIES = 4,
  RANGE = 8,
  SITE = 16,
  PREMULTIPLIED = 32,
};

typedef struct
{
  const char *name;
  unsigned settles;
  CrEncoding encoding;
} Word;

#define BT601 .kr = 0.299, .kb = 0.114
#define BT709 .kr = 0.2126, .kb = 0.0722
#define BT2020 .kr = 0.2627, .kb = 0.0593, .primaries = CR_PRIMARIES_BT2020
#define STANDARD (MATRIX | LIGHT | PRIMARIES)

static const Word known[] = {
  { "bt601", STANDARD, { BT601 } },
  { "bt709", STANDARD, { BT709 } },
  { "bt2020", STANDARD, { BT2020 } },
  { "bt2020-10", STANDARD, { BT2020 } },
  { "bt2100-pq", STANDARD, { BT2020, .transfer = CR_TRANSFER_PQ } },
  { "bt2100-hlg", STANDARD, { BT2020, .transfer = CR_TRANSFER_HLG } },
  { "sRGB", LIGHT | PRIMARIES | RANGE, { .full_range = true } },
  { "p3", PRIMARIES, { .primaries = CR_PRIMARIES_P3 } },
  { "adobe-rgb", PRIMARIES, { .primaries = CR_PRIMARIES_ADOBE_RGB } },
  { "full", RANGE, { .full_range = true } },
  { "limited", RANGE, { .full_range = false } },
  { "center", SITE, { .cosited_x = false } },
  { "left", SITE, { .cosited_x = true } },
  { "top", SITE, { .cosited_y = true } },
  { "top-left", SITE, { .cosited_x = true, .cosited_y = true } },
  { "premultiplied", PREMULTIPLIED, { 0 } },
};

static void
take (CrEncoding *to, const CrEncoding *from, unsigned parts)
{
  if (parts & MATRIX) {
    to->kr = from->kr;
    to->kb = from->kb;
  }
  if (parts & LIGHT)
    to->transfer = from->transfer;
  if (parts & PRIMARIES)
    to->primaries = from->primaries;
  if (parts & RANGE)
    to->full_range = from->full_range;
  if (parts & SITE) {
    to->cosited_x = from->cosited_x;
    to->cosited_y = from->cosited_y;
  }
}

static void
follow (CrEncoding *to, const CrEncoding *from)
{
  const CrFormat *in = from->format, *out = to->format;
  const bool is_yuv = out->model == CR_MODEL_YUV,
             repacks = in->model == out->model && in->depth == out->depth &&
      in->sub_x == out->sub_x && in->sub_y == out->sub_y;

  if (in->sub_x)
    take (to, from, SITE);
  if (cr_color_differs (to, from) && out->depth == 8 && !repacks) {
    take (to, &(CrEncoding){ BT709 }, is_yuv ? MATRIX : 0);
    return;
  }
  take (to, from, LIGHT | PRIMARIES);
  if (in->model == out->model)
    take (to, from, MATRIX | RANGE);
  else if (is_yuv && to->primaries == CR_PRIMARIES_BT2020)
    take (to, &(CrEncoding){ BT2020 }, MATRIX);
}

static const Word *
find (const char *name, size_t length)
{
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    if (strncmp (known[i].name, name, length) == 0 && !known[i].name[length])
      return &known[i];
  }
  return NULL;
}

bool
cr_colorimetry_read (const char *words, const CrFormat *format, int height,
    const CrColorimetry *input, const char *which, CrColorimetry *colorimetry,
    CrFailure *failure)
{
  const bool is_yuv = format->model == CR_MODEL_YUV,
             is_hd = is_yuv && height > MAX_SD_HEIGHT;
  CrEncoding *encoding = &colorimetry->encoding;

  *encoding =
      is_hd ? (CrEncoding){ BT709, .cosited_x = true } : (CrEncoding){ BT601 };
  encoding->format = format;
  encoding->full_range = !is_yuv;
  colorimetry->premultiplied = false;
  if (input)
    follow (encoding, &input->encoding);

  while (words && *(words += strspn (words, " "))) {
    const size_t length = strcspn (words, " ");
    const Word *word = find (words, length);

    if (!word)
      return cr_refuse (failure,
          "%s: the colorimetry has the unknown word \"%.*s\"", which,
          (int) CR_MIN (length, 60), words);
    take (encoding, &word->encoding, word->settles);
    colorimetry->premultiplied |=
        (word->settles & PREMULTIPLIED) && format->alpha_depth;
    words += length;
  }
  return true;
}
