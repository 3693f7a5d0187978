geometry_tests = executable('geometry-tests', 'bent.c', 'files.c', 'framing.c', 'main.c', 'mesh.c', 'views.c',
  dependencies: plugin_internals)
test('geometry', geometry_tests,
  args: fixed_seed, suite: 'cpu', protocol: 'tap', timeout: 300)
