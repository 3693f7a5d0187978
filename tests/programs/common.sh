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
  local caps=video/x-raw,format=I420,width=320,height=176 header
  gst-launch-1.0 -q videotestsrc num-buffers=1 ! $caps ! taginject tags=image-orientation=rotate-90 ! \
    jpegenc ! jifmux ! filesink location=photo.jpg
  gst-launch-1.0 -q videotestsrc num-buffers=15 ! $caps ! x264enc ! mp4mux name=mux ! filesink location=phone.mp4 \
    audiotestsrc num-buffers=20 ! avenc_aac ! mux.
  # 1.22's muxer drops the tag, so this writes a quarter turn into the first track's matrix.
  header=$(grep -abo tkhd phone.mp4 | sed -n '1s/:.*//p')
  printf '\0\0\0\0\0\1\0\0\0\0\0\0\377\377\0\0\0\0\0\0' | dd of=phone.mp4 bs=1 seek=$((header + 44)) conv=notrunc status=none
}

# FIRST is near SECOND as FFmpeg shows it, after any FILTER. A wrong turn scores about 10 dB.
assert_looks_like() {
  local psnr
  psnr=$(ffmpeg -i "$1" -i "$2" -lavfi "[0]format=yuv420p[a];[1]${3:-null},format=yuv420p[b];[a][b]psnr" -frames:v 1 -f null - 2>&1 |
    sed -En 's/.*PSNR y:([0-9]+|inf).*/\1/p')
  [[ $psnr == inf ]] || ((psnr >= 20))
}

# runs_the_manuals_program ROOT COMPILER-FLAG...
runs_the_manuals_program() {
  # shellcheck disable=SC2016 # Markdown's backticks
  sed -n '/^```c$/,/^```$/{/^```/!p}' "$1/docs/library.md" >turn.c
  cc -Wall -Werror turn.c "${@:2}" -o turn
  [[ $(./turn) == '4 1' ]]
}

export build

# A server that resets after each xdotool would refuse a window that opens just then.
in_display() {
  timeout 60 xvfb-run -a -s '-screen 0 1280x1024x24 -noreset' "$@"
}
