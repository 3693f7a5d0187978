if meson.is_subproject() or not gst_check_dep.found()
  subdir_done()
endif

# Every peer is optional, and serves the benchmark alone.
bench_args = []
bench_sources = files('chain.c', 'draw.c', 'main.c', 'peers/cpupeers.c', 'peers/ffmpeg.c', 'peers/hostring.c',
  'peers/opencv.c', 'pipeline.c', 'report.c', 'rows/cliffs.c', 'rows/cpu.c', 'rows/element.c', 'rows/job.c',
  'rows/player.c', 'rows/sample.c', 'rows/shake.c', 'rows/view.c', 'trial.c', 'verify.c')

if get_option('peers-prefix') != ''
  bench_args += ['-isystem', get_option('peers-prefix') / 'include']
endif

peer_headers = {'LIBYUV': 'libyuv.h'}
if have_cuda
  bench_sources += files('gpu.c', 'kernel.c', 'peers/cvcuda.c', 'peers/gpupeers.c', 'peers/npp.c', 'rows/gpu.c',
    'rows/kernel.c')
  bench_args += cuda_args
  peer_headers += {'NPP': 'nppi_geometry_transforms.h', 'CVCUDA': 'cvcuda/OpRotate.h'}
endif
foreach peer, header : peer_headers
  if cc.check_header(header, args: bench_args)
    bench_args += '-DHAVE_' + peer
  endif
endforeach

if cc.has_function('mallinfo2')
  bench_args += '-DHAVE_MALLINFO2'
endif

ffmpeg_deps = [dependency('libavfilter', required: false), dependency('libavutil', required: false)]
if ffmpeg_deps[0].found()
  bench_args += '-DHAVE_FFMPEG'
endif

executable('cudarotate-bench', bench_sources,
  c_args: bench_args,
  link_with: static_library('scalar', 'peers/scalar.c',
    c_args: '-fno-tree-vectorize',
    dependencies: plugin_internals,
    override_options: 'optimization=2',
  ),
  dependencies: [plugin_internals, ffmpeg_deps, dependency('gio-2.0'), dependency('gmodule-2.0'),
    dependency('gstreamer-app-1.0')],
)
