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

# installed_library_works ROOT [SYSROOT]
installed_library_works() {
  local library flags
  library=$(find "$1" -name libcudarotate.so.0)
  read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=${2:-} PKG_CONFIG_PATH=${library%/*}/pkgconfig pkg-config --cflags --libs cudarotate)
  LD_LIBRARY_PATH=${library%/*} runs_the_manuals_program "$root" "${flags[@]}"
}

# With the options of CI's main build, ccache has the kernels already.
installs_from() {
  meson setup "$1/build" "$1" --prefix="$work/$1-prefix" -Dcuda=disabled -Dwerror=true "${lean[@]}"
  meson install -C "$1/build"
  installed_plugin_works "$work/$1-prefix"
  installed_library_works "$work/$1-prefix"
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
  dpkg-deb -x libcudarotate0_*.deb deb-root
  dpkg-deb -x libcudarotate-dev_*.deb deb-root
  installed_library_works "$work/deb-root" "$work/deb-root"
}

as_a_static_subproject() {
  cp -r "$root/tests/subproject" app
  git clone -q "$root" app/subprojects/cudarotate
  meson setup app/build app -Dcudarotate:cuda=disabled
  ninja -C app/build
  turns_frame_r app/build/app
}

# With no other package, and with none of the system's libraries to be found.
with_pip() {
  python3 -m venv venv
  PKG_CONFIG_LIBDIR=$work venv/bin/python -m pip install -q "git+file://$root" --config-settings=setup-args=-Dcuda=disabled
  [[ $(venv/bin/python -c 'from cudarotate import transform
print(bytes(transform(memoryview(b"123456").cast("B", (2, 3)), video_direction="90r")).decode())') == 415263 ]]
}

for test in with_pip from_a_git_url from_a_tarball from_a_deb as_a_static_subproject; do
  check "$test" "$test"
done
