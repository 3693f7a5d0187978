project('cudarotate', 'c',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments('-Wno-unused-parameter', '-Wmissing-prototypes', language: 'c')

gst_version = '>= 1.22'
gst_dep = dependency('gstreamer-1.0', version: gst_version, required: get_option('plugin'))
have_plugin = gst_dep.found()
libm = cc.find_library('m')

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
if have_plugin
  gst_base_dep = dependency('gstreamer-base-1.0', version: gst_version)
  gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version)
  gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: gst_version, required: get_option('cuda'))
  have_cuda = have_cuda and gst_cuda_dep.found()
endif
embedded_code = 'no CUDA'

if have_cuda
  cuda_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
  host_compiler = get_option('cuda-host-compiler')
  nvcc_host_args = host_compiler == '' ? [] : ['-ccbin', host_compiler]

  # Each nvcc takes only some compilers and C libraries, and a toolkit may be
  # installed in part. Better to learn that here than in mid-build.
  trial = run_command(nvcc, nvcc_host_args, '-std=c++17', '--ptx', '-x', 'cu', '/dev/null',
    '-include', 'curand_kernel.h', '-o', meson.current_build_dir() / 'trial.ptx', check: false)
  said = trial.stderr().strip().substring(0, 1000)
  problem = ''
  if cuda_version.version_compare('< 12')
    problem = 'is too old: install CUDA Toolkit 12 or later'
  elif 'curand_kernel.h: No such file' in said
    problem = 'lacks curand_kernel.h: install the headers of cuRAND'
  elif trial.returncode() != 0
    problem = ('does not work with the host\'s C++ compiler or its headers. Name a compiler that it supports, ' +
      'as in -Dcuda-host-compiler=g++-12, or install a later CUDA Toolkit. It says:\n' + said)
  endif
  if problem != ''
    problem = '@0@ (CUDA @1@) @2@'.format(nvcc.full_path(), cuda_version, problem)
    if get_option('cuda').enabled()
      error(problem)
    endif
    warning('Building without the GPU back end, since', problem)
    have_cuda = false
  endif
endif

if have_cuda
  # nvcc may be a link or a wrapper, so only it knows where its toolkit lies.
  nvcc_plan = run_command(nvcc, nvcc_host_args, '--dryrun', '-x', 'cu', '-E', '/dev/null', check: true).stderr()
  cuda_bin = nvcc_plan.split('_HERE_=')[1].split('\n')[0]
  cuda_args = []
  foreach word : nvcc_plan.split('"')
    if word.startswith('-I') and word.substring(2) not in cuda_args
      cuda_args += ['-isystem', word.substring(2)]
    endif
  endforeach
  # libgstcuda's headers include the toolkit's. Nothing links to the toolkit.
  cuda_dep = declare_dependency(compile_args: cuda_args, dependencies: have_plugin ? gst_cuda_dep : [])
endif

subdir('kernels')
subdir('python/cudarotate')
if have_plugin
  subdir('gst-plugin')
  subdir('tools')
  subdir('examples')
  subdir('tests')
  subdir('bench')
endif

summary('GPU back end', have_cuda ? embedded_code : 'none: this build is CPU-only')
