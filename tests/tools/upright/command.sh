#!/usr/bin/env bash
# The command line, failures, signals and many files.
# shellcheck source=tests/tools/upright/common.sh
. "$(dirname "$0")/common.sh"

make_earlier() {
  mkdir safe
  echo earlier >"safe/$1"
}

assert_untouched() {
  [[ $(ls -A safe) == "$1" && $(<"safe/$1") == earlier ]]
}

wrong_words_are_named() {
  local word
  make_earlier out.mp4
  for word in angle=abc angle=nan angle=3x angle= canvas=nope canvas=99 n-threads=-1 center-x=2 stray '!' name=x \
    active-backend=cpu 'angle=3 ! fakesink' =; do
    refuses 2 "${word%%=*}" missing.mp4 safe/out.mp4 "$word"
  done
  refuses 2 quality --quality 0 missing.mp4 safe/out.mp4
  refuses 2 size --size 640 missing.mp4 safe/out.mp4
  refuses 2 angle --level missing.mp4 safe/out.mp4 angle=3
  refuses 2 nope --encoder nope missing.mp4 safe/out.mp4
  refuses 2 fakesink --decoder fakesink missing.mp4 safe/out.mp4
  refuses 2 'must end in' missing.mp4 safe/out.txt
  refuses 2 usage missing.mp4
  assert_untouched out.mp4
  "$program" --help | grep -- --output-dir
}

any_name_stays_text() {
  local name
  picture 0.04 25 plain.png
  for name in 'a ! b "c" %03d' data:x=1 -dash $'\xff\n' "$(printf '%0245d' 0)"; do
    cp plain.png "./$name.png"
    upright -- "$name.png" "$name-2.PNG" Angle=' 180'
    cp -- "$name-2.PNG" turned.png
    assert_shows turned.png plain.png hflip,vflip
  done
}

# cut_short_fails FILE [FFMPEG OPTION...]
cut_short_fails() {
  local percent
  make_earlier "out.${output:=mp4}"
  if [[ $1 == *.@(gif|y4m) ]]; then
    picture 2 25 "$1"
  elif [[ $output == mp4 ]]; then
    with_sound 2 25 "${@:2}" "$1"
  else
    picture 0.04 25 "$1"
  fi
  for percent in 40 70 90; do
    head -c $(($(stat -c %s "$1") * percent / 100)) "$1" >"cut-$1"
    refuses 1 'cut short' "cut-$1" "safe/out.$output"
  done
  truncate -s "$(size_of "$1")" "cut-$1"
  [[ $1 == *.@(y4m|webp) ]] || refuses 1 'cut short' "cut-$1" "safe/out.$output"
  assert_untouched "out.$output"
}

cut_photo_fails() {
  output=${1#*.} cut_short_fails "$1"
}

bad_input_is_named() {
  make_earlier out.mp4
  : >empty.mp4
  echo text >text.mp4
  printf 'ffconcat version 1.0\nfile good.mp4\n' >list.mp4
  picture 0.2 25 good.mp4
  ff -f lavfi -i sine=d=0.2 sound.mp4
  ff -f lavfi -i color=s=16386x2:d=0.04 wide.png
  mkfifo pipe.mp4
  refuses 1 empty empty.mp4 safe/out.mp4
  refuses 1 'not a photo or clip' text.mp4 safe/out.mp4
  refuses 1 playlist list.mp4 safe/out.mp4
  refuses 1 'no picture' sound.mp4 safe/out.mp4
  refuses 1 16384 wide.png safe/out.mp4
  refuses 1 'not a plain file' pipe.mp4 safe/out.mp4
  refuses 1 'not a plain file' good.mp4 pipe.mp4
  refuses 1 'no such file' missing.mp4 safe/out.mp4
  refuses 1 'no such file' good.mp4 missing/out.mp4
  refuses 1 'must not be the input' safe/out.mp4 safe/../safe/out.mp4
  refuses 1 'cuda|gpu' good.mp4 safe/out.mp4 angle=180 backend=cuda cuda-device-id=99
  assert_untouched out.mp4
}

full_disk_fails() {
  make_earlier "out.$1"
  picture 1 25 in.mp4
  (
    set +x
    ulimit -f 2
    refuses 1 'too large' in.mp4 "safe/out.$1" >/dev/null
  )
  assert_untouched "out.$1"
}

signal_leaves_nothing() {
  local signal status pid
  make_earlier out.mp4
  picture 1 25 second.mp4
  ff -stream_loop 999 -i second.mp4 -c copy in.mp4
  for signal in HUP INT TERM KILL; do
    : >told
    env --default-signal "$program" --verbose in.mp4 safe/out.mp4 angle=180 2>told &
    pid=$!
    until said encoder:; do
      kill -0 $pid
      sleep 0.05
    done
    kill -$signal $pid
    status=0
    wait $pid || status=$?
    [[ $(kill -l $status) == "$signal" ]]
    assert_untouched out.mp4
  done
}

many_files_go_on_after_a_bad_one() {
  mkdir a b out
  picture 0.04 25 a/x.png
  picture 0.04 25 -vf negate b/X.png
  picture 0.04 25 -vf hflip x=1.bmp
  picture 0.2 25 a/x.gif
  echo text >bad.jpg
  refuses 1 '^4 of 6 written, 2 failed' --output-dir out a/x.png bad.jpg b/X.png missing.jpg x=1.bmp a/x.gif angle=180
  said '^\[6/6\]'
  [[ $(LC_ALL=C ls -Am out) == 'X-2.png, x.mp4, x.png, x=1.png' ]]
  assert_shows out/x.png a/x.png hflip,vflip
  assert_shows out/X-2.png b/X.png hflip,vflip
  upright --output-dir new/folder a/x.png
}

no_input_is_overwritten() {
  mkdir a b
  picture 0.04 25 a/x.png
  picture 0.04 25 -vf negate b/x.png
  cp b/x.png before.png
  refuses 1 '1 failed' --overwrite --output-dir b a/x.png b/x.png angle=180
  cmp b/x.png before.png
  assert_shows b/x-2.png a/x.png hflip,vflip
}

other_files_stay_without_overwrite() {
  make_earlier scan.png
  picture 0.04 25 scan.tif
  refuses 1 --overwrite --output-dir safe scan.tif
  assert_untouched scan.png
  upright --overwrite --output-dir safe scan.tif
  assert_shows safe/scan.png scan.tif
}

output_is_like_the_input_file() {
  picture 0.04 25 in.png
  chmod 640 in.png
  touch -d 2015-06-01 in.png
  ln -s target.jpg link.jpg
  upright in.png link.jpg
  [[ -L link.jpg && $(stat -c '%a %Y' target.jpg) == "$(stat -c '%a %Y' in.png)" ]]
  make_earlier out.jpg
  chmod a-w safe/out.jpg
  refuses 1 read-only in.png safe/out.jpg
  assert_untouched out.jpg
}

failed_decoder_is_replaced() {
  picture 0.2 25 in.mp4
  upright --decoder jpegdec --quality 80 in.mp4 out.mp4
  said 'FFmpeg decoded it'
  assert_same_clip out.mp4 in.mp4
}

run_case -- wrong_words_are_named
run_case -- any_name_stays_text
run_case -- cut_short_fails in.mp4
run_case -- cut_short_fails in.mp4 -movflags faststart
run_case -- cut_short_fails in.mp4 -movflags empty_moov -frag_duration 300000
for extension in mkv avi gif ogv y4m wmv; do
  run_case -- cut_short_fails in.$extension
done
run_case -- cut_short_fails in.flv -ar 44100
for extension in jpg png webp; do
  run_case -- cut_photo_fails in.$extension
done
run_case -- bad_input_is_named
for extension in mp4 mkv png; do
  run_case -- full_disk_fails $extension
done
run_case -- signal_leaves_nothing
run_case -- many_files_go_on_after_a_bad_one
run_case -- no_input_is_overwritten
run_case -- other_files_stay_without_overwrite
run_case -- output_is_like_the_input_file
run_case -- failed_decoder_is_replaced
