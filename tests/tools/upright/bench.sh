#!/usr/bin/env bash
# Times cudarotate-upright beside exiftran and cp for a folder of photos, and beside ffmpeg, with the same encoder
# settings, for a clip; and shows that its memory does not grow with a clip's length. The clip is sideways H.264.
#
#   bench.sh BUILD CLIP [RUNS]
set -euo pipefail
(($# >= 2)) || { sed -n '2,5s/^# \?//p' "$0" >&2; exit 2; }
export GST_PLUGIN_PATH=$1/gst-plugin LC_ALL=C
upright=$1/tools/upright/cudarotate-upright clip=$2 runs=${3:-5}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# measure NAME COMMAND...: adds a line of seconds, CPU seconds and KiB.
measure() {
  command time -f '%e %U %S %M' -a -o "$work/$1" "${@:2}"
}

least() {
  awk "{ print $2 }" "$work/$1" | sort -g | sed -n 1p
}

count_frames() {
  ffprobe -v error -select_streams V:0 -count_packets -show_entries stream=nb_read_packets -of default=nw=1:nk=1 "$1"
}

# compare NAME PEER
compare() {
  local name
  for name in "$1" "$2"; do
    # shellcheck disable=SC2016 # awk's fields
    echo "| $name | $(least "$name" '$1') | $(least "$name" '$2 + $3') | $(least "$name" 'int($4 / 1024)') |"
  done
  # shellcheck disable=SC2016
  awk "BEGIN { printf \"$1 is %.2f times as fast as $2, and %.2f times by CPU time\\n\", \
    $(least "$2" '$1') / $(least "$1" '$1'), $(least "$2" '$2 + $3') / $(least "$1" '$2 + $3') }"
}

# Each starts with nothing waiting to be written, and ends by removing its outputs.
measure_folder() {
  sync -f "$work"
  measure "$@" 2>/dev/null
  rm -r "$work/out"
}

# Noise brings the clip's frame to the 3 MB of a phone's photo.
ffmpeg -nostdin -v error -noautorotate -i "$clip" -frames:v 1 -vf scale=4032:3024,noise=alls=8 -q:v 2 "$work/photo.jpg"
mkdir "$work"/{sideways,level}
for orientation in 6:sideways 1:level; do
  exiv2 -M "set Exif.Image.Orientation ${orientation%:*}" "$work/photo.jpg"
  for number in {1..100}; do
    cp "$work/photo.jpg" "$work/${orientation#*:}/$number.jpg"
  done
done

# In turns, so that a busy machine slows both.
one_core=(taskset -c "$(taskset -cp $$ | grep -Eo '[0-9]+$')")
for ((run = 0; run < runs; run++)); do
  cp -r "$work/sideways" "$work/out"
  measure_folder exiftran "${one_core[@]}" exiftran -ai "$work"/out/*
  measure_folder turn-on-one-core "${one_core[@]}" "$upright" -d "$work/out" "$work"/sideways/*
  measure_folder "turn-on-$(nproc)-cores" "$upright" -d "$work/out" "$work"/sideways/*
  measure_folder cp cp -r "$work/level" "$work/out"
  measure_folder copy "$upright" -d "$work/out" "$work"/level/*
  rm -f "$work/upright.mp4"
  measure clip "$upright" "$clip" "$work/upright.mp4"
  measure ffmpeg ffmpeg -nostdin -v error -y -i "$clip" -vsync passthrough -c:v libx264 -preset veryfast -crf 19 \
    -c:a copy -movflags +faststart "$work/ffmpeg.mp4"
done
[[ $(count_frames "$work/upright.mp4") == "$(count_frames "$work/ffmpeg.mp4")" ]]

echo "The least of $runs runs, with photos of $(stat -c %s "$work/photo.jpg") bytes:"
echo "| Job | Seconds | CPU seconds | MiB |"
compare turn-on-one-core exiftran
compare "turn-on-$(nproc)-cores" exiftran
compare copy cp
compare clip ffmpeg

ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=640x360:r=30:d=1 -f lavfi -i sine=d=1 "$work/second.mp4"
for seconds in 30 300; do
  ffmpeg -nostdin -v error -y -stream_loop $((seconds - 1)) -i "$work/second.mp4" -c copy "$work/long.mp4"
  rm -f "$work/upright.mp4"
  measure "$seconds" "$upright" "$work/long.mp4" "$work/upright.mp4" video-direction=90r
  # shellcheck disable=SC2016
  echo "$seconds s of 640x360 with sound: $(least "$seconds" 'int($4 / 1024)') MiB"
done
