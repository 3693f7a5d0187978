#!/usr/bin/env bash
# getUserMedia in real browsers, through the real camera portal and PipeWire.
# shellcheck source=tests/tools/camera/common.sh
. "$(dirname "$0")/common.sh"
needs "xdg-desktop-portal, xdg-desktop-portal-gtk and libglib2.0-bin" /usr/libexec/xdg-desktop-portal-gtk gdbus
export HOME=$work XDG_CURRENT_DESKTOP=GNOME patience=120
start_display
start_pipewire
gdbus call --session -d org.freedesktop.impl.portal.PermissionStore -o /org/freedesktop/impl/portal/PermissionStore \
  -m org.freedesktop.impl.portal.PermissionStore.SetPermission devices true camera '' "['yes']" >/dev/null

set_up_browsers
echo 'user_pref("media.webrtc.camera.allow-pipewire", true);' >>firefox/user.js

# The browser gets no network.
sees_the_corrected_camera() {
  echo 'YUYV 1280 720 30' >dev/modes
  draw "$quarters,scale=1280:720" -pix_fmt yuyv422 -f rawvideo dev/YUYV
  save_settings video-direction=180
  start_run
  unshare --net --map-current-user "$@" "file://$here/browser.html" >>run.log 2>&1 &
  app=$!
  eventually grep -E 'seen: Corrected camera .* WBGR' run.log
  save_settings flip=horizontal
  eventually grep -E 'seen: Corrected camera .* GRWB' run.log
  stop_app
  eventually fails camera_is_open
}

try_browser() {
  if hash "$1" 2>/dev/null; then
    check_afresh "$1" sees_the_corrected_camera "$@"
    grep -o 'seen: [^"]*' run.log | sed -n '$s/^/# /p'
  else
    skip "$1" "needs $1"
  fi
}

try_browser "${firefox[@]}"
try_browser "${chromium[@]}" --enable-features=WebRtcPipeWireCamera
