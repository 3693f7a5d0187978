plugin_sources += files(
  'gstcrcapskind.c',
  'gstcrchoice.c',
  'gstcrengine.c',
  'gstcrenums.c',
  'gstcrformat.c',
  'gstcrframe.c',
  'gstcrpools.c',
)

gst_gl_dep = dependency('gstreamer-gl-1.0', version: gst_version, required: get_option('gl'))
have_gl = gst_gl_dep.found()
plugin_deps += gst_gl_dep
plugin_sources += files(have_gl ? 'gl/gstcrgl.c' : 'gstcrgl-none.c')
summary('GL memory', have_gl ? 'on both pads' : 'none: it needs libgstgl')

if have_cuda
  plugin_sources += files(
    'cuda/gstcrcontext.c',
    'cuda/gstcrdriver.c',
    'cuda/gstcrgputracker.c',
    'cuda/gstcrhostinput.c',
    'cuda/gstcrkeeper.c',
    'cuda/gstcrmemory.c',
    'cuda/gstcrpinned.c',
    'cuda/gstcrqueue.c',
    'cuda/gstcrrun.c',
    have_gl ? 'gl/gstcrinterop.c' : 'cuda/gstcrinterop-none.c',
  )
  plugin_deps += cuda_dep
else
  plugin_sources += files('gstcrgpu-none.c')
endif
