# shellcheck shell=bash
# A private session for cudarotate-camera: folders, D-Bus, PipeWire, a camera.

here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/programs/common.sh
. "$here/../../programs/common.sh"
program=$build/tools/camera/cudarotate-camera

export XDG_RUNTIME_DIR=$work/run XDG_CONFIG_HOME=$work/config XDG_STATE_HOME=$work/state XDG_CACHE_HOME=$work/cache \
  XDG_DATA_HOME=$work/data CAMERA_STANDIN=$work/dev G_DEBUG=fatal-criticals \
  DBUS_SESSION_BUS_ADDRESS=unix:path=$work/run/bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$work/run/bus
unset PIPEWIRE_REMOTE PIPEWIRE_RUNTIME_DIR DISPLAY WAYLAND_DISPLAY
mkdir -m 700 "$XDG_RUNTIME_DIR"
settings=$XDG_CONFIG_HOME/cudarotate/camera.conf
camera_node=/dev/zero
camera_id=Test_Cam-usb-1
name='Corrected camera'
with_standin=(env "LD_PRELOAD=$build/tests/tools/camera/libcamerastandin.so")

stop_jobs() {
  local job
  for job in $(jobs -p | tac); do
    kill "$job" 2>/dev/null || true
    wait "$job" 2>/dev/null || true
  done
}
trap 'stop_jobs; rm -r "$work"; echo "1..$tests_run"' EXIT

# needs PACKAGES COMMAND...: skips the whole file unless the commands are there.
needs() {
  hash "${@:2}" 2>/dev/null && return
  skip "$(basename "$0")" "needs $1"
  exit
}

# Waits for a condition, never for a time, so a loaded machine is only slower.
eventually() {
  local deadline=$((SECONDS + ${patience:-30}))
  until "$@"; do
    ((SECONDS < deadline)) || return
    sleep 0.1
  done
}

start_pipewire() {
  needs "pipewire, wireplumber and dbus-daemon" pipewire wireplumber dbus-daemon pw-dump
  gst-inspect-1.0 pipewiresrc >/dev/null || needs gstreamer1.0-pipewire pipewiresrc
  dbus-daemon --session --address="$DBUS_SESSION_BUS_ADDRESS" >dbus.log 2>&1 &
  eventually test -S run/bus
  pipewire >pipewire.log 2>&1 &
  eventually test -S run/pipewire-0
  # Its Bluetooth part ends it on a machine without logind.
  mkdir -p config/wireplumber/bluetooth.lua.d
  touch config/wireplumber/bluetooth.lua.d/90-enable-all.lua
  wireplumber >wireplumber.log 2>&1 &
  eventually pipewire_has '"wireplumber.daemon"' || {
    echo "Bail out! WirePlumber does not start: $(tail -n 1 wireplumber.log)"
    exit 1
  }
}

pipewire_has() {
  pw-dump | grep -F -- "$1" >/dev/null
}

start_display() {
  needs "xvfb and xdotool" Xvfb xdotool
  Xvfb -displayfd 3 -screen 0 1100x680x24 -nolisten tcp -noreset 3>display >xvfb.log 2>&1 &
  eventually test -s display
  DISPLAY=:$(<display)
  export DISPLAY GDK_BACKEND=x11 GSK_RENDERER=cairo GTK_A11Y=none GTK_USE_PORTAL=0 GIO_USE_VFS=local GSETTINGS_BACKEND=memory
}

# Their commands, with the camera allowed and the page's log on standard error.
# shellcheck disable=SC2034 # for the callers
set_up_browsers() {
  mkdir firefox
  printf 'user_pref("%s", true);\n' media.navigator.permission.disabled devtools.console.stdout.content >firefox/user.js
  firefox=(firefox-esr --no-remote --profile firefox)
  chromium=(chromium --no-sandbox --no-first-run --disable-gpu --user-data-dir=chromium --password-store=basic
    --use-fake-ui-for-media-stream --enable-logging=stderr)
}

# Like check, with a new camera and no settings; it stops what the test started.
check_afresh() {
  check "$1" afresh "${@:2}"
}

afresh() {
  trap 'set +x; stop_jobs; tail -n 4 run.log' EXIT
  rm -rf "$CAMERA_STANDIN" "$XDG_CONFIG_HOME/cudarotate"
  : >run.log
  mkdir "$CAMERA_STANDIN"
  printf 'Test Cam' >dev/card
  echo 'YUYV 320 180 30' >dev/modes
  cp quarters.yuv dev/YUYV
  ln -s /dev/zero dev/video0
  "$@"
}

# add_sensor CARD MODE: a second one, which is listed before the first.
add_sensor() {
  mkdir dev/second
  printf %s "$1" >dev/second/card
  echo "$2" >dev/second/modes
  mv dev/video0 dev/video2
  ln -s /dev/full dev/video0
}

# publish_node NAME [ROLE]: a camera that only PipeWire offers, as libcamera's are.
# shellcheck disable=SC2034 # for the callers
publish_node() {
  gst-launch-1.0 -q filesrc location=quarters.yuv ! rawvideoparse format=yuy2 width=320 height=180 ! \
    imagefreeze is-live=true ! video/x-raw,framerate=30/1 ! pipewiresink mode=provide \
    stream-properties="p,media.class=Video/Source,media.role=${2:-Camera},node.name=$1,node.description=Front" &
  node=$!
  eventually pipewire_has "\"node.name\": \"$1\""
}

start_systemd() {
  rm -f enabled systemd.log
  "$build/tests/tools/camera/camera-systemd" "${with_standin[@]}" "$program" run >systemd.log 2>>run.log &
  eventually grep -qs ready systemd.log
}

# The window's controls have keys, but without a window manager nothing gives it the focus.
focus_window() {
  eventually xdotool search --onlyvisible --name "$1" windowfocus
}

# shellcheck disable=SC2034,SC2120 # for the callers; the title is optional
start_setup() {
  "${with_standin[@]}" "$program" setup 2>>run.log &
  setup=$!
  focus_window "^${1:-Test Cam}\$"
  xdotool mousemove 370 300
}

camera() {
  "${with_standin[@]}" "$program" "$@"
}

# says TEXT ARGUMENT...: the program exits with 1, and says that only on standard error.
says() {
  local status=0
  timeout 60 "${with_standin[@]}" "$program" "${@:2}" >out 2>err || status=$?
  cat err
  ((status == 1))
  [[ ! -s out ]]
  grep -qF -- "$1" err
}

save_settings() {
  mkdir -p "$(dirname "$settings")"
  printf '%s\n' '[cudarotate-camera]' version=1 "[$camera_id]" "$@" >"$settings"
}

# shellcheck disable=SC2120 # the arguments are optional
start_run() {
  : >run.log
  "${with_standin[@]}" "$program" run "$@" 2>>run.log &
  run=$!
  eventually grep -q 'Apps can now choose' run.log
  eventually pipewire_has cudarotate.output
}

camera_is_open() {
  [[ $(readlink /proc/"$run"/fd/*) == *$camera_node* ]]
}

# An app that stays connected, and keeps its latest frame in seen.ppm.
# shellcheck disable=SC2120 # the format is optional
start_app() {
  rm -f seen.ppm
  gst-launch-1.0 -q pipewiresrc target-object="\"$name\"" always-copy=true ! "video/x-raw,format=${1:-YUY2}" ! \
    videoconvert ! video/x-raw,format=RGB ! pnmenc ! multifilesink location=seen.ppm sync=false async=false &
  app=$!
}

stop_app() {
  kill "$app"
  wait "$app" || true
}

# looks_like FILE WIDTH HEIGHT COLOURS: the letters of the colours near the picture's
# centre, at the top left, top right, bottom left and bottom right; - is grey.
looks_like() {
  local x y red green blue found='' letters=KBGCRMYW
  cp "$1" still.ppm 2>/dev/null || return
  [[ $(head -n 2 still.ppm | tail -n 1) == "$2 $3" ]] || return
  (($(stat -c %s still.ppm) > 3 * $2 * $3)) || return
  for y in 4 6; do
    for x in 9 11; do
      read -r red green blue < <(tail -c $((3 * $2 * $3)) still.ppm |
        od -An -tu1 -N3 -j $((3 * ($2 * ($3 * y / 10) + $2 * x / 20))))
      if ((red > 100 && red < 160)); then
        found+=-
      else
        found+=${letters:$((4 * (red > 127) + 2 * (green > 127) + (blue > 127))):1}
      fi
    done
  done
  [[ $found == "$4" ]]
}

app_sees() {
  eventually looks_like seen.ppm "$@"
}

# draw FILTERS FFMPEG_OUTPUT...
draw() {
  ffmpeg -v error -y -filter_complex "$1" -frames:v 1 "${@:2}"
}

quarters='color=red:320x180,drawbox=160:0:160:90:lime:fill,drawbox=0:90:160:90:blue:fill,drawbox=160:90:160:90:white:fill'
draw "$quarters" -pix_fmt yuyv422 quarters.yuv
# Upright bars, turned 7 degrees clockwise.
tilted='color=gray:800x800,drawgrid=w=61:h=900:t=9:c=white,rotate=7*PI/180:320:180'

export program settings tilted
