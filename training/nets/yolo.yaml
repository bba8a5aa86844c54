# A small YOLO for ultralytics' model builder. Dense 3x3 convolutions and ReLU train several times
# faster on a CPU than YOLO11's depthwise, attention and SiLU blocks.
nc: 1 # the answers for each cell, which each network sets for itself
activation: torch.nn.ReLU(inplace=True)

backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Bottleneck, [32]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]] # 4: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]] # 6: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 2, Bottleneck, [128]]

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 6], 1, Concat, [1]]
  - [-1, 1, Conv, [96, 1]]
  - [-1, 1, Bottleneck, [96]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, Conv, [96, 1]]
  - [-1, 1, nn.Conv2d, [96, nc, 1]]
