upright_deps = [tools_common_dep, gst_video_dep, libm]
foreach name, version : {
  'gstreamer-app-1.0': gst_version,
  'libavformat': '>= 59.27',
  'libavcodec': '>= 59.37',
  'libavutil': '>= 57.28',
  'libswresample': '>= 4.7',
  'libswscale': '>= 6.7',
  'libwebpmux': '>= 1.2',
  'libwebp': '>= 1.2',
  'gexiv2': '>= 0.14',
}
  upright_deps += dependency(name, version: version, required: get_option('tools'))
  if not upright_deps[-1].found()
    subdir_done()
  endif
endforeach
heif_dep = dependency('libheif', version: '>= 1.15', required: false)

tools += {'upright': executable('cudarotate-upright',
  'batch.c',
  'convert.c',
  'job.c',
  'main.c',
  'partial.c',
  'clip/check.c',
  'clip/clip.c',
  'clip/codecs.c',
  'clip/container.c',
  'clip/encoder.c',
  'clip/recode.c',
  'clip/tags.c',
  'clip/tracks.c',
  'frames/av.c',
  'frames/bridge.c',
  'frames/pixels.c',
  'frames/turner.c',
  'photo/exif.c',
  'photo/photo.c',
  'source/heif.c',
  'source/marks.c',
  'source/matroska.c',
  'source/source.c',
  c_args: ['-D_GNU_SOURCE', heif_dep.found() ? '-DHAVE_LIBHEIF' : []],
  dependencies: [upright_deps, heif_dep],
  install: true,
)}
install_man('cudarotate-upright.1')
