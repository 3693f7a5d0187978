# Python cannot load a module that was built with a sanitizer.
wanted = get_option('python').disable_auto_if(
  meson.is_subproject() or not have_plugin or get_option('tests').disabled() or get_option('b_sanitize') != 'none')
python = import('python').find_installation(pure: false, required: wanted)
python_dep = python.found() ? python.dependency(required: wanted) : dependency('', required: false)
python_package = []
if not python_dep.found()
  subdir_done()
endif

python_package += python.extension_module('_native',
  '../native/arrays.c',
  '../native/frames.c',
  '../native/module.c',
  '../native/settings.c',
  include_directories: kernels_include,
  link_with: api_library,
  link_args: '-Wl,--exclude-libs,ALL',
  dependencies: python_dep,
  install: wanted.enabled(),
  install_tag: 'python-runtime',
  subdir: 'cudarotate',
)

# The copies make this folder of the build a package that tests can import.
foreach source : ['__init__.py', '_libraries.py', '_native.pyi', 'py.typed']
  python_package += import('fs').copyfile(source)
  if wanted.enabled()
    python.install_sources(source, subdir: 'cudarotate')
  endif
endforeach
python_path = meson.current_build_dir() / '..'
