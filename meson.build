project('cudarotate', 'c',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments('-Wno-unused-parameter', '-Wmissing-prototypes', language: 'c')

gst_version = '>= 1.22'
gst_dep = dependency('gstreamer-1.0', version: gst_version)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_version)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version)
libm = cc.find_library('m')

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: gst_version, required: get_option('cuda'))
have_cuda = nvcc.found() and gst_cuda_dep.found()

if have_cuda
  # nvcc may be a link or a wrapper, so only it knows where its toolkit lies.
  nvcc_plan = run_command(nvcc, '--dryrun', '-x', 'cu', '-E', '/dev/null', check: true).stderr()
  cuda_bin = nvcc_plan.split('_HERE_=')[1].split('\n')[0]
  cuda_args = []
  foreach word : nvcc_plan.split('"')
    if word.startswith('-I') and word.substring(2) not in cuda_args
      cuda_args += ['-isystem', word.substring(2)]
    endif
  endforeach
  # libgstcuda's headers include the toolkit's. Nothing links to the toolkit.
  cuda_dep = declare_dependency(compile_args: cuda_args, dependencies: gst_cuda_dep)
endif

subdir('kernels')
subdir('gst-plugin')
subdir('tools')
subdir('examples')
subdir('tests')

summary('GPU back end', have_cuda ? 'CUDA, for sm_' + ' sm_'.join(cuda_architectures) :
  'none: this build is CPU-only')
