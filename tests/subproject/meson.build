project('app', 'c')

cudarotate = dependency('gstcudarotate', fallback: 'cudarotate',
  default_options: ['default_library=static'])
executable('app', 'app.c', dependencies: cudarotate)
