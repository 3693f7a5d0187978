#!/usr/bin/env bash
# Photos, and their metadata as Exiv2 reads it.
# shellcheck source=tests/tools/upright/common.sh
. "$(dirname "$0")/common.sh"
filters=(- null hflip 'hflip,vflip' vflip transpose=cclock_flip transpose=clock transpose=clock_flip transpose=cclock)

# photo FILE ORIENTATION [FFMPEG OPTION...]: also leaves it unmarked, as plain-FILE.
photo() {
  picture 0.04 25 -bitexact "${@:3}" "plain-$1"
  cp "plain-$1" "$1"
  exiv2 -M "set Exif.Image.Orientation $2" "$1"
}

value() {
  exiv2 -K "$2" -Pv "$1"
}

every_orientation_is_followed() {
  local orientation
  for orientation in {1..8}; do
    photo "in.$1" "$orientation"
    upright "in.$1" "out.$2"
    said_nothing
    assert_shows "out.$2" "plain-in.$1" "${filters[orientation]}"
    [[ $(value "out.$2" Exif.Image.Orientation) == 1 ]]
  done
}

metadata_is_kept() {
  photo "in.$1" 6
  make_profile in.icc
  mark "in.$1" '-ICC_Profile<=in.icc'
  exiv2 -M 'set Exif.Image.Model Phone' -M 'set Exif.GPSInfo.GPSLatitude 48/1 51/1 30/1' -M 'set Xmp.dc.subject Grüße' \
    -M 'set Exif.Photo.PixelXDimension 160' -M 'set Xmp.tiff.Orientation 6' "in.$1"
  upright "in.$1" "out.$2"
  said_nothing
  [[ $(value "out.$2" Exif.Image.Model) == Phone && $(value "out.$2" Exif.GPSInfo.GPSLatitude) == '48/1 51/1 30/1' ]]
  [[ $(value "out.$2" Xmp.dc.subject) == Grüße && $(value "out.$2" Xmp.tiff.Orientation) == 1 ]]
  [[ $(value "out.$2" Exif.Photo.PixelXDimension) == 96 ]]
  exiv2 -eC "out.$2"
  cmp in.icc out.icc
}

what_follows_the_picture_is_named() {
  photo first.jpg 6
  ff -f lavfi -i color=gray:s=40x24:d=0.04 "more.$1"
  cp plain-first.jpg first-thumb.jpg
  exiv2 -it first.jpg
  exiv2 -M 'reg GCamera http://ns.google.com/photos/1.0/camera/' -M 'set Xmp.GCamera.MotionPhoto 1' first.jpg
  cat first.jpg "more.$1" >in.jpg
  upright --quality 95 in.jpg out.jpg
  said 'left out .*what follows'
  said thumbnail
  assert_shows out.jpg plain-first.jpg transpose=clock
  fails grep -a MotionPhoto out.jpg
}

# lossless_stays_so FORMAT OUTPUT
lossless_stays_so() {
  ff -f lavfi -i 'nullsrc=s=161x95:d=0.04,format=gbrap,geq=r=X:g=Y:b=mod(X*Y\,256):a=X+1' -pix_fmt "$1" in.png
  upright in.png "out.$2" video-direction=90r
  said_nothing
  [[ $(ff -i "out.$2" -pix_fmt "${3:-$1}" -f md5 -) == "$(ff -i in.png -vf "format=${3:-$1},transpose=clock" -f md5 -)" ]]
}

transparency_is_made_or_named() {
  photo in.jpg 1
  upright in.jpg out.png angle=30 background=0
  [[ $(ff -i out.png -vf crop=1:1:0:0 -pix_fmt rgba -f rawvideo - | od -An -j3 -tu1 | xargs) == 0 ]]
  upright out.png out.jpg
  said transparency
}

every_subsampling_is_read() {
  local format
  for format in yuvj422p yuvj444p; do
    photo in.jpg 6 -pix_fmt $format -s 161x95
    upright in.jpg out.jpg
    assert_shows out.jpg plain-in.jpg format=yuvj444p,transpose=clock 26
  done
}

clip_gives_its_first_frame() {
  with_sound 1 25 -colorspace bt709 -metadata creation_time=2021-05-04T03:02:01Z -metadata location=-33.5000+151.2500/ in.mp4
  set_matrix in.mp4 0 1 -1 0
  upright in.mp4 "out.$1"
  said 'first frame'
  said 'left out track 2 .audio'
  ff -i in.mp4 -frames:v 1 shown.png
  assert_shows "out.$1" shown.png '' 27
  [[ $(probe "out.$1" v frame=width) == 96 ]]
  [[ $(value "out.$1" Exif.Photo.DateTimeOriginal) == '2021:05:04 03:02:01' ]]
  [[ $(value "out.$1" Exif.GPSInfo.GPSLatitudeRef) == S ]]
}

heic_is_read() {
  photo in.jpg 6
  exiv2 -M 'set Exif.Image.Model Phone' in.jpg
  heif-enc -q 90 -o in.heic in.jpg
  upright in.heic out.jpg
  assert_shows out.jpg plain-in.jpg transpose=clock 26
  [[ $(value out.jpg Exif.Image.Model) == Phone && $(value out.jpg Exif.Image.Orientation) == 1 ]]
}

tiff_is_read() {
  picture 0.04 25 -pix_fmt rgb24 -compression_algo raw plain.tif
  tiffcp "$@" plain.tif in.tif
  upright in.tif out.png
  assert_shows out.png plain.tif '' 26
}

resolution_and_gamma_are_kept() {
  picture 0.04 25 -pix_fmt gray -dpi 300 in.png
  mark in.png -Gamma=1.8
  upright in.png out.png angle=180
  said_nothing
  [[ $(field out.png -PixelsPerUnitX -ColorType -Gamma) == "11811 0 $(field in.png -Gamma)" ]]
  upright in.png out.jpg
  [[ $(field out.jpg -XResolution -ColorComponents) == '300 1' ]]
}

# FFmpeg ignores the profile.
cmyk_goes_through_its_profile() {
  local value
  ff -f lavfi -i color=0x808080:s=32x32:d=0.04,format=rgb24 grey.png
  vips icc_transform grey.png in.jpg cmyk --input-profile srgb --black-point-compensation
  upright in.jpg out.png
  for value in $(pixel out.png 9 9); do
    ((value > 116 && value < 140))
  done
  [[ $(pixel out.png 9 9) != "$(pixel in.jpg 9 9)" ]]
}

transparency_is_flattened() {
  ff -f lavfi -i color=red@0:s=32x32:d=0.08,format=rgba -f apng in.png
  upright in.png out.jpg background=0xffffffff
  [[ $(pixel out.jpg 9 9) == '255 255 255' ]]
  upright in.png out.mp4 background=0xffffffff
  said transparency
  [[ $(pixel out.mp4 9 9) == 25?\ 25?\ 25? ]]
}

regions_move() {
  picture 0.04 25 in.jpg
  mark in.jpg -Orientation=6 '-SubjectArea=40 24 40 24' \
    '-RegionInfo={RegionList=[{Name=Face,Area={X=0.25,Y=0.25,W=0.5,H=0.25,Unit=normalized}}]}' \
    '-RegionInfoMP={Regions=[{Rectangle=0.125|, 0.125|, 0.5|, 0.25}]}'
  upright in.jpg "out.$1"
  [[ $(field "out.$1" -RegionArea{X,Y,W,H} -SubjectArea) == '0.75 0.25 0.25 0.5 72 40 24 40' ]]
  [[ $(field "out.$1" -RegionRectangle) == '0.625, 0.125, 0.25, 0.5' ]]
  upright in.jpg "out.$1" crop-left=48
  [[ $(field "out.$1" -RegionArea{X,W} -SubjectArea) == '0.5 0.5 24 40 24 40' ]]
}

# animation_keeps_moving EXTENSION MUXER
animation_keeps_moving() {
  picture 0.6 5 -pix_fmt rgb24 -lossless 1 -f "$2" "in.$1"
  upright "in.$1" "out.$1" video-direction=90r
  said_nothing
  upright "out.$1" out.mkv --encoder ffv1
  picture 0.6 5 plain.y4m
  assert_same_clip out.mkv plain.y4m transpose=clock 26
}

size_shrinks() {
  picture 0.04 25 "in.$1"
  upright --size 160x200 "in.$1" "out.$1"
  cmp "in.$1" "out.$1"
  upright --size 160x80 "in.$1" "out.$1" video-direction=90r
  [[ $(probe "out.$1" v stream=width,height) == '48 80' ]]
  assert_shows "out.$1" "in.$1" transpose=clock,scale=48:80 22
}

level_finds_the_angle() {
  ff -f lavfi -i 'color=white:s=800x600:d=0.04,drawgrid=w=70:h=900:t=9:c=gray,rotate=5*PI/180,crop=640:400' in.png
  upright --level in.png out.png
  said 'angle=-(4\.9|5\.0)'
  (($(probe out.png v stream=width) < 600))
  [[ $(pixel out.png 0 0) != '0 0 0' ]]
  upright --level in.png out.png canvas=keep
  [[ $(pixel out.png 0 0) == '0 0 0' ]]
  ff -f lavfi -i color=gray:s=64x48:d=0.04 flat.png
  upright --level flat.png out.png
  said 'not levelled'
  cmp flat.png out.png
}

run_case exiv2 -- every_orientation_is_followed jpg jpg
run_case exiv2 -- every_orientation_is_followed webp png
for pair in 'jpg jpg' 'jpg png' 'jpg webp' 'png jpg' 'webp webp' 'tif jpg'; do
  # shellcheck disable=SC2086 # two words
  run_case exiv2 exiftool vips -- metadata_is_kept $pair
done
run_case exiv2 -- what_follows_the_picture_is_named jpg
run_case exiv2 -- what_follows_the_picture_is_named mp4
for format in rgb24 rgba gray gray16be rgba64be; do
  run_case -- lossless_stays_so $format png
done
run_case -- lossless_stays_so pal8 png rgba
run_case -- lossless_stays_so rgba webp
run_case exiv2 -- transparency_is_made_or_named
run_case exiv2 -- every_subsampling_is_read
for extension in jpg png webp; do
  run_case exiv2 -- clip_gives_its_first_frame $extension
done
run_case exiv2 heif-enc -- heic_is_read
for options in '-c jpeg -r 16' '-t -w 32 -l 32' '-t -p separate' -8; do
  # shellcheck disable=SC2086 # several words
  run_case tiffcp -- tiff_is_read $options
done
run_case exiftool -- resolution_and_gamma_are_kept
run_case vips exiftool -- cmyk_goes_through_its_profile
run_case -- transparency_is_flattened
run_case exiftool -- regions_move jpg
run_case exiftool -- regions_move png
run_case -- animation_keeps_moving png apng
run_case -- animation_keeps_moving webp webp
run_case -- size_shrinks png
run_case -- size_shrinks mp4
run_case -- level_finds_the_angle
