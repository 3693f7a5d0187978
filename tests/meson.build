gst_check_dep = dependency('gstreamer-check-1.0', required: get_option('tests'))
if meson.is_subproject() or not gst_check_dep.found()
  subdir_done()
endif

test_deps = [plugin_internals, gst_check_dep, dependency('gmodule-2.0'),
  dependency('gstreamer-app-1.0'), dependency('gstreamer-controller-1.0')]
fixed_seed = ['--seed', 'R02S0123456789abcdef0123456789abcdef']

test_sources = files('pins/bytes.c', 'pins/caps.c')
foreach part : ['backends', 'compare', 'elements', 'files', 'memory', 'picture', 'rig', 'shaky', 'target']
  test_sources += 'support' / part + '.c'
endforeach
foreach part : ['color', 'filter', 'lens', 'light', 'map', 'rays', 'recipe', 'turn', 'warp']
  test_sources += 'support/model' / part + '.c'
endforeach

# Each folder's suites, one to a file.
folders = {
  'elements': ['analytics', 'angles', 'badinput', 'badsettings', 'colorcaps', 'delay', 'faults', 'fuzz', 'live',
    'log', 'mapping', 'metas', 'negotiation', 'orientation', 'pools', 'regions', 'tags', 'tensor', 'trianglesrc',
    'viewing'],
  'kernels': ['paths', 'kernels', 'scenes'],
  'player': ['defaults', 'fields', 'overlays', 'stereo'] + (have_gl ? ['gl'] : []),
  'library': ['arrays', 'library'],
  'pictures': ['conversion', 'framing', 'lenses', 'light', 'scaling', 'steadiness', 'values', 'views'],
}
if have_cuda
  folders += {'cuda': ['bounds', 'costs', 'cudamemory', 'soak', 'streams', 'table', 'tracking']}
  test_sources += 'support/device.c'
endif

# The targets that each suite has tests for.
everywhere = ['cpu', 'standin', 'gpu']
narrower = {'bounds': ['standin'], 'costs': ['standin'], 'paths': ['cpu'], 'faults': ['cpu', 'standin'],
  'soak': ['gpu']}
suites = {'pins': everywhere}
foreach folder, names : folders
  foreach suite : names
    suites += {suite: narrower.get(suite, folder == 'cuda' ? ['standin', 'gpu'] : everywhere)}
    test_sources += folder / suite + '.c'
  endforeach
endforeach

sanitizers = get_option('b_sanitize')
if sanitizers == 'thread'
  test_sources += 'support/tsan.c'
elif sanitizers.contains('address')
  test_sources += 'support/lsan.c'
endif
test_program = executable('cudarotate-tests', test_sources, dependencies: test_deps,
  link_with: api_library,
  c_args: '-Wno-override-init',
  export_dynamic: sanitizers == 'thread')

# A registry remembers what nvcodec found, so each target has its own.
environments = {}
foreach target : everywhere
  environments += {target: environment({
    'CUDAROTATE_TEST_TARGET': target,
    'GST_PLUGIN_PATH': sanitizers == 'none' ? plugin_dir : '',
    'GST_REGISTRY': meson.current_build_dir() / target + '.registry',
  })}
endforeach

# Meson puts what a test depends on in its library path.
needed = {'cpu': [plugin], 'gpu': [plugin]}
if have_cuda
  subdir('standin')
  needed += {'standin': [plugin, standin, standin_decoder]}
  standin_environment = environments['standin']
  standin_environment.prepend('LD_LIBRARY_PATH', standin_dir)
  environments += {'standin': standin_environment}
endif

xvfb_run = find_program('xvfb-run', required: false)
# Mesa's driver leaks, and is unloaded before a suppression could name it.
in_display = ['-a', '-s', '-screen 0 64x64x24 -noreset', 'env', 'LSAN_OPTIONS=detect_leaks=0', test_program]
foreach suite, targets : suites
  foreach target : targets
    if have_cuda or target != 'standin'
      needs_display = suite == 'gl' and target != 'gpu' and xvfb_run.found()
      test(suite, needs_display ? xvfb_run : test_program,
        args: (needs_display ? in_display : []) + ['-p', '/' + suite, fixed_seed],
        suite: target,
        env: environments[target],
        depends: needed[target],
        protocol: 'tap',
        timeout: 900,
      )
    endif
  endforeach
endforeach

test('isa', executable('isa', 'kernels/isa.c', include_directories: kernels_include, link_with: kernels_library),
  suite: 'cpu', timeout: 300)

# These start gst-launch, which cannot load a plugin built with a sanitizer.
programs = {'libcudarotate': ['cpu', 'gpu'], 'recipes': ['cpu']}
if examples.length() > 0
  programs += {'examples': ['cpu'], 'framing-examples': ['cpu']}
  programs += have_cuda ? {'cuda-examples': ['standin', 'gpu']} : {}
endif
foreach program, targets : sanitizers == 'none' ? programs : {}
  foreach target : targets
    test(program, find_program('programs' / program + '.sh'),
      args: meson.project_build_root(),
      suite: [target, 'programs'],
      env: environments[target],
      depends: needed[target] + examples + libcudarotate,
      protocol: 'tap',
      timeout: 900,
    )
  endforeach
endforeach

foreach target : python_package.length() > 0 ? ['cpu', 'gpu'] : []
  test('python', python,
    args: [files('python/run.py'), python_path, target],
    suite: [target, 'programs'],
    env: environments[target],
    depends: needed[target] + python_package,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

# Slow, and in need of more tools: `meson test --suite release`.
foreach program : ['arm64', 'packages']
  test(program, find_program('programs' / program + '.sh'),
    args: meson.project_build_root(), suite: 'release', protocol: 'tap', timeout: 1800)
endforeach
add_test_setup('everyday', exclude_suites: ['release', 'guest', 'peers'], is_default: true)

subdir('tools/camera')
subdir('tools/upright')
subdir('geometry')
subdir('peers')
