#!/usr/bin/env bash
# The examples that work in device memory.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"

embed_returns_its_stamps() {
  [[ $("$build/examples/embed" | grep -c '^frame \(.\) has \1 ') == 5 ]]
}

tensor_is_on_the_device() {
  "$build/examples/tensor" >tensor.log
  grep '^307200 floats at device address .* middle is 1$' tensor.log
  grep '160,80 in the tensor is 160,180 in the frame' tensor.log
}

for test in embed_returns_its_stamps tensor_is_on_the_device; do
  if has_gpu; then check "$test" "$test"; else skip "$test" "no GPU"; fi
done
