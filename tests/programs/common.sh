# shellcheck shell=bash
# Shell tests speak TAP. Each runs in an empty folder, with $1 as the build.

set -uo pipefail
build=$1
cd "$(mktemp -d)" || exit
work=$PWD
tests_run=0
trap 'rm -r "$work"; echo "1..$tests_run"' EXIT

# check NAME COMMAND...: the command stops at its first failure.
check() {
  tests_run=$((tests_run + 1))
  (
    set -ex
    "${@:2}"
  ) >"$work/log" 2>&1
  # shellcheck disable=SC2181 # within a condition, set -e would be ignored
  if (($? == 0)); then
    echo "ok $tests_run - $1"
  else
    echo "not ok $tests_run - $1"
    tail -n 20 "$work/log" | sed 's/^/# /'
  fi
}

skip() {
  tests_run=$((tests_run + 1))
  echo "ok $tests_run - $1 # SKIP $2"
}

fails() {
  ! "$@"
}

has_gpu() {
  gst-launch-1.0 -q cudatrianglesrc backend=cuda num-buffers=1 count=0 ! video/x-raw,width=1,height=1 ! fakesink >/dev/null 2>&1
}

# A clip with sound and a photo, both stored sideways and tagged, as a phone's are.
make_phone_files() {
  local source=(videotestsrc ! 'video/x-raw,format=I420,width=320,height=176' ! taginject tags=image-orientation=rotate-90)
  gst-launch-1.0 -q "${source[0]}" num-buffers=15 "${source[@]:1}" ! x264enc ! mp4mux name=mux ! filesink location=phone.mp4 \
    audiotestsrc num-buffers=20 ! avenc_aac ! mux.
  gst-launch-1.0 -q "${source[0]}" num-buffers=1 "${source[@]:1}" ! jpegenc ! jifmux ! filesink location=photo.jpg
}

# Upright means: nearly the pixels of the input as FFmpeg shows it, or FILTER makes it.
assert_looks_like() {
  local psnr
  psnr=$(ffmpeg -i "$1" -i "$2" -lavfi "[0]format=yuv420p[a];[1]${3:-null},format=yuv420p[b];[a][b]psnr" -frames:v 1 -f null - 2>&1 |
    sed -n 's/.*PSNR y:\([0-9]*\|inf\).*/\1/p')
  [[ $psnr == inf ]] || ((psnr >= 28))
}

export build
