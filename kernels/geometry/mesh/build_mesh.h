/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a bent map to the mesh that the back ends interpolate. The code is built
 * for each instruction set, which the build names in CR_ISA. None fuses or
 * reorders arithmetic, so all give the same mesh. */
#pragma once

#include "core/pass.h"
#include "core/tables.h"
#include "geometry/map.h"

typedef bool CrMeshBuilder (const CrMap *map, const CrGrid grids[CR_MAX_GRIDS],
    bool on_background, CrTables *tables, CrMesh *mesh);

CrMeshBuilder cr_build_mesh_baseline, cr_build_mesh_avx2;

/* Adds a bent map's mesh to `tables`, or returns false for lack of memory.
 * With `on_background`, its margins mark every edge of the picture, and a
 * `framed` map's frame. Otherwise a border fills in round the picture, and they
 * mark only what is cropped and what the lens cannot see. */
static inline bool
cr_map_build_mesh (const CrMap *map, const CrGrid grids[CR_MAX_GRIDS],
    bool on_background, CrTables *tables, CrMesh *mesh)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    return cr_build_mesh_avx2 (map, grids, on_background, tables, mesh);
#endif
  return cr_build_mesh_baseline (map, grids, on_background, tables, mesh);
}
