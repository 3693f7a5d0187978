# The program loads the plugin, which it cannot if that has a sanitizer.
if 'camera' not in tools or sanitizers != 'none'
  subdir_done()
endif

camera_environment = environments['cpu']
camera_environment.set('G_TEST_SRCDIR', meson.current_source_dir())
test('camera-parts', executable('camera-parts', 'parts.c',
    dependencies: [camera_parts, dependency('gstreamer-check-1.0')]),
  args: fixed_seed,
  suite: ['cpu', 'programs'],
  env: camera_environment,
  depends: plugin,
  protocol: 'tap',
  timeout: 300,
)

camera_standin = shared_module('camerastandin', 'standin.c', c_args: '-D_GNU_SOURCE', dependencies: dependency('dl'))
camera_systemd = executable('camera-systemd', 'systemd.c', dependencies: dependency('gio-2.0'))
everyday = ['cpu', 'programs']
foreach name, suite : {'commands': everyday, 'run': everyday, 'window': everyday,
    'browser': 'guest', 'guest': 'guest'}
  test('camera-' + name, find_program(name + '.sh'),
    args: meson.project_build_root(),
    suite: suite,
    env: environments['cpu'],
    depends: [plugin, tools['camera'], camera_standin, camera_systemd],
    protocol: 'tap',
    timeout: 1800,
  )
endforeach

benchmark('camera', find_program('bench.sh'),
  args: meson.project_build_root(),
  env: environments['cpu'],
  depends: [plugin, tools['camera'], camera_standin, executable('camera-watcher', 'watcher.c', c_args: '-D_GNU_SOURCE',
    dependencies: dependency('gstreamer-app-1.0'))],
  verbose: true,
  timeout: 600,
)
