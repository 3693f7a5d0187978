#!/usr/bin/env bash
# Times cudarotate-upright's whole job beside ffmpeg's, with the same encoder settings, and shows that its memory does
# not grow with a clip's length. The clip should be H.264.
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

# In turns, so that a busy machine slows both.
for ((run = 0; run < runs; run++)); do
  measure upright "$upright" "$clip" "$work/upright.mp4"
  measure ffmpeg ffmpeg -nostdin -v error -y -i "$clip" -vsync passthrough -c:v libx264 -preset veryfast -crf 19 \
    -c:a copy -movflags +faststart "$work/ffmpeg.mp4"
done
[[ $(count_frames "$work/upright.mp4") == "$(count_frames "$work/ffmpeg.mp4")" ]]

echo "The least of $runs runs:"
echo "| Program | Seconds | CPU seconds | MiB | Bytes written |"
for name in upright ffmpeg; do
  # shellcheck disable=SC2016 # awk's fields
  echo "| $name | $(least $name '$1') | $(least $name '$2 + $3') | $(least $name 'int($4 / 1024)') |" \
    "$(stat -c %s "$work/$name.mp4") |"
done
# shellcheck disable=SC2016
awk "BEGIN { printf \"upright is %.2f times as fast, and %.2f times by CPU time\\n\", \
  $(least ffmpeg '$1') / $(least upright '$1'), $(least ffmpeg '$2 + $3') / $(least upright '$2 + $3') }"

ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=640x360:r=30:d=1 -f lavfi -i sine=d=1 "$work/second.mp4"
for seconds in 30 300; do
  ffmpeg -nostdin -v error -y -stream_loop $((seconds - 1)) -i "$work/second.mp4" -c copy "$work/long.mp4"
  measure "$seconds" "$upright" "$work/long.mp4" "$work/upright.mp4" video-direction=90r
  # shellcheck disable=SC2016
  echo "$seconds s of 640x360 with sound: $(least "$seconds" 'int($4 / 1024)') MiB"
done
