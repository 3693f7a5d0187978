#!/usr/bin/env bash
# The CPU back end, cross-built for ARM64 and run under qemu-user.
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

gives_the_native_bytes() {
  aarch64-linux-gnu-gcc -std=c11 -O2 -Wall -Werror -static -DCR_ISA=baseline -DCR_TURNS -I"$root/kernels" \
    "$root/tests/kernels/isa.c" "$root"/kernels/{core,cpu,cpu/*,geometry,geometry/mesh,plan,reference}/*.c -lm -o isa
  qemu-aarch64 ./isa >arm64.hash
  "$build/tests/isa" | cmp - arm64.hash
}

check "ARM64 gives the native bytes" gives_the_native_bytes
