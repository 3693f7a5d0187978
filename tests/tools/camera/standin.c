/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Preloaded, this makes /dev/zero a V4L2 camera that the real v4l2src can read.
 * Files in the folder $CAMERA_STANDIN steer it:
 *
 *   video0 to video9  a link to /dev/zero, there while it is plugged in
 *   card              its name
 *   modes             lines such as "YUYV 640 360 30", each of another format
 *   YUYV, MJPG, ...   the picture
 *   loopback, port    it is v4l2loopback's; it is a port of an image processor
 *   busy, locked      another program streams it; it may not be opened
 *   stamped           a YUYV picture's centre tells when it was taken
 *
 * /dev/full is a second sensor on the same bus, steered from the folder second.
 */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "stamp.h"

#define REAL(name) ((__typeof__ (&name)) dlsym (RTLD_NEXT, #name))

typedef struct
{
  char format[8];
  unsigned width, height, rate;
} Mode;

/* The sensor that the present call is about. */
static _Thread_local bool is_second;
static Mode chosen_modes[2];
#define chosen chosen_modes[is_second]

static const char *
in_folder (const char *name)
{
  static _Thread_local char path[PATH_MAX];

  snprintf (path, sizeof path, "%s/%s", getenv ("CAMERA_STANDIN"), name);
  return path;
}

static const char *
of_sensor (const char *name)
{
  char place[NAME_MAX];

  snprintf (place, sizeof place, "%s%s", is_second ? "second/" : "", name);
  return in_folder (place);
}

static bool
is_marked (const char *name)
{
  return access (of_sensor (name), F_OK) == 0;
}

static ssize_t
read_file (const char *name, void *bytes, size_t room)
{
  FILE *file = fopen (of_sensor (name), "rb");
  size_t size = fread (bytes, 1, room, file);

  fclose (file);
  return size;
}

static bool
is_camera (int fd)
{
  struct stat file;

  if (fstat (fd, &file) != 0)
    return false;
  is_second = file.st_rdev == makedev (1, 7);
  return is_second || file.st_rdev == makedev (1, 5);
}

static int
refuse (int code)
{
  errno = code;
  return -1;
}

static unsigned
fourcc (const Mode *mode)
{
  const char *c = mode->format;

  return v4l2_fourcc (c[0], c[1], c[2], c[3]);
}

/* Finds a mode by its format or, if that is 0, by its place. */
static bool
find_mode (unsigned format, unsigned place, Mode *mode)
{
  FILE *file = fopen (of_sensor ("modes"), "r");
  bool is_found = false;

  for (unsigned i = 0; !is_found &&
       fscanf (file, "%4s %u %u %u", mode->format, &mode->width, &mode->height,
           &mode->rate) == 4;
       i++)
    is_found = format ? fourcc (mode) == format : i == place;
  fclose (file);
  return is_found;
}

static int
try_format (struct v4l2_pix_format *picture, Mode *mode)
{
  unsigned pixel_size;

  if (!find_mode (picture->pixelformat, 0, mode))
    find_mode (0, 0, mode);
  pixel_size = fourcc (mode) == V4L2_PIX_FMT_YUYV ? 2 : 1;
  *picture = (struct v4l2_pix_format){ .width = mode->width,
    .height = mode->height,
    .pixelformat = fourcc (mode),
    .field = V4L2_FIELD_NONE,
    .bytesperline = pixel_size * mode->width,
    .sizeimage = pixel_size * mode->width * mode->height,
    .colorspace = V4L2_COLORSPACE_SRGB };
  return 0;
}

static int
answer (unsigned request, void *argument)
{
  struct v4l2_capability *about = argument;
  struct v4l2_fmtdesc *format = argument;
  struct v4l2_frmsizeenum *size = argument;
  struct v4l2_frmivalenum *interval = argument;
  struct v4l2_format *picture = argument;
  Mode mode;

  switch (request) {
    case VIDIOC_QUERYCAP:
      *about = (struct v4l2_capability){ .driver = "standin",
        .bus_info = "usb-1",
        .device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_READWRITE };
      if (is_marked ("loopback"))
        memcpy (about->driver, "v4l2 loopback", sizeof "v4l2 loopback");
      if (is_marked ("port"))
        about->device_caps |= V4L2_CAP_IO_MC;
      about->capabilities = about->device_caps | V4L2_CAP_DEVICE_CAPS;
      read_file ("card", about->card, sizeof about->card - 1);
      return 0;
    case VIDIOC_ENUM_FMT:
      if (!find_mode (0, format->index, &mode))
        return refuse (EINVAL);
      format->pixelformat = fourcc (&mode);
      return 0;
    case VIDIOC_ENUM_FRAMESIZES:
      if (size->index || !find_mode (size->pixel_format, 0, &mode))
        return refuse (EINVAL);
      size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
      size->discrete =
          (struct v4l2_frmsize_discrete){ mode.width, mode.height };
      return 0;
    case VIDIOC_ENUM_FRAMEINTERVALS:
      if (interval->index || !find_mode (interval->pixel_format, 0, &mode))
        return refuse (EINVAL);
      interval->type = V4L2_FRMIVAL_TYPE_DISCRETE;
      interval->discrete = (struct v4l2_fract){ 1, mode.rate };
      return 0;
    case VIDIOC_G_FMT:
    case VIDIOC_TRY_FMT:
      return try_format (&picture->fmt.pix, &mode);
    case VIDIOC_S_FMT:
      if (is_marked ("busy"))
        return refuse (EBUSY);
      return try_format (&picture->fmt.pix, &chosen);
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM:
      ((struct v4l2_streamparm *) argument)->parm.capture =
          (struct v4l2_captureparm){ .capability = V4L2_CAP_TIMEPERFRAME,
            .timeperframe = { 1, chosen.rate } };
      return 0;
    default:
      return refuse (ENOTTY);
  }
}

int
ioctl (int fd, unsigned long request, ...)
{
  va_list arguments;
  void *argument;

  va_start (arguments, request);
  argument = va_arg (arguments, void *);
  va_end (arguments);
  return is_camera (fd) ? answer (request, argument)
                        : REAL (ioctl) (fd, request, argument);
}

static void
stamp (unsigned char *pixels, long taken)
{
  for (size_t y = chosen.height / 2 - 16; y < chosen.height / 2 + 16; y++)
    memset (&pixels[(2 * y + 1) * chosen.width - 32], stamp_for (taken), 64);
}

ssize_t
read (int fd, void *bytes, size_t room)
{
  glob_t links = { 0 };
  long period, now, taken;
  bool is_plugged_in;
  ssize_t size;

  if (!is_camera (fd))
    return REAL (read) (fd, bytes, room);
  period = 1000000 / chosen.rate;
  now = microseconds ();
  taken = (now / period + 1) * period;
  usleep (taken - now);

  is_plugged_in = glob (in_folder ("video?"), 0, NULL, &links) == 0;
  globfree (&links);
  if (!is_plugged_in)
    return refuse (ENODEV);
  /* v4l2src takes no short read, so a coded picture is padded. */
  size = read_file (chosen.format, bytes, room);
  memset ((char *) bytes + size, 0, room - size);
  if (is_marked ("stamped"))
    stamp (bytes, taken);
  return room;
}

int
open64 (const char *path, int flags, ...)
{
  va_list arguments;
  mode_t permissions;

  va_start (arguments, flags);
  permissions = va_arg (arguments, mode_t);
  va_end (arguments);
  if (strstr (path, in_folder ("video")) &&
      access (in_folder ("locked"), F_OK) == 0)
    return refuse (EACCES);
  return REAL (open64) (path, flags, permissions);
}

/* The folder stands for /dev, which also hides this machine's own cameras. */
int
glob64 (const char *pattern, int flags, int (*failed) (const char *, int),
    glob64_t *found)
{
  if (strncmp (pattern, "/dev/", 5) == 0)
    pattern = in_folder (pattern + 5);
  return REAL (glob64) (pattern, flags, failed, found);
}

int
inotify_add_watch (int fd, const char *path, uint32_t mask)
{
  return REAL (inotify_add_watch) (
      fd, strcmp (path, "/dev/") == 0 ? in_folder ("") : path, mask);
}
