/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a bent map to the mesh that the back ends interpolate. The code is built
 * for each instruction set, which the build names in CR_ISA. None fuses or
 * reorders arithmetic, so all give the same mesh. */
#pragma once

#include "geometry/map.h"

typedef bool CrMeshBuilder (const CrMap *map, CrSize out, bool outlined,
    CrTables *tables, CrMesh *mesh);

CrMeshBuilder cr_build_mesh_baseline, cr_build_mesh_avx2;
