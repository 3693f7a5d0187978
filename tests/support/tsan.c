/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GLib locks with bare futexes, which ThreadSanitizer cannot see. Linked into
 * the test program, these stand in front of GLib's calls and tell it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) \
  ({ \
    static void *_Atomic found; \
    (__typeof__ (&function)) (found ? found \
                                    : (found = dlsym (RTLD_NEXT, #function))); \
  })

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  gboolean signalled;

  __tsan_release (mutex);
  signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

typedef struct
{
  GstTaskPoolFunction function;
  gpointer data;
} Task;

static void
run_task (gpointer data)
{
  Task *task = data;

  __tsan_acquire (task);
  task->function (task->data);
  g_free (task);
}

/* The pool's queue takes its lock inside GLib, past the wrappers above. */
gpointer
gst_task_pool_push (GstTaskPool *pool, GstTaskPoolFunction func,
    gpointer user_data, GError **error)
{
  Task *task = g_new (Task, 1);

  *task = (Task){ func, user_data };
  __tsan_release (task);
  return REAL (gst_task_pool_push) (pool, run_task, task, error);
}
