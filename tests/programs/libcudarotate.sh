#!/usr/bin/env bash
# The shared library, the manual's program for it, and its example.
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"
library=$build/kernels/api/libcudarotate.so

exports_its_header_alone() {
  nm -D --defined-only "$library" | awk '{ print $3 }' | sort >exported
  sed -En 's/^CR_API .*\b(cr_[a-z_]+) \(.*/\1/p' "$root/kernels/cudarotate.h" | sort | cmp - exported
  readelf -d "$library" >dynamic
  grep 'SONAME.*libcudarotate\.so\.0\]' dynamic
  fails grep -E 'NEEDED.*(glib|gst|cuda|stdc)' dynamic
}

# Arguments go to the example.
ffmpeg_frames_equal_the_elements() {
  ffmpeg -v error -y -f lavfi -i testsrc2=s=320x176:d=0.2 -pix_fmt yuv420p clip.mp4
  ffmpeg -v error -y -i clip.mp4 -f rawvideo clip.yuv
  gst-launch-1.0 -q filesrc location=clip.yuv ! rawvideoparse format=i420 width=320 height=176 ! \
    cudarotate angle=-3 canvas=fill ! video/x-raw,format=NV12 ! filesink location=expected.nv12
  "$build/examples/ffmpeg" clip.mp4 "$@" | cmp - expected.nv12
}

if [[ $CUDAROTATE_TEST_TARGET == cpu ]]; then
  check "exports" exports_its_header_alone
  check "the manual's program" runs_the_manuals_program "$root" -I"$root/kernels" "$library" -Wl,-rpath,"${library%/*}"
fi
if [[ ! -x $build/examples/ffmpeg ]]; then
  skip "ffmpeg" "the example is not built"
elif [[ $CUDAROTATE_TEST_TARGET == cpu ]]; then
  check "ffmpeg" ffmpeg_frames_equal_the_elements
elif has_gpu; then
  check "ffmpeg with NVDEC" ffmpeg_frames_equal_the_elements cuda
else
  skip "ffmpeg with NVDEC" "needs a GPU"
fi
