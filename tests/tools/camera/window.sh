#!/usr/bin/env bash
# The setup window under Xvfb, worked by keyboard and pointer during a call.
# shellcheck source=tests/tools/camera/common.sh
. "$(dirname "$0")/common.sh"
start_pipewire
start_display

# The preview is the left 736 pixels, between the title bar and the switch.
preview_is() {
  ffmpeg -v error -y -f x11grab -draw_mouse 0 -i "$DISPLAY" -frames:v 1 -vf crop=726:490:5:52,boxblur=8 shot.ppm
  looks_like shot.ppm 726 490 "$1"
}

# answer KEY: to the question about unsaved changes.
answer() {
  focus_window '^Save Changes'
  xdotool key "$1"
  eventually fails xdotool search --onlyvisible --name '^Save Changes'
}

# saved PATTERN [KEY...]: presses the keys, saves, and looks in the file.
saved() {
  xdotool key "${@:2}" ctrl+s
  grep -qE "$1" "$settings"
}

keys_turn_the_call() {
  start_run
  start_app
  app_sees 320 180 RGBW
  touch dev/busy
  start_setup
  eventually preview_is RGBW
  xdotool key alt+r
  eventually preview_is BRWG
  xdotool key alt+m
  eventually preview_is RBGW
  xdotool key alt+l
  eventually preview_is BWRG
  app_sees 320 180 RGBW
  xdotool key ctrl+s
  app_sees 320 180 BWRG
  xdotool key alt+z Up Up alt+a ctrl+a minus 4 0 period 5
  eventually saved '^angle=-40.5$'
  grep '^zoom=1.1$' "$settings"
  xdotool key alt+n
  eventually saved '^lens-k1=-0.0' alt+u Down
  xdotool key ctrl+q
  wait "$setup"
}

level_button_sets_the_angle() {
  draw "$tilted" -pix_fmt yuyv422 -f rawvideo dev/YUYV
  save_settings zoom=9.125 interpolation=bicubic
  start_setup
  eventually saved '^angle=-(6.9|7)' alt+z alt+a alt+v
  grep '^canvas=crop-fit$' "$settings"
  grep '^zoom=9.125$' "$settings"
  grep '^interpolation=bicubic$' "$settings"
  eventually saved '^interpolation=bilinear$' alt+t
  grep '^zoom=1$' "$settings"
}

corners_move_by_key_and_by_pointer() {
  start_setup
  eventually preview_is RGBW
  xdotool key alt+d 3 Left Left Up
  eventually saved '^corners=<0,0,1,0,0.98,0.99,0,1>$'
  xdotool mousemove 20 100 mousedown 1 sleep 0.2 mousemove 60 120 sleep 0.2 mousemove 126 160 sleep 0.2 mouseup 1
  eventually saved '^corners=<0.1[0-9]*,0.1[0-9]*,1,0,0.98,0.99,0,1>$'
}

switch_publishes_what_is_shown() {
  start_systemd
  start_setup
  eventually preview_is RGBW
  xdotool key alt+m
  eventually preview_is GRWB
  xdotool key alt+p
  eventually pipewire_has cudarotate.output
  [[ -e enabled ]]
  # The window has handed the camera over.
  run=$setup eventually fails camera_is_open
  start_app
  app_sees 320 180 GRWB
  stop_app
  xdotool key alt+p
  eventually fails pipewire_has cudarotate.output
  [[ ! -e enabled ]]
  run=$setup eventually camera_is_open
}

asks_about_unsaved_changes() {
  publish_node desk
  start_setup
  eventually preview_is RGBW
  xdotool key alt+r ctrl+q
  answer Escape
  focus_window '^Test Cam$'
  eventually preview_is BRWG
  xdotool key alt+c sleep 1 key Down Return
  answer alt+d
  focus_window '^Front$'
  eventually preview_is RGBW
  [[ ! -e $settings ]]
  xdotool key alt+m
  eventually preview_is GRWB
  xdotool key ctrl+q
  answer Return
  wait "$setup"
  [[ $(xargs <"$settings") == *'[desk] name=Front flip=horizontal'* ]]
}

waits_for_a_camera_and_a_good_file() {
  rm dev/video0
  save_settings flip=sideways
  start_setup 'Camera Correction'
  ln -s /dev/zero dev/video0
  focus_window '^Test Cam$'
  save_settings flip=vertical
  eventually preview_is BWRG
}

keeps_settings_that_give_no_picture_unsaved() {
  save_settings lens-file=gone.yml
  cp "$settings" before
  start_setup
  run=$setup eventually camera_is_open
  eventually refuses_to_save
  cmp before "$settings"
}

# Until the first frame has come, nothing is known to be wrong.
refuses_to_save() {
  cp before "$settings"
  xdotool key ctrl+s sleep 0.5 search --onlyvisible --name '^Cannot Save'
}

check_afresh "a missing lens file" keeps_settings_that_give_no_picture_unsaved
check_afresh "the switch" switch_publishes_what_is_shown
check_afresh "unsaved changes" asks_about_unsaved_changes
check_afresh "no camera, and then a bad file" waits_for_a_camera_and_a_good_file
check_afresh "turn, mirror, zoom and lens by keyboard" keys_turn_the_call
check_afresh "Level and Reset All" level_button_sets_the_angle
check_afresh "corners" corners_move_by_key_and_by_pointer
