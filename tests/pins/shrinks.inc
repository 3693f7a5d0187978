/* SPDX-License-Identifier: LGPL-2.1-or-later */
{ "cudarotate canvas=fit interpolation=bilinear", "width=96,height=72", "width=64,height=64,pixel-aspect-ratio=1/1",
  "72cb f1a6 28c3 e6f8 15a3 f7d5 2675 41d2 a6bb 4144 8bac c1be aeac ad1b "
  "e419 cb32 547a 43ef 200d 150d 2c1f b7d9 8032 c6e0 993d 8473 6ea7 61b6 "
  "970b bd9c 46e0 a7d2 de68 aa10 d15a b8af b746 31e6 f95e e279 982e 5394 "
  "0c33 735f 8423 cf8f bd6f 6e39 5c79 ae49 9d26 edcd 9a69 e5da" },
{ "cudarotate canvas=fill interpolation=bilinear video-direction=90r", "width=160,height=120,translucent=1", "width=23,height=31,pixel-aspect-ratio=1/1",
  "da45 15c1 bdc4 d155 f268 125e c467 3d15 cd90 cd7c d500 6144 1f5f fef5 "
  "8888 5a13 97c6 15b5 b479 2026 bd19 d80e 70b4 bc7d dbe7 3e3f b466 e874 "
  "7f01 fd73 90ad 8967 37a3 2edd c912 6446 e6cf fab2 7df6 d1c4 57eb 4062 "
  "cea2 49f6 d573 cf44 09b1 1040 fb27 8f72 5a2e 0503 de6b 71d2" },
{ "cudarotate canvas=fit interpolation=bilinear angle=20", "chroma-site=mpeg2", "",
  "fe98 6f8a bc72 c0de ed17 f9bb 58be 7111 adec fdef cff2 46ec 1397 cfa6 "
  "f1cf b5c1 3212 1fc9 8d58 86c6 0575 b61d 86c7 9fbe 071d 321e 01ee 2c36 "
  "4dc1 29a2 d392 d076 c36f 75fc 485e 0fe0 0613 388b 99ff 099a b3f5 ff4c "
  "9ba4 a095 22e5 9bd6 d378 b2b9 0a1f 13a6 6f95 fd47 f6d3 ab12" },
{ "cudatensor width=32 height=32 interpolation=bilinear", "width=160,height=90", "",
  "c26d c26d c26d c26d c26d c26d c26d 68f5 c227 58e7 91d5" },
{ "cudarotate canvas=fit interpolation=bicubic", "width=96,height=72", "width=64,height=64,pixel-aspect-ratio=1/1",
  "a176 239d ea60 c8a0 71a7 f790 c5e1 057e 8de6 5927 0b68 26ba bbf1 664e "
  "04ac 9d52 afb0 66e9 4829 f0b5 17c2 8de7 3843 e55a 1b81 8c10 8c4d d5bc "
  "f8b2 b778 87ee ef16 d664 278a 094c 643c 909b 622d c604 061a 30d8 1636 "
  "77b2 a828 f597 d676 e2fe 0311 a543 efdc 19ec 4104 d7e3 fedc" },
{ "cudarotate canvas=fill interpolation=bicubic video-direction=90r", "width=160,height=120,translucent=1", "width=23,height=31,pixel-aspect-ratio=1/1",
  "d44c 74f0 015f 5622 7663 6c8c 7288 5ea4 0cb7 0d0c ad4f a2b1 bdf9 4236 "
  "0c65 87e3 39a6 3240 25ad 32d8 328d 7b18 4bd2 b08f fcdd 3389 ccee e46b "
  "91ae d585 5b49 4065 7429 264b e040 6cfb a1ca 8218 5762 6297 93bf b191 "
  "dd00 c441 45c9 ce06 d293 b0fb 7a0d 3cc5 47f3 0745 7f76 2eaa" },
{ "cudarotate canvas=fit interpolation=bicubic angle=20", "chroma-site=mpeg2", "",
  "c2ca 0fc4 7291 679b 211f 8387 cf7c d30c 9eae 1728 521b 292b 12fe 5c8d "
  "0226 47d5 ce62 85cf f78f ea57 9102 9a2d 8b2a 4fb1 b185 23b8 e7fd 420e "
  "e95f aff6 bf68 4a49 ab91 90c5 718f 1523 74f9 0ff4 f493 8064 1332 1efe "
  "4359 cd1c 0ec1 015e acdb aed6 4d6c 2f1f d0f6 0775 9caf 22f4" },
{ "cudatensor width=32 height=32 interpolation=bicubic", "width=160,height=90", "",
  "f4cc f4cc f4cc f4cc f4cc f4cc f4cc 1b47 e8ef 4a65 9588" },
