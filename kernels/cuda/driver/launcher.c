/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/driver/launcher.h"

#include <stdlib.h>
#include <string.h>

#define MIN_TABLE_BYTES 4096

/* One copy on the device is enough: an upload takes its turn behind the
 * launches that read the table before it. */
const uint8_t *
cr_device_table_upload (CrDeviceTable *table, const CrTables *tables,
    CUstream stream, CrFailure *failure)
{
  CrBlock *pinned = &table->slots[table->next_slot].pinned;
  CUevent *uploaded = &table->slots[table->next_slot].uploaded;
  const int32_t size = (int32_t) tables->size;
  size_t room = MIN_TABLE_BYTES;
  CUDA_MEMCPY2D copy;
  CrPlane from, to;

  if (table->is_loaded && table->serial == tables->serial)
    return table->device.data;
  table->is_loaded = false;

  /* Doubling keeps a table that grows with a slow zoom from allocating. */
  while (room < tables->size)
    room *= 2;
  if (!cr_event_wait (*uploaded, failure) ||
      !cr_block_reserve (pinned, CR_BLOCK_PINNED, room, failure) ||
      !cr_block_reserve (&table->device, CR_BLOCK_DEVICE, room, failure))
    return NULL;

  memcpy (pinned->data, tables->bytes, size);
  from = to = (CrPlane){ pinned->data, size, size, 1 };
  to.data = table->device.data;
  copy = cr_plane_copy (&to, CU_MEMORYTYPE_DEVICE, &from, CU_MEMORYTYPE_HOST);
  if (!cr_cuda_check (cr_driver.cuMemcpy2DAsync (&copy, stream),
          "copy a table to the GPU", failure) ||
      !cr_event_record (uploaded, stream, failure))
    return NULL;

  table->next_slot = (table->next_slot + 1) % CR_TABLES_IN_FLIGHT;
  table->serial = tables->serial;
  table->is_loaded = true;
  return table->device.data;
}

void
cr_launcher_plan (
    CrLauncher *launcher, const CrJob *job, int multiprocessors, bool over_bus)
{
  /* Only a test pattern has no tables, and its launch takes no planning. */
  const uint64_t serial = job->tables ? job->tables->serial : 0;
  CrGpuTarget target = { .multiprocessors = multiprocessors,
    .over_bus = over_bus };

  if (launcher->launch.path && serial == launcher->planned_serial &&
      over_bus == launcher->is_planned_over_bus)
    return;
  target.skipped_path = getenv ("CUDAROTATE_SKIP_PATH");
  cr_launch_plan (job, &target, &launcher->launch);
  launcher->planned_serial = serial;
  launcher->is_planned_over_bus = over_bus;
}

bool
cr_launcher_run (CrLauncher *launcher, const CrJob *job, CrBand band,
    CUstream stream, CrFailure *failure)
{
  const uint8_t *tables = NULL;

  if (launcher->launch.needs_tables) {
    tables =
        cr_device_table_upload (&launcher->table, job->tables, stream, failure);
    if (!tables)
      return false;
  }
  cr_launch_bind (job, tables, band, &launcher->launch);
  return cr_kernels_launch (
      &launcher->kernels, &launcher->launch, stream, failure);
}

bool
cr_launcher_clear (CrLauncher *launcher, CrFailure *failure)
{
  CrDeviceTable *table = &launcher->table;
  bool done = cr_kernels_unload (&launcher->kernels, failure);

  for (int i = 0; i < CR_TABLES_IN_FLIGHT; i++) {
    done &= cr_block_clear (&table->slots[i].pinned, failure);
    done &= cr_event_clear (&table->slots[i].uploaded, failure);
  }
  done &= cr_block_clear (&table->device, failure);
  *launcher = (CrLauncher){ 0 };
  return done;
}
