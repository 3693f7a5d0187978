/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How far a correction can go before a border shows. */
#pragma once

#include "geometry/content.h"

/* Half the content's sides, and the share of them that is given up. */
typedef struct
{
  CrPoint half;
  double margin;
} CrLeeway;

CrLeeway cr_leeway_new (const CrContent *content, double margin);

/* How much of the leeway a correction takes. Beyond 1 a border may show. */
double cr_leeway_used (const CrLeeway *leeway, CrPose correction);

/* The nearest correction that shows no border. */
CrPose cr_leeway_limit (const CrLeeway *leeway, CrPose correction);
