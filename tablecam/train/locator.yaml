# The locator, in Ultralytics' model format. Plain Conv and Bottleneck layers train several times faster on a CPU
# than the stock nano models. There is one output level, since the reader scales cards to a known size.
nc: 2
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]] # 6: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 2, Bottleneck, [128]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 6], 1, Concat, [1]]
  - [-1, 1, Conv, [96, 1, 1]]
  - [-1, 2, Bottleneck, [96]]
  # For each cell: card, back, covered, hand, and the four corners as offsets.
  - [-1, 1, nn.Conv2d, [96, 12, 1]]
