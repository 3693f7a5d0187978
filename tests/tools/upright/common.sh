# shellcheck shell=bash
# cudarotate-upright's tests make their inputs with FFmpeg, and let it judge the outputs.
# shellcheck source=tests/programs/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../programs/common.sh"
program=$build/tools/upright/cudarotate-upright
# Not warnings: libvips gives them for odd files.
export G_DEBUG=fatal-criticals

# Keeps what it says for `said`.
upright() {
  local status=0
  timeout 120 "$program" "$@" 2>told || status=$?
  cat told
  ! grep -a WARNING told || status=99
  return "$status"
}

said() {
  grep -qiE -- "$1" told
}

said_nothing() {
  [[ ! -s told ]]
}

# refuses STATUS PATTERN ARGUMENT...
refuses() {
  local status=0
  upright "${@:3}" || status=$?
  ((status == $1))
  said "$2"
}

ff() {
  ffmpeg -nostdin -v error -y "$@"
}

# picture SECONDS RATE [FFMPEG OPTION...] OUTPUT
picture() {
  ff -f lavfi -i "testsrc2=s=160x96:d=$1:r=$2" "${@:3}"
}

with_sound() {
  ff -f lavfi -i "testsrc2=s=160x96:d=$1:r=$2" -f lavfi -i "sine=d=$1:r=48000" "${@:3}"
}

# set_matrix FILE A B C D: the first track's, in whole numbers or 16.16 fixed point.
set_matrix() {
  local header value hex=
  header=$(grep -abo tkhd "$1" | sed -n '1s/:.*//p')
  for value in "$2" "$3" 0 "$4" "$5"; do
    hex+=$(printf %08x $(((value * value < 100 ? value << 16 : value) & 0xffffffff)) | sed 's/../\\x&/g')
  done
  printf %b "$hex" | dd of="$1" bs=1 seek=$((header + 44)) conv=notrunc status=none
}

# probe FILE STREAMS ENTRIES: the values on one line.
probe() {
  ffprobe -v error -select_streams "$2" -show_entries "$3" -of default=nw=1:nk=1 "$1" | paste -sd ' '
}

frame_times() {
  probe "$1" V:0 frame=best_effort_timestamp_time | tr ' ' '\n'
}

assert_same_times() {
  paste <(frame_times "$1") <(frame_times "$2") |
    awk 'NF != 2 || ($1 - $2) ^ 2 > 1.1e-6 { print; wrong = 1 } END { exit wrong || !NR }'
}

# assert_shows OUTPUT INPUT [FILTER] [DECIBELS]: each frame is near the one that FFmpeg shows, which scores below
# 25 dB for a neighbouring frame, a wrong turn or a wrong range. With a filter, FFmpeg follows no mark.
assert_shows() {
  local worst as_shown=format=yuv444p,settb=1,setpts=N flags=()
  [[ -z ${3:-} ]] || flags=(-noautorotate)
  worst=$(ffmpeg -nostdin -i "$1" "${flags[@]}" -i "$2" -f null \
    -lavfi "[0:V:0]${as_shown}[a];[1:V:0]${3:-null},${as_shown}[b];[a][b]psnr=shortest=1" -an -sn - 2>&1 |
    sed -En 's/.*PSNR .* min:([0-9]+|inf).*/\1/p')
  [[ $worst == inf ]] || ((worst >= ${4:-30}))
}

assert_same_clip() {
  assert_same_times "$1" "$2"
  assert_shows "$@"
}

packet_hash() {
  ff -i "$1" -map "0:$2" -c copy -f md5 -
}

make_profile() {
  vips black black.v 1 1 --bands 3
  vips icc_export black.v 'profiled.jpg' --output-profile srgb
  exiftool -b -ICC_Profile profiled.jpg >"$1"
}

mark() {
  exiftool -q -n -overwrite_original "${@:2}" "$1"
}

# field FILE TAG...: as ExifTool reads them, on one line.
field() {
  exiftool -n -s3 "${@:2}" "$1" | paste -sd ' '
}

# pixel FILE X Y: red, green and blue.
pixel() {
  ff -i "$1" -vf "format=rgb24,crop=1:1:$2:$3" -frames:v 1 -f rawvideo - | od -An -tu1 | xargs
}

# bytes HEX...
bytes() {
  printf %b "$(printf %s "$@" | sed 's/../\\x&/g')"
}

size_of() {
  stat -c %s "$1"
}

# run_case [PROGRAM...] -- TEST [ARGUMENT...]: in a folder of its own, or skipped if a program is missing.
run_case() {
  local missing=
  while [[ $1 != -- ]]; do
    command -v "$1" >/dev/null || missing=$1
    shift
  done
  local name=${*:2}
  if [[ $missing ]]; then
    skip "${name//_/ }" "needs $missing"
  else
    check "${name//_/ }" in_new_folder "${@:2}"
  fi
}

in_new_folder() {
  cd "$(mktemp -dp "$work")" || return
  "$@"
}
