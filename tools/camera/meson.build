camera_deps = [tools_common_dep, gst_video_dep]
foreach name, version : {'gstreamer-app-1.0': gst_version, 'libadwaita-1': '>= 1.2', 'libpipewire-0.3': '>= 0.3.48'}
  found = dependency(name, version: version, required: get_option('tools'), include_type: 'system')
  if not found.found()
    subdir_done()
  endif
  camera_deps += found
endforeach

camera_app_id = 'org.cudarotate.Camera'
camera_flags = declare_dependency(
  include_directories: '.',
  compile_args: '-D_GNU_SOURCE',
  dependencies: camera_deps,
)

# All but the commands and the window, for the tests too.
camera_parts = declare_dependency(
  dependencies: camera_flags,
  link_with: static_library('camera',
    'correction/corners.c', 'correction/correction.c', 'correction/corrector.c', 'correction/levelling.c',
    'correction/reorient.c', 'correction/settings.c',
    'input/camera.c', 'input/capture.c', 'input/discovery.c', 'input/mode.c', 'input/source.c',
    'output/loopback.c', 'output/node.c', 'output/relay.c',
    'system/device.c', 'system/graph.c', 'system/hotplug.c', 'system/module.c', 'system/offers.c',
    'system/pipewire.c', 'system/problem.c', 'system/service.c', 'system/spawn.c',
    dependencies: camera_flags,
  ),
)

tools += {'camera': executable('cudarotate-camera',
  'main.c',
  'commands/level.c', 'commands/list.c', 'commands/loopback.c', 'commands/run.c', 'commands/setup.c',
  'window/controls.c', 'window/preview.c', 'window/publisher.c', 'window/rows.c', 'window/viewer.c',
  'window/window.c',
  # Later versions deprecate the only file chooser and message dialog that these have.
  c_args: ['-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_6', '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DAPP_ID="@0@"'.format(camera_app_id)],
  dependencies: camera_parts,
  install: true,
)}

install_man('data/cudarotate-camera.1')
install_data('data' / camera_app_id + '.svg', install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')
install_data('data' / camera_app_id + '.metainfo.xml', install_dir: get_option('datadir') / 'metainfo')
foreach name, folder : {
    'cudarotate-camera.service': 'lib/systemd/user',
    'cudarotate-camera-loopback.service': 'lib/systemd/system',
    camera_app_id + '.desktop': get_option('datadir') / 'applications'}
  configure_file(
    input: 'data' / name + '.in',
    output: name,
    configuration: {'bindir': get_option('prefix') / get_option('bindir')},
    install_dir: folder,
  )
endforeach
