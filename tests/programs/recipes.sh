#!/usr/bin/env bash
# Runs every gst-launch line of the manual. A camera becomes a test source, and
# a window a fakesink. The suite `gl` has the lines that need a display.
docs=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"
make_phone_files
cp phone.mp4 sphere.mp4
# The calibration that the manual shows. Its shape is the test source's.
grep -A 3 '^image_width:' "$docs/docs/lens.md" >camera.yml

lacks_element() {
  local element
  for element in nvh264dec nvh264enc cudaconvertscale cudacompositor; do
    [[ $1 == *$element* ]] && ! gst-inspect-1.0 --exists "$element" && return
  done
  [[ $1 == *CUDAMemory* ]] && ! has_gpu
}

mapfile -t recipes < <(sed -s ':join; /\\$/ { N; s/\\\n */ /; b join }' "$docs/README.md" "$docs"/docs/*.md | grep '^gst-launch-1.0 ')
((${#recipes[@]} > 5)) || exit

for recipe in "${recipes[@]}"; do
  line=${recipe//v4l2src ! image/videotestsrc ! jpegenc ! image}
  line=${line//v4l2src device=\/dev\/video[0-9]/v4l2src}
  line=${line//v4l2src/videotestsrc}
  line=${line//gltestsrc/videotestsrc}
  line=${line//testsrc/testsrc num-buffers=2}
  line=${line//trianglesrc/trianglesrc num-buffers=2}
  line=${line//autovideosink/fakesink}
  line=${line//glimagesink/fakesink}
  line=${line//playbin3/playbin3 audio-sink=fakesink}
  line=${line//v4l2sink device=\/dev\/video10/fakesink}
  # Few systems have it, and it needs a model; the caps before it are what is tested.
  line=${line//onnxinference model-file=model.onnx/identity}
  if lacks_element "$line"; then
    skip "$recipe" "needs NVIDIA hardware"
  else
    check "$recipe" timeout 60 bash -c "$line"
  fi
done
