/* SPDX-License-Identifier: LGPL-2.1-or-later */
{ "cudarotate canvas=fit interpolation=bilinear", "width=96,height=72", "width=64,height=64,pixel-aspect-ratio=1/1",
  "e431 4657 032d da46 41fa 4396 f936 cbf9 5beb 6d21 9925 739a a397 2b99 "
  "29ee a1c4 da1b d776 b5f8 1006 1a0f 4616 bc3a 6279 32f6 f663 750a 4934 "
  "1376 62e6 5a0a 0c57 3645 9486 c942 6cf0 5fd7 57bc e2ab 623d 350b e4f9 "
  "5e27 48ca eac8 7829 f115 e7c8 70e7 b751 307c 2cd9 8d16 53ed" },
{ "cudarotate canvas=fill interpolation=bilinear video-direction=90r", "width=160,height=120,translucent=1", "width=23,height=31,pixel-aspect-ratio=1/1",
  "d5d9 0a8f 7fc3 899a 4481 dfa8 38cd 5af7 67c7 44ba ea9d ff1a 72b8 a42e "
  "bf40 01ea 1a72 f843 442d 5230 bd19 d80e 70b4 bc7d 8c98 4815 be61 99ac "
  "fc42 6dbd 90ad 8967 37a3 2edd c912 73eb 74ad 5c5a 5099 7adc 65a5 0101 "
  "e903 9037 d573 970c 2b27 8d48 9066 47a4 209d af54 1504 d1c0" },
{ "cudarotate canvas=fit interpolation=bilinear angle=20", "chroma-site=mpeg2", "",
  "23e5 8bb3 6d59 c6c7 d08f 3d07 d50b f24b d352 9843 7c10 4245 29a9 314b "
  "af29 2de7 e6ee 14c3 2019 aa7e 9d91 190d 91f5 6d9c bb07 cb94 ad4d 00d6 "
  "3763 a15d 5feb 5a85 c277 61e9 b341 f65f 55c3 354b 30d0 1c77 bbe0 315e "
  "36ad a49e b160 dd59 4ee5 060f 59be df80 e1e0 c319 44fa 2ff7" },
{ "cudatensor width=32 height=32 interpolation=bilinear", "width=160,height=90", "",
  "c26d c26d c26d c26d c26d c26d c26d 68f5 c227 58e7 91d5" },
{ "cudarotate canvas=fit interpolation=bicubic", "width=96,height=72", "width=64,height=64,pixel-aspect-ratio=1/1",
  "ecbc e97a accb 3e1d e470 5645 58e1 4558 c69c 17d1 5f27 0f93 4150 aa67 "
  "f4fa 3814 a12b 8b28 4917 0899 4f10 be8f 15af fa68 71a6 4aa1 7ed5 ca26 "
  "5c97 02cd 8ec3 61bc bf73 313e fc82 8e4a b550 e58b b45c 4ae9 11e8 ec75 "
  "9aa6 11b6 b0a9 ec29 439f 6ded 7424 556a 9256 6c38 da76 7153" },
{ "cudarotate canvas=fill interpolation=bicubic video-direction=90r", "width=160,height=120,translucent=1", "width=23,height=31,pixel-aspect-ratio=1/1",
  "2f45 802b 6f98 c927 e357 5be3 9b1e cd24 e4aa ecc4 ecef e5f0 0c4f ea0e "
  "ce1a 11b4 40cb e72c 138e 7747 5fd2 1a9c e649 035a ab33 ca99 3c72 a1eb "
  "3821 5a17 2230 d35a 745e ed6b daed 09da 1e15 d79d d93c 9308 522f ced4 "
  "f562 acbb 4126 9b4c 6238 9fe6 d7d7 f0f5 4ee9 a7bc 9a2d 5684" },
{ "cudarotate canvas=fit interpolation=bicubic angle=20", "chroma-site=mpeg2", "",
  "938b fb31 e410 eabf 3939 6599 a723 de00 e1d5 a9f7 96a0 1074 87f2 efe3 "
  "fbf1 eacf 6d73 383c f8a4 52ea f621 0798 ee38 0e82 aaed c825 fca3 fdd1 "
  "8fb0 ff87 ab07 d796 6f1c c9cf 87b2 55a2 780c e014 2f47 5f07 44a1 b283 "
  "0c82 eaf3 4f3a a768 19e4 acc7 ee8c a6bd 77c9 5d86 dc6a 3844" },
{ "cudatensor width=32 height=32 interpolation=bicubic", "width=160,height=90", "",
  "23a2 23a2 23a2 23a2 23a2 23a2 23a2 5d01 fa93 0ba9 2122" },
