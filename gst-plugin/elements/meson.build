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
# Keypoints and groups took their shape during 1.29, so the version does not tell.
have_keypoints = gst_analytics_dep.found() and cc.has_header_symbol('gst/analytics/analytics.h',
  'gst_analytics_mtd_get_semantic_tag', dependencies: gst_analytics_dep)
plugin_sources += files(gst_analytics_dep.found() ? 'gstcranalytics.c' : 'gstcranalytics-none.c')
