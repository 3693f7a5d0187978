/* SPDX-License-Identifier: LGPL-2.1-or-later */
{ "cudarotate video-direction=90r", "translucent=1", "",
  "a69e b12a 6d7e 7ed4 4160 0898 fd7a 4f57 6652 a71d 29ab f995 35eb de04 "
  "5270 392e 4929 98c8 e9ec 5a00 d953 6cc0 aa95 a86b e6b9 29c0 191e 3df1 "
  "2920 f475 a35b 23bd 1e04 d5fc 018c c30f a38b 4105 f9e1 6641 aa99 6282 "
  "2e02 4d39 1de5 a428 f369 c80b a7da a314 6b7a 2b94 8eb2 5e7c" },
{ "cudarotate video-direction=180", "translucent=1", "",
  "e343 a75c 7440 d6a2 9bef a24f 3b67 8a85 9d7f 3b6d ade8 a219 a055 c70d "
  "d40e 66f7 7b4b ee1a 562a 751c f926 5f59 4ee7 693a f0cb ff78 84f6 b0ba "
  "d411 5dff 5edd c80f 8360 a51b e3f0 ae96 5106 0daa b196 39a6 377d 8c9d "
  "dc14 ebeb e2f6 f535 450a 1799 4f60 2670 8f60 24c3 825c d844" },
{ "cudarotate video-direction=90l", "translucent=1", "",
  "3ca7 7f95 0336 c0e0 45b6 affb 0e35 77fe 3f5a 3dfd e7be d4e6 ef14 15fb "
  "4472 7873 0034 5f6c d070 8d15 1629 af20 c663 9dd9 2670 93d1 f540 30e1 "
  "254e 6af0 5c0a afe4 f859 af7f b325 93bb bb49 4425 5904 0cee 321e 60ca "
  "c9fc 3dce cef1 c4ec cafd 7a5f ca2c 0d78 f2b3 488b 07a7 c0d2" },
{ "cudarotate video-direction=horiz", "translucent=1", "",
  "18a2 98b0 82ee fe90 fb39 9efe d05d b6be f4ba 6cc3 6e04 e9f6 9ca1 d1e3 "
  "da99 59fb ff90 5141 a3ae 6aae 5f97 f2de 8750 2329 3bb9 cb4d bd0c 4eda "
  "748e 5359 d561 ef98 8794 fa42 8ee0 f7b2 cb78 17c1 2a16 a4a0 245d ac3a "
  "7754 1b08 e7c9 f3c7 7501 5227 78b1 4c9f b829 aa28 df6a e7db" },
{ "cudarotate video-direction=vert", "translucent=1", "",
  "50f1 320a 5901 6ba8 42a9 7785 1288 1f52 041e 8356 3f15 ed7f 642f 52fa "
  "b585 2895 9f6b 6f1a baf5 7e75 61ef f325 31bb a3bc 56c3 4671 7d12 268e "
  "8c6f 6cba 5759 f70c bb86 dec0 8d38 b2c6 fb50 0bdf c0ee 1a47 6c9e 52b8 "
  "257b 5754 6243 c19c 6116 7229 3dbb a59b bebb c407 7509 107c" },
{ "cudarotate video-direction=ul-lr", "translucent=1", "",
  "cdb7 5d50 f8a8 b825 f2e4 ef3b 0e70 3aef e258 25a1 d969 a879 e7ee cd66 "
  "b654 1d18 f59b 86b9 9877 08ba 9b79 c16b 7bbe bfa0 e1bb df52 1b5b 4466 "
  "bbbe 2a4c b288 6c73 9bb0 948a b1af 4dba 974a 9dd6 e739 f4ce 7c35 845c "
  "84de ee87 9645 1b20 03aa bd93 039c 9305 face 903a c73f f516" },
{ "cudarotate video-direction=ur-ll", "translucent=1", "",
  "da1d d32c f47a be07 6b76 f393 66c0 2bc6 73a1 e94e 4055 a706 a559 3c57 "
  "3306 1bf7 2203 4bd8 cbf3 ad1a b84b 55d3 54a6 baf5 6344 5826 8251 0633 "
  "fe20 bc3a 5233 2b85 f46d edf4 8122 2d7d add7 a748 a9c2 2ca1 2831 e1e4 "
  "0b04 9a4b 667e 006f ad00 8856 fb1b 75f2 55aa 193c 82a8 14ff" },
{ "cudarotate", "", "",
  "e3bf 8a9d c7ef 06e6 5f15 40e6 f922 c1f5 fd11 d624 64df a5b8 e5f2 deb7 "
  "9b1e d432 6df0 1dae 7204 ed48 9325 4bda a7f3 4248 65c9 71ba 8387 3188 "
  "656c 93b5 4b0b 8fb9 fabd 7f11 6085 7f75 f665 4fa8 88c6 cff3 755f 395d "
  "e5bb 8181 f79e 5506 7f80 f855 1692 c0bc 6c70 6217 8809 dc7b" },
{ "cudarotate video-direction=90r", "width=200,height=136,chroma-site=mpeg2", "",
  "6fc7 26c4 8e5a 32e8 0684 b65a e7aa c0a2 7fc5 3988 27dd 7991 b685 5b1e "
  "06d0 4d77 b982 4588 709f 6858 5210 573e f6fd 6683 ac4e 0863 8e22 40da "
  "776f d2eb 1055 e3d2 6eee f71f cd23 ff56 3c1b 1178 0199 40c9 2303 42cc "
  "6ef1 e30b 1e80 ecca 6c40 ad26 b71b b403 a3ee 60e3 d2d4 a2a3" },
{ "cudarotate video-direction=180", "width=200,height=36,chroma-site=cosited", "",
  "77f1 4c05 5228 1710 c640 a8f5 a9be d237 9cc2 1719 3472 d46f a040 8919 "
  "697b 87ab 5d00 f211 0094 e0be 8129 a549 4714 2e3a 7438 3ece d5c7 715d "
  "3ef2 486c 8e81 2fde 2d47 006b bd55 a92a f8ca acc4 2365 50bd 6244 fb18 "
  "c85d 6b17 e39e cf9d 74ca b7a0 b49e 1931 84b1 22da 38c1 088a" },
{ "cudarotate video-direction=90l flip=horizontal", "width=1,height=1", "",
  "dcb3 134d 92b5 b160 44d5 69d2 7e39 549f eabf 6208 009c 8d63 0958 947d "
  "e471 6513 866e fd22 5242 a2eb a183 f0fc facc 1e0d c42b cd20 83df 0d14 "
  "1cde 3189 3068 120c 7641 3fe9 c8f1 8665 abe5 9a07 a753 601e ad46 ae8c "
  "a76c cd75 70b7 9f82 63b0 caf3 7c9b 2cb7 d7d7 6151 1ff6 77e5" },
{ "cudarotate angle=90 canvas=expand flip=vertical", "width=64,height=48", "",
  "7f5c 488a 7bea f9f5 b628 fad2 15ee 894d 7d2f 8652 146d dea3 f660 d442 "
  "0a33 0421 5230 9984 5667 b37e e759 20cf 2ff4 0ba7 fedb 47f1 d596 5095 "
  "160a ee56 a01d 272c e34e a711 92d3 47d3 f82f 4729 1edc b7a8 9d61 218f "
  "ce85 c645 ec16 5e6d c5f4 dc34 d0a1 0b07 42af 6fa5 3d11 462f" },
{ "cudarotate angle=90", "width=64,height=48", "",
  "a348 e955 2ceb ef2b 22fb c038 c5ab c14f 62c4 34f1 b4db 3172 660c 4003 "
  "6892 5d35 6d8d 56f1 6296 0da4 2946 b40f 7997 b4d7 2404 c061 b0d7 19eb "
  "f007 3a17 a340 0841 603d 5edd ecab 1864 a3dd e53e f2cf af29 b174 6a9c "
  "f389 00f2 13a0 379d 68f0 e752 b10c 5293 271d 9387 a313 05ce" },
{ "cudarotate angle=-90 interpolation=bicubic", "width=66,height=45", "",
  "bff8 3cb0 e4ad 5ae9 a3e4 c413 63b3 eb7e 42b5 2bfb a9ba b732 5169 09a7 "
  "ca5e c227 e5f2 842f 1658 bbef c8e3 f596 ee53 4a83 9a33 ee8f b952 c2b5 "
  "18d3 6e7f 6eff 7158 0788 5c3d 9522 c733 86ab 75ab 4bf9 7529 41ec 4c2a "
  "fc79 128c 3d09 2ea8 2bfd 5902 edd6 b113 df87 505f 2205 3ebe" },
{ "cudarotate angle=3 interpolation=nearest border=color", "", "",
  "0c4e e561 d613 6803 091e 7627 8b6f 327c 67ed 02ee e98a 2f71 b86e 1dc8 "
  "306d 0be9 eb10 98bc 624f 47e4 9ce1 95fe bed4 514c 9830 5943 bbbf 6723 "
  "0089 0579 a04d 5b64 4ca1 d190 8354 154c 4c37 c089 4930 6d0c e8e0 a7cc "
  "bac7 9eb6 2f1a 348d 37c3 3b75 7040 fc91 23e5 5f84 fe7e cb35" },
{ "cudarotate angle=37 interpolation=nearest border=clamp", "", "",
  "7fed a0e6 31e0 f80d 55ff ff2d 0259 be22 64ef 7ca9 5433 df36 4c80 e4cc "
  "46ca 9b55 bb9f 9bf0 e77b 755a d9be eba1 a9c5 fabf 9218 efc3 3924 71d8 "
  "b1df 467e d5c4 c84f 8ca1 3f3d a20e 9b66 25ae 971b adb6 8917 36e8 5e00 "
  "739e 75c2 2827 ad1a b730 957f ac4c 80ba f0ef 0c22 6ade c8bb" },
{ "cudarotate angle=-100 interpolation=nearest border=mirror", "", "",
  "cba7 9731 320b c501 ce10 d4d0 9829 f317 23ad 3837 5fad 2d7a 0491 eefd "
  "1fb3 6268 1dcc 3ed3 30ae f88f a525 10ee 2d5f c2c6 17e5 6036 c808 7393 "
  "6e31 e734 331b 8c4a a61a 60d0 60ae 17a3 6907 7354 cb3a 64de 60ca 0cac "
  "cdcc ab2b b0d7 6683 d93f 01aa cfc8 3055 ea18 f2ce bbb6 01c1" },
{ "cudarotate angle=181.5 interpolation=nearest border=wrap", "", "",
  "5cbe 693b 843a 297d e712 f1f3 25a9 7797 4ab7 1fa1 2ba3 bb49 03c1 1bda "
  "7cb9 fedc 22ea 0628 c430 08eb 4aa8 5796 1203 72ed 27bf 1563 23ab 7dce "
  "a4bd 6aab 161c c331 c251 1641 e455 c43e 7cb8 a5d5 33c2 dfd4 2db2 ff08 "
  "8d81 99af 46af ad55 d5a7 67b4 8e16 0f91 8eb2 7e61 b4d5 27ba" },
{ "cudarotate angle=30 interpolation=nearest background=0x40c08020", "translucent=1", "",
  "67ce dacb 3ad2 6a51 cadf 548e ed0b 67de 0d0a 930b bf59 62c9 7fa0 8168 "
  "00f0 80e4 9644 486a 6d84 e616 51c3 3861 bcb5 a2df 226a dd4f a865 3458 "
  "eb07 a8e0 2322 eec4 f418 92ba d457 2fb3 aa49 43e5 5194 8591 aa7e 792b "
  "3974 8220 177a 6c33 0ef1 072c d18e 5bbc d389 7ab3 3c7d 9124" },
{ "cudarotate angle=-21 interpolation=nearest canvas=expand background=0", "width=64,height=48,chroma-site=mpeg2", "",
  "0788 7ec4 f574 08b1 514b 3212 33be edba b0eb 98c8 833d 8429 935c 70be "
  "e9f4 da7f 4897 59e7 57ee 9d02 b6ce 7b9a 43a8 735e 1e0a 83d1 7b14 44c6 "
  "f643 0ec7 94f0 cf6a a81e a83f ad42 5844 695b df21 01d1 6c14 ff82 574e "
  "6f03 777c 71ca 3b0e 249a 034f 5180 e02a 6cc2 e2c0 018e da1f" },
{ "cudarotate angle=7 interpolation=nearest canvas=crop", "chroma-site=cosited", "",
  "f0e2 c8da 7f12 0187 f779 d38f 705f bb9f afb0 03a8 58ea 4da7 bec6 4804 "
  "26e2 a24d 7f09 69ba 48c2 4921 df66 96bd 9d0d d203 14e6 669d d0fb 808a "
  "1940 36f5 5be4 c56e dc79 a452 2e05 ef9a 72bc e2cc 1b57 572c e864 05a3 "
  "1a10 a1f6 f60e c638 6f44 7cf4 33c3 04ef c5fd 2cf8 eca7 fc6d" },
{ "cudarotate angle=-12 interpolation=nearest canvas=fill video-direction=90r", "", "",
  "98a4 ad99 6e55 ac46 7733 33b2 625c a3e4 6064 35ae e98e 060c 8146 d79f "
  "f977 77d5 1168 2544 a8fb 6578 2ab6 fa52 3f7f a2c8 c2fa dd06 915f 556b "
  "1eed 7dfd 50fc 7299 6ad6 af7b bead 09f3 e60a b1cd f524 deda 7045 a6d6 "
  "32c3 dfc8 faea 8c9d 92f7 0500 9006 bab0 c71f 035a aba1 c243" },
{ "cudarotate interpolation=nearest canvas=fit background=0xff336699", "width=32,height=24", "width=101,height=60,pixel-aspect-ratio=1/1",
  "2277 c85b 879f f2c0 20ca 2ded 0749 7c00 c785 cac5 731a e046 e0d3 682a "
  "f8b4 926d 01f5 45b3 74d2 7f4b da47 a466 ea92 3d97 7d2d 8f00 5999 a611 "
  "e958 1101 2768 1c90 6db3 2984 f46e 84de a88c 1804 3047 e7c0 4ab8 8642 "
  "0fce 69b9 71bc 2e54 a13b 38b5 5120 7193 d4fc 6b94 85fc 7d41" },
{ "cudarotate interpolation=nearest canvas=fill video-direction=90l", "width=33,height=25,translucent=1,chroma-site=mpeg2", "width=64,height=72,pixel-aspect-ratio=1/1",
  "e384 b31c 7506 3916 61f9 8377 9c1d 920d a15f 4c38 90fe 70bd 52f0 a7cf "
  "eb7f 3015 5c73 52a9 8005 f560 6a0c 9301 abfe 4196 0f23 f34a ceca 006c "
  "e3fe 6d59 4f5b f3ed 128b d1ec 341b 8aa0 cbe6 d704 f983 5352 6e99 0c67 "
  "eee3 8d5f c4ac 418f 1bc5 d200 f485 6af2 e216 b42e 4bd7 0df9" },
{ "cudarotate angle=-3 interpolation=bilinear border=color", "", "",
  "259e 70d0 9e26 1110 9031 c799 d350 1c50 ff63 585c 51c6 483f 062c 0621 "
  "e1da 0f18 9ae5 9d0f d9c2 08af 4a23 58e2 3dbb 2d7e edbe a572 14dc ab39 "
  "472e 0bf9 79cb 311b f49a 5bb3 8cf1 9745 42a2 ef89 7ba0 7df1 1008 55a6 "
  "7538 c020 86d0 9eb0 1ec5 edbd 1002 7cbd 06aa 98c8 fe8f ff3b" },
{ "cudarotate angle=45 interpolation=bilinear border=clamp", "", "",
  "8739 6506 738d 38e6 455e 313e 466c 93c4 e3c1 3d29 7c77 8160 6a0e a45b "
  "3341 d5d7 6486 7f2e 09b8 1bb5 c4c7 f07d 2ce9 d37b ddfe 5153 b81f 5e5d "
  "b05b 257e 819f 920f afc6 e521 627c 8ecf 3a5d 9085 51ea e648 3f19 4665 "
  "6b8d 6017 0ea8 e789 afb5 1b9f cea6 7702 118a 7614 d083 bb09" },
{ "cudarotate angle=89 interpolation=bilinear border=mirror", "", "",
  "3644 ca8c 52cd 20e7 4645 512b 48ed 5de4 7393 2f7a 2db9 688d 3e25 2c61 "
  "983e f673 7e2a 4519 d6d4 53d0 b17d a17b f9bd 1762 1494 ea80 5f4d e5b5 "
  "d35f 8e54 a217 20af e063 611c 233f 3b0c 0103 72e4 3060 6819 dbd6 96f4 "
  "eaea b877 40bf 0200 865a 50c4 271f 8e35 48e6 cabc e28d 4f8f" },
{ "cudarotate angle=200 interpolation=bilinear border=wrap", "", "",
  "2988 9a06 bc91 e947 b98a 7a96 7ea9 077d 8dad a8f1 b846 d5a5 f92d b964 "
  "fb4f 0b04 8fa0 9cc8 8e42 3a62 fa02 836f 20da 036a d872 1df9 2750 860b "
  "289f c2d3 41dc e192 186f 076c 13b8 e9d4 9e20 3bd3 af7b e12b 3315 ce81 "
  "d0e8 36d3 7555 2482 2606 8f08 36bd b166 fa18 50c7 877f 43d5" },
{ "cudarotate angle=30 interpolation=bilinear background=0x40c08020", "translucent=1", "",
  "eed3 1a9b ed30 d5e7 166f 6704 5203 723a ebfd ff24 4a69 be6a b0ad 0a08 "
  "70ba d110 c087 b23b 15ca 9eff 2675 1089 d7ec c589 c998 9967 67ff 51e3 "
  "c04b 88c4 4d9b 416b a047 ff28 c6f8 2b47 21d5 314e 23e0 2ae0 2575 1f54 "
  "13d4 a632 1eed 39c8 b486 56d2 a971 0ea9 5b49 28a2 f651 69b1" },
{ "cudarotate angle=-21 interpolation=bilinear canvas=expand background=0", "width=64,height=48,chroma-site=mpeg2", "",
  "2ef0 0099 680a b8c3 fc09 42dc 096b ec85 9c49 d243 28cc b488 bde6 ff62 "
  "8979 7dbf ce52 5a0d 0171 fc5a 3998 a016 231f c945 e37d 110d f7f0 dc98 "
  "c440 9323 4c4b b8b0 33b3 3606 0b4a 5e71 1c9b f9e0 3208 2cc2 5234 3e41 "
  "05e2 2820 83ac f3c2 73f0 168c d87b 0b5c 9375 abcb e801 ed3a" },
{ "cudarotate angle=7 interpolation=bilinear canvas=crop", "chroma-site=cosited", "",
  "4f5c 0616 6a38 80f6 2933 77b4 fcb2 cbfa 261e f553 2e33 eb9d 047e cdd4 "
  "738e fb75 5f4c 83b6 6452 f5e2 e458 aeaf 07f4 e63d a560 7996 2596 72c0 "
  "075b d695 eddf 893e ce40 cac3 b8ab 04c1 3cc4 bf22 d36f ab3d 2bb1 4fa4 "
  "e316 7dbf 0c54 f715 16dd 3ee2 c5e6 6094 d0ef c377 dd05 e4a0" },
{ "cudarotate angle=-12 interpolation=bilinear canvas=fill video-direction=90r", "", "",
  "a245 1f72 99ff dcfe 830b 951f c161 4b92 8f2e 13b9 942c b86d 0dfc 11e0 "
  "4559 1b08 37ee df47 463e 413e 495b e61c 1d4e 95b2 b055 f720 e1e8 74e9 "
  "b803 ba40 c7b0 4ddb a1a3 f58b ad18 5af4 c99b 24ef a56a 9155 3529 74cc "
  "0ca9 eded a1d2 24ac 8791 de18 2586 575c 9d80 f70a f4ad a0e4" },
{ "cudarotate interpolation=bilinear canvas=fit background=0xff336699", "width=32,height=24", "width=101,height=60,pixel-aspect-ratio=1/1",
  "a633 026d 77e2 1b15 ba3a 7e75 6eb4 8afb 2f37 0795 2d05 f15c 0215 1a43 "
  "a9f5 a6d7 ca7d 2b57 1b49 7026 3e10 692c d1c9 ba13 7b0a b11e 1dae f399 "
  "f594 c64f 85ca dde3 1aaa 2c30 48d2 5fd5 1037 c315 028a 8d04 675b 7fd2 "
  "91c6 6a0e 3728 d1b4 6169 2d08 bb6d 68fe 7045 ffcb 2ef2 b096" },
{ "cudarotate interpolation=bilinear canvas=fill video-direction=90l", "width=33,height=25,translucent=1,chroma-site=mpeg2", "width=64,height=72,pixel-aspect-ratio=1/1",
  "51c6 953e 05b1 7ab7 daa9 8a76 ff1b 6138 50e1 cc88 c5f3 0d52 f19c e3ae "
  "821e 2fa3 880a 4b6e 39a0 b5f6 ed8d 7b0a afa0 b34b d581 b7e5 c8e6 fa01 "
  "803c 5658 f125 f3e6 ec9f 1fc4 c43a 16ee ae22 b317 b99f 8dad bee5 50e9 "
  "23d7 f1a9 253a 9a3f c24c 9615 d2f3 fb83 c1e7 def1 188b f6fc" },
{ "cudarotate angle=0.4 interpolation=bicubic border=color", "", "",
  "7558 8c55 c037 70e8 0108 e703 64d8 c405 58ca 8cec 5fe9 5c1e 30cb 4685 "
  "0f39 0ef3 ef55 dd4f 801c 5724 97df 68df a2e7 4bbe a126 3754 ed64 f531 "
  "6494 85ac a3a0 4a4d d2cd 97d2 8c73 2d03 a976 c805 6f8c 9b7c 971a 46ee "
  "c9d8 0277 c1e3 9966 db86 8f9f 78f7 d7f6 9f71 5a64 a046 dd7b" },
{ "cudarotate angle=17 interpolation=bicubic border=clamp", "", "",
  "af15 0911 b27c a980 57f4 88bf c853 3421 64dd a7f0 0221 b16c c516 7ac3 "
  "4a31 730f 256c 81cc b16f 785b fc22 c7f6 7432 cd30 eb39 f4f8 2a66 b703 "
  "1056 c01a 16f5 37d2 4085 c2dd 392b a545 28f4 b5c3 8511 3cb2 c57f a649 "
  "ea47 5a4c 6cd4 8c17 54c3 5279 1882 30a3 08b2 5892 935a ca00" },
{ "cudarotate angle=-60 interpolation=bicubic border=mirror", "", "",
  "5a07 6740 2bce 0089 8137 550c 708a 6ca8 5027 18d6 fd4e b1ab 92ab 1654 "
  "bd0d 9e0d b6a2 c0f0 ad45 a849 f19e 1fa1 3562 8b45 e4c1 920f 50c5 bc84 "
  "29a5 81a3 443c 4164 7149 ba40 6fef 21f5 6dfb c7b6 27dc 69b7 b91d 6194 "
  "69ad cc47 fd49 f342 4794 adbe 7c9c 3e73 47da c8ab 15d5 0df5" },
{ "cudarotate angle=135 interpolation=bicubic border=wrap", "", "",
  "d5cb 68fb 750c 4973 6ea3 ef72 39d1 321e e58a 0449 3669 d4c1 effb 22a4 "
  "9d26 ec8f e986 245d bdfe c132 a1c6 4043 73db 6df8 8ab8 f3f4 4beb 7217 "
  "8351 1f19 a90f 2edf b26e 1720 371d dca2 00b6 4e68 4614 fbb2 10d8 b317 "
  "d84d 0195 e5ea 34ff 3a5f 94f5 f02d 3286 ff35 5cb0 c2af 2d79" },
{ "cudarotate angle=30 interpolation=bicubic background=0x40c08020", "translucent=1", "",
  "e9a9 81c6 03b6 ef67 862a a689 e4b8 14a8 b71f 407b 88ba 7145 67e6 9b15 "
  "af59 11fc 159f 435e 5482 8cc0 ae99 ed73 a837 785f 4387 ab06 b8cc aad0 "
  "7fa2 f0aa d008 fc9c 8b17 0323 ba70 39f8 5eed 9085 978a 4e42 8d43 889a "
  "e369 6c56 f543 5caa b0a6 5081 1228 e6d4 ee02 5b81 84cf 168e" },
{ "cudarotate angle=-21 interpolation=bicubic canvas=expand background=0", "width=64,height=48,chroma-site=mpeg2", "",
  "bbae e156 9da9 c517 7fe2 79fa 02d2 5264 d5db 3ba4 91d9 def4 2307 bf18 "
  "8df5 a7f9 58c6 1913 9532 865d 35d3 0714 94b1 3266 d4c3 afc5 dc29 8bb8 "
  "fa5e 0150 8aba 30be f608 f8f3 2bb2 4192 082e 5e45 e9e8 a987 a55a 2547 "
  "c049 a0ff d882 876c 1b68 67b5 d3ca 93b7 5972 6f0d 5191 c005" },
{ "cudarotate angle=7 interpolation=bicubic canvas=crop", "chroma-site=cosited", "",
  "e92b 1a66 4406 d5f2 b58c 809a 0681 2e00 f701 0ae4 c818 175e a1a7 2259 "
  "f43b e671 66b2 88f3 774b 203f 1294 e3b1 f428 596c ed5e 4b83 e39e 382e "
  "6af7 529e 8230 81e5 503a c02a 6dde 05be 1680 efc2 2dd0 1119 1467 9fef "
  "bfed 6caf 9e73 3a0b 74a5 c701 5db5 e992 91c5 ff51 111e e334" },
{ "cudarotate angle=-12 interpolation=bicubic canvas=fill video-direction=90r", "", "",
  "fcdc 9c64 6fa0 6448 c1b4 036c c44b e3ee 4fee 04f5 308b ee7f cdf4 c458 "
  "a816 2570 5247 4873 79a5 fd31 42e2 389d 2a8f 8736 4ac5 538f f16f 20d2 "
  "85bf 98d3 cb82 189f 1f6e 0c02 9be8 4402 5211 d3a5 2fe9 71a2 4d9b 2d1b "
  "6832 c9ea 022d ab2f 8a91 fedb 6a80 c1c9 180e d337 f5ca f84c" },
{ "cudarotate interpolation=bicubic canvas=fit background=0xff336699", "width=32,height=24", "width=101,height=60,pixel-aspect-ratio=1/1",
  "b9d8 9d9b 80fe d732 082e 892b 9729 bf44 4639 81ed 6af7 f009 04d4 04c4 "
  "6a00 8a8e c17c dddf 0ca3 f6ce 2580 10a0 108d d9a7 3f9e 4305 6423 b8b1 "
  "3fb8 1b1b 9311 b944 32e2 9adb 78f4 fa3a 747d 64da 3ada 53c5 934f 0468 "
  "fa69 12d2 3700 9b99 e6c4 e3db d334 3d9f 96e4 cb71 26f6 5559" },
{ "cudarotate interpolation=bicubic canvas=fill video-direction=90l", "width=33,height=25,translucent=1,chroma-site=mpeg2", "width=64,height=72,pixel-aspect-ratio=1/1",
  "3ef2 8545 34c9 06ef b4f0 5701 b347 4c69 f05f 4646 52c8 69b8 c67b 41fa "
  "0a25 7986 7565 be2d e479 06ad 8ffd 47ac 77f0 a86f 6f29 68f4 b716 6741 "
  "5151 a7ad 176c 6583 8583 8f12 eeba 9bed 599a 3c27 da90 499e f4a2 928f "
  "b6e6 0aeb d2c4 a75b 0ac8 981d 48f2 3491 41f3 a3d4 b6f8 aa4d" },
{ "cudarotate angle=3", "width=272,height=136,chroma-site=mpeg2", "",
  "757c 8957 bbf9 00c0 df2a cabb 4dac f968 6932 5a49 b9a4 fb9a e527 4178 "
  "a751 af18 6f7b eab2 bd1f af50 c429 ccbb c22e 984a 0934 ac3c 6642 5ca4 "
  "ffe9 678c 724a 4454 96fa 796c 3008 1a94 50ca 26ef 4720 65b7 5fba 9b75 "
  "3729 fe52 37fd 6900 4b5a 0387 f92d 0f2f d7a5 5b21 970d 9a3a" },
{ "cudarotate angle=37 interpolation=bicubic", "width=144,height=130", "",
  "371a c6b0 7bcd c81b c9f3 db2c f76c c67f a47b 6b08 a25b 7f70 61d6 7156 "
  "0f61 d8c6 17bb 9141 0af7 e710 8597 87a1 a3d4 efaf 341b 6ed6 f117 572e "
  "c2d4 1d25 6100 27e1 085b 3934 0b15 2570 54cb 87e1 53e9 e744 bcc7 30d5 "
  "dc70 6006 0bbf a6be ac5e 721f c476 e9f2 b472 1f93 3ac5 5644" },
{ "cudarotate angle=37 border=mirror", "width=144,height=130,translucent=1", "",
  "f481 8026 29f0 f7fc cc59 953b 7fe8 278e 9781 acd9 79d7 92b4 e2a6 0f05 "
  "cdae ab3f f44e 073c 2845 97b3 fc51 4e1f 9639 6cd4 25ff 6e6f 97ee c4b6 "
  "eead c306 31dd dd46 67ba 16e7 bca3 c9db 660b f8a9 e5b6 112c 8ede 1f06 "
  "2bad a744 0642 8cdc 0d6f e5e0 d5c0 3074 3143 c85a d402 8f29" },
{ "cudarotate angle=25 center-x=0.1 center-y=0.9 flip=horizontal", "", "",
  "3f82 19ff 9741 477f 2966 b92a 70ff d0b6 a0a3 99cf 8be6 12e0 2ce1 f472 "
  "6980 0fd0 26e8 0fbc 741b 7f1c 7c7b b203 df9c edd5 339d 77f3 892d 4fe3 "
  "744b 54dd 1d88 67dd 57ca 96d9 518b 919a 7baf 43d5 4cbb 8946 d703 8721 "
  "adfb 0baa 9bae 2f3e 2506 0ce5 7fb1 fe4a ec9a 4097 50fa be55" },
{ "cudarotate angle=25 video-direction=ur-ll flip=vertical border=wrap", "chroma-site=mpeg2", "",
  "5e5b 98f1 e25e 59a4 dfdc 4c60 1c8f 690c d7b0 6777 e527 a58b 636a 1d46 "
  "5116 49e5 83f9 98c4 405a 7d84 b57c e70c 8219 df39 d07d 4a75 6081 7319 "
  "95ec 1f31 979b 42f4 4601 56f1 d38e 4934 ac04 44c9 017b a4f1 2fd1 ed0f "
  "3a0c 043f 0b65 5c5c a6a7 ed42 7456 3e11 279b c42c 901f ad8e" },
{ "cudarotate angle=45 background=0xffe02080", "colorimetry=bt709", "",
  "f93c 4ec6 382b 159e ae01 55f0 65b1 63c5 6a63 1ff7 8b26 8d5b 9e01 77b0 "
  "7339 ca12 667e 44d1 f68c b185 d8bc bc83 e4e2 5452 b25e e730 4233 7006 "
  "6703 2c61 a9ed 93bc 0a80 049a 33d8 2e64 9099 85b7 fc45 6c4c 2ce5 1483 "
  "4ef2 0934 632e 41c9 e0b5 cbb5 4add 31fa ac38 b1b3 898e 5bdd" },
{ "cudarotate angle=45 background=0xffe02080", "colorimetry=bt2020", "",
  "f93c 4ec6 382b 159e ae01 55f0 65b1 63c5 6a63 1ff7 8b26 8d5b 9e01 77b0 "
  "7339 ca12 667e 44d1 f68c b185 195b fad8 abbe ab6e 8a65 3b2b c216 e411 "
  "16e1 9c7e 4152 61cc 3973 d62f b763 9790 55d3 5001 d9a9 cf2f 62a6 0b59 "
  "d2f9 60fa 632e 41c9 e0b5 29b3 96be 2c0b 7416 47ea 36c2 542f" },
{ "cudarotate angle=45 background=0xffe02080", "colorimetry=1:4:0:0", "",
  "f93c 4ec6 382b 159e ae01 55f0 65b1 63c5 6a63 1ff7 8b26 8d5b 9e01 77b0 "
  "7339 ca12 667e 44d1 f68c b185 b85a aa1f 581e fbb2 2955 4ffe 6562 ed60 "
  "db38 a0a6 c224 10f2 416b 6202 c84d 5f62 9ee7 8b26 d037 9242 4ad6 7160 "
  "a01f 7fd9 632e 41c9 e0b5 e25c eca8 129c 85f2 c016 92b1 ed72" },
{ "cudarotate angle=20", "pixel-aspect-ratio=4/3", "",
  "e499 ef2d ba96 1303 dbaa 69d0 149c 7edd 6c7e d0fb dcfd 2597 a5cf 271d "
  "1e43 1f5a 35a6 dd55 2984 d24f 035d 5773 6d5d 2928 dc8d 05a1 05ca 060e "
  "db9d 4355 a5ee 42e6 a2d9 ad05 ecbf 96f8 ccf4 8531 4282 c84b 94cb 8f08 "
  "61cd 1ae5 e73f d7c2 117d a9c1 ff6e 8557 8bc8 e7cf d922 d8b9" },
{ "cudarotate angle=33 border=mirror", "width=1,height=1", "",
  "dcb3 134d 92b5 b160 44d5 69d2 ea32 9bc2 df2b 754d 009c 8d63 0958 947d "
  "e471 6513 866e fd22 5242 a2eb a183 f0fc facc 1e0d c42b cd20 83df 0d14 "
  "1cde 3189 3068 120c 7641 3fe9 c8f1 8665 abe5 9a07 a753 601e ad46 ae8c "
  "a76c cd75 70b7 9f82 63b0 caf3 7c9b 2cb7 d7d7 6151 1ff6 77e5" },
{ "cudarotate angle=33 interpolation=bicubic", "width=3,height=2", "",
  "67e3 aab5 eb36 ac39 9591 9d32 870f 53b7 b7d6 ad57 d64e d1bc 70d8 cd6d "
  "d167 855a 929f 7fd8 8150 c9e7 79e5 62e1 289e de71 ec9d b39c d738 9c82 "
  "aca5 d20f a8bf 664c 4ceb 831f ade3 671d 70f6 9241 81cc 72c8 51d5 af51 "
  "2a45 2154 dbe2 ee06 e35d 4516 9843 8cf7 a011 4b9a 2a71 dd01" },
{ "cudarotate angle=10 canvas=fit border=mirror", "width=30,height=20", "width=90,height=70,pixel-aspect-ratio=1/1",
  "f89a f494 405e 4d3e 1ef3 3566 87f7 7ccd b5f1 d9fb 8131 0077 25ac 5700 "
  "6b42 63e8 d49c f466 456f f0ee 2077 c963 dbd6 4e41 2322 d1ec d3ce c8a3 "
  "39c6 1473 e3ec 300c 40f2 df39 4e78 06c3 8080 ff6b 015e 6a8a 6212 f38e "
  "7c1c c867 142d 9ce2 0edf 1706 49dd 028d 2356 5e26 169b 33c5" },
{ "cudarotate canvas=fit", "width=64,height=36", "width=64,height=48,pixel-aspect-ratio=1/1",
  "1863 6ba1 ddd4 b7e8 2018 905e 9a87 153b 1774 83f0 8d46 478c 5e37 b847 "
  "f8a7 2a28 3c2b b7bb 2e29 ae02 b7b4 e24a ae5e 0416 4d34 f1ed af51 0cae "
  "5f0a 2562 1845 80c8 2098 599c c559 c43b 5c47 a3f2 fd33 d7ec 9971 74eb "
  "3bb8 a830 7ff9 61cd a494 c975 93ad 23dd 1908 c612 144e 9d04" },
{ "cudarotate canvas=fill", "width=32,height=24", "width=64,height=48,pixel-aspect-ratio=1/1",
  "bf36 7594 aad5 bb9f d601 5d39 883f 4ceb bb8c d46e 8c00 90d3 a1d5 4091 "
  "d7a8 6e31 f375 0510 135c 94cc a453 45c9 8711 3da9 3f59 8183 958b a6b9 "
  "686f 0eab 13d9 5ac3 958d c256 6b60 df1c cfe1 8de4 b516 ca4e 0d15 7676 "
  "80ef a624 8fe6 2da5 1062 42da bc6e 604e f7a1 0b66 bdbd 1871" },
{ "cudarotate angle=15 canvas=fit interpolation=nearest", "", "",
  "5aee 72a7 79ce c781 45ed 602c 85af dfc3 dfc0 c5be 58f6 a32a 5a76 654f "
  "ea73 062e 5630 a4c9 2022 aeb8 f12b bf78 fce3 7603 34fa 1214 8233 7c70 "
  "9df5 f3bb 96b6 b768 07c3 238e 8790 6e6d 690d b8d6 296e 6e28 7e05 f727 "
  "929e 153b 242a 515c 9b5c 6fa0 a88b 275f d3d9 d547 7d53 c9a2" },
{ "cudarotate canvas=fill interpolation=nearest", "width=160,height=120", "width=37,height=25,pixel-aspect-ratio=1/1",
  "dc2b 3cd7 4123 3f15 6688 c090 e703 82c6 2fc6 f33a 62f1 63c8 0478 100e "
  "b46f 606d ed30 cf28 97c9 aeff 6fc6 3a2e cd82 e750 2488 6b78 08eb a688 "
  "0dc1 89e1 10d4 286b 6b77 adf4 32d9 6f07 2877 59c8 cd95 9d24 7cb6 9ec0 "
  "63b6 b968 5dba e625 aca0 7028 19d5 1f6d 3cad 0f53 00e5 a635" },
{ "cudarotate", "left=4,top=2", "",
  "2423 2862 e01b 7c5b 831f bae7 828a e5a0 2d61 52d9 e4f3 aaa5 4b40 da77 "
  "01e9 b5ac 4230 0b2a b609 bf7a 2528 1b2c bd62 938b 76ae 8561 020d 5b61 "
  "1bf4 3240 3b01 ebc0 8924 ae06 c09f 0a55 65ec f670 1573 68aa f76f 353f "
  "5bf2 18d8 3586 151d 7977 3c37 a79d 3a23 2604 0054 756f 2d73" },
{ "cudarotate video-direction=90r", "left=3,top=5", "",
  "f01b 1ceb 9069 5278 0177 deae 108b d511 f215 a666 296f f882 05d6 e432 "
  "0a67 80c8 ad17 da77 3d70 24b7 27df eb25 d36a 8fac b425 d8f3 0ef5 d579 "
  "6ba9 2f85 3a24 3fd5 2f06 516f 9a63 720c 46c9 b743 f748 3aff 2e2b ee98 "
  "bced 6b18 c7d4 c0a7 4f26 9d4c abcf f48a 64f0 8f42 1990 c1af" },
{ "cudarotate video-direction=horiz", "width=64,height=48,left=6,top=1", "",
  "0cce 1938 30b6 d416 e24c 3283 eb10 8e99 99d5 5a97 99e4 eb9e 8717 52c0 "
  "30bb d272 7a3c eb8b 6b4d f388 eb68 f9ff 4f27 6287 f1e2 1f78 62fa d07a "
  "8553 eb6c 32b0 4eda 6c31 f604 ab21 8847 0684 1f04 ba65 fadb d562 5034 "
  "bc9a 33ea 9115 b66e 8178 f5d9 6f8f bd67 3c96 fac3 7198 4f18" },
{ "cudarotate angle=12 border=clamp", "left=3,top=5", "",
  "a0f9 9d66 c19a a29c 64d0 579e 1fc8 672f fc1a 0021 249e 155e 74c8 e711 "
  "3826 77c7 0030 c3d5 c5bd 4509 b743 ff85 f6d8 c903 a431 8aa9 6926 91b1 "
  "8429 3675 6da0 9315 6fd7 e4d4 03c6 d6e9 693c e07d 6035 5d94 4c28 8c12 "
  "2b97 a554 8494 8c29 525e 8ccc 7f9f e72a 4c18 1e15 90cc ded7" },
{ "cudarotate angle=-40 interpolation=bicubic", "left=8,top=2", "",
  "2f7c 4b1a 866b e151 a1db 0b9b 46dc 9248 b297 f8d2 59c0 ee63 9927 8292 "
  "cd6e 2a00 ccee 769a ee36 1ef7 8856 4147 7622 d1fb f575 5704 f9f3 3361 "
  "400f d79c ace5 6974 8c50 681b 61f8 ef29 8a36 c0b6 6374 103f 39e8 d98a "
  "c94a 6a4b 4165 6ada 1a25 ba16 4e30 8a76 ab55 d4fa fb79 6b21" },
