plugin_sources += files(
  'gstcudarotate.c',
  'gstcudarotatecaps.c',
  'gstcudarotatemeta.c',
  'gstcudatensor.c',
  'gstcudatrianglesrc.c',
  'gstcrtimeline.c',
)
