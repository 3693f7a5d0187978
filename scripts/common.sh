# shellcheck shell=bash
# Shared by the scripts beside it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
has_installed=

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
  has_installed=yes
}

known_architectures() {
  { PATH=$PATH:/usr/local/cuda/bin nvcc --list-gpu-code 2>/dev/null || true; } | sed 's/^sm_//' | sort -n
}

# The compute capabilities of the GPUs here, as in 86,90. Where nvcc does not know one, or nvidia-smi cannot tell:
# "all", since that build has code which the driver can adapt.
gpus_here() {
  local gpus gpu known
  gpus=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d '. ' | grep -Ex '[0-9]+' | sort -u) || true
  known=$(known_architectures)
  for gpu in $gpus; do
    grep -qx "$gpu" <<<"$known" || gpus=all
  done
  [[ $gpus || ! (-e /dev/nvidiactl || -e /dev/nvmap) ]] || gpus=all
  echo "${gpus:-none}" | paste -sd ,
}

# What the plugin and cudarotate-upright need.
install_build_packages() {
  install_packages build-essential meson pkg-config libgl-dev gstreamer1.0-tools gstreamer1.0-libav \
    libgstreamer{1.0,-plugins-base1.0,-plugins-bad1.0}-dev gstreamer1.0-plugins-{base,good,bad,ugly} gstreamer1.0-x \
    lib{yaml,avcodec,avformat,avutil,swresample,swscale,gexiv2,heif,jpeg,tiff,turbojpeg0,vips}-dev
}

# A new build gets the given options of meson's.
configure() {
  install_build_packages
  if [[ ! -f $build/build.ninja ]]; then
    meson setup "$build" "$root" "$@"
  elif [[ $has_installed ]]; then
    meson setup --reconfigure "$build" "$root"
  fi
}

tell_if_cpu_only() {
  if ! grep -q '^#define HAVE_CUDA' "$build/gst-plugin/config.h"; then
    echo "This build is CPU-only: it found no CUDA Toolkit. For the GPU back end, install Toolkit 12 or 13"
    echo "from https://developer.nvidia.com/cuda-downloads, put nvcc on PATH, remove $build and run this again."
  fi
}

build_targets() {
  ninja -C "$build" "$@"
  export GST_PLUGIN_PATH=$build/gst-plugin${GST_PLUGIN_PATH:+:$GST_PLUGIN_PATH}
}

# Installs what is missing and builds the named targets. nvcc takes minutes for each architecture, so a new build is
# for the GPUs here. Without one it is for the oldest, whose PTX every GPU can run. MESON_OPTIONS overrides that.
set_up() {
  local gpus options
  gpus=$(gpus_here)
  [[ $gpus != none ]] || gpus=$(known_architectures | sed -n 1p)
  read -ra options <<<"${MESON_OPTIONS:-}"
  configure -Dcuda-architectures="${gpus#all}" "${options[@]}"
  tell_if_cpu_only
  build_targets "$@"
}

# Prints the totals of meson's JUnit reports, and fails if a test did.
count_tests() {
  local total failed skipped aborted
  total=$(cat "$@" | { grep -o '<testcase ' || true; } | wc -l)
  failed=$(cat "$@" | { grep -oE '<(failure|error)[ />]' || true; } | wc -l)
  skipped=$(cat "$@" | { grep -o '<skipped' || true; } | wc -l)
  # A test that aborts or hangs is only in the JSON report.
  aborted=$(cat "${@/%.junit.xml/.json}" | grep -cE '"result": "(ERROR|TIMEOUT)"' || true)
  echo "$((total - failed - skipped)) passed, $((failed + aborted)) failed, $skipped skipped"
  ((failed + aborted == 0))
}
