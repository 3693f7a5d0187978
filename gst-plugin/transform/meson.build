plugin_sources += files(
  'caps/gstcrcaps.c',
  'caps/gstcrfields.c',
  'caps/gstcrnegotiation.c',
  'caps/gstcrvideo.c',
  'gstcrcontrols.c',
  'gstcrmapping.c',
  'gstcrplanner.c',
  'gstcrpointer.c',
  'gstcrsettings.c',
  'gstcrtags.c',
  'gstcrtransform.c',
  'gstcrtransformmeta.c',
  'gstcrwarnings.c',
)

lens_deps = [
  dependency('yaml-0.1', required: get_option('lens-files')),
  dependency('gio-2.0', required: get_option('lens-files')),
]
have_lens_files = lens_deps[0].found() and lens_deps[1].found()
if have_lens_files
  plugin_sources += files('lens/gstcrdocument.c', 'lens/gstcrlensfile.c')
  plugin_deps += lens_deps
else
  plugin_sources += files('lens/gstcrlensfile-none.c')
endif
summary('Lens files', have_lens_files ? 'YAML, JSON and XML' : 'none: they need libyaml')
