# These need the packages in requirements.txt: `meson test --suite peers`.
foreach peer : ['remap', 'resize', 'v360']
  test(peer, find_program(peer + '.py'),
    suite: 'peers', env: environments['cpu'], depends: plugin, protocol: 'tap', timeout: 300)
endforeach
