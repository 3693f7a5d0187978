kernels_include = include_directories('.')
kernels_dir = meson.current_source_dir()

# The kernels rely on inlining and unrolling in every kind of build.
kernel_options = ['optimization=' + (get_option('b_sanitize') == 'none' ? '3' : '1')]

# Ninja starts jobs in the order of their targets, and nvcc's are the longest.
cuda_libraries = []
if have_cuda
  subdir('cuda')
endif

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {'avx2': ['-mavx2', '-mfma', '-mf16c']}
endif

turn_sources = files('cpu/turn/mirror.c', 'cpu/turn/transpose.c')
convolution_sources = files('cpu/mix/convolve.c', 'cpu/mix/large.c', 'cpu/mix/short.c')
stage_sources = files(
  'cpu/deinterlace.c',
  'cpu/mix/bilinear.c',
  'cpu/mix/fetch.c',
  'cpu/mix/lattice.c',
  'cpu/mix/level.c',
  'cpu/mix/pick.c',
  'cpu/mix/places.c',
  'cpu/mix/scale.c',
  'cpu/mix/strip.c',
  'cpu/mix/subsample.c',
  'cpu/mix/subtile.c',
  'cpu/paths.c',
  'cpu/read/extent.c',
  'cpu/read/orient.c',
  'cpu/read/unpack.c',
  'cpu/simd/constants.c',
  'cpu/turn/packed422.c',
  'cpu/walk.c',
  'cpu/write/codes.c',
  'cpu/write/color.c',
  'cpu/write/coverage.c',
  'cpu/write/floats.c',
  'cpu/write/store.c',
)

# The stages shuffle bytes, for which SSE2 has no instruction. They alone gain
# from AVX-512, since memory sets the pace of lossless turns.
stage_sets = host_machine.cpu_family() == 'x86_64' ? {
  'sse4': ['-msse4.1'],
  'avx512': instruction_sets['avx2'] + ['-mavx512bw', '-mavx512vl', '-mavx512vbmi', '-mavx512vnni'],
} : {}

vector_libraries = []
foreach isa, flags : instruction_sets + stage_sets
  vector_libraries += static_library('kernels-' + isa,
    stage_sources,
    isa == 'avx512' ? 'cpu/mix/permute.c' : convolution_sources,
    isa in stage_sets ? [] : turn_sources + files('cpu/track.c'),
    # The loops that these leave scalar are faster so.
    c_args: flags + ['-DCR_ISA=' + isa, '-fno-tree-vectorize'] + (isa in stage_sets ? [] : ['-DCR_TURNS']),
    include_directories: kernels_include,
    override_options: kernel_options,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

foreach isa, flags : instruction_sets
  vector_libraries += static_library('arrays-' + isa,
    files('cpu/array/array.c', 'cpu/array/pixels.c', 'cpu/array/plain.c', 'cpu/array/wide.c'),
    # The last lets loops with a choice between floats become vector code; no result changes.
    c_args: flags + ['-DCR_ISA=' + isa, '-fno-trapping-math'],
    include_directories: kernels_include,
    override_options: kernel_options,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

kernel_sources = files(
  'api/settings.c',
  'api/table.c',
  'core/color.c',
  'core/failure.c',
  'core/format.c',
  'core/light.c',
  'core/tables.c',
  'core/turn.c',
  'cpu/cpu.c',
  'cpu/pattern.c',
  'cpu/workers.c',
  'motion/fit.c',
  'motion/leeway.c',
  'motion/smoother.c',
  'motion/stabilizer.c',
  'plan/array.c',
  'plan/axes.c',
  'plan/boxes.c',
  'plan/curves.c',
  'plan/fields.c',
  'plan/formulas.c',
  'plan/passes.c',
  'plan/plan.c',
  'plan/traits.c',
  'plan/weights.c',
  'reference/array_scalar.c',
  'reference/deinterlace_scalar.c',
  'reference/resample_scalar.c',
  'reference/scalar.c',
  'reference/track_scalar.c',
)

subdir('geometry')

kernel_deps = [libm, dependency('threads'), dependency('dl')]
kernels_library = static_library('kernels', kernel_sources,
  link_whole: [vector_libraries, geometry_library, cuda_libraries],
  include_directories: kernels_include,
  dependencies: kernel_deps,
  override_options: kernel_options,
  gnu_symbol_visibility: 'hidden',
)

subdir('api')
