#!/usr/bin/env bash
# Boots Debian's kernel in qemu, with vivid and v4l2loopback, and runs in-guest.sh
# there. This machine's files lie read-only under an overlay.
# The kernel is kept in the build.
set -euo pipefail
build=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
guest=$build/tests/tools/camera/guest
PATH=$PATH:/usr/sbin

release=$(dpkg-query -W -f '${Depends}' linux-headers-amd64 2>/dev/null | sed -n 's/^linux-headers-\([^ ]*\).*/\1/p') || true
if [[ -z $release ]] || ! hash qemu-system-x86_64 busybox cpio modprobe v4l2-ctl 2>/dev/null; then
  echo "1..0 # SKIP needs linux-headers-amd64, qemu-system-x86, busybox-static, cpio, kmod and v4l-utils"
  exit
fi

fetch_kernel() {
  apt-get download "linux-image-$release" v4l2loopback-dkms
  for package in *.deb; do
    dpkg -x "$package" kernel
    rm "$package"
  done
  [[ -e kernel/lib ]] || ln -s usr/lib kernel/lib
  make -C "/lib/modules/$release/build" M="$(echo "$PWD"/kernel/usr/src/v4l2loopback-*)" modules
  cp kernel/usr/src/v4l2loopback-*/v4l2loopback.ko "kernel/lib/modules/$release"
  depmod -b kernel "$release"
}

make_initramfs() {
  rm -rf root
  mkdir -p root/{lower,upper,host}
  cp "$(command -v busybox)" root
  {
    echo '#!/busybox sh'
    modprobe -d kernel -S "$release" -a -D virtio_pci 9pnet_virtio 9p overlay vivid | awk '!seen[$2]++ { print $2 }' |
      while read -r module; do
        cp "$module" root
        case $module in
          */vivid.ko*) echo "/busybox insmod /${module##*/} num_inputs=1 input_types=0 node_types=0x1" ;;
          *) echo "/busybox insmod /${module##*/}" ;;
        esac
      done
    cat <<EOF
/busybox mount -t 9p -o ro,cache=loose,msize=512000 host /lower
/busybox mount -t tmpfs upper /upper
/busybox mkdir /upper/files /upper/work
/busybox mount -t overlay -o lowerdir=/lower,upperdir=/upper/files,workdir=/upper/work overlay /host
for folder in systemd/system modprobe.d modules-load.d; do
  /busybox mkdir -p /host/etc/\$folder
  /busybox mount -t tmpfs etc /host/etc/\$folder
done
/busybox mount -o bind '/host$guest/kernel/lib/modules' /host/usr/lib/modules
/busybox mount -t proc proc /host/proc
/busybox mount -t sysfs sys /host/sys
/busybox mount -t cgroup2 cgroup /host/sys/fs/cgroup
/busybox mount -t devtmpfs dev /host/dev
/busybox mount -t tmpfs run /host/run
/busybox mkdir /host/dev/shm
/busybox ln -s /proc/self/fd /host/dev/fd
export PATH=/usr/bin:/usr/sbin HOME=/run TMPDIR=/run GST_PLUGIN_PATH='$build/gst-plugin' GST_REGISTRY='$guest/registry' GST_REGISTRY_UPDATE=no
exec /busybox switch_root /host /bin/bash -c 'exec "\$0" "\$1" >/dev/ttyS1 2>&1 </dev/null' '$here/in-guest.sh' '$build'
EOF
  } >root/init
  chmod +x root/init
  (cd root && find . | cpio --quiet -o -H newc) >initramfs
}

mkdir -p "$guest"
cd "$guest"
[[ -f kernel/lib/modules/$release/modules.dep ]] || fetch_kernel >&2
make_initramfs
GST_PLUGIN_PATH=$build/gst-plugin GST_REGISTRY=$guest/registry gst-inspect-1.0 cudarotate >/dev/null
# A test runs as another user, and a scan of the plugins is slow in the guest.
chmod a+r registry
qemu-system-x86_64 -cpu max -m 3G -nodefaults -display none -no-reboot -serial file:console.log -serial stdio \
  -kernel "kernel/boot/vmlinuz-$release" -initrd initramfs -append 'console=ttyS0 panic=-1 mitigations=off' \
  -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap </dev/null | tr -d '\r'
