cuda_architectures = get_option('cuda-architectures')
if cuda_architectures.length() == 0
  # Machine code runs on every later GPU of its generation, so the first of each
  # is enough.
  listed = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
  foreach generation : range(5, 30)
    foreach minor : range(10)
      if 'sm_@0@@1@'.format(generation, minor) in listed
        cuda_architectures += '@0@@1@'.format(generation, minor)
        break
      endif
    endforeach
  endforeach
endif

# The driver compiles the PTX for a GPU that has no machine code here.
nvcc_args = ['-std=c++17', '--threads=0', '-Wno-deprecated-gpu-targets', '-Xfatbin=-compress-all',
  '-gencode=arch=compute_@0@,code=compute_@0@'.format(cuda_architectures[0])]
foreach architecture : cuda_architectures
  nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
endforeach
if get_option('werror')
  nvcc_args += '-Werror=all-warnings'
endif

bin2c = find_program(cuda_bin / 'bin2c', 'bin2c')
cuda_modules = ['mirror', 'pattern', 'tensor', 'transpose', 'warp']

foreach module : cuda_modules
  fatbin = custom_target(
    input: module + '.cu',
    output: module + '.fatbin',
    depfile: module + '.d',
    command: [nvcc, nvcc_args, '--fatbin', '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
  )
  kernel_sources += custom_target(
    input: fatbin,
    output: module + '_fatbin.h',
    capture: true,
    command: [bin2c, '--const', '--static', '--type', 'longlong', '--name', module + '_fatbin', '@INPUT@'],
  )
endforeach

kernel_sources += files('images.c', 'launch.c', 'launch_warp.c', 'tiling.c')
