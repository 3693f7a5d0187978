/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudarotate._native: what a call's result is, and the call itself. */
#include "frames.h"
#include "settings.h"

#include "api/context.h"
#include "api/frame.h"

/* In the order of _native.pyi. */
enum
{
  IMAGE,
  LAYOUT,
  FORMAT,
  TO,
  SIZE,
  SETTINGS,
  OUT,
  STREAM,
  N_ARGUMENTS
};

typedef struct
{
  PyObject *const *args;
  Caller *caller;
  FrameSettings settings;
  Image image, result;
  Layout from, to;
  CrFrame in, out;
  CrType type; /* of the result */
  int width, height; /* as given, or 0 */
} Call;

/* Under the GIL. A call takes the latest, whose plan may be the one it needs.
 * They are never freed, since CUDA may shut down before Python does. */
static Caller *idle_callers;

static Caller *
take_caller (void)
{
  Caller *caller = idle_callers;

  if (caller) {
    idle_callers = caller->next;
    return caller;
  }
  caller = PyMem_Calloc (1, sizeof *caller);
  if (caller && (caller->context = cr_new ()))
    return caller;
  PyMem_Free (caller);
  return (Caller *) PyErr_NoMemory ();
}

static bool
read_size (Call *call)
{
  PyObject *size = call->args[SIZE];

  if (size == Py_None)
    return true;
  if (!PyArg_Parse (size, "(ii)", &call->width, &call->height))
    return fail (
        TypeError, "size must be a width and a height, as whole numbers");
  return (CR_MIN (call->width, call->height) >= 1 &&
             CR_MAX (call->width, call->height) <= CR_MAX_SIDE) ||
      fail (ValueError, "size is %dx%d, but each side must be 1 to %d pixels",
          call->width, call->height, CR_MAX_SIDE);
}

static bool
read_input (Call *call)
{
  const char *layout, *format;

  if (!read_text (call->args[LAYOUT], "layout", &layout) ||
      !read_text (call->args[FORMAT], "format", &format))
    return false;
  if (!layout || !layout_read (layout, &call->from))
    return fail (ValueError, "layout must be hwc, chw, nhwc or nchw, not %R",
        call->args[LAYOUT]);
  call->to = call->from;
  if (format && !(call->from.format = cr_format_find (format)))
    return fail (ValueError, "format %R is unknown", call->args[FORMAT]);
  if (!image_borrow (&call->image, call->args[IMAGE], false) ||
      !frame_from_image (&call->image, &call->from, &call->in))
    return false;
  call->in.colorimetry = call->settings.colorimetry;
  return true;
}

/* The type that `out` or the settings ask for, or else the image's. */
static bool
choose_type (Call *call)
{
  const char *name = call->settings.type;

  call->type = call->from.format ? CR_UINT8 : call->image.arrays->type;
  if (call->settings.normalizes && !cr_type_is_float (call->type))
    call->type = CR_FLOAT32;
  if (call->result.count)
    call->type = call->result.arrays->type;

  for (CrType type = CR_UINT8; name && type <= CR_FLOAT32; type++) {
    if (strcmp (name, cr_type_names[type]) == 0 &&
        (!call->result.count || type == call->type)) {
      call->type = type;
      return true;
    }
  }
  return !name ||
      fail (ValueError,
          "type must be uint8, uint16, float16 or float32, and that of any "
          "out");
}

static bool
choose_layout (Call *call)
{
  const bool is_array =
      cr_type_is_float (call->type) || call->settings.orders_channels;
  Layout named;
  const char *to;

  if (!read_text (call->args[TO], "to", &to))
    return false;
  call->to.has_channels = call->from.has_channels;
  if (to && layout_read (to, &named)) {
    call->to.channels_first = named.channels_first;
    call->to.has_items = named.has_items || call->from.has_items;
    return true;
  }
  if (to && !(call->to.format = cr_format_find (to)))
    return fail (
        ValueError, "to %R is neither a format nor a layout", call->args[TO]);
  if (!to && !is_array)
    call->to.format = call->from.format;

  /* Floats of R, G and B are an array. */
  if (to && is_array) {
    if (strcmp (to, "RGB") != 0 && strcmp (to, "RGBP") != 0)
      return fail (ValueError,
          "to must be a layout, RGB or RGBP for an array, not %R; "
          "channel_order gives BGR",
          call->args[TO]);
    call->to.channels_first |= call->to.format->n_layers > 1;
    call->to.format = NULL;
  }
  if (call->to.format) {
    call->to.has_items = call->from.has_items;
    call->type = format_type (call->to.format);
  }
  return true;
}

/* `out` may have an axis for one item or not. From video, whose `layout` says
 * nothing of channels, its shape shows where those are. */
static void
follow_out (Call *call)
{
  const Array *out = call->result.arrays;

  if (call->to.format)
    return;
  call->to.has_items =
      out->n_axes == 4 || (call->from.has_items && !call->from.has_channels);
  if (call->from.format && call->args[TO] == Py_None && out->n_axes > 2)
    call->to.channels_first |= out->shape[out->n_axes - 1] != 3;
}

static PyObject *
describe_result (Call *call)
{
  const CrFormat *format = call->to.format;

  call->out = (CrFrame){ .width = call->width,
    .height = call->height,
    .count = call->in.count,
    .channels = call->from.format ? 3 : call->in.channels };
  if (!call->width &&
      !check_status (call->caller,
          cr_output_size_for (call->caller->context, &call->in,
              format && format->sub_x, &call->out.width, &call->out.height)))
    return NULL;
  return Py_BuildValue ("sN", cr_type_names[call->type],
      frame_shapes (&call->out, &call->to, call->image.is_tuple));
}

static bool
fill_result (Call *call)
{
  void *stream = PyLong_AsVoidPtr (call->args[STREAM]);
  PyThreadState *thread;
  CrStatus status;

  follow_out (call);
  if (PyErr_Occurred () ||
      !frame_from_image (&call->result, &call->to, &call->out))
    return false;
  if (call->width &&
      (call->width != call->out.width || call->height != call->out.height))
    return fail (ValueError, "size is %dx%d, but out is %dx%d", call->width,
        call->height, call->out.width, call->out.height);
  call->out.colorimetry = call->settings.output_colorimetry;

  thread = PyEval_SaveThread ();
  status = cr_run (call->caller->context, &call->in, &call->out, stream);
  PyEval_RestoreThread (thread);
  return check_status (call->caller, status);
}

static PyObject *
serve (PyObject *const *args, Py_ssize_t n_args, bool has_out)
{
  Call call = { args, .image.name = "image", .result.name = "out" };
  PyObject *answer = NULL;

  if (n_args != (has_out ? N_ARGUMENTS : OUT) || !PyDict_Check (args[SETTINGS]))
    return PyErr_Format (
        PyExc_TypeError, "Call cudarotate.transform() instead");
  call.caller = take_caller ();
  if (!call.caller)
    return NULL;

  if (settings_apply (call.caller, args[SETTINGS], &call.settings) &&
      read_input (&call) && read_size (&call) &&
      (!has_out || image_borrow (&call.result, args[OUT], true)) &&
      choose_type (&call) && choose_layout (&call)) {
    if (!has_out)
      answer = describe_result (&call);
    else if (fill_result (&call))
      answer = Py_NewRef (Py_None);
  }
  image_release (&call.image);
  image_release (&call.result);
  call.caller->next = idle_callers;
  idle_callers = call.caller;
  return answer;
}

static PyObject *
describe (PyObject *module, PyObject *const *args, Py_ssize_t n_args)
{
  return serve (args, n_args, false);
}

static PyObject *
run (PyObject *module, PyObject *const *args, Py_ssize_t n_args)
{
  return serve (args, n_args, true);
}

#define METHOD(name) \
  { \
#name, (PyCFunction) (void (*)(void)) name, METH_FASTCALL, NULL \
  }

PyMODINIT_FUNC PyInit__native (void);

PyMODINIT_FUNC
PyInit__native (void)
{
  static PyMethodDef methods[] = { METHOD (describe), METHOD (run), { 0 } };
  static PyModuleDef module = { PyModuleDef_HEAD_INIT, "cudarotate._native",
    .m_size = -1, .m_methods = methods };

  return PyModule_Create (&module);
}
