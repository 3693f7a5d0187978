if 'upright' not in tools or sanitizers != 'none'
  subdir_done()
endif

foreach part : ['command', 'losses', 'photos', 'pictures', 'spheres', 'tracks']
  test('upright-' + part, find_program(part + '.sh'),
    args: meson.project_build_root(),
    suite: ['cpu', 'tools'],
    env: environments['cpu'],
    depends: [plugin, tools['upright']],
    protocol: 'tap',
    timeout: 900,
  )
endforeach
