add_languages('cpp', native: false)

host_kernels = []
foreach module, folder : cuda_modules
  host_kernels += configure_file(output: module + '.cpp',
    input: 'kernel.cpp.in', configuration: {'source': folder / module})
endforeach

standin = shared_library('cuda',
  'device.c',
  'fibers.cpp',
  'graphics.c',
  'memory.c',
  'modules.c',
  'refusals.c',
  'streams.c',
  host_kernels,
  soversion: 1,
  c_args: cuda_args,
  cpp_args: cuda_args + ['-fno-strict-aliasing', '-fcf-protection=none'],
  include_directories: kernels_include,
  dependencies: [dependency('glib-2.0'), dependency('dl')],
  override_options: ['cpp_std=c++17', 'optimization=1'],
)

standin_decoder = custom_target(
  input: standin,
  output: 'libnvcuvid.so.1',
  command: ['ln', '-sf', '@PLAINNAME@', '@OUTPUT@'],
  build_by_default: true,
)
standin_dir = meson.current_build_dir()
