#!/usr/bin/env bash
# The kernel's own V4L2: vivid at /dev/video0, and v4l2loopback. This is the guest's first process.
grep -q '^overlay / .*lowerdir=/lower' /proc/mounts || exit
# shellcheck source=tests/tools/camera/common.sh
. "$(dirname "$0")/common.sh"
export patience=120 HOME=/run/home
mkdir "$HOME"
with_standin=(env)
camera_node=/dev/video0
camera_id=vivid-platform:vivid-000
start_pipewire
start_display
set_up_browsers
v4l2-ctl -d /dev/video0 -c test_pattern=1,osd_text_mode=2
sed "s|^ExecStart=\"[^\"]*\"|ExecStart=\"$program\"|" "$program-loopback.service" \
  >/usr/lib/systemd/system/cudarotate-camera-loopback.service
modprobe v4l2loopback exclusive_caps=1,1 video_nr=10,11
dmesg | sed -n 's/.*v4l2.\?loopback driver/# v4l2loopback/p'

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

# start_v4l2_app DEVICE
start_v4l2_app() {
  rm -f seen.ppm
  gst-launch-1.0 -q v4l2src device="$1" ! videoconvert ! video/x-raw,format=RGB ! pnmenc ! multifilesink location=seen.ppm &
  app=$!
}

loopback_is_fed_on_demand() {
  start_run --loopback /dev/video10 --size 320x240 flip=horizontal
  for _ in 1 2; do
    eventually fails camera_is_open
    start_v4l2_app /dev/video10
    app_sees 320 240 MGMG
    camera_is_open
    stop_app
  done
  eventually fails camera_is_open
  camera list >out
  fails grep video10 out
  says 'itself' level --device /dev/video10
  # The last picture has not stayed in the device.
  v4l2-ctl -d /dev/video10 --stream-mmap --stream-count=1 --stream-to=left.yuv
  [[ $(od -An -tx1 -N4 left.yuv) == ' 80 80 80 80' ]]
}

# vivid has no MJPEG, so a second loopback device plays such a camera.
takes_mjpeg() {
  draw "$quarters" -pix_fmt yuvj422p quarters.jpg
  ffmpeg -v error -re -loop 1 -framerate 10 -i quarters.jpg -c copy -f v4l2 /dev/video11 &
  eventually v4l2-ctl -d /dev/video11 --get-fmt-video
  camera list | grep /dev/video11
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
  says 'sudo' loopback
}

# flip_switch CONDITION...: the window is too much for the guest to run beside an app.
flip_switch() {
  start_setup vivid
  sleep 15
  xdotool key alt+p
  eventually "$@"
  xdotool key ctrl+q
  wait "$setup"
}

switch_enables_the_unit() {
  local unit units=$XDG_CONFIG_HOME/systemd/user
  mkdir -p "$units" /run/systemd/system
  sed "s|^ExecStart=\"[^\"]*\"|ExecStart=\"$program\"|" "$program.service" >"$units/cudarotate-camera.service"
  # This test's own PipeWire is running already, but systemd joins only a bus that it has started.
  for unit in pipewire.{service,socket} wireplumber.service; do
    ln -sf /dev/null "$units/$unit"
  done
  printf '%s\n' '[Socket]' ListenStream=%t/systemd-bus >"$units/dbus.socket"
  printf '%s\n' '[Service]' 'ExecStart=dbus-daemon --session --address=systemd: --nofork' >"$units/dbus.service"
  export DBUS_SESSION_BUS_ADDRESS=unix:path=$XDG_RUNTIME_DIR/systemd-bus
  save_settings flip=horizontal
  /lib/systemd/systemd --user &
  eventually systemctl --user start dbus.socket dbus.service
  # Else systemctl would take the whole machine to be systemd's.
  rmdir /run/systemd/system
  eventually dbus-send --session --print-reply --dest=org.freedesktop.systemd1 / org.freedesktop.DBus.Peer.Ping
  flip_switch test -L "$units/default.target.wants/cudarotate-camera.service"
  eventually pipewire_has cudarotate.output
  start_app
  app_sees 640 360 MGMG
  stop_app
  flip_switch test ! -L "$units/default.target.wants/cudarotate-camera.service"
  eventually fails pipewire_has cudarotate.output
}

# Each loopback device's number, name and capabilities.
list_loopbacks() {
  local device
  for device in /dev/video[1-9]*; do
    [[ ! -e $device ]] || echo "$device $(v4l2-ctl -d "$device" -D | grep -E 'Card type|Device Caps' | tr -s ' \t\n' ' ')"
  done
}

run_finds_the_device_that_loopback_makes() {
  modprobe -r v4l2loopback
  start_run flip=horizontal
  camera loopback
  camera loopback
  [[ $(list_loopbacks) == '/dev/video50 '*Spare*'/dev/video51 '*Corrected* && $(list_loopbacks | wc -l) == 2 ]]
  [[ $(camera list | grep -c id:) == 1 ]]
  eventually grep 'picture at /dev/video51' run.log
  start_v4l2_app /dev/video51
  app_sees 640 360 MGMG
  eventually pipewire_has '"cudarotate.output": "watched"'
  # The device also serves the next run, as after a new login.
  stop_jobs
  start_run
  start_v4l2_app /dev/video51
  app_sees 640 360 GMGM
  says 'Close it' loopback --remove
  stop_app
  camera loopback --remove
  [[ ! -e /sys/module/v4l2loopback && -z $(find /etc/{systemd/system,modprobe.d,modules-load.d} ! -type d) ]]
  camera loopback --remove
  start_app
  app_sees 640 360 GMGM
}

other_devices_stay() {
  local before
  modprobe -r v4l2loopback
  modprobe v4l2loopback video_nr=7,3 'card_label="OBS Virtual Camera,Phone"' exclusive_caps=1,0 max_buffers=5
  before=$(list_loopbacks)
  camera loopback
  [[ $(list_loopbacks | grep -v Corrected) == "$before" && $(</sys/module/v4l2loopback/parameters/max_buffers) == 5 ]]
  camera loopback --remove
  [[ $(list_loopbacks) == "$before" ]]

  # Only a module with a control device can add one while another is open.
  exec 5</dev/video7
  if [[ -e /dev/v4l2loopback ]]; then
    camera loopback --once
    camera loopback --remove
  else
    says 'Close it' loopback --once
  fi
  exec 5<&-
  [[ $(list_loopbacks) == "$before" ]]
}

browser_needs_no_flag() {
  modprobe -r v4l2loopback
  camera loopback --once
  start_run flip=horizontal
  # The page takes any camera, so the real one is hidden from it.
  unshare --mount sh -c 'mount --bind /dev/null /dev/video0 && exec "$@"' - "$@" "file://$here/browser.html" >>run.log 2>&1 &
  app=$!
  patience=420 eventually grep -E 'seen: Corrected camera .* MGMG' run.log
  stop_app
  eventually fails camera_is_open
  eventually camera loopback --remove
}

try_browser() {
  if hash "$1" 2>/dev/null; then
    check_afresh "$1 without a flag" browser_needs_no_flag "$@"
  else
    skip "$1 without a flag" "needs $1"
  fi
}

# Sets up another program's device and ours, unloads both, and lets systemd boot.
boot() {
  echo v4l2loopback >/etc/modules-load.d/obs.conf
  echo 'options v4l2loopback video_nr=7 card_label="OBS Virtual Camera" exclusive_caps=1' >/etc/modprobe.d/obs.conf
  modprobe -r v4l2loopback
  camera loopback >/dev/null
  modprobe -r v4l2loopback
  stop_jobs
  # It would take minutes to empty this machine's /tmp.
  ln -s /dev/null /etc/systemd/system/systemd-tmpfiles-setup.service
  cat >/check <<EOF
cd /sys/class/video4linux
[ "\$(cat video7/name video50/name | xargs)" = 'OBS Virtual Camera Corrected camera' ] || printf 'not '
printf '%s\n' 'ok $((tests_run + 1)) - both devices are there after a boot' 1..$((tests_run + 1))
EOF
  printf '%s\n' '[Unit]' DefaultDependencies=no {Wants,After}=sysinit.target {Success,Failure}Action=poweroff-immediate \
    '[Service]' Type=oneshot 'ExecStart=/bin/sh /check' StandardOutput=file:/dev/ttyS1 >/etc/systemd/system/check.service
  exec /lib/systemd/systemd --unit=check.service &>/dev/console
}

check_afresh "list" list_shows_vivid_alone
check_afresh "a busy and an unplugged camera" survives_a_rival_and_an_unplug
check_afresh "--loopback" loopback_is_fed_on_demand
check_afresh "MJPEG" takes_mjpeg
check_afresh "no permission" strangers_get_the_remedy
check_afresh "the window's switch and systemd" switch_enables_the_unit
check_afresh "loopback, and --remove" run_finds_the_device_that_loopback_makes
check_afresh "other programs' loopback devices" other_devices_stay
try_browser "${firefox[@]}"
try_browser "${chromium[@]}"
boot
