#!/usr/bin/env bash
# The examples that need no GPU.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"
examples=$build/examples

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

player_obeys_keys() {
  make_phone_files
  ffmpeg -v error -stream_loop 100 -i phone.mp4 -an -c copy long.mp4
  # shellcheck disable=SC2016 # the inner shell expands these
  in_display bash -c '
    GST_DEBUG=cudarotate:5 "$1" long.mp4 >keys.log 2>debug.log &
    until grep -q "angle 0.0" keys.log; do xdotool mousemove 50 50 key 0; sleep 0.3; done
    xdotool key --delay 200 Right Right q
    wait $!' - "$examples/player"
  grep 'angle 1.0' keys.log
  grep 'chose.*width=(int)176, height=(int)320' debug.log
}

check "spin" spin_turns_all_the_way
check "webcam without a camera" webcam_offers_the_test_source
check "webcam in a window" webcam_obeys_keys
if gst-inspect-1.0 --exists glimagesink; then
  check "player in a window" player_obeys_keys
else
  skip "player in a window" "needs glimagesink"
fi
