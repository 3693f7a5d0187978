/* SPDX-License-Identifier: LGPL-2.1-or-later */
{ "cudarotate canvas=fit interpolation=bilinear", "width=96,height=72", "width=64,height=64,pixel-aspect-ratio=1/1",
  "ac04 0287 0a21 8b50 285d 6347 c93e ea29 71b8 d174 b8ba ad1e 17ff 90b6 "
  "4b39 2c55 d982 c79c db36 c741 67c7 47ac b77d 6c6b 9958 f0d7 dce0 fe26 "
  "58b6 3f12 0fb2 e7a7 58d4 5032 a38c 4851 60c0 bd28 0c91 1f1c 51ae ec95 "
  "1168 8f8e fcb9 62f2 2f91 0a08 177e afd7 8e90 638e ab69 a622" },
{ "cudarotate canvas=fill interpolation=bilinear video-direction=90r", "width=160,height=120,translucent=1", "width=23,height=31,pixel-aspect-ratio=1/1",
  "644c 59aa 2ba2 a86f 9a58 9672 46a8 dc31 a209 3c4e 5a35 ef38 9a8c 54d7 "
  "74a1 9466 591d 24cb 66ba 9571 08c9 a3f7 2a7c f5ff 32bd dd32 3e2b b21d "
  "c160 2f48 fc74 06a2 a39f 2dba 396e 592e fed8 6653 d452 8dc2 0560 a386 "
  "96e6 89ee c7ac 3af2 be2f 1a23 e7da 7d32 12b0 2c9c c89e e22e" },
{ "cudarotate canvas=fit interpolation=bilinear angle=20", "chroma-site=mpeg2", "",
  "ac84 bad6 9340 5660 8ef2 bd04 756e 28ab c8cc f62f fafc e667 dc2c a712 "
  "eeb7 78ea f889 5d4a 54d0 2f7c 97c6 85a0 cfa9 5ce9 c678 a9c1 500c 14bc "
  "e668 c7fb 6c8d d964 793c 5cad 4274 c956 ce0e a172 92b1 3e34 b30f 9aed "
  "f41e d4af 1ee7 c632 3fcf 8be7 3166 ed61 c787 da31 ec8f 58cf" },
{ "cudatensor width=32 height=32 interpolation=bilinear", "width=160,height=90", "",
  "7c4c 7c4c 7c4c 7c4c 7c4c 7c4c 7c4c a75f 253f 6d10 b200" },
{ "cudarotate canvas=fit interpolation=bicubic", "width=96,height=72", "width=64,height=64,pixel-aspect-ratio=1/1",
  "ee3e fc0c 277c 751f cef0 a5c4 2bdd bdf5 32b9 e868 18a8 5650 6268 a705 "
  "ef71 87ab 1cf4 2b98 eada 2381 c125 478b f3d9 ba22 efc7 2f8a 4875 4265 "
  "49f2 ff03 bc01 fd91 e4c3 4f01 62e2 3177 e8cd cac4 d4e2 2684 44d3 0260 "
  "3a26 ebad adc1 4de6 c78a 1121 0708 3cb0 174b ac02 ce9e 3b95" },
{ "cudarotate canvas=fill interpolation=bicubic video-direction=90r", "width=160,height=120,translucent=1", "width=23,height=31,pixel-aspect-ratio=1/1",
  "644c 59aa 2ba2 a86f 9a58 9672 46a8 dc31 a209 3c4e 5a35 ef38 9a8c 54d7 "
  "74a1 9466 591d 24cb 66ba 9571 08c9 a3f7 2a7c f5ff 32bd dd32 3e2b b21d "
  "c160 2f48 fc74 06a2 a39f 2dba 396e 592e fed8 6653 d452 8dc2 0560 a386 "
  "96e6 89ee c7ac 3af2 be2f 1a23 e7da 7d32 12b0 2c9c c89e e22e" },
{ "cudarotate canvas=fit interpolation=bicubic angle=20", "chroma-site=mpeg2", "",
  "60fd 7309 9151 d3c2 10db 63cf 87e5 ba71 c68e e1b5 f1b3 a25d f07a f223 "
  "6b2d dff9 734e 0046 5c56 7c27 ea3b e963 ed6e 726d d5a0 2757 f867 7f18 "
  "80a6 07db 7c88 7ae0 1cbe 0d67 54d6 9bea f566 c858 2201 7913 cab0 3f40 "
  "d325 801f 280c ff9b 2e19 75eb f85d bd15 fa7a 684f afe3 8bdc" },
{ "cudatensor width=32 height=32 interpolation=bicubic", "width=160,height=90", "",
  "7c4c 7c4c 7c4c 7c4c 7c4c 7c4c 7c4c a75f 253f 6d10 b200" },
