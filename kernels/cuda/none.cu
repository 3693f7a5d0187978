/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes the place of a module that the build leaves out. The driver finds no
 * kernel in it, and so the job goes to the CPU. */
