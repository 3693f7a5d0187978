#!/usr/bin/env bash
# What run costs without a GPU, for 1080p YUY2 at 30 frames a second, turned and
# levelled. CPU times include the stand-in camera's one copy of each frame.
# shellcheck source=tests/tools/camera/common.sh
. "$(dirname "$0")/common.sh"
export LC_ALL=C
start_pipewire

cpu_nanoseconds() {
  # Unlike each thread's count, the process's keeps the threads that have ended.
  awk -v tick="$(getconf CLK_TCK)" '{ printf "%.0f", ($14 + $15) * 1e9 / tick }' "/proc/$run/stat"
}

wakeups() {
  awk '/^voluntary_ctxt/ { sum += $2 } END { print sum }' /proc/"$run"/task/*/status
}

resident_megabytes() {
  awk '/^VmRSS/ { printf "%.1f", $2 / 1024 }' "/proc/$run/status"
}

# share NANOSECONDS FRAMES: of one core, at 30 frames a second.
share() {
  awk "BEGIN { printf \"%.1f%%\", $1 / 1e9 / ($2 / 30) * 100 }"
}

measure_stock_elements() {
  local frames=90 TIMEFORMAT='(%U + %S) * 1e9'
  { time "${with_standin[@]}" gst-launch-1.0 -q v4l2src device=dev/video0 num-buffers=$frames ! \
    videoflip video-direction=90r ! videoconvert ! rotate angle=0.05 ! videoconvertscale ! \
    video/x-raw,format=YUY2,width=1920,height=1080,pixel-aspect-ratio=1/1 ! fakesink >/dev/null 2>&1; } 2>stock
  echo "videoflip ! rotate ! videoconvertscale: $(share "$(<stock)" $frames) of a core"
}

measure() {
  local before frames rate median late memory=()
  start_run backend=cpu "$@"
  for _ in 1 2 3; do
    before=$(cpu_nanoseconds)
    read -r frames rate median late < <("$build/tests/tools/camera/camera-watcher")
    echo "$*: $(share $(($(cpu_nanoseconds) - before)) "$frames") of a core, at $rate frames a second;" \
      "a frame arrives after $median ms, 95% within $late ms"
    eventually fails camera_is_open
    memory+=("$(resident_megabytes)")
  done
  echo "  memory after each call: ${memory[*]} MiB"
  # By then GLib has ended its spare threads.
  sleep 17
  before=$(wakeups)
  sleep 5
  echo "  idle: $(($(wakeups) - before)) wake-ups in 5 s"
  kill "$run"
  wait "$run"
}

measure_all() {
  echo 'YUYV 1920 1080 30' >dev/modes
  draw testsrc2=1920x1080 -pix_fmt yuyv422 -f rawvideo dev/YUYV
  touch dev/stamped
  # With nothing to correct, this is the cost of the rest.
  measure angle=0
  measure video-direction=90r angle=3
  measure video-direction=90r angle=3 canvas=fill
  measure video-direction=180 angle=3 canvas=fill
  measure_stock_elements
}

(afresh measure_all)
