#!/usr/bin/env bash
# A clip's picture: its frames, times, marks, codec and colours.
# shellcheck source=tests/tools/upright/common.sh
. "$(dirname "$0")/common.sh"

variable_rate_is_kept() {
  with_sound 2 60 -vf 'select=lt(t\,1)+not(mod(n\,6))' -vsync vfr in.mp4
  set_matrix in.mp4 0 1 -1 0
  upright in.mp4 "out.$1" "${@:2}"
  said_nothing
  (($(frame_times "out.$1" | wc -l) == 70))
  assert_same_clip "out.$1" in.mp4
  [[ $(packet_hash "out.$1" a) == "$(packet_hash in.mp4 a)" ]]
  [[ $(probe "out.$1" a packet=pts_time | awk '{ printf "%.3f", $50 }') == 1.024 ]]
}

trimmed_clip_shows_the_same_frames() {
  with_sound 3 30 -g 60 whole.mp4
  ff -ss 0.71 -i whole.mp4 -t 1.5 -c copy in.mp4
  upright --quality 80 in.mp4 "out.$1" "${@:2}"
  said_nothing
  assert_same_clip "out.$1" in.mp4
  upright in.mp4 "out.$1" "${@:2}"
  assert_same_clip "out.$1" in.mp4
}

late_start_and_long_pause_are_kept() {
  picture 1 30 -vf 'setpts=PTS+(2+600*gte(N\,20))/TB' -vsync vfr in.mkv
  upright --quality 80 in.mkv out.mp4
  assert_same_clip out.mp4 in.mkv
}

every_matrix_is_followed() {
  local matrix filter
  picture 0.2 25 in.mp4
  while read -r filter matrix; do
    # shellcheck disable=SC2086 # four numbers
    set_matrix in.mp4 $matrix
    upright in.mp4 out.mp4
    assert_shows out.mp4 in.mp4 "$filter"
    [[ -z $(probe out.mp4 v stream_side_data=rotation) ]]
  done <<END
transpose=clock 0 1 -1 0
transpose=cclock 0 -1 1 0
hflip,vflip -1 0 0 -1
hflip -1 0 0 1
vflip 1 0 0 -1
transpose=cclock_flip 0 1 1 0
transpose=clock_flip 0 -1 -1 0
transpose=clock 0 2 -2 0
transpose=cclock 0 -32768 32768 0
END
}

slanted_matrix_names_the_option() {
  picture 0.2 25 in.mp4
  set_matrix in.mp4 56756 32768 -32768 56756
  refuses 1 'matrix.*video-direction=identity angle=30' in.mp4 out.mp4
  upright in.mp4 out.mp4 video-direction=identity angle=30
}

direction_replaces_the_mark() {
  picture 0.2 25 in.mp4
  set_matrix in.mp4 -1 0 0 -1
  upright in.mp4 out.mp4 video-direction=90r
  said_nothing
  assert_shows out.mp4 in.mp4 transpose=clock
}

properties_act_on_the_upright_picture() {
  picture 0.2 25 in.mp4
  set_matrix in.mp4 0 1 -1 0
  upright in.mp4 out.mp4 crop-left=16 crop-bottom=32 flip=vertical
  assert_same_clip out.mp4 in.mp4 transpose=clock,vflip,crop=80:128:16:0
  refuses 1 crop in.mp4 out.mp4 crop-left=200
  refuses 1 missing.yml in.mp4 out.mp4 lens-file=missing.yml
}

orientation_sei_is_followed() {
  picture 0.4 25 plain.mp4
  ff -i plain.mp4 -c copy -bsf:v h264_metadata=display_orientation=insert:rotate=90 in.mkv
  upright in.mkv out.mp4
  assert_shows out.mp4 plain.mp4 transpose=cclock
  [[ -z $(probe out.mp4 v frame_side_data=rotation | tr -d ' ') ]]
}

matroska_roll_is_followed() {
  picture 0.2 25 plain.mkv
  mkvmerge -q -o in.mkv --projection-type 0:0 --projection-pose-roll 0:90 plain.mkv
  upright in.mkv out.mkv
  assert_shows out.mkv plain.mkv transpose=cclock
  mkvmerge -q -o in.mkv --projection-pose-yaw 0:180 plain.mkv
  upright in.mkv out.mkv
  assert_shows out.mkv plain.mkv hflip
}

# codec_is_kept EXTENSION ENCODER FORMAT
codec_is_kept() {
  local entries=stream=codec_name,pix_fmt
  picture 0.2 25 -c:v "$2" -pix_fmt "$3" -cpu-used 8 "in.$1"
  upright "in.$1" "out.$1" video-direction=90l
  said_nothing
  [[ $(probe "out.$1" v $entries) == "$(probe "in.$1" v $entries)" ]]
  assert_same_clip "out.$1" "in.$1" transpose=cclock
}

# other_codec_is_named EXTENSION ENCODER OUTPUT CODEC
other_codec_is_named() {
  picture 0.4 25 -c:v "$2" "in.$1"
  upright "in.$1" "out.$3"
  said "is now $4"
  [[ $(probe "out.$3" v stream=codec_name,pix_fmt) == "$4 yuv420p" ]]
  assert_same_clip "out.$3" "in.$1" '' 26
}

hdr10_is_kept() {
  local colours=stream=codec_name,pix_fmt,color_range,color_space,color_transfer,color_primaries
  local light=frame_side_data=red_x,green_y,blue_x,white_point_y,max_luminance,min_luminance,max_content,max_average
  picture 0.04 25 -c:v libx265 -pix_fmt yuv420p10le \
    -vf setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084 \
    -x265-params 'master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1):max-cll=1000,400' in.mp4
  upright in.mp4 "out.$1" angle=180
  said_nothing
  [[ $(probe "out.$1" v $colours) == 'hevc yuv420p10le tv bt2020nc smpte2084 bt2020' ]]
  [[ $(probe "out.$1" v $light) == "$(probe in.mp4 v $light)" && $(probe in.mp4 v $light) == *'1000 400' ]]
}

# Flat greys of 10 and 1000 cd/m² in PQ. BT.2446's method A takes them to 60 and 255; relabelling gives 76 and 192.
hdr_is_tone_mapped() {
  local dark light
  ff -f lavfi -i 'nullsrc=s=64x64:d=0.08,format=yuv420p10le,geq=if(lt(X\,32)\,327\,723):512:512' -c:v libx265 \
    -vf setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084 -x265-params max-cll=1000,400 in.mp4
  upright --sdr in.mp4 "out.$1"
  said tone-mapped
  read -r dark _ <<<"$(pixel "out.$1" 8 8)"
  read -r light _ <<<"$(pixel "out.$1" 56 8)"
  ((dark > 56 && dark < 64 && light > 251))
  [[ $1 == mp4 ]] || return 0
  [[ $(probe out.mp4 v stream=pix_fmt,color_space,color_transfer,color_primaries) == 'yuv420p bt709 bt709 bt709' ]]
  [[ -z $(probe out.mp4 v frame_side_data=max_content | tr -d ' ') ]]
  upright --sdr out.mp4 again.mp4
  cmp out.mp4 again.mp4
}

odd_size_is_made_even() {
  ff -f lavfi -i testsrc=s=321x241:d=0.2 -c:v libvpx -b:v 5M -pix_fmt yuv420p in.webm
  upright --encoder libx264 in.webm out.mp4
  said '321x241 was cropped.* 320x240'
  assert_same_clip out.mp4 in.webm crop=320:240:0:0
}

range_of_the_container_counts() {
  picture 0.2 25 plain.mp4
  ff -i plain.mp4 -c copy -color_range pc -colorspace bt709 -color_primaries bt709 -color_trc bt709 "in.$1"
  upright --quality 80 "in.$1" out.mp4
  [[ $(probe out.mp4 v stream=color_range,color_space) == 'pc bt709' ]]
  assert_shows out.mp4 "in.$1"
  upright "in.$1" out.png
  ff -i "in.$1" -frames:v 1 -sws_flags bilinear+accurate_rnd+full_chroma_int shown.png
  assert_shows out.png shown.png
}

pixel_shape_is_kept() {
  picture 0.2 25 -vf setsar=2 in.mp4
  upright in.mp4 out.mp4 video-direction=90r
  [[ $(probe out.mp4 v stream=width,height,sample_aspect_ratio) == '96 160 1:2' ]]
  upright in.mp4 out.png video-direction=90r
  assert_shows out.png in.mp4 transpose=clock,scale=96:320 28
  picture 0.2 25 in.mp4
  set_matrix in.mp4 0 2 -1 0
  upright in.mp4 out.mp4
  [[ $(probe out.mp4 v stream=sample_aspect_ratio) == 1:2 ]]
}

change_of_size_is_fitted() {
  picture 0.2 25 -bf 0 wide.h264
  picture 0.2 25 -bf 0 -vf crop=48:96:0:0 tall.h264
  cat wide.h264 tall.h264 >in.h264
  upright in.h264 out.mp4
  said 'fitted into 160x96'
  ff -i out.mp4 -vf trim=start_frame=5,setpts=PTS-STARTPTS end.y4m
  assert_shows end.y4m tall.h264 pad=160:96:56:0 26
}

container_crop_is_applied() {
  picture 0.2 25 plain.mkv
  mkvmerge -q -o in.mkv --cropping 0:8,16,0,32 plain.mkv
  upright in.mkv out.mkv
  assert_same_clip out.mkv plain.mkv crop=152:48:8:16
}

interlaced_clip_is_right() {
  local fields=frame=interlaced_frame,top_field_first
  picture 0.4 50 -vf interlace=scan=tff -flags +ildct+ilme -crf 10 in.mp4
  upright in.mp4 out.mp4 angle=180
  said_nothing
  [[ $(probe out.mp4 v $fields) == '1 0 1 0'* ]]
  assert_same_clip out.mp4 in.mp4 hflip,vflip
  upright in.mp4 out.mp4 video-direction=90r
  said deinterlaced
  [[ $(probe out.mp4 v $fields) == '0 0 0 0'* ]]
  assert_same_clip out.mp4 in.mp4 yadif,transpose=clock
}

inexact_samples_are_named() {
  picture 0.2 25 -c:v ffv1 -pix_fmt yuv411p in.mkv
  upright in.mkv out.mkv angle=180
  said 'yuv411p samples are not exact'
}

transparency_is_kept() {
  ff -f lavfi -i color=red@0:s=32x32:d=0.08,format=yuva420p -c:v libvpx-vp9 in.webm
  upright in.webm out.webm angle=180
  [[ $(ff -c:v libvpx-vp9 -i out.webm -vf alphaextract,crop=1:1 -frames:v 1 -f rawvideo - | od -An -tu1 | xargs) == 0 ]]
}

joined_segments_are_read() {
  with_sound 2 25 -g 25 -c:v libx264 -f segment -segment_time 1 part%d.ts
  cat part0.ts part1.ts >in.ts
  upright in.ts out.mp4
  (($(frame_times out.mp4 | wc -l) == 50))
}

quality_sets_the_size() {
  picture 0.4 25 in.mp4
  upright --quality 20 in.mp4 "low.$1"
  upright --quality 90 in.mp4 "high.$1"
  (($(stat -c %s "low.$1") * 3 < $(stat -c %s "high.$1") * 2))
}

# The least PSNR between neighbouring frames.
steadiness() {
  ffmpeg -nostdin -i "$1" -i "$1" -lavfi '[0:V]trim=start_frame=1,settb=1,setpts=N[a];[1:V]settb=1,setpts=N[b];[a][b]psnr=shortest=1' \
    -an -f null - 2>&1 | sed -En 's/.*PSNR .* min:([0-9]+).*/\1/p'
}

shake_is_taken_out() {
  ff -f lavfi -i 'nullsrc=s=60x40:d=1,geq=random(1)*255:128:128,scale=360:240' -frames:v 1 scene.png
  ff -loop 1 -i scene.png -f lavfi -i sine -t 1 -vf "crop=320:200:20+3*sin(n*2):20+3*cos(n*1.3):exact=1" \
    -pix_fmt yuv420p shaky.mp4
  set_matrix shaky.mp4 0 1 -1 0
  (($(steadiness shaky.mp4) < 20))
  upright --stabilize shaky.mp4 steady.mp4
  said_nothing
  assert_same_times steady.mp4 shaky.mp4
  [[ $(probe steady.mp4 v stream=width,height) == '200 320' ]]
  (($(steadiness steady.mp4) >= 32))
  upright --stabilize scene.png same.png mode=lock
  cmp scene.png same.png
  refuses 2 margin shaky.mp4 steady.mp4 margin=0.2
}

for extension in mp4 mov mkv; do
  run_case -- variable_rate_is_kept $extension
  run_case -- trimmed_clip_shows_the_same_frames $extension
done
# Packets take this way to NVDEC too.
if [[ $("$program" --decoder avdec_h264 missing out.mp4 2>&1) == *'no decoder'* ]]; then
  skip "through a GStreamer decoder" "needs avdec_h264"
else
  run_case -- variable_rate_is_kept mp4 --decoder avdec_h264
  run_case -- trimmed_clip_shows_the_same_frames mp4 --decoder avdec_h264
fi
run_case -- late_start_and_long_pause_are_kept
run_case -- every_matrix_is_followed
run_case -- slanted_matrix_names_the_option
run_case -- direction_replaces_the_mark
run_case -- properties_act_on_the_upright_picture
run_case -- orientation_sei_is_followed
run_case mkvmerge -- matroska_roll_is_followed
run_case -- codec_is_kept mp4 libx265 yuv420p10le
run_case -- codec_is_kept mp4 libx264 yuv444p
run_case -- codec_is_kept mp4 libx264rgb rgb24
run_case -- codec_is_kept webm libvpx-vp9 yuv420p
run_case -- codec_is_kept webm libvpx yuv420p
run_case -- codec_is_kept mkv libaom-av1 yuv420p10le
run_case -- codec_is_kept mov prores_ks yuv422p10le
run_case -- codec_is_kept mov mjpeg yuvj420p
run_case -- codec_is_kept mp4 mpeg4 yuv420p
run_case -- other_codec_is_named gif gif mp4 h264
run_case -- other_codec_is_named avi rawvideo mkv h264
run_case -- other_codec_is_named mp4 libx264 webm vp9
run_case -- hdr10_is_kept mp4
run_case -- hdr10_is_kept mkv
for extension in mp4 jpg png; do
  run_case -- hdr_is_tone_mapped $extension
done
run_case -- odd_size_is_made_even
run_case -- range_of_the_container_counts mp4
run_case -- range_of_the_container_counts mkv
run_case -- pixel_shape_is_kept
run_case -- shake_is_taken_out
run_case -- change_of_size_is_fitted
run_case mkvmerge -- container_crop_is_applied
run_case -- interlaced_clip_is_right
run_case -- inexact_samples_are_named
run_case -- transparency_is_kept
run_case -- joined_segments_are_read
for extension in mp4 jpg webp; do
  run_case -- quality_sets_the_size $extension
done
