# Each program is built where its libraries are found, and finds the plugin at
# run time, as any application does.
tools = {}
if meson.is_subproject() or get_option('tools').disabled()
  subdir_done()
endif

tools_common_dep = declare_dependency(
  sources: files('common/lines.c', 'common/properties.c', 'common/verticals.c'),
  include_directories: include_directories('common'),
  compile_args: '-DVERSION="@0@"'.format(meson.project_version()),
  dependencies: [gst_dep, libm],
)

subdir('camera')
subdir('upright')
