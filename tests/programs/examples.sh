#!/usr/bin/env bash
# The examples that need no GPU, judged by FFmpeg.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"
examples=$build/examples
make_phone_files

audio_hash() {
  ffmpeg -v error -i "$1" -map 0:a -c copy -f md5 -
}

clip_is_turned_once_and_keeps_its_sound() {
  "$examples/upright" phone.mp4 "out.$1"
  [[ $(ffprobe -v error -select_streams v -show_entries stream=width,height -of csv=p=0 "out.$1") == 176,320 ]]
  assert_looks_like "out.$1" phone.mp4
  [[ $(audio_hash "out.$1") == "$(audio_hash phone.mp4)" ]]
  gst-launch-1.0 -q filesrc location="out.$1" ! decodebin ! videoflip video-direction=auto ! videoconvert ! \
    pngenc snapshot=true ! filesink location=played.png
  assert_looks_like played.png phone.mp4
}

photo_is_turned() {
  gst-launch-1.0 -q filesrc location=photo.jpg ! jpegdec ! videoconvert ! pngenc ! filesink location=stored.png
  "$examples/upright" photo.jpg "out.$1"
  assert_looks_like "out.$1" stored.png transpose=clock
}

spin_turns_all_the_way() {
  "$examples/spin" 'video/x-raw,format=RGB ! multifilesink location=spin%d.rgb'
  [[ -f spin90.rgb ]]
  # The corner shows the picture at 0 and 360 degrees, and black bars between.
  [[ $(od -An -N3 -tx1 spin22.rgb) == ' 00 00 00' && $(od -An -N3 -tx1 spin90.rgb) != ' 00 00 00' ]]
}

webcam_offers_the_test_source() {
  { fails "$examples/webcam" --device "$work/none"; } 2>&1 | grep -- --test
}

webcam_obeys_keys() {
  # shellcheck disable=SC2016 # the inner shell expands these
  in_display bash -c '
    "$1" --test --width 320 --height 240 >keys.log &
    until grep -q "turn 0, tilt 0" keys.log; do xdotool mousemove 100 100 key 0; sleep 0.3; done
    xdotool key --delay 200 r m Right q
    wait $!' - "$examples/webcam"
  grep 'turn 90, tilt 1, mirrored' keys.log
}

if [[ -e $examples/upright ]]; then
  check "upright writes a clip" clip_is_turned_once_and_keeps_its_sound mp4
  check "upright writes a photo" photo_is_turned png
else
  skip "upright" "cudarotate-upright is not built"
fi
check "spin" spin_turns_all_the_way
check "webcam without a camera" webcam_offers_the_test_source
check "webcam in a window" webcam_obeys_keys
