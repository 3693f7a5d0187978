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
  "33b6 072a 04a9 666f 1e58 c36d b7e6 a83e 8a19 3f01 4c06 52cc 3b2d 7071 "
  "bd81 17f7 9cde e031 a9fe 70c4 9696 eb3d 3585 3aff 4c8b c699 fbfd 9c5d "
  "379c d50e da18 ed80 7985 9165 5adc 4720 93d9 b279 8697 f3da d0d7 514a "
  "ac6e eccd c977 5a20 2727 a9d2 b08c 5584 995f 1bdb fbd3 0a66" },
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
  "3ae9 92ef 3aac a616 da47 228b 4965 6be3 0478 8671 cbcc dd3d 343b 1bcd "
  "3e94 e39f 98ba 2728 337c a9ee c348 1586 44ab 22e6 0f36 cb15 db9f 8113 "
  "0432 f43d fe80 2f34 9c66 eb2e e868 e5b4 7944 bd1e 6564 d0a1 68a9 d8cd "
  "c9d5 00c0 0f1e e94d 3f5b 4876 0c0c 82b5 3682 c7df e6ac 825d" },
{ "cudatensor width=32 height=32 interpolation=bicubic", "width=160,height=90", "",
  "23a2 23a2 23a2 23a2 23a2 23a2 23a2 5d01 fa93 0ba9 2122" },
