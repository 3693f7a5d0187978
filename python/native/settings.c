/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "settings.h"

#include "api/options.h"

/* Corners for each item are lists of lists of points. */
#define MAX_DEPTH 3
#define MAX_NUMBERS (8 * CR_MAX_BATCH)

bool
read_text (PyObject *object, const char *name, const char **text)
{
  Py_ssize_t length;

  *text = NULL;
  if (object == Py_None)
    return true;
  if (!PyUnicode_Check (object))
    return fail (
        TypeError, "%s must be a str, not %s", name, Py_TYPE (object)->tp_name);
  *text = PyUnicode_AsUTF8AndSize (object, &length);
  return (*text && strlen (*text) == (size_t) length) ||
      fail (ValueError, "%s is not plain text", name);
}

/* Python has _ for the - in a setting's name. */
static void
respell (char *text, const char *name)
{
  for (char *at = text; (at = strstr (at, name));) {
    for (const char *letter = name; *letter; letter++, at++)
      *at = *letter == '-' ? '_' : *letter;
  }
}

bool
check_status (const Caller *caller, CrStatus status)
{
  const char *error = cr_error (caller->context);
  const bool of_image = strncmp (error, "in:", 3) == 0;
  CrFailure copy;

  if (status == CR_OK)
    return true;
  cr_fail (&copy, status, "%s%s", of_image ? "image" : "",
      error + (of_image ? 2 : 0));
  for (int i = 0; cr_option_name (i); i++)
    respell (copy.text, cr_option_name (i));
  PyErr_Format (status == CR_ERROR_ARGUMENT ? PyExc_ValueError
          : status == CR_ERROR_MEMORY       ? PyExc_MemoryError
                                            : PyExc_RuntimeError,
      "%s", copy.text);
  return false;
}

static bool
append_number (Caller *caller, const char *name, PyObject *value)
{
  const double number = PyFloat_AsDouble (value);

  if (number == -1 && PyErr_Occurred ())
    return PyLong_Check (value)
        ? fail (ValueError, "%s is too large", name)
        : fail (TypeError,
              "%s must be a number or a name, or a sequence of those, not %s",
              name, Py_TYPE (value)->tp_name);
  if (caller->count == MAX_NUMBERS)
    return fail (ValueError, "%s has too many numbers", name);
  if (caller->count == caller->room) {
    const size_t room = 2 * caller->room + 16;
    double *numbers = PyMem_Realloc (caller->numbers, room * sizeof *numbers);

    if (!numbers)
      return PyErr_NoMemory ();
    caller->numbers = numbers;
    caller->room = room;
  }
  caller->numbers[caller->count++] = number;
  return true;
}

static bool
is_list (PyObject *value)
{
  return PyList_Check (value) || PyTuple_Check (value);
}

static bool
append (Caller *caller, const char *name, PyObject *value, int depth)
{
  static PyObject *tolist;
  PyObject *plain;
  bool done = true;

  if (PyFloat_Check (value) || PyLong_Check (value) || depth > MAX_DEPTH)
    return append_number (caller, name, value);
  if (!tolist && !(tolist = PyUnicode_InternFromString ("tolist")))
    return false;
  if (is_list (value) || PyRange_Check (value))
    plain = PySequence_Tuple (value);
  else if (PyObject_HasAttr (value, tolist))
    plain = PyObject_CallMethodNoArgs (value, tolist);
  else
    return append_number (caller, name, value);
  if (!plain)
    return false;

  if (!is_list (plain))
    done = append_number (caller, name, plain);
  for (Py_ssize_t i = 0;
       done && is_list (plain) && i < PySequence_Fast_GET_SIZE (plain); i++)
    done =
        append (caller, name, PySequence_Fast_GET_ITEM (plain, i), depth + 1);
  Py_DECREF (plain);
  return done;
}

static bool
set_names (Caller *caller, const char *name, PyObject *value)
{
  PyObject *comma = PyUnicode_FromString (","),
           *joined = comma ? PyUnicode_Join (comma, value) : NULL;
  const char *text;
  const bool done =
      (joined || fail (TypeError, "%s mixes names with other values", name)) &&
      read_text (joined, name, &text) &&
      check_status (caller, cr_set (caller->context, name, text));

  Py_XDECREF (comma);
  Py_XDECREF (joined);
  return done;
}

static bool
set (Caller *caller, const char *name, PyObject *value)
{
  const char *text;

  if (PyUnicode_Check (value) || value == Py_None)
    return read_text (value, name, &text) &&
        check_status (caller, cr_set (caller->context, name, text));
  if (is_list (value) && PySequence_Fast_GET_SIZE (value) > 0 &&
      PyUnicode_Check (PySequence_Fast_GET_ITEM (value, 0)))
    return set_names (caller, name, value);

  caller->count = 0;
  return append (caller, name, value, 0) &&
      (caller->count > 0 || fail (ValueError, "%s is empty", name)) &&
      check_status (caller,
          cr_set_numbers (
              caller->context, name, caller->numbers, caller->count));
}

bool
settings_apply (Caller *caller, PyObject *settings, FrameSettings *frames)
{
  PyObject *key, *value;

  *frames = (FrameSettings){ 0 };
  cr_reset (caller->context);
  for (Py_ssize_t at = 0; PyDict_Next (settings, &at, &key, &value);) {
    const char *name, **text;

    if (!read_text (key, "a setting's name", &name) || !name)
      return false;
    text = strcmp (name, "colorimetry") == 0       ? &frames->colorimetry
        : strcmp (name, "output_colorimetry") == 0 ? &frames->output_colorimetry
        : strcmp (name, "type") == 0               ? &frames->type
                                                   : NULL;
    if (text ? !read_text (value, name, text) : !set (caller, name, value)) {
      /* Only an unknown setting refuses its default. */
      if (!text && cr_set (caller->context, name, NULL) != CR_OK)
        return fail (TypeError,
            "transform() got an unexpected keyword argument '%s'", name);
      return false;
    }
    if (value != Py_None) {
      frames->normalizes |= !strcmp (name, "scale") || !strcmp (name, "mean") ||
          !strcmp (name, "std");
      frames->orders_channels |= !strcmp (name, "channel_order");
    }
  }
  return true;
}
