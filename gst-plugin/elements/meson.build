plugin_sources += files(
  'gstcudarotate.c',
  'gstcudarotatecaps.c',
  'gstcudarotatecolor.c',
  'gstcudarotatemeta.c',
  'gstcudarotatepassthrough.c',
  'gstcudatensor.c',
  'gstcudatensorbatch.c',
  'gstcudatensorcaps.c',
  'gstcudatensorsettings.c',
  'gstcudatrianglesrc.c',
  'gstcrtimeline.c',
)

gst_analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24', required: false)
plugin_deps += gst_analytics_dep
plugin_sources += files(gst_analytics_dep.found() ? 'gstcranalytics.c' : 'gstcranalytics-none.c')
