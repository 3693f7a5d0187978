#!/usr/bin/env bash
# The 360° mark stays on a whole sphere, and only there.
# shellcheck source=tests/tools/upright/common.sh
. "$(dirname "$0")/common.sh"

level=(input-projection=equirect output-projection=equirect pitch=4 roll=-7)
pano_sizes=(-FullPanoWidthPixels -FullPanoHeightPixels -CroppedAreaImage{Width,Height}Pixels -CroppedArea{Left,Top}Pixels)

marked_clip() {
  picture 0.12 25 -vf "scale=$1,setsar=1" in.mp4
  mark in.mp4 -XMP-GSpherical:{Spherical=true,Stitched=true,ProjectionType=equirectangular,StitchingSoftware=none}
  [[ $(projection_of in.mp4) == equirectangular ]]
}

projection_of() {
  probe "$1" V:0 stream_side_data=projection
}

# marked_photo WHOLE_WIDTH WHOLE_HEIGHT LEFT TOP
marked_photo() {
  picture 0.04 25 -vf scale=192x96,setsar=1 in.jpg
  mark in.jpg -XMP-GPano:{ProjectionType=equirectangular,PoseRollDegrees=7,CroppedAreaImage{WidthPixels=192,HeightPixels=96}} \
    -XMP-GPano:{FullPanoWidthPixels="$1",FullPanoHeightPixels="$2",CroppedAreaLeftPixels="$3",CroppedAreaTopPixels="$4"}
}

levelled_clip_is_still_marked() {
  marked_clip 192x108
  upright in.mp4 "out.$1" "${level[@]}"
  said_nothing
  [[ $(projection_of "out.$1") == equirectangular && $(probe "out.$1" V:0 stream=width,height) == "192 96" ]]
}

part_of_a_sphere_is_not_marked() {
  local properties
  marked_clip 192x96
  marked_photo 192 96 0 0
  for properties in input-projection=equirect output-projection=equirect "${level[*]} output-fov=300" "${level[*]} zoom=2"; do
    # shellcheck disable=SC2086 # several words
    upright in.mp4 out.mp4 $properties
    said 'Spherical Mapping'
    # shellcheck disable=SC2086
    upright in.jpg out.jpg $properties
    said '360° mark'
    [[ -z $(projection_of out.mp4)$(field out.jpg -XMP-GPano:all) ]]
  done
  upright in.jpg out.jpg video-direction=90r
  [[ -z $(field out.jpg -XMP-GPano:all) ]]
}

levelled_photo_is_still_marked() {
  marked_photo 192 96 0 0
  upright in.jpg out.jpg --size 96x96 "${level[@]}"
  said "360° mark's pose"
  [[ $(field out.jpg -ProjectionType -PoseRollDegrees "${pano_sizes[@]}") == "equirectangular 96 48 96 48 0 0" ]]
}

partial_panorama_follows_a_half_turn() {
  marked_photo 400 200 8 20
  upright in.jpg out.jpg video-direction=180
  [[ $(field out.jpg "${pano_sizes[@]}") == "400 200 192 96 200 84" ]]
}

still_of_a_sphere_is_marked() {
  marked_clip 192x96
  upright in.mp4 out.jpg
  [[ $(field out.jpg -ProjectionType "${pano_sizes[@]}") == "equirectangular 192 96 192 96 0 0" ]]
}

run_case exiftool -- levelled_clip_is_still_marked mp4
run_case exiftool -- levelled_clip_is_still_marked mkv
run_case exiftool -- part_of_a_sphere_is_not_marked
run_case exiftool -- levelled_photo_is_still_marked
run_case exiftool -- partial_panorama_follows_a_half_turn
run_case exiftool -- still_of_a_sphere_is_marked
