/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The summaries of a mesh's patches. */
#pragma once

#include "../mesh.h"

/* Fills in one row of patches from its nodes and margins, and raises the mesh's
 * greatest values to them. */
void cr_patches_summarize (CrMesh *mesh, uint8_t *tables, int row);
