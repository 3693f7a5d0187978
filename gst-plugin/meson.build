plugin_sources = files('plugin.c')
plugin_deps = [gst_dep, gst_base_dep, gst_video_dep, libm]
plugin_include = [kernels_include, include_directories('.', 'backend', 'transform', 'transform/caps',
  'transform/lens', 'elements')]

# Each layer uses only those before it.
subdir('backend')
subdir('transform')
subdir('elements')

configure_file(output: 'config.h', configuration: {
  'EMBEDDED_CODE': '"@0@"'.format(embedded_code),
  'HAVE_ANALYTICS': gst_analytics_dep.found(),
  'HAVE_CUDA': have_cuda,
  'HAVE_GL': have_gl,
  'HAVE_KEYPOINTS': have_keypoints,
  'HAVE_LENS_FILES': have_lens_files,
  'PACKAGE': '"@0@"'.format(meson.project_name()),
  'VERSION': '"@0@"'.format(meson.project_version()),
})

plugin = library('gstcudarotate', plugin_sources,
  include_directories: plugin_include,
  link_whole: kernels_library,
  dependencies: plugin_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  install: not meson.is_subproject() or get_option('default_library') != 'static',
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)
plugin_dir = meson.current_build_dir()

# An app links this and calls GST_PLUGIN_STATIC_REGISTER (cudarotate).
cudarotate_dep = declare_dependency(link_with: plugin, dependencies: gst_dep)
meson.override_dependency('gstcudarotate', cudarotate_dep)

# The tests and the benchmark also reach below the elements.
plugin_internals = declare_dependency(
  link_with: static_library('internals',
    objects: plugin.extract_all_objects(recursive: false),
    link_with: kernels_library,
    build_by_default: false,
  ),
  include_directories: plugin_include,
  dependencies: plugin_deps,
)

meson.add_devenv({'GST_PLUGIN_PATH': plugin_dir}, method: 'prepend')
