plugin_sources += files(
  'gstcrcaps.c',
  'gstcrcontrols.c',
  'gstcrfields.c',
  'gstcrmapping.c',
  'gstcrnegotiation.c',
  'gstcrplanner.c',
  'gstcrpointer.c',
  'gstcrsettings.c',
  'gstcrtags.c',
  'gstcrtransform.c',
  'gstcrtransformmeta.c',
  'gstcrvideo.c',
  'gstcrwarnings.c',
)

lens_deps = [
  dependency('yaml-0.1', required: get_option('lens-files')),
  dependency('json-glib-1.0', version: '>= 1.6', required: get_option('lens-files')),
]
have_lens_files = lens_deps[0].found() and lens_deps[1].found()
if have_lens_files
  plugin_sources += files('gstcrdocument.c', 'gstcrlensfile.c')
  plugin_deps += lens_deps
else
  plugin_sources += files('gstcrlensfile-none.c')
endif
summary('Lens files', have_lens_files ? 'YAML and JSON' : 'none: they need libyaml and json-glib')
