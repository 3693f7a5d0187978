# The first two let the mesh's loops become vector code; no result changes.
geometry_args = ['-fno-math-errno', '-fno-trapping-math', '-ffp-contract=off']

mesh_objects = []
foreach isa, flags : instruction_sets
  mesh_objects += static_library('mesh-' + isa, 'mesh/build_mesh.c',
    c_args: geometry_args + flags + ['-DCR_ISA=' + isa],
    include_directories: kernels_include,
    override_options: kernel_options,
    gnu_symbol_visibility: 'hidden',
  ).extract_all_objects(recursive: false)
endforeach

geometry_library = static_library('geometry',
  'affine.c',
  'bend.c',
  'bounds.c',
  'canvas.c',
  'check.c',
  'content.c',
  'distortion.c',
  'homography.c',
  'map.c',
  'mesh/edges.c',
  'outline.c',
  'view.c',
  objects: mesh_objects,
  c_args: geometry_args,
  include_directories: kernels_include,
  dependencies: libm,
  override_options: kernel_options,
  gnu_symbol_visibility: 'hidden',
)
