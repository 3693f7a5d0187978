#!/usr/bin/env bash
# run, between the stand-in camera and a real PipeWire with a real client.
# shellcheck source=tests/tools/camera/common.sh
. "$(dirname "$0")/common.sh"
start_pipewire

each_app_gets_its_format() {
  start_run video-direction=90r
  for format in YUY2 I420 NV12 RGBA BGRx; do
    start_app $format
    app_sees 320 180 BRWG
    stop_app
    eventually fails camera_is_open
  done
}

camera_is_open_only_while_watched() {
  start_run
  for _ in 1 2 3; do
    eventually fails camera_is_open
    start_app
    app_sees 320 180 RGBW
    camera_is_open
    eventually pipewire_has '"cudarotate.output": "watched"'
    stop_app
    eventually pipewire_has '"cudarotate.output": "idle"'
  done
  eventually fails camera_is_open
  kill "$run"
  wait "$run"
}

saving_takes_effect_and_keeps_the_size() {
  save_settings video-direction=180
  start_run --size 400x400 flip=horizontal
  start_app
  app_sees 400 400 BWRG
  for canvas in expand fill keep crop-fit crop stretch; do
    save_settings video-direction=90r canvas=$canvas flip=none
    app_sees 400 400 RBGW
    save_settings canvas=$canvas
    app_sees 400 400 GRWB
  done
  save_settings video-direction=90r angle=much
  eventually grep "angle cannot be 'much'" run.log
  rm seen.ppm
  app_sees 400 400 GRWB
}

placeholder_covers_for_the_camera() {
  save_settings video-direction=180
  touch dev/busy
  start_run
  start_app
  app_sees 320 180 ----
  grep 'Test Cam is busy' run.log
  rm dev/busy
  app_sees 320 180 WBGR
  rm dev/video0
  app_sees 320 180 ----
  ln -s /dev/zero dev/video3
  app_sees 320 180 WBGR
}

waits_for_the_camera_that_was_set_up() {
  save_settings video-direction=180
  printf 'Other Cam' >dev/card
  start_run --size 160x90
  start_app
  app_sees 160 90 ----
  printf 'Test Cam' >dev/card
  app_sees 160 90 WBGR
}

follows_setup_to_another_camera() {
  start_run
  start_app
  app_sees 320 180 RGBW
  camera_id=Other_Cam-usb-1 save_settings flip=vertical
  app_sees 320 180 ----
  printf 'Other Cam' >dev/card
  app_sees 320 180 BWRG
}

takes_mjpeg() {
  printf '%s\n' 'YUYV 320 180 5' 'MJPG 640 360 30' >dev/modes
  draw "$quarters,scale=640:360" -pix_fmt yuvj422p -f mjpeg dev/MJPG
  start_run flip=vertical
  start_app I420
  app_sees 640 360 BWRG
  # White is 255 in JPEG, and 235 where apps assume limited range.
  gst-launch-1.0 -q pipewiresrc target-object="\"$name\"" num-buffers=1 ! video/x-raw ! filesink location=frame.yuv
  (($(od -An -tu1 -j 600 -N1 frame.yuv) == 235))
}

takes_h264() {
  echo 'H264 320 180 30' >dev/modes
  draw "$quarters" -pix_fmt yuv420p -profile:v baseline -f h264 dev/H264
  start_run flip=vertical
  start_app
  app_sees 320 180 BWRG
}

prefers_bayer_to_grey() {
  printf '%s\n' 'GREY 320 180 30' 'GRBG 320 180 30' >dev/modes
  gst-launch-1.0 -q filesrc location=quarters.yuv ! rawvideoparse format=yuy2 width=320 height=180 ! videoconvert ! \
    rgb2bayer ! video/x-bayer,format=grbg ! filesink location=dev/GRBG
  start_run
  start_app
  app_sees 320 180 RGBW
}

corrects_a_camera_in_pipewire() {
  rm dev/video0
  publish_node screen Screen
  publish_node libcamera_input.front
  camera_id=libcamera_input.front save_settings video-direction=180
  start_run --name Mine
  [[ $(camera list | xargs) == 'PipeWire: Front id: libcamera_input.front mode: YUY2 320x180 at 30 fps settings: saved'* ]]
  [[ $(camera list | grep -c id:) == 1 ]]
  name=Mine start_app
  app_sees 320 180 WBGR
  kill "$node"
  app_sees 320 180 ----
  publish_node libcamera_input.front
  app_sees 320 180 WBGR
  [[ $(camera level --device libcamera_input.front) == 0.0* ]]
}

follows_the_preferred_camera() {
  publish_node desk
  save_settings flip=vertical '[desk]' flip=horizontal
  start_run
  start_app
  app_sees 320 180 BWRG
  sed -i '/^version/a camera=desk' "$settings"
  app_sees 320 180 GRWB
}

takes_a_pipeline_and_any_name() {
  name='Büro ! x=1, {%s}'
  draw "$quarters,scale=322:182" still.png
  start_run --name "$name" video-direction=auto \
    --source 'filesrc location=still.png ! pngdec ! imagefreeze ! taginject tags=image-orientation=rotate-180'
  pipewire_has "\"node.description\": \"$name\""
  start_app I420
  app_sees 322 182 WBGR
}

level_borrows_the_picture() {
  draw "$tilted" -pix_fmt yuyv422 -f rawvideo dev/YUYV
  start_run angle=20
  start_app
  eventually test -s seen.ppm
  touch dev/busy
  [[ $(camera level) == -[67].* ]]
  [[ $(pw-dump | grep -c '"media.class": "Video/Source"') == 1 ]]
}

ends_when_pipewire_does() {
  local daemon status=0
  export XDG_RUNTIME_DIR=$work/second
  mkdir "$XDG_RUNTIME_DIR"
  pipewire &
  daemon=$!
  eventually test -S second/pipewire-0
  start_run
  kill "$daemon"
  wait "$run" || status=$?
  ((status == 1))
  grep 'PipeWire has stopped' run.log
}

check_afresh "each app gets the format that it asks for" each_app_gets_its_format
check_afresh "the camera is open only while an app watches" camera_is_open_only_while_watched
check_afresh "saving takes effect at once, at one size" saving_takes_effect_and_keeps_the_size
check_afresh "a busy or unplugged camera" placeholder_covers_for_the_camera
check_afresh "a camera that comes late" waits_for_the_camera_that_was_set_up
check_afresh "another camera is set up" follows_setup_to_another_camera
check_afresh "an MJPEG camera" takes_mjpeg
check_afresh "an H.264 camera" takes_h264
check_afresh "a camera with grey and Bayer" prefers_bayer_to_grey
check_afresh "a camera that only PipeWire offers" corrects_a_camera_in_pipewire
check_afresh "the preferred camera" follows_the_preferred_camera
check_afresh "--source and --name" takes_a_pipeline_and_any_name
check_afresh "level during a call" level_borrows_the_picture
check_afresh "PipeWire stops" ends_when_pipewire_does
