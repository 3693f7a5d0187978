plugin_sources += files(
  'rotate/gstcudarotate.c',
  'rotate/gstcudarotatecaps.c',
  'rotate/gstcudarotatecolor.c',
  'rotate/gstcudarotatemeta.c',
  'rotate/gstcudarotateoverlays.c',
  'rotate/gstcudarotatepassthrough.c',
  'stabilize/gstcrdelay.c',
  'stabilize/gstcrtracker.c',
  'stabilize/gstcudastabilize.c',
  'tensor/gstcudatensor.c',
  'tensor/gstcudatensorbatch.c',
  'tensor/gstcudatensorcaps.c',
  'tensor/gstcudatensorsettings.c',
  'trianglesrc/gstcudatrianglesrc.c',
  'trianglesrc/gstcrtimeline.c',
)

gst_analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24', required: false)
plugin_deps += gst_analytics_dep
plugin_sources += files(gst_analytics_dep.found() ? 'gstcranalytics.c' : 'gstcranalytics-none.c')
