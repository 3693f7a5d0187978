plugin_sources += files(
  'gstcrenums.c',
  'gstcrnegotiation.c',
  'gstcrsettings.c',
  'gstcrtags.c',
  'gstcrtransform.c',
)
