#!/usr/bin/env bash
# The setup window under Xvfb, worked by keyboard and pointer during a call.
# shellcheck source=tests/tools/camera/common.sh
. "$(dirname "$0")/common.sh"
start_pipewire
start_display

# The preview is the left 736 pixels, between the title bar and the status line.
preview_is() {
  ffmpeg -v error -y -f x11grab -draw_mouse 0 -i "$DISPLAY" -frames:v 1 -vf crop=736:604:0:46,boxblur=8 shot.ppm
  looks_like shot.ppm 736 604 "$1"
}

start_setup() {
  "${with_standin[@]}" "$program" setup &
  setup=$!
  eventually xdotool search --onlyvisible --name '^Test Cam$' windowfocus
  xdotool mousemove 370 300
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
  xdotool key alt+z Right Right alt+n Left
  eventually saved '^lens-k1=-0.005$'
  grep '^zoom=1.1$' "$settings"
  xdotool key ctrl+q
  wait "$setup"
}

level_button_sets_the_angle() {
  draw "$tilted" -pix_fmt yuyv422 -f rawvideo dev/YUYV
  save_settings zoom=9 interpolation=bicubic
  start_setup
  eventually saved '^angle=-(6.9|7)' alt+v
  grep '^zoom=9$' "$settings"
  grep '^interpolation=bicubic$' "$settings"
}

corners_move_by_key_and_by_pointer() {
  start_setup
  eventually preview_is RGBW
  xdotool key alt+d 3 Left Left Up
  eventually saved '^corners=<0,0,1,0,0.98,0.99,0,1>$'
  xdotool mousemove 20 150 mousedown 1 sleep 0.2 mousemove 60 170 sleep 0.2 mousemove 126 210 sleep 0.2 mouseup 1
  eventually saved '^corners=<0.1[0-9]*,0.1[0-9]*,1,0,0.98,0.99,0,1>$'
}

check_afresh "turn, mirror, zoom and lens by keyboard" keys_turn_the_call
check_afresh "the Level button" level_button_sets_the_angle
check_afresh "corners" corners_move_by_key_and_by_pointer
