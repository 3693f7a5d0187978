cuda_architectures = get_option('cuda-architectures')
listed = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()

# Where there is no GPU, or nvcc does not know it, the driver adapts the oldest architecture's PTX.
if cuda_architectures == ['native']
  cuda_architectures = []
  smi = find_program('nvidia-smi', required: false)
  here = smi.found() ? run_command(smi, '--query-gpu=compute_cap', '--format=csv,noheader', check: false).stdout() : ''
  foreach architecture : here.replace('.', '').split()
    if 'sm_' + architecture in listed and architecture not in cuda_architectures
      cuda_architectures += architecture
    endif
  endforeach
  if cuda_architectures.length() == 0
    cuda_architectures += listed[0].substring(3)
  endif
endif

foreach architecture : cuda_architectures
  if 'sm_' + architecture.strip('af') not in listed
    error('cuda-architectures has @0@, but CUDA @1@ builds only for @2@'.format(
      architecture, cuda_version, ','.join(listed).replace('sm_', '')))
  endif
endforeach

if cuda_architectures.length() == 0
  # Machine code runs on every later GPU of its generation, so the first of each
  # is enough.
  foreach generation : range(5, 30)
    foreach minor : range(10)
      if 'sm_@0@@1@'.format(generation, minor) in listed
        cuda_architectures += '@0@@1@'.format(generation, minor)
        break
      endif
    endforeach
  endforeach
  # Not so on Jetson: Orin, and Thor by its name in CUDA 12.
  foreach jetson : ['87', '101']
    if 'sm_' + jetson in listed
      cuda_architectures += jetson
    endif
  endforeach
endif

oldest = cuda_architectures[0]
newest = oldest
foreach architecture : cuda_architectures
  oldest = architecture.version_compare('<' + oldest) ? architecture : oldest
  newest = architecture.version_compare('>' + newest) ? architecture : newest
endforeach

# For a GPU with no machine code here, the driver compiles the newest PTX that it
# can. The oldest fills any gap, and later GPUs get the newest one's features.
ptx = oldest == newest ? [oldest] : [oldest, newest]
embedded_code = 'CUDA @0@ for sm_@1@, and PTX for compute_@2@'.format(
  cuda_version, ' sm_'.join(cuda_architectures), ' compute_'.join(ptx))

nvcc_args = nvcc_host_args + ['-std=c++17', '--threads=0', '-Wno-deprecated-gpu-targets', '-Xfatbin=-compress-all']
foreach architecture : cuda_architectures
  nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
endforeach
foreach architecture : ptx
  nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(architecture)
endforeach
if get_option('werror')
  nvcc_args += '-Werror=all-warnings'
endif

bin2c = find_program(cuda_bin / 'bin2c', 'bin2c')
# Each module's folder. The slowest to compile come first.
cuda_modules = {'point': 'point', 'bicubic': 'point', 'footprint': 'footprint', 'scale': 'scale', 'parallel': 'parallel',
  'lattice': 'lattice', 'transpose': 'turn', 'track': 'track', 'array': 'array', 'mirror': 'turn',
  'deinterlace': 'deinterlace', 'pattern': 'pattern'}

images = []
foreach module, folder : cuda_modules
  fatbin = custom_target(
    input: folder / module + '.cu',
    output: module + '.fatbin',
    depfile: module + '.d',
    command: [nvcc, nvcc_args, '-I' + kernels_dir, '--fatbin', '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
  )
  images += custom_target(
    input: fatbin,
    output: module + '_fatbin.h',
    capture: true,
    command: [bin2c, '--const', '--static', '--type', 'longlong', '--name', module + '_fatbin', '@INPUT@'],
  )
endforeach

launchers = files('paths.c', 'tiling.c')
foreach folder : ['array', 'common', 'deinterlace', 'footprint', 'lattice', 'parallel', 'pattern', 'point', 'read',
  'scale', 'track', 'turn', 'write']
  launchers += files(folder / 'prepare.c')
endforeach

# They are apart, since every source of a target waits for all its generated headers.
cuda_libraries = [
  static_library('images', 'images.c', images, include_directories: kernels_include, gnu_symbol_visibility: 'hidden'),
  static_library('launchers', launchers, include_directories: kernels_include, override_options: kernel_options,
    gnu_symbol_visibility: 'hidden'),
  static_library('driver', 'driver/block.c', 'driver/driver.c', 'driver/kernels.c', 'driver/launcher.c', 'driver/tracker.c',
    c_args: cuda_args + ['-DEMBEDDED_CODE="@0@"'.format(embedded_code)],
    include_directories: kernels_include, gnu_symbol_visibility: 'hidden'),
]
