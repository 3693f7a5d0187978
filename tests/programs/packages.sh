#!/usr/bin/env bash
# Each way to ship the committed tree, installed outside it and run.
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"
export GST_REGISTRY=$work/registry
unset GST_PLUGIN_PATH
lean=(-Dtests=disabled -Dexamples=disabled)

turns_frame_r() {
  printf 123.456. >r.gray
  rm -f turned.gray
  "$@" filesrc location=r.gray ! rawvideoparse format=gray8 width=3 height=2 ! \
    cudarotate video-direction=90r ! filesink location=turned.gray
  [[ $(head -c2 turned.gray)$(tail -c+5 turned.gray | head -c2)$(tail -c+9 turned.gray | head -c2) == 415263 ]]
}

installed_plugin_works() {
  local plugin
  plugin=$(find "$1" -path '*/gstreamer-1.0/libgstcudarotate.so')
  turns_frame_r env GST_PLUGIN_PATH="${plugin%/*}" gst-launch-1.0 -q
  [[ $(nm -D --defined-only "$plugin" | awk '{ print $3 }' | xargs) == 'gst_plugin_cudarotate_get_desc gst_plugin_cudarotate_register' ]]
  ldd "$plugin" >libraries
  fails grep -E 'libcuda\.|libcudart|libnvrtc|libnpp' libraries
}

# With the options of CI's main build, ccache has the kernels already.
installs_from() {
  meson setup "$1/build" "$1" --prefix="$work/$1-prefix" -Dcuda=disabled -Dwerror=true "${lean[@]}"
  meson install -C "$1/build"
  installed_plugin_works "$work/$1-prefix"
}

from_a_git_url() {
  git clone -q "file://$root" clone
  installs_from clone
}

from_a_tarball() {
  meson dist -C clone/build --no-tests
  mkdir tarball
  tar -xf clone/build/meson-dist/*.tar.xz -C tarball --strip-components=1
  installs_from tarball
}

from_a_deb() {
  git clone -q "$root" deb
  (cd deb && MESON_OPTIONS=-Dcuda-architectures=90 dpkg-buildpackage -b --no-sign)
  dpkg-deb -x gstreamer1.0-cudarotate_*.deb deb-root
  installed_plugin_works "$work/deb-root"
}

as_a_static_subproject() {
  cp -r "$root/tests/subproject" app
  git clone -q "$root" app/subprojects/cudarotate
  meson setup app/build app -Dcudarotate:cuda=disabled
  ninja -C app/build
  turns_frame_r app/build/app
}

for test in from_a_git_url from_a_tarball from_a_deb as_a_static_subproject; do
  check "$test" "$test"
done
