#!/usr/bin/env bash
# The examples that zoom, and the one in Python. PYTHON names the interpreter.
sources=$(realpath "$(dirname "$0")/../../examples")
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"
python=${PYTHON:-python3}

# A notch at a quarter of the window hides a fifth of the picture, a quarter of
# that on the left. A drag by a tenth of the window then hides 0.08 more there.
zoom_follows_the_pointer() {
  # shellcheck disable=SC2016 # the inner shell expands these
  in_display bash -c '
    "$1" >zoom.log &
    until grep -q zoom=1.000 zoom.log; do xdotool mousemove 240 405 click 5; sleep 0.3; done
    xdotool click 4
    until grep -q zoom=1.250 zoom.log; do sleep 0.1; done
    xdotool mousemove 480 270 mousedown 1
    until grep -q pan-x=0.300 zoom.log; do xdotool mousemove 390 270 mousemove 384 270; sleep 0.3; done
    xdotool mouseup 1 key q
    wait $!' - "$build/examples/zoom"
  grep 'zoom=1.250 pan-x=-0.500 pan-y=0.500' zoom.log
  grep 'zoom=1.250 pan-x=0.300 pan-y=0.500' zoom.log
}

# In a view of 90 degrees, a quarter of the width is atan(1/2) from the middle. The drag takes that point to the middle.
zoom_looks_around_a_sphere() {
  ffmpeg -v error -f lavfi -i testsrc2=size=480x240:duration=1 "${@:2}" "$1"
  # The loops below must not find an earlier run's lines.
  : >sphere.log
  # shellcheck disable=SC2016 # the inner shell expands these
  in_display bash -c '
    "$1" "$2" >sphere.log &
    until grep -q output-fov=90.0 sphere.log; do xdotool mousemove 720 270 click 5; sleep 0.3; done
    xdotool mousedown 1
    until grep -q yaw=26.6 sphere.log; do xdotool mousemove 490 30 mousemove 480 30; sleep 0.3; done
    xdotool mouseup 1 key q
    wait $!' - "$build/examples/zoom" "$1"
  grep 'yaw=26.6 pitch=-26.6' sphere.log
}

slowzoom_ends_at_the_top_right() {
  ffmpeg -v error -f lavfi -i testsrc2=size=480x360 -frames:v 1 -q:v 2 'a ! photo.jpg'
  "$build/examples/slowzoom" 'a ! photo.jpg' 'jpegenc ! multifilesink location=frame%d.jpg'
  assert_looks_like frame0.jpg 'a ! photo.jpg' crop=480:270:0:45:exact=1,scale=1280:720
  assert_looks_like frame150.jpg 'a ! photo.jpg' crop=320:180:160:0,scale=1280:720
}

python_finds_the_arrow() {
  "$python" "$sources/pytorch.py" --cpu >python.log
  gst-launch-1.0 -q cudatrianglesrc marker=true count=0 num-buffers=1 ! video/x-raw,format=RGB,width=640,height=360 ! fdsink |
    od -An -v -tu1 -w3 |
    awk '$1 > 127 { n++; x += (NR - 1) % 640 + 0.5; y += int((NR - 1) / 640) + 0.5 } END { print x / n, y / n }' >arrow
  read -r x y <arrow
  sed -n 's/.* on cpu: the arrow is at \(.*\),\(.*\) in the frame/\1 \2/p' python.log |
    awk -v x="$x" -v y="$y" '($1 - x) ^ 2 + ($2 - y) ^ 2 < 4 { near++ } END { exit near != 3 }'
}

check "zoom in a window" zoom_follows_the_pointer
check "zoom round a 360° photo" zoom_looks_around_a_sphere 'a ! sphere.jpg' -frames:v 1
check "zoom round a 360° clip" zoom_looks_around_a_sphere sphere.mp4
check "slowzoom" slowzoom_ends_at_the_top_right
if "$python" -c 'import gi, numpy, torch; gi.require_version("Gst", "1.0"); from gi.repository.Gst import ValueArray' 2>/dev/null; then
  check "pytorch.py" python_finds_the_arrow
else
  skip "pytorch.py" "needs gst-python, NumPy and PyTorch"
fi
