#!/usr/bin/env bash
# Copies, lossless turns, and what is named as lost, beside ExifTool's and jpegtran's view.
# shellcheck source=tests/tools/upright/common.sh
. "$(dirname "$0")/common.sh"

upright_file_is_copied() {
  picture "$2" 25 "in.$1"
  upright "in.$1" "out.$1" video-direction=180 angle=180 backend=cpu
  said_nothing
  cmp "in.$1" "out.$1"
}

# picture_is_copied INPUT OUTPUT
picture_is_copied() {
  with_sound 1 25 -c:v libx264 -c:a aac "in.$1"
  upright "in.$1" "out.$2"
  said_nothing
  [[ $(ff -i "in.$1" -map V -f md5 -) == "$(ff -i "out.$2" -map V -f md5 -)" ]]
}

same_pixels() {
  cmp <(djpeg "$1") <(djpeg "$2")
}

jpeg_turns_as_jpegtran_does() {
  local orientation=1 operation
  picture 0.04 25 plain.ppm
  cjpeg "$@" plain.ppm >plain.jpg
  for operation in '-flip horizontal' '-rotate 180' '-flip vertical' -transpose '-rotate 90' -transverse '-rotate 270'; do
    cp plain.jpg in.jpg
    exiv2 -M "set Exif.Image.Orientation $((++orientation))" in.jpg
    upright in.jpg out.jpg
    said_nothing
    # shellcheck disable=SC2086 # up to two words
    same_pixels out.jpg <(jpegtran -perfect $operation plain.jpg)
  done
}

ragged_jpeg_keeps_its_settings() {
  picture 0.04 25 -s 150x90 plain.ppm
  cjpeg -quality 70 -sample 2x1 plain.ppm >in.jpg
  upright in.jpg out.jpg video-direction=180
  said 'not whole blocks'
  [[ $(field out.jpg -JPEGDigest -YCbCrSubSampling) == "$(field in.jpg -JPEGDigest -YCbCrSubSampling)" ]]
  assert_shows out.jpg in.jpg hflip,vflip 26
}

jpeg_without_its_end_is_whole() {
  picture 0.04 25 whole.jpg
  head -c -2 whole.jpg >in.jpg
  upright in.jpg out.jpg video-direction=90r
  same_pixels out.jpg <(jpegtran -rotate 90 whole.jpg)
}

# A phone's: a thumbnail, a maker's own segment, a gain map that an index and the XMP point to, and a clip.
make_rich_jpeg() {
  local size
  picture 0.04 25 first.jpg
  picture 0.04 25 -s 80x48 map.jpg
  picture 0.2 25 clip.mp4
  cat >packet.xmp <<END
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:Container="http://ns.google.com/photos/1.0/container/"
 xmlns:Item="http://ns.google.com/photos/1.0/container/item/"><Container:Directory><rdf:Seq>
<rdf:li rdf:parseType="Resource"><Container:Item Item:Semantic="GainMap" Item:Length="$(size_of map.jpg)"/></rdf:li>
</rdf:Seq></Container:Directory></rdf:Description></rdf:RDF></x:xmpmeta>
END
  mark first.jpg '-xmp<=packet.xmp' '-ThumbnailImage<=map.jpg' -Orientation="${1:-6}" -Make=Maker -IPTC:City=Oslo
  size=$(($(size_of first.jpg) + 66 + 12))
  {
    bytes ffd8 ffe2 0040 4d504600 4d4d002a00000008 0001 b002 0007 00000020 0000001a 00000000
    bytes "$(printf %08x 0x30000 "$size" 0 0 0 "$(size_of map.jpg)" $((size - 10)) 0)" ffe7 000a
    printf 'Private\0'
    tail -c +3 first.jpg
    cat map.jpg clip.mp4
  } >in.jpg
}

everything_turns_with_a_jpeg() {
  make_rich_jpeg
  upright in.jpg out.jpg
  said_nothing
  jpegtran -rotate 90 map.jpg >turned.jpg
  exiftool -b -MPImage2 out.jpg >new-map.jpg
  same_pixels new-map.jpg turned.jpg
  same_pixels <(exiftool -b -ThumbnailImage out.jpg) turned.jpg
  [[ $(field out.jpg -Orientation -DirectoryItemLength) == "1 $(size_of new-map.jpg)" ]]
  cmp <(tail -c $(($(size_of new-map.jpg) + $(size_of clip.mp4))) out.jpg) <(cat new-map.jpg clip.mp4)
  grep -a Private out.jpg >/dev/null
  [[ -z $(lost_tags in.jpg out.jpg) ]]
}

cut_gain_map_is_refused() {
  make_rich_jpeg 1
  head -c -$(($(size_of clip.mp4) + 100)) in.jpg >cut.jpg
  refuses 1 'cut short' cut.jpg out.jpg
}

lost_tags() {
  comm -23 <(exiftool -S "$1" | cut -d: -f1 | sort -u) <(exiftool -S "$2" | cut -d: -f1 | sort -u)
}

# assert_losses_are_named INPUT OUTPUT [TAGS=NAME...]: each tag that ExifTool misses matches a TAGS whose NAME was said.
# An empty NAME is for tags that only describe the input's coding. Each NAME must be true of some tag.
assert_losses_are_named() {
  local rule lost
  lost=$(lost_tags "$1" "$2")
  (($(wc -l <told) <= 2))
  for rule in "${@:3}"; do
    if [[ ${rule#*=} ]]; then
      said "left out .*${rule#*=}"
      grep -E "^(${rule%%=*})" <<<"$lost"
    fi
    lost=$(grep -vE "^(${rule%%=*})" <<<"$lost" || true)
  done
  [[ -z $lost ]]
}

losses_of_a_photo_are_named() {
  make_rich_jpeg
  upright in.jpg out.webp
  said 'segment APP7 Private'
  assert_losses_are_named in.jpg out.webp 'City|ApplicationRecord|CurrentIPTC=IPTC' 'Thumbnail=thumbnail' \
    'MPImage|DependentImage|NumberOfImages=what follows' 'Directory=XMP list' 'Comment=comment' \
    'BitsPerSample|ColorComponents|Compression|EncodingProcess|JFIF|YCbCrSub|XMPToolkit='
}

losses_of_a_clip_are_named() {
  picture 0.2 25 in.mp4
  mark in.mp4 -XMP:Rating=4 -Microsoft:Category=Keyword -UserData:GPSCoordinates='10.5 20.25' -Keys:AndroidVersion=10 \
    -UserData:SerialNumber=7
  bytes 0000000c 6e657721 00000000 >>in.mp4
  upright in.mp4 out.mp4 angle=180
  said 'new!'
  assert_losses_are_named in.mp4 out.mp4 Category=Xtra SerialNumber=slno 'HandlerVendorID|CompressorName='
  [[ $(field out.mp4 -XMP:Rating -UserData:GPSCoordinates) == '4 10.5 20.25' ]]
}

for extension in jpg png webp; do
  run_case -- upright_file_is_copied $extension 0.04
done
for extension in mp4 mov mkv; do
  run_case -- upright_file_is_copied $extension 0.2
done
run_case -- picture_is_copied mp4 mkv
run_case -- picture_is_copied mkv mov
run_case -- picture_is_copied ts mp4
run_case jpegtran exiv2 -- jpeg_turns_as_jpegtran_does -sample 2x2
run_case jpegtran exiv2 -- jpeg_turns_as_jpegtran_does -sample 2x1 -progressive
run_case jpegtran exiftool -- ragged_jpeg_keeps_its_settings
run_case jpegtran -- jpeg_without_its_end_is_whole
run_case jpegtran exiftool -- everything_turns_with_a_jpeg
run_case exiftool -- cut_gain_map_is_refused
run_case exiftool -- losses_of_a_photo_are_named
run_case exiftool -- losses_of_a_clip_are_named
