#!/usr/bin/env bash
# list, level and every refusal: what needs neither PipeWire nor a display.
# shellcheck source=tests/tools/camera/common.sh
. "$(dirname "$0")/common.sh"

is_near() {
  [[ $1 =~ ^-?[0-9]+\.[0-9]+$ ]]
  awk "BEGIN { exit !(($1 - $2) ^ 2 < 0.2 ^ 2) }"
}

help_names_what_the_manual_does() {
  local word
  for word in $(for command in run level loopback; do camera "$command" --help; done | grep -oE -- '--[a-z]+' | sort -u); do
    grep -qF -- "${word//-/\\-}" "$here/../../../tools/camera/data/cudarotate-camera.1"
  done
  [[ $(camera --help | grep -cE '^  (list|setup|run|level|loopback) ') == 5 ]]
  camera --version | grep -E '^cudarotate-camera [0-9]'
}

list_shows_the_mode_with_the_full_rate() {
  printf '%s\n' 'YUYV 1920 1080 5' 'MJPG 1280 720 30' >dev/modes
  camera list >out
  grep -F 'video0: Test Cam' out
  grep -F 'MJPEG 1280x720 at 30 fps' out
  grep -F 'settings: none' out
  save_settings angle=-2.5
  camera list | grep -F 'settings: saved, angle=-2.5'
  rm dev/video0
  camera list | grep 'No camera'
}

level_follows_the_saved_turn_and_mirror() {
  draw "$tilted" -pix_fmt yuyv422 -f rawvideo dev/YUYV
  is_near "$(camera level)" -7
  [[ ! -e $settings ]]
  save_settings flip=horizontal angle=30 zoom=3 canvas=keep
  is_near "$(camera level)" 7

  echo 'MJPG 180 320 30' >dev/modes
  draw "$tilted,transpose=cclock" -pix_fmt yuvj422p -f mjpeg dev/MJPG
  save_settings '# Sideways.' video-direction=90r
  camera level --save >out
  is_near "$(sed -n 's/^angle=//p' "$settings" | xargs printf %.2f)" -7
  grep Sideways "$settings"
}

level_leaves_no_wedges() {
  draw "$tilted" -pix_fmt yuyv422 -f rawvideo dev/YUYV
  for canvas in '# None.' canvas=fit; do
    save_settings "$canvas"
    camera level --save
    grep -x canvas=crop-fit "$settings"
  done
  save_settings canvas=fill
  camera level --save
  grep -x canvas=fill "$settings"
}

# Either sensor may have udev's link, and either of the colour sensor's ids may have been saved.
settings_stay_with_the_colour_sensor() {
  local link=usb-Maker_Laptop_0001-video-index0 target
  add_sensor "$@"
  mkdir -p dev/v4l/by-id
  for target in video0 video2; do
    ln -sf "../../$target" "dev/v4l/by-id/$link"
    for camera_id in "$link" Test_Cam-usb-1; do
      save_settings angle=3
      camera list >out
      [[ $(head -n 4 out | xargs) == *"video2: Test Cam id: $link mode: "*'saved, angle=3' ]]
      [[ $(tail -n 4 out | xargs) == *"video0: $1 id: $link-sensor2 mode: "*'settings: none' ]]
    done
  done
}

a_processors_ports_are_no_cameras() {
  touch dev/port
  camera list | grep 'No camera.*libcamera'
  says 'part of a camera' level --device dev/video0
  add_sensor 'Intel MIPI Camera' 'YUYV 1280 720 30'
  touch dev/second/loopback
  [[ $(camera list | grep -v '^ ') == *'/video0: Intel MIPI Camera' ]]
  printf 'Corrected camera' >dev/second/card
  camera list | grep 'No camera'
  says itself level --device dev/video0
}

desktop_files_are_valid() {
  local id=org.cudarotate.Camera data=$here/../../../tools/camera/data
  [[ -z $(desktop-file-validate "${program%/*}/$id.desktop" 2>&1) ]]
  appstreamcli validate --no-net "$data/$id.metainfo.xml"
  ffmpeg -v error -i "$data/$id.svg" -f null -
}

level_takes_a_still_in_any_locale() {
  draw "$tilted" still.png
  mkdir -p locales
  localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8
  is_near "$(env LOCPATH=locales LC_ALL=de_DE.UTF-8 "$program" level --source 'filesrc location=still.png')" -7
}

level_declines() {
  says 'does not tell' level --source 'videotestsrc pattern=snow num-buffers=1'
  says 'does not tell' level --source 'videotestsrc pattern=black num-buffers=1 ! video/x-raw,width=1,height=1'
  says 'does not tell' level --source 'videotestsrc pattern=circular num-buffers=1'
}

a_name_is_only_text() {
  printf 'a"] ! <b>%%s\n[x]=\377' >dev/card
  draw "$tilted" -pix_fmt yuyv422 -f rawvideo dev/YUYV
  camera level --save
  camera list >out
  grep -aF 'a"] ! <b>%s [x]=' out
  grep -a 'settings: saved, angle=-[67]' out
}

a_bad_file_is_named_and_kept() {
  draw "$tilted" -pix_fmt yuyv422 -f rawvideo dev/YUYV
  save_settings zoom=lots
  cp "$settings" before
  says "zoom cannot be 'lots'" level --save
  says "$settings" run
  cmp before "$settings"
}

refusals_give_the_remedy() {
  says 'not a command' turn
  says 'not both' run --device dev/video0 --source videotestsrc
  says 'no saved settings' level --source videotestsrc --save
  says nosuchsrc run --source nosuchsrc
  says 'gives no video' run --source audiotestsrc
  says 'takes a pipeline' level --source ''
  says 'not a camera' run --device /dev/null
  says 'Plug it in' level --device dev/video7
  says 1280x720 run --size 0x0
  says angle run angle=left
  says "no property 'tilt'" run tilt=3
  says none.yml run lens-file=none.yml
  says 'systemctl --user start pipewire' run
  says 'sudo cudarotate-camera loopback' run --loopback dev/video10
  says 'sudo cudarotate-camera loopback' run --loopback dev/video0
  says 'no display' setup
  # Without modprobe, even root changes nothing.
  { fails env PATH=/nowhere "$program" loopback; } 2>&1 | grep -E 'sudo cudarotate-camera loopback|v4l2loopback-dkms'
  touch dev/busy
  says 'is busy' level
  touch dev/locked
  says 'video group' run
  says 'video group' list
}

check_afresh "--help and the manual agree" help_names_what_the_manual_does
check_afresh "list" list_shows_the_mode_with_the_full_rate
check_afresh "level, after the saved turn and mirror" level_follows_the_saved_turn_and_mirror
if [[ -f /usr/share/i18n/locales/de_DE ]]; then
  check_afresh "level in German" level_takes_a_still_in_any_locale
else
  skip "level in German" "needs locales"
fi
check_afresh "level leaves no wedges" level_leaves_no_wedges
check_afresh "a grey sensor of the same name" settings_stay_with_the_colour_sensor 'Test Cam' 'GREY 640 360 30'
check_afresh "a small sensor of the same name" settings_stay_with_the_colour_sensor 'Test Cam' 'YUYV 170 170 30'
check_afresh "an infrared sensor by name" settings_stay_with_the_colour_sensor 'Test IR Cam' 'YUYV 640 360 30'
check_afresh "an image processor and its relay" a_processors_ports_are_no_cameras
if hash desktop-file-validate appstreamcli 2>/dev/null; then
  check "the launcher, icon and metainfo" desktop_files_are_valid
else
  skip "the launcher, icon and metainfo" "needs desktop-file-utils and appstream"
fi
check_afresh "level without verticals" level_declines
check_afresh "a camera with an awkward name" a_name_is_only_text
check_afresh "a bad value in the settings" a_bad_file_is_named_and_kept
check_afresh "refusals" refusals_give_the_remedy
