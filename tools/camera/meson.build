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
  sources: files('correction/corners.c', 'correction/correction.c', 'input/mode.c', 'system/problem.c', 'correction/reorient.c', 'correction/settings.c'),
)

tools += {'camera': executable('cudarotate-camera',
  'input/camera.c', 'input/capture.c', 'window/controls.c', 'correction/corrector.c', 'commands/level.c', 'commands/list.c', 'output/loopback.c',
  'main.c', 'output/node.c', 'system/pipewire.c', 'window/preview.c', 'output/relay.c', 'commands/run.c', 'window/setup.c', 'input/source.c',
  # Later GTKs deprecate the only file chooser that this one has.
  c_args: '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_6',
  dependencies: camera_parts,
  install: true,
)}

install_man('data/cudarotate-camera.1')
configure_file(
  input: 'data/cudarotate-camera.service.in',
  output: 'cudarotate-camera.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/user',
)
