geometry_library = static_library('geometry',
  'affine.c',
  'check.c',
  'map.c',
  'view.c',
  # These let the mesh's loops become vector code, and change no result.
  c_args: ['-fno-math-errno', '-fno-trapping-math'],
  dependencies: libm,
  override_options: kernel_options,
  gnu_symbol_visibility: 'hidden',
)
