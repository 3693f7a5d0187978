/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Hides from LeakSanitizer what libraries allocate before the program starts.
 * GLib loses its first quark table so. A suppression would need the whole stack
 * of every allocation, which makes the tests several times slower. */
#include <sanitizer/lsan_interface.h>

/* This section runs before the libraries' constructors. */
static void (*const before_libraries) (void)
    __attribute__ ((used, section (".preinit_array"))) = __lsan_disable;

__attribute__ ((constructor)) static void
after_libraries (void)
{
  __lsan_enable ();
}
