examples = []
gst_controller_dep = dependency('gstreamer-controller-1.0', required: get_option('examples'))
if meson.is_subproject() or not gst_controller_dep.found()
  subdir_done()
endif

# They find the plugin at run time, as any application does.
needs = {'player': gst_video_dep, 'slowzoom': gst_controller_dep, 'spin': gst_controller_dep, 'webcam': gst_video_dep,
  'zoom': [gst_video_dep, libm]}
if have_cuda
  cuda_example_deps = [cuda_dep, dependency('gstreamer-app-1.0')]
  needs += {'embed': cuda_example_deps, 'tensor': cuda_example_deps}
endif

foreach name, dependencies : needs
  examples += executable(name, name + '.c', dependencies: [gst_dep, dependencies])
endforeach

# This uses the library, and no GStreamer.
av_deps = [dependency('libavformat', required: false), dependency('libavcodec', required: false),
  dependency('libavutil', required: false)]
if av_deps[0].found() and av_deps[1].found()
  examples += executable('ffmpeg', 'ffmpeg.c', dependencies: [libcudarotate_dep, av_deps])
endif
