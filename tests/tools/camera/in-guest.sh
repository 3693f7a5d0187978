#!/usr/bin/env bash
# The kernel's own V4L2: vivid at /dev/video0 and v4l2loopback at /dev/video10.
# shellcheck source=tests/tools/camera/common.sh
. "$(dirname "$0")/common.sh"
export patience=120
with_standin=(env)
camera_node=/dev/video0
camera_id=vivid-platform:vivid-000
start_pipewire
v4l2-ctl -d /dev/video0 -c test_pattern=1,osd_text_mode=2

list_shows_vivid_alone() {
  camera list >out
  grep -x '/dev/video0: vivid' out
  grep -E "id: +$camera_id" out
  grep -E 'mode: .* at 30 fps' out
  fails grep video10 out
  mkdir -p /dev/v4l/by-id
  ln -s ../../video0 /dev/v4l/by-id/usb-Maker_Model_1-video-index0
  camera list >out
  rm -r /dev/v4l
  grep -E 'id: +usb-Maker_Model_1-video-index0' out
}

# vivid's colour bars are green left of the middle, and magenta right of it.
survives_a_rival_and_an_unplug() {
  local rival
  save_settings flip=horizontal
  v4l2-ctl -d /dev/video0 --stream-mmap >rival.log 2>&1 &
  rival=$!
  eventually grep -q '<' rival.log
  start_run
  start_app
  app_sees 640 360 ----
  grep 'vivid is busy' run.log
  kill "$rival"
  app_sees 640 360 MGMG
  : >run.log
  v4l2-ctl -d /dev/video0 -c disconnect=1 || true
  eventually grep placeholder run.log
  eventually grep 'picture is back' run.log
  save_settings
  app_sees 640 360 GMGM
  stop_app
  eventually fails camera_is_open
}

loopback_is_fed_on_demand() {
  start_run --loopback /dev/video10 --size 320x240 flip=horizontal
  for _ in 1 2; do
    eventually fails camera_is_open
    rm -f seen.ppm
    gst-launch-1.0 -q v4l2src device=/dev/video10 ! videoconvert ! video/x-raw,format=RGB ! pnmenc ! \
      multifilesink location=seen.ppm &
    app=$!
    app_sees 320 240 MGMG
    camera_is_open
    stop_app
  done
  eventually fails camera_is_open
  # The last picture has not stayed in the device.
  v4l2-ctl -d /dev/video10 --stream-mmap --stream-count=1 --stream-to=left.yuv
  [[ $(od -An -tx1 -N4 left.yuv) == ' 80 80 80 80' ]]
}

# vivid has no MJPEG, so a second loopback device plays such a camera.
takes_mjpeg() {
  draw "$quarters" -pix_fmt yuvj422p quarters.jpg
  ffmpeg -v error -re -loop 1 -framerate 10 -i quarters.jpg -c copy -f v4l2 /dev/video11 &
  eventually v4l2-ctl -d /dev/video11 --get-fmt-video
  start_run --device /dev/video11 video-direction=180
  start_app I420
  app_sees 320 180 WBGR
}

strangers_get_the_remedy() {
  chmod 755 "$work"
  with_standin=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  says 'video group' list
  says 'video group' run --device /dev/video0
  says 'video group' run --source videotestsrc --loopback /dev/video10
}

unit_starts_with_the_session() {
  local unit units=$XDG_CONFIG_HOME/systemd/user
  mkdir -p "$units" /run/systemd/system
  sed "s|^ExecStart=\"[^\"]*\"|ExecStart=\"$program\"|" "$program.service" >"$units/cudarotate-camera.service"
  # This test's own daemons are running already.
  for unit in {pipewire,dbus}.{service,socket} wireplumber.service; do
    ln -sf /dev/null "$units/$unit"
  done
  save_settings flip=horizontal
  /lib/systemd/systemd --user &
  eventually systemctl --user enable --now cudarotate-camera
  [[ -L $units/default.target.wants/cudarotate-camera.service ]]
  eventually pipewire_has '"media.role": "Camera"'
  start_app
  app_sees 640 360 MGMG
}

check_afresh "list" list_shows_vivid_alone
check_afresh "a busy and an unplugged camera" survives_a_rival_and_an_unplug
check_afresh "v4l2loopback" loopback_is_fed_on_demand
check_afresh "MJPEG" takes_mjpeg
check_afresh "no permission" strangers_get_the_remedy
check_afresh "the systemd unit" unit_starts_with_the_session
