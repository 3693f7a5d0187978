geometry_tests = executable('geometry-tests', 'bent.c', 'files.c', 'framing.c', 'main.c', 'mesh.c', 'views.c',
  dependencies: plugin_internals)
test('geometry', geometry_tests,
  args: ['--seed', 'R02S0123456789abcdef0123456789abcdef'], suite: 'cpu', protocol: 'tap', timeout: 300)
