# The table of settings is part of the kernels, since the plugin uses it too.
api_library = static_library('api',
  'colorimetry.c',
  'context.c',
  'frame.c',
  have_cuda ? 'gpu.c' : 'gpu-none.c',
  'options.c',
  'planner.c',
  'values.c',
  'views.c',
  c_args: have_cuda ? cuda_args : [],
  include_directories: kernels_include,
  link_with: kernels_library,
  gnu_symbol_visibility: 'hidden',
)

installs_library = not meson.is_subproject() or get_option('default_library') != 'static'
libcudarotate = library('cudarotate',
  objects: api_library.extract_all_objects(recursive: false),
  link_whole: kernels_library,
  dependencies: kernel_deps,
  version: meson.project_version(),
  soversion: 0,
  install: installs_library,
)
libcudarotate_dep = declare_dependency(link_with: libcudarotate, include_directories: kernels_include)
meson.override_dependency('cudarotate', libcudarotate_dep)

if installs_library
  install_headers('../cudarotate.h')
  import('pkgconfig').generate(libcudarotate, description: 'Turns, scales and converts frames on CUDA GPUs or the CPU')
endif
