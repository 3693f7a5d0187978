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
  "a348 e955 2ceb ef2b 22fb c038 0120 ef1b 14f7 b06a b4db 3172 660c 4003 "
  "6892 5d35 6d8d 56f1 6296 0da4 2946 b40f 7997 b4d7 2404 c061 b0d7 19eb "
  "f007 3a17 a340 0841 603d 5edd ecab 1864 a3dd e53e f2cf af29 b174 6a9c "
  "f389 00f2 13a0 379d 68f0 e752 b10c 5293 271d 9387 a313 05ce" },
{ "cudarotate angle=-90 interpolation=bicubic", "width=66,height=45", "",
  "b866 f7da 4338 0036 f533 def9 4781 92ec 48a5 81bf dcaf 7449 6c31 feaa "
  "78a9 990a 9a71 db32 e17e 677f a87e 13e6 c0d5 72dc 758a 0add d7e9 bbff "
  "ec56 055e 1bc3 e5ca cad9 482e e681 345b 7bd9 bc76 ec19 8d75 d664 b366 "
  "2b6a 2d7f 5b6b cc93 c649 7370 e2db 0929 ff08 e4b8 3388 7ed8" },
{ "cudarotate angle=3 interpolation=nearest border=color", "", "",
  "0c4e e561 d613 6803 091e 7627 6bf3 300b 157d c054 e98a 2f71 b86e 1dc8 "
  "306d 0be9 eb10 98bc 624f 47e4 9ce1 95fe bed4 514c 9830 5943 bbbf 6723 "
  "0089 0579 a04d 5b64 4ca1 d190 8354 154c 4c37 c089 4930 6d0c e8e0 a7cc "
  "bac7 9eb6 2f1a 348d 37c3 3b75 7040 fc91 23e5 5f84 fe7e cb35" },
{ "cudarotate angle=37 interpolation=nearest border=clamp", "", "",
  "7fed a0e6 31e0 f80d 55ff ff2d a9bc 0331 08d8 c79d 5433 df36 4c80 e4cc "
  "46ca 9b55 bb9f 9bf0 e77b 755a d9be eba1 a9c5 fabf 9218 efc3 3924 71d8 "
  "b1df 467e d5c4 c84f 8ca1 3f3d a20e 9b66 25ae 971b adb6 8917 36e8 5e00 "
  "739e 75c2 2827 ad1a b730 957f ac4c 80ba f0ef 0c22 6ade c8bb" },
{ "cudarotate angle=-100 interpolation=nearest border=mirror", "", "",
  "cba7 9731 320b c501 ce10 d4d0 ee99 a604 87e3 1107 5fad 2d7a 0491 eefd "
  "1fb3 6268 1dcc 3ed3 30ae f88f a525 10ee 2d5f c2c6 17e5 6036 c808 7393 "
  "6e31 e734 331b 8c4a a61a 60d0 60ae 17a3 6907 7354 cb3a 64de 60ca 0cac "
  "cdcc ab2b b0d7 6683 d93f 01aa cfc8 3055 ea18 f2ce bbb6 01c1" },
{ "cudarotate angle=181.5 interpolation=nearest border=wrap", "", "",
  "5cbe 693b 843a 297d e712 f1f3 55b1 9232 ed2c 3b2b 2ba3 bb49 03c1 1bda "
  "7cb9 fedc 22ea 0628 c430 08eb 4aa8 5796 1203 72ed 27bf 1563 23ab 7dce "
  "a4bd 6aab 161c c331 c251 1641 e455 c43e 7cb8 a5d5 33c2 dfd4 2db2 ff08 "
  "8d81 99af 46af ad55 d5a7 67b4 8e16 0f91 8eb2 7e61 b4d5 27ba" },
{ "cudarotate angle=30 interpolation=nearest background=0x40c08020", "translucent=1", "",
  "f407 17ed 40d4 9989 48e5 de0a a0d5 61ae ad8d 1a4b d34e 45b0 7d70 43a6 "
  "efa1 24d1 81d3 d415 2ea6 07de 2836 d85d 61fa 2fcb 6205 fe54 ef0e eaf0 "
  "4e90 ef6d 9f81 5f33 e7a5 da2f 8f51 e900 8f37 4a0b 43a3 c2d2 9a22 cb65 "
  "b7bf f2dc 99b4 b814 8f4c 8520 956c 4dfc 6b38 1032 8325 2717" },
{ "cudarotate angle=-21 interpolation=nearest canvas=expand background=0", "width=64,height=48,chroma-site=mpeg2", "",
  "0788 7ec4 f574 08b1 514b 3212 df4f d7a4 3921 23df 833d 8429 935c 70be "
  "e9f4 da7f 4897 59e7 57ee 9d02 b6ce 7b9a 43a8 735e 1e0a 83d1 7b14 44c6 "
  "f643 0ec7 94f0 cf6a a81e a83f ad42 5844 695b df21 01d1 6c14 ff82 574e "
  "6f03 777c 71ca 3b0e 249a 034f 5180 e02a 6cc2 e2c0 018e da1f" },
{ "cudarotate angle=7 interpolation=nearest canvas=crop", "chroma-site=cosited", "",
  "f0e2 c8da 7f12 0187 f779 d38f abbe e3d8 14d2 af4f 58ea 4da7 bec6 4804 "
  "26e2 a24d 7f09 69ba 48c2 4921 df66 96bd 9d0d d203 14e6 669d d0fb 808a "
  "1940 36f5 5be4 c56e dc79 a452 2e05 ef9a 72bc e2cc 1b57 572c e864 05a3 "
  "1a10 a1f6 f60e c638 6f44 7cf4 33c3 04ef c5fd 2cf8 eca7 fc6d" },
{ "cudarotate angle=-12 interpolation=nearest canvas=fill video-direction=90r", "", "",
  "98a4 ad99 6e55 ac46 7733 33b2 03f3 7489 b785 4543 e98e 060c 8146 d79f "
  "f977 77d5 1168 2544 a8fb 6578 2ab6 fa52 3f7f a2c8 c2fa dd06 915f 556b "
  "1eed 7dfd 50fc 7299 6ad6 af7b bead 09f3 e60a b1cd f524 deda 7045 a6d6 "
  "32c3 dfc8 faea 8c9d 92f7 0500 9006 bab0 c71f 035a aba1 c243" },
{ "cudarotate interpolation=nearest canvas=fit background=0xff336699", "width=32,height=24", "width=101,height=60,pixel-aspect-ratio=1/1",
  "2277 c85b 879f f2c0 20ca 2ded 3200 650e 2fb4 a716 731a e046 e0d3 682a "
  "f8b4 926d 01f5 45b3 74d2 7f4b da47 a466 ea92 3d97 7d2d 8f00 5999 a611 "
  "e958 1101 2768 1c90 6db3 2984 f46e 84de a88c 1804 3047 e7c0 4ab8 8642 "
  "0fce 69b9 71bc 2e54 a13b 38b5 5120 7193 d4fc 6b94 85fc 7d41" },
{ "cudarotate interpolation=nearest canvas=fill video-direction=90l", "width=33,height=25,translucent=1,chroma-site=mpeg2", "width=64,height=72,pixel-aspect-ratio=1/1",
  "e384 b31c 7506 3916 61f9 8377 e851 8f5f fccf e52a 90fe 70bd 52f0 a7cf "
  "eb7f 3015 5c73 52a9 8005 f560 6a0c 9301 abfe 4196 0f23 f34a ceca 006c "
  "e3fe 6d59 4f5b f3ed 128b d1ec 341b 8aa0 cbe6 d704 f983 5352 6e99 0c67 "
  "eee3 8d5f c4ac 418f 1bc5 d200 f485 6af2 e216 b42e 4bd7 0df9" },
{ "cudarotate angle=-3 interpolation=bilinear border=color", "", "",
  "61be 3150 eb38 35dd 5cd7 6743 3855 fa11 e76e 23dd 7a16 efe6 6914 4bdd "
  "d6a9 51a0 fce4 24a1 6e1e 2cc8 4a23 58e2 3dbb 2d7e edbe 45b8 9003 5896 "
  "e1c2 5261 79cb 311b f49a 5bb3 8cf1 95bb cbb4 129d 6e96 80df 25ec a9f2 "
  "858a 4649 86d0 680a cf93 37b1 f839 77bd 9132 8069 5549 a2e5" },
{ "cudarotate angle=45 interpolation=bilinear border=clamp", "", "",
  "8739 6506 738d 38e6 455e 313e b1b8 7171 e8be edce 7c77 8160 6a0e a45b "
  "3341 d5d7 6486 7f2e 09b8 1bb5 c4c7 f07d 2ce9 d37b ddfe 5153 b81f 5e5d "
  "b05b 257e 819f 920f afc6 e521 627c 8ecf 3a5d 9085 51ea e648 3f19 4665 "
  "6b8d 6017 0ea8 e789 afb5 1b9f cea6 7702 118a 7614 d083 bb09" },
{ "cudarotate angle=89 interpolation=bilinear border=mirror", "", "",
  "3644 ca8c 52cd 20e7 4645 512b 033a c946 fe86 6d4a 2db9 688d 3e25 2c61 "
  "983e f673 7e2a 4519 d6d4 53d0 b17d a17b f9bd 1762 1494 ea80 5f4d e5b5 "
  "d35f 8e54 a217 20af e063 611c 233f 3b0c 0103 72e4 3060 6819 dbd6 96f4 "
  "eaea b877 40bf 0200 865a 50c4 271f 8e35 48e6 cabc e28d 4f8f" },
{ "cudarotate angle=200 interpolation=bilinear border=wrap", "", "",
  "2988 9a06 bc91 e947 b98a 7a96 3750 9a18 d892 66d9 b846 d5a5 f92d b964 "
  "fb4f 0b04 8fa0 9cc8 8e42 3a62 fa02 836f 20da 036a d872 1df9 2750 860b "
  "289f c2d3 ab9d fa3d 6df3 a229 35a4 4140 a22a 3bd3 af7b e12b 3315 ce81 "
  "d0e8 36d3 7555 2482 2606 8f08 36bd bc04 563c 50c7 877f 43d5" },
{ "cudarotate angle=30 interpolation=bilinear background=0x40c08020", "translucent=1", "",
  "eed3 1a9b ed30 d5e7 166f 6704 1ea0 27e5 0b4a 66b7 4a69 be6a b0ad 0a08 "
  "70ba d110 c087 b23b 15ca 9eff 2675 1089 d7ec c589 c998 9967 67ff 51e3 "
  "c04b 88c4 4d9b 416b a047 ff28 c6f8 2b47 21d5 314e 23e0 2ae0 2575 1f54 "
  "13d4 a632 1eed 39c8 b486 56d2 a971 0ea9 5b49 28a2 f651 69b1" },
{ "cudarotate angle=-21 interpolation=bilinear canvas=expand background=0", "width=64,height=48,chroma-site=mpeg2", "",
  "e4fd d4fe fed7 3837 a280 f050 4685 1f48 6bc1 cea4 113f dbca 4cf5 f604 "
  "62bc 7a5e d3ad 042a b9fa f4b8 afed c413 b000 d9ed 1fd4 9a01 04c5 f478 "
  "6b2e 5d28 0873 a47e 850d f8ae e989 ea60 b71b 6386 9416 1d9d a2aa 6748 "
  "bf3b 09dd 1b55 bf38 12ad 59d1 0848 ff00 8c7f d485 0efc d657" },
{ "cudarotate angle=7 interpolation=bilinear canvas=crop", "chroma-site=cosited", "",
  "4f5c 0616 6a38 80f6 2933 77b4 f6a3 e80f fcbd 7169 30db 848b 3a05 67c5 "
  "738e fb75 5f4c 83b6 b601 f4ad e458 aeaf 07f4 e63d a560 7996 2596 72c0 "
  "075b d695 eddf 893e ce40 cac3 b8ab 04c1 3cc4 bf22 d36f ab3d 2bb1 21d7 "
  "dd40 a1bb 0c54 e80b 42fa 3ee2 c5e6 6094 d0ef 95eb 01a0 ff02" },
{ "cudarotate angle=-12 interpolation=bilinear canvas=fill video-direction=90r", "", "",
  "7718 f87e b4ce 3514 c215 cdb6 b69f 2819 3bd6 fc0e 57cb 654b 9595 567f "
  "d84d d269 320a 3a7d bc86 8106 495b e61c 1d4e 95b2 b055 f53f a90e 3164 "
  "8067 0d43 c7b0 4ddb a1a3 f58b ad18 e782 c6b1 1dd6 12ba 6790 f6f5 2933 "
  "2ee8 2c41 a1d2 48d2 7539 77f6 2cfa 5538 53c1 246e eda4 5384" },
{ "cudarotate interpolation=bilinear canvas=fit background=0xff336699", "width=32,height=24", "width=101,height=60,pixel-aspect-ratio=1/1",
  "a633 026d 77e2 1b15 ba3a 7e75 72d3 78f2 2d92 2949 2d05 f15c 0215 1a43 "
  "a9f5 a6d7 ca7d 2b57 1b49 7026 3e10 692c d1c9 ba13 7b0a b11e 1dae f399 "
  "f594 c64f 85ca dde3 1aaa 2c30 48d2 5fd5 1037 c315 028a 8d04 675b 7fd2 "
  "91c6 6a0e 3728 d1b4 6169 2d08 bb6d 68fe 7045 ffcb 2ef2 b096" },
{ "cudarotate interpolation=bilinear canvas=fill video-direction=90l", "width=33,height=25,translucent=1,chroma-site=mpeg2", "width=64,height=72,pixel-aspect-ratio=1/1",
  "51c6 953e 05b1 7ab7 daa9 8a76 f006 c785 c134 fe17 c5f3 0d52 f19c e3ae "
  "821e 2fa3 880a 4b6e 39a0 b5f6 ed8d 7b0a afa0 b34b d581 b7e5 c8e6 fa01 "
  "803c 5658 f125 f3e6 ec9f 1fc4 c43a 16ee ae22 b317 b99f 8dad bee5 50e9 "
  "23d7 f1a9 253a 9a3f c24c 9615 d2f3 fb83 c1e7 def1 188b f6fc" },
{ "cudarotate angle=0.4 interpolation=bicubic border=color", "", "",
  "8113 ff31 8aa3 3036 1046 a590 9aab dcab ed0b 3125 b38e 447c 8496 510a "
  "76c3 aad8 a2d4 1bb2 9841 7394 678e 8acf f481 34bd 1d68 fc2c 6b0a 540a "
  "6f7e 4ca8 2648 7f22 edce 082c 1661 a0c7 ddf5 b1b7 e44f e5c0 8bb2 e27a "
  "2f73 2519 e1e7 7457 fdf6 2002 a292 ccc7 0b79 c93d 111c 0aac" },
{ "cudarotate angle=17 interpolation=bicubic border=clamp", "", "",
  "af15 0911 b27c a980 57f4 88bf 1f83 d277 d0af 2ae0 0221 b16c c516 7ac3 "
  "4a31 730f 256c 81cc b16f 785b fc22 c7f6 7432 cd30 eb39 f4f8 2a66 b703 "
  "1056 c01a 16f5 37d2 4085 c2dd 392b b126 8176 b5c3 8511 3cb2 c57f a649 "
  "ea47 5a4c 6cd4 8c17 54c3 5279 1882 6572 4ff9 5892 935a ca00" },
{ "cudarotate angle=-60 interpolation=bicubic border=mirror", "", "",
  "5a07 6740 2bce 0089 8137 550c b91d 2fb4 4587 aca4 fd4e b1ab 92ab 1654 "
  "bd0d 9e0d b6a2 c0f0 ad45 a849 f19e 1fa1 3562 8b45 e4c1 920f 50c5 bc84 "
  "29a5 81a3 443c 4164 7149 ba40 6fef 21f5 6dfb c7b6 27dc 69b7 b91d 6194 "
  "69ad cc47 fd49 f342 4794 adbe 7c9c 3e73 47da c8ab 15d5 0df5" },
{ "cudarotate angle=135 interpolation=bicubic border=wrap", "", "",
  "d5cb 68fb 750c 4973 6ea3 ef72 11fa 9212 b7d9 3cb9 3669 d4c1 effb 22a4 "
  "9d26 ec8f e986 245d bdfe c132 a1c6 4043 73db 6df8 8ab8 f3f4 4beb 7217 "
  "8351 1f19 a90f 2edf b26e 1720 371d dca2 00b6 4e68 4614 fbb2 10d8 b317 "
  "d84d 0195 e5ea 34ff 3a5f 94f5 f02d 3286 ff35 5cb0 c2af 2d79" },
{ "cudarotate angle=30 interpolation=bicubic background=0x40c08020", "translucent=1", "",
  "e9a9 81c6 03b6 ef67 862a a689 9a6a 4256 f97c dcd0 88ba 7145 67e6 9b15 "
  "af59 11fc 159f 435e 5482 8cc0 ae99 ed73 a837 785f 4387 ab06 b8cc aad0 "
  "7fa2 f0aa d008 fc9c 8b17 0323 ba70 39f8 5eed 9085 978a 4e42 8d43 889a "
  "e369 6c56 f543 5caa b0a6 5081 1228 e6d4 ee02 5b81 84cf 168e" },
{ "cudarotate angle=-21 interpolation=bicubic canvas=expand background=0", "width=64,height=48,chroma-site=mpeg2", "",
  "209a 4647 baaa e78c 8556 b41c f4d2 63e5 da8e a509 873c 638d 4131 819d "
  "a8a3 e529 42a2 d55e 5ee4 c0fe 87c4 e166 4ee4 6d08 df43 e610 0326 5f01 "
  "3bc4 c8f8 eb94 5cd6 e029 9cfd 1081 770b e470 63b8 ba93 23d2 0947 7c65 "
  "0101 56bb f048 9681 b24f c710 79ab 0412 01fa 85f5 76f5 b48a" },
{ "cudarotate angle=7 interpolation=bicubic canvas=crop", "chroma-site=cosited", "",
  "612f b828 7170 9866 6dd6 846b 7afb 28e0 8950 08f1 a2ab 98c5 60b0 02f2 "
  "8c01 2850 af35 ae58 6ba1 8338 1294 e3b1 f428 596c ed5e 4b83 e39e 382e "
  "6af7 529e 8230 81e5 503a c02a 6dde 05be 1680 340e e301 0f5c 90eb f6dc "
  "2678 a77a 9eb6 fd04 ad3d c701 5db5 e992 91c5 6bae 7697 f8b3" },
{ "cudarotate angle=-12 interpolation=bicubic canvas=fill video-direction=90r", "", "",
  "55e3 8111 aba8 c45b fbe2 0e6d 4fad 084b 656e ddf7 b1d9 e03a 8457 f1f6 "
  "aa19 d366 361c c129 8716 e79b 87c2 945e 4554 96b9 9753 be32 2d3e b8a2 "
  "df06 f17b c494 3496 d744 54c6 b95c c03d 3ccd 2925 0454 8b98 1a6f 50a8 "
  "6b0a f6a0 0fb8 3bce 6336 44b2 b520 96c5 6fb0 7e5c cfe9 c7eb" },
{ "cudarotate interpolation=bicubic canvas=fit background=0xff336699", "width=32,height=24", "width=101,height=60,pixel-aspect-ratio=1/1",
  "e3f9 99ec 26e7 6124 eade d2c0 f667 bfb2 5ffb 2a5d 7f33 e255 57ea 078d "
  "6b8a 860a c38c bf1d 3ab9 f030 1baa 28f9 8f0b ffed ae91 84cd 8a57 6a75 "
  "e6d7 809c 7f68 9bcc d975 7db8 ec8c 2730 a6d8 b2d4 cd3f 3319 5d85 1fb5 "
  "d24f 529d b270 be73 633a d278 5022 373f dca5 ce25 45db 0f63" },
{ "cudarotate interpolation=bicubic canvas=fill video-direction=90l", "width=33,height=25,translucent=1,chroma-site=mpeg2", "width=64,height=72,pixel-aspect-ratio=1/1",
  "a6bb 01a5 1ff7 455a 8b51 2307 287c 5ef9 d018 2585 54c4 b626 f349 b739 "
  "24dc 8839 b742 42c2 e632 3913 89e0 8ae3 e568 9ec2 3e8b 02d7 6d74 4bca "
  "2673 6142 7f80 66a3 ba29 d614 83d0 f39f f2aa 58e9 6d4f acfb 68dc 069f "
  "2fe7 c837 8c25 b64b 538c 1b3d 689a 5d45 016c 99c5 b89f bec2" },
{ "cudarotate angle=3", "width=272,height=136,chroma-site=mpeg2", "",
  "3301 44af 53a6 1a6c 6a60 6ab4 e141 ff53 d0b0 be9c 0392 c521 6351 8524 "
  "b3de 8d50 e824 5cdf cacc ca27 1a68 7733 9a59 c323 8d09 cba5 cb95 bf0a "
  "7eef 3ebf 09a8 72b9 85dc 9fe5 15c7 c07f 169f 809e bdfe 6727 6fb1 5118 "
  "d93b b441 3a0a ca57 49e9 5568 37e8 b510 6a27 991e 6ba2 6c9e" },
{ "cudarotate angle=37 interpolation=bicubic", "width=144,height=130", "",
  "77ec 2231 9d31 b8e9 2c19 f6df c243 d298 49b1 5e61 b2ba 64fd 6480 73a3 "
  "3f18 80ea 1322 9963 def7 a2ae 73b6 b67d e0ea 0e0a 5718 d729 91a1 97a0 "
  "18ea 7fa5 74a8 5d1c 0fc4 24b8 738a fcf4 eb89 c6ba 1236 36f9 1bbe 3860 "
  "f53f d21f 210d f3d8 64de b82c deaf a1ef 7b12 4971 7082 0add" },
{ "cudarotate angle=37 border=mirror", "width=144,height=130,translucent=1", "",
  "aa34 348a 404d 7850 dd54 1c23 d0ae bf49 da37 719b 35a7 0bb8 b09d ae5b "
  "e5b7 a6a3 8f1d 13d1 08df dbbd 998f 0ef2 259f 551d ed45 cd3b 8494 8f3d "
  "e028 4212 ca14 4484 d376 dbd0 c9ec 44d2 1d33 8893 d923 5951 62ab 5bd9 "
  "dc3d 5b5c 03da c677 2d95 ad06 25ad cb49 f5e9 8de9 2ae8 7969" },
{ "cudarotate angle=25 center-x=0.1 center-y=0.9 flip=horizontal", "", "",
  "3f82 19ff 9741 477f 2966 b92a c755 9ee1 e6c4 68ca 8be6 12e0 2ce1 f472 "
  "6980 0fd0 26e8 0fbc 741b 7f1c 7c7b b203 df9c edd5 339d 77f3 892d 4fe3 "
  "744b 54dd 1d88 67dd 57ca 96d9 518b 919a 7baf 43d5 4cbb 8946 d703 8721 "
  "adfb 0baa 9bae 2f3e 2506 0ce5 7fb1 fe4a ec9a 4097 50fa be55" },
{ "cudarotate angle=25 video-direction=ur-ll flip=vertical border=wrap", "chroma-site=mpeg2", "",
  "5e5b 98f1 e25e 59a4 dfdc 4c60 b849 a5a5 68d0 bb8e e527 a58b 636a 1d46 "
  "5116 49e5 83f9 98c4 405a 7d84 744d ed56 197f 274f e6bd 87d4 02ac bc00 "
  "cc25 406a a8f4 fb81 b4a6 8885 ff4b f0a0 fd03 44c9 017b a4f1 2fd1 ed0f "
  "3a0c 043f 0b65 5c5c a6a7 85ba a321 bdab 2033 c42c 901f ad8e" },
{ "cudarotate angle=45 background=0xffe02080", "colorimetry=bt709", "",
  "f93c 4ec6 382b 159e ae01 55f0 a3fe 40f5 cf68 40a5 8b26 8d5b 9e01 77b0 "
  "7339 ca12 667e 44d1 f68c b185 d8bc bc83 e4e2 5452 b25e e730 4233 7006 "
  "6703 2c61 a9ed 93bc 0a80 049a 33d8 2e64 9099 85b7 fc45 6c4c 2ce5 1483 "
  "4ef2 0934 632e 41c9 e0b5 cbb5 4add 31fa ac38 b1b3 898e 5bdd" },
{ "cudarotate angle=45 background=0xffe02080", "colorimetry=bt2020", "",
  "f93c 4ec6 382b 159e ae01 55f0 a3fe 40f5 cf68 40a5 8b26 8d5b 9e01 77b0 "
  "7339 ca12 667e 44d1 f68c b185 1df2 d211 9416 4032 cf30 b936 6b5d bef6 "
  "6699 7c54 cec4 d875 bfec b76f 45b3 6381 f6df d369 9b4c 73c2 83ab 09c9 "
  "8b88 6d67 632e 41c9 e0b5 17af 524f eb46 fa64 1407 c0e5 0db5" },
{ "cudarotate angle=45 background=0xffe02080", "colorimetry=1:4:0:0", "",
  "f93c 4ec6 382b 159e ae01 55f0 a3fe 40f5 cf68 40a5 8b26 8d5b 9e01 77b0 "
  "7339 ca12 667e 44d1 f68c b185 b85a aa1f 581e fbb2 2955 4ffe 6562 ed60 "
  "db38 a0a6 c224 10f2 416b 6202 c84d 5f62 9ee7 8b26 d037 9242 4ad6 7160 "
  "a01f 7fd9 632e 41c9 e0b5 e25c eca8 129c 85f2 c016 92b1 ed72" },
{ "cudarotate angle=20", "pixel-aspect-ratio=4/3", "",
  "16b7 c243 bcbe 0c70 a0b5 fab9 c9dc 7794 9748 b21b 7857 bcdd c6eb 5a80 "
  "be73 970a a642 439c 9946 2484 035d 5773 6d5d 2928 dc8d 05a1 39b9 e8f9 "
  "db9d 5a16 a5ee 42e6 a2d9 ad05 ecbf 96f8 6a6a e2be 0701 97b8 49fc 01b9 "
  "fb7a 8228 e73f 2912 ab02 a9c1 19d5 8557 523d 5766 0353 80b9" },
{ "cudarotate angle=33 border=mirror", "width=1,height=1", "",
  "dcb3 134d 92b5 b160 44d5 69d2 7e39 549f eabf 6208 009c 8d63 0958 947d "
  "e471 6513 866e fd22 5242 a2eb a183 f0fc facc 1e0d c42b cd20 83df 0d14 "
  "1cde 3189 3068 120c 7641 3fe9 c8f1 8665 abe5 9a07 a753 601e ad46 ae8c "
  "a76c cd75 70b7 9f82 63b0 caf3 7c9b 2cb7 d7d7 6151 1ff6 77e5" },
{ "cudarotate angle=33 interpolation=bicubic", "width=3,height=2", "",
  "67e3 aab5 eb36 ac39 9591 9d32 3940 1167 fd16 aae4 d64e d1bc 70d8 cd6d "
  "d167 855a 929f 7fd8 8150 c9e7 79e5 62e1 289e de71 ec9d b39c d738 9c82 "
  "aca5 d20f a8bf 664c 4ceb 831f ade3 671d 70f6 9241 81cc 72c8 51d5 af51 "
  "2a45 2154 dbe2 ee06 e35d 4516 9843 8cf7 a011 4b9a 2a71 dd01" },
{ "cudarotate angle=10 canvas=fit border=mirror", "width=30,height=20", "width=90,height=70,pixel-aspect-ratio=1/1",
  "f89a f494 405e 4d3e 1ef3 3566 6121 f525 fe95 07fe 8131 0077 25ac 5700 "
  "6b42 63e8 d49c f466 456f f0ee 2077 c963 dbd6 4e41 2322 d1ec d3ce c8a3 "
  "39c6 1473 e3ec 300c 40f2 df39 4e78 06c3 8080 ff6b 015e 6a8a 6212 f38e "
  "7c1c c867 142d 9ce2 0edf 1706 49dd 028d 2356 5e26 169b 33c5" },
{ "cudarotate canvas=fit", "width=64,height=36", "width=64,height=48,pixel-aspect-ratio=1/1",
  "1863 6ba1 ddd4 b7e8 2018 905e 2594 5c28 a050 0432 8d46 478c 5e37 b847 "
  "f8a7 2a28 3c2b b7bb 2e29 ae02 b7b4 e24a ae5e 0416 4d34 f1ed af51 0cae "
  "5f0a 2562 1845 80c8 2098 599c c559 c43b 5c47 a3f2 fd33 d7ec 9971 74eb "
  "3bb8 a830 7ff9 61cd a494 c975 93ad 23dd 1908 c612 144e 9d04" },
{ "cudarotate canvas=fill", "width=32,height=24", "width=64,height=48,pixel-aspect-ratio=1/1",
  "bf36 7594 aad5 bb9f d601 5d39 1f31 2572 661a 5583 8c00 90d3 a1d5 4091 "
  "d7a8 6e31 f375 0510 135c 94cc a453 45c9 8711 3da9 3f59 8183 958b a6b9 "
  "686f 0eab 13d9 5ac3 958d c256 6b60 df1c cfe1 8de4 b516 ca4e 0d15 7676 "
  "80ef a624 8fe6 2da5 1062 42da bc6e 604e f7a1 0b66 bdbd 1871" },
{ "cudarotate angle=15 canvas=fit interpolation=nearest", "", "",
  "5aee 72a7 79ce c781 45ed 602c 1a3f 967d 8f0d 49dc 58f6 a32a 5a76 654f "
  "ea73 062e 5630 a4c9 2022 aeb8 f12b bf78 fce3 7603 34fa 1214 8233 7c70 "
  "9df5 f3bb 96b6 b768 07c3 238e 8790 6e6d 690d b8d6 296e 6e28 7e05 f727 "
  "929e 153b 242a 515c 9b5c 6fa0 a88b 275f d3d9 d547 7d53 c9a2" },
{ "cudarotate canvas=fill interpolation=nearest", "width=160,height=120", "width=37,height=25,pixel-aspect-ratio=1/1",
  "dc2b 3cd7 4123 3f15 6688 c090 e997 db3c 7ef9 2c49 62f1 63c8 0478 100e "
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
  "6ba9 2f85 05c8 be49 bfd4 516f 9a63 720c 46c9 b743 f748 3aff 2e2b ee98 "
  "bced 6b18 c7d4 c0a7 4f26 9d4c abcf f48a 64f0 8f42 1990 c1af" },
{ "cudarotate video-direction=horiz", "width=64,height=48,left=6,top=1", "",
  "0cce 1938 30b6 d416 e24c 3283 eb10 8e99 99d5 5a97 99e4 eb9e 8717 52c0 "
  "30bb d272 7a3c eb8b 6b4d f388 eb68 f9ff 4f27 6287 f1e2 1f78 62fa d07a "
  "8553 eb6c 32b0 4eda 6c31 f604 ab21 8847 0684 1f04 ba65 fadb d562 5034 "
  "bc9a 33ea 9115 b66e 8178 f5d9 6f8f bd67 3c96 fac3 7198 4f18" },
{ "cudarotate angle=12 border=clamp", "left=3,top=5", "",
  "a0f9 9d66 c19a a29c 64d0 579e 72f5 9c19 076c 4921 8f1f d1d9 fa04 bee4 "
  "3826 77c7 0030 c3d5 3f30 ed12 b743 ff85 f6d8 c903 a431 0d50 b031 1775 "
  "465f add0 6da0 9315 6fd7 e4d4 03c6 87f6 c871 e07d 6035 5d94 4c28 e7a0 "
  "b3a1 f02f 8494 bd0a 6aa9 f341 39d9 43bc 10c2 b0d7 6b27 c6e7" },
{ "cudarotate angle=-40 interpolation=bicubic", "left=8,top=2", "",
  "2f7c 4b1a 866b e151 a1db 0b9b bd07 7dc6 dec8 417a 59c0 ee63 9927 8292 "
  "cd6e 2a00 ccee 769a ee36 1ef7 8856 4147 7622 d1fb f575 5704 f9f3 3361 "
  "400f d79c ace5 6974 8c50 681b 61f8 ef29 8a36 c0b6 6374 103f 39e8 d98a "
  "c94a 6a4b 4165 6ada 1a25 ba16 4e30 8a76 ab55 d4fa fb79 6b21" },
