#!/usr/bin/env bash
# What a clip has beside its picture: sound, subtitles, chapters and tags.
# shellcheck source=tests/tools/upright/common.sh
. "$(dirname "$0")/common.sh"

make_rich_clip() {
  printf '1\n00:00:00,200 --> 00:00:00,700\nGrüße\n\n2\n00:00:01,000 --> 00:00:01,500\nBye\n\n' >text.srt
  printf ';FFMETADATA1\n' >chapters
  printf '[CHAPTER]\nTIMEBASE=1/1\nSTART=%d\nEND=%d\ntitle=%s\n' 0 1 One 1 2 Two >>chapters
  with_sound 2 25 -f lavfi -i sine=880:d=2 -i text.srt -i chapters -map 0 -map 1 -map 2 -map 3 -map_chapters 4 \
    -c:a:0 aac -c:a:1 ac3 -c:s "$2" -metadata:s:a:0 language=fra -metadata:s:a:1 language=jpn -metadata:s:s language=ita \
    -metadata creation_time=2021-05-04T03:02:01Z -metadata location=+48.8584+002.2945/ -metadata title=Holiday "$1"
}

tag() {
  probe "$1" v "format_tags=$2"
}

# everything_is_kept INPUT SUBTITLES OUTPUT
everything_is_kept() {
  local out=out.$3
  make_rich_clip "in.$1" "$2"
  upright "in.$1" "$out" angle=180
  fails said 'left out'
  [[ $(probe "$out" a stream_tags=language) == 'fra jpn' && $(probe "$out" s stream_tags=language) == ita ]]
  [[ $(probe "$out" v chapter_tags=title) == 'One Two' ]]
  [[ $(tag "$out" creation_time) == 2021-05-04T03:02:01.000000Z ]]
  [[ $(tag "$out" location) == +48.8584+002.2945/ && $(tag "$out" title) == Holiday ]]
  diff <(ff -copyts -i "in.$1" -f srt - | sed 's/<[^>]*>//g') <(ff -copyts -i "$out" -f srt - | sed 's/<[^>]*>//g')
  [[ $3 == webm || $(packet_hash "$out" a:1) == "$(packet_hash "in.$1" a:1)" ]]
}

apple_tags_are_kept() {
  local key=com.apple.quicktime
  picture 0.2 25 -movflags use_metadata_tags -metadata $key.location.ISO6709=-33.8568+151.2153+012.000/ \
    -metadata $key.creationdate=2021-05-04T13:02:01+1000 -timecode 01:02:03:04 in.mov
  upright in.mov "out.$1" angle=180
  said_nothing
  [[ $(tag "out.$1" $key.location.ISO6709) == -33.8568+151.2153+012.000/ ]]
  [[ $(tag "out.$1" $key.creationdate) == 2021-05-04T13:02:01+1000 ]]
  [[ $(probe "out.$1" v stream_tags=timecode) == 01:02:03:04 ]]
}

start_of_tone() {
  ffmpeg -nostdin -copyts -i "$1" -af silencedetect=d=0.1 -f null - 2>&1 | sed -En 's/.*silence_end: ([0-9.]+).*/\1/p' | sed -n 1p
}

# sound_stays_in_step INPUT CODEC OUTPUT CODEC
sound_stays_in_step() {
  with_sound 1 25 -af adelay=500 -ar 16000 -c:a "$2" "in.$1"
  upright "in.$1" "out.$3"
  [[ $(probe "out.$3" a stream=codec_name) == "$4" ]]
  [[ $2 == *"$4" ]] || said "converted to $4"
  awk -v was="$(start_of_tone "in.$1")" -v is="$(start_of_tone "out.$3")" \
    -v shift="$(frame_times "in.$1" | sed -n 1p) - $(frame_times "out.$3" | sed -n 1p)" \
    'BEGIN { split(shift, first, " - "); exit !was || (was - first[1] - is + first[2]) ^ 2 > 0.004 ^ 2 }'
}

cover_is_kept() {
  picture 0.04 25 cover.jpg
  picture 0.2 25 -i cover.jpg -map 0 -map 1 -c:v:1 copy -disposition:v:1 attached_pic in.mp4
  upright in.mp4 "out.$1" angle=180
  said_nothing
  [[ $(packet_hash "out.$1" v:1) == "$(packet_hash cover.jpg v)" ]]
}

what_has_no_place_is_named() {
  echo font >font.ttf
  picture 0.2 25 -map 0 -map 0 -attach font.ttf -metadata:s:t mimetype=font/ttf -metadata:s:v:0 mood=calm in.mkv
  upright in.mkv out.mp4
  said 'left out .*mood.*track 2 \(video, h264\), 3 \(attachment'
  upright in.mkv out.mkv angle=180
  [[ $(probe out.mkv t stream_tags=filename) == font.ttf ]]
}

overlapping_subtitles_are_named() {
  printf '1\n00:00:00,000 --> 00:00:00,700\nOne\n\n2\n00:00:00,300 --> 00:00:00,900\nTwo\n\n' >text.srt
  picture 1 25 -i text.srt in.mkv
  upright in.mkv out.mp4
  said overlap
}

profile_is_kept_or_named() {
  picture 0.04 25 in.jpg
  make_profile in.icc
  exiv2 -iC in.jpg
  upright in.jpg in.mp4
  upright in.mp4 out.mov
  said_nothing
  [[ $(probe out.mov v stream_side_data=side_data_type) == 'ICC Profile' ]]
  upright in.mp4 out.mkv
  said 'left out the ICC profile'
}

run_case -- everything_is_kept mp4 mov_text mp4
run_case -- everything_is_kept mp4 mov_text mkv
run_case -- everything_is_kept mp4 mov_text webm
run_case -- everything_is_kept mkv srt mov
run_case -- everything_is_kept mkv ass mkv
run_case -- apple_tags_are_kept mov
run_case -- apple_tags_are_kept mp4
run_case -- sound_stays_in_step mov pcm_mulaw mp4 aac
run_case -- sound_stays_in_step asf wmav2 mov aac
run_case -- sound_stays_in_step mkv pcm_s16le mov pcm_s16le
run_case -- sound_stays_in_step mkv alac mp4 alac
run_case -- sound_stays_in_step mp4 aac webm opus
run_case -- sound_stays_in_step mkv libopus mov aac
run_case -- sound_stays_in_step mkv libopus mkv opus
run_case -- sound_stays_in_step mp4 aac mkv aac
run_case -- sound_stays_in_step ts aac mp4 aac
run_case -- cover_is_kept mp4
run_case -- cover_is_kept mkv
run_case -- overlapping_subtitles_are_named
run_case -- what_has_no_place_is_named
run_case exiv2 exiftool vips -- profile_is_kept_or_named
