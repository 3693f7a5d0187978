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

check "spin" spin_turns_all_the_way
check "webcam without a camera" webcam_offers_the_test_source
check "webcam in a window" webcam_obeys_keys
