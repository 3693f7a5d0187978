plugin_sources += files(
  'gstcrcapskind.c',
  'gstcrchoice.c',
  'gstcrengine.c',
  'gstcrenums.c',
  'gstcrformat.c',
  'gstcrframe.c',
  'gstcrpools.c',
)

if have_cuda
  plugin_sources += files(
    'cuda/gstcrcontext.c',
    'cuda/gstcrdriver.c',
    'cuda/gstcrhostinput.c',
    'cuda/gstcrkeeper.c',
    'cuda/gstcrmemory.c',
    'cuda/gstcrpinned.c',
    'cuda/gstcrqueue.c',
    'cuda/gstcrrun.c',
  )
  plugin_deps += cuda_dep
else
  plugin_sources += files('gstcrgpu-none.c')
endif
