/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Maps and meshes alone, without elements or pixels. */
#include "views.h"

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_framing_tests ();
  add_bent_tests ();
  add_mesh_tests ();
  add_files_tests ();
  return g_test_run ();
}
