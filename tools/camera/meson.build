camera_deps = [tools_common_dep, gst_video_dep]
foreach name, version : {'gstreamer-app-1.0': gst_version, 'gtk4': '>= 4.6', 'libpipewire-0.3': '>= 0.3.48'}
  found = dependency(name, version: version, required: get_option('tools'), include_type: 'system')
  if not found.found()
    subdir_done()
  endif
  camera_deps += found
endforeach

# The parts that have tests of their own.
camera_parts = declare_dependency(
  include_directories: '.',
  compile_args: '-D_GNU_SOURCE',
  dependencies: camera_deps,
  sources: files('corners.c', 'correction.c', 'mode.c', 'problem.c', 'reorient.c', 'settings.c'),
)

tools += {'camera': executable('cudarotate-camera',
  'camera.c', 'capture.c', 'controls.c', 'corrector.c', 'level.c', 'list.c', 'loopback.c',
  'main.c', 'node.c', 'pipewire.c', 'preview.c', 'relay.c', 'run.c', 'setup.c', 'source.c',
  # Later GTKs deprecate the only file chooser that this one has.
  c_args: '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_6',
  dependencies: camera_parts,
  install: true,
)}

install_man('cudarotate-camera.1')
configure_file(
  input: 'cudarotate-camera.service.in',
  output: 'cudarotate-camera.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/user',
)
