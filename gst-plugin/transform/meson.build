plugin_sources += files(
  'caps/gstcrcaps.c',
  'caps/gstcrfields.c',
  'caps/gstcrnegotiation.c',
  'caps/gstcrstereo.c',
  'caps/gstcrvideo.c',
  'gstcrcontrols.c',
  'gstcrdeinterlacer.c',
  'gstcrmapping.c',
  'gstcrplanner.c',
  'gstcrpointer.c',
  'gstcrsettings.c',
  'gstcrtags.c',
  'gstcrtransform.c',
  'gstcrtransformmeta.c',
  'gstcrtransformrun.c',
  'gstcrwarnings.c',
)

yaml_dep = dependency('yaml-0.1', required: get_option('lens-files'))
have_lens_files = yaml_dep.found()
if have_lens_files
  plugin_sources += files('lens/gstcrdocument.c', 'lens/gstcrlensfile.c')
  plugin_deps += yaml_dep
else
  plugin_sources += files('lens/gstcrlensfile-none.c')
endif
summary('Lens files', have_lens_files ? 'YAML, JSON and XML' : 'none: they need libyaml')
